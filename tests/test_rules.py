import json
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce import limits
from induce.budget import Budget
from induce.learners.result import comparisons
from induce.model.hypotheses import Not, OneOf, Range
from induce.model.kinds import Nominal, Real
from induce.model.languages import Conjunctive
from induce.model.rows import Rows
from induce.rules.candidates import Candidates
from induce.rules.learner import rules
from induce.rules.thresholds import between
from rule_problems import KINDS, admits, problem_of, problems, values

any_problems = problems(most_rows=40) | problems(most_rows=40, classes=3)


def fired(result, row):
    """The first rule whose conditions all hold, worked out without the engine."""
    for number, rule in enumerate(result.rules):
        if all(row[a] is not None and admits(a, c, row[a]) for a, c in rule.conjunction.conditions):
            return number
    return len(result.rules)


def constraints(result):
    return [c for rule in result.rules for _, c in rule.conjunction.conditions]


def numbers(size, width, concept, flipped=0):
    points = np.random.default_rng(0).random((size, width)).round(4)
    labels = concept(*points.T)
    labels[:flipped] ^= True
    attributes = [Real(f"x{i}") for i in range(width)]
    return replace(problem_of(attributes, [], labels), examples=Rows(tuple(points.T.copy())))


@settings(max_examples=120)
@given(any_problems, st.sampled_from([None, 0, 0.5, 2]), st.booleans())
def test_the_printed_rules_are_the_model_and_keep_to_the_language(problem, penalty, negation):
    result = rules(problem, penalty, negation)
    listed = [*result.rules, result.otherwise]
    places = [fired(result, row) for row in values(problem)]
    predicted = [problem.classes[at] for at in result.answers(problem.examples).labels]
    assert predicted == [listed[i].label for i in places]
    for number, rule in enumerate(listed):
        labels = [label for i, label in zip(places, problem.labels, strict=True) if i == number]
        right = labels.count(problem.classes.index(rule.label))
        assert (rule.covered, rule.errors) == (len(labels), len(labels) - right)
        assert len(rule.conjunction) <= (problem.language.max or 3)
    assert all(rule.covered > rule.errors / len(problem.classes) for rule in result.rules)
    assert result.errors <= len(problem.labels) - max(Counter(problem.labels).values())
    assert negation or not any(isinstance(c, Not) for c in constraints(result))
    assert problem.language.sets or not any(isinstance(c, OneOf) for c in constraints(result))


@settings(max_examples=120)
@given(any_problems, st.booleans())
def test_no_penalty_fits_all_that_can_be_fitted(problem, negation):
    problem = replace(problem, language=Conjunctive(sets=problem.language.sets))
    kinds = {}
    for row, label in zip(values(problem), problem.labels, strict=True):
        # Without `not`, nothing tells a false condition from an unknown one.
        seen = [v if negation or v != "false" else None for v in row.values()]
        kinds.setdefault(tuple(seen), Counter())[label] += 1
    unavoidable = sum(labels.total() - max(labels.values()) for labels in kinds.values())
    assert rules(problem, 0, negation).errors == unavoidable


@settings(max_examples=60)
@given(any_problems, st.sampled_from([None, 0]), st.sampled_from([10, 1000]))
def test_the_order_of_examples_does_not_matter(problem, penalty, sample):
    shuffled = problem.take(np.random.default_rng(0).permutation(len(problem.labels)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "RULES_SAMPLE", sample)
        assert rules(shuffled, penalty).summary() == rules(problem, penalty).summary()


@settings(max_examples=40)
@given(any_problems, st.integers(0, 2**40))
def test_counts_by_array_agree_with_the_sets(problem, rows):
    pool = Candidates(problem, lambda _: True, Budget())
    sets = [rows & pool.everything, 0, pool.everything]
    expected = [[(some & admitted).bit_count() for admitted in pool.rows] for some in sets]
    assert pool.counts(sets).tolist() == expected


def test_two_faults_are_found_through_noise():
    settings = [Nominal(f"a{i}", values=("x", "y", "z")) for i in range(6)]
    rows = list(product("xyz", repeat=6))
    labels = np.array([r[:2] == ("x", "y") or (r[2] == "z" and r[3] != "x") for r in rows])
    labels[::31] ^= True
    result = rules(problem_of(settings, rows, labels))
    assert (result.errors, result.conditions) == (len(labels[::31]), 4)


def test_a_higher_penalty_gives_fewer_conditions_and_more_errors():
    problem = numbers(400, 3, lambda x, y, _: x + y > 1, flipped=20)
    results = [rules(problem, penalty) for penalty in (0, 3, 20, 1000)]
    sizes, errors = [r.conditions for r in results], [r.errors for r in results]
    assert sizes == sorted(set(sizes), reverse=True)
    assert errors == sorted(set(errors))
    assert (errors[0], sizes[-1]) == (0, 0)


def test_a_slanting_border_gets_finer_rules_that_hold_on_new_rows():
    problem = numbers(4000, 3, lambda x, y, z: x + y + z > 1.5)
    train, test = problem.take(range(2000)), problem.take(range(2000, 4000))
    fine = rules(train)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("induce.rules.learner.lower_penalties", lambda *_: [])
        broad = rules(train)
    assert fine.conditions > broad.conditions
    assert (fine.predict(test) != test.labels).sum() < (broad.predict(test) != test.labels).sum()


def test_thresholds_on_versions_and_dates_are_values_that_occur():
    rows = list(product(["3.8", "3.9", "3.10", "3.12"], ["2026-05-02", "2026-06-01", "2026-07-09"]))
    rows = [{"python": python, "booked": booked} for python, booked in rows * 3]
    labels = [row["python"] in ("3.10", "3.12") and row["booked"] < "2026-06" for row in rows]
    (rule,) = rules(induce.from_data(rows, labels)).rules
    assert str(rule.conjunction) == "python >= 3.10 and booked < 2026-06-01"


def test_thresholds_are_short_and_between_the_values():
    rows = [[1.2345], [2.71828], [7.389], [9.8696]]
    result = rules(problem_of([Real("x")], rows, [0, 0, 1, 1]))
    assert constraints(result) in ([Range(high=5)], [Range(low=5, low_open=True)])


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True)
)
def test_a_threshold_separates_any_two_numbers(pair):
    low, high = sorted(pair)
    assert low <= between(low, high, np.array(pair), whole=False) < high


def test_a_band_narrower_than_the_first_thresholds_is_found():
    result = rules(numbers(2000, 3, lambda x, y, _: (y > 0.6) | (abs(x - 0.4) < 0.008)))
    assert (result.errors, result.conditions) == (0, 3)


def test_a_rare_fault_that_the_sample_misses_is_found(monkeypatch):
    monkeypatch.setattr(limits, "RULES_SAMPLE", 500)
    result = rules(numbers(30_000, 3, lambda x, y, _: (x > 0.998) & (y < 0.5)))
    assert (result.errors, result.conditions) == (0, 2)


def test_one_of_very_many_values_is_found():
    host = Nominal("host", values=tuple(f"h{i}" for i in range(600)), open=True)
    rows = [[name] for name in host.values * 4]
    result = rules(problem_of([host], rows, [row == ["h599"] for row in rows]))
    assert [rule.conjunction for rule in result.rules] == [{"host": "h599"}]


@pytest.mark.parametrize("sample", [3_000, 50_000])
def test_a_lookup_of_very_many_values_is_learned_whole(monkeypatch, sample):
    monkeypatch.setattr(limits, "RULES_SAMPLE", sample)
    code = Nominal("code", values=tuple(f"v{i}" for i in range(400)), open=True)
    rows = [[name] for name in code.values * 15]
    result = rules(problem_of([code], rows, [int(name[1:]) % 2 for (name,) in rows]))
    assert (result.errors, result.conditions) == (0, 200)


def test_very_many_values_that_say_nothing_get_no_rules():
    chance = np.random.default_rng(0)
    code = Nominal("code", values=tuple(f"v{i}" for i in range(400)), open=True)
    rows = [[name] for name in code.values * 10]
    assert rules(problem_of([code], rows, chance.random(len(rows)) < 0.4)).rules == ()


def test_a_hundred_narrow_classes_are_told_apart():
    problem = numbers(5_000, 2, lambda x, _: x > 0.5)
    bands = (problem.examples.columns[0] * 99.99).astype(np.int8)
    names = tuple(f"c{i}" for i in range(100))
    result = rules(replace(problem, labels=bands, classes=names, multiclass=True))
    assert result.errors == 0
    assert len(result.rules) == 99


def test_a_group_stands_for_its_values():
    rows = [["van"], ["suv"], ["sedan"], ["coupe"]] * 3
    result = rules(problem_of([KINDS[3]], rows, [1, 1, 0, 0] * 3))
    assert [rule.conjunction["body"] for rule in result.rules] in (["tall"], ["low"])


def test_each_class_keeps_to_its_own_max():
    flags = [Nominal(name, values=("0", "1")) for name in "pqr"]
    rows = list(product("01", repeat=3)) * 5
    labels = [row.count("1") % 3 for row in rows]
    limited = {"a": Conjunctive(max=1), "b": Conjunctive(max=1)}
    problem = problem_of(flags, rows, labels, classes=tuple("abc"), multiclass=True)
    assert (
        max(len(r.conjunction) for r in rules(problem, 0).rules if r.label != problem.classes[2])
        > 1
    )
    result = rules(replace(problem, class_languages=limited), 0)
    assert {r.label for r in result.rules if len(r.conjunction) > 1} == {problem.classes[2]}


def test_every_end_and_excluded_value_counts():
    spelled = [Range(1, 2), Range(high=2), Range("a", "a"), Not(OneOf(("a", "b", "c")))]
    assert [comparisons(constraint) for constraint in spelled] == [2, 1, 1, 3]


CARS = """
concept car
attributes {
  fuel: petrol, diesel, electric
  price: integer
}
classes buy, skip, lease
background {
  cheap(X) :- value(X, price, P), P < 20, P > 11.
}
conditions cheap
examples {
  buy: petrol, 12
  buy: diesel, 15
  buy: petrol, 19
  skip: petrol, 30
  skip: diesel, 40
  skip: diesel, 5
  skip: ?, 3
  skip: petrol, 7
  lease: electric, 13
  lease: electric, 50
}
"""


def test_votes_are_smoothed_shares_of_the_matching_rule():
    result = induce.learn(induce.parse(CARS), "rules")
    answer = result.classify({"fuel": "electric", "price": 14})
    assert (answer.prediction, answer.confidence) == ("lease", pytest.approx((2 + 1 / 3) / 3))
    votes = result.answers(result.problem.examples).class_votes
    assert votes.sum(axis=1) == pytest.approx(1)
    assert votes.argmax(axis=1).tolist() == result.problem.labels.tolist()


def test_an_explanation_names_the_rule_and_the_proof():
    result = induce.learn(induce.parse(CARS), "rules")
    text = str(result.explain({"price": 14}))
    assert text.startswith("the prediction is buy, by rule 2: cheap")
    assert "14<20" in text.replace(" ", "")
    assert (
        "rule 1 does not match: fuel = electric\n  fuel = electric fails: fuel is unknown" in text
    )
    assert "by the default" in str(result.explain({"fuel": "petrol", "price": 90}))


@pytest.mark.parametrize("penalty", [-1, float("nan"), float("inf"), "high"])
def test_a_bad_penalty_is_refused(penalty):
    with pytest.raises(induce.InduceError, match="`penalty` takes a number"):
        rules(numbers(4, 1, lambda x: x > 0.5), penalty)


def test_no_examples_are_refused():
    with pytest.raises(induce.InduceError, match="at least one example"):
        rules(problem_of([KINDS[0]], [], []))


def test_a_list_that_would_be_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RULES_BY_EXAMPLES", 10_000)
    with pytest.raises(induce.LimitError, match="higher `penalty`"):
        rules(numbers(500, 2, lambda x, _: x > 0.5, flipped=100), 0)


def test_the_command_prints_the_rules(cli, tmp_path):
    table = tmp_path / "runs.csv"
    table.write_text("os,fails\n" + "mac,yes\n" * 5 + "mac,no\n" + "bsd,no\nlinux,no\n" * 4)
    text = cli("learn", table, "--learner", "rules").out
    assert "1 error on 14 examples" in text
    assert "predictions" in text
    assert "do not bind" not in text
    assert "do not bind" in cli("learn", table, "--learner", "rules", "--tolerate", "2").out
    found = json.loads(cli("learn", table, "--learner", "rules", "--no-negation", "--json").out)
    assert [(rule["if"], rule["covered"], rule["errors"]) for rule in found["rules"]] == [
        ({"os": "mac"}, 6, 1)
    ]
