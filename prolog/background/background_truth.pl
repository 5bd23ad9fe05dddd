:- module(background_truth,
          [ induce_isolated/1,          % :Goal
            induce_value/3,             % +Instance, +Attribute, ?Value
            induce_truth/6              % :Test, +Whole, +Instance, +Missing, +Budget, -Truth
          ]).
:- use_module(library(lists), [member/2]).
:- meta_predicate induce_isolated(0), induce_truth(1, +, +, +, +, -).

/** <module> Conditions on instances with missing values

A standalone background includes the rest of this file as it stands.
*/

%!  induce_isolated(:Goal) is semidet.
%
%   Call Goal once, with the same arithmetic and letter case whatever the flags and the
%   locale of this process are.

induce_isolated(Goal) :-
    current_prolog_flag(prefer_rationals, Rationals),
    setlocale(ctype, Locale, Locale),
    setup_call_cleanup(
        ( set_prolog_flag(prefer_rationals, false),
          ignore(( member(Name, ['C.UTF-8', 'en_US.UTF-8']),
                   catch(setlocale(ctype, _, Name), error(_, _), fail) )) ),
        once(Goal),
        ( set_prolog_flag(prefer_rationals, Rationals), setlocale(ctype, _, Locale) )).

%!  induce_value(+Instance, +Attribute, ?Value) is semidet.
%
%   @throws unknown(Attribute) if Instance leaves Attribute out.

induce_value(Instance, Attribute, Value) :-
    (   memberchk(Attribute=Found, Instance)
    ->  (   number(Value), number(Found)
        ->  Value =:= Found
        ;   Value = Found
        )
    ;   throw(unknown(Attribute))
    ).

%!  induce_truth(:Test, +Whole, +Instance, +Missing, +Budget, -Truth) is det.
%
%   Truth is `true` or `false` if Test gives that for every completion of the missing
%   values that it reads, and else `unknown`, as it is past Budget completions. Missing lists
%   Attribute-Values, where Values is `many` if they cannot be listed. Unless Whole
%   is empty, Test gets just those attributes, in that order and all known.

induce_truth(Test, Whole, Instance, Missing, Budget, Truth) :-
    catch(induce_test(Test, Whole, Instance, Truth), unknown(Attribute), true),
    (   nonvar(Truth)
    ->  true
    ;   memberchk(Attribute-[Value|Values], Missing),
        length([Value|Values], Count),
        Count =< Budget,
        Share is Budget // Count,
        induce_truth(Test, Whole, [Attribute=Value|Instance], Missing, Share, First),
        First \== unknown,
        forall(member(Other, Values),
               ( induce_truth(Test, Whole, [Attribute=Other|Instance], Missing, Share, Next),
                 Next == First ))
    ->  Truth = First
    ;   Truth = unknown
    ).

induce_test(Test, Whole, Instance, Truth) :-
    (   Whole == []
    ->  Given = Instance
    ;   findall(A=V, ( member(A, Whole), induce_value(Instance, A, V) ), Given)
    ),
    (   call(Test, Given)
    ->  Truth = true
    ;   Truth = false
    ).
