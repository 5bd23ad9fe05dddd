:- module(background_goals,
          [ kind/3,                     % +Module, +Goal, -Kind
            allowed/2,                  % ?Goal, ?Kind
            subgoal/4,                  % +Module, +Body, -Goal, -Need
            extended/3,                 % +Closure, +Arguments, -Goal
            quantified/3,               % +Goal0, -Variables, -Goal
            check_body/3                % +Module, +Body, +At
          ]).
:- use_module(background_read, [fault/4]).
:- use_module(background_guards, [function/2]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> The goals that users may write

A goal is allowed if the user defines it or allowed/2 lists it. Every goal is
known once the text is read: none is built while a rule runs.
*/

%!  allowed(?Goal, ?Kind) is nondet.
%
%   The pure goals, by what each needs in order to run safely. In meta(Spec),
%   an argument of Spec is `?` for data, `^` for a goal of bagof/3, or
%   Need-N for a goal that lacks N arguments.

allowed((_, _), meta((some-0, some-0))).
allowed((_ ; _), meta((some-0 ; some-0))).
allowed((_ -> _), meta((all-0 -> some-0))).
allowed(\+ _, meta(\+(all-0))).
allowed(not(_), meta(not(all-0))).
allowed(once(_), meta(once(all-0))).
allowed(forall(_, _), meta(forall(all-0, all-0))).
allowed(findall(_, _, _), meta(findall(?, all-0, ?))).
allowed(aggregate_all(_, _, _), meta(aggregate_all(?, all-0, ?))).
allowed(bagof(_, _, _), meta(bagof(?, ^, ?))).
allowed(setof(_, _, _), meta(setof(?, ^, ?))).
allowed(call(_), meta(call(some-0))).
allowed(call(_, _), meta(call(some-1, ?))).
allowed(call(_, _, _), meta(call(some-2, ?, ?))).
allowed(maplist(_, _), meta(maplist(some-1, ?))).
allowed(maplist(_, _, _), meta(maplist(some-2, ?, ?))).
allowed(maplist(_, _, _, _), meta(maplist(some-3, ?, ?, ?))).
allowed(foldl(_, _, _, _), meta(foldl(some-3, ?, ?, ?))).
allowed(include(_, _, _), meta(include(all-1, ?, ?))).
allowed(exclude(_, _, _), meta(exclude(all-1, ?, ?))).
allowed(Goal, Kind) :-
    (   callable(Goal)
    ->  functor(Goal, Name, Arity), listed(Kind, Keys), memberchk(Name/Arity, Keys)
    ;   listed(Kind, Keys), member(Name/Arity, Keys), functor(Goal, Name, Arity)
    ).

listed(plain, [true/0, fail/0, false/0, !/0, (=)/2, var/1, nonvar/1, ground/1]).
listed(equality, [(\=)/2, (==)/2, (\==)/2]).
listed(ground, [(@<)/2, (@>)/2, (@=<)/2, (@>=)/2]).
listed(type, [atom/1, number/1, integer/1, float/1, atomic/1, compound/1, string/1, is_list/1]).
listed(arithmetic, [(is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2]).
listed(numbers, [sum_list/2, sumlist/2, max_list/2, min_list/2]).
listed(text, [ atom_length/2, atom_concat/3, sub_atom/5, atom_chars/2, atom_codes/2,
               atom_number/2, atom_string/2, upcase_atom/2, downcase_atom/2,
               atomic_list_concat/2, atomic_list_concat/3, string_concat/3, string_length/2,
               sub_string/5 ]).
listed(library, [ dif/2, between/3, succ/2, plus/3, compare/3, functor/3, arg/3, (=..)/2,
                  copy_term/2, length/2, member/2, memberchk/2, append/2, append/3, select/3,
                  select/4, selectchk/3, nth0/3, nth1/3, last/2, nextto/3, reverse/2,
                  permutation/2, flatten/2, numlist/3, delete/3, subtract/3, intersection/3,
                  union/3, subset/2, list_to_set/2, max_member/2, min_member/2, same_length/2,
                  msort/2, sort/2, sort/4, keysort/2, pairs_keys/2, pairs_values/2,
                  pairs_keys_values/3 ]).
listed(value, [value/3]).

%!  kind(+Module, +Goal, -Kind) is semidet.
%
%   Kind is user(Name) if the user defines Goal, which runs under that Name.
%   The user's own definition comes before a built-in one.

kind(Module, Goal, Kind) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    (   Module:defines(Name, Arity, Inner, _)
    ->  Kind = user(Inner)
    ;   once(allowed(Goal, Kind))
    ).

%!  subgoal(+Module, +Body, -Goal, -Need) is nondet.
%
%   Goal is Body or a goal within it. Need is `all` where Body relies on having
%   all of Goal's answers (under a negation, say, or before a cut), else `some`.

subgoal(_, Goal, Goal, some).
subgoal(Module, Body, Goal, Need) :-
    kind(Module, Body, meta(Spec)),
    arg(N, Spec, Mode),
    arg(N, Body, Argument),
    argument_goal(Mode, Argument, Inner, Need0),
    (   ( Need0 == all ; N == 1, Body = (_, Rest), cuts(Rest) )
    ->  Need = all, subgoal(Module, Inner, Goal, _)
    ;   subgoal(Module, Inner, Goal, Need)
    ).

argument_goal(^, Argument, Goal, all) :-
    quantified(Argument, _, Goal).
argument_goal(Need-Count, Closure, Goal, Need) :-
    length(Extra, Count),
    extended(Closure, Extra, Goal).

cuts(Goal) :-
    nonvar(Goal),
    (   Goal == !
    ->  true
    ;   ( Goal = (A, B) ; Goal = (A ; B) ; Goal = (A -> B) ),
        ( cuts(A) ; cuts(B) )
    ->  true
    ).

%!  extended(+Closure, +Arguments, -Goal) is det.

extended(Closure, Extra, Goal) :-
    (   callable(Closure)
    ->  Closure =.. Parts0, append(Parts0, Extra, Parts), Goal =.. Parts
    ;   Goal = Closure
    ).

%!  quantified(+Goal0, -Variables, -Goal) is det.
%
%   Goal0 is Goal with each of Variables and `^` before it.

quantified(Goal0, Variables, Goal) :-
    (   nonvar(Goal0), Goal0 = Variable^Inner
    ->  Variables = [Variable|Rest], quantified(Inner, Rest, Goal)
    ;   Variables = [], Goal = Goal0
    ).

%!  check_body(+Module, +Body, +At) is det.
%
%   Throw a fault unless every goal and function in Body is allowed.

check_body(Module, Body, At) :-
    forall(subgoal(Module, Body, Goal, _),
           (   kind(Module, Goal, Kind)
           ->  check(Kind, Goal, Module, At)
           ;   refuse(Goal, Module, At)
           )).

check(arithmetic, Goal, _, At) :-
    !,
    forall(( arg(N, Goal, Expression), \+ ( N == 1, Goal = (_ is _) ) ),
           check_expression(Expression, At)).
check(meta(_), aggregate_all(Spec, _, _), _, At) :-
    !,
    (   nonvar(Spec), memberchk(Spec, [count, bag(_), set(_)])
    ->  true
    ;   nonvar(Spec), memberchk(Spec, [sum(E), max(E), min(E), max(E, _), min(E, _)])
    ->  check_expression(E, At)
    ;   fault(At, "`aggregate_all` takes `count`, `sum`, `max`, `min`, `bag` or `set`", [], "")
    ).
check(value, _, Module, At) :-
    \+ Module:attribute(_),
    !,
    fault(At, "`value/3` reads an attribute, and this problem has none", [], "").
check(_, _, _, _).

check_expression(Expression, At) :-
    (   ( var(Expression) ; number(Expression) )
    ->  true
    ;   callable(Expression), functor(Expression, Name, Arity), function(Name, Arity)
    ->  forall(( compound(Expression), arg(_, Expression, Part) ), check_expression(Part, At))
    ;   compound(Expression)
    ->  functor(Expression, Name, Arity),
        findall(Known, function(Known, _), Functions),
        format(string(Message), "`~w/~d` is not an allowed arithmetic function", [Name, Arity]),
        throw(fault(At, Message, among(Name, Functions)))
    ;   fault(At, "`~w` is not a number", [Expression], "compare words with `=` or `\\=`")
    ).

refuse(Goal, _, At) :-
    var(Goal),
    !,
    fault(At, "a variable cannot be a goal", [], "name the predicate that is to be called").
refuse(Goal, _, At) :-
    \+ callable(Goal),
    !,
    fault(At, "`~q` is not a goal", [Goal], "").
refuse(Goal, Module, At) :-
    functor(Goal, Name, Arity),
    (   Module:defines(Name, Other, _, _)
    ->  format(string(Help), "there is a `~w/~d`", [Name, Other]),
        fault(At, "`~w/~d` is not defined", [Name, Arity], Help)
    ;   ( memberchk(Name, [:, >>, '|']) ; current_predicate(system:Name/Arity)
        ; '$in_library'(Name, Arity, _) )
    ->  fault(At, "`~w/~d` is not allowed", [Name, Arity],
              "only the background's own predicates and pure built-ins can be called")
    ;   findall(Known, ( Module:defines(Known, _, _, _)
                       ; allowed(Listed, _), functor(Listed, Known, Arity) ), Names),
        format(string(Message), "`~w/~d` is not defined", [Name, Arity]),
        throw(fault(At, Message, among(Name, Names)))
    ).
