import json
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings

import induce
from induce import limits
from induce.model.attributes import UNSEEN
from induce.model.hypotheses import ANYTHING, NOTHING, length
from induce.model.kinds import Nominal, Real
from induce.model.languages import Dnf
from induce.rules import best_fit as module
from induce.rules.best_fit import best_fit
from rule_problems import admits, problem_of, problems, values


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
            (label or free) if row[attribute] is None else row[attribute] in some
            for row, label in zip(values(problem), problem.labels, strict=True)
        ]
        found.add((sum(1 << i for i, flag in enumerate(kept) if flag), not free))
    return found


def least_cost(problem):
    positive = sum(int(label) << i for i, label in enumerate(problem.labels))
    costs = [(positive.bit_count(), 0)]
    for choice in product(*(effects(problem, a) for a in problem.attributes)):
        covered, conditions = -1, sum(used for _, used in choice)
        for kept, _ in choice:
            covered &= kept
        if problem.language.max is None or conditions <= problem.language.max:
            costs.append(((covered ^ positive).bit_count(), conditions))
    return min(costs)


def check_against_brute_force(problem):
    result = best_fit(problem)
    assert (result.exact, result.gap) == (True, 0)
    assert (result.errors, length(result.hypothesis)) == least_cost(problem)
    for term in result.hypothesis.terms:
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
        patch.setattr(module, "greedy_conjunctions", lambda *_: [ANYTHING])
        check_against_brute_force(problem)


@settings(max_examples=100)
@given(problems(most_rows=30))
def test_the_gap_holds_the_optimum(problem):
    least, _ = least_cost(problem)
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
    assert best_fit(backwards).hypothesis == best_fit(problem).hypothesis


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


def test_the_report_counts_the_examples_that_fit_only_by_their_gaps(cli, tmp_path):
    (table := tmp_path / "runs.csv").write_text(
        "os,fails\nmac,yes\nmac,yes\n?,yes\n?,no\nbsd,no\nmac,no\n"
    )
    text = cli("learn", table, "--learner", "best-fit").out
    assert "It gets 1 of 6 examples wrong" in text
    assert "the benefit of the doubt on 2 with unknown values" in text
