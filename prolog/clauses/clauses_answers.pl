:- module(clauses_answers,
          [ new_store/2,                % +Module, -Store
            free_store/3,               % +Module, +Store, -Done
            atom_ids/5,                 % +Module, +Store, +Target, +Batch, -Ids
            definition/4,               % +Module, +Store, +Key, -Definition
            answers/6,                  % +Module, +Store, +Name, +Pattern, +Calls, -Answers
            term_text/4,                % +Module, +Store, +Id, -Text
            numbers/4,                  % +Module, +Store, +Ids, -Numbers
            store/2,                    % ?Store, ?Trie
            term_id/3,                  % +Trie, +Term, -Id
            id_terms/3,                 % +Ids, +Trie, -Terms
            packed/2                    % +Integers, -Text
          ]).
:- use_module('../background/background', [within/3]).
:- use_module(clauses, [batch_atoms/3, goal_code/3]).
:- use_module(library(lists), [member/2]).

/** <module> The answers to single literals, for the search to join

Ground terms cross to Python as *ids*, counted from 1, and a long list of integers crosses
as one string. A *store* holds the ids of one search.
*/

:- dynamic store/2.

%!  new_store(+Module, -Store) is det.
%!  free_store(+Module, +Store, -Done) is det.

new_store(_, Store) :-
    flag(induce_stores, Store, Store + 1),
    trie_new(Trie),
    trie_insert(Trie, next, 1),
    assertz(store(Store, Trie)).

free_store(_, Store, true) :-
    forall(retract(store(Store, Trie)), trie_destroy(Trie)).

%!  term_id(+Trie, +Term, -Id) is det.
%!  id_terms(+Ids, +Trie, -Terms) is det.

term_id(Trie, Term, Id) :-
    (   trie_lookup(Trie, id(Term), Id)
    ->  true
    ;   trie_lookup(Trie, next, Id),
        Next is Id + 1,
        trie_update(Trie, next, Next),
        trie_insert(Trie, id(Term), Id),
        trie_insert(Trie, Id, Term)
    ).

id_terms([], _, []).
id_terms([Id|Ids], Trie, [Term|Terms]) :-
    trie_lookup(Trie, Id, Term),
    id_terms(Ids, Trie, Terms).

%!  packed(+Integers, -Text) is det.

packed(Integers, Text) :-
    format(string(Text), "~w", [Integers]).

%!  atom_ids(+Module, +Store, +Target, +Batch, -Ids) is det.
%
%   Ids holds the arguments of each atom of Batch in turn.

atom_ids(_, Store, Target, Batch, Text) :-
    store(Store, Trie),
    batch_atoms(Target, Batch, Atoms),
    findall(Id, ( member(Atom, Atoms), compound(Atom), arg(_, Atom, X), term_id(Trie, X, Id) ), Ids),
    packed(Ids, Text).

%!  definition(+Module, +Store, +Key, -Definition) is det.
%
%   Definition is facts(Ids) if the predicate Key has only ground facts, with the
%   arguments of each in turn. Otherwise it is `rules` or `undefined`.

definition(Module, Store, Name/Arity, Definition) :-
    store(Store, Trie),
    functor(Goal, Name, Arity),
    (   goal_code(Module, Goal, Code)
    ->  (   Arity > 0, Module:defines(Name, Arity, Inner, _), \+ Module:ruled(Inner/Arity),
            \+ ( Module:Code, \+ ground(Code) )
        ->  findall(Id, ( Module:Code, arg(_, Code, X), term_id(Trie, X, Id) ), Ids),
            packed(Ids, Text),
            Definition = facts(Text)
        ;   Definition = rules
        )
    ;   Definition = undefined
    ).

%!  answers(+Module, +Store, +Name, +Pattern, +Calls, -Answers) is det.
%
%   Pattern has `in` or `out` for each argument of Name, and each of Calls lists the
%   inputs. Answers is [Counts, Outputs, Inferences]: how many distinct answers each call
%   has, and all their outputs in turn. It is `open` if some answer holds a variable.

answers(Module, Store, Name, Pattern, Calls, Answers) :-
    store(Store, Trie),
    pattern(Pattern, Arguments, Inputs, Outputs),
    Goal =.. [Name|Arguments],
    call_code(Module, Goal, Outputs, Code),
    statistics(inferences, Start),
    catch(( briefly(( member(Ids, Calls), id_terms(Ids, Trie, Inputs) ),
                    solutions(Outputs, Module:Code, Found), Found, Lists),
            findall(Count, ( member(Found, Lists), length(Found, Count) ), Counts),
            findall(Id, ( member(Found, Lists), member(Outputs, Found), member(X, Outputs),
                          term_id(Trie, X, Id) ),
                    All),
            packed(Counts, CountText),
            packed(All, AllText),
            statistics(inferences, End),
            Inferences is End - Start,
            Answers = [CountText, AllText, Inferences] ),
          open, Answers = open).

%   As clauses:each/5, but with less patience: the search makes very many calls, and can do
%   without a predicate that is this slow.

briefly(Case, Goal, Result, Results) :-
    catch(brief(findall(Result, ( Case, Goal ), Results), 300000), endless,
          findall(Result, ( Case, brief(Goal, 1000000) ), Results)).

brief(Goal, Inferences) :-
    Deadline is cputime + Inferences / 2000000,
    nb_setval(induce_deadline, Deadline),
    ( within(Goal, Inferences, true) -> true ; throw(endless) ),
    nb_setval(induce_deadline, inf).

pattern([], [], [], []).
pattern([Way|Ways], [X|Xs], Inputs, Outputs) :-
    (   Way == in
    ->  Inputs = [X|Ins], Outputs = Outs
    ;   Inputs = Ins, Outputs = [X|Outs]
    ),
    pattern(Ways, Xs, Ins, Outs).

%   A comparison with a free side offers the other side, as Aleph's `gteq` does.

call_code(Module, Goal, Outputs, Code) :-
    (   Goal =.. [Name, A, B], memberchk(Name, [<, >, =<, >=, =:=, =\=]), Outputs = [_]
    ->  Code = (A = B)
    ;   goal_code(Module, Goal, Code)
    ).

solutions([], Code, Found) :-
    ( \+ Code -> Found = [] ; Found = [[]] ).
solutions([X|Xs], Code, Found) :-
    findall([X|Xs], Code, All),
    % An answer that shares its parts may stand for a term too large to store.
    ( size_abstract_term(1000000, All, Cut), ground(Cut) -> sort(All, Found) ; throw(open) ).

%!  term_text(+Module, +Store, +Id, -Text) is det.

term_text(_, Store, Id, Text) :-
    store(Store, Trie),
    trie_lookup(Trie, Id, Term),
    format(string(Text), "~W", [Term, [quoted(true), ignore_ops(true), dotlists(false)]]).

%!  numbers(+Module, +Store, +Ids, -Numbers) is det.
%
%   Numbers holds the number that each id stands for, or `none`.

numbers(_, Store, Ids, Numbers) :-
    store(Store, Trie),
    id_terms(Ids, Trie, Terms),
    findall(N, ( member(X, Terms), ( number(X), abs(X) < 1.0e300 -> N = X ; N = none ) ), Numbers).
