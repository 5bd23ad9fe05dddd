:- module(background_read,
          [ read_clauses/5,             % +Module, +Stream, +Start, :Store, -State
            text_term/4,                % +Text, +At, -Term, -Names
            odd_number/1,               % +Term
            lettered/2,                 % +Term, -Names
            shown/3,                    % +Term, +Names, -Text
            fault/4                     % +At, +Format, +Arguments, +Help
          ]).
:- set_prolog_flag(double_quotes, string).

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

%!  read_clauses(+Module, +Stream, +Start, :Store, -State) is det.
%
%   Read some more of Stream, whose first character has the place Start, with the
%   operators of Module. Unless Module:quick/1 takes a term as it is, Store gets it as
%   directive(At, Goal) or as clause(At, Head, Body, Names). State is `more` or `done`.
%   After a mistake has been thrown, reading can go on with the next clause.

:- meta_predicate read_clauses(+, +, +, 1, -).

read_clauses(Module, Stream, Start, Store, State) :-
    reading(Stream, Start, some_clauses(Module, Stream, Start, Store, State)).

some_clauses(Module, Stream, Start, Store, State) :-
    options(Module, Position, Names, Quotations, Options),
    (   between(1, 50000, _),
        read_term(Stream, Term, Options),
        \+ ( nonvar(Term), Module:quick(Term) ),
        checked(Term, Position, Quotations, Start, At),
        (   Term == end_of_file, at_end_of_stream(Stream)
        ->  true
        ;   item(Term, At, Names, Item), call(Store, Item), fail
        )
    ->  State = done
    ;   State = more
    ).

item(Term, At, Names, clause(At, Term, true, Names)) :- var(Term), !.
item((:- Goal), At, _, directive(At, Goal)) :- !.
item((?- Goal), At, _, directive(At, Goal)) :- !.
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
    options(background_read, Position, Names, Quotations, Options),
    reading(Stream, Start, read_term(Stream, Term, Options)),
    checked(Term, Position, Quotations, Start, At).

options(Module, Position, Names, Quotations,
        [ module(Module), term_position(Position), variable_names(Names),
          quasi_quotations(Quotations) ]).

reading(Stream, Start, Goal) :-
    catch(Goal, error(Error, Context), unreadable(Error, Context, Stream, Start)).

checked(Term, Position, Quotations, Start, At) :-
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
    ;   odd_number(Term)
    ->  fault(At, "a number is a float, or an integer of at most 4,096 bits", [], "")
    ;   true
    ).

plain('[|]', [Head, Tail], Depth, At) :-
    !,
    plain_all([Head], Depth, At),
    plain(Tail, Depth, At).
plain(Name, Arguments, Depth, At) :-
    (   atom(Name), Name \== '.', Name \== '$dot', Arguments \== []
    ->  plain_all(Arguments, Depth, At)
    ;   Arguments == []
    ->  fault(At, "`~q()` has no arguments", [Name], "leave the brackets out")
    ;   fault(At, "dicts, and dots inside a term, are not allowed", [],
              "put a space after a full stop, and quotes round a name with a dot")
    ).

plain_all([], _, _).
plain_all([Term|Terms], Depth, At) :-
    (   atom(Term)
    ->  true
    ;   succ(Deeper, Depth)
    ->  plain(Term, Deeper, At)
    ;   throw(limit(At, "this clause is nested too deeply", ""))
    ),
    plain_all(Terms, Depth, At).

%!  odd_number(+Term) is semidet.
%
%   Term is a fraction or a huge integer.

odd_number(Term) :-
    rational(Term),
    \+ ( integer(Term), msb(abs(Term) \/ 1) < 4096 ).

%!  lettered(+Term, -Names) is det.
%
%   Names calls the variables that occur more than once in Term A, B, and so on.

lettered(Term, Names) :-
    term_variables(Term, Variables),
    term_singletons(Term, Singletons),
    letters(Variables, Singletons, 0, Names).

letters([], _, _, []).
letters([Variable|Variables], Singletons, N, Names) :-
    (   term_variables(Singletons-Variable, Singletons0), Singletons0 == Singletons
    ->  letters(Variables, Singletons, N, Names)
    ;   format(atom(Name), "~W", ['$VAR'(N), [numbervars(true)]]),
        Names = [Name=Variable|Rest],
        Next is N + 1,
        letters(Variables, Singletons, Next, Rest)
    ).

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
