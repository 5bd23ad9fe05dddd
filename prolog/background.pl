:- module(background,
          [ create/4,                   % +Attributes, +Limits, +Tracing, -Module
            open_text/4,                % +Module, +Start, +Text, -Done
            read_more/2,                % +Module, -State
            install/2,                  % +Module, -Predicates
            free/2,                     % +Module, -Done
            run/4,                      % +Module, +File, +Goal, -Reply
            interruptibly/4,            % +Module, +File, +Goal, -Reply
            bounded/2,                  % +Module, :Goal
            runnable/3,                 % +Module, +Goal, -Code
            clause_of/4,                % +Module, +Key, -Head, -Body
            writable/2,                 % +Term, +Depth
            answers/3,                  % +Module, +Goal, -Answers
            load_background/2,          % +Specification, -Module
            solve/2                     % +Module, +Goal
          ]).
:- use_module(background_read, [read_clauses/5, fault/4, odd_number/1]).
:- autoload(background_rules, [install_rules/1]).
:- autoload(background_goals, [check_body/3]).
:- autoload(background_compile, [compiled/4]).
:- use_module(library(lists), [member/2]).

/** <module> A user's background, loaded and run within bounds

Each background has a temporary module. The user's predicates live there under
names of their own, beside these facts about them:

  - defines(Name, Arity, Inner, At): the user's Name runs as Inner;
  - rule(At, Head, Body, Names): the clauses, as written, of each predicate that
    has more than facts;
  - calls(Caller, Callee, Need, At) and recursive(Key), where a key is Name/Arity;
  - attribute(Name), limits(Inferences, Seconds, TableBytes, Rules) and `tracing`.
*/

:- meta_predicate bounded(+, 0), guarded(+, 0).

%!  create(+Attributes, +Limits, +Tracing, -Module) is det.
%
%   Module is a new, empty background. If Tracing is `true`, its rules will
%   record how they succeed (see background_proof.pl).

create(Attributes, Limits, Tracing, Module) :-
    flag(induce_backgrounds, N, N + 1),
    atom_concat(induce_background_, N, Module),
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    dynamic([ Module:defines/4, Module:rule/4, Module:ruled/1, Module:calls/4,
              Module:recursive/1, Module:attribute/1, Module:tracing/0, Module:reading/2,
              Module:quick/1 ]),
    assertz(Module:Limits),
    forall(member(Name, Attributes), assertz(Module:attribute(Name))),
    forall(Tracing == true, assertz(Module:tracing)).

%!  free(+Module, -Done) is det.

free(Module, true) :-
    abolish_private_tables,
    forall(Module:reading(Stream, _), close(Stream)),
    forall(( Module:recursive(Name/Arity), Module:defines(Name, Arity, Inner, _) ),
           untable(Module:Inner/Arity)),
    '$destroy_module'(Module).

%!  open_text(+Module, +Start, +Text, -Done) is det.
%!  read_more(+Module, -State) is det.
%
%   Read Text, whose place is Start, a part at a time until State is `done`.

open_text(Module, Start, Text, true) :-
    open_string(Text, Stream),
    assertz(Module:reading(Stream, Start)).

read_more(Module, State) :-
    Module:reading(Stream, Start),
    read_clauses(Stream, Start, Module:quick, store(Module), State),
    forall(State == done, ( retract(Module:reading(Stream, Start)), close(Stream) )).

store(Module, directive(At, Goal)) :-
    (   nonvar(Goal), Goal =.. [Name, Keys], memberchk(Name, [dynamic, discontiguous, table])
    ->  declare(Keys, Name, Module, At)
    ;   fault(At, "this directive is not allowed", [],
              "only `dynamic`, `discontiguous` and `table` are; the list predicates need no import")
    ).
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

declare(Keys, Directive, Module, At) :-
    (   Keys == []
    ->  true
    ;   nonvar(Keys), ( Keys = (A, B) ; Keys = [A|B] )
    ->  declare(A, Directive, Module, At), declare(B, Directive, Module, At)
    ;   ground(Keys), Keys = Name/Arity, atom(Name), integer(Arity), Arity >= 0
    ->  define(Module, Name, Arity, At, _),
        forall(( Directive == (table), \+ Module:recursive(Keys) ),
               ( make_ruled(Module, Name, Arity), assertz(Module:recursive(Keys)) ))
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
        forall(retract(Module:Fact), assertz(Module:rule(At, Head, true, [])))
    ).

%!  install(+Module, -Predicates) is det.
%
%   Check what was read and make it runnable. Predicates lists [Name, Arity].

install(Module, Predicates) :-
    (   Module:ruled(_)
    ->  Module:limits(_, _, _, Most),
        findall(At, ( Module:rule(At, _, Body, _), Body \== true ), Places),
        forall(( length(Allowed, Most), lists:append(Allowed, [At|_], Places) ),
               throw(limit(At, "the background has too many rules", ""))),
        install_rules(Module)
    ;   true
    ),
    findall([Name, Arity], Module:defines(Name, Arity, _, _), Predicates).

%!  run(+Module, +File, +Goal, -Reply) is semidet.
%
%   Call Goal, of File in this folder, with one more argument and under the limits
%   on memory and time. Reply is ok(Argument), or stopped(Kind, At, Message, Help,
%   Rule, Case), where Case is what Goal last put in the global `induce_case`.

run(Module, File, Goal, Reply) :-
    (   module_property(File, file(_))
    ->  true
    ;   module_property(background, file(Here)),
        absolute_file_name(File, Path, [relative_to(Here), file_type(prolog), access(read)]),
        use_module(Path, [])
    ),
    catch(( guarded(Module, call(File:Goal, Answer)), Reply = ok(Answer) ),
          Ball, stopped(Ball, Module, Reply)).

%!  interruptibly(+Module, +File, +Goal, -Reply) is semidet.
%
%   As run/4, but Ctrl-C stops Goal at once, and Reply is then `interrupted`.

interruptibly(Module, File, Goal, Reply) :-
    catch(setup_call_cleanup(on_signal(int, Before, interrupt),
                             once(run(Module, File, Goal, Reply)),
                             on_signal(int, _, Before)),
          interrupted, Reply = interrupted).

:- public interrupt/1.

interrupt(_) :-
    throw(interrupted).

guarded(Module, Goal) :-
    Module:limits(_, Seconds, Bytes, _),
    Deadline is cputime + Seconds,
    nb_setval(induce_deadline, Deadline),
    nb_setval(induce_at, none),
    nb_setval(induce_case, none),
    set_prolog_flag(table_space, Bytes),
    abolish_private_tables,
    setup_call_cleanup(set_prolog_flag(heartbeat, 1024), once(Goal), set_prolog_flag(heartbeat, 0)).

%   One inference on a huge term can be slow, so time is bounded too.

:- multifile prolog:heartbeat/0.

prolog:heartbeat :-
    nb_current(induce_deadline, Deadline),
    cputime > Deadline,
    !,
    throw(endless).
prolog:heartbeat.

stopped(Ball, Module, stopped(Kind, At, Message, Help, Rule, Case)) :-
    nb_getval(induce_at, Running),
    nb_getval(induce_case, Case),
    (   described(Ball, Running, Mistake)
    ->  Mistake =.. [Kind, At, Message, Help]
    ;   throw(Ball)
    ),
    (   Module:rule(At, Head, _, _)
    ->  functor(Head, Name, Arity), format(string(Rule), "~w/~d", [Name, Arity])
    ;   Rule = ""
    ).

described(Ball, _, Ball) :-
    ( Ball = fault(_, _, _) ; Ball = limit(_, _, _) ).
described(endless, At, limit(At, "a goal does not finish within the limit on work",
                             "look for a recursion or a `between` that never ends")).
described(unknown(Attribute), At, fault(At, Message, "")) :-
    format(string(Message), "the value of `~w` is unknown", [Attribute]).
described(error(resource_error(_), _), At,
          limit(At, "a goal needs more memory than Prolog is allowed",
                "look for a recursion that never ends")).
described(error(Error, _), At, fault(At, Message, "")) :-
    (   said(Error, Message)
    ->  true
    ;   Error = type_error(Type, Found)
    ->  format(string(Message), "expected a value of type ~w, not `~W`",
               [Type, Found, [quoted(true), max_depth(5)]])
    ;   format(string(Message), "a goal raises `~W`", [Error, [quoted(true), max_depth(5)]])
    ).

said(instantiation_error, "a variable is used before it has a value").
said(evaluation_error(zero_divisor), "division by zero").
said(evaluation_error(undefined), "an arithmetic result is undefined").
said(evaluation_error(float_overflow), "a number is too large").

%!  bounded(+Module, :Goal) is semidet.
%
%   Call Goal once, within the limit on inferences.

bounded(Module, Goal) :-
    Module:limits(Inferences, _, _, _),
    call_with_inference_limit(Goal, Inferences, Outcome),
    !,
    (   Outcome == inference_limit_exceeded
    ->  throw(endless)
    ;   true
    ).

%!  runnable(+Module, +Goal, -Code) is semidet.
%
%   Code runs Goal, if that is one of the user's predicates.

runnable(Module, Goal, Module:Code) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    Module:defines(Name, Arity, Inner, At),
    nb_setval(induce_at, At),
    Code =.. [Inner|Arguments].

%!  clause_of(+Module, +Key, -Head, -Body) is nondet.
%
%   The user wrote this clause for Key, which is Name/Arity.

clause_of(Module, Name/Arity, Head, Body) :-
    Module:defines(Name, Arity, Inner, _),
    shapes(Name, Inner, Arity, Head, Fact),
    (   Module:ruled(Inner/Arity)
    ->  Module:rule(_, Head, Body, _)
    ;   Module:Fact, Body = true
    ).

%!  answers(+Module, +Goal, -Answers) is det.
%
%   Answers holds Goal's arguments for each of its distinct solutions: in the
%   order found, or sorted if tables, which keep no order, may have had a part.

answers(Module, Goal, Answers) :-
    runnable(Module, Goal, Code),
    Goal =.. [_|Arguments],
    bounded(Module, ( findall(Arguments, ( Code, writable(Arguments, 1000) ), Found),
                      (   Module:recursive(_)
                      ->  sort(Found, Answers)
                      ;   lists:list_to_set(Found, Answers)
                      ) )).

%!  writable(+Term, +Depth) is det.
%
%   Throw unless Term can cross to Python. Under bounded/2 this also catches a much
%   shared term, whose text would never end.

writable(Term, Depth) :-
    (   is_list(Term)
    ->  succ(Deeper, Depth), forall(member(Part, Term), writable(Part, Deeper))
    ;   compound(Term)
    ->  succ(Deeper, Depth), forall(arg(_, Term, Part), writable(Part, Deeper))
    ;   \+ odd_number(Term)
    ),
    !.
writable(_, _) :-
    throw(error(resource_error(depth), _)).

%!  load_background(+Specification, -Module) is det.
%
%   Load a whole background, as `Background.specification` describes it. This
%   and solve/2 serve a Prolog process of its own. Module:defines/4 lists the
%   user's predicates.

load_background(background(Attributes, Limits, Texts), Module) :-
    create(Attributes, Limits, false, Module),
    forall(member(text(Start, Text), Texts),
           ( open_text(Module, Start, Text, _), once(( repeat, read_more(Module, done) )) )),
    install(Module, _).

%!  solve(+Module, +Goal) is nondet.
%
%   Goal, checked and bounded like the body of a rule, is true in Module.
%
%   @throws error(induce_background(Message), _) for a mistake or a limit.

solve(Module, Goal) :-
    run(Module, background, solutions(Module, Goal), Reply),
    (   Reply = ok(Solutions)
    ->  member(Goal, Solutions)
    ;   Reply = stopped(_, _, Message, _, Rule, _),
        throw(error(induce_background(Message), context(Rule, _)))
    ).

solutions(Module, Goal, Solutions) :-
    check_body(Module, Goal, none),
    compiled(Goal, in(Module, none, []), [], Code),
    bounded(Module, findall(Goal, Module:Code, Solutions)).

:- multifile prolog:message//1.

prolog:message(error(induce_background(Message), context(Rule, _))) -->
    (   { Rule == "" }
    ->  ['~w'-[Message]]
    ;   ['~w, in a rule for ~w'-[Message, Rule]]
    ).
