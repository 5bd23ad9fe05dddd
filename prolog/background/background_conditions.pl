:- module(background_conditions,
          [ reads/3,                    % +Module, +Condition, -Reading
            mentions/2,                 % +Module, -Mentions
            decide/5,                   % +Module, +Condition, +Columns, +Count, -Truths
            decide_incomplete/7         % +Module, +Condition, +Whole, +Completions, ..., -Truths
          ]).
:- use_module(background, [bounded/2, clause_of/4, runnable/3]).
:- use_module(background_goals, [kind/3, subgoal/4]).
:- use_module(background_rules, [closure/3, reachable/3]).
:- use_module(background_truth, [induce_truth/6]).
:- use_module(library(lists), [member/2, nth0/3]).

/** <module> The background's conditions on instances

A condition is a predicate of one argument: an instance, which is a list of
Attribute=Value.
*/

%!  reads(+Module, +Condition, -Reading) is det.
%
%   Reading is reading(Attributes, Words). Attributes lists those that Condition
%   may read, or is `all`, or is `list` if it takes the instance apart itself.
%   Words lists the atoms that it can tell from other atoms, or is `all`.

reads(Module, Condition, reading(Attributes, Words)) :-
    closure(passes(Module), [Condition/1-1], Arguments),
    findall(Use, ( member(Argument, Arguments), use(Module, Argument, Use) ), Uses),
    (   memberchk(list, Uses)
    ->  Attributes = list
    ;   memberchk(all, Uses)
    ->  Attributes = all
    ;   findall(Attribute, member(attribute(Attribute), Uses), Attributes)
    ),
    reachable(Module, [Condition/1], Keys),
    (   member(Key, Keys), clause_of(Module, Key, _, Body), subgoal(Module, Body, Goal, _),
        spells(Module, Goal)
    ->  Words = all
    ;   findall(Word, ( member(Key, Keys), word(Module, Key, Word) ), Found),
        sort(Found, Words)
    ).

passes(Module, Argument, Next) :-
    use(Module, Argument, argument(Next)).

%   use(+Module, +Key-N, -Use): what a clause does with an instance in argument N.

use(Module, Key-N, Use) :-
    clause_of(Module, Key, Head, Body),
    arg(N, Head, X),
    (   ( nonvar(X) ; arg(Other, Head, Argument), Other \== N, occurs(X, Argument) )
    ->  Use = list
    ;   subgoal(Module, Body, Goal, _),
        kind(Module, Goal, Kind),
        compound(Goal),
        arg(Position, Goal, Argument),
        occurs(X, Argument),
        goal_use(Kind, Goal, Position, X, Use)
    ).

goal_use(Kind, Goal, Position, X, Use) :-
    arg(Position, Goal, Argument),
    (   Kind = meta(Spec)
    ->  arg(Position, Spec, ?), Use = list
    ;   Argument \== X
    ->  Use = list
    ;   Kind = user(_)
    ->  functor(Goal, Name, Arity), Use = argument(Name/Arity-Position)
    ;   Kind == value, Position == 1
    ->  arg(2, Goal, Attribute), ( atom(Attribute) -> Use = attribute(Attribute) ; Use = all )
    ;   Use = list
    ).

occurs(Variable, Term) :-
    \+ \+ ( term_variables(Term, Variables), member(Other, Variables), Other == Variable ).

spells(Module, Goal) :-
    kind(Module, Goal, Kind),
    (   memberchk(Kind, [text, ground, more])
    ;   Goal = predsort(_, _, _)
    ;   Kind == library, functor(Goal, Name, _),
        memberchk(Name, [:, compare, sort, msort, keysort, max_member, min_member, functor, =..])
    ).

word(Module, Key, Word) :-
    clause_of(Module, Key, Head, Body),
    ( Term = Head ; Term = Body ),
    atom_in(Term, Word).

atom_in(Term, Atom) :-
    compound(Term),
    arg(_, Term, Part),
    (   atom(Part)
    ->  Atom = Part
    ;   atom_in(Part, Atom)
    ).

%!  mentions(+Module, -Mentions) is det.
%
%   Mentions lists [At, Attribute] for each attribute that a rule names, and
%   [At, Attribute, Constant] for each constant that it matches with its value.

mentions(Module, Mentions) :-
    findall([At, Attribute|Constants],
            ( Module:rule(At, _, Body, _),
              subgoal(Module, Body, Goal, _),
              Goal = value(_, Attribute, Value),
              kind(Module, Goal, value),
              atomic(Attribute),
              (   Constants = []
              ;   \+ shared(Module, Body, Attribute, Value),
                  matched(Module, Body, Value, Constant), atomic(Constant), Constants = [Constant]
              ) ),
            Mentions).

shared(Module, Body, Attribute, Value) :-
    var(Value),
    subgoal(Module, Body, value(_, Other, Same), _),
    Same == Value, Other \== Attribute.

matched(_, _, Value, Value).
matched(Module, Body, Value, Constant) :-
    var(Value),
    subgoal(Module, Body, Goal, _),
    kind(Module, Goal, Kind),
    compound(Goal),
    arg(N, Goal, Argument),
    Argument == Value,
    (   Kind = user(_)
    ->  functor(Goal, Name, Arity),
        \+ ( clause_of(Module, Name/Arity, Any, _), arg(N, Any, Key), \+ number(Key) ),
        once(clause_of(Module, Name/Arity, Head, _)),
        arg(N, Head, Constant)
    ;   Goal =.. [Name, A, B],
        (   memberchk(Name, [=, \=, ==, \==, dif])
        ->  ( Constant = A ; Constant = B )
        ;   memberchk(Name, [member, memberchk]), is_list(B), member(Constant, B)
        )
    ).

%!  decide(+Module, +Condition, +Columns, +Count, -Truths:string) is det.
%
%   Columns lists Attribute-Values for Count rows. Truths has a digit for each of the
%   first rows, and for as many as can be decided in a short time.

decide(Module, Condition, Columns, Count, Truths) :-
    Goal =.. [Condition, Instance],
    runnable(Module, Goal, Module:Code),
    first_row(Columns, Instance, Lists, Cells, Rests),
    length(Digits0, Count),
    (   catch(at_once(Module, Code, Lists, Cells-Rests, Digits0),
              Ball, ( Ball == interrupted, throw(Ball) ))
    ->  Digits = Digits0
    ;   runnable(Module, Goal, _),
        rows(Digits0, Lists, Instance-Cells-Rests, Instances),
        in_turn(Instances, Module, Instance, digit(Module:Code), Digits)
    ),
    string_codes(Truths, Digits).

%   first_row(+Columns, -Instance, -Lists, -Cells, -Rests): a pattern. Once Cells is
%   unified with Lists, Instance is their first row and Rests holds the others.

first_row([], [], [], [], []).
first_row([Attribute-List|Columns], [Attribute=Value|Instance], [List|Lists],
          [[Value|Rest]|Cells], [Rest|Rests]) :-
    first_row(Columns, Instance, Lists, Cells, Rests).

%   A loop compiled for these columns runs the whole batch under one limit. If that
%   goes wrong, the rows take turns, which finds the one to blame.

at_once(Module, Code, Lists, Cells-Rests, Digits) :-
    retractall(Module:each(_, _)),
    assertz(Module:each([], _)),
    assertz(Module:( each([Digit|More], Cells) :-
                         ( Code -> Digit = 0'1 ; Digit = 0'0 ), each(More, Rests) )),
    bounded(Module, Module:each(Digits, Lists)).

rows([], _, _, []).
rows([_|More], Lists, Pattern, [Instance|Instances]) :-
    copy_term(Pattern, Instance-Lists-Rests),
    rows(More, Rests, Pattern, Instances).

digit(Code, Digit) :-
    (   Code
    ->  Digit = 0'1
    ;   Digit = 0'0
    ).

%!  decide_incomplete(+Module, +Condition, +Whole, +Completions, +Budget, +Cases,
%!                    -Truths) is det.
%
%   As decide/5, with `?` for unknown. A case is case(Instance, Positions): each
%   missing value has a position in Completions, which lists Attribute-Values. See
%   induce_truth/6.

decide_incomplete(Module, Condition, Whole, Completions, Budget, Cases, Truths) :-
    Goal =.. [Condition, Instance],
    runnable(Module, Goal, Code),
    in_turn(Cases, Module, Case,
            truth_digit(Instance-Code, Whole, Completions, Budget, Case), Digits),
    string_codes(Truths, Digits).

truth_digit(Test, Whole, Completions, Budget, case(Instance, Positions), Digit) :-
    findall(Pair, ( member(Position, Positions), nth0(Position, Completions, Pair) ), Missing),
    induce_truth(holds(Test), Whole, Instance, Missing, Budget, Truth),
    memberchk(Truth-Digit, [true-0'1, false-0'0, unknown-0'?]).

holds(Test, Instance) :-
    \+ \+ ( Test = Instance-Code, Code ).

%   in_turn(+Items, +Module, ?Item, :Goal, -Digits): each item has its own limit.

in_turn(Items, Module, Item, Goal, Digits) :-
    nb_getval(induce_at, At),
    statistics(inferences, Start),
    findall(Digit,
            ( nth0(Case, Items, Item),
              statistics(inferences, Now),
              ( Now - Start > 2000000 -> !, fail ; true ),
              nb_setval(induce_case, Case),
              nb_setval(induce_at, At),
              bounded(Module, call(Goal, Digit)) ),
            Digits).
