:- module(clauses_failure, [failure/5]).        % +Module, +Clause, +Atom, +Most, -Failure
:- use_module('../background/background', [bounded/2]).
:- use_module('../background/background_read', [text_term/4]).
:- use_module(clauses, [goal_code/3, goal_text/3, conjuncts/2]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, last/2]).
:- use_module(library(solution_sequences), [distinct/2, limit/2]).

/** <module> Why a clause does not prove an atom */

%!  failure(+Module, +Clause, +Atom, +Most, -Failure) is det.
%
%   Clause and Atom are texts, and Module holds the whole program. Failure is
%
%     - `other`, if Clause is of another predicate;
%     - `head`, if its head does not match Atom;
%     - `none`, if it does prove Atom; or
%     - literal(Text, Attempts): the first literal that no answer to those before it
%       makes true. Attempts lists up to Most such answers, each as the texts of the
%       literals up to and with that one.

failure(Module, ClauseText, AtomText, Most, Failure) :-
    text_term(ClauseText, -1000000000, Clause, Names),
    text_term(AtomText, -1000000000, Atom, _),
    ( Clause = (Head :- Body) -> conjuncts(Body, Goals) ; Head = Clause, Goals = [] ),
    maplist(text(Names), Goals, Texts),
    (   \+ ( functor(Head, Name, Arity), functor(Atom, Name, Arity) )
    ->  Failure = other
    ;   Head \= Atom
    ->  Failure = head
    ;   Head = Atom,
        append(Before, [Goal|_], Goals),
        append(Before, [Goal], Tried),
        \+ bounded(Module, clauses_failure:hold(Tried, Module))
    ->  length(Before, Count), length(Earlier, Count), append(Earlier, [Text|_], Texts),
        bounded(Module, clauses_failure:attempts(Module, Before, Tried, Names, Most, Attempts)),
        Failure = literal(Text, Attempts)
    ;   Failure = none
    ).

:- public hold/2, attempts/6.

attempts(Module, Before, Tried, Names, Most, Attempts) :-
    last(Tried, Goal),
    findall(Texts,
            ( limit(Most, distinct(Goal, hold(Before, Module))),
              maplist(text(Names), Tried, Texts) ),
            Attempts).

hold([], _).
hold([Goal|Goals], Module) :-
    goal_code(Module, Goal, Code),
    Module:Code,
    hold(Goals, Module).

text(Names, Goal, Text) :-
    goal_text(Goal, Names, Text).
