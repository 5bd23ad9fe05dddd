:- module(generality,
          [ more_general/3,             % +Domains, +General, +Specific
            wider/3,                    % +Domain, +Wide, +Narrow
            must_cover/3,               % +Domains, +Hypothesis, +Instance
            extremes/5                  % +End, +Domains, +Old, +New, -Extremes
          ]).
:- use_module(library(lists), [member/2, nth0/3]).
:- autoload(library(apply), [convlist/3, maplist/3, maplist/4, include/3, exclude/3, foldl/4]).
:- use_module(coverage).

/** <module> Which of two hypotheses is more general

One hypothesis is more general than another, or equal to it, when it covers
every instance that the other does (Mitchell 1997, section 2.3.2). Everything
here follows from admits/3.
*/

%!  more_general(+Domains, +General, +Specific) is semidet.
%
%   True when General covers every instance that Specific covers.

more_general(_, _, bottom) :-
    !.
more_general(Domains, General, or(Terms)) :-
    !,
    forall(member(Term, Terms), more_general(Domains, General, Term)).
more_general(Domains, all(Wide), all(Narrow)) :-
    !,
    maplist(wider, Domains, Wide, Narrow).
more_general(_, bottom, all(_)) :-
    !,
    fail.
more_general(Domains, or(Terms), Term) :-
    Term = all(_),
    !,
    within(Domains, Terms, Term).
more_general(Domains, General, objects(Specifics)) :-
    !,
    General = objects(Generals),
    % Hall's condition: any N of the general terms hold N specific ones between them.
    forall(part(Generals, Some),
           ( include(within(Domains, Some), Specifics, Held),
             length(Some, Needed),
             length(Held, Count),
             Count >= Needed )).
more_general(Domains, General, Specific) :-
    ways_of(General, Wide),
    ways_of(Specific, Narrow),
    ways_imply(Domains, Narrow, Wide).

%   Any other formula over one object is compared by its ways of covering. A
%   way lists the conjunctions that it needs, each as its constraints. Split on
%   one attribute at a time, and keep the ways that admit each value.

ways_of(Hypothesis, Ways) :-
    findall(Rows,
            ( terms_of(Hypothesis, Shape, Terms),
              way(Shape, Pairs),
              maplist(needed(Terms), Pairs, Rows) ),
            Ways).

needed(Terms, Term-0, Constraints) :-
    nth0(Term, Terms, all(Constraints)).

ways_imply(_, [], _) :-
    !.
ways_imply([], _, [_|_]).
ways_imply([Domain|Domains], Narrow, Wide) :-
    findall(Head, ( member(Ways, [Narrow, Wide]), member(Way, Ways), member([Head|_], Way) ), Heads),
    findall(Parts,
            ( sample(Domain, Heads, Value),
              maplist(convlist(maplist(admitting(Domain, Value))), [Narrow, Wide], Parts) ),
            Found),
    sort(Found, Distinct),
    forall(member([Fewer, More], Distinct), ways_imply(Domains, Fewer, More)).

admitting(Domain, Value, [Head|Tail], Tail) :-
    once(admits(Domain, Head, Value)).

part([], []).
part([X|Xs], [X|Ys]) :- part(Xs, Ys).
part([_|Xs], Ys) :- part(Xs, Ys).

%!  wider(+Domain, +Wide, +Narrow) is semidet.
%
%   True when the constraint Wide admits every value that Narrow admits.

wider(_, Wide, Narrow) :-
    ( Wide == any ; Wide == Narrow ),
    !.
wider(Domain, Wide, Narrow) :-
    forall(admitted_sample(Domain, Narrow, [Wide], Value), admits(Domain, Wide, Value)).

admitted_sample(Domain, Constraint, Others, Value) :-
    (   domain_values(Domain, _)
    ->  true
    ;   sample(Domain, [Constraint|Others], Value)
    ),
    admits(Domain, Constraint, Value).

%   within(+Domains, +Terms, +Term): Terms cover Term between them. Split Term
%   on one attribute at a time, and keep the terms that admit each part.

within(Domains, Terms, all(Constraints)) :-
    findall(Row, member(all(Row), Terms), Rows),
    rows_cover(Domains, Constraints, Rows).

rows_cover(Domains, Constraints, Rows) :-
    member(Row, Rows),
    maplist(wider, Domains, Row, Constraints),
    !.
rows_cover([Domain|Domains], [Constraint|Constraints], Rows) :-
    Rows = [_, _|_],
    findall(Head, member([Head|_], Rows), Heads),
    findall(Tails,
            ( admitted_sample(Domain, Constraint, Heads, Value),
              findall(Tail, ( member([Head|Tail], Rows), once(admits(Domain, Head, Value)) ), Tails)
            ),
            Parts),
    sort(Parts, Distinct),
    forall(member(Tails, Distinct), rows_cover(Domains, Constraints, Tails)).

%!  must_cover(+Domains, +Hypothesis, +Instance) is semidet.
%
%   True when Hypothesis covers Instance for every completion of its missing values.

must_cover(Domains, Hypothesis, Instance) :-
    (   ground(Instance)
    ->  covers(Domains, Hypothesis, Instance)
    ;   completions(Instance, Completions),
        more_general(Domains, Hypothesis, Completions)
    ).

%   completions(+Instance, -Hypothesis): Hypothesis covers just the completions of Instance.

completions(objects(Objects), objects(Terms)) :-
    !,
    maplist(completions, Objects, Terms).
completions(Values, all(Constraints)) :-
    maplist(exactly, Values, Constraints).

exactly(Value, any) :- var(Value), !.
exactly(Value, range(closed(Value), closed(Value))) :- number(Value), !.
exactly(Value, eq(Value)).

%!  extremes(+End, +Domains, +Old, +New, -Extremes) is det.
%
%   Extremes are the most `general` or the most `specific` of the hypotheses Old,
%   none of which is beyond another, and New. Of several that cover the same
%   instances, the first stays.

extremes(End, Domains, Old, New, Extremes) :-
    foldl(keep_extreme(End, Domains), New, Old, Extremes).

keep_extreme(End, Domains, New, Old, Kept) :-
    (   member(Other, Old),
        beyond(End, Domains, Other, New)
    ->  Kept = Old
    ;   exclude(beyond(End, Domains, New), Old, Rest),
        Kept = [New|Rest]
    ).

beyond(general, Domains, One, Other) :- more_general(Domains, One, Other).
beyond(specific, Domains, One, Other) :- more_general(Domains, Other, One).
