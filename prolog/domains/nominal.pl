% Nominal domains, and conditions: a constraint is one value, a group or `any`.

spanning(nominal(All, Groups), Values, Constraint) :-
    Values = [First|_],
    Domain = nominal(All, Groups),
    upward(Domain, First, Constraint),
    forall(member(Value, Values), admits(Domain, Constraint, Value)).
spanning(condition, Values, Constraint) :-
    named(condition, Constraint),
    forall(member(Value, Values), admits(condition, Constraint, Value)).

without(Domain, Constraint, Value, Tighter) :-
    named(Domain, Tighter),
    \+ admits(Domain, Tighter, Value),
    wider(Domain, Constraint, Tighter).

constraint(Domain, Constraint) :-
    named(Domain, Constraint).

%   named(+Domain, -Constraint): all the constraints, the most specific first.

named(nominal(All, _), Constraint) :-
    All = [_, _|_],
    member(Value, All),
    single(All, Value, Constraint).
named(nominal(All, Groups), group(Name)) :-
    proper_group(nominal(All, Groups), Name, _).
named(nominal(_, _), any).
named(condition, eq(true)).
named(condition, any).

%   in_chain(+Domain, +Start, -Constraint): ever weaker constraints, from Start up to `any`.

in_chain(Domain, Start, Constraint) :-
    once(admits(Domain, Start, Value)),
    (   Domain == condition
    ->  named(Domain, Constraint)
    ;   upward(Domain, Value, Constraint)
    ),
    wider(Domain, Constraint, Start).

%   upward(+Nominal, +Value, -Constraint): from Value through its groups to `any`.

upward(nominal(All, _), Value, Constraint) :-
    All = [_, _|_],
    single(All, Value, Constraint).
upward(Domain, Value, group(Name)) :-
    proper_group(Domain, Name, Values),
    memberchk(Value, Values).
upward(_, _, any).

single(All, other(value), not(one_of(Seen))) :-
    !,
    subtract(All, [other(value)], Seen).
single(_, Value, eq(Value)).

%   A group is no concept of its own if it has one value, all of them, or an earlier group's.

proper_group(nominal(All, Groups), Name, Values) :-
    member(Name-Values, Groups),
    Values = [_, _|_],
    Values \== All,
    memberchk(First-Values, Groups),
    First == Name.
