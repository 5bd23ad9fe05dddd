:- module(background_rules, [install_rules/1]).         % +Module
:- use_module(background_compile, [compiled/4, traced/5, renamed/3]).
:- use_module(background_goals, [check_body/3, subgoal/4]).
:- use_module(background_read, [fault/4]).

/** <module> Checking and installing a background's rules

Recursive predicates are tabled, so left recursion and cycles in the facts end.
A rule may not need all the answers of a predicate that depends on it.
*/

:- thread_local finished/1, visited/1, component/2.

%!  install_rules(+Module) is det.
%
%   Check the rule/4 facts of Module, fill in calls/4 and recursive/1, and
%   assert the guarded code.

install_rules(Module) :-
    forall(Module:rule(At, Head, Body, _), note_calls(Module, At, Head, Body)),
    setup_call_cleanup(true, find_recursion(Module), forget),
    forall(Module:recursive(Inner), table_predicate(Module, Inner)),
    current_prolog_flag(optimise, Before),      % `true` compiles the arithmetic
    setup_call_cleanup(
        set_prolog_flag(optimise, true),
        forall(Module:rule(At, Head, Body, Names), install(Head, Body, in(Module, At, Names))),
        set_prolog_flag(optimise, Before)).

note_calls(Module, At, Head, Body) :-
    check_body(Module, Body, At),
    key(Module, Head, Caller),
    forall(( subgoal(Module, Body, Goal, Need), key(Module, Goal, Callee) ),
           assertz(Module:calls(Caller, Callee, Need, At))).

key(Module, Goal, Name/Arity) :-
    functor(Goal, Name, Arity),
    Module:defines(Name, Arity, _, _).

%   Strongly connected components, by Kosaraju's two passes.

find_recursion(Module) :-
    forall(Module:calls(Key, _, _, _), visit(Module, Key)),
    forall(finished(Key), assign(Module, Key, Key)),
    forall(( Module:calls(Caller, Callee, Need, At),
             component(Caller, Root), component(Callee, Root) ),
           recursion(Need, Module, Caller, Callee, At)).

visit(Module, Key) :-
    (   visited(Key)
    ->  true
    ;   assertz(visited(Key)),
        forall(Module:calls(Key, Next, _, _), visit(Module, Next)),
        asserta(finished(Key))
    ).

assign(Module, Key, Root) :-
    (   component(Key, _)
    ->  true
    ;   assertz(component(Key, Root)),
        forall(Module:calls(Previous, Key, _, _), assign(Module, Previous, Root))
    ).

forget :-
    retractall(finished(_)), retractall(visited(_)), retractall(component(_, _)).

recursion(some, Module, Key, _, _) :-
    (   Module:recursive(Key)
    ->  true
    ;   assertz(Module:recursive(Key))
    ).
recursion(all, _, _, Name/Arity, At) :-
    fault(At, "`~w/~d` depends on itself through a negation, a test, a cut or a collection",
          [Name, Arity],
          "such a rule has no clear meaning: put the recursion in its own predicate").

table_predicate(Module, Name/Arity) :-
    Module:defines(Name, Arity, Inner, _),
    table(Module:Inner/Arity).

install(Head, Body, Context) :-
    Context = in(Module, At, _),
    functor(Head, Name, Arity),
    Module:defines(Name, Arity, Inner, _),
    renamed(Head, Inner, Renamed),
    (   Module:tracing
    ->  traced(Body, Context, Head, Code0, Steps-[]),
        Code1 = (Code0, background_proof:note(Head, Steps))
    ;   compiled(Body, Context, Head, Code1)
    ),
    (   Module:recursive(Name/Arity)
    ->  Code = (nb_setval(induce_at, At), Code1)
    ;   Code = Code1
    ),
    assertz(Module:(Renamed :- Code)).
