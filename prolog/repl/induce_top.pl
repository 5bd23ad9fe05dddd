:- module(induce_top, [help/0]).
:- set_module(base(system)).
:- reexport('../induce').
:- use_module(induce_link, [ask/2, connect/2]).

/** <module> The two ways in which `induce repl` runs

Requests and Replies are the file descriptors of the line to the command.
*/

:- public interactive/2, piped/2.

%!  interactive(+Requests, +Replies) is det.
%
%   Run SWI-Prolog's own top level. It is entered from here, since starting it
%   afresh would take back the handler of Ctrl-C.

interactive(Requests, Replies) :-
    start(Requests, Replies),
    set_prolog_flag(answer_write_options, [quoted(true), portray(true), spacing(next_argument)]),
    set_prolog_flag(debug_on_error, false),
    on_signal(int, _, interrupt),
    ask(heading, Heading),
    format("~w~nType `help.` for the predicates, and Ctrl-D to leave.~n~n", [Heading]),
    set_prolog_flag(toplevel_goal, prolog),
    '$toplevel':'$runtoplevel'.

:- public interrupt/1.

%   At the prompt, the line editor has dropped the line, and must not see an exception.

interrupt(_) :-
    prolog_current_frame(Frame),
    (   at_prompt(Frame)
    ->  true
    ;   throw(induce_error(130, "\ninterrupted"))
    ).

at_prompt(Frame) :-
    (   prolog_frame_attribute(Frame, predicate_indicator, _:read_expanded_query/_)
    ->  true
    ;   prolog_frame_attribute(Frame, parent, Parent),
        at_prompt(Parent)
    ).

%!  piped(+Requests, +Replies) is det.
%
%   Answer each query on standard input, a line for each solution, and halt. The
%   exit status is that of the last error, if there was one.

piped(Requests, Replies) :-
    start(Requests, Replies),
    prompt(_, ''),
    on_signal(int, _, stop),
    repeat,
    catch(next_query(Query), Error, ( complain(Error), fail )),
    Query == end_of_file,
    flag(induce_status, Status, Status),
    halt(Status).

:- public stop/1.

stop(_) :-
    halt(130).

next_query(Query) :-
    read_term(user_input, Query, [variable_names(Names), module(user)]),
    (   Query == end_of_file
    ->  true
    ;   ( nonvar(Query), Query = (?- Goal) -> true ; Goal = Query ),
        forall(( user:Goal *-> Truth = true ; Truth = false ), write_answer(Truth, Names)),
        flush_output
    ).

write_answer(false, _) :-
    writeln(false).
write_answer(true, Names) :-
    findall(Text,
            ( lists:member(Name=Value, Names),
              nonvar(Value),
              \+ sub_atom(Name, 0, _, _, '_'),
              format(string(Text), "~w = ~W",
                     [ Name, Value,
                       [quoted(true), spacing(next_argument), priority(699), variable_names(Names)] ]) ),
            Texts),
    (   Texts == []
    ->  writeln(true)
    ;   atomic_list_concat(Texts, ', ', Line), writeln(Line)
    ).

complain(Error) :-
    (   Error = unwind(_)
    ->  throw(Error)
    ;   Error = error(io_error(write, _), _)
    ->  halt(0)
    ;   Error = induce_error(Status, _)
    ->  true
    ;   Status = 2
    ),
    flag(induce_status, _, Status),
    flush_output,
    (   Error = error(existence_error(procedure, Key), _)
    ->  format(user_error, "error: `~q` is not defined; `help.` lists the predicates~n", [Key])
    ;   print_message(error, Error)
    ).

start(Requests, Replies) :-
    forall(lists:member(Stream, [user_input, user_output, user_error]),
           set_stream(Stream, encoding(utf8))),
    descriptor(Requests, write, Out),
    descriptor(Replies, read, In),
    connect(Out, In),
    induce:offer_background.

descriptor(Number, Mode, Stream) :-
    atom_concat('/dev/fd/', Number, Path),
    open(Path, Mode, Stream, [bom(false)]).

%   Messages read as they do on the command line.

:- multifile user:message_hook/3.

user:message_hook(error(syntax_error(_), Where), error, Lines) :-
    Where \= file(_, _, _, _),
    print_message_lines(user_error, kind(error), Lines),
    format(user_error, "  = help: conditions are written as in \c
                        [os=mac, db\\=pg, cores>=4, cores<=8, 'Node Version'='3.10']~n", []).
user:message_hook(Message, _, _) :-
    ( Message = unhandled_exception(Error) -> true ; Error = Message ),
    (   Error = induce_error(_, Text)
    ->  format(user_error, "~w~n", [Text])
    ;   Message = unhandled_exception(error(_, _))
    ->  print_message(error, Error)
    ).

%!  help is det.
%
%   List the predicates. SWI-Prolog's own help/1 is still there.

help :-
    forall(help_line(Goal, Purpose),
           ( format(string(Line), "~w~t~31|~w", [Goal, Purpose]), writeln(Line) )),
    format("~nAn instance X is a list such as [sky=sunny, air=warm]; what is left out is unknown.~n\c
            A hypothesis H is such a list, where os=[a, b], os\\=a and age>=18 may stand too;~n\c
            or([H1, H2]); objects([H1, H2]); or nothing.~n\c
            An interval has its ends apart, as in [age>=18, age<=65]; =< is the same as <=.~n"),
    forall(( findall(Text, ( induce:offered(Key), term_to_atom(Key, Text) ), Texts), Texts \== [] ),
           ( atomic_list_concat(Texts, ', ', Line), format("~nThe background has ~w.~n", [Line]) )).

help_line('report', 'show what has been learned').
help_line('classify(X, Verdict)', 'positive, negative or doubt; or a class').
help_line('vote(X, Share)', 'the share of the hypotheses that cover X').
help_line('why(X)', 'show the reasons for a verdict').
help_line('s_boundary(H), g_boundary(H)', 'the most specific and most general hypotheses that fit').
help_line('in_version_space(H)', 'test a hypothesis, or list all that fit').
help_line('find_s(H)', 'the most specific hypothesis that covers the positives').
help_line('covers(H, X)', 'H covers X').
help_line('more_general(H1, H2)', 'H1 covers all that H2 does').
help_line('example(N, X, Label)', 'the examples, from 1').
help_line('next_question(X)', 'the most informative instance to label').
help_line('add_example(X, Label)', 'learn from one more: +, - or a class; the file stays as it is').
help_line('undo', 'take back the last example added').
help_line('abduce(Goal, Assumptions)', 'a minimal set of assumptions that proves Goal').
help_line('load_concept(File)', 'turn to another file').
