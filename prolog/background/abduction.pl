:- module(abduction,
          [ prepare/4,                  % +Module, +Abducibles, +Text, -Done
            step/5,                     % +Module, +Text, +Assumed, +Proves, -Outcome
            minimal/3                   % +Module, +Explanations, -Texts
          ]).
:- use_module(background, [bounded/2, clause_of/4, runnable/3, writable/2]).
:- use_module(background_compile, [compiled/4, traced/5]).
:- use_module(background_goals, [check_body/3, subgoal/4]).
:- use_module(background_read, [fault/4, lettered/2, shown/3, text_term/4]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, last/2, member/2, nth0/3, select/3]).
:- use_module(library(ordsets), [ord_subset/2]).

/** <module> Which assumptions would prove a goal

Python searches sets of assumptions, smallest first. For one such set, step/5 says
whether it explains the goal and, if not, what any larger explanation must add.

Where more assumptions can only prove more, the rules are interpreted, and assume
whatever they need. Under a negation, a test, a cut or a collection they run as
they are: their outcome can only change if an atom that they asked for is assumed.

An assumption that leaves an argument free holds '$any'(N) there.
*/

:- thread_local assumed/1, asked/1, matters/1, found/2, loose/0.
:- table explains/3.

%!  prepare(+Module, +Abducibles, +Text, -Done) is det.
%
%   Check the goal in Text, and let the abducibles, a list of Name/Arity, be assumed.

prepare(Module, Abducibles, Text, true) :-
    goal(Module, Text, _, _),
    (   current_predicate(Module:depends/3)
    ->  true
    ;   forall(member(Key, Abducibles), factual(Module, Key)),
        sig_atomic(plan(Module, Abducibles))
    ).

goal(Module, Text, Goal, in(Module, none, Names)) :-
    text_term(Text, -1000000000, Goal, Names),
    check_body(Module, Goal, none).

factual(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   Module:rule(At, Head, Body, _), Body \== true
    ->  fault(At, "`~w/~d` is abducible, so it cannot have rules", [Name, Arity],
              "add a new abducible, and a rule that derives this predicate from it")
    ;   true
    ).

plan(Module, Abducibles) :-
    dynamic([Module:depends/3, Module:abducible/1, Module:plan/2]),
    forall(member(Name/Arity, Abducibles),
           ( functor(Atom, Name, Arity),
             runnable(Module, Atom, Module:Head),
             assertz(Module:abducible(Atom)),
             assertz(Module:(Head :- abduction:ask(Atom))),
             depend(Module, Name/Arity, Name/Arity, some) )),
    forall(( Module:defines(Name, Arity, _, _), functor(Head, Name, Arity),
             interpreted(Module, Head), Module:rule(At, Head, Body, Names) ),
           ( traced(Body, in(Module, At, Names), Head, Plan, leaves),
             assertz(Module:plan(Head, Plan)) )).

%   depends(Key, Abducible, Need): Need is `all` if assuming can make Key false.

depend(Module, Key, Abducible, Need) :-
    (   Module:depends(Key, Abducible, Need)
    ->  true
    ;   assertz(Module:depends(Key, Abducible, Need)),
        forall(Module:calls(Caller, Key, Call, _),
               (   Call == all
               ->  depend(Module, Caller, Abducible, all)
               ;   depend(Module, Caller, Abducible, Need)
               ))
    ).

interpreted(Module, Head) :-
    functor(Head, Name, Arity),
    once(Module:depends(Name/Arity, _, _)),
    \+ Module:abducible(Head),
    \+ ( clause_of(Module, Name/Arity, _, Body), cuts(Module, Body) ).

cuts(Module, Body) :-
    subgoal(Module, Body, Goal, _),
    Goal == !.

:- public ask/1, leaf/2.

ask(Atom) :-
    (   nb_current(induce_asking, true)
    ->  writable(Atom, 100), copy_term_nat(Atom, Plain), remember(asked(Plain))
    ;   true
    ),
    assumed(Atom).

leaf(_, Code) :-
    call(Code).

remember(Fact) :-
    (   copy_term(Fact, Pattern), clause(Pattern, true, Clause),
        clause(Known, true, Clause), Known =@= Fact
    ->  true
    ;   assertz(Fact)
    ).

%!  step(+Module, +Text, +Assumed, +Proves, -Outcome) is det.
%
%   Outcome is Inferences-Step. Step is `explains`, or add(Sets, Open, Sure): an
%   explanation that includes Assumed also includes one of Sets, unless it needs an
%   instance of one of the atoms in Open. With any of the first Sure sets the goal is
%   known to hold, which a later step is told by Proves = `true`.

step(Module, Text, Assumed, Proves, Inferences-Step) :-
    statistics(inferences, Start),
    goal(Module, Text, Goal, Context),
    setup_call_cleanup(
        forall(member(Atom, Assumed), assertz(assumed(Atom))),
        bounded(Module, stepped(Goal, Context, Assumed, Proves, Step)),
        ( nb_setval(induce_asking, false), retractall(assumed(_)), forget )),
    statistics(inferences, End),
    Inferences is End - Start.

forget :-
    retractall(asked(_)), retractall(matters(_)), retractall(found(_, _)), retractall(loose).

stepped(Goal, Context, Assumed, Proves, Step) :-
    Context = in(Module, _, _),
    compiled(Goal, Context, [], Code),
    (   impossible(Module, Impossible)
    ->  note_what_is_asked,
        impossible(Module, Impossible),
        mind(Module, Impossible, all),
        additions([], Assumed, Sets, Open),
        Step = add(Sets, Open, 0)
    ;   ( Proves == true ; \+ \+ Module:Code )
    ->  Step = explains
    ;   note_what_is_asked,
        (   cuts(Module, Goal)
        ->  Plan = abduction:leaf(once(Goal), Module:Code)
        ;   traced(Goal, Context, [], Plan, leaves)
        ),
        findall(Set, ( prove(Plan, Module, [], Atoms), factored(Atoms, Set) ), Proved),
        additions(Proved, Assumed, Sets, Open),
        % A proof stands unless its own assumptions can undo it, or it left one unbound.
        (   ( loose ; relies(Module, Goal, all, _) ) -> Sure = 0 ; length(Proved, Sure) ),
        Step = add(Sets, Open, Sure)
    ).

note_what_is_asked :-
    abolish_private_tables,
    nb_setval(induce_asking, true).

impossible(Module, Goal) :-
    ( Goal = impossible ; \+ Module:attribute(_), Goal = impossible(_) ),
    runnable(Module, Goal, Code),
    \+ \+ Code,
    !.

additions(Proved, Assumed, Sets, Open) :-
    findall(Atom, ( matters(Name/Arity), functor(Atom, Name, Arity), asked(Atom) ), Asked),
    findall([Atom], ( member(Atom, Asked), ground(Atom), \+ assumed(Atom) ), Singles),
    findall(Text, ( member(Atom, Asked), \+ ground(Atom), shown(Atom, [], Text) ), Open),
    append(Proved, Singles, All),
    first_free(Assumed, First),
    forall(member(Set, All), writable(Set, 100)),
    maplist(named_apart(First), All, Sets).

first_free(Assumed, First) :-
    findall(N, ( member(Atom, Assumed), any_in(Atom, N) ), Ns),
    foldl(above, Ns, 0, First).

any_in(Term, N) :-
    compound(Term),
    (   Term = '$any'(N), integer(N)
    ->  true
    ;   arg(_, Term, Part), any_in(Part, N)
    ).

above(N, Least0, Least) :-
    Least is max(Least0, N + 1).

named_apart(First, Set, Named) :-
    copy_term_nat(Set, Named),
    numbervars(Named, First, _, [functor_name('$any')]).

%   Two assumptions with free arguments may turn out to be one.

factored([], []).
factored([Atom|Atoms], Set) :-
    factored(Atoms, Rest),
    (   Set = [Atom|Rest]
    ;   member(Other, Rest), Other \== Atom, unify_with_occurs_check(Other, Atom), Set = Rest
    ).

%   mind(+Module, +Goal, ?Need): note the abducibles that Goal depends on in that way.

mind(Module, Goal, Need) :-
    forall(relies(Module, Goal, Need, Abducible), remember(matters(Abducible))).

relies(Module, Goal, Need, Abducible) :-
    subgoal(Module, Goal, Inner, Outer),
    functor(Inner, Name, Arity),
    Module:depends(Name/Arity, Abducible, Within),
    once(( var(Need) ; Outer == Need ; Within == Need )).

%   prove(+Plan, +Module, +Atoms0, -Atoms): Plan succeeds if Atoms are assumed too.

prove((A, B), Module, Atoms0, Atoms) :-
    prove(A, Module, Atoms0, Atoms1),
    prove(B, Module, Atoms1, Atoms).
prove((A ; B), Module, Atoms0, Atoms) :-
    (   A = (If -> Then)
    ->  mind_plan(If, Module),
        ( If -> prove(Then, Module, Atoms0, Atoms) ; prove(B, Module, Atoms0, Atoms) )
    ;   ( prove(A, Module, Atoms0, Atoms) ; prove(B, Module, Atoms0, Atoms) )
    ).
prove((If -> Then), Module, Atoms0, Atoms) :-
    mind_plan(If, Module),
    ( If -> prove(Then, Module, Atoms0, Atoms) ).
prove(abduction:leaf(Goal, Code), Module, Atoms0, Atoms) :-
    (   Module:abducible(Goal)
    ->  (   ground(Goal), Code
        ->  Atoms = Atoms0
        ;   \+ ground(Goal), remember(loose), Code, Atoms = Atoms0
        ;   sort([Goal|Atoms0], Atoms)
        )
    ;   functor(Goal, Name, Arity), functor(Any, Name, Arity), \+ \+ Module:plan(Any, _)
    ->  explains(Module, Goal, More), append(More, Atoms0, All), sort(All, Atoms)
    ;   Goal = (\+ Inner)
    ->  ( Code -> Atoms = Atoms0 ; mind(Module, Inner, all), fail )
    ;   mind(Module, Goal, _), call(Code), Atoms = Atoms0
    ).

mind_plan(Plan, Module) :-
    (   Plan = abduction:leaf(Goal, _)
    ->  mind(Module, Goal, _)
    ;   forall(arg(_, Plan, Part), mind_plan(Part, Module))
    ).

%   A proof that assumes more than an earlier one of the same answer is of no use.
%   Each is filed under its last assumption.

explains(Module, Goal, Atoms) :-
    copy_term(Goal, Call),
    Module:plan(Goal, Plan),
    prove(Plan, Module, [], Atoms),
    writable(Call-Goal-Atoms, 1000),
    (   ground(Goal-Atoms)
    ->  \+ ( member(Atom, [[]|Atoms]), variant_sha1(Call-Goal-Atom, Key),
             found(Key, Fewer), ord_subset(Fewer, Atoms) ),
        last([[]|Atoms], Last),
        variant_sha1(Call-Goal-Last, Own),
        assertz(found(Own, Atoms))
    ;   true
    ).

%!  minimal(+Module, +Explanations, -Texts) is det.
%
%   Texts writes out Explanations, which come smallest first, leaving out any that
%   contains an instance of one with free arguments.

minimal(_, Explanations, Texts) :-
    findall(N-Set,
            ( nth0(N, Explanations, Atoms), free(_, Atoms, Set), \+ ground(Set) ), General),
    findall(Parts,
            ( nth0(N, Explanations, Atoms),
              free(_, Atoms, Set),
              lettered(Set, Names),
              \+ ( member(M-Other, General), M \== N, includes(Atoms, Other),
                   nth0(M, Explanations, Its), ( M < N ; \+ includes(Its, Set) ) ),
              findall(Part, ( member(Atom, Set), shown(Atom, Names, Part) ), Parts) ),
            Texts).

includes(Atoms, General) :-
    \+ \+ foldl(select, General, Atoms, _).

free(Variables, Term, Free) :-
    (   Term = '$any'(N), integer(N), N >= 0
    ->  nth0(N, Variables, Free)
    ;   compound(Term)
    ->  Term =.. [Name|Parts], maplist(free(Variables), Parts, Frees), Free =.. [Name|Frees]
    ;   Free = Term
    ).
