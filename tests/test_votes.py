"""An answer depends on its own query alone, and an interval is as good as it says."""

import random
from pathlib import Path

import numpy as np
import pytest

import induce
from induce import limits
from induce.model.instances import encode
from induce.version_space.counting import thinning
from induce.version_space.counting.formulas import Formulas
from induce.version_space.sat.space import SatVersionSpace
from test_scale import problem

FAULTS = Path(__file__).parent / "cases" / "faults"


def test_a_vote_is_the_same_in_a_batch_and_alone():
    space = induce.learn(induce.load(FAULTS / "vote_in_a_batch.concept"))
    rows = np.loadtxt(FAULTS / "vote_in_a_batch.csv", delimiter=",", skiprows=1).tolist()
    batch = [*space.answers(encode(space.problem, rows))]
    assert batch == [space.classify(row) for row in rows]
    assert (round(batch[0].vote, 3), batch[0].interval) == (0.914, None)


def test_an_earlier_query_changes_no_answer():
    result = induce.learn(induce.load(FAULTS / "earlier_query.concept"))
    before = result.classify([2, 20, "yes"])
    result.classify(["?", 2.5, "yes"])
    assert result.classify([2, 20, "yes"]) == before


def table(chance, values, width, negatives):
    """Rows by attribute name, of which the first is positive, and queries near that one."""
    rows = [{f"x{i}": chance.choice(values) for i in range(width)} for _ in range(negatives + 1)]
    queries = [rows[0] | dict(chance.sample([*row.items()], 2)) for row in rows[1:13]]
    return rows, [True] + [False] * negatives, queries


@pytest.mark.parametrize(
    ("values", "width", "options"),
    [
        ("ab", 24, {}),
        ([n / 64 for n in range(64)], 6, {}),
        ("abc", 16, {"tolerate": 1}),
        ("ab", 20, {"language": "conjunctive max=12"}),
    ],
)
def test_an_estimate_depends_on_no_other_query_and_no_order(values, width, options, monkeypatch):
    monkeypatch.setattr(limits, "VOTE_WORDS", 2**13, raising=False)
    monkeypatch.setattr(limits, "DIAGRAM_WORDS", 2**13)
    chance = random.Random(0)
    rows, labels, queries = table(chance, values, width, 30)
    space = induce.learn(induce.from_data(rows, labels, **options))
    batch = [*space.answers(encode(space.problem, queries))]
    assert any(answer.interval for answer in batch)
    names = chance.sample([*rows[0]], width)
    shuffled = [{name: row[name] for name in names} for row in rows[::-1]]
    other = induce.learn(induce.from_data(shuffled, labels[::-1], **options))
    assert [other.classify(query) for query in queries] == batch


@pytest.mark.parametrize(("values", "width"), [("ab", 18), (range(200), 5)])
def test_intervals_hold_the_exact_size_and_votes(values, width, monkeypatch):
    monkeypatch.setattr(thinning, "OPTIONS", 2)  # so that the longer chains are sampled too
    sizes, votes = [], []
    for seed in range(15):
        rows, labels, queries = table(random.Random(seed), values, width, 25)
        asked = induce.from_data(rows, labels)
        queries, exact = encode(asked, queries), induce.learn(asked)
        size, truth = exact.count.log2, exact.answers(queries).votes.share
        with monkeypatch.context() as patch:
            for name in ("DIAGRAM_WORDS", "VOTE_WORDS", "SIZE_WORDS"):
                patch.setattr(limits, name, 1)
            rough = induce.learn(asked)
            interval, found = rough.count.log2_interval, rough.answers(queries).votes
        sizes += [interval[0] <= size <= interval[1]] if interval else []
        votes += [*((found.low <= truth) & (truth <= found.high))[~np.isnan(found.low)]]
    assert len(sizes) > 5 and np.mean(sizes) >= 0.93
    assert len(votes) > 50 and np.mean(votes) >= 0.93


@pytest.mark.parametrize("domain", ["real", "real 0..9", "integer", "integer 0..9"])
@pytest.mark.parametrize("language", ["dnf terms=2", "dnf terms=3 max=1"])
def test_votes_from_one_diagram_equal_those_counted_for_each_query(domain, language):
    examples = [([0, 1], False), ([3, 4], True), ([5, 2], True), ([9, 9], False), (["?", 3], True)]
    space = SatVersionSpace(problem([domain] * 2, examples, language))
    beyond = [[-1, 3], [12, 2]] * (".." not in domain)
    rows = encode(space.problem, [[4, 3], [1, 8], [7, 2], [0, 5], [3, 9], *beyond])
    each = [Formulas(space.order, rows.take([row]))._vote for row in range(len(rows))]
    assert space.votes(rows).share == pytest.approx(each)


def test_formulas_that_cannot_be_counted_give_no_vote_and_still_a_question(monkeypatch):
    monkeypatch.setattr(limits, "FORMULAS", 1)
    examples = [("aab", True), ("bab", False), ("bba", True)]
    space = induce.learn(problem(["a, b"] * 3, examples, "dnf terms=2"))
    assert space.classify([*"aaa"])[:3] == ("doubt", None, None)
    questions = space.questions(2)
    assert [space.classify(each["instance"]).verdict for each in questions] == ["doubt"] * 2


def test_verdicts_that_are_within_the_limit_alone_are_so_together():
    chance = random.Random(0)
    rows = [[chance.choice("abc") for _ in range(6)] for _ in range(340)]
    examples = [(row, "a" in row[:2]) for row in rows[:40]]
    asked = problem(["a, b, c"] * 6, examples, "dnf terms=2")
    queries = encode(asked, rows[40:])
    found = SatVersionSpace(asked, budget=40_000).verdicts(queries)
    assert found.tolist() == SatVersionSpace(asked).verdicts(queries).tolist()


def test_formulas_vote_when_a_positive_is_at_the_end_of_the_range():
    examples = [([1, 1], True), ([3, 2], True), ([5, 5], False)]
    edge, near = (
        induce.learn(problem([domain] * 2, examples, "dnf terms=2")).classify([2, 3])
        for domain in ("real 1..5", "real 0.9999999..5")
    )
    assert edge.vote == pytest.approx(near.vote, abs=1e-5)
    assert 0 < edge.vote < 1
