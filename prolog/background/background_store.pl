:- module(background_store,
          [ store/2,                    % +Module, +Clause
            declare/4,                  % +Keys, +Directive, +Module, +At
            shapes/5                    % +Name, +Inner, +Arity, -Head, -Fact
          ]).
:- use_module(background_read, [fault/4, lettered/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> Where a background's clauses go as they are read

A fact is asserted at once, under its predicate's inner name. A rule waits in
rule/4 until every predicate is known. See background.pl for the module's facts.
*/

%!  store(+Module, +Clause) is det.
%
%   Clause is clause(At, Head, Body, Names).

store(Module, clause(At, Head, Body, Names)) :-
    (   callable(Head)
    ->  functor(Head, Name, Arity)
    ;   fault(At, "a clause must start with the name of a predicate", [],
              "a name starts with a small letter, or stands in single quotes")
    ),
    define(Module, Name, Arity, At, Inner),
    (   Body == true, \+ Module:ruled(Inner/Arity)
    ->  Head =.. [_|Arguments], Fact =.. [Inner|Arguments], assertz(Module:Fact)
    ;   make_ruled(Module, Name, Arity),
        assertz(Module:rule(At, Head, Body, Names))
    ).

%!  declare(+Keys, +Directive, +Module, +At) is det.
%
%   Define the predicates that a directive such as `dynamic` names.

declare(Keys, Directive, Module, At) :-
    (   Keys == []
    ->  true
    ;   nonvar(Keys), ( Keys = (A, B) ; Keys = [A|B] )
    ->  declare(A, Directive, Module, At), declare(B, Directive, Module, At)
    ;   ground(Keys), Keys = Name/Arity, atom(Name), integer(Arity), Arity >= 0
    ->  define(Module, Name, Arity, At, _),
        forall(( Directive == (table), \+ Module:tabled(Keys) ),
               ( make_ruled(Module, Name, Arity), assertz(Module:tabled(Keys)) ))
    ;   fault(At, "`~w` takes predicates written as name/arity", [Directive], "")
    ).

define(Module, Name, Arity, _, Inner) :-
    Module:defines(Name, Arity, Inner, _),
    !.
define(Module, Name, Arity, At, Inner) :-
    (   reserved(Name/Arity, Module, Help)
    ->  fault(At, "`~w/~d` cannot be defined", [Name, Arity], Help)
    ;   Arity > 255
    ->  throw(limit(At, "a predicate has at most 255 arguments", ""))
    ;   atom_concat('user ', Name, Inner),
        dynamic(Module:Inner/Arity),
        assertz(Module:defines(Name, Arity, Inner, At)),
        shapes(Name, Inner, Arity, Head, Fact),
        Head =.. [_|Arguments],
        if_simple(Arguments, assertz(Fact), Code),
        assertz(Module:(quick(Head) :- Code))
    ).

%!  shapes(+Name, +Inner, +Arity, -Head, -Fact) is det.
%
%   Head and Fact have the same fresh arguments, under the two names.

shapes(Name, Inner, Arity, Head, Fact) :-
    length(Arguments, Arity),
    Head =.. [Name|Arguments],
    Fact =.. [Inner|Arguments].

%   Most of a large background is facts of atoms and numbers, which need no check.

if_simple([], Goal, Goal).
if_simple([X|Xs], Goal, (Test, Code)) :-
    Test = ( atom(X) -> true ; float(X) -> true ; integer(X), abs(X) < 1 << 62 ),
    if_simple(Xs, Goal, Code).

reserved((',')/2, _, "end each fact with a full stop, and start a rule's body with `:-`").
reserved(Key, _, "write a plain clause, with `:-`") :-
    memberchk(Key, [(-->)/2, (=>)/2]).
reserved(value/3, Module, "it is built in, and reads an instance") :-
    Module:attribute(_).
reserved(Key, _, "it is part of Prolog's syntax") :-
    memberchk(Key, [ (;)/2, ('|')/2, (->)/2, (*->)/2, (\+)/1, !/0, true/0, fail/0, (:)/2, (^)/2,
                     (:-)/1, (:-)/2, (?-)/1, '.'/2,
                     '[|]'/2, {}/1, (=)/2, (\=)/2, (==)/2, (\==)/2, (is)/2,
                     (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, end_of_file/0 ]).

%   With its first rule, a predicate's facts move to rule/4, to keep their order.

make_ruled(Module, Name, Arity) :-
    Module:defines(Name, Arity, Inner, At),
    (   Module:ruled(Inner/Arity)
    ->  true
    ;   assertz(Module:ruled(Inner/Arity)),
        shapes(Name, Inner, Arity, Head, Fact),
        retractall(Module:quick(Head)),
        forall(retract(Module:Fact),
               ( lettered(Head, Names), assertz(Module:rule(At, Head, true, Names)) ))
    ).
