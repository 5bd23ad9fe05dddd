:- module(classifier, [classify/2]).    % +Instance, ?Answer
:- use_module('background/background_truth', [induce_isolated/1, induce_truth/6, induce_value/3]).
:- use_module(coverage, [covers/3, domain_values/2]).
:- use_module(generality, [must_cover/3]).
:- use_module(textual, [place_text/3, text_place/3]).

/** <module> What an exported classifier runs

An export holds the rest of this file as it stands, after these facts:

  - attribute(Name, Domain), in order, and objects(Count) if instances have objects;
  - line(Name, Line), for a version or a date: see textual.pl;
  - no_fractions, if the decisions do not hold for 2.5 in a column of whole numbers;
  - spelling(Attribute, Lower, Value): Value may be given in any letter case;
  - decision(Answer, Test): the first whose Test holds gives the answer;
  - condition(Name, Predicate, Whole, Unknown, Unseen, Budget): see induce_truth/6.
    Unseen is as Unknown, for a value not seen yet.
*/

:- set_prolog_flag(double_quotes, string).
:- dynamic attribute/2, line/2, objects/1, no_fractions/0, spelling/3, decision/2, condition/6.

%!  classify(+Instance, ?Answer) is semidet.
%
%   Instance lists Attribute=Value; with objects, it is a list of such lists. A
%   value is unknown if it is left out, unbound or `?`.

classify(Instance, Answer) :-
    induce_isolated(answer(Instance, Answer)).

answer(Instance, Answer) :-
    (   objects(Count)
    ->  must_be(list, Instance),
        (   length(Instance, Count) -> true ; domain_error(list_of_objects(Count), Instance) ),
        maplist(object_values, Instance, Objects)
    ;   object_values(Instance, Values),
        Objects = [Values]
    ),
    findall(Name=Domain, domain_for(Objects, Name, Domain), Pairs),
    dict_create(Domains, domains, Pairs),
    decision(Found, Test),
    holds(Test, Domains-Objects),
    !,
    Answer = Found.

%   A column of whole numbers with no range may still be asked about 2.5.

domain_for(Objects, Name, Domain) :-
    attribute(Name, Declared),
    (   Declared = integer(Low, High),
        member(Object, Objects), get_dict(Name, Object, Value), float(Value)
    ->  Domain = real(Low, High)
    ;   Domain = Declared
    ).

holds(every(Tests), Seen) :-
    forall(member(Test, Tests), holds(Test, Seen)).
holds(some(Tests), Seen) :-
    member(Test, Tests),
    holds(Test, Seen).
holds(fails(Test), Seen) :-
    \+ holds(Test, Seen).
holds(always(Test), Domains-[Object]) :-
    forall(completion(Object, Completed), holds(Test, Domains-[Completed])).
holds(may_cover(Short), Seen) :-
    ( Short = or(Terms) -> member(Term, Terms) ; Term = Short ),
    spelled_out(Term, Seen, Domains, Hypothesis, Instance),
    covers(Domains, Hypothesis, Instance).
holds(must_cover(Short), Seen) :-
    spelled_out(Short, Seen, Domains, Hypothesis, Instance),
    must_cover(Domains, Hypothesis, Instance).
holds(among(Number, Name, Values), _-Objects) :-
    nth1(Number, Objects, Object),
    entry(Object, unknown(value), Name, Value),
    memberchk(Value, Values).

%   A hypothesis names only the attributes that it constrains, and is tried on those.

spelled_out(Short, Declared-Objects, Domains, Hypothesis, Instance) :-
    ( Short =.. [Kind, Terms] -> true ; Kind = all, Terms = [Short] ),
    findall(Name, ( member(Term, Terms), member(Name=_, Term) ), Named),
    sort(Named, Names),
    maplist(entry(Declared, _), Names, Domains),
    maplist(in_full(Names), Terms, Full),
    maplist(row_of(Names), Objects, Rows),
    ( Kind == all -> Full = [Hypothesis] ; Hypothesis =.. [Kind, Full] ),
    ( Kind == objects -> Instance = objects(Rows) ; Rows = [Instance|_] ).

in_full(Names, Term, all(Constraints)) :-
    dict_create(Named, term, Term),
    maplist(entry(Named, any), Names, Constraints).

row_of(Names, Object, Values) :-
    findall(Value, ( member(Name, Names), entry(Object, _, Name, Value) ), Values).

entry(Dict, Default, Name, Value) :-
    ( get_dict(Name, Dict, Found) -> Value = Found ; Value = Default ).

%   object_values(+Given, -Dict): the known values, checked, and the conditions they decide.

object_values(Given, Dict) :-
    must_be(list, Given),
    maplist(checked_pair, Given, Checked),
    findall(Name, member(Name=_, Checked), Names),
    (   is_set(Names) -> true ; domain_error(each_attribute_once, Given) ),
    findall(Name=Value, ( member(Name=Value, Checked), nonvar(Value) ), Known),
    with_conditions(Known, Dict).

with_conditions(Known, Dict) :-
    findall(Name=Truth, ( condition_truth(Known, Name, Truth), Truth \== unknown ), Truths),
    append(Known, Truths, Values),
    dict_create(Dict, object, Values).

%   completion(+Object, -Completed): the missing values that undecided conditions read are
%   filled in, if they are finite and have few enough completions.

completion(Object, Completed) :-
    findall(Name-Values,
            ( condition(Condition, _, _, Unknown, _, _), \+ get_dict(Condition, Object, _),
              member(Name-_, Unknown), \+ get_dict(Name, Object, _),
              attribute(Name, Domain), finite(Domain, Values) ),
            Found),
    sort(Found, Missing),
    foldl(times_size, Missing, 1, Count),
    (   Missing \== [], condition(_, _, _, _, _, Budget), Count =< Budget
    ->  findall(Name=Value, ( get_dict(Name, Object, Value), \+ attribute(Name, condition) ), Known),
        foldl(filled_in, Missing, Known, Filled),
        with_conditions(Filled, Completed)
    ;   Completed = Object
    ).

finite(integer(at(Low), at(High)), Low-High).
finite(Domain, Values) :-
    domain_values(Domain, Values).

times_size(_-Values, Count0, Count) :-
    ( Values = Low-High -> Size is High - Low + 1 ; length(Values, Size) ),
    Count is Count0 * Size.

filled_in(Name-Values, Known, [Name=Value|Known]) :-
    ( Values = Low-High -> between(Low, High, Value) ; member(Value, Values) ).

checked_pair(Pair, Name=Value) :-
    (   Pair = (Name=Given), atom(Name), attribute(Name, Domain), Domain \== condition
    ->  (   checked_value(Domain, Name, Given, Value)
        ->  true
        ;   \+ atom(Given), line(Name, _)
        ->  throw(error(type_error(atom, Given), context(Name, 'write the value in quotes')))
        ;   float(Given), domain_values(Domain, _)
        ->  throw(error(type_error(atom, Given), context(Name, 'write the value in quotes')))
        ;   domain_error(value_of(Name), Given)
        )
    ;   domain_error(attribute=value, Pair)
    ).

checked_value(_, _, Given, _) :-
    var(Given).
checked_value(Domain, Name, Given, Value) :-
    domain_values(Domain, Values),
    ( atom(Given) ; string(Given) ; integer(Given) ),
    format(atom(Text), "~w", [Given]),
    split_string(Text, "", " \t\r\n", [Trimmed]),
    atom_string(Word, Trimmed),
    downcase_atom(Word, Lower),
    (   memberchk(Text, Values), Value = Text
    ;   memberchk(Word, ['', ?])
    ;   memberchk(Word, Values), Value = Word
    ;   spelling(Name, Lower, Value)
    ;   Value = other(value), memberchk(Value, Values)
    ).
checked_value(_, _, ?, _).
checked_value(Domain, Name, Given, Value) :-
    line(Name, Line),
    ( atom(Given) ; string(Given) ),
    atom_string(Text, Given),
    text_place(Line, Text, Value),
    \+ ( no_fractions, Domain = integer(_, _), float(Value) ).
checked_value(Domain, Name, Given, Value) :-
    number(Given),
    \+ line(Name, _),
    Domain =.. [Kind, Low, High],
    memberchk(Kind, [integer, real]),
    abs(Given) < inf,
    (   Given =:= round(Given), abs(Given) < 2**53
    ->  Value is round(Given)
    ;   Value is float(Given)
    ),
    (   Low-High = at(Least)-at(Greatest)
    ->  Value >= Least, Value =< Greatest, ( Kind == real ; integer(Value) )
    ;   \+ ( no_fractions, Kind == integer, float(Value) )
    ).

%   To a condition, a value not seen yet is missing, and may be any other value.

condition_truth(Known, Condition, Truth) :-
    condition(Condition, Test, Whole, Unknown, Unseen, Budget),
    findall(Name-Values,
            ( member(Name-Values, Unseen), memberchk(Name=other(value), Known) ),
            New),
    findall(Name=Argument, ( member(Name=Value, Known), argument(Name, Value, Argument) ), Instance),
    append(New, Unknown, Completions),
    induce_truth(Test, Whole, Instance, Completions, Budget, Truth).

argument(Name, Value, Argument) :-
    (   line(Name, Line)
    ->  place_text(Line, Value, Argument)
    ;   Value \== other(value), Argument = Value
    ).

%   The background's rules read an instance with this.

value(Instance, Attribute, Value) :-
    attribute(Attribute, Domain),
    Domain \== condition,
    induce_value(Instance, Attribute, Value).
