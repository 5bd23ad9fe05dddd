:- module(constraints,
          [ tightest/3,                 % +Domain, +Values, -Constraint
            tightest_each/2,            % +Pairs, -Constraints
            loosened/4,                 % +Domain, +Constraint, +Value, -Looser
            tightened/4,                % +Domain, +Constraint, ?Value, -Tighter
            stops_each/2,               % +Cases, -Lists
            constraint/2,               % +Domain, -Constraint
            constraints_each/2,         % +Domains, -Lists
            chain_each/2,               % +Pairs, -Chains
            named_constraints/2,        % +Domain, -Constraints
            value_of/2                  % +Domain, -Value
          ]).
:- use_module(library(lists), [member/2, append/3, last/2, max_list/2, min_list/2, subtract/3]).
:- use_module('../coverage').
:- use_module('../generality', [wider/3, must_cover/3]).

/** <module> The constraints that a language allows on one attribute

Every constraint made here is in its one canonical form: it admits some value,
it is `any` if it admits them all, and an interval has no end where its domain
has the same. So different terms are different concepts.
*/

%!  tightest(+Domain, +Values, -Constraint) is det.
%
%   Constraint is the most specific one that admits all of Values (not empty).

tightest(Domain, Values, Constraint) :-
    once(spanning(Domain, Values, Constraint)).

spanning(nominal(All, Groups), Values, Constraint) :-
    Values = [First|_],
    Domain = nominal(All, Groups),
    upward(Domain, First, Constraint),
    forall(member(Value, Values), admits(Domain, Constraint, Value)).
spanning(condition, Values, Constraint) :-
    member(Constraint, [eq(true), any]),
    forall(member(Value, Values), admits(condition, Constraint, Value)).
spanning(sets(All), Values, Constraint) :-
    set_of(All, Values, Constraint).
spanning(ordered(All), Values, Constraint) :-
    findall(Value, ( member(Value, All), memberchk(Value, Values) ), [Low|Rest]),
    last([Low|Rest], High),
    interval(ordered(All), closed(Low), closed(High), Constraint).
spanning(Domain, Numbers, Constraint) :-
    min_list(Numbers, Low),
    max_list(Numbers, High),
    interval(Domain, closed(Low), closed(High), Constraint).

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

interval(Domain, Low0, High0, Constraint) :-
    needed(Domain, range(Low0, none), Low0, Low),
    needed(Domain, range(none, High0), High0, High),
    (   Low-High == none-none
    ->  Constraint = any
    ;   Constraint = range(Low, High)
    ).

needed(Domain, Half, End0, End) :-
    (   wider(Domain, Half, any)
    ->  End = none
    ;   End = End0
    ).

%!  tightest_each(+Pairs, -Constraints) is det.
%
%   tightest/3 for each Domain-Values of Pairs.

tightest_each(Pairs, Constraints) :-
    findall(Constraint,
            ( member(Domain-Values, Pairs), tightest(Domain, Values, Constraint) ),
            Constraints).

%!  loosened(+Domain, +Constraint, +Value, -Looser) is det.
%
%   Looser is the least generalisation of Constraint that admits Value.

loosened(Domain, Constraint, Value, Looser) :-
    (   ( var(Value) ; admits(Domain, Constraint, Value) )
    ->  Looser = Constraint
    ;   findall(Old, ( sample(Domain, [Constraint], Old), admits(Domain, Constraint, Old) ), Olds),
        tightest(Domain, [Value|Olds], Looser)
    ).

%!  tightened(+Domain, +Constraint, ?Value, -Tighter) is nondet.
%
%   Tighter is a most general specialisation of Constraint that rejects Value.
%   An unknown Value is rejected once any of its completions is.

tightened(Domain, any, Value, Tighter) :-
    var(Value),
    !,
    findall(Constraint, short_of_any(Domain, Constraint), Constraints),
    widest(Domain, Constraints, Tighter).
tightened(Domain, Constraint, Value, Tighter) :-
    findall(Candidate, without(Domain, Constraint, Value, Candidate), Candidates),
    widest(Domain, Candidates, Tighter).

%!  stops_each(+Cases, -Lists) is det.
%
%   For each case(Domain, Floor, Value), the most general constraints that are
%   at least as general as Floor and still reject Value.

stops_each(Cases, Lists) :-
    findall(Stops,
            ( member(case(Domain, Floor, Value), Cases),
              findall(Stop, stop(Domain, Floor, Value, Stop), Stops) ),
            Lists).

stop(Domain, Floor, Value, Stop) :-
    (   named(Domain, _)
    ->  findall(Step,
                ( step(Domain, Floor, Step), \+ must_cover([Domain], all([Step]), [Value]) ),
                Steps),
        last(Steps, Stop)
    ;   tightened(Domain, any, Value, Stop),
        wider(Domain, Stop, Floor)
    ).

widest(Domain, Constraints, Constraint) :-
    sort(Constraints, Distinct),
    findall(Rival, ( member(Rival, Distinct), Rival \= eq(_) ), Rivals),  % one value holds no other
    member(Constraint, Distinct),
    \+ ( member(Other, Rivals), Other \== Constraint, wider(Domain, Other, Constraint) ).

short_of_any(Domain, Constraint) :-
    (   named(Domain, _)
    ->  named(Domain, Constraint),
        Constraint \== any
    ;   domain_values(Domain, Values)
    ->  member(Value, Values),
        without(Domain, any, Value, Constraint)
    ;   arg(Side, Domain, End),
        edge(End, Side, Domain, Constraint)
    ).

edge(at(Number), _, Domain, Constraint) :-
    without(Domain, any, Number, Constraint).
edge(past(Number), 1, _, range(closed(Number), none)).
edge(past(Number), 2, _, range(none, closed(Number))).

without(Domain, Constraint, Value, Tighter) :-
    named(Domain, Tighter),
    \+ admits(Domain, Tighter, Value),
    wider(Domain, Constraint, Tighter).
without(sets(All), Constraint, Value, Tighter) :-
    findall(Kept, ( admits(sets(All), Constraint, Kept), Kept \== Value ), Values),
    set_of(All, Values, Tighter).
without(Domain, Constraint, Value, Tighter) :-
    (   Constraint = range(Low, High)
    ->  true
    ;   Low-High = none-none
    ),
    (   High \== closed(Value),
        short_of(Domain, Value, 1, End),
        Tighter = range(End, High)
    ;   Low \== closed(Value),
        short_of(Domain, Value, -1, End),
        Tighter = range(Low, End)
    ),
    may_admit(Domain, Tighter).

%   short_of(+Domain, +Value, +Direction, -End): the end that only just leaves Value out.

short_of(ordered(All), Value, 1, closed(Next)) :- append(_, [Value, Next|_], All).
short_of(ordered(All), Value, -1, closed(Next)) :- append(_, [Next, Value|_], All).
short_of(integer(_, _), Value, Direction, closed(Next)) :- Next is Value + Direction.
short_of(real(_, _), Value, _, open(Value)).

%!  constraint(+Domain, -Constraint) is nondet.
%
%   Enumerate the constraints on a finite Domain, each once.

constraint(Domain, Constraint) :-
    named(Domain, Constraint).
constraint(sets(All), Constraint) :-
    some_of(All, Values),
    set_of(All, Values, Constraint).
constraint(Domain, Constraint) :-
    \+ named(Domain, _),
    Domain \= sets(_),
    findall(Value, value_of(Domain, Value), All),
    append(_, [Low|Rest], All),
    member(High, [Low|Rest]),
    interval(Domain, closed(Low), closed(High), Constraint).

named(nominal(All, _), Constraint) :-
    All = [_, _|_],
    member(Value, All),
    single(All, Value, Constraint).
named(nominal(All, Groups), group(Name)) :-
    proper_group(nominal(All, Groups), Name, _).
named(nominal(_, _), any).
named(condition, eq(true)).
named(condition, any).

some_of([], []).
some_of([X|Xs], Ys) :- some_of(Xs, Rest), ( Ys = Rest ; Ys = [X|Rest] ).

%!  constraints_each(+Domains, -Lists) is det.
%
%   Lists has all the constraints on each of Domains.

constraints_each(Domains, Lists) :-
    findall(List,
            ( member(Domain, Domains), findall(C, constraint(Domain, C), List) ),
            Lists).

%!  named_constraints(+Domain, -Constraints) is det.
%
%   Constraints are those of a nominal or condition Domain, most specific first.

named_constraints(Domain, Constraints) :-
    findall(Constraint, named(Domain, Constraint), Constraints).

%!  chain_each(+Pairs, -Chains) is det.
%
%   For each Domain-Constraint of Pairs, a nominal or condition one, the chain
%   of ever more general constraints from Constraint up to `any`.

chain_each(Pairs, Chains) :-
    findall(Chain,
            ( member(Domain-Floor, Pairs),
              findall(Step, step(Domain, Floor, Step), Chain) ),
            Chains).

step(Domain, Floor, Step) :-
    once(admits(Domain, Floor, Value)),
    (   Domain == condition
    ->  named(Domain, Step)
    ;   upward(Domain, Value, Step)
    ),
    wider(Domain, Step, Floor).

%!  value_of(+Domain, -Value) is nondet.
%
%   Enumerate a finite Domain. Throws refused/1 for any other.

value_of(Domain, Value) :-
    (   domain_values(Domain, Values)
    ->  member(Value, Values)
    ;   Domain = integer(at(Low), at(High))
    ->  between(Low, High, Value)
    ;   throw(refused('this learner would have to list every value of a number that is real or has no range; use the learner `version-space`'))
    ).
