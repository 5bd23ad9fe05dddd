:- module(background_guards,
          [ function/2,                 % ?Name, ?Arity
            evaluated/2,                % +Expression, -Number
            modest/1,                   % +Number
            numbers/1,                  % +List
            constraint/1,               % +Goal
            paid/1,                     % +Term
            prepaid/1,                  % +Goal
            unbound/2,                  % +At, +Text
            paired/3,                   % +Instance, +Attribute, -Value
            value/5                     % +Module, +At, +Instance, ?Attribute, ?Value
          ]).
:- use_module(background_read, [fault/4]).
:- use_module(background_truth, [induce_value/3]).
:- use_module(library(lists), [member/2]).
:- set_prolog_flag(double_quotes, string).

/** <module> Checks made while users' rules run

The inference limit cannot stop one inference that does unbounded work, and
Prolog fails silently where a goal is called too early. These guards prevent
both. The global variable `induce_at` holds the place of the running rule.
*/

%!  function(?Name, ?Arity) is nondet.
%
%   The arithmetic functions that depend on their arguments alone.

function(Name, 0) :-
    member(Name, [pi, e, inf, epsilon]).
function(Name, 1) :-
    member(Name, [ -, +, \, abs, sign, sqrt, exp, log, log2, sin, cos, tan, asin, acos, atan,
                         floor, ceiling, round, truncate, integer, float, trunc, sinh, cosh, tanh,
                         float_integer_part, float_fractional_part, msb ]).
function(Name, 2) :-
    member(Name, [ +, -, *, /, //, mod, rem, div, min, max, gcd, **, ^, <<, >>, /\, \/, xor,
                         log, atan2, atan, copysign ]).

%!  evaluated(+Expression, -Number) is det.
%
%   As is/2, one function at a time. An atom is never a number here: `e` may be
%   an attribute's value.

evaluated(Expression, Number) :-
    (   number(Expression)
    ->  Number = Expression
    ;   var(Expression)
    ->  throw(error(instantiation_error, _))
    ;   compound(Expression),
        compound_name_arguments(Expression, Name, Arguments),
        length(Arguments, Arity),
        function(Name, Arity)
    ->  all_evaluated(Arguments, Numbers),
        Step =.. [Name|Numbers],
        affordable(Step),
        Number is Step
    ;   not_a_number(Expression)
    ),
    modest(Number).

all_evaluated([], []).
all_evaluated([Expression|Expressions], [Number|Numbers]) :-
    evaluated(Expression, Number),
    all_evaluated(Expressions, Numbers).

affordable(Step) :-
    (   ( Step = A ** B ; Step = A ^ B ; Step = A << B ; Step = A >> B ),
        rational(A), rational(B, N, D), max(abs(N), D) > 4096,
        \+ ( memberchk(A, [-1, 0, 1]), Step \= _ << _, Step \= _ >> _ )
    ->  too_large
    ;   true
    ).

%!  modest(+Number) is det.

modest(Number) :-
    (   rational(Number, N, D), msb(abs(N) \/ D) >= 4096
    ->  too_large
    ;   true
    ).

too_large :-
    nb_getval(induce_at, At),
    throw(limit(At, "a number grows past 4,096 bits", "")).

not_a_number(Term) :-
    nb_getval(induce_at, At),
    (   atom(Term), atom_number(Term, _)
    ->  Help = "a nominal value is an atom: compare it with `=`, or make its attribute numeric"
    ;   Help = "compare words with `=` or `\\=`"
    ),
    fault(At, "`~W` is not a number", [Term, [quoted(true), max_depth(5)]], Help).

%!  numbers(+List) is det.

numbers(List) :-
    (   is_list(List)
    ->  forall(( member(X, List), \+ integer(X), \+ float(X) ), not_a_number(X))
    ;   throw(error(type_error(list, List), _))
    ).

%!  constraint(+Goal) is nondet.
%
%   Call a goal of library(clpfd), unless one step of it could make a huge number.

constraint(Goal) :-
    (   explosive(Goal)
    ->  too_large
    ;   clpfd:Goal
    ).

explosive(Term) :-
    compound(Term),
    (   memberchk(Term, [_ ^ Power, _ << Power, _ >> Power]),
        \+ ( integer(Power), abs(Power) =< 64 )
    ;   arg(_, Term, Part), explosive(Part)
    ).

%!  paid(+Term) is det.
%
%   Spend an inference on every few characters in Term. Atoms are not on the
%   stacks, so it is the inference limit that bounds their memory.

paid(Term) :-
    (   compound(Term)
    ->  forall(arg(_, Term, Part), paid(Part))
    ;   ( atom(Term) ; string(Term) )
    ->  string_length(Term, Length), Cost is Length // 2, forall(between(1, Cost, _), true)
    ;   true
    ).

%!  prepaid(+Goal) is det.
%
%   Pay beforehand for a goal on text whose work is not linear in what it is given.

prepaid(Goal) :-
    forall(( text_work(Goal, Steps), Cost is Steps // 200, between(1, Cost, _) ), true).

text_work(atomic_list_concat(Parts, _), Steps) :-
    is_list(Parts),
    member(Part, Parts),
    product(Part, 100, Steps).
text_work(atomic_list_concat(Parts, Glue, Whole), Steps) :-
    (   is_list(Parts), member(Part, Parts), member(Text, [Part, Glue]), product(Text, 100, Steps)
    ;   search_work(Whole, Glue, Steps)
    ).
text_work(sub_atom(Text, _, _, _, Part), Steps) :-
    search_work(Text, Part, Steps).
text_work(sub_string(Text, _, _, _, Part), Steps) :-
    search_work(Text, Part, Steps).
text_work(Goal, Steps) :-
    memberchk(Goal, [ atom_number(Digits, _), name(_, Digits), number_codes(_, Digits),
                      number_chars(_, Digits), number_string(_, Digits) ]),
    search_work(Digits, Digits, Steps).

search_work(Text, Part, Steps) :-
    product(Text, 1, Length),
    product(Part, Length, Steps).

product(Text, Factor, Product) :-
    (   is_list(Text)
    ->  length(Text, Length)
    ;   atomic(Text), string_length(Text, Length)
    ),
    Product is Length * Factor.

%!  unbound(+At, +Text) is det.
%
%   Report that the outcome of the goal Text depends on a variable with no value.

unbound(At, Text) :-
    fault(At, "`~w` is reached before its variables have values", [Text],
          "move it after the goals that bind them").

%!  paired(+Instance, +Attribute, -Value) is semidet.
%
%   The common case of value/5, quickly.

paired([Name=Found|Pairs], Attribute, Value) :-
    (   Name == Attribute
    ->  Value = Found
    ;   nonvar(Pairs), paired(Pairs, Attribute, Value)
    ).

%!  value(+Module, +At, +Instance, ?Attribute, ?Value) is nondet.
%
%   The users' value/3.

value(Module, At, Instance, Attribute, Value) :-
    (   var(Attribute)
    ->  Module:attribute(Attribute),
        value(Module, At, Instance, Attribute, Value)
    ;   \+ is_list(Instance)
    ->  fault(At, "the first argument of `value/3` is not an instance", [],
              "pass it the variable from the head of the rule")
    ;   Module:attribute(Attribute)
    ->  induce_value(Instance, Attribute, Value)
    ;   fault(At, "`~W` is not an attribute", [Attribute, [max_depth(5)]], "")
    ).
