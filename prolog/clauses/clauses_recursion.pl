:- module(clauses_recursion,
          [ install_all/3,              % +Module, +Clauses, -Ids
            forget/3,                   % +Module, +Ids, -Done
            descents/5,                 % +Module, +Store, +Steps, +Starts, -Answer
            misses/6,                   % +Module, +Store, +Name, +Atoms, +Trials, -Answer
            outcomes/6,                 % +Module, +Store, +Name, +Atoms, +Trials, -Answer
            instances/6                 % +Module, +Store, +Name, +Atoms, +Way, -Answer
          ]).
:- use_module('../background/background', [within/3]).
:- use_module(clauses, [goals/3, goal_code/3, install/5]).
:- use_module(clauses_answers, [store/2, term_id/3, id_terms/3, packed/2]).
:- use_module(library(lists), [member/2, nth0/3]).

/** <module> Trying recursive programs

Clauses and ways are as in clauses.pl, and an atom is the list of its arguments' ids. A
candidate that loops, overflows or raises is only a bad candidate. Each Answer is
[Results, Inferences].
*/

:- meta_predicate outcome(0, +, -), counted(0, +, -).

%!  install_all(+Module, +Clauses, -Ids) is det.
%!  forget(+Module, +Ids, -Done) is det.

install_all(Module, Clauses, Ids) :-
    findall(Id,
            ( member(Clause, Clauses),
              goals(Clause, Variables, Goals),
              once(length(Variables, _)),
              Goals = [Head|_],
              functor(Head, Name, Arity),
              install(Module, [Name/Arity], Variables, Goals, Id) ),
            Ids).

forget(Module, Ids, true) :-
    forall(member(Id, Ids), retractall(Module:candidate(Id, _, _, _, _))).

%   outcome(:Goal, +Inferences, -Outcome): `true`, `false`, or `endless` for any trouble.

outcome(Goal, Inferences, Outcome) :-
    Deadline is cputime + 0.02 + Inferences / 1000000,
    nb_setval(induce_deadline, Deadline),
    catch(within(Goal, Inferences, Outcome), Ball,
          ( trouble(Ball) -> Outcome = endless ; throw(Ball) )).

trouble(error(_, _)).
trouble(fault(_, _, _)).
trouble(limit(_, _, _)).
trouble(endless).

counted(Goal, Results, [Results, Inferences]) :-
    statistics(inferences, Start),
    once(Goal),
    statistics(inferences, End),
    Inferences is End - Start.

atom_goals(Store, Name, Atoms, Goals) :-
    store(Store, Trie),
    findall(Goal, ( member(Ids, Atoms), id_terms(Ids, Trie, Terms), Goal =.. [Name|Terms] ), Goals).

%!  descents(+Module, +Store, +Steps, +Starts, -Answer) is det.
%
%   A step is [Head, Call|Body], with only the inputs in Head and Call: how a clause gets
%   to a recursive call. Taken again and again from Starts it is a `chain`, which
%   never branches and ends; a `cycle`, which never branches and comes round; `finite`, if it
%   branches; or `useless`, if it leads nowhere or on and on.

descents(Module, Store, Steps, Starts, Answer) :-
    atom_goals(Store, inputs, Starts, Froms),
    counted(findall(Kind, ( member(Step, Steps), descent(Module, Step, Froms, Kind) ), Kinds),
            Kinds, Answer).

descent(Module, Step, Starts, Kind) :-
    goals(Step, _, [Head, Call|Body]),
    Head =.. [_|Before], From =.. [inputs|Before],
    Call =.. [_|After], To =.. [inputs|After],
    conjunction(Body, Module, Code),
    Seen = seen(useless),
    outcome(forall(member(Start, Starts), explored(Start, step(From, To, Module:Code), Seen)),
            1000000, Outcome),
    ( Outcome == true -> arg(1, Seen, Kind) ; Kind = useless ).

conjunction([], _, true).
conjunction([Goal|Goals], Module, (Code, Codes)) :-
    goal_code(Module, Goal, Code),
    conjunction(Goals, Module, Codes).

%   Numbers and compounds can be made without end, so only so many of those may be met.

explored(Start, Step, Seen) :-
    term_size(Start, Size),
    findall(N, ( arg(_, Start, X), integer(X), N is min(abs(X), 300) ), Numbers),
    lists:sum_list([20, Size|Numbers], Most),
    trie_new(Trie),
    trie_insert(Trie, Start),
    explored([Start], Step, Trie, Most, Seen).

explored([], _, _, _, _).
explored([State|States], Step, Trie, Most, Seen) :-
    Step = step(From, To, Code),
    findall(To, ( From = State, Code ), Nexts),
    ground(Nexts),
    findall(Next, ( member(Next, Nexts), trie_insert(Trie, Next) ), New),
    arg(1, Seen, Before),
    once(kind(Nexts, New, Before, After)),
    nb_setarg(1, Seen, After),
    ( forall(arg(_, State, X), atom(X)) -> Left = Most ; succ(Left, Most) ),
    lists:append(New, States, Waiting),
    explored(Waiting, Step, Trie, Left, Seen).

kind(_, _, finite, finite).
kind([_, _|_], _, _, finite).
kind([_], [], _, cycle).
kind([_], [_], useless, chain).
kind(_, _, Kind, Kind).

%!  misses(+Module, +Store, +Name, +Atoms, +Trials, -Answer) is det.
%
%   Trials is trials(Slack, Ways). The results are [N, Misses] for each Nth way that proves
%   all of Atoms but Misses. A way is given up at once if it has missed more than Slack, or
%   for a Slack of `some`, more than two and a third as many as it has proved.

misses(Module, Store, Name, Atoms, trials(Slack, Ways), Answer) :-
    atom_goals(Store, Name, Atoms, Goals),
    counted(findall([N, Misses],
                    ( nth0(N, Ways, Way), fresh(Way),
                      missed(Goals, Module, Way, Slack, 0, 0, Misses) ),
                    Found),
            Found, Answer).

missed([], _, _, _, _, Misses, Misses).
missed([Goal|Goals], Module, Way, Slack, Hits, Misses0, Misses) :-
    term_size(Goal, Size),
    ( Way = plain(_) -> Least = 2000 ; Least = 30000 ),
    Inferences is min(2000000, (Least + 100 * Size) * (1 + Hits) ** 2),
    outcome(Module:learned(Way, Goal), Inferences, Outcome),
    (   Outcome == true
    ->  Hits1 is Hits + 1, Misses1 = Misses0
    ;   Outcome == false,
        Hits1 = Hits, Misses1 is Misses0 + 1,
        ( Slack == some -> Misses1 =< 2 + Hits // 3 ; Misses1 =< Slack )
    ),
    missed(Goals, Module, Way, Slack, Hits1, Misses1, Misses).

fresh(plain(_)).
fresh(tabled(_)) :-
    abolish_private_tables.

%!  outcomes(+Module, +Store, +Name, +Atoms, +Trials, -Answer) is det.
%
%   Trials is trials(Labels, Slack, Inferences, Ways), with `true` or `false` for each atom.
%   The result for a way is the list of the labels that it gets wrong, if those are at most
%   Slack; `wrong` if they are surely more; and otherwise `endless`. No way is begun after
%   Inferences.

outcomes(Module, Store, Name, Atoms, trials(Labels, Slack, Inferences, Ways), Answer) :-
    atom_goals(Store, Name, Atoms, Goals),
    statistics(inferences, Start),
    counted(findall(Result,
                    ( member(Way, Ways), statistics(inferences, Now), Now < Start + Inferences,
                      wrong(Goals, Labels, Module, Way, Slack, [], Result) ),
                    Results),
            Results, Answer).

wrong([], [], _, _, _, Result, Result).
wrong([Goal|Goals], [Label|Labels], Module, Way, Slack, Wrong, Result) :-
    outcome(Module:learned(Way, Goal), 20000, Outcome),
    (   Outcome == endless
    ->  abolish_private_tables, Result = endless
    ;   Outcome == Label
    ->  wrong(Goals, Labels, Module, Way, Slack, Wrong, Result)
    ;   succ(Left, Slack)
    ->  wrong(Goals, Labels, Module, Way, Left, [Label|Wrong], Result)
    ;   Result = wrong
    ).

%!  instances(+Module, +Store, +Name, +Atoms, +Way, -Answer) is det.
%
%   The results are [Roots, Instances]: an id for each atom, and each ground instance of a
%   clause that some proof of one uses, as the clause's place in Way, the id of the head,
%   those of the calls and those of the variables. An instance follows those that prove its
%   calls, but for cycles. The results are `endless` if that takes too long.

instances(Module, Store, Name, Atoms, Way, Answer) :-
    store(Store, Trie),
    atom_goals(Store, Name, Atoms, Goals),
    findall(Id, ( member(Goal, Goals), term_id(Trie, Goal, Id) ), Roots),
    trie_new(Seen),
    Find = findall(N, ( member(Goal, Goals), used(Goal, in(Module, Way, Trie, Seen), Instance),
                        member(N, Instance) ),
                   All),
    counted(( outcome(Find, 4000000, true)
            ->  packed(All, Text), Results = [Roots, Text]
            ;   Results = endless
            ),
            Results, Answer).

used(Goal, Context, Instance) :-
    Context = in(Module, Way, Trie, Seen),
    trie_insert(Seen, Goal),
    arg(1, Way, Ids),
    findall(N-Calls-Variables,
            ( nth0(N, Ids, Id), Module:candidate(Id, Way, Goal, Variables, Calls) ),
            Found),
    ( ground(Found) -> sort(Found, Distinct) ; throw(endless) ),
    member(N-Calls-Variables, Distinct),
    (   member(Call, Calls), used(Call, Context, Instance)
    ;   findall(Id, ( member(Terms, [[Goal|Calls], Variables]), member(Term, Terms),
                      term_id(Trie, Term, Id) ),
                Rest),
        Instance = [N|Rest]
    ).
