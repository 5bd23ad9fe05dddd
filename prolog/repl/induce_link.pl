:- module(induce_link,
          [ connect/2,                  % +Requests, +Replies
            ask/2                       % +Question, ?Solution
          ]).
:- set_module(base(system)).
:- autoload(library(process), [process_create/3]).
:- set_prolog_flag(double_quotes, string).

/** <module> The line to the Python process that learns

`engine/induce/repl/server.py` is the other end, and describes the lines.
*/

:- dynamic link/2.

%!  connect(+Requests, +Replies) is det.
%
%   Use two streams as the line. Without this, the first question starts the
%   command `induce`, or the one that the environment variable INDUCE names.

connect(Requests, Replies) :-
    set_stream(Requests, encoding(utf8)),
    set_stream(Replies, encoding(utf8)),
    retractall(link(_, _)),
    assertz(link(Requests, Replies)).

connected(Requests, Replies) :-
    link(Requests, Replies),
    !.
connected(Requests, Replies) :-
    (   getenv('INDUCE', Command) -> true ; Command = path(induce) ),
    catch(process_create(Command, [repl, '--serve'],
                         [stdin(pipe(Requests)), stdout(pipe(Replies)), process(_)]),
          error(existence_error(_, _), _),
          throw(induce_error(2, "error: the command `induce` is not on the PATH, nor named by INDUCE"))),
    connect(Requests, Replies).

%!  ask(+Question, ?Solution) is nondet.
%
%   Solution is one of Question's. The last one leaves no choice point.
%
%   @throws induce_error(Status, Text) for bad input (Status 2) or a limit (3).

ask(Question, Solution) :-
    (   acyclic_term(Question) -> true ; throw(error(type_error(acyclic_term, Question), _)) ),
    solution(more_from(ask(Question)), Solution).

solution(more_from(Request), Solution) :-
    with_mutex(induce_link, exchange(Request, reply(Solutions, Rest))),
    among(Solutions, Rest, Solution).
solution(more(Cursor), Solution) :-
    solution(more_from(more(Cursor)), Solution).
solution(error(Status, Text), _) :-
    throw(induce_error(Status, Text)).
solution(interrupted, _) :-
    throw(induce_error(130, "interrupted")).

among([], Rest, Solution) :-
    solution(Rest, Solution).
among([First|Others], Rest, Solution) :-
    (   Others-Rest == []-done
    ->  Solution = First
    ;   (   Solution = First
        ;   among(Others, Rest, Solution)
        )
    ).

exchange(Request, Reply) :-
    connected(Requests, Replies),
    flag(induce_requests, Number, Number + 1),
    Options = [ quoted(true), ignore_ops(true), dotlists(false), brace_terms(false),
                numbervars(false), spacing(standard), attributes(ignore) ],
    sig_atomic(( format(Requests, "~d ~W~n", [Number, Request, Options]), flush_output(Requests) )),
    reply_to(Number, Replies, Reply).

%   Replies to requests that Ctrl-C cut short come first, and are passed over.

reply_to(Number, Replies, Reply) :-
    repeat,
    peek_code(Replies, Code),
    (   Code == -1
    ->  retractall(link(_, _)),
        throw(induce_error(2, "error: the process that learns has ended"))
    ;   sig_atomic(( read_string(Replies, " ", "", _, Digits),
                     read_string(Replies, "\n", "\r", _, Text) )),
        number_string(Number, Digits)
    ),
    !,
    term_string(Reply, Text, [module(induce_link)]).

:- multifile prolog:message//1.

prolog:message(induce_error(_, Text)) -->
    { string_concat("error: ", Message, Text) -> true ; Message = Text },
    [ '~w'-[Message] ].
prolog:message(unhandled_exception(induce_error(Status, Text))) -->
    prolog:message(induce_error(Status, Text)).
