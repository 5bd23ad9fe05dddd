:- module(background_limits,
          [ run/4,                      % +Module, +File, +Goal, -Reply
            interruptibly/4,            % +Module, +File, +Goal, -Reply
            bounded/2,                  % +Module, :Goal
            within/3,                   % :Goal, +Inferences, ?Outcome
            writable/2                  % +Term, +Depth
          ]).
:- use_module(background_read, [odd_number/1]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> Running users' rules within limits

run/4 bounds memory and turns whatever is thrown into a message with a place. Inside
it, bounded/2 gives one goal its share of inferences and time.
*/

:- meta_predicate bounded(+, 0), within(0, +, ?), guarded(+, 0).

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
    nb_setval(induce_checked, 0),
    nb_setval(induce_at, none),
    nb_setval(induce_case, none),
    set_prolog_flag(table_space, Bytes),
    abolish_private_tables,
    setup_call_cleanup(set_prolog_flag(heartbeat, 1024), once(Goal), set_prolog_flag(heartbeat, 0)).

%   One inference on a huge term can be slow, so time is bounded too. Reading the
%   CPU time is a system call, so that waits until the clock has moved.

:- multifile prolog:heartbeat/0.

prolog:heartbeat :-
    nb_current(induce_deadline, Deadline),
    get_time(Now), nb_current(induce_checked, Then), abs(Now - Then) > 0.05,
    nb_setval(induce_checked, Now),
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
