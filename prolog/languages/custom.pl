:- module(custom,
          [ hold_each/4,                % +Module, +Name, +Pairs, -Flags
            match_each/5,               % +Module, +Missing, +Hypotheses, +Choices, -Flags
            moves/5                     % +Module, +Name, +Hypothesis, +Choices, -Hypotheses
          ]).
:- use_module('../background/background', [answers/3, bounded/2, runnable/3]).
:- use_module(library(lists), [list_to_set/2, member/2]).

/** <module> The subroutines of a user's own language, in batches

The user's predicates see only whole instances. *Choices* stands for an instance
with missing values: it lists Attribute-Values, the values that each attribute may have.
*/

%!  hold_each(+Module, +Name, +Pairs, -Flags) is det.
%
%   Flags say for each A-B of Pairs whether the user's Name(A, B) holds.

hold_each(Module, Name, Pairs, Flags) :-
    findall(Flag, ( member(A-B, Pairs), flag_of(holds(Module, Name, A, B), Flag) ), Flags).

%!  match_each(+Module, +Missing, +Hypotheses, +Choices, -Flags) is det.
%
%   Flags say whether each hypothesis matches some completion (Missing is `may`) or all (`must`).

match_each(Module, Missing, Hypotheses, Choices, Flags) :-
    findall(Flag,
            ( member(Hypothesis, Hypotheses),
              flag_of(matches(Missing, Module, Hypothesis, Choices), Flag) ),
            Flags).

matches(may, Module, Hypothesis, Choices) :-
    completion(Choices, Instance),
    holds(Module, match, Hypothesis, Instance).
matches(must, Module, Hypothesis, Choices) :-
    forall(completion(Choices, Instance), holds(Module, match, Hypothesis, Instance)).

%!  moves(+Module, +Name, +Hypothesis, +Choices, -Hypotheses) is det.
%
%   Hypotheses are where the user's Name/3 moves Hypothesis, for any completion.

moves(Module, Name, Hypothesis, Choices, Hypotheses) :-
    findall(Moved,
            ( completion(Choices, Instance),
              Goal =.. [Name, Hypothesis, Instance, _],
              answers(Module, Goal, Answers),
              member([_, _, Moved], Answers) ),
            All),
    list_to_set(All, Hypotheses).

completion([], []).
completion([Attribute-Values|Choices], [Attribute=Value|Instance]) :-
    member(Value, Values),
    completion(Choices, Instance).

holds(Module, Name, A, B) :-
    Goal =.. [Name, A, B],
    runnable(Module, Goal, Code),
    bounded(Module, Code).

flag_of(Goal, Flag) :-
    (   \+ Goal
    ->  Flag = false
    ;   Flag = true
    ).
