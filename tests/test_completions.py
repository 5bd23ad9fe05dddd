"""Conditions are completed together with the values that they read, as a brute force does it."""

import random
import sqlite3
import subprocess
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest

import induce
from induce import limits

SIZES, COLOURS = (1, 2, 3), ("red", "blue")
HEADER = """concept c
language %s
attributes {
  size: integer 1..3
  colour: red, blue
}
conditions odd, special
background {
  odd(X) :- value(X, size, S), S mod 2 =:= 1.
  special(X) :- value(X, size, 2), value(X, colour, red) ; value(X, size, 3).
}
examples {
%s
}
"""
ROWS = [*product((*SIZES, None), (*COLOURS, None))]
INSTANCES = frozenset(product(SIZES, COLOURS))
ODD = {x for x in INSTANCES if x[0] % 2}
SPECIAL = {(2, "red"), (3, "red"), (3, "blue")}
CONJUNCTIONS = [
    {(s, c) for s, c in odd & special if low <= s <= high and colour in (None, c)}
    for low, high in combinations_with_replacement(SIZES, 2)
    for colour in (None, *COLOURS)
    for odd, special in product((INSTANCES, ODD), (INSTANCES, SPECIAL))
]
HYPOTHESES = {
    "conjunctive": [set(), *CONJUNCTIONS],
    "dnf terms=2": [a | b for a, b in combinations_with_replacement([set(), *CONJUNCTIONS], 2)],
}


def completions(row):
    return {x for x in INSTANCES if all(a in (None, b) for a, b in zip(row, x, strict=True))}


def case(language, seed):
    """Return a random problem, the extensions of its members, and each row's verdict."""
    chance = random.Random(seed)
    examples = [(row, chance.random() < 0.45) for row in chance.choices(ROWS, k=2 + seed % 6)]
    lines = (f"{'-+'[label]} {s or '?'}, {c or '?'}" for (s, c), label in examples)
    members = [
        h
        for h in HYPOTHESES[language]
        if all(completions(row) & h if label else completions(row) - h for row, label in examples)
    ]

    def verdict(row):
        said = {x in h for h in members for x in completions(row)}
        return ("negative", "positive")[said.pop()] if len(said) == 1 else "doubt"

    return induce.parse(HEADER % (language, "\n".join(lines))), members, [*map(verdict, ROWS)]


@pytest.mark.parametrize(
    "learner", ["version-space", "candidate-elimination", "list-then-eliminate"]
)
@pytest.mark.parametrize("seed", range(10))
def test_conjunctions_agree_with_a_brute_force(learner, seed):
    problem, members, verdicts = case("conjunctive", seed)
    result = induce.learn(problem, learner)
    assert result.collapsed == (not members)
    answers = [result.classify(list(row)) for row in ROWS]
    assert [answer.verdict for answer in answers] == verdicts
    if members:
        assert result.size == len(members)
        shares = [sum(completions(row) <= h for h in members) / len(members) for row in ROWS]
        assert [answer.vote for answer in answers] == pytest.approx(shares)


@pytest.mark.parametrize("seed", range(10))
def test_disjunctions_agree_with_a_brute_force(seed):
    problem, members, verdicts = case("dnf terms=2", seed)
    result = induce.learn(problem)
    assert result.collapsed == (not members)
    assert [result.classify(list(row)).verdict for row in ROWS] == verdicts


@pytest.mark.parametrize(("language", "seed"), [*product(HYPOTHESES, range(1, 4))])
def test_exports_agree_with_a_brute_force(language, seed, tmp_path):
    problem, _, verdicts = case(language, seed)
    result = induce.learn(problem)
    query = f"SELECT {induce.export_text(result, 'sql')} FROM (SELECT ? AS size, ? AS colour)"
    database = sqlite3.connect(":memory:")
    assert [database.execute(query, row).fetchone()[0] for row in ROWS] == verdicts
    database.close()
    (path := tmp_path / "c.pl").write_text(induce.export_text(result, "prolog"), "utf-8")
    goal = (
        "forall((member(S, [1, 2, 3, ?]), member(C, [red, blue, ?])),"
        "(classify([size=S, colour=C], A), writeln(A)))"
    )
    done = subprocess.run(["swipl", "-g", goal, "-t", "halt", path], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (verdicts, "")


@pytest.fixture
def contradiction():
    return induce.load(Path(__file__).parent / "cases" / "faults" / "joint_filling.concept")


def test_a_positive_whose_every_completion_is_negative_collapses_the_space(contradiction):
    assert induce.learn(contradiction).status == "collapsed"


@pytest.mark.parametrize("learner", ["find-s", "enumeration", "simplest", "best-fit"])
def test_no_learner_claims_to_fit_it(learner, contradiction):
    assert induce.learn(contradiction, learner).errors != 0


def test_no_count_is_given_where_the_completions_are_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "COMPLETIONS", 2)
    result = induce.learn(induce.parse(HEADER % ("conjunctive", "+ ?, red")))
    assert (result.size, result.classify([1, "red"]).vote) == (None, None)


@pytest.mark.parametrize("domain", ["real 1..10", "integer 1..5000"])
@pytest.mark.parametrize("examples", ["+ ?\n- 1\n- 10", "+ 1\n- ?"])
def test_no_fit_is_claimed_that_could_not_be_checked(domain, examples, cli, tmp_path):
    (path := tmp_path / "c.concept").write_text(
        f"concept c\nattributes {{ price: {domain} }}\nconditions cheap\n"
        f"background {{ cheap(X) :- value(X, price, P), P < 3. }}\nexamples {{\n{examples}\n}}\n"
    )
    number = 1 if examples.startswith("+ ?") else 2
    for learner in "version-space", "simplest":
        out = cli("learn", path, "--learner", learner).out
        assert "may fit" in out
        assert f"missing values of example {number} can suit the conditions" in out
    result = induce.learn(induce.load(path))
    assert (result.size, result.classify([5]).vote) == (None, None)
    assert result.as_dict()["unchecked"] == [number]


def test_too_many_completions_are_refused(contradiction, monkeypatch):
    monkeypatch.setattr(limits, "COMPLETED_CELLS", 10)
    with pytest.raises(induce.LimitError, match="too many completions"):
        _ = induce.learn(contradiction).status
