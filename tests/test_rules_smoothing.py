import numpy as np
import pytest
from hypothesis import given, settings

import induce
from induce.rules import learner
from induce.rules.smoothing import jittered
from rule_problems import problems


def test_copies_keep_to_the_range_the_kind_and_the_missing_values_of_each_column():
    chance = np.random.default_rng(0)
    labels = np.array(["a", "b"] * 50 + ["alone"])
    columns = {
        "huge": chance.uniform(-1, 1, 101) * 1.7e308,
        "whole": chance.integers(0, 500, 101),
        "sparse": np.where(chance.random(101) < 0.3, np.nan, chance.random(101)),
        "agreed": np.where(labels == "a", 0.5, 2.5),
    }
    problem = induce.from_data(columns, labels, numeric=list(columns))
    noisy = jittered(problem, [0, 1, 2, 3], 4)
    assert (np.bincount(noisy.labels) == 4 * np.bincount(problem.labels)).all()
    for name, old, new in zip(columns, columns.values(), noisy.examples.columns, strict=True):
        np.testing.assert_array_equal(np.sort(new[::4]), np.sort(old))
        assert (np.nanmin(new), np.nanmax(new)) == (np.nanmin(old), np.nanmax(old))
        assert np.isnan(new).sum() == 4 * np.isnan(old).sum()
        assert (len(np.unique(new)) > len(np.unique(old))) == (name != "agreed")
    assert not (noisy.examples.columns[1] % 1).any()


@settings(max_examples=30)
@given(problems(most_rows=20, classes=3))
def test_smoothed_rules_each_cover_an_example_whatever_the_order(problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learner, "lower_penalties", lambda *_: [0.4])
        one = learner.rules(problem)
        other = learner.rules(problem.take(np.arange(len(problem.labels))[::-1]))
    assert one.rules == other.rules
    assert all(rule.covered for rule in one.rules)


def test_a_small_noisy_table_keeps_a_short_list(monkeypatch):
    chance = np.random.default_rng(0)
    labels = chance.integers(0, 6, 1200)
    points = chance.normal(size=(6, 4))[labels] * 1.5 + chance.normal(size=(1200, 4))
    problem = induce.from_data(points, [f"class {label}" for label in labels])
    found = learner.rules(problem)
    monkeypatch.setattr(learner, "lower_penalties", lambda *_: [])
    assert 8 < found.conditions == learner.rules(problem).conditions
