:- module(background_proof, [proof/3]).         % +Module, +Goal, -Proof
:- use_module(background, [bounded/2, runnable/3]).
:- use_module(background_goals, [kind/3]).
:- use_module(background_read, [shown/3]).
:- use_module(library(apply), [convlist/3, foldl/5]).
:- set_prolog_flag(double_quotes, string).

/** <module> How the background proves a goal

In a tracing background each rule notes the goals by which it first proved an
answer. Those were all proved earlier, so a proof never runs in a circle, and
cuts and tables mean just what they mean in any other run.

A term may share its parts, and then be far larger written out than in memory. So
notes are records, which keep the sharing, and only the start of a term is shown.
*/

:- thread_local noted/2,                % Hash, Record of Head-Goals
                expanded/1.             % Record

%!  proof(+Module, +Goal, -Proof) is det.
%
%   Proof is step(Text, Proofs), or `none` if Goal is false. Module is tracing.
%   An instance, as the argument of a condition, is written `X`. A proof of more than
%   200 steps is abridged: it proves each goal once, and stops at a depth of 12.

proof(Module, Goal, Proof) :-
    runnable(Module, Goal, Code),
    (   Module:attribute(_)
    ->  arg(1, Goal, Instance), Given = [Instance]
    ;   Given = []
    ),
    setup_call_cleanup(
        true,
        (   bounded(Module, Code)
        ->  bounded(Module, catch(step(view(Module, Given, whole, 200), 0, Goal, Proof), too_long,
                                  step(view(Module, Given, abridged, 200), 0, Goal, Proof)))
        ;   Proof = none
        ),
        ( forall(retract(noted(_, Record)), erase(Record)), retractall(expanded(_)) )).

:- public note/2.

note(Head, Goals) :-
    copy_term_nat(Head-Goals, Plain-Steps),
    ( ground(Plain) -> term_hash(Plain, Hash) ; Hash = general ),
    (   note(Hash, _, Known, _), Known =@= Plain
    ->  true
    ;   recordz(induce_proof, Plain-Steps, Record), assertz(noted(Hash, Record))
    ).

note(Hash, Record, Head, Goals) :-
    noted(Hash, Record),
    instance(Record, Head-Goals).

support(Goal, Record, Goals) :-
    ( ground(Goal), term_hash(Goal, Hash) ; Hash = general ),
    note(Hash, Record, Head, Goals),
    subsumes_term(Head, Goal),
    !,
    Head = Goal.

%   step(+View, +Depth, +Goal, -Proof): View is view(Module, Given, Form, StepsLeft).

step(View, Depth, Goal, step(Text, Proofs)) :-
    Goal \== true, Goal \== !,
    View = view(Module, Given, Form, Left0),
    forall(( Form == whole, Left0 =< 0 ), throw(too_long)),
    Left is Left0 - 1,
    nb_setarg(4, View, Left),
    shortened(Given-X, Goal, Short, 200, _),
    shown(Short, ['X'=X], Written),
    (   kind(Module, Goal, user(_)), support(Goal, Record, Goals), Goals \== [true]
    ->  (   Form == abridged, left_out(Record, Depth, Left, Remark)
        ->  string_concat(Written, Remark, Text), Proofs = []
        ;   forall(Form == abridged, assertz(expanded(Record))),
            Text = Written, Deeper is Depth + 1, convlist(step(View, Deeper), Goals, Proofs)
        )
    ;   Text = Written, Proofs = []
    ).

left_out(Record, _, _, ", as above") :-
    expanded(Record).
left_out(_, Depth, Left, ", by steps that are left out") :-
    ( Depth >= 12 ; Left =< 0 ).

%   shortened(+Given-X, +Term, -Short, +Room0, -Room): Short is Term with X for the given
%   instance, and with `...` for the compound terms past the first Room0.

shortened(Given-X, Term, Short, Room0, Room) :-
    (   Given = [Instance], Term == Instance
    ->  Short = X, Room = Room0
    ;   \+ compound(Term)
    ->  Short = Term, Room = Room0
    ;   functor(Term, _, Arity), Room1 is Room0 - 1 - Arity // 10, Room1 >= 0
    ->  Term =.. [Name|Parts],
        foldl(shortened(Given-X), Parts, Shorts, Room1, Room),
        Short =.. [Name|Shorts]
    ;   Short = '...', Room = Room0
    ).
