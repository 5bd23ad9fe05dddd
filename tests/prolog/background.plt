:- use_module('../../prolog/background/background').
:- use_module('../../prolog/background/background_truth').
:- begin_tests(background).

loaded(Text, Module) :-
    load_background(background([], limits(100000, 5, 10000000, 10), [text(0, Text)]), Module).

small(Instance) :-
    induce_value(Instance, n, N),
    N < 3.

test(left_recursion_ends, set(X == [a, b])) :-
    loaded("near(a, b). near(X, Y) :- near(Y, X).", Module),
    solve(Module, near(X, _)).
test(a_goal_is_checked_like_a_rule, throws(stopped(fault, _, _, _, _, _))) :-
    loaded("", Module),
    solve(Module, nl).
test(a_rule_with_an_effect_is_refused, throws(stopped(fault, _, _, _, _, _))) :-
    loaded("p :- nl.", Module),
    solve(Module, p).
test(a_gap_is_settled_only_if_all_completions_agree, Truths == [true, unknown, false, unknown]) :-
    findall(Truth,
            ( member(Values, [[1, 2], [2, 3], [3, 4], many]),
              induce_truth(small, [], [], [n-Values], 10, Truth) ),
            Truths).

:- end_tests(background).
