:- module(textual, [text_place/3,       % +Line, +Text, -Place
                    place_text/3]).     % +Line, +Place, -Text

/** <module> Versions and dates, as places on a line of numbers

An exported classifier reads them with these. A Line is `date`, where a place is
the number of days since 1970, or version(Known), where it is the rank in Known.
Known lists known(Text, Release, Order): Release holds the numbers of a version
without final zeros, and Order compares the version with that release itself.
*/

%!  text_place(+Line, +Text, -Place) is semidet.
%
%   A date is written as in 2026-06-01 or 2026-06-01 14:30:00. A version that is
%   not known has only numbers, and stands between its neighbours or past an end.

text_place(date, Text, Place) :-
    split_string(Text, "-T :", "", Parts),
    Parts = [Digits|_], string_length(Digits, 4),
    maplist(decimal, Given, Parts),
    append(Given, Zeros, [Year, Month, Day, Hour, Minute, Second]),
    memberchk(Zeros, [[], [0], [0, 0, 0]]),
    maplist(integer, [Year, Month, Day, Hour, Minute]),
    date_time_stamp(date(Year, Month, Day, Hour, Minute, Second, 0, -, -), Stamp),
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, _, _, _, _), 'UTC'),
    !,
    Place is round(Stamp * 1000000) / 86400.0e6.
text_place(version(Known), Text, Place) :-
    (   nth0(Rank, Known, known(Text, _, _))
    ->  Place = Rank
    ;   release(Text, Release),
        \+ lost_zero(Text, Known),
        findall(x, ( member(known(_, Other, Order), Known), Other-Order @< Release-(=) ), Earlier),
        length(Earlier, Rank),
        (   nth0(Rank, Known, known(_, Release, =)) -> Place = Rank
        ;   Rank =:= 0 -> Place = -1
        ;   length(Known, Rank) -> Place = Rank
        ;   Place is Rank - 0.5
        )
    ).

release(Text, Release) :-
    split_string(Text, ".", "vV", Parts),
    maplist(decimal, Numbers, Parts),
    append(Release, Zeros, Numbers),
    maplist(==(0), Zeros),
    !.

%   3.1 may be what a program that takes versions for numbers has left of 3.10.

lost_zero(Text, Known) :-
    split_string(Text, ".", "", [_, _]),
    atom_concat(Text, '0', Longer),
    memberchk(known(Longer, _, _), Known).

%   Prolog's own syntax would also take a sign, 0x2 and 1_0.

decimal(Number, Text) :-
    split_string(Text, "", "0123456789.", [""]),
    number_string(Number, Text).

%!  place_text(+Line, +Place, -Text) is semidet.
%
%   Fails for a version that is not known.

place_text(version(Known), Place, Text) :-
    integer(Place), Place >= 0,
    nth0(Place, Known, known(Text, _, _)).
place_text(date, Place, Text) :-
    Micro is round(Place * 86400.0e6),
    Stamp is Micro / 1.0e6,
    stamp_date_time(Stamp, Date, 'UTC'),
    (   Micro mod 86400000000 =:= 0 -> Format = '%F'
    ;   Micro mod 1000000 =:= 0 -> Format = '%F %T'
    ;   Format = '%F %T.%6f'
    ),
    format_time(atom(Text), Format, Date).
