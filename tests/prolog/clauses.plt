:- use_module('../../prolog/background/background').
:- use_module('../../prolog/clauses/clauses').
:- use_module('../../prolog/clauses/clauses_order').
:- begin_tests(clauses).

graph(Module) :-
    Text = "e(a, b). e(b, c). red(c).",
    load_background(background([], limits(100000, 5, 10000000, 10), [text(0, Text)]), Module).

test(a_shorter_path_subsumes_a_longer_one) :-
    Short = clause([0], [l(e, [0, 1])]),
    Long = clause([0], [l(e, [0, 1]), l(e, [1, 2])]),
    theta_subsumes(Short, Long),
    \+ theta_subsumes(Long, Short).
test(two_literals_may_map_to_one) :-
    theta_subsumes(clause([0], [l(e, [0, 1]), l(e, [0, 2])]), clause([0], [l(e, [0, 1])])).
test(a_constant_does_not_subsume_a_variable, fail) :-
    theta_subsumes(clause([0], [l(e, [0, c(b)])]), clause([0], [l(e, [0, 1])])).
test(each_literal_gets_its_own_answer, Found == ["010", "100", [[[c], [0]]]]) :-
    graph(Module),
    Literals = [l(red, [1]), l(e, [1, 2]), l(e, [1, ?])],
    once(extensions(Module, program([], []), clause([0], [l(e, [0, 1])]), Literals,
                    [[a], [b], [c]], Found)).
test(the_bottom_clause_follows_the_modes,
     Bottom == clause([0], [l(e, [0, 1]), l(e, [1, 2]), l(red, [2])])) :-
    graph(Module),
    Modes = [mode(e, [(+)-n, (-)-n]), mode(red, [(+)-n])],
    once(bottom(Module, mode(t, [(+)-n]), Modes, 10, [a], Bottom)).
test(a_left_recursion_ends, Digits == "110") :-
    graph(Module),
    Step = clause([0, 1], [l(path, [0, 2]), l(e, [2, 1])]),
    Program = program([Step, clause([0, 1], [l(e, [0, 1])])], []),
    once(entails(Module, Program, 10000, [[a, b], [a, c], [c, a]], [Digits, _])).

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
