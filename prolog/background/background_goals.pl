:- module(background_goals,
          [ kind/3,                     % +Module, +Goal, -Kind
            allowed/2,                  % ?Goal, ?Kind
            subgoal/4,                  % +Module, +Body, -Goal, -Need
            extended/3,                 % +Closure, +Arguments, -Goal
            quantified/3,               % +Goal0, -Variables, -Goal
            check_body/3,               % +Module, +Body, +At
            body_fault/4,               % +Module, +Body, +At, -Fault
            type_test/2                 % +Module, +Goal
          ]).
:- use_module(background_read, [fault/4]).
:- use_module(background_guards, [function/2]).
:- use_module(library(lists), [append/3, member/2]).
:- set_prolog_flag(double_quotes, string).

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
allowed(ignore(_), meta(ignore(all-0))).
allowed(forall(_, _), meta(forall(all-0, all-0))).
allowed(findall(_, _, _), meta(findall(?, all-0, ?))).
allowed(findall(_, _, _, _), meta(findall(?, all-0, ?, ?))).
allowed(aggregate_all(_, _, _), meta(aggregate_all(?, all-0, ?))).
allowed(bagof(_, _, _), meta(bagof(?, ^, ?))).
allowed(setof(_, _, _), meta(setof(?, ^, ?))).
allowed(call(_), meta(call(some-0))).
allowed(call(_, _), meta(call(some-1, ?))).
allowed(call(_, _, _), meta(call(some-2, ?, ?))).
allowed(call(_, _, _, _), meta(call(some-3, ?, ?, ?))).
allowed(maplist(_, _), meta(maplist(some-1, ?))).
allowed(maplist(_, _, _), meta(maplist(some-2, ?, ?))).
allowed(maplist(_, _, _, _), meta(maplist(some-3, ?, ?, ?))).
allowed(maplist(_, _, _, _, _), meta(maplist(some-4, ?, ?, ?, ?))).
allowed(foldl(_, _, _, _), meta(foldl(some-3, ?, ?, ?))).
allowed(foldl(_, _, _, _, _), meta(foldl(some-4, ?, ?, ?, ?))).
allowed(include(_, _, _), meta(include(all-1, ?, ?))).
allowed(exclude(_, _, _), meta(exclude(all-1, ?, ?))).
allowed(partition(_, _, _, _), meta(partition(all-1, ?, ?, ?))).
allowed(convlist(_, _, _), meta(convlist(all-2, ?, ?))).
allowed(predsort(_, _, _), meta(predsort(all-3, ?, ?))).
allowed(Library:Goal, Kind) :-
    Library == lists, callable(Goal), functor(Goal, Name, Arity),
    member(Kind, [library, more]), listed(Kind, Keys), memberchk(Name/Arity, Keys).
allowed(Goal, Kind) :-
    (   callable(Goal)
    ->  functor(Goal, Name, Arity), listed(Kind, Keys), memberchk(Name/Arity, Keys)
    ;   listed(Kind, Keys), member(Name/Arity, Keys), functor(Goal, Name, Arity)
    ).

listed(plain, [true/0, fail/0, false/0, !/0, (=)/2, var/1, nonvar/1, ground/1]).
listed(equality, [(\=)/2, (==)/2, (\==)/2]).
listed(ground, [(@<)/2, (@>)/2, (@=<)/2, (@>=)/2]).
listed(type, [atom/1, number/1, integer/1, float/1, atomic/1, compound/1, string/1, is_list/1,
               callable/1]).
listed(arithmetic, [(is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2]).
listed(numbers, [sum_list/2, sumlist/2, max_list/2, min_list/2]).
listed(text, [ atom_length/2, atom_concat/3, sub_atom/5, atom_chars/2, atom_codes/2,
               atom_number/2, atom_string/2, upcase_atom/2, downcase_atom/2,
               atomic_list_concat/2, atomic_list_concat/3, string_concat/3, string_length/2,
               sub_string/5, char_code/2, name/2, number_codes/2, number_chars/2,
               number_string/2, string_chars/2, string_codes/2, string_to_atom/2 ]).
listed(library, [ dif/2, between/3, succ/2, plus/3, compare/3, functor/3, arg/3, (=..)/2,
                  copy_term/2, length/2, member/2, memberchk/2, append/2, append/3, select/3,
                  select/4, selectchk/3, nth0/3, nth1/3, last/2, nextto/3, reverse/2,
                  permutation/2, flatten/2, numlist/3, delete/3, subtract/3, intersection/3,
                  union/3, subset/2, list_to_set/2, max_member/2, min_member/2, same_length/2,
                  msort/2, sort/2, sort/4, keysort/2, pairs_keys/2, pairs_values/2,
                  pairs_keys_values/3 ]).
listed(more, [ nth0/4, nth1/4, prefix/2, is_set/1, clumped/2, proper_length/2, selectchk/4,
               transpose_pairs/2, group_pairs_by_key/2, term_variables/2, subsumes_term/2,
               (=@=)/2, (\=@=)/2, unify_with_occurs_check/2, list_to_ord_set/2, is_ordset/1,
               ord_empty/1, ord_memberchk/2, ord_subset/2, ord_union/2, ord_union/3,
               ord_intersection/3, ord_intersect/2, ord_disjoint/2, ord_subtract/3, ord_symdiff/3,
               ord_add_element/3, ord_del_element/3, empty_assoc/1, get_assoc/3, put_assoc/4,
               list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2 ]).
listed(clpfd, [ (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2, (#\)/1,
                (#\)/2, (#/\)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2, all_different/1,
                all_distinct/1, sum/3, scalar_product/4, element/3, tuples_in/2, chain/2,
                zcompare/3, transpose/2, indomain/1, label/1, labeling/2 ]).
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

%!  type_test(+Module, +Goal) is semidet.
%
%   Goal only looks at what its arguments are now, as var/1 and number/1 do.

type_test(Module, Goal) :-
    forall(subgoal(Module, Goal, Part, _),
           (   memberchk(Part, [(_, _), (_ ; _), \+ _, not(_), var(_), nonvar(_), ground(_)]),
               \+ kind(Module, Part, user(_))
           ;   kind(Module, Part, type)
           )).

%!  check_body(+Module, +Body, +At) is det.
%
%   Throw a fault unless every goal and function in Body, and in the rules that it can
%   reach, is allowed.

check_body(Module, Body, At) :-
    forall(body_fault(Module, Body, At, Fault), throw(Fault)),
    forall(( subgoal(Module, Body, Goal, _), functor(Goal, Name, Arity),
             Module:unusable(Name/Arity), Module:defines(Name, Arity, Inner, _) ),
           ( functor(Throws, Inner, Arity), Module:Throws )).

%!  body_fault(+Module, +Body, +At, -Fault) is nondet.
%
%   Fault names a goal or a function in Body that is not allowed.

body_fault(Module, Body, At, Fault) :-
    subgoal(Module, Body, Goal, _),
    Fault = fault(Place, _, _),
    catch(( kind(Module, Goal, Kind) -> check(Kind, Goal, Module, At) ; refuse(Goal, Module, At) ),
          Fault, true),
    nonvar(Place).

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
check(clpfd, labeling(Options, _), _, At) :-
    \+ ( is_list(Options),
         forall(member(Option, Options),
                ( atom(Option) ; nonvar(Option), memberchk(Option, [min(_), max(_)]) )) ),
    !,
    fault(At, "`labeling` takes a written list of options, and none that is random", [], "").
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
