:- module(background_export,
          [ predicate_text/4,           % +Module, +Taken, +Key, -Text
            outer_name/4                % +Module, +Taken, +Key, -Name
          ]).
:- use_module(background, [clause_of/4]).
:- use_module(background_compile, [renamed/3]).
:- use_module(background_goals, [allowed/2, extended/3, kind/3, quantified/3, subgoal/4]).
:- use_module(background_read, [shown/3]).
:- use_module(library(apply), [maplist/4]).
:- use_module(library(lists), [append/3]).
:- set_prolog_flag(double_quotes, string).

/** <module> A checked background as ordinary Prolog

The clauses are written without their guards. A predicate keeps its name unless
that is a symbol, a built-in's, a hook's, or in *Taken*, a list of Name/Arity: a fact
for term_expansion/2, say, would run code as the file loads.
*/

%!  outer_name(+Module, +Taken, +Key, -Name) is det.
%
%   Name is what the predicate Key, which is Name0/Arity, is called in an export.

outer_name(_, Taken, Name0/Arity, Name) :-
    (   clashes(Taken, Name0, Arity)
    ->  atom_concat(my_, Name0, Name)
    ;   Name = Name0
    ).

clashes(Taken, Name, Arity) :-
    functor(Head, Name, Arity),
    (   memberchk(Name/Arity, Taken)
    ;   allowed(Head, Kind), \+ memberchk(Kind, [value, more, clpfd])
    ;   current_predicate(system:Name/Arity)
    ;   '$c_current_predicate'(_, user:Head), '$get_predicate_attribute'(user:Head, multifile, 1)
    ;   hook(Name)
    ;   sub_atom(Name, 0, _, _, induce_)
    ;   \+ ( sub_atom(Name, 0, 1, _, First), char_type(First, alpha) )
    ;   sub_atom(Name, _, _, _, ' ')
    ;   atom_concat(my_, Rest, Name), clashes(Taken, Rest, Arity)
    ),
    !.

hook(Name) :-
    memberchk(Name, [ term_expansion, goal_expansion, exception, portray, portray_message,
                      message_hook, thread_message_hook, message_property, file_search_path,
                      library_directory, prolog_load_file, prolog_file_type, prolog_list_goal,
                      prolog_predicate_name, prolog_clause_name, prolog_trace_interception,
                      prolog_exception_hook, expand_query, expand_answer, resource,
                      attr_unify_hook, attribute_goals, main, begin_of_file ]).

%!  predicate_text(+Module, +Taken, +Key, -Text) is det.
%
%   Text holds the declarations and the clauses of one predicate, unless it is unusable.

predicate_text(Module, _, Key, "") :-
    Module:unusable(Key),
    !.
predicate_text(Module, Taken, Name/Arity, Text) :-
    outer_name(Module, Taken, Name/Arity, Outer),
    functor(Head, Name, Arity),
    with_output_to(string(Text), (
        forall(once(( Module:rule(_, Head, Rule, _), subgoal(Module, Rule, Goal, _),
                      kind(Module, Goal, clpfd) )),
               format(":- use_module(library(clpfd), []).~n")),
        forall(Module:tabled(Name/Arity), format(":- table ~q.~n", [Outer/Arity])),
        (   Module:rule(_, Head, _, _)
        ->  functor(Any, Name, Arity),
            forall(Module:rule(_, Any, Body, Names), write_clause(Module, Taken, Any, Body, Names))
        ;   clause_of(Module, Name/Arity, _, _)
        ->  forall(clause_of(Module, Name/Arity, Fact, _),
                   ( renamed(Fact, Outer, Renamed), write_fact(Renamed) ))
        ;   format(":- dynamic ~q.~n", [Outer/Arity])
        ))).

write_fact(Fact) :-
    write_term(Fact, [ quoted(true), spacing(next_argument), numbervars(false), priority(999),
                       module(background_read), fullstop(true), nl(true) ]).

write_clause(Module, Taken, Head0, Body0, Names) :-
    outer(Module, Taken, Head0, Head),
    outer(Module, Taken, Body0, Body),
    write_goal(Head, Names),
    (   Body == true
    ->  true
    ;   write(" :-"), write_body(Body, Names)
    ),
    write(".\n").

write_body((A, B), Names) :-
    !,
    write_body(A, Names), write(","), write_body(B, Names).
write_body(Goal, Names) :-
    write("\n    "), write_goal(Goal, Names).

%   A goal that ends in a symbol would swallow the full stop after it.

write_goal(Goal, Names) :-
    shown(Goal, Names, Text),
    (   sub_atom(Text, _, 1, 0, Last), char_type(Last, prolog_symbol)
    ->  format("(~w)", [Text])
    ;   write(Text)
    ).

outer(Module, Taken, Goal, Outer) :-
    (   kind(Module, Goal, meta(Spec))
    ->  Spec =.. [Name|Modes],
        Goal =.. [Name|Arguments],
        maplist(outer_argument(Module, Taken), Modes, Arguments, Outers),
        Outer =.. [Name|Outers]
    ;   kind(Module, Goal, clpfd)
    ->  Outer = clpfd:Goal
    ;   kind(Module, Goal, Kind), Kind \= user(_)
    ->  Outer = Goal
    ;   functor(Goal, Name0, Arity),
        outer_name(Module, Taken, Name0/Arity, Name),
        renamed(Goal, Name, Outer)
    ).

outer_argument(_, _, ?, Argument, Argument).
outer_argument(Module, Taken, ^, Argument, Outer) :-
    quantified(Argument, Variables, Goal),
    outer(Module, Taken, Goal, Inner),
    (   Variables == []
    ->  Outer = Inner
    ;   Outer = Variables^Inner
    ).
outer_argument(Module, Taken, _-Count, Closure, Outer) :-
    length(Extra, Count),
    extended(Closure, Extra, Goal),
    outer(Module, Taken, Goal, Whole),
    Whole =.. Parts,
    length(Added, Count),
    once(append(Kept, Added, Parts)),
    Outer =.. Kept.
