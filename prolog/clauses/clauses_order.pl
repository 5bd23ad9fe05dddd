:- module(clauses_order,
          [ theta_subsumes/2,           % +General, +Specific
            distinct_clauses/3,         % +Module, +Clauses, -Positions
            bottom/6,                   % +Module, +Target, +Modes, +Most, +Atom, -Bottom
            first_covered/4             % +Module, +Clause, +Atoms, -Position
          ]).
:- use_module('../background/background', [bounded/2, runnable/3, within/3, writable/2]).
:- use_module(clauses, [goal_code/3, goals/3]).
:- use_module(library(apply), [foldl/4, foldl/5, foldl/6, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3, reverse/2]).

/** <module> The generality of clauses, and the most specific one

Clauses are as in clauses.pl. A *mode* is mode(Name, Arguments), where an
argument is Sign-Type and Sign is `+`, `-` or `=`.
*/

%!  theta_subsumes(+General, +Specific) is semidet.
%
%   Some substitution turns General's head into Specific's, and its body into a
%   part of Specific's: theta-subsumption (Plotkin 1970).

theta_subsumes(Clause1, Clause2) :-
    goals(Clause1, _, [Head|Literals]),
    goals(Clause2, _, Specific),
    numbervars(Specific, 0, _, [functor_name('$induce')]),
    Specific = [Head|Among],
    once(all_among(Literals, Among)).

all_among([], _).
all_among([Literal|Literals], Among) :-
    member(Literal, Among),
    all_among(Literals, Among).

%!  distinct_clauses(+Module, +Clauses, -Positions) is det.
%
%   Positions are those of the clauses that are equivalent to no earlier one.

distinct_clauses(_, Clauses, Positions) :-
    findall(N,
            ( nth0(N, Clauses, Clause),
              \+ ( nth0(M, Clauses, Earlier), M < N,
                   theta_subsumes(Earlier, Clause), theta_subsumes(Clause, Earlier) ) ),
            Positions).

%!  bottom(+Module, +Target, +Modes, +Most, +Atom, -Bottom) is det.
%
%   Bottom is the most specific clause that covers Atom (Muggleton 1995): all that
%   Modes can say of it, with a variable for each term. Every clause that covers
%   Atom subsumes it. Bottom is `large` if it has more than Most literals.

bottom(Module, mode(Name, Places), Modes, Most, Atom, Bottom) :-
    findall(Term-Type, ( nth0(N, Places, (+)-Type), nth0(N, Atom, Term) ), Known),
    (   bounded(Module, saturated(Module, Modes, Most, Known, [], Reversed))
    ->  reverse(Reversed, Facts),
        foldl(lifted, [fact(Name, Places, Atom)|Facts], Bottom, [], _)
    ;   Bottom = large
    ).

%   A fact about the newest term comes first, so that a test follows its variable.

saturated(Module, Modes, Most, Known, Facts0, Facts) :-
    (   new_fact(Module, Modes, Known, Facts0, Fact)
    ->  succ(Fewer, Most),
        Fact = fact(_, Places, Terms),
        writable(Terms, 100),
        findall(Term-Type,
                ( nth0(N, Places, (-)-Type), nth0(N, Terms, Term), \+ memberchk(Term-Type, Known) ),
                New),
        append(New, Known, Known1),
        saturated(Module, Modes, Fewer, Known1, [Fact|Facts0], Facts)
    ;   Facts = Facts0
    ).

new_fact(Module, Modes, Known, Facts, fact(Name, Places, Terms)) :-
    ( append(_, [Newest|Older], Known), Among = [Newest|Older] ; Newest = none, Among = [] ),
    member(mode(Name, Places), Modes),
    maplist(input(Among), Places, Terms),
    once(( Newest == none ; nth0(N, Places, (+)-Type), nth0(N, Terms, Term), Newest == Term-Type )),
    Goal =.. [Name|Terms],
    runnable(Module, Goal, Code),
    call(Code),
    ground(Terms),
    \+ memberchk(fact(Name, Places, Terms), Facts).

input(Known, Sign-Type, Term) :-
    (   Sign == (+)
    ->  member(Term-Type, Known)
    ;   true
    ).

lifted(fact(Name, Places, Terms), l(Name, Arguments), Seen0, Seen) :-
    foldl(lifted_term, Places, Terms, Arguments, Seen0, Seen).

lifted_term(Sign-Type, Term, Argument, Seen0, Seen) :-
    (   Sign == (=)
    ->  Argument = c(Term), Seen = Seen0
    ;   memberchk(Term-Type-Argument, Seen0)
    ->  Seen = Seen0
    ;   length(Seen0, Argument), Seen = [Term-Type-Argument|Seen0]
    ).

%!  first_covered(+Module, +Clause, +Atoms, -Position) is det.
%
%   Position is that of an atom which a long Clause is quickly seen to cover, or `none`.

first_covered(Module, Clause, Atoms, Position) :-
    goals(Clause, _, [Goal|Body]),
    Goal =.. [_|Head],
    foldl(conjoined(Module), Body, true, Code),
    (   nth0(Position, Atoms, Head),
        bounded(Module, within(Module:Code, 5000, true))
    ->  true
    ;   Position = none
    ).

conjoined(Module, Goal, Before, (Before, Code)) :-
    goal_code(Module, Goal, Code).
