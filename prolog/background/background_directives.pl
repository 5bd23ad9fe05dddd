:- module(background_directives, [directive/3]).        % +Goal, +Module, +At
:- use_module(background_read, [fault/4]).
:- use_module(background_store, [declare/4]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> The directives that a background may hold

No directive is run. Those that bear on how the text is read take effect in the
background's own module, and those that change no answer are skipped.
*/

%!  directive(+Goal, +Module, +At) is det.
%
%   Obey `:- Goal`, or throw a fault.

directive(Goal, Module, At) :-
    (   nonvar(Goal), Goal = (First, Second)
    ->  directive(First, Module, At), directive(Second, Module, At)
    ;   nonvar(Goal), catch(obeyed(Goal, Module, At), error(_, _), fail)
    ->  true
    ;   fault(At, "this directive is not allowed", [],
              "a background may declare predicates and operators and import libraries, \c
               but runs nothing as it loads")
    ).

obeyed(Goal, Module, At) :-
    Goal =.. [Name, Keys],
    memberchk(Name, [dynamic, discontiguous, multifile, table]),
    declare(Keys, Name, Module, At).
obeyed(op(Priority, Type, Names), Module, _) :-
    forall(( is_list(Names) -> member(Name, Names) ; Name = Names ),
           ( atom(Name), op(Priority, Type, Module:Name) )).
obeyed(module(_, Exports), Module, At) :-
    is_list(Exports),
    forall(( member(Export, Exports), subsumes_term(op(_, _, _), Export) ),
           obeyed(Export, Module, At)).
obeyed(set_prolog_flag(Flag, Value), Module, _) :-
    Flag == double_quotes,
    set_prolog_flag(Module:double_quotes, Value).
obeyed(Goal, Module, At) :-
    Goal =.. [Name, Import|_],
    memberchk(Name, [use_module, ensure_loaded, autoload]),
    subsumes_term(library(_), Import),  % nothing is loaded: each goal is checked by itself
    forall(( memberchk(Import, [library(clpfd), library(clp/clpfd)]), clpfd_operator(Operator) ),
           obeyed(Operator, Module, At)).
obeyed(Goal, _, _) :-
    no_effect(General),
    subsumes_term(General, Goal).

no_effect(true).
no_effect(style_check(_)).
no_effect(no_style_check(_)).
no_effect(encoding(_)).
no_effect(mode(_)).
no_effect(index(_)).
no_effect(public(_)).
no_effect(meta_predicate(_)).
no_effect(set_prolog_stack(_, _)).
no_effect(set_prolog_flag(Flag, Value)) :-
    (   member(Flag, [ verbose, verbose_load, optimise, optimise_unify, generate_debug_info, gc,
                       last_call_optimisation, stack_limit, table_space, encoding, debug,
                       discontiguous_warnings, single_var_warnings, redefine_warnings,
                       toplevel_print_options, answer_write_options ])
    ;   member(Flag-Value, [unknown-error, occurs_check-false, prefer_rationals-false, iso-false])
    ).

clpfd_operator(op(760, yfx, #<==>)).
clpfd_operator(op(750, xfy, #==>)).
clpfd_operator(op(750, yfx, #<==)).
clpfd_operator(op(740, yfx, #\/)).
clpfd_operator(op(730, yfx, #\)).
clpfd_operator(op(720, yfx, #/\)).
clpfd_operator(op(710, fy, #\)).
clpfd_operator(op(700, xfx, [#>, #<, #>=, #=<, #=, #\=, in, ins])).
clpfd_operator(op(450, xfx, ..)).
clpfd_operator(op(150, fx, #)).
