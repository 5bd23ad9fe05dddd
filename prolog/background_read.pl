:- module(background_read,
          [ next_clause/3,              % +Stream, +Start, -Item
            text_term/4,                % +Text, +At, -Term, -Names
            shown/3,                    % +Term, +Names, -Text
            fault/4                     % +At, +Format, +Arguments, +Help
          ]).

/** <module> Users' Prolog, read as data

Nothing is consulted or expanded, so reading has no effect.

A place in users' text, *At*, is a character offset. A mistake is thrown as
fault(At, Message, Help), where Help is a text, or among(Name, Known) if Name
may be a misspelling.
*/

%!  fault(+At, +Format, +Arguments, +Help) is det.
%
%   Throw a mistake.

fault(At, Format, Arguments, Help) :-
    format(string(Message), Format, Arguments),
    throw(fault(At, Message, Help)).

%!  next_clause(+Stream, +Start, -Item) is det.
%
%   Item is `end`, directive(At, Goal) or clause(At, Head, Body, Names).
%   Start is the place of the stream's first character.

next_clause(Stream, Start, Item) :-
    next_term(Stream, Start, At, Term, Names),
    (   Term == end_of_file, at_end_of_stream(Stream)
    ->  Item = end
    ;   var(Term)
    ->  Item = clause(At, Term, true, Names)
    ;   item(Term, At, Names, Item)
    ).

item((:- Goal), At, _, directive(At, Goal)) :- !.
item((?- Goal), At, _, directive(At, ?-(Goal))) :- !.
item((Head :- Body), At, Names, clause(At, Head, Body, Names)) :- !.
item(Head, At, Names, clause(At, Head, true, Names)).

%!  text_term(+Text, +At, -Term, -Names) is det.
%
%   Text holds one term, with or without a full stop.

text_term(Text, At, Term, Names) :-
    split_string(Text, "", " \t\r\n", [Trimmed]),
    (   sub_string(Trimmed, _, 1, 0, ".")
    ->  Closed = Text
    ;   string_concat(Text, "\n.", Closed)
    ),
    setup_call_cleanup(
        open_string(Closed, Stream),
        ( next_term(Stream, At, _, Term, Names),
          next_term(Stream, At, Next, Rest, _) ),
        close(Stream)),
    (   Rest == end_of_file
    ->  true
    ;   fault(Next, "expected nothing after the full stop", [], "")
    ).

next_term(Stream, Start, At, Term, Names) :-
    catch(read_term(Stream, Term,
                    [ module(background_read), variable_names(Names),
                      term_position(Position), quasi_quotations(Quotations) ]),
          error(Error, Context),
          unreadable(Error, Context, Stream, Start)),
    arg(1, Position, Offset),
    At is Start + Offset,
    (   Quotations == []
    ->  plain(Term, 1000, At)
    ;   fault(At, "quasi-quotations are not allowed", [], "")
    ).

unreadable(Error, Context, Stream, Start) :-
    (   nonvar(Context), Context = stream(_, _, _, Offset), Error \= syntax_error(end_of_file)
    ->  true
    ;   character_count(Stream, End), Offset is max(0, End - 1)
    ),
    At is Start + Offset,
    (   Error = syntax_error(Kind), functor(Kind, Name, _)
    ->  (   cause(Name, Cause, Help)
        ->  true
        ;   atomic_list_concat(Words, '_', Name), atomic_list_concat(Words, ' ', Cause), Help = ""
        )
    ;   Cause = "this cannot be read", Help = ""
    ),
    fault(At, "this is not valid Prolog: ~w", [Cause], Help).

cause(end_of_file, "the last clause has no end", "end each clause with a full stop").
cause(end_of_clause, "the clause ends too early", "").
cause(end_of_file_in_quoted, "a quote is never closed", "").
cause(end_of_file_in_block_comment, "a comment is never closed", "").
cause(cannot_start_term, "a term is missing, or a bracket is not matched", "").
cause(operator_expected, "a comma, a full stop or an operator is missing",
      "a Prolog comment starts with `%`, and a comparison is `<`, `=<`, `>=` or `>`").

%   plain(+Term, +Depth, +At): a dot or a dict would run code once consulted.

plain(Term, Depth, At) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        plain(Name, Arguments, Depth, At)
    ;   true
    ).

plain('[|]', [Head, Tail], Depth, At) :-
    !,
    plain_all([Head], Depth, At),
    plain(Tail, Depth, At).
plain(Name, Arguments, Depth, At) :-
    (   atom(Name), Name \== '.', Arguments \== []
    ->  plain_all(Arguments, Depth, At)
    ;   Arguments == []
    ->  fault(At, "`~q()` has no arguments", [Name], "leave the brackets out")
    ;   fault(At, "dicts, and dots inside a term, are not allowed", [],
              "put a space after a full stop, and quotes round a name with a dot")
    ).

plain_all([], _, _).
plain_all([Term|Terms], Depth, At) :-
    (   \+ compound(Term)
    ->  true
    ;   succ(Deeper, Depth)
    ->  plain(Term, Deeper, At)
    ;   throw(limit(At, "this clause is nested too deeply", ""))
    ),
    plain_all(Terms, Depth, At).

%!  shown(+Term, +Names, -Text:string) is det.
%
%   Text is Term as its author would write it. Variables without a name are `_`.

shown(Term, Names, Text) :-
    findall(Text0, written(Term, Names, Text0), [Text]).

written(Term, Names, Text) :-
    copy_term_nat(Term-Names, Copy-Named),
    term_variables(Copy, Variables),
    named(Variables, Named, All),
    format(string(Text), "~W",
           [Copy, [ quoted(true), spacing(next_argument), priority(999), variable_names(All),
                    module(background_read), numbervars(false) ]]).

named([], _, []).
named([Variable|Variables], Names, [Name=Variable|All]) :-
    name_of(Names, Variable, Name),
    named(Variables, Names, All).

name_of([], _, '_').
name_of([Name0=Value|Names], Variable, Name) :-
    (   Value == Variable
    ->  Name = Name0
    ;   name_of(Names, Variable, Name)
    ).

:- set_module(base(system)).            % operators declared elsewhere do not count
