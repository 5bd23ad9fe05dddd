:- module(subroutines,
          [ equal_hypotheses/3,         % +Language, +H1, +H2
            more_general_than/3,        % +Language, +General, +Specific
            match/4,                    % +Language, +Missing, +Hypothesis, +Instance
            initialize_s/2,             % +Language, -S
            initialize_g/2,             % +Language, -G
            generalize_to/4,            % +Language, +Hypothesis, +Instance, -General
            specialize_against/4,       % +Language, +Hypothesis, +Instance, -Specific
            holds_each/3,               % +Language, +Questions, -Flags
            solutions/4                 % +Language, +Question, +Most, -Hypotheses
          ]).
:- use_module(library(lists), [member/2, nth0/3, nth0/4, same_length/2, list_to_set/2]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4, maplist/5, exclude/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../coverage').
:- use_module('../generality').
:- use_module('../domains/constraints').

/** <module> The seven subroutines of candidate elimination

They make the algorithm independent of the language (Mitchell 1982). A
*language* is language(Shape, Max, Domains): Shape is as in `coverage.pl`, and
Max is the most attributes that one conjunction may constrain.

An or(K) hypothesis here has exactly K terms, some of which may be `bottom`.
*/

%!  equal_hypotheses(+Language, +H1, +H2) is semidet.

equal_hypotheses(Language, H1, H2) :-
    more_general_than(Language, H1, H2),
    more_general_than(Language, H2, H1).

%!  more_general_than(+Language, +General, +Specific) is semidet.
%
%   Several terms are compared pair by pair, which is the order that
%   generalize_to/4 and specialize_against/4 move in. It implies more_general/3.

more_general_than(language(_, _, Domains), General, Specific) :-
    (   combination(General, _, Wide),
        combination(Specific, _, Narrow)
    ->  once(pairing(more_general(Domains), Wide, Narrow))
    ;   more_general(Domains, General, Specific)
    ).

combination(Hypothesis, Functor, Terms) :-
    Hypothesis =.. [Functor, Terms],
    Functor \== all.

%!  match(+Language, +Missing, +Hypothesis, +Instance) is semidet.
%
%   Hypothesis covers some completion of Instance (Missing is `may`) or all (`must`).

match(language(_, _, Domains), Missing, Hypothesis, Instance) :-
    (   Missing == may
    ->  covers(Domains, Hypothesis, Instance)
    ;   must_cover(Domains, Hypothesis, Instance)
    ).

%!  initialize_s(+Language, -S) is det.
%!  initialize_g(+Language, -G) is det.

initialize_s(language(Shape, _, _), S) :-
    (   Shape = objects(_)
    ->  S = bottom
    ;   copies(Shape, bottom, S)
    ).

initialize_g(language(Shape, _, Domains), G) :-
    same_length(Domains, Constraints),
    maplist(=(any), Constraints),
    copies(Shape, all(Constraints), G).

copies(all(1), Term, Term) :-
    !.
copies(Shape, Term, Hypothesis) :-
    Shape =.. [Functor, Count],
    length(Terms, Count),
    maplist(=(Term), Terms),
    combination(Hypothesis, Functor, Terms).

%!  generalize_to(+Language, +Hypothesis, +Instance, -General) is nondet.
%
%   Enumerate generalisations of Hypothesis that cover Instance, the minimal ones among them.

generalize_to(Language, bottom, objects(Objects), objects(Terms)) :-
    !,
    maplist(generalize_to(Language, bottom), Objects, Terms).
generalize_to(Language, Hypothesis, Instance, General) :-
    combination(Hypothesis, Functor, Terms),
    !,
    Language = language(Shape, _, _),
    objects_of(Instance, Objects),
    way(Shape, Pairs),
    foldl(one_generalized(Language, Objects), Pairs, Terms, Generals),
    combination(General, Functor, Generals).
generalize_to(language(_, Max, Domains), Term, Values, all(Constraints)) :-
    (   Term = all(Old)
    ->  maplist(loosened, Domains, Old, Values, New)
    ;   maplist(first_constraint, Domains, Values, New)
    ),
    conditions(New, Count),
    Extra is max(0, Count - Max),
    dropped(Extra, New, Constraints).

one_generalized(Language, Objects, T-O, Terms, Generals) :-
    nth0(T, Terms, Term, Others),
    nth0(O, Objects, Values),
    generalize_to(Language, Term, Values, General),
    nth0(T, Generals, General, Others).

first_constraint(Domain, Value, Constraint) :-
    completion(Domain, Value, Filled),
    tightest(Domain, [Filled], Constraint).

completion(Domain, Value, Filled) :-
    (   var(Value)
    ->  value_of(Domain, Filled)
    ;   Filled = Value
    ).

conditions(Constraints, Count) :-
    exclude(==(any), Constraints, Conditions),
    length(Conditions, Count).

dropped(0, Constraints, Constraints) :-
    !.
dropped(Count, [Constraint|Constraints], [any|Rest]) :-
    Constraint \== any,
    Fewer is Count - 1,
    dropped(Fewer, Constraints, Rest).
dropped(Count, [Constraint|Constraints], [Constraint|Rest]) :-
    dropped(Count, Constraints, Rest).

%!  specialize_against(+Language, +Hypothesis, +Instance, -Specific) is nondet.
%
%   Enumerate specialisations of Hypothesis that leave out some completion of
%   Instance, the minimal ones among them.

specialize_against(language(_, Max, Domains), all(Old), Values, Specific) :-
    !,
    (   one_tightened(Domains, Old, Values, New),
        conditions(New, Count),
        Count =< Max
    *-> Specific = all(New)
    ;   Specific = bottom
    ).
specialize_against(Language, Hypothesis, Instance, Specific) :-
    Language = language(_, _, Domains),
    (   Instance = objects(Objects)
    ->  maplist(maplist(completion, Domains), Objects, Filled),
        Whole = objects(Filled)
    ;   maplist(completion, Domains, Instance, Whole)
    ),
    excluding(Language, Hypothesis, Whole, Specific).

one_tightened([Domain|_], [Old|Constraints], [Value|_], [New|Constraints]) :-
    tightened(Domain, Old, Value, New).
one_tightened([_|Domains], [Constraint|Old], [_|Values], [Constraint|New]) :-
    one_tightened(Domains, Old, Values, New).

%   excluding(+Language, +Hypothesis, +Instance, -Specific): while Hypothesis has a
%   way of covering Instance, specialise one of the terms that this way needs.

excluding(Language, Hypothesis, Instance, Specific) :-
    Language = language(Shape, _, Domains),
    combination(Hypothesis, Functor, Terms),
    objects_of(Instance, Objects),
    (   way(Shape, Pairs),
        forall(member(T-O, Pairs),
               ( nth0(T, Terms, Term), nth0(O, Objects, Values), covers(Domains, Term, Values) ))
    ->  member(T-O, Pairs),
        nth0(T, Terms, Term, Others),
        nth0(O, Objects, Values),
        specialize_against(Language, Term, Values, Narrow),
        nth0(T, New, Narrow, Others),
        (   Functor-Narrow == objects-bottom
        ->  Specific = bottom
        ;   combination(Next, Functor, New),
            excluding(Language, Next, Instance, Specific)
        )
    ;   Specific = Hypothesis
    ).

%!  holds_each(+Language, +Questions, -Flags) is det.
%!  solutions(+Language, +Question, +Most, -Hypotheses) is det.
%
%   The subroutines in batches. A question is a call to one of them without its
%   Language and, for solutions/4, without its result. Past Most solutions it gives up.

holds_each(Language, Questions, Flags) :-
    findall(Flag,
            ( member(Question, Questions),
              with_language(Language, Question, Goal),
              ( call(Goal) -> Flag = true ; Flag = false ) ),
            Flags).

solutions(Language, Question, Most, Hypotheses) :-
    with_language(Language, Question, Goal),
    findall(Hypothesis, limit(Most, call(Goal, Hypothesis)), All),
    (   length(All, Most)
    ->  throw(limit('candidate elimination has too many ways to move a boundary; use the learner `version-space`'))
    ;   list_to_set(All, Hypotheses)
    ).

with_language(Language, Question, Goal) :-
    Question =.. [Name|Arguments],
    Goal =.. [Name, Language|Arguments].
