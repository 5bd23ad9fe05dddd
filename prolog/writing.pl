:- module(writing,
          [ texts/2,                    % +Terms, -Texts
            text_term/2                 % +Text, -Term
          ]).
:- use_module(library(lists), [member/2]).

/** <module> Terms as people write them */

%!  texts(+Terms, -Texts:list(string)) is det.
%
%   Each text reads back as its term, also as an argument of another.

texts(Terms, Texts) :-
    findall(Text,
            ( member(Term, Terms),
              format(string(Text), "~W",
                     [Term, [quoted(true), spacing(next_argument), priority(999)]]) ),
            Texts).

%!  text_term(+Text, -Term) is det.
%
%   Term is what Text says. Nothing is run, not even a quasi quotation.

text_term(Text, Term) :-
    term_string(Term, Text, [quasi_quotations(_)]).
