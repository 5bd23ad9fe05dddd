:- module(rulings,
          [ rulings/3,                  % +Domain, +Constraints, -Rulings
            end_ruling/3,               % +Side, +Kind, -Flags
            must_cover_each/4,          % +Domains, +Hypothesis, +Instances, -Flags
            truth/2                     % +Question, -Flag
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(coverage).
:- use_module(generality).

/** <module> Coverage in batches

Python asks once about each distinct case, and carries the answers to the rows.
*/

%!  rulings(+Domain, +Constraints, -Rulings) is det.
%
%   Each ruling(Values, May, Must) has the Values that a constraint admits, and
%   whether it admits some completion of an unknown value, and every completion.

rulings(Domain, Constraints, Rulings) :-
    findall(ruling(Values, May, Must),
            ( member(Constraint, Constraints),
              findall(Value, admits(Domain, Constraint, Value), Values),
              unknown_ruling(Domain, Constraint, May, Must) ),
            Rulings).

%!  end_ruling(+Side, +Kind, -Flags) is det.
%
%   Flags say whether an `open` or `closed` end on the `low` or `high` Side of
%   an interval admits a number below it, at it and above it, then May and Must.

end_ruling(Side, Kind, [Below, At, Above, May, Must]) :-
    End =.. [Kind, 0.0],
    memberchk(Side-Range, [low-range(End, none), high-range(none, End)]),
    Domain = real(past(0.0), past(0.0)),
    truth(admits(Domain, Range, -1.0), Below),
    truth(admits(Domain, Range, 0.0), At),
    truth(admits(Domain, Range, 1.0), Above),
    unknown_ruling(Domain, Range, May, Must).

unknown_ruling(Domain, Constraint, May, Must) :-
    truth(covers([Domain], all([Constraint]), [_]), May),
    truth(must_cover([Domain], all([Constraint]), [_]), Must).

%!  must_cover_each(+Domains, +Hypothesis, +Instances, -Flags) is det.

must_cover_each(Domains, Hypothesis, Instances, Flags) :-
    findall(Flag,
            ( member(Instance, Instances), truth(must_cover(Domains, Hypothesis, Instance), Flag) ),
            Flags).

%!  truth(+Question, -Flag) is det.
%
%   Flag is `true` or `false` for a goal of `coverage.pl` or `generality.pl`.

truth(Goal, Flag) :-
    (   \+ Goal
    ->  Flag = false
    ;   Flag = true
    ).
