:- use_module('../../prolog/coverage').
:- use_module('../../prolog/generality').
:- use_module('../../prolog/domains/constraints').
:- use_module('../../prolog/languages/subroutines').

sky(nominal([sunny, cloudy, rainy], [])).
shape(nominal([square, triangle, circle], [polygon-[square, triangle]])).
sky_and_shape(language(all(1), 2, [Sky, Shape])) :- sky(Sky), shape(Shape).

three_terms(or([all([eq(a), range(closed(1), none)]), all([Word, range(none, closed(High))]), Last])) :-
    member(Word-High, [any-0, eq(b)-2]),
    member(Last, [all([eq(b), any]), all([any, range(closed(3), none)])]).

:- begin_tests(coverage).
test(any_leaves_an_attribute_free) :-
    sky(Sky), covers([Sky, Sky], all([eq(sunny), any]), [sunny, rainy]).
test(a_value_named_any_is_not_a_wildcard, fail) :-
    covers([nominal([any, rainy], [])], all([eq(any)]), [rainy]).
test(bottom_covers_nothing, fail) :-
    sky(Sky), covers([Sky], bottom, [_]).
test(a_group_admits_its_values, all(Value == [square, triangle])) :-
    shape(Shape), admits(Shape, group(polygon), Value).
test(an_open_end_leaves_its_number_out, fail) :-
    admits(real(at(0.0), at(9.0)), range(open(1.0), none), 1.0).
test(an_order_goes_by_position, all(Value == [medium, large])) :-
    admits(ordered([small, medium, large]), range(closed(medium), none), Value).
test(a_gap_may_be_covered_and_stays_a_gap) :-
    sky(Sky), covers([Sky], all([eq(sunny)]), [Gap]), var(Gap).
test(objects_pair_up_in_any_order) :-
    sky(Sky),
    covers([Sky], objects([all([eq(sunny)]), all([any])]), objects([[rainy], [sunny]])).
test(objects_have_one_way_for_each_pairing, Count == 6) :-
    formula(objects(3), or(Ways)), length(Ways, Count).
:- end_tests(coverage).

:- begin_tests(generality).
test(a_group_is_more_general_than_its_value) :-
    shape(Shape), more_general([Shape], all([group(polygon)]), all([eq(square)])).
test(a_value_is_not_more_general_than_its_group, fail) :-
    shape(Shape), more_general([Shape], all([eq(square)]), all([group(polygon)])).
test(terms_cover_a_gap_between_them) :-
    shape(Shape), must_cover([Shape], or([all([group(polygon)]), all([eq(circle)])]), [_]).
test(real_intervals_that_do_not_touch_leave_a_hole, fail) :-
    must_cover([real(at(0.0), at(2.0))],
               or([all([range(none, open(1.0))]), all([range(open(1.0), none)])]), [_]).
test(objects_can_be_more_general_without_a_pairing) :-
    more_general([integer(at(1), at(4))],
                 objects([all([range(none, closed(3))]), all([range(closed(2), none)])]),
                 objects([all([any]), all([range(closed(2), closed(3))])])).
test(ways_of_covering_compare_as_disjunctions_do, forall(( three_terms(A), three_terms(B) ))) :-
    Domains = [nominal([a, b], []), integer(at(0), at(3))],
    generality:ways_of(A, Wide),
    generality:ways_of(B, Narrow),
    (   more_general(Domains, A, B)
    ->  once(generality:ways_imply(Domains, Narrow, Wide))
    ;   \+ generality:ways_imply(Domains, Narrow, Wide)
    ).
test(a_way_needs_all_its_conjunctions) :-
    Domains = [integer(at(0), at(9))],
    Both = [[[range(closed(2), none)], [range(none, closed(5))]]],
    once(generality:ways_imply(Domains, Both, [[[range(closed(2), closed(5))]]])),
    \+ generality:ways_imply(Domains, [[[range(closed(2), closed(6))]]], Both).
:- end_tests(generality).

:- begin_tests(constraints).
test(values_generalise_to_their_group, Constraint == group(polygon)) :-
    shape(Shape), tightest(Shape, [square, triangle], Constraint).
test(an_end_of_the_domain_is_no_end, Constraint == range(none, closed(3))) :-
    tightest(integer(at(0), at(9)), [0, 3], Constraint).
test(the_unseen_value_is_written_with_not, Constraint == not(one_of([b]))) :-
    tightest(sets([a, b, other(value)]), [a, other(value)], Constraint).
test(a_real_is_left_out_by_open_ends, set(C == [range(none, open(1.0)), range(open(1.0), none)])) :-
    tightened(real(at(0.0), at(2.0)), any, 1.0, C).
:- end_tests(constraints).

:- begin_tests(subroutines).
test(s_starts_empty_and_g_full, S-G == bottom-all([any, any])) :-
    sky_and_shape(L), initialize_s(L, S), initialize_g(L, G).
test(generalising_is_minimal, all(H == [all([eq(sunny), group(polygon)])])) :-
    sky_and_shape(L), generalize_to(L, all([eq(sunny), eq(square)]), [sunny, triangle], H).
test(specialising_is_minimal,
     set(H == [all([any, group(polygon)]), all([eq(cloudy), any]), all([eq(sunny), any])])) :-
    sky_and_shape(L), specialize_against(L, all([any, any]), [rainy, circle], H).
test(one_instance_specialises_to_bottom, all(H == [bottom])) :-
    sky_and_shape(L), specialize_against(L, all([eq(rainy), eq(circle)]), [rainy, circle], H).
test(a_missing_value_must_match_only_a_free_attribute, fail) :-
    sky_and_shape(L), match(L, must, all([eq(rainy), any]), [_, circle]).
test(the_order_of_terms_does_not_count) :-
    sky(Sky),
    equal_hypotheses(language(or(2), 1, [Sky]), or([all([eq(sunny)]), bottom]),
                     or([bottom, all([eq(sunny)])])).
:- end_tests(subroutines).
