:- module(coverage,
          [ admits/3,                   % +Domain, +Constraint, ?Value
            covers/3,                   % +Domains, +Hypothesis, +Instance
            formula/2,                  % +Shape, -Formula
            way/2,                      % +Shape, -Pairs
            terms_of/3,                 % +Hypothesis, -Shape, -Terms
            objects_of/2,               % +Instance, -Objects
            may_admit/2,                % +Domain, +Constraint
            domain_values/2,            % +Domain, -Values
            sample/3,                   % +Domain, +Constraints, -Value
            pairing/3                   % :Relation, +Xs, +Ys
          ]).
:- use_module(library(lists), [member/2, nth0/3, select/3]).
:- autoload(library(ordsets), [ord_subtract/3]).

/** <module> Which instances a hypothesis covers

This is the only definition of coverage in induce.

A *domain* is one of:

  - nominal(Values, Groups), where Groups lists Name-Values, smallest first;
  - sets(Values), a nominal domain whose constraints may be any set;
  - ordered(Values);
  - integer(Low, High) or real(Low, High), where an end is at(N), or
    past(N) if the domain goes on beyond the last example, N;
  - `condition`, the truth of a background predicate.

A *value* is an atom, a number, or other(value): the one value of an open
domain that has not been seen yet. An unbound variable is a missing value.

A *constraint* is `any`, eq(Value), group(Name), one_of(Values),
not(Constraint) or range(Low, High), where an end is `none`, closed(Value) or
open(Number).

An *instance* is a list of values, one for each domain, or objects(Instances).

A *hypothesis* is `bottom`, the empty concept; all(Constraints), with one
constraint for each domain; or several of those, as in or(Terms) and
objects(Terms). Its *shape* is its functor and its number of terms, as in or(2).
*/

:- meta_predicate pairing(2, +, +).

%!  admits(+Domain, +Constraint, ?Value) is nondet.
%
%   True when Value meets Constraint. A numeric Value must be given. In the
%   other domains an unbound Value enumerates what Constraint admits.

admits(Domain, Constraint, Value) :-
    meets(Constraint, Domain, Value).

meets(any, Domain, Value) :-
    in_domain(Domain, Value).
meets(eq(Value), _, Value).
meets(group(Name), nominal(_, Groups), Value) :-
    memberchk(Name-Values, Groups),
    member(Value, Values).
meets(one_of(Values), _, Value) :-
    among(Value, Values).
meets(not(Constraint), Domain, Value) :-
    (   var(Value)
    ->  domain_values(Domain, Values),
        findall(Out, meets(Constraint, Domain, Out), Outs),
        sort(Values, All),
        sort(Outs, Excluded),
        ord_subtract(All, Excluded, Rest),
        member(Value, Rest)
    ;   \+ meets(Constraint, Domain, Value)
    ).
meets(range(Low, High), Domain, Value) :-
    (   Domain = ordered(Values)
    ->  from(Low, Values, Rest),
        up_to(High, Rest, Value)
    ;   above(Low, Value),
        below(High, Value)
    ).

above(none, _).
above(closed(Low), Number) :- Number >= Low.
above(open(Low), Number) :- Number > Low.

below(none, _).
below(closed(High), Number) :- Number =< High.
below(open(High), Number) :- Number < High.

from(none, Values, Values).
from(closed(Low), [Value|Values], Rest) :-
    (   Value == Low
    ->  Rest = [Value|Values]
    ;   from(closed(Low), Values, Rest)
    ).

up_to(_, [Value|_], Value).
up_to(High, [First|Values], Value) :-
    High \== closed(First),
    up_to(High, Values, Value).

in_domain(_, Value) :-
    nonvar(Value),
    !.
in_domain(Domain, Value) :-
    domain_values(Domain, Values),
    member(Value, Values).

among(Value, Values) :-
    (   var(Value)
    ->  member(Value, Values)
    ;   memberchk(Value, Values)
    ).

%!  covers(+Domains, +Hypothesis, +Instance) is semidet.
%
%   True when Hypothesis covers Instance for some completion of its missing
%   values. See must_cover/3 for every completion. `bottom` covers nothing.

covers(Domains, Hypothesis, Instance) :-
    once(covered(Hypothesis, Domains, Instance)).

covered(Hypothesis, Domains, Instance) :-
    terms_of(Hypothesis, Shape, Terms),
    objects_of(Instance, Objects),
    Numbered =.. [terms|Terms],
    way(Shape, Pairs),
    forall(member(T-O, Pairs),
           ( Place is T + 1,
             arg(Place, Numbered, all(Constraints)),
             nth0(O, Objects, Values),
             all_admit(Domains, Constraints, Values) )).

all_admit([], [], []).
all_admit([Domain|Domains], [Constraint|Constraints], [Value|Values]) :-
    (   var(Value)
    ->  may_admit(Domain, Constraint)
    ;   once(admits(Domain, Constraint, Value))
    ),
    all_admit(Domains, Constraints, Values).

%!  formula(+Shape, -Formula) is det.
%
%   Formula says when a hypothesis of Shape covers an instance. It nests or/1
%   and and/1 of lists over meets(T, O): conjunction T admits the values of
%   object O, both counted from 0. covers/3 evaluates it, and the bit sets, the
%   SAT solver and SQL translate it.

:- discontiguous formula/2.
:- include(languages/conjunctive).
:- include(languages/dnf).
:- include(languages/objects).

%!  way(+Shape, -Pairs) is nondet.
%
%   The formula of Shape holds if meets(T, O) does for each T-O of Pairs.

way(Shape, Pairs) :-
    formula(Shape, Formula),
    needs(Formula, Pairs, []).

needs(meets(T, O), [T-O|Pairs], Pairs).
needs(or(Parts), Pairs, Rest) :-
    member(Part, Parts),
    needs(Part, Pairs, Rest).
needs(and([]), Pairs, Pairs).
needs(and([Part|Parts]), Pairs, Rest) :-
    needs(Part, Pairs, Others),
    needs(and(Parts), Others, Rest).

%!  terms_of(+Hypothesis, -Shape, -Terms) is semidet.
%!  objects_of(+Instance, -Objects) is det.

terms_of(all(Constraints), all(1), [all(Constraints)]) :-
    !.
terms_of(Hypothesis, Shape, Terms) :-
    Hypothesis =.. [Functor, Terms],
    length(Terms, Count),
    Shape =.. [Functor, Count].

objects_of(objects(Objects), Objects) :-
    !.
objects_of(Values, [Values]).

%!  may_admit(+Domain, +Constraint) is semidet.
%
%   True when Constraint admits some value.

may_admit(Domain, Constraint) :-
    (   domain_values(Domain, _)
    ->  \+ \+ admits(Domain, Constraint, _)
    ;   \+ \+ ( sample(Domain, [Constraint], Value), admits(Domain, Constraint, Value) )
    ).

%!  pairing(:Relation, +Xs, +Ys) is nondet.
%
%   True when each of Xs stands in Relation to its own element of Ys.

pairing(_, [], []).
pairing(Relation, [X|Xs], Ys) :-
    select(Y, Ys, Rest),
    call(Relation, X, Y),
    pairing(Relation, Xs, Rest).

%!  domain_values(+Domain, -Values) is semidet.
%
%   Values are those of a Domain that is not numeric.

domain_values(nominal(Values, _), Values).
domain_values(sets(Values), Values).
domain_values(ordered(Values), Values).
domain_values(condition, [false, true]).

%!  sample(+Domain, +Constraints, -Value) is nondet.
%
%   Enumerate enough values of Domain to tell Constraints apart: all of them
%   or, for numbers, those at and beside an end.

sample(Domain, _, Value) :-
    domain_values(Domain, Values),
    !,
    member(Value, Values).
sample(Domain, Constraints, Value) :-
    Domain =.. [Kind, Low, High],
    (   member(End, [Low, High])
    ;   member(range(From, To), Constraints),
        member(End, [From, To])
    ),
    compound(End),
    arg(1, End, Number),
    beside(Kind, Number, Value),
    \+ ( Low = at(Least), Value < Least ),
    \+ ( High = at(Greatest), Value > Greatest ).

beside(integer, Number, Value) :-
    member(Step, [-1, 0, 1]),
    Value is round(Number) + Step.
beside(real, Number, Value) :-
    member(Target, [-1.7976931348623157e308, Number, 1.7976931348623157e308]),
    Value is nexttoward(Number, Target).
