% Ordered and numeric domains: a constraint is an interval.

spanning(ordered(All), Values, Constraint) :-
    findall(Value, ( member(Value, All), memberchk(Value, Values) ), [Low|Rest]),
    last([Low|Rest], High),
    interval(ordered(All), closed(Low), closed(High), Constraint).
spanning(Domain, Numbers, Constraint) :-
    min_list(Numbers, Low),
    max_list(Numbers, High),
    interval(Domain, closed(Low), closed(High), Constraint).

without(Domain, Constraint, Value, Tighter) :-
    (   Constraint = range(Low, High)
    ->  true
    ;   Low-High = none-none
    ),
    (   High \== closed(Value),
        short_of(Domain, Value, 1, End),
        Tighter = range(End, High)
    ;   Low \== closed(Value),
        short_of(Domain, Value, -1, End),
        Tighter = range(Low, End)
    ),
    may_admit(Domain, Tighter).

constraint(Domain, Constraint) :-
    \+ named(Domain, _),
    Domain \= sets(_),
    findall(Value, value_of(Domain, Value), All),
    append(_, [Low|Rest], All),
    member(High, [Low|Rest]),
    interval(Domain, closed(Low), closed(High), Constraint).

interval(Domain, Low0, High0, Constraint) :-
    needed(Domain, range(Low0, none), Low0, Low),
    needed(Domain, range(none, High0), High0, High),
    (   Low-High == none-none
    ->  Constraint = any
    ;   Constraint = range(Low, High)
    ).

needed(Domain, Half, End0, End) :-
    (   wider(Domain, Half, any)
    ->  End = none
    ;   End = End0
    ).

%   short_of(+Domain, +Value, +Direction, -End): the end that only just leaves Value out.

short_of(ordered(All), Value, 1, closed(Next)) :- append(_, [Value, Next|_], All).
short_of(ordered(All), Value, -1, closed(Next)) :- append(_, [Next, Value|_], All).
short_of(integer(_, _), Value, Direction, closed(Next)) :- Next is Value + Direction.
short_of(real(_, _), Value, _, open(Value)).

%   edge(+End, +Side, +Domain, -Constraint): a widest interval that stops short of End.

edge(at(Number), _, Domain, Constraint) :-
    without(Domain, any, Number, Constraint).
edge(past(Number), 1, _, range(closed(Number), none)).
edge(past(Number), 2, _, range(none, closed(Number))).
