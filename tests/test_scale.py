"""Large problems, real numbers, and what happens past a budget."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import induce
from brute import DECLARATIONS, Case, cases
from induce import limits
from induce.domains import nominal
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.instances import encode
from induce.version_space import candidate_elimination as textbook
from induce.version_space import clauses, specific
from induce.version_space.sat import guided, verdicts
from induce.version_space.sat.space import SatVersionSpace
from test_spaces import check


def problem(domains, examples, language="conjunctive", tolerate=0):
    attributes = [f"x{i}: {domain}" for i, domain in enumerate(domains)]
    rows = [f"{'-+'[label]} {', '.join(map(str, row))}" for row, label in examples]
    lines = ["concept c", "attributes {", *attributes, "}", "examples {", *rows, "}"]
    return induce.parse("\n".join(lines), language=language, tolerate=tolerate)


def haussler(width):
    order = random.Random(0).sample(range(width), width)
    pairs = [order[i : i + 2] for i in range(0, width, 2)]
    negatives = [(["f" if i in pair else "t" for i in range(width)], False) for pair in pairs]
    return problem(["t, f"] * width, [(["t"] * width, True), *negatives])


def test_nothing_waits_for_an_exponential_g():
    space = induce.learn(haussler(200))
    assert (space.size, space.count.exact) == (3**100, True)
    members, complete = space.boundary("general", 10)
    assert [len(member) for member in members] == [100] * 10
    assert not complete
    assert space.classify(["f"] + ["t"] * 199).vote == pytest.approx(1 / 3)
    assert len(induce.learn(space.problem, "simplest").hypothesis) == 100


def test_all_of_g_is_listed_on_request():
    members, complete = induce.learn(haussler(24)).boundary("general", 5000)
    assert (len(set(members)), complete) == (4096, True)


def test_a_partial_list_of_g_starts_with_the_short_members():
    chance = random.Random(3)
    negatives = [([chance.choice("tf") for _ in range(16)], False) for _ in range(30)]
    space = induce.learn(problem(["t, f"] * 16, [(["t"] * 16, True), *negatives]))
    everything, complete = space.boundary("general", 10_000)
    assert complete
    assert [*map(len, space.boundary("general", 20).members)] == [*map(len, everything[:20])]


def test_a_size_of_over_a_thousand_digits_is_given_as_a_logarithm():
    found = induce.learn(problem(["t, f"] * 12, [(["t"] * 12, True)], "unbiased")).as_dict()
    assert (found["size"], found["log2_size"]) == (None, 4095)


def test_past_the_budget_counts_and_votes_are_marked_estimates(monkeypatch):
    chance = random.Random(1)
    rows = [[chance.choice("tttf") for _ in range(34)] for _ in range(100)]
    hard = problem(["t, f"] * 34, [(["t"] * 34, True), *((row, False) for row in rows)])
    query = ["f"] * 2 + ["t"] * 32
    exact = induce.learn(hard)
    size, vote = exact.count.log2, exact.classify(query).vote
    monkeypatch.setattr(limits, "DIAGRAM_WORDS", 1000)
    rough = induce.learn(hard)
    assert exact.count.exact and not rough.count.exact
    assert rough.count.log2 == pytest.approx(size, abs=0.05)
    assert rough.count.log2_interval[0] < rough.count.log2 < rough.count.log2_interval[1]
    answer = rough.classify(query)
    assert answer.vote == pytest.approx(vote, abs=0.02)
    assert answer.as_json()["estimated"]


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects"])
@settings(max_examples=8)
@given(data=st.data())
def test_a_committee_holds_only_members(family, data):
    case = data.draw(cases(family))
    space, members = SatVersionSpace(induce.parse(case.text())), set(case.members())
    assert space.consistent() == bool(members)
    assert not members or {case.meaning(h.as_json()) for h in set(space.committee())} <= members


@pytest.mark.parametrize("sets", [False, True])
@pytest.mark.parametrize("tolerate", [0, 1])
def test_attributes_that_the_positives_leave_free_change_no_answer(sets, tolerate):
    positives = [((x, y, "a"), True) for x, y in ["aa", "ba", "ab", "bb", "aa"]]
    examples = [*positives, (("c", "a", "a"), False), (("a", "b", "b"), False)]
    queries = [*product("abc", "ab", "ab")]
    case = Case(["a, b, c", "a, b", "a, b"], examples, queries, sets=sets, most=2)
    case.tolerate = tolerate
    check(case)


def test_exponential_work_stops_with_a_limit_error():
    with pytest.raises(induce.LimitError):
        induce.learn(haussler(40), "list-then-eliminate")
    chance = random.Random(0)
    noise = [([chance.choice("tf") for _ in range(25)], chance.random() < 0.5) for _ in range(90)]
    with pytest.raises(induce.LimitError):
        SatVersionSpace(problem(["t, f"] * 25, noise, "dnf terms=8"), budget=100).consistent()


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects"])
@settings(max_examples=50)
@given(data=st.data())
def test_the_shortcuts_for_large_tables_change_no_answer(family, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clauses, "_CLAUSE_BITS", data.draw(st.sampled_from([0, 150_000])))
        patch.setattr(clauses, "_FEW_ROWS", data.draw(st.sampled_from([0, 100])))
        patch.setattr(specific, "_FIRST_POSITIVES", 1)
        patch.setattr(guided, "_FIRST_CELLS", 0)
        patch.setattr(guided, "_FEWEST", 1)
        patch.setattr(verdicts, "_BATCH", 3)
        check(data.draw(cases(family)))


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects"])
@settings(max_examples=30)
@given(data=st.data())
def test_candidate_elimination_skips_only_examples_that_change_nothing(family, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(textbook, "_RUN", 1)
        check(data.draw(cases(family, tolerant=False)), "candidate-elimination")


@pytest.mark.parametrize("family", ["conjunctive", "dnf", "objects"])
@settings(max_examples=60)
@given(data=st.data())
def test_a_proof_for_a_box_gives_each_row_in_it_the_right_verdict(family, data):
    kinds = ("a, b, ...", "g(a, b), c", "a < b < c", "integer 0..3")
    case = data.draw(cases(family, kinds=kinds))
    assume(members := case.members())
    case.queries = [*product(*([None, *domain] for domain in case.domains * case.objects))][:150]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(verdicts, "_MANY", 0)
        patch.setattr(verdicts, "_BATCH", 5)
        patch.setattr(verdicts, "_IN_VIEW", 100)
        asked = induce.parse(case.text())
        found = SatVersionSpace(asked).verdicts(asked.queries)
    codes = {"negative": NEGATIVE, "positive": POSITIVE, "doubt": DOUBT}
    assert found.tolist() == [codes[case.answer(members, query)[0]] for query in case.queries]


@pytest.mark.parametrize("domain", ["real", "integer", "integer 0..999"])
@pytest.mark.parametrize(
    ("language", "tolerate"), [("conjunctive", 1), ("conjunctive max=2", 0), ("dnf terms=2", 0)]
)
def test_many_numbers_at_once_get_the_verdicts_of_one_at_a_time(domain, language, tolerate):
    chance = random.Random(0)
    points = [[chance.randrange(1_000) for _ in range(2)] for _ in range(260)]
    two = language.startswith("dnf")
    examples = [
        ([x if i % 20 else "?", y], (200 < x < 700 and y < 600) or (two and y > 850))
        for i, (x, y) in enumerate(points[:60])
    ]
    space = SatVersionSpace(problem([domain] * 2, examples, language, tolerate))
    rows = encode(space.problem, points[60:])
    found = space.verdicts(rows).tolist()
    assert set(found) == {NEGATIVE, POSITIVE, DOUBT}
    assert found[::4] == [space.verdicts(rows.take([i]))[0] for i in range(0, len(rows), 4)]


@pytest.mark.parametrize("family", ["conjunctive", "dnf"])
@settings(max_examples=60)
@given(data=st.data())
def test_a_few_values_stand_for_all_that_no_example_has(family, data):
    kinds = ("a, b", "a, b, c, d, e, f, g, h")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(DECLARATIONS, kinds[1], ([*"abcdefgh"], []))
        patch.setattr(nominal, "_SOLVER_VALUES", 2)
        patch.setattr(guided, "_FIRST_CELLS", 0)
        patch.setattr(guided, "_FEWEST", 1)
        check(data.draw(cases(family, kinds=kinds, sets=False)))


def volume(points, labels, query, tolerate, top):
    """Integrate over the corners of a rectangle: between whole numbers nothing changes."""
    cells = np.arange(top) + 0.5
    ends = [(a, b, 1 if a < b else Fraction(1, 2)) for a in cells for b in cells if a <= b]
    total = covering = 0
    for x0, x1, wide in ends:
        for y0, y1, tall in ends:
            inside = [x0 < x < x1 and y0 < y < y1 for x, y in [*points, query]]
            if sum(a != b for a, b in zip(inside, labels, strict=False)) <= tolerate:
                total, covering = total + wide * tall, covering + wide * tall * inside[-1]
    return covering / total if total else None


@settings(max_examples=60)
@given(st.randoms(use_true_random=False), st.integers(0, 1))
def test_votes_over_reals_are_shares_of_volume(chance, tolerate):
    query, *points = [
        (chance.randint(1, 5), chance.randint(1, 5)) for _ in range(chance.randint(1, 7))
    ]
    labels = [2 <= x <= 4 and y >= 3 for x, y in points]
    space = induce.learn(
        problem(["real 0..6"] * 2, zip(points, labels, strict=True), tolerate=tolerate)
    )
    assert (space.status, space.size) == ("open", None)
    assert space.classify(query).vote == pytest.approx(volume(points, labels, query, tolerate, 6))


@settings(max_examples=40)
@given(st.randoms(use_true_random=False), st.sampled_from(["real", "real -1..9", "integer"]))
def test_the_three_ways_agree_on_numbers_without_an_end(chance, domain):
    rows = [[chance.choice([*range(8), "?"]) for _ in range(2)] for _ in range(7)]
    examples = [([3, 4], True), *((row, chance.random() < 0.2) for row in rows[:4])]
    numbers = problem([domain] * 2, examples)
    queries = encode(numbers, [*rows[4:], [9, -1]])
    spaces = [
        induce.learn(numbers, name).space for name in ("version-space", "candidate-elimination")
    ]
    answers = [
        space.consistent()
        and (
            space.converged(),
            space.verdicts(queries).tolist(),
            [set(space.boundary(end, 99).members) for end in ("specific", "general")],
        )
        for space in [*spaces, SatVersionSpace(numbers)]
    ]
    assert answers[0] == answers[1] == answers[2]


def test_a_large_table_with_a_few_wrong_labels():
    points = np.random.default_rng(0).random((60_000, 3))
    labels = (points[:, 0] < 0.5) & (points[:, 1] > 0.3)
    points[:2], labels[:2] = [[0.2, 0.8, 0.5], [0.9, 0.1, 0.5]], [False, True]
    diagnosis = induce.learn(induce.from_data(points, labels)).as_dict()["diagnosis"]
    assert (diagnosis["repairs"], diagnosis["tolerate"]) == ([], 2)
    space = induce.learn(induce.from_data(points, labels, tolerate=2))
    assert [space.classify(x).verdict for x in points[:2].tolist()] == ["positive", "negative"]
