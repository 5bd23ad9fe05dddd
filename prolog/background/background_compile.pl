:- module(background_compile,
          [ compiled/4,                 % +Body, +Context, +Outside, -Code
            traced/5,                   % +Body, +Context, +Outside, -Code, -Steps
            renamed/3                   % +Goal, +Name, -Renamed
          ]).
:- use_module(background_goals, [kind/3, extended/3, quantified/3, type_test/2]).
:- use_module(background_read, [shown/3]).
:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> From a checked body to guarded code

A *Context* is in(Module, At, Names): the background, the place of the rule and
the names of its variables. *Outside* is a term that holds the variables which
a goal shares with the rest of its rule. The code runs in Module.
*/

%!  renamed(+Goal, +Name, -Renamed) is det.

renamed(Goal, Name, Renamed) :-
    Goal =.. [_|Arguments],
    Renamed =.. [Name|Arguments].

%!  compiled(+Body, +Context, +Outside, -Code) is det.

compiled(Body, Context, Outside, Code) :-
    traced(Body, Context, Outside, Code, off).

%!  traced(+Body, +Context, +Outside, -Code, +Steps) is det.
%
%   Steps is `off`; or a difference list Goals-Tail that Code fills with the goals
%   on the branch that succeeded; or `leaves`, to pair each goal with its code.

traced(Body, Context, Outside, Code, Steps) :-
    Context = in(Module, _, _),
    (   Body =.. [Control, A, B], memberchk(Control, [',', ->])
    ->  split(Steps, StepsA, StepsB),
        binds(B, ByB), binds(A, ByA),
        traced(A, Context, Outside-ByB, CodeA, StepsA),
        traced(B, Context, Outside-ByA, CodeB, StepsB),
        Code =.. [Control, CodeA, CodeB]
    ;   Body = (A ; B)
    ->  traced(A, Context, Outside, CodeA, Steps),
        traced(B, Context, Outside, CodeB, Steps),
        Code = (CodeA ; CodeB)
    ;   kind(Module, Body, Kind),
        once(code(Kind, Body, Context, Outside, Code0)),
        (   Steps = Goals-Tail
        ->  Code = (Code0, Goals = [Body|Tail])
        ;   Steps == leaves
        ->  Code = abduction:leaf(Body, Module:Code0)
        ;   Code = Code0
        )
    ).

split(off, off, off).
split(leaves, leaves, leaves).
split(Goals-Tail, Goals-Middle, Middle-Tail).

%   binds(+Goal, -Term): Term holds the variables that Goal may give a value.

binds(Goal, Term) :-
    (   ( Goal = (\+ _) ; Goal = not(_) ; Goal = forall(_, _) )
    ->  Term = []
    ;   ( Goal = findall(_, _, Result) ; Goal = aggregate_all(_, _, Result) )
    ->  Term = Result
    ;   ( Goal = (A, B) ; Goal = (A ; B) ; Goal = (A -> B) )
    ->  binds(A, ByA), binds(B, ByB), Term = ByA-ByB
    ;   Term = Goal
    ).

code(user(Inner), Goal, _, _, Code) :-
    renamed(Goal, Inner, Code).
code(plain, Goal, _, _, Goal).
code(equality, A \= B, Context, Outside, Code) :-
    negation(A = B, A \= B, Context, Outside, Code).
code(equality, Goal, Context, _, ( ?=(A, B) -> Goal ; Fault )) :-
    Goal =.. [_, A, B],
    too_early(Goal, Context, Fault).
code(ground, Goal, Context, _, ( ground(Goal) -> Goal ; Fault )) :-
    too_early(Goal, Context, Fault).
code(type, Goal, Context, _, ( nonvar(X) -> Goal ; Fault )) :-
    Context = in(Module, _, _),
    current_predicate(Module:abducible/1),      % an assumption may leave X without a value
    arg(1, Goal, X),
    too_early(Goal, Context, Fault).
code(type, Goal, _, _, Goal).
code(arithmetic, Goal, Context, _, Code) :-
    mark(Context, Mark),
    arithmetic(Goal, Mark, Code).
code(numbers, Goal, Context, _, (Mark, background_guards:numbers(List), lists:Goal)) :-
    arg(1, Goal, List),
    mark(Context, Mark).
code(text, Goal, Context, _, (Mark, Before, Goal, background_guards:paid(Goal))) :-
    mark(Context, Mark),
    Before = background_guards:prepaid(Goal).
code(library, Goal, Context, _, (Mark, Goal, prolog:heartbeat)) :-
    functor(Goal, Name, _),             % one inference each, however large the term
    memberchk(Name, [sort, msort, keysort, copy_term, functor, =.., term_variables]),
    mark(Context, Mark).
code(library, Goal, Context, _, (Mark, Goal)) :-
    preload(Goal, Context),
    mark(Context, Mark).
code(more, Goal, Context, Outside, Code) :-
    code(library, Goal, Context, Outside, Code).
code(clpfd, Goal, Context, _, (Mark, background_guards:constraint(Goal))) :-
    use_module(library(clpfd), []),
    mark(Context, Mark).
code(value, value(X, Attribute, Value), in(Module, At, _), _, Code) :-
    Careful = background_guards:value(Module, At, X, Attribute, Value),
    (   atom(Attribute), var(Value)
    ->  Code = ( var(Value), nonvar(X), background_guards:paired(X, Attribute, Value)
               -> true ; Careful )
    ;   Code = Careful
    ).
code(meta(_), Goal, Context, Outside, Code) :-
    ( Goal = (\+ Inner) ; Goal = not(Inner) ; Goal = forall(A, B), Inner = (A, \+ B) ),
    compiled(Inner, Context, Outside, InnerCode),
    Context = in(Module, _, _),
    (   ( Inner = (\+ _) ; type_test(Module, Inner) )
    ->  Code = (\+ InnerCode)
    ;   negation(InnerCode, Goal, Context, Outside, Code)
    ).
code(meta(_), aggregate_all(Spec0, Goal, Result), Context, Outside, Code) :-
    Spec0 =.. [Name, Expression|Witness],
    memberchk(Name, [sum, max, min]),
    Spec =.. [Name, Number|Witness],
    compiled((Goal, Number is Expression), Context, Outside, Inner),
    Code = aggregate_all(Spec, Inner, Result),
    preload(Code, Context).
code(meta(Spec), Goal, Context, Outside, (Mark, Code)) :-
    preload(Goal, Context),
    mark(Context, Mark),
    Spec =.. [Name|Modes],
    Goal =.. [Name|Arguments],
    maplist(argument(Context, Outside), Modes, Arguments, Codes),
    Code =.. [Name|Codes].

%   A limit must not strike while a library is half loaded.

preload(Goal, in(Module, _, _)) :-
    predicate_property(Module:Goal, defined).

argument(Context, Outside, Mode, Argument, Code) :-
    Context = in(Module, _, _),
    (   Mode == ?
    ->  Code = Argument
    ;   Mode == ^
    ->  quantified(Argument, Variables, Goal),
        compiled(Goal, Context, Outside, Inner),
        new_variables(Inner, Goal, Own),
        Code = (Variables-Own)^Inner
    ;   Mode = _-0
    ->  compiled(Argument, Context, Outside, Code)
    ;   Mode = _-Count,
        length(Extra, Count),
        extended(Argument, Extra, Goal),
        compiled(Goal, Context, Outside-Extra, Inner),
        term_variables(Argument, Shared),
        Code = background_compile:applied(closure(Shared, Extra, Module:Inner))
    ).

new_variables(Term, Old, New) :-
    term_variables(Old, Variables),
    term_variables(Variables-Term, All),
    append(Variables, New, All).

:- public applied/2, applied/3, applied/4, applied/5.

applied(Closure, A) :- run(Closure, [A]).
applied(Closure, A, B) :- run(Closure, [A, B]).
applied(Closure, A, B, C) :- run(Closure, [A, B, C]).
applied(Closure, A, B, C, D) :- run(Closure, [A, B, C, D]).

run(Closure, Arguments) :-
    arg(1, Closure, Shared),
    copy_term_nat(Closure, closure(Shared, Arguments, Code)),
    call(Code).

%   A negation that fails while a variable from outside has no value says
%   nothing about the values that the variable will get.

negation(Inner, Goal, Context, Outside, ( \+ Inner -> true ; \+ ground(Shared), Fault )) :-
    new_variables(Goal, Outside, Local),
    new_variables(Goal, Local, Shared),
    too_early(Goal, Context, Fault).

too_early(Goal, in(_, At, Names), background_guards:unbound(At, Text)) :-
    shown(Goal, Names, Text).

mark(in(_, At, _), nb_setval(induce_at, At)).

%   Arithmetic runs as written on numbers, unless it holds a function whose
%   result can be huge. Anything else is evaluated step by step.

arithmetic(Result is Expression, Mark, (Mark, Code, Result = Number)) :-
    !,
    constants(Expression, Plain),
    quickly(Plain, (Number is Plain, background_guards:modest(Number)),
            background_guards:evaluated(Plain, Number), Code).
arithmetic(Goal, Mark, Code) :-
    Goal =.. [Comparison, A0, B0],
    constants(A0-B0, A-B),
    Quick =.. [Comparison, A, B],
    Careful =.. [Comparison, X, Y],
    (   ( compound(A) ; compound(B) )
    ->  Marked = (Mark, Quick)
    ;   Marked = Quick
    ),
    quickly(A-B, Marked,
            (Mark, background_guards:evaluated(A, X), background_guards:evaluated(B, Y), Careful),
            Code).

constants(Expression, Plain) :-
    (   atom(Expression)
    ->  Plain is Expression
    ;   compound(Expression)
    ->  Expression =.. [Name|Parts], maplist(constants, Parts, Plains), Plain =.. [Name|Plains]
    ;   Plain = Expression
    ).

quickly(Expression, Quick, Careful, Code) :-
    findall(Name, function_in(Expression, Name), Names),
    (   ( member(Name, [**, ^, <<, >>]), memberchk(Name, Names) ; length(Names, N), N > 50 )
    ->  Code = Careful
    ;   term_variables(Expression, Variables),
        foldl(number_test, Variables, true, Test),
        Code = ( Test -> Quick ; Careful )
    ).

function_in(Expression, Name) :-
    compound(Expression),
    (   functor(Expression, Name, _)
    ;   arg(_, Expression, Part), function_in(Part, Name)
    ).

number_test(X, true, number(X)) :- !.
number_test(X, Test, (Test, number(X))).
