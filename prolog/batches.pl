:- module(batches,
          [ admitted_each/3,            % +Domain, +Constraints, -Answers
            end_test/4,                 % +Domain, +Side, +Kind, -Flags
            covers_each/5,              % +Missing, +Domains, +Hypotheses, +Instances, -Digits
            below_each/4,               % +Domains, +Specifics, +Generals, -Flag
            truth/2                     % +Question, -Flag
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(coverage).
:- use_module(generality).

/** <module> Coverage and generality, many questions at a time

Python asks once about each distinct case, and carries the answers to the rows.
*/

%!  admitted_each(+Domain, +Constraints, -Answers) is det.
%
%   Each admitted(Values, May, Must) has the Values that a constraint admits, and
%   whether it admits some completion of a missing value, and every completion.

admitted_each(Domain, Constraints, Answers) :-
    findall(admitted(Values, May, Must),
            ( member(Constraint, Constraints),
              findall(Value, admits(Domain, Constraint, Value), Values),
              on_missing(Domain, Constraint, May, Must) ),
            Answers).

%!  end_test(+Domain, +Side, +Kind, -Flags) is det.
%
%   Flags say whether an `open` or `closed` end on the `low` or `high` Side of
%   an interval admits a number below it, at it and above it, then May and Must.
%   Domain is numeric, and has no range.

end_test(Domain, Side, Kind, [Below, At, Above, May, Must]) :-
    arg(1, Domain, past(Zero)),
    End =.. [Kind, Zero],
    memberchk(Side-Range, [low-range(End, none), high-range(none, End)]),
    findall(Flag,
            ( member(Step, [-1, 0, 1]),
              Number is Zero + Step,
              truth(covers([Domain], all([Range]), [Number]), Flag) ),
            [Below, At, Above]),
    on_missing(Domain, Range, May, Must).

on_missing(Domain, Constraint, May, Must) :-
    truth(covers([Domain], all([Constraint]), [_]), May),
    truth(must_cover([Domain], all([Constraint]), [_]), Must).

%!  covers_each(+Missing, +Domains, +Hypotheses, +Instances, -Digits:string) is det.
%
%   Digits has a 1 or a 0 for each hypothesis and each instance: whether it covers
%   some completion (Missing is `may`) or all of them (`must`).

covers_each(Missing, Domains, Hypotheses, Instances, Digits) :-
    findall(Digit,
            ( member(Hypothesis, Hypotheses),
              member(Instance, Instances),
              ( covers_as(Missing, Domains, Hypothesis, Instance) -> Digit = 0'1 ; Digit = 0'0 ) ),
            Codes),
    string_codes(Digits, Codes).

covers_as(may, Domains, Hypothesis, Instance) :- covers(Domains, Hypothesis, Instance).
covers_as(must, Domains, Hypothesis, Instance) :- must_cover(Domains, Hypothesis, Instance).

%!  below_each(+Domains, +Specifics, +Generals, -Flag) is det.
%
%   Flag says whether each of Specifics lies below some of Generals.

below_each(Domains, Specifics, Generals, Flag) :-
    truth(forall(member(Specific, Specifics),
                 ( member(General, Generals), more_general(Domains, General, Specific) )),
          Flag).

%!  truth(+Question, -Flag) is det.
%
%   Flag is `true` or `false` for a goal of `coverage.pl` or `generality.pl`.

truth(Goal, Flag) :-
    (   \+ Goal
    ->  Flag = false
    ;   Flag = true
    ).
