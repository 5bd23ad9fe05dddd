:- module(background_proof, [proof/3]).         % +Module, +Goal, -Proof
:- use_module(background, [bounded/2, runnable/3]).
:- use_module(background_goals, [kind/3]).
:- use_module(background_read, [shown/3]).
:- use_module(library(apply), [convlist/3, maplist/3]).

/** <module> How the background proves a goal

In a tracing background each rule notes the goals by which it first proved an
answer. Those were all proved earlier, so a proof never runs in a circle, and
cuts and tables mean just what they mean in any other run.
*/

:- thread_local noted/3.                % Hash, Head, Goals

%!  proof(+Module, +Goal, -Proof) is det.
%
%   Proof is step(Text, Proofs), or `none` if Goal is false. Module is tracing.
%   An instance, as the argument of a condition, is written `X`.

proof(Module, Goal, Proof) :-
    runnable(Module, Goal, Code),
    (   Module:attribute(_)
    ->  arg(1, Goal, Instance), Given = [Instance]
    ;   Given = []
    ),
    setup_call_cleanup(
        true,
        (   bounded(Module, Code)
        ->  bounded(Module, step(Module, Given, Goal, Proof))
        ;   Proof = none
        ),
        retractall(noted(_, _, _))).

:- public note/2.

note(Head, Goals) :-
    copy_term_nat(Head-Goals, Plain-Steps),
    variant_sha1(Plain, Hash),
    (   noted(Hash, _, _)
    ->  true
    ;   assertz(noted(Hash, Plain, Steps))
    ).

step(Module, Given, Goal, step(Text, Proofs)) :-
    Goal \== true, Goal \== !,
    abridged(Given, X, Goal, Short),
    shown(Short, ['X'=X], Text),
    (   kind(Module, Goal, user(_)), support(Goal, Goals)
    ->  convlist(step(Module, Given), Goals, Proofs)
    ;   Proofs = []
    ).

support(Goal, Goals) :-
    (   ground(Goal), variant_sha1(Goal, Hash), noted(Hash, _, Goals)
    ->  true
    ;   noted(_, Head, Goals), subsumes_term(Head, Goal), Head = Goal
    ->  true
    ).

abridged(Given, X, Term, Short) :-
    (   Given = [Instance], Term == Instance
    ->  Short = X
    ;   compound(Term)
    ->  Term =.. [Name|Parts], maplist(abridged(Given, X), Parts, Shorts), Short =.. [Name|Shorts]
    ;   Short = Term
    ).
