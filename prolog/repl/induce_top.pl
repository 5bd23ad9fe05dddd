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
    term_variables(Names, Variables),
    findall(Text,
            ( lists:member(Name=Value, Names),
              nonvar(Value),
              \+ sub_atom(Name, 0, _, _, '_'),
              named(Variables, Names, 0, All),
              format(string(Text), "~w = ~W",
                     [ Name, Value,
                       [quoted(true), spacing(next_argument), priority(699), variable_names(All)] ]) ),
            Texts),
    (   Texts == []
    ->  writeln(true)
    ;   atomic_list_concat(Texts, ', ', Line), writeln(Line)
    ).

%   named(+Variables, +Names, +Count, -All): All adds _A, _B and so on for those without a name.

named([], Names, _, Names).
named([Variable|Variables], Names, Count, All) :-
    (   lists:member(_=Named, Names), Named == Variable
    ->  named(Variables, Names, Count, All)
    ;   format(atom(Name), "_~W", ['$VAR'(Count), [numbervars(true)]]),
        Next is Count + 1,
        named(Variables, [Name=Variable|Names], Next, All)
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
    ask(instances, Kind),
    forall(help_line(Kind, Goal, Purpose),
           ( format(string(Line), "~w~t~31|~w", [Goal, Purpose]), writeln(Line) )),
    help_terms(Kind),
    forall(( findall(Text, ( induce:offered(Key), term_to_atom(Key, Text) ), Texts), Texts \== [] ),
           ( atomic_list_concat(Texts, ', ', Line), format("~nThe background has ~w.~n", [Line]) )).

help_terms(rows) :-
    format("~nAn instance X is a list such as [sky=sunny, air=warm]; what is left out is unknown.~n\c
            A hypothesis H is such a list, where os=[a, b], os\\=a and age>=18 may stand too;~n\c
            or([H1, H2]); objects([H1, H2]); or nothing.~n\c
            An interval has its ends apart, as in [age>=18, age<=65]; =< is the same as <=.~n").
help_terms(atoms) :-
    format("~nAn instance X is a ground atom of the target, which can also be called as it is.~n").

help_line(_, 'report', 'show what has been learned').
help_line(atoms, 'learned(Clause)', 'the clauses of the program').
help_line(atoms, 'classify(X, Verdict)', 'positive or negative').
help_line(atoms, 'why(X)', 'show the proof, or the literal at which each clause fails').
help_line(atoms, 'bottom_clause(X, Clause)', 'the most specific clause that covers X').
help_line(rows, 'classify(X, Verdict)', 'positive, negative or doubt; or a class').
help_line(rows, 'vote(X, Share)', 'the share of the hypotheses that cover X').
help_line(rows, 'why(X)', 'show the reasons for a verdict').
help_line(rows, 's_boundary(H), g_boundary(H)', 'the most specific and most general hypotheses that fit').
help_line(rows, 'in_version_space(H)', 'test a hypothesis, or list all that fit').
help_line(rows, 'find_s(H)', 'the most specific hypothesis that covers the positives').
help_line(rows, 'covers(H, X)', 'H covers X').
help_line(rows, 'more_general(H1, H2)', 'H1 covers all that H2 does').
help_line(_, 'example(N, X, Label)', 'the examples, from 1').
help_line(_, 'misclassified(N)', 'the examples that it gets wrong').
help_line(rows, 'next_question(X)', 'the most informative instance to label').
help_line(_, 'add_example(X, Label)', 'learn from one more: +, - or a class; the file stays as it is').
help_line(_, 'undo', 'take back the last example added').
help_line(_, 'abduce(Goal, Assumptions)', 'a minimal set of assumptions that proves Goal').
help_line(_, 'load_concept(File)', 'turn to another file or folder').
