:- module(bridge, [answer/2]).          % :Goal, -Reply

/** <module> Prolog's end of the bridge to Python

pyswip garbles compound terms, so every reply crosses as one string that
`engine/induce/logic/terms.py` reads.
*/

:- meta_predicate answer(1, -).

%!  answer(:Goal, -Reply:string) is det.
%
%   Call Goal once with one more argument. Reply is the text of
%   true(Argument), `false` or thrown(Ball).

answer(Goal, Reply) :-
    catch(outcome(Goal, Outcome), Ball, thrown(Ball, Outcome)),
    format(string(Reply), "~W",
           [Outcome, [quoted(true), ignore_ops(true), dotlists(false), brace_terms(false),
                      numbervars(false), spacing(standard)]]).

outcome(Goal, Outcome) :-
    (   call(Goal, Argument)
    ->  Outcome = true(Argument)
    ;   Outcome = false
    ).

thrown(error(resource_error(_), _), thrown(limit('this needs more memory than Prolog is allowed'))) :-
    !.
thrown(error(Formal, Context), thrown(Text)) :-
    !,
    format(string(Text), "~q", [error(Formal, Context)]).
thrown(Ball, thrown(Ball)).
