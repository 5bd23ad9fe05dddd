% Nominal domains under `sets`: a constraint is any set of values that is not empty.

spanning(sets(All), Values, Constraint) :-
    set_of(All, Values, Constraint).

without(sets(All), Constraint, Value, Tighter) :-
    findall(Kept, ( admits(sets(All), Constraint, Kept), Kept \== Value ), Values),
    set_of(All, Values, Tighter).

constraint(sets(All), Constraint) :-
    some_of(All, Values),
    set_of(All, Values, Constraint).

set_of(All, Values, Constraint) :-
    subtract(All, Values, Out),
    subtract(All, Out, In),
    (   Out == []
    ->  Constraint = any
    ;   memberchk(other(value), In)
    ->  Constraint = not(one_of(Out))
    ;   In \== [],
        Constraint = one_of(In)
    ).

some_of([], []).
some_of([X|Xs], Ys) :- some_of(Xs, Rest), ( Ys = Rest ; Ys = [X|Rest] ).
