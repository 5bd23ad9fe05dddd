:- module(clauses,
          [ read_atoms/4,               % +Module, +Target, +Texts, -Atoms
            unique/4,                   % +Module, +Key, +Choices, -Keys
            extensions/6,               % +Module, +Program, +Clause, +Literals, +Atoms, -Found
            entails/5,                  % +Module, +Program, +Effort, +Atoms, -Answer
            follows/4,                  % +Module, +Program, +Atom, -Flag
            clause_texts/4,             % +Module, +Name, +Clauses, -Texts
            clause_code/4,              % +Module, +Clause, -Head, -Code
            goals/3                     % +Literals, ?Variables, -Goals
          ]).
:- use_module('../background/background', [bounded/2, runnable/3, within/3, writable/2]).
:- use_module('../background/background_read', [fault/4, lettered/2, shown/3, text_term/4]).
:- use_module(library(apply), [maplist/3, maplist/4]).
:- use_module(library(lists), [member/2, nth0/3]).

/** <module> Which atoms a Horn clause covers

An *atom* is the list of the target's arguments. A *clause* is clause(Head, Body),
where Head lists arguments and Body lists literals. A *literal* is l(Name, Arguments),
and an argument is a variable's number, c(Constant), or `?` for a constant to find.
A name that the background does not define is the target's own.

A *program* is program(Clauses, Facts): what a recursive literal calls. It is kept
in the background's module as learned/1, and the literal reaches it through target/1.
*/

:- table tabled/2.

tabled(Module, Atom) :-
    Module:learned(Atom).

%!  read_atoms(+Module, +Target, +Texts, -Atoms) is det.
%
%   Each of Texts is a ground atom of Target, which is Name/Arity.

read_atoms(_, Name/Arity, Texts, Atoms) :-
    findall(Atom,
            ( member(Text, Texts),
              text_term(Text, -1000000000, Term, _),
              (   \+ ( callable(Term), functor(Term, Name, Arity) )
              ->  fault(none, "expected an atom of `~w/~d`", [Name, Arity],
                        "the first mode names the predicate to learn")
              ;   \+ ground(Term)
              ->  fault(none, "an atom to classify cannot hold a variable", [],
                        "a name starts with a small letter, or stands in single quotes")
              ;   Term =.. [_|Atom]
              ) ),
            Atoms).

%!  unique(+Module, +Key, +Choices, -Keys) is det.
%
%   Keys are those lists of positions, among Choices, on which no two facts of the
%   predicate Key agree. A predicate with rules has none.

unique(Module, Name/Arity, Choices, Keys) :-
    Module:defines(Name, Arity, Inner, _),
    length(Arguments, Arity),
    Fact =.. [Inner|Arguments],
    findall(Positions,
            ( \+ Module:ruled(Inner/Arity),
              member(Positions, Choices),
              picked(Positions, Arguments, Values),
              findall(Values, Module:Fact, All),
              ground(All),
              sort(All, Distinct),
              length(All, Count), length(Distinct, Count) ),
            Keys).

picked([], _, []).
picked([Position|Positions], Arguments, [Value|Values]) :-
    nth0(Position, Arguments, Value),
    picked(Positions, Arguments, Values).

%!  extensions(+Module, +Program, +Clause, +Literals, +Atoms, -Found) is det.
%
%   Found says, for each of Literals, which of Atoms are covered by Clause with that
%   literal added: as a string of digits or, if the literal has constants to find,
%   as a list of [Constants, Positions].

extensions(Module, Program, clause(Head, Body), Literals, Atoms, Found) :-
    install(Module, Program),
    recur(tabled, Module),
    arguments(Head, Variables, Atom, [], []),
    body(Body, Module, Variables, Prefix),
    maplist(test(Module, Variables), Literals, Tests),
    bounded(Module, results(Tests, Module:Prefix, Atom, Atoms, Found)).

test(Module, Variables, Literal, Constants-Code) :-
    literal(Literal, Module, Variables, Code, Constants).

%   The literals share one pass through the clause's solutions (a query pack). Where
%   those are many, it is quicker for each literal to stop at its first success. The
%   pass gives up between two solutions, so that it leaves no table half made.

results(Tests, Module:Prefix, Atom, Atoms, Found) :-
    length(Atoms, Count),
    length(Tests, Width),
    format(codes(Zeros), "~*c", [Count, 0'0]),
    pack(Tests, Zeros, N, Pack, Rows),
    statistics(inferences, Start),
    Most is Start + 25 * Count * Width,
    Spent = ( statistics(inferences, Now), Now > Most ),
    (   Width > 1, Pack \== fail,
        call(Module:(\+ ( lists:nth1(N, Atoms, Atom), Prefix, ( Pack ; Spent ) )))
    ->  Done = Rows
    ;   length(Done, Width)
    ),
    maplist(result(Module:Prefix, Atom, Atoms), Tests, Done, Found).

pack([], _, _, fail, []).
pack([Constants-Code|Tests], Zeros, N, Pack, [Row|Rows]) :-
    (   Constants == []
    ->  Row =.. [row|Zeros],
        Pack = ( \+ \+ Code, nb_setarg(N, Row, 0'1), fail ; Rest )
    ;   Pack = Rest
    ),
    pack(Tests, Zeros, N, Rest, Rows).

result(Module:Prefix, Atom, Atoms, Constants-Code, Row, Result) :-
    (   var(Row)
    ->  extension(Constants, Module:(Prefix, Code), Atom, Atoms, Result)
    ;   Row =.. [_|Codes], string_codes(Result, Codes)
    ).

extension([], Module:Code, Atom, Atoms, Digits) :-
    findall(Digit, Module:( lists:member(Atom, Atoms), ( Code -> Digit = 0'1 ; Digit = 0'0 ) ),
            Codes),
    string_codes(Digits, Codes).
extension([C|Cs], Module:Code, Atom, Atoms, Groups) :-
    findall([C|Cs]-N, Module:( lists:nth0(N, Atoms, Atom), Code, ground([C|Cs]) ), Pairs),
    sort(Pairs, Sorted),
    grouped(Sorted, Groups).

grouped([], []).
grouped([Constants-N|Pairs], [[Constants, [N|Ns]]|Groups]) :-
    writable(Constants, 100),
    same(Pairs, Constants, Ns, Rest),
    grouped(Rest, Groups).

same([Key-N|Pairs], Key, [N|Ns], Rest) :- !, same(Pairs, Key, Ns, Rest).
same(Rest, _, [], Rest).

%!  entails(+Module, +Program, +Effort, +Atoms, -Answer) is det.
%
%   Answer is [Digits, Inferences]. Digits says which of the first few Atoms follow
%   from Program and the background, or is `endless` if one takes more than Effort
%   inferences. Tables end a cycle at once, but are far slower in a long proof that
%   has none. So each way is kept for as long as it serves.

entails(Module, Program, Effort, Atoms, [Digits, Inferences]) :-
    install(Module, Program),
    statistics(inferences, Start),
    Most is Start + 1000000,
    Ways = [(tabled)-20000, plain-Effort, (tabled)-Effort],
    (   bounded(Module, digits_by(Ways, Atoms, Module, Most, Codes))
    ->  string_codes(Digits, Codes)
    ;   Digits = endless
    ),
    statistics(inferences, End),
    Inferences is End - Start.

digits_by([Way-Effort|Ways], Atoms, Module, Most, Codes) :-
    recur(Way, Module),
    digits(Atoms, Effort, Ways, Module, Most, Codes).

digits([], _, _, _, _, []).
digits([Atom|Atoms], Effort, Ways, Module, Most, Codes) :-
    within(Module:learned(Atom), Effort, Outcome),
    (   memberchk(Outcome-Code, [true-0'1, false-0'0])
    ->  statistics(inferences, Now),
        (   Now > Most
        ->  Codes = [Code]
        ;   Codes = [Code|Rest], digits(Atoms, Effort, Ways, Module, Most, Rest)
        )
    ;   digits_by(Ways, [Atom|Atoms], Module, Most, Codes)
    ).

%!  follows(+Module, +Program, +Atom, -Flag) is det.
%
%   Flag says whether Atom follows, with all the work that one goal is allowed.

follows(Module, Program, Atom, Flag) :-
    install(Module, Program),
    recur(tabled, Module),
    (   bounded(Module, Module:learned(Atom))
    ->  Flag = true
    ;   Flag = false
    ).

install(Module, program(Clauses, Facts)) :-
    retractall(Module:learned(_)),
    forall(member(Fact, Facts), assertz(Module:learned(Fact))),
    forall(( member(Clause, Clauses), clause_code(Module, Clause, Head, _:Code) ),
           assertz(Module:(learned(Head) :- Code))).

recur(Way, Module) :-
    memberchk(Way-Code, [plain-learned(Atom), (tabled)-(clauses:tabled(Module, Atom))]),
    retractall(Module:target(_)),
    assertz(Module:(target(Atom) :- Code)).

%!  clause_code(+Module, +Clause, -Head, -Code) is det.

clause_code(Module, clause(Arguments, Body), Head, Module:Code) :-
    arguments(Arguments, Variables, Head, [], []),
    body(Body, Module, Variables, Code).

body([], _, _, true).
body([Literal|Literals], Module, Variables, (Code, Codes)) :-
    literal(Literal, Module, Variables, Code, []),
    body(Literals, Module, Variables, Codes).

literal(l(Name, Arguments), Module, Variables, Code, Constants) :-
    arguments(Arguments, Variables, Terms, Constants, []),
    Goal =.. [Name|Terms],
    (   runnable(Module, Goal, _:Code)
    ->  true
    ;   Code = target(Terms)
    ).

arguments([], _, [], Constants, Constants).
arguments([Argument|Arguments], Variables, [Term|Terms], Constants0, Constants) :-
    (   integer(Argument)
    ->  nth0(Argument, Variables, Term), Constants1 = Constants0
    ;   Argument = c(Term)
    ->  Constants1 = Constants0
    ;   Constants0 = [Term|Constants1]
    ),
    arguments(Arguments, Variables, Terms, Constants1, Constants).

%!  clause_texts(+Module, +Name, +Clauses, -Texts) is det.
%
%   Each text lists the head of a clause of Name, and then its literals.

clause_texts(_, Name, Clauses, Texts) :-
    findall(Parts,
            ( member(clause(Head, Body), Clauses),
              goals([l(Name, Head)|Body], _, Goals),
              lettered(Goals, Names),
              findall(Part, ( member(Goal, Goals), shown(Goal, Names, Part) ), Parts) ),
            Texts).

%!  goals(+Literals, ?Variables, -Goals) is det.

goals([], _, []).
goals([l(Name, Arguments)|Literals], Variables, [Goal|Goals]) :-
    arguments(Arguments, Variables, Terms, [], []),
    Goal =.. [Name|Terms],
    goals(Literals, Variables, Goals).
