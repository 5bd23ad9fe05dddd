:- module(background,
          [ create/4,                   % +Attributes, +Limits, +Tracing, -Module
            open_text/4,                % +Module, +Start, +Text, -Done
            read_more/2,                % +Module, -State
            install/2,                  % +Module, -Predicates
            mistakes/3,                 % +Module, +Keys, -Mistakes
            free/2,                     % +Module, -Done
            run/4,                      % +Module, +File, +Goal, -Reply
            interruptibly/4,            % +Module, +File, +Goal, -Reply
            bounded/2,                  % +Module, :Goal
            within/3,                   % :Goal, +Inferences, ?Outcome
            runnable/3,                 % +Module, +Goal, -Code
            clause_of/4,                % +Module, +Key, -Head, -Body
            writable/2,                 % +Term, +Depth
            answers/3,                  % +Module, +Goal, -Answers
            load_background/2,          % +Specification, -Module
            solve/2                     % +Module, +Goal
          ]).
:- use_module(background_read, [read_clauses/5, odd_number/1]).
:- use_module(background_store, [shapes/5, store/2]).
:- autoload(background_directives, [directive/3]).
:- autoload(background_rules, [install_rules/1, reachable/3]).
:- autoload(background_goals, [check_body/3]).
:- autoload(background_truth, [induce_isolated/1]).
:- autoload(background_compile, [compiled/4]).
:- use_module(library(lists), [append/3, list_to_set/2, member/2]).

% The list predicates load these when first called, and a limit could strike halfway.
:- use_module(library(error), []).
:- use_module(library(pairs), []).
:- set_prolog_flag(double_quotes, string).

/** <module> A user's background, loaded and run within bounds

Each background has a temporary module. The user's predicates live there under
names of their own, beside these facts about them:

  - defines(Name, Arity, Inner, At): the user's Name runs as Inner;
  - rule(At, Head, Body, Names): the clauses, as written, of each predicate that
    has more than facts;
  - calls(Caller, Callee, Need, At) and tabled(Key), where a key is Name/Arity;
  - mistake(Key, Fault): a fault in a rule for Key, or in the text if Key is `text`;
  - unusable(Key): Key depends on a rule with a mistake, and only throws it;
  - quick(Fact): asserts a fact that needs no check;
  - attribute(Name), limits(Inferences, Seconds, TableBytes, Rules) and `tracing`.
*/

:- meta_predicate bounded(+, 0), within(0, +, ?), guarded(+, 0).

%!  create(+Attributes, +Limits, +Tracing, -Module) is det.
%
%   Module is a new, empty background. If Tracing is `true`, its rules will
%   record how they succeed (see background_proof.pl).

create(Attributes, Limits, Tracing, Module) :-
    flag(induce_backgrounds, N, N + 1),
    atom_concat(induce_background_, N, Module),
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    set_prolog_flag(Module:double_quotes, string),
    dynamic([ Module:defines/4, Module:rule/4, Module:ruled/1, Module:calls/4,
              Module:tabled/1, Module:attribute/1, Module:tracing/0, Module:reading/2,
              Module:quick/1, Module:mistake/2, Module:unusable/1 ]),
    assertz(Module:Limits),
    forall(member(Name, Attributes), assertz(Module:attribute(Name))),
    forall(Tracing == true, assertz(Module:tracing)).

%!  free(+Module, -Done) is det.

free(Module, true) :-
    abolish_private_tables,
    forall(Module:reading(Stream, _), close(Stream)),
    forall(( Module:tabled(Name/Arity), Module:defines(Name, Arity, Inner, _) ),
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
    Fault = fault(_, _, _),
    catch(read_clauses(Module, Stream, Start, take(Module), State), Fault,
          ( assertz(Module:mistake(text, Fault)),
            predicate_property(Module:mistake(_, _), number_of_clauses(Count)),
            ( Count < 20 -> State = more ; State = done ) )),
    forall(State == done, ( retract(Module:reading(Stream, Start)), close(Stream) )).

take(Module, Item) :-
    (   Item = directive(At, Goal)
    ->  directive(Goal, Module, At)
    ;   store(Module, Item)
    ).

%!  install(+Module, -Predicates) is det.
%
%   Check what was read and make it runnable. Predicates lists [Name, Arity].

install(Module, Predicates) :-
    (   Module:ruled(_)
    ->  Module:limits(_, _, _, Most),
        findall(At, ( Module:rule(At, _, Body, _), Body \== true ), Places),
        forall(( length(Allowed, Most), append(Allowed, [At|_], Places) ),
               throw(limit(At, "the background has too many rules", ""))),
        install_rules(Module)
    ;   true
    ),
    findall([Name, Arity], Module:defines(Name, Arity, _, _), Predicates).

%!  mistakes(+Module, +Keys, -Mistakes) is det.
%
%   Mistakes lists each fault in the text, and in the rules that Keys can reach. Where a
%   clause could not be read, a predicate may only seem undefined, so the rules are left out.

mistakes(Module, Keys, Mistakes) :-
    (   once(Module:unusable(_)),
        \+ ( Module:mistake(text, fault(_, Message, _)),
             sub_string(Message, 0, _, _, "this is not valid Prolog") )
    ->  reachable(Module, Keys, Reached)
    ;   Reached = []
    ),
    findall(Fault, ( member(Key, [text|Reached]), Module:mistake(Key, Fault) ), Faults),
    sort(Faults, Mistakes).

%!  run(+Module, +File, +Goal, -Reply) is semidet.
%
%   Call Goal, of the loaded module File, with one more argument and under the limits
%   on memory. Reply is ok(Argument), or stopped(Kind, At, Message, Help,
%   Rule, Case), where Case is what Goal last put in the global `induce_case`.

run(Module, File, Goal, Reply) :-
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
    Module:limits(_, _, Bytes, _),
    nb_setval(induce_deadline, inf),
    nb_setval(induce_at, none),
    nb_setval(induce_case, none),
    set_prolog_flag(table_space, Bytes),
    abolish_private_tables,
    setup_call_cleanup(set_prolog_flag(heartbeat, 256), once(Goal), set_prolog_flag(heartbeat, 0)).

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
said(existence_error(matching_rule, _), "expected a list").
said(evaluation_error(zero_divisor), "division by zero").
said(evaluation_error(undefined), "an arithmetic result is undefined").
said(evaluation_error(float_overflow), "a number is too large").

%!  bounded(+Module, :Goal) is semidet.
%
%   Call Goal once, within the limits on inferences and time.

bounded(Module, Goal) :-
    Module:limits(Inferences, Seconds, _, _),
    Deadline is cputime + Seconds,
    nb_setval(induce_deadline, Deadline),
    within(Goal, Inferences, Outcome),
    (   Outcome == endless
    ->  throw(endless)
    ;   Outcome == true
    ).

%!  within(:Goal, +Inferences, ?Outcome) is semidet.
%
%   Call Goal once. Outcome is `true`, `false`, or `endless` if it takes more than
%   Inferences. A limit that strikes just as SWI-Prolog opens a table leaves that
%   table open, and every later tabled call would raise, so it is discarded here.

within(Goal, Inferences, Outcome) :-
    (   call_with_inference_limit(Goal, Inferences, Result)
    ->  (   Result == inference_limit_exceeded
        ->  forall('$tbl_scc'(Open), '$tbl_table_discard_all'(Open)),
            Outcome = endless
        ;   Outcome = true
        )
    ;   Outcome = false
    ).

:- multifile user:message_hook/3.

user:message_hook(tabling(unexpected_result(_, external_exception(_))), error, _).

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
                      (   Module:tabled(_)
                      ->  sort(Found, Answers)
                      ;   list_to_set(Found, Answers)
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
    install(Module, _),
    forall(Module:mistake(text, Fault), throw(Fault)).

%!  solve(+Module, +Goal) is nondet.
%
%   Goal, checked and bounded like the body of a rule, is true in Module.
%
%   @throws the stopped/6 term of run/4, for a mistake or a limit.

solve(Module, Goal) :-
    induce_isolated(run(Module, background, solutions(Module, Goal), Reply)),
    (   Reply = ok(Solutions)
    ->  member(Goal, Solutions)
    ;   throw(Reply)
    ).

solutions(Module, Goal, Solutions) :-
    check_body(Module, Goal, none),
    compiled(Goal, in(Module, none, []), [], Code),
    bounded(Module, findall(Goal, ( Module:Code, writable(Goal, 1000) ), Found)),
    (   Module:tabled(_)
    ->  msort(Found, Solutions)
    ;   Solutions = Found
    ).
