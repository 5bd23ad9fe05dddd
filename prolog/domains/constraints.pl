:- module(constraints,
          [ tightest/3,                 % +Domain, +Values, -Constraint
            tightest_each/2,            % +Pairs, -Constraints
            loosened/4,                 % +Domain, +Constraint, +Value, -Looser
            tightened/4,                % +Domain, +Constraint, ?Value, -Tighter
            specializations_each/2,     % +Cases, -Lists
            constraint/2,               % +Domain, -Constraint
            constraints_each/2,         % +Domains, -Lists
            chain_each/2,               % +Pairs, -Chains
            value_of/2                  % +Domain, -Value
          ]).
:- use_module(library(lists), [member/2, append/3, last/2, max_list/2, min_list/2, subtract/3]).
:- use_module('../coverage').
:- use_module('../generality', [wider/3, must_cover/3]).

/** <module> The constraints that a language allows on one attribute

Every constraint made here is in its one canonical form: it admits some value,
it is `any` if it admits them all, and an interval has no end where its domain
has the same. So different terms are different concepts.

Each kind of domain has a file with its clauses of three predicates:

  - spanning(+Domain, +Values, -Constraint): Constraint admits all of Values,
    and the first solution is the most specific;
  - without(+Domain, +Constraint, +Value, -Tighter): Tighter lies within
    Constraint and rejects Value, and the most general such are among them;
  - constraint(+Domain, -Constraint): each constraint on a finite Domain, once.
*/

:- discontiguous spanning/3, without/4, constraint/2.
:- include(nominal).
:- include(sets).
:- include(interval).

%!  tightest(+Domain, +Values, -Constraint) is det.
%
%   Constraint is the most specific one that admits all of Values (not empty).

tightest(Domain, Values, Constraint) :-
    once(spanning(Domain, Values, Constraint)).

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
%   A missing Value is rejected once any of its completions is.

tightened(Domain, any, Value, Tighter) :-
    var(Value),
    !,
    findall(Constraint, short_of_any(Domain, Constraint), Constraints),
    widest(Domain, Constraints, Tighter).
tightened(Domain, Constraint, Value, Tighter) :-
    findall(Candidate, without(Domain, Constraint, Value, Candidate), Candidates),
    widest(Domain, Candidates, Tighter).

%!  specializations_each(+Cases, -Lists) is det.
%
%   For each case(Domain, Specific, Value), the most general constraints that are
%   at least as general as Specific and still reject Value.

specializations_each(Cases, Lists) :-
    findall(List,
            ( member(case(Domain, Specific, Value), Cases),
              findall(C, specialization(Domain, Specific, Value, C), List) ),
            Lists).

specialization(Domain, Specific, Value, Constraint) :-
    (   named(Domain, _)
    ->  findall(Weaker,
                ( in_chain(Domain, Specific, Weaker), \+ must_cover([Domain], all([Weaker]), [Value]) ),
                Chain),
        last(Chain, Constraint)
    ;   tightened(Domain, any, Value, Constraint),
        wider(Domain, Constraint, Specific)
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

%!  constraints_each(+Domains, -Lists) is det.
%
%   Lists has all the constraints on each of Domains.

constraints_each(Domains, Lists) :-
    findall(List,
            ( member(Domain, Domains), findall(C, constraint(Domain, C), List) ),
            Lists).

%!  chain_each(+Pairs, -Chains) is det.
%
%   For each Domain-Constraint of Pairs, a nominal or condition one, the chain
%   of ever more general constraints from Constraint up to `any`.

chain_each(Pairs, Chains) :-
    findall(Chain,
            ( member(Domain-Specific, Pairs),
              findall(Weaker, in_chain(Domain, Specific, Weaker), Chain) ),
            Chains).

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
