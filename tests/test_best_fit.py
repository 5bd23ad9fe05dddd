import json
from dataclasses import replace
from functools import reduce
from itertools import combinations, product
from operator import and_
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import induce
from induce import limits
from induce.bits import members
from induce.model.attributes import UNSEEN
from induce.model.hypotheses import NOTHING
from induce.model.kinds import Nominal, Real
from induce.model.languages import Dnf
from induce.rules import best_fit as module
from induce.rules.best_fit import best_fit
from rule_problems import admits, problem_of, problems, values

FAULTS = Path(__file__).parent / "cases" / "faults"


def domain(attribute):
    """Enough values to tell apart all constraints on examples whose numbers are 0, 1, 2 and 3."""
    if not attribute.numeric:
        return [*attribute.values, *[UNSEEN] * attribute.open]
    step = 1 if attribute.kind == "integer" else 0.5
    beyond = 1 if attribute.low is None else 0
    return np.arange(-beyond, 3.1 + beyond, step).tolist()


def concepts(attribute, sets):
    """Every set of values that a constraint of the language admits."""
    whole = domain(attribute)
    if attribute.kind == "condition":
        found = [["true"]]
    elif attribute.kind != "nominal":
        found = [whole[i:j] for i, j in combinations(range(len(whole) + 1), 2)]
    elif sets:
        found = [some for n in range(1, len(whole)) for some in combinations(whole, n)]
    else:
        found = [[value] for value in whole] + [leaves for _, leaves in attribute.groups]
    return {frozenset(some) for some in [*found, whole]}


def effects(problem, attribute):
    """What each constraint keeps of the examples, and whether it is a condition."""
    found = set()
    for some in concepts(attribute, problem.language.sets):
        free = len(some) == len(domain(attribute))
        kept = [
            free if row[attribute] is None else row[attribute] in some for row in values(problem)
        ]
        found.add((sum(1 << i for i, flag in enumerate(kept) if flag), not free))
    return found


def bitset(flags):
    return sum(1 << i for i, flag in enumerate(flags) if flag)


def optimum(problem):
    """The least cost, and the attributes and examples of each conjunction that has it."""
    positive, size = bitset(problem.labels), len(problem.labels)
    weights = [1] * size if problem.weights is None else (10 * problem.weights).round().tolist()
    found = {((), 0)}
    for choice in product(*(effects(problem, a) for a in problem.attributes)):
        covered = reduce(and_, (kept for kept, _ in choice))
        used = tuple(a.name for a, (_, on) in zip(problem.attributes, choice, strict=True) if on)
        if len(used) <= (problem.language.max or 3):
            found.add((used, covered))
    costs = {
        (used, covered): (sum(weights[i] for i in members(covered ^ positive)), len(used))
        for used, covered in found
    }
    least = min(costs.values())
    return least, sorted(effect for effect, cost in costs.items() if cost == least)


def effect(problem, hypothesis):
    covered = [
        any(
            all(row[a] is not None and admits(a, c, row[a]) for a, c in term.conditions)
            for term in hypothesis.terms
        )
        for row in values(problem)
    ]
    return tuple(name for term in hypothesis.terms for name in term), bitset(covered)


def check_against_brute_force(problem):
    result = best_fit(problem)
    assert (result.exact, result.gap, result.all_ties) == (True, 0, True)
    assert sorted(effect(problem, h) for h in result.hypotheses) == optimum(problem)[1]
    predicted = result.predict(problem)
    assert bitset(predicted) == effect(problem, result.hypothesis)[1]
    assert result.errors == (predicted != problem.labels).sum()
    for term in (term for h in result.hypotheses for term in h.terms):
        for attribute, constraint in term.conditions:
            some = frozenset(v for v in domain(attribute) if admits(attribute, constraint, v))
            assert some in concepts(attribute, problem.language.sets)


@settings(max_examples=200)
@given(problems())
def test_no_conjunction_is_better(problem):
    check_against_brute_force(problem)


@settings(max_examples=200)
@given(problems(most_rows=20))
def test_branch_and_bound_needs_no_good_start(problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "greedy_conjunctions", lambda *_: [])
        check_against_brute_force(problem)


@settings(max_examples=60)
@given(problems())
def test_weights_count_exactly(problem):
    weights = np.random.default_rng(0).choice([0.1, 0.2, 0.3, 2], len(problem.labels))
    check_against_brute_force(replace(problem, weights=weights))


@settings(max_examples=100)
@given(problems(most_rows=30))
def test_the_gap_holds_the_optimum(problem):
    (least, _), _ = optimum(problem)
    for budget in (0, 3e5, 1e6):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(limits, "BEST_FIT_STEPS", budget)
            result = best_fit(problem)
        assert result.errors - result.gap <= least <= result.errors
        assert not result.exact or result.errors == least


@settings(max_examples=50)
@given(problems())
def test_the_order_of_examples_does_not_matter(problem):
    backwards = problem.take(np.arange(len(problem.labels))[::-1])
    assert best_fit(backwards).hypotheses == best_fit(problem).hypotheses


def noisy_rectangle(size, attributes, flipped):
    points = np.random.default_rng(1).random((size, attributes)).round(3)
    labels = (abs(points[:, :2] - 0.5) < 0.3).all(axis=1)
    labels[:flipped] ^= True
    return problem_of([Real(f"x{i}") for i in range(attributes)], points, labels)


def test_a_noisy_rectangle_is_found_exactly():
    result = best_fit(noisy_rectangle(400, 2, flipped=20))
    assert result.exact
    assert 15 <= result.errors <= 20
    for span in result.hypothesis.values():
        assert (span["min"], span["max"]) == pytest.approx((0.2, 0.8), abs=0.03)


def test_past_the_budget_the_answer_is_marked(monkeypatch):
    monkeypatch.setattr(limits, "BEST_FIT_STEPS", 3e7)
    result = best_fit(noisy_rectangle(1000, 10, flipped=150))
    assert not result.exact
    assert 0 < result.gap <= result.errors <= 165


def test_the_empty_concept_can_be_best():
    flag = Nominal("flag", values=("on", "off"))
    result = best_fit(problem_of([flag], [["on"]] * 3, [1, 0, 0]))
    assert (result.hypothesis, result.errors) == (NOTHING, 1)


def test_other_languages_are_sent_to_rules():
    problem = replace(noisy_rectangle(5, 2, 0), language=Dnf(terms=2))
    with pytest.raises(induce.InduceError, match="use the learner `rules`"):
        best_fit(problem)


def test_the_command_prints_the_errors(cli, tmp_path):
    table = tmp_path / "runs.csv"
    table.write_text("os,fails\n" + "mac,yes\n" * 3 + "mac,no\n" + "bsd,no\n" * 2)
    found = json.loads(cli("learn", table, "--learner", "best-fit", "--json").out)
    assert (found["hypothesis"], found["errors"], found["consistent"]) == ({"os": "mac"}, 1, False)


def test_an_empty_column_does_not_win(cli):
    result = induce.learn(induce.load(FAULTS / "gaps_best_fit.csv"), "best-fit")
    assert (str(result.hypothesis), result.misclassified) == ("member = gold", [9, 18])
    assert result.classify({"locker": "L1"}).verdict == "negative"
    assert "member is unknown" in str(result.explain({"locker": "L1"}))


def test_ties_are_shown_and_the_first_predicts(cli):
    text = cli("learn", FAULTS / "tie.csv", "--learner", "best-fit").out
    assert "a tie of 2\n  wind = high\n  sky = clear\n" in text
    assert "The first one predicts" in text
    result = induce.learn(induce.load(FAULTS / "tie.csv"), "best-fit")
    assert result.classify({"wind": "high", "sky": "grey"}).verdict == "positive"


def test_too_many_ties_are_marked(cli, monkeypatch):
    monkeypatch.setattr(limits, "BEST_FIT_TIES", 1)
    result = induce.learn(induce.load(FAULTS / "tie.csv"), "best-fit")
    assert (len(result.hypotheses), result.exact, result.all_ties) == (1, True, False)
