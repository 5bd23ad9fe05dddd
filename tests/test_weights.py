import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce.estimators import RuleClassifier
from rule_problems import problems

RARE = Path(__file__).parent / "cases" / "faults" / "rare_class.csv"
COUNTS = "os,n,fails\nmac,30,yes\nmac,1,no\nmac,2,no\nbsd,40,no\nbsd,1,yes\nlinux,0,yes\n"


def listed(result):
    return [(str(rule.conjunction), rule.label) for rule in (*result.rules, result.otherwise)]


@settings(max_examples=40)
@given(problems(most_rows=20) | problems(most_rows=20, classes=3), st.sampled_from([None, 0, 2]))
def test_small_whole_weights_give_what_repeated_rows_give(problem, penalty):
    times = np.random.default_rng(0).permutation([1, *[3, 0, 2, 7] * 5][: len(problem.labels)])
    weighted = induce.learn(replace(problem, weights=times * 1.0), "rules", penalty=penalty)
    rows = problem.take(np.repeat(np.arange(len(times)), times))
    plain = induce.learn(rows, "rules", penalty=penalty)
    assert (listed(weighted), weighted.penalty) == (listed(plain), plain.penalty)
    assert weighted.shares == pytest.approx(plain.shares)


@pytest.mark.parametrize("scale", [1e-7, 0.37, 1e12])
def test_the_scale_of_weights_does_not_matter(scale):
    weights = np.array([30, 1, 2, 40, 1] * 4) * scale
    words = {"os": ["mac", "mac", "mac", "bsd", "bsd"] * 4}
    problem = induce.from_data(words, ["yes", "no", "no", "no", "yes"] * 4, weight=weights)
    assert listed(induce.learn(problem, "rules"))[0] == ("os = mac", "yes")


@pytest.mark.parametrize("penalty", [None, 3])
@pytest.mark.parametrize("levels", [[1000], [100, 1000, 5000], range(1, 2000)])
def test_survey_weights_add_no_evidence_at_any_scale(levels, penalty):
    chance = np.random.default_rng(0)
    points, weights = chance.random((300, 3)), chance.choice(levels, 300)
    labels = (points[:, 0] > 0.5) ^ (chance.random(300) < 0.1)
    first, *others = (
        induce.learn(induce.from_data(points, labels, weight=each), "rules", penalty=penalty)
        for each in (weights, weights / weights.mean(), weights * 7)
    )
    assert 1 <= first.conditions <= (1 if penalty is None else 6)
    for other in others:
        assert (listed(other), other.penalty) == (listed(first), first.penalty)
        assert other.shares == pytest.approx(first.shares)


@pytest.mark.parametrize("scale", [1, 0.013])
def test_a_contingency_table_gives_what_its_observations_give(scale):
    words = {"os": ["mac"] * 4 + ["bsd"] * 4, "disk": ["ssd", "ssd", "hdd", "hdd"] * 2}
    counts = np.array([400, 30, 10, 40, 20, 500, 1, 300])
    problem = induce.from_data(words, ["yes", "no"] * 4)
    plain = induce.learn(problem.take(np.repeat(np.arange(8), counts)), "rules")
    assert plain.conditions == 2
    assert listed(induce.learn(replace(problem, weights=counts * scale), "rules")) == listed(plain)


def test_each_learner_uses_the_weights_or_says_that_it_does_not(cli, tmp_path):
    (table := tmp_path / "counts.csv").write_text(COUNTS)
    run = {
        learner: cli("learn", table, "--weight", "n", "--learner", learner)
        for learner in ("rules", "best-fit", "find-s")
    }
    assert "By weight that is 4 of 74 (5.4%)" in run["rules"].out
    assert "os = mac" in run["best-fit"].out and "4 of 74" in run["best-fit"].out
    assert ["counts once" in each.out for each in run.values()] == [False, False, True]
    assert "weight of 0: 1 row" in run["find-s"].err


def test_a_row_of_weight_zero_is_no_example():
    problem = induce.from_data({"os": ["mac", "mac", "bsd"]}, ["yes", "no", "no"])
    assert not induce.learn(replace(problem, weights=np.array([1.0, 0, 1]))).collapsed


def test_a_rare_class_gets_its_rule(cli):
    result = pickle.loads(pickle.dumps(induce.learn(induce.load(RARE), "rules")))
    assert listed(result)[:-1] == [("channel = web and abroad = yes", "yes")]
    assert (result.errors, result.as_dict()["rare"]) == (12, True)
    text = " ".join(cli("learn", RARE, "--learner", "rules").out.split())
    assert "find 8 of those 8, and are right 40% of the time" in text
    plain = cli("learn", RARE, "--learner", "rules", "--class-weight", "none").out
    assert "No rule was found that is worth" in plain and "No rule predicts yes" in plain


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_class_of_pure_noise_gets_none(seed):
    chance = np.random.default_rng(seed)
    problem = induce.from_data(chance.random((400, 4)), chance.random(400) < 0.05)
    assert induce.learn(problem, "rules").rules == ()


@pytest.mark.parametrize("weights", ["balanced", "yes=5", "no=0.1, yes=1"])
def test_the_command_takes_class_weights(cli, weights):
    out = cli("learn", RARE, "--learner", "rules", "--class-weight", weights, "--json").out
    found = json.loads(out)
    assert ([rule["covered"] for rule in found["rules"]], found["rare"]) == ([20], False)


@pytest.mark.parametrize("weights", ["even", "yes=-1", "yes=nan", "yse=2", "yes=0,no=0", 3])
def test_bad_class_weights_are_refused(weights):
    with pytest.raises(induce.InduceError, match="class_weight"):
        induce.learn(induce.load(RARE), "rules", class_weight=weights)


def test_the_estimator_takes_weights_by_the_users_labels():
    rows, labels = [[0.5]] * 30 + [[1.5]] * 30, [7] * 50 + [3] * 10
    assert RuleClassifier().fit(rows, labels).predict([[1.5]]) == [7]
    assert RuleClassifier(class_weight={3: 5}).fit(rows, labels).predict([[1.5]]) == [3]
    assert RuleClassifier().fit(rows, labels, [1] * 50 + [5] * 10).predict([[1.5]]) == [3]
