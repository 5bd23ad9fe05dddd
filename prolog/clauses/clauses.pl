:- module(clauses,
          [ read_atoms/4,               % +Module, +Target, +Texts, -Atoms
            proved/7,                   % +Module, +Target, +Clauses, +Tabled, +First, +Batch, -Digits
            body_lengths/3,             % +Module, +Clauses, -Lengths
            clause_texts/3,             % +Module, +Clauses, -Texts
            batch_atoms/3,              % +Target, +Batch, -Goals
            each/5,                     % +Module, :Case, :Goal, ?Result, -Results
            goals/3,                    % +Literals, ?Variables, -Goals
            goal_code/3,                % +Module, +Goal, -Code
            goal_text/3,                % +Goal, +Names, -Text
            conjuncts/2,                % +Body, -Goals
            install/5                   % +Module, +Learned, +Variables, +Goals, -Id
          ]).
:- use_module('../background/background', [bounded/2, runnable/3]).
:- use_module('../background/background_read', [fault/4, lettered/2, shown/3, text_term/4]).
:- autoload('../background/background_goals', [check_body/3]).
:- autoload('../background/background_compile', [compiled/4]).
:- use_module(library(lists), [member/2, nth0/3]).

/** <module> Which atoms a logic program proves

A *clause* is a list of literals, the head first. A *literal* is l(Name, Arguments) or
not(Literal), and an argument is a variable's number, c(Constant) or, for a compound
term, l(Name, Arguments) again.

A clause runs in the background's module, as candidate(Id, Way, Head, Variables, Calls),
where Calls lists its calls of learned predicates. Those go through learned(Way, Goal).
A *Way* is plain(Ids) or tabled(Ids): the clauses of a program, and how they recur.
*/

:- meta_predicate each(+, 0, 0, ?, -).

:- public tabled/3.
:- table tabled/3.

tabled(Module, Ids, Goal) :-
    member(Id, Ids),
    Module:candidate(Id, tabled(Ids), Goal, _, _).

%!  read_atoms(+Module, +Target, +Texts, -Atoms) is det.
%
%   Each of Texts is a ground atom of Target, which is Name/Arity. Atoms holds their
%   lists of arguments.

read_atoms(_, Target, Texts, Atoms) :-
    findall(Atom, ( member(Text, Texts), text_atom(Target, Text, Goal), Goal =.. [_|Atom] ), Atoms).

text_atom(Target, Text, Goal) :-
    text_term(Text, -1000000000, Goal, _),
    must_be_atom(Target, Goal).

must_be_atom(Name/Arity, Goal) :-
    (   \+ ( callable(Goal), functor(Goal, Name, Arity) )
    ->  fault(none, "expected an atom of `~w/~d`", [Name, Arity],
              "the first mode names the predicate to learn")
    ;   \+ ground(Goal)
    ->  fault(none, "an atom to classify cannot hold a variable", [],
              "a name starts with a small letter, or stands in single quotes")
    ;   true
    ).

%!  batch_atoms(+Target, +Batch, -Goals) is det.
%
%   Batch is Count-Text, where Text is a list of Count atoms, which is quick to read; or
%   else it is a list of texts.

batch_atoms(Target, Batch, Goals) :-
    (   Batch = Count-Text
    ->  text_term(Text, -1000000000, Goals, _),
        (   is_list(Goals), length(Goals, Count)
        ->  forall(member(Goal, Goals), must_be_atom(Target, Goal))
        ;   fault(none, "expected one atom", [], "")
        )
    ;   findall(Goal, ( member(Text, Batch), text_atom(Target, Text, Goal) ), Goals)
    ).

%!  proved(+Module, +Target, +Clauses, +Tabled, +First, +Batch, -Digits) is det.
%
%   Digits has a 1 for each atom of Batch that follows from the background and Clauses,
%   which are texts, and a 0 for any other. First is `any`, or the position of the clause
%   that a proof must start with.

proved(Module, Target, Texts, Tabled, First, Batch, Digits) :-
    batch_atoms(Target, Batch, Atoms),
    findall(Goals, ( member(Text, Texts), text_goals(Text, Goals) ), Clauses),
    findall(Name/Arity, ( member([Head|_], Clauses), functor(Head, Name, Arity) ), Learned),
    ( Tabled == true -> Way = tabled(Ids) ; Way = plain(Ids) ),
    prepare(Module),
    setup_call_cleanup(
        findall(Id, ( member(Goals, Clauses), install(Module, Learned, [], Goals, Id) ), Ids),
        each(Module, ( nth0(N, Atoms, Atom), nb_setval(induce_case, N) ),
             ( proof(First, Module, Way, Atom) -> Code = 0'1 ; Code = 0'0 ), Code, Codes),
        forall(member(Id, Ids), retractall(Module:candidate(Id, _, _, _, _)))),
    string_codes(Digits, Codes).

proof(First, Module, Way, Atom) :-
    (   First == any
    ->  Module:learned(Way, Atom)
    ;   arg(1, Way, Ids), nth0(First, Ids, Id), Module:candidate(Id, Way, Atom, _, _)
    ).

%!  each(+Module, :Case, :Goal, ?Result, -Results) is det.
%
%   Results holds a Result for each Case, from a Goal that succeeds once and is bounded.
%   Mostly all of them keep within the bounds of one, which is quicker to check.

each(Module, Case, Goal, Result, Results) :-
    catch(bounded(Module, findall(Result, ( Case, Goal ), Results)), endless,
          findall(Result, ( Case, bounded(Module, Goal) ), Results)).

text_goals(Text, [Head|Goals]) :-
    text_term(Text, -1000000000, Clause, _),
    (   Clause = (Head :- Body)
    ->  conjuncts(Body, Goals)
    ;   Head = Clause, Goals = []
    ).

conjuncts(Body, [Goal|Goals]) :-
    (   nonvar(Body), Body = (Goal, Rest)
    ->  conjuncts(Rest, Goals)
    ;   Goal = Body, Goals = []
    ).

%!  body_lengths(+Module, +Clauses, -Lengths) is det.

body_lengths(_, Texts, Lengths) :-
    findall(N, ( member(Text, Texts), text_goals(Text, [_|Body]), length(Body, N) ), Lengths).

%!  install(+Module, +Learned, +Variables, +Goals, -Id) is det.
%
%   Make a clause runnable. Goals holds its head and its body, and Learned lists the
%   predicates that the program defines.

install(Module, Learned, Variables, [Head|Goals], Id) :-
    prepare(Module),
    flag(induce_clauses, Id, Id + 1),
    body_code(Goals, Module, Learned, Way, Calls, Code),
    assertz(Module:(candidate(Id, Way, Head, Variables, Calls) :- Code)).

prepare(Module) :-
    (   current_predicate(Module:candidate/5)
    ->  true
    ;   dynamic(Module:candidate/5),
        assertz(Module:(learned(plain(Ids), Goal) :-
                            lists:member(Id, Ids), candidate(Id, plain(Ids), Goal, _, _))),
        assertz(Module:(learned(tabled(Ids), Goal) :- clauses:tabled(Module, Ids, Goal)))
    ).

body_code([], _, _, _, [], true).
body_code([Goal|Goals], Module, Learned, Way, Calls, (Code, Codes)) :-
    (   callable(Goal), functor(Goal, Name, Arity), memberchk(Name/Arity, Learned)
    ->  Code = learned(Way, Goal), Calls = [Goal|Rest]
    ;   ( goal_code(Module, Goal, Code) -> true ; Code = fail ),
        Calls = Rest
    ),
    body_code(Goals, Module, Learned, Way, Rest, Codes).

%!  goal_code(+Module, +Goal, -Code) is semidet.
%
%   Code runs Goal in Module, if Goal calls one of the user's predicates or a built-in
%   that a background may call.

goal_code(Module, Goal, Code) :-
    callable(Goal),
    (   Goal = (\+ Negated)
    ->  goal_code(Module, Negated, Inner), Code = (\+ Inner)
    ;   runnable(Module, Goal, _:Code)
    ->  true
    ;   catch(check_body(Module, Goal, none), fault(_, _, _), fail),
        compiled(Goal, in(Module, none, []), Goal, Code)
    ).

%!  clause_texts(+Module, +Clauses, -Texts) is det.
%
%   Each text lists the head of a clause, and then its literals.

clause_texts(_, Clauses, Texts) :-
    findall(Parts,
            ( member(Clause, Clauses),
              goals(Clause, _, Goals),
              lettered(Goals, Names),
              findall(Part, ( member(Goal, Goals), goal_text(Goal, Names, Part) ), Parts) ),
            Texts).

goal_text(Goal, Names, Text) :-
    (   Goal = (\+ Negated)
    ->  goal_text(Negated, Names, Inner), string_concat("\\+ ", Inner, Text)
    ;   Goal =.. [Name, A, B], current_op(700, xfx, system:Name),
        forall(member(X, [A, B]), ( var(X) ; number(X) ))
    ->  shown(A, Names, Left), shown(B, Names, Right),
        format(string(Text), "~w ~w ~w", [Left, Name, Right])
    ;   shown(Goal, Names, Text)
    ).

%!  goals(+Literals, ?Variables, -Goals) is det.

goals([], _, []).
goals([Literal|Literals], Variables, [Goal|Goals]) :-
    goal(Literal, Variables, Goal),
    goals(Literals, Variables, Goals).

goal(not(Literal), Variables, \+ Goal) :-
    goal(Literal, Variables, Goal).
goal(l(Name, Arguments), Variables, Goal) :-
    arguments(Arguments, Variables, Terms),
    Goal =.. [Name|Terms].

arguments([], _, []).
arguments([Argument|Arguments], Variables, [Term|Terms]) :-
    (   Argument = c(Term)
    ->  true
    ;   Argument = l(_, _)
    ->  goal(Argument, Variables, Term)
    ;   nth0(Argument, Variables, Term)
    ),
    arguments(Arguments, Variables, Terms).
