:- module(background,
          [ create/4,                   % +Attributes, +Limits, +Tracing, -Module
            open_text/4,                % +Module, +Start, +Text, -Done
            read_more/2,                % +Module, -State
            install/2,                  % +Module, -Predicates
            mistakes/3,                 % +Module, +Keys, -Mistakes
            free/2,                     % +Module, -Done
            runnable/3,                 % +Module, +Goal, -Code
            clause_of/4,                % +Module, +Key, -Head, -Body
            answers/3,                  % +Module, +Goal, -Answers
            load_background/2,          % +Specification, -Module
            solve/2                     % +Module, +Goal
          ]).
:- reexport(background_limits).
:- use_module(background_read, [read_clauses/5]).
:- use_module(background_store, [shapes/5, store/2]).
:- autoload(background_directives, [directive/3]).
:- autoload(background_rules, [install_rules/1, reachable/3]).
:- autoload(background_goals, [check_body/3]).
:- autoload(background_truth, [induce_isolated/1]).
:- autoload(background_compile, [compiled/4]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2]).

% The list predicates load these when first called, and a limit could strike halfway.
:- use_module(library(error), []).
:- use_module(library(pairs), []).
:- set_prolog_flag(double_quotes, string).

/** <module> A user's background, loaded, checked and called

Each background has a temporary module. The user's predicates live there under
names of their own, beside these facts about them:

  - defines(Name, Arity, Inner, At): the user's Name runs as Inner;
  - rule(At, Head, Body, Names): the clauses, as written, of each predicate that
    has more than facts;
  - calls(Caller, Callee, Need, At) and tabled(Key), where a key is Name/Arity;
  - mistake(Key, Fault): a fault in a rule for Key, or in the text if Key is `text`;
  - unusable(Key): Key depends on a rule with a mistake, and only throws it;
  - quick(Fact): asserts a fact that needs no check;
  - attribute(Name), limits(Inferences, Seconds, TableBytes, Rules) and `tracing`.
*/

%!  create(+Attributes, +Limits, +Tracing, -Module) is det.
%
%   Module is a new, empty background. If Tracing is `true`, its rules will
%   record how they succeed (see background_proof.pl).

create(Attributes, Limits, Tracing, Module) :-
    flag(induce_backgrounds, N, N + 1),
    atom_concat(induce_background_, N, Module),
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    set_prolog_flag(Module:double_quotes, string),
    dynamic([ Module:defines/4, Module:rule/4, Module:ruled/1, Module:calls/4,
              Module:tabled/1, Module:attribute/1, Module:tracing/0, Module:reading/2,
              Module:quick/1, Module:mistake/2, Module:unusable/1 ]),
    assertz(Module:Limits),
    forall(member(Name, Attributes), assertz(Module:attribute(Name))),
    forall(Tracing == true, assertz(Module:tracing)).

%!  free(+Module, -Done) is det.

free(Module, true) :-
    abolish_private_tables,
    forall(Module:reading(Stream, _), close(Stream)),
    forall(( Module:tabled(Name/Arity), Module:defines(Name, Arity, Inner, _) ),
           untable(Module:Inner/Arity)),
    '$destroy_module'(Module).

%!  open_text(+Module, +Start, +Text, -Done) is det.
%!  read_more(+Module, -State) is det.
%
%   Read Text, whose place is Start, a part at a time until State is `done`.

open_text(Module, Start, Text, true) :-
    open_string(Text, Stream),
    assertz(Module:reading(Stream, Start)).

read_more(Module, State) :-
    Module:reading(Stream, Start),
    Fault = fault(_, _, _),
    catch(read_clauses(Module, Stream, Start, take(Module), State), Fault,
          ( assertz(Module:mistake(text, Fault)),
            predicate_property(Module:mistake(_, _), number_of_clauses(Count)),
            ( Count < 20 -> State = more ; State = done ) )),
    forall(State == done, ( retract(Module:reading(Stream, Start)), close(Stream) )).

take(Module, Item) :-
    (   Item = directive(At, Goal)
    ->  directive(Goal, Module, At)
    ;   store(Module, Item)
    ).

%!  install(+Module, -Predicates) is det.
%
%   Check what was read and make it runnable. Predicates lists [Name, Arity].

install(Module, Predicates) :-
    (   Module:ruled(_)
    ->  Module:limits(_, _, _, Most),
        findall(At, ( Module:rule(At, _, Body, _), Body \== true ), Places),
        forall(( length(Allowed, Most), append(Allowed, [At|_], Places) ),
               throw(limit(At, "the background has too many rules", ""))),
        install_rules(Module)
    ;   true
    ),
    findall([Name, Arity], Module:defines(Name, Arity, _, _), Predicates).

%!  mistakes(+Module, +Keys, -Mistakes) is det.
%
%   Mistakes lists each fault in the text, and in the rules that Keys can reach. Where a
%   clause could not be read, a predicate may only seem undefined, so the rules are left out.

mistakes(Module, Keys, Mistakes) :-
    (   once(Module:unusable(_)),
        \+ ( Module:mistake(text, fault(_, Message, _)),
             sub_string(Message, 0, _, _, "this is not valid Prolog") )
    ->  reachable(Module, Keys, Reached)
    ;   Reached = []
    ),
    findall(Fault, ( member(Key, [text|Reached]), Module:mistake(Key, Fault) ), Faults),
    sort(Faults, Mistakes).

%!  runnable(+Module, +Goal, -Code) is semidet.
%
%   Code runs Goal, if that is one of the user's predicates.

runnable(Module, Goal, Module:Code) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    Module:defines(Name, Arity, Inner, At),
    nb_setval(induce_at, At),
    Code =.. [Inner|Arguments].

%!  clause_of(+Module, +Key, -Head, -Body) is nondet.
%
%   The user wrote this clause for Key, which is Name/Arity.

clause_of(Module, Name/Arity, Head, Body) :-
    Module:defines(Name, Arity, Inner, _),
    shapes(Name, Inner, Arity, Head, Fact),
    (   Module:ruled(Inner/Arity)
    ->  Module:rule(_, Head, Body, _)
    ;   Module:Fact, Body = true
    ).

%!  answers(+Module, +Goal, -Answers) is det.
%
%   Answers holds Goal's arguments for each of its distinct solutions: in the
%   order found, or sorted if tables, which keep no order, may have had a part.

answers(Module, Goal, Answers) :-
    runnable(Module, Goal, Code),
    Goal =.. [_|Arguments],
    bounded(Module, ( findall(Arguments, ( Code, writable(Arguments, 1000) ), Found),
                      (   Module:tabled(_)
                      ->  sort(Found, Answers)
                      ;   list_to_set(Found, Answers)
                      ) )).

%!  load_background(+Specification, -Module) is det.
%
%   Load a whole background, as `Background.specification` describes it. This
%   and solve/2 serve a Prolog process of its own. Module:defines/4 lists the
%   user's predicates.

load_background(background(Attributes, Limits, Texts), Module) :-
    create(Attributes, Limits, false, Module),
    forall(member(text(Start, Text), Texts),
           ( open_text(Module, Start, Text, _), once(( repeat, read_more(Module, done) )) )),
    install(Module, _),
    forall(Module:mistake(text, Fault), throw(Fault)).

%!  solve(+Module, +Goal) is nondet.
%
%   Goal, checked and bounded like the body of a rule, is true in Module.
%
%   @throws the stopped/6 term of run/4, for a mistake or a limit.

solve(Module, Goal) :-
    induce_isolated(run(Module, background, solutions(Module, Goal), Reply)),
    (   Reply = ok(Solutions)
    ->  member(Goal, Solutions)
    ;   throw(Reply)
    ).

solutions(Module, Goal, Solutions) :-
    check_body(Module, Goal, none),
    compiled(Goal, in(Module, none, []), [], Code),
    bounded(Module, findall(Goal, ( Module:Code, writable(Goal, 1000) ), Found)),
    (   Module:tabled(_)
    ->  msort(Found, Solutions)
    ;   Solutions = Found
    ).
