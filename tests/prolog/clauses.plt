:- use_module('../../prolog/background/background').
:- use_module('../../prolog/clauses/clauses').
:- use_module('../../prolog/clauses/clauses_answers').
:- use_module('../../prolog/clauses/clauses_order').
:- begin_tests(clauses).

graph(Module) :-
    Text = "e(a, b). e(b, c). red(c).",
    load_background(background([], limits(100000, 5, 10000000, 10), [text(0, Text)]), Module).

test(a_shorter_path_subsumes_a_longer_one) :-
    Short = [l(t, [0]), l(e, [0, 1])],
    Long = [l(t, [0]), l(e, [0, 1]), l(e, [1, 2])],
    once(theta_subsumes(Short, Long)),
    \+ theta_subsumes(Long, Short).
test(two_literals_may_map_to_one) :-
    once(theta_subsumes([l(t, [0]), l(e, [0, 1]), l(e, [0, 2])], [l(t, [0]), l(e, [0, 1])])).
test(a_constant_does_not_subsume_a_variable, fail) :-
    theta_subsumes([l(t, [0]), l(e, [0, c(b)])], [l(t, [0]), l(e, [0, 1])]).
test(each_call_gets_its_own_answers, Counts-Text == "[1,0]"-"b") :-
    graph(Module),
    new_store(Module, Store),
    once(atom_ids(Module, Store, t/1, ["t(a)", "t(c)"], "[1,2]")),
    once(answers(Module, Store, e, [in, out], [[1], [2]], [Counts, "[3]", _])),
    once(term_text(Module, Store, 3, Text)),
    free_store(Module, Store, _).
test(the_bottom_clause_follows_the_modes,
     Bottom == [l(t, [0]), l(e, [0, 1]), l(e, [1, 2]), l(red, [2])]) :-
    graph(Module),
    Modes = [mode(e, [(+)-n, (-)-n]), mode(red, [(+)-n])],
    once(bottom(Module, mode(t, [(+)-n]), Modes, 10, [a], Bottom)).
test(a_left_recursion_ends, Digits == "110") :-
    graph(Module),
    Program = ["path(A, B) :- path(A, C), e(C, B).", "path(A, B) :- e(A, B)."],
    once(proved(Module, path/2, Program, true, any,
                3-"[path(a, b), path(a, c), path(c, a)]", Digits)).
test(a_printed_clause_cannot_call_what_a_background_may_not, Digits == "0") :-
    graph(Module),
    once(proved(Module, t/1, ["t(A) :- nb_setval(A, A)."], false, any, ["t(a)"], Digits)).

:- table ring/2.
ring(X, Y) :- Next is (X + 1) mod 4, ( Y = Next ; ring(Next, Y) ).

test(tables_work_wherever_a_limit_has_struck, [forall(between(1, 200, Limit)), Count == 4]) :-
    abolish_private_tables,
    % plunit would count the message that background.pl silences, so that hook goes first.
    setup_call_cleanup(
        asserta((user:thread_message_hook(T, K, L) :- user:message_hook(T, K, L)), Hook),
        within(ring(0, _), Limit, _),
        erase(Hook)),
    findall(Y, ring(0, Y), Found),
    length(Found, Count).

:- end_tests(clauses).
