:- module(shapes, [cover_formula/2]).   % +Shape, -Formula
:- use_module('../coverage', [pairing/3]).
:- use_module(library(lists), [member/2, nth0/3, numlist/3]).

/** <module> Coverage as a formula

A solver, array code and SQL all need "covers" as a formula over its parts. A
*shape* is `conjunctive`, dnf(Terms) or objects(Count). In a formula,
meets(T, O) says that conjunction T covers object O; both count from 0.
*/

%!  cover_formula(+Shape, -Formula) is det.
%
%   Formula is covers/3 for hypotheses of Shape, as nested or/1 and and/1 of lists.

cover_formula(all(1), meets(0, 0)).
cover_formula(or(Count), or(Ways)) :-
    positions(Count, Terms),
    findall(meets(Term, 0), member(Term, Terms), Ways).
cover_formula(objects(Count), or(Ways)) :-
    positions(Count, Objects),
    length(Order, Count),
    findall(and(Pairs),
            ( pairing(=, Order, Objects),
              findall(meets(Term, Object), nth0(Term, Order, Object), Pairs) ),
            Ways).

positions(Count, Positions) :-
    Last is Count - 1,
    numlist(0, Last, Positions).
