:- module(background_rules,
          [ install_rules/1,            % +Module
            closure/3,                  % :Relation, +Start, -Reached
            reachable/3                 % +Module, +Keys, -Reached
          ]).
:- use_module(background_compile, [compiled/4, traced/5, renamed/3]).
:- use_module(background_goals, [body_fault/4, subgoal/4]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> Checking and installing a background's rules

A mistake in a rule matters only if the rule can be reached. So it is recorded, and
each predicate that depends on the rule throws it in place of running.

Recursive predicates are tabled, so that left recursion and cycles in the facts end.
A table keeps neither the order of answers nor their repeats. Where a rule relies on
those, the recursion runs as in plain Prolog: see tables/2.
*/

:- meta_predicate closure(2, +, -).
:- thread_local finished/1, visited/1, component/2, ordered/1.

%!  install_rules(+Module) is det.
%
%   Check the rule/4 facts of Module, fill in calls/4, mistake/2, unusable/1 and
%   tabled/1, and assert the guarded code.

install_rules(Module) :-
    forall(Module:rule(At, Head, Body, _), check_rule(Module, At, Head, Body)),
    setup_call_cleanup(true, choose_tables(Module), forget),
    forall(Module:mistake(Name/Arity, Fault), disable(Module, Fault, Name/Arity)),
    forall(Module:tabled(Key), table_predicate(Module, Key)),
    current_prolog_flag(optimise, Before),      % `true` compiles the arithmetic
    setup_call_cleanup(
        set_prolog_flag(optimise, true),
        forall(Module:rule(At, Head, Body, Names), install(Head, Body, in(Module, At, Names))),
        set_prolog_flag(optimise, Before)).

check_rule(Module, At, Head, Body) :-
    key(Module, Head, Caller),
    forall(body_fault(Module, Body, At, Fault), assertz(Module:mistake(Caller, Fault))),
    forall(( subgoal(Module, Body, Goal, Need), key(Module, Goal, Callee) ),
           assertz(Module:calls(Caller, Callee, Need, At))).

key(Module, Goal, Name/Arity) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    Module:defines(Name, Arity, _, _).

disable(Module, Fault, Name/Arity) :-
    (   Module:unusable(Name/Arity)
    ->  true
    ;   assertz(Module:unusable(Name/Arity)),
        Module:defines(Name, Arity, Inner, _),
        functor(Head, Name, Arity),
        retractall(Module:rule(_, Head, _, _)),
        renamed(Head, Inner, Renamed),
        assertz(Module:(Renamed :- throw(Fault))),
        forall(Module:calls(Caller, Name/Arity, _, _), disable(Module, Fault, Caller))
    ).

%!  reachable(+Module, +Keys, -Reached) is det.
%
%   Reached is the ordered set of Keys and of the predicates that they may call.

reachable(Module, Keys, Reached) :-
    closure(callee(Module), Keys, Reached).

callee(Module, Caller, Callee) :-
    Module:calls(Caller, Callee, _, _).

%!  closure(:Relation, +Start, -Reached) is det.
%
%   Reached is the ordered set of Start and of all that Relation leads to from there.

closure(Relation, Start, Reached) :-
    trie_new(Seen),
    findall(Item, ( member(First, Start), newly_reached(Relation, Seen, First, Item) ), Items),
    sort(Items, Reached).

newly_reached(Relation, Seen, From, Item) :-
    trie_insert(Seen, From),
    (   Item = From
    ;   call(Relation, From, Next), newly_reached(Relation, Seen, Next, Item)
    ).

%   Strongly connected components, by Kosaraju's two passes.

choose_tables(Module) :-
    forall(Module:calls(Key, _, _, _), visit(Module, Key)),
    forall(finished(Key), assign(Module, Key, Key)),
    findall(Key, Module:calls(_, Key, all, _), Keys),
    reachable(Module, Keys, Ordered),
    forall(member(Key, Ordered), assertz(ordered(Key))),
    forall(( component(Root, Root), once(recursive_call(Module, Root, _, _, _)) ),
           tables(Module, Root)).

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
    retractall(finished(_)), retractall(visited(_)), retractall(component(_, _)),
    retractall(ordered(_)).

recursive_call(Module, Root, Caller, Need, At) :-
    component(Caller, Root),
    Module:calls(Caller, Callee, Need, At),
    component(Callee, Root).

%   tables(+Module, +Root): table the component of Root, unless it needs all of its own
%   answers, or it is a loop over a term or a number and some rule needs all of them.

tables(Module, Root) :-
    (   recursive_call(Module, Root, _, all, At)
    ->  forall(( component(Key, Root), Module:tabled(Key) ),
               ( format(string(Message), "`~w` is tabled, and depends on itself through a \c
                                          negation, a test, a cut or a collection", [Key]),
                 assertz(Module:mistake(Key, fault(At, Message, "remove its `table` directive")))
               ))
    ;   ordered(Root), \+ ( component(Other, Root), Other \== Root ), loop(Module, Root)
    ->  true
    ;   forall(( component(Key, Root), \+ Module:tabled(Key) ), assertz(Module:tabled(Key)))
    ).

%   loop(+Module, +Key): in some argument, each recursive call of Key takes a part of
%   what its head took, or is its clause's only one and counts up or down from it.

loop(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    functor(Call, Name, Arity),
    between(1, Arity, N),
    forall(( Module:rule(_, Head, Body, _), subgoal(Module, Body, Goal, _),
             nonvar(Goal), Goal = Call ),
           (   arg(N, Head, Whole), arg(N, Call, Part),
               (   inside(Part, Whole)
               ;   findall(x, ( functor(Any, Name, Arity), subgoal(Module, Body, Any, _) ), [_]),
                   subgoal(Module, Body, Next is Step, _), Next == Part,
                   nonvar(Step), memberchk(Step, [From + By, From - By]), From == Whole, number(By)
               )
           )),
    !.

inside(Part, Whole) :-
    compound(Whole),
    arg(_, Whole, Argument),
    ( Argument == Part ; inside(Part, Argument) ).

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
    (   Module:tabled(Name/Arity)
    ->  Code = (nb_setval(induce_at, At), Code1)
    ;   Code = Code1
    ),
    assertz(Module:(Renamed :- Code)).
