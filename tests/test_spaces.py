"""Every way to a version space, in every language, against brute force."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import Case, cases, maximal, minimal

TRIES = int(os.environ.get("INDUCE_TRIES", 60))
FAMILIES = ["conjunctive", "dnf", "objects"]


def check(case, learner="version-space"):
    found = induce.learn(induce.parse(case.text()), learner).as_dict()
    members = case.members()
    concepts = set(members)
    assert found["status"] == {0: "collapsed", 1: "converged"}.get(len(concepts), "open")
    if not members:
        conflict = [number - 1 for number in found["conflict"]]
        assert not case.members(conflict)
        assert all(case.members([r for r in conflict if r != row]) for row in conflict)
        assert found["size"] == (None if case.family == "dnf" else 0)
        rows = range(len(case.examples))
        repairs = [row + 1 for row in rows if case.members([r for r in rows if r != row])]
        assert found["diagnosis"]["repairs"] == repairs
        assert {(q["verdict"], q["vote"]) for q in found["queries"]} <= {("doubt", None)}
        return
    assert found["size"] == (None if case.family == "dnf" else len(concepts))
    verdicts = (case.answer(members, instance)[0] for instance, _ in case.examples)
    wrong = [
        v == ("negative" if y else "positive")
        for v, (_, y) in zip(verdicts, case.examples, strict=True)
    ]
    assert found.get("mislabelled", []) == [row + 1 for row, flag in enumerate(wrong) if flag]
    if case.family != "unbiased":
        for name, extremes in (("S", minimal(concepts)), ("G", maximal(concepts))):
            listed = [case.meaning(member) for member in found[name]]
            assert len(set(listed)) == len(listed)
            assert set(listed) == extremes if found["complete"] else set(listed) <= extremes
    for query, answer in zip(case.queries, found["queries"], strict=True):
        verdict, vote = case.answer(members, query)
        assert answer["verdict"] == verdict
        assert "estimated" not in answer
        assert answer["vote"] == pytest.approx(float(vote), abs=1e-12)


@pytest.mark.parametrize("family", [*FAMILIES, "unbiased"])
@settings(max_examples=TRIES * 2)
@given(data=st.data())
def test_the_default_learner_agrees_with_brute_force(family, data):
    check(data.draw(cases(family)))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("learner", ["version-space", "candidate-elimination"])
@settings(max_examples=TRIES // 5)
@given(data=st.data())
def test_real_attributes_agree_with_brute_force(family, learner, data):
    case = data.draw(cases(family, tolerant=learner == "version-space", reals=True))
    if learner == "candidate-elimination":  # it refuses to complete a missing real
        case.examples = [(x, label) for x, label in case.examples if None not in x]
    space, members = induce.learn(induce.parse(case.text()), learner), case.members()
    found, complete = space.as_dict(), not any(None in x for x, _ in case.examples)
    assert found["status"] == {0: "collapsed", 1: "converged"}.get(len(set(members)), "open")
    if not members:
        conflict = [number - 1 for number in found["conflict"]]
        assert not case.members(conflict)
        assert all(case.members([r for r in conflict if r != row]) for row in conflict)
        return
    for name, extremes in (("S", minimal(members)), ("G", maximal(members))):
        listed = {case.meaning(member) for member in found[name]}
        if complete:  # else an end may lie anywhere, and the boundaries are infinite
            assert listed == extremes if found["complete"] else listed <= extremes
    for query, answer in zip(case.queries, found["queries"], strict=True):
        assert answer["verdict"] == case.answer(members, query)[0]
        measured = family == "conjunctive" and complete and None not in query and not case.most
        if measured and (vote := case.vote_by_volume(members, query)) is not None:
            assert answer["vote"] == pytest.approx(float(vote), abs=1e-9)


def test_unbiased_counts_each_of_two_examples_with_the_same_completions():
    examples = [((None, "a"), False), ((None, None), False)]
    check(Case(["a", "a"], examples, [("a", "a")], "unbiased", tolerate=1))


@settings(max_examples=TRIES * 3)
@given(cases(tolerant=False))
def test_conjunctions_without_tolerance_agree_with_brute_force(case):
    check(case)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=TRIES)
@given(data=st.data())
def test_candidate_elimination_agrees_with_brute_force(family, data):
    check(data.draw(cases(family, tolerant=False)), "candidate-elimination")


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=TRIES // 2)
@given(data=st.data())
def test_list_then_eliminate_agrees_with_brute_force(family, data):
    check(data.draw(cases(family)), "list-then-eliminate")


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=TRIES)
@given(data=st.data())
def test_a_trace_ends_at_the_boundaries_in_any_order(family, data):
    case = data.draw(cases(family, tolerant=False))
    case.examples = data.draw(st.permutations(case.examples))
    *_, last = induce.learn(induce.parse(case.text())).trace()
    members = case.members()
    for listed, extremes in ((last.S, minimal(members)), (last.G, maximal(members))):
        meanings = [case.meaning(member.as_json()) for member in listed]
        assert (set(meanings), len(meanings)) == (extremes, len(extremes))


@pytest.mark.parametrize("family", [*FAMILIES, "unbiased"])
@settings(max_examples=TRIES // 3)
@given(data=st.data())
def test_the_order_of_the_examples_does_not_matter(family, data):
    case = data.draw(cases(family))
    before = induce.learn(induce.parse(case.text())).as_dict()
    order = data.draw(st.permutations(range(len(case.examples))))
    case.examples = [case.examples[row] for row in order]
    after = induce.learn(induce.parse(case.text())).as_dict()
    if case.tolerate:
        after["mislabelled"] = sorted(order[number - 1] + 1 for number in after["mislabelled"])
    assert before == after or before["status"] == after["status"] == "collapsed"


@settings(max_examples=TRIES // 3)
@given(st.sampled_from(FAMILIES[:2]), st.integers(0, 1), st.randoms(use_true_random=False))
def test_wide_integer_ranges_agree_with_brute_force(family, tolerate, random):
    """Between two examples, many ends stand behind one option of a dial or one point of a grid."""
    top = 66 if family == "conjunctive" else 7
    low, high = sorted(random.sample(range(top + 1), 2))
    points = [(random.choice([None, *range(top + 1)]), random.choice("ab")) for _ in range(9)]
    examples = [(x, low <= (x[0] or 0) <= high) for x in points[: random.randrange(6)]]
    declarations = [f"integer 0..{top}", "a, b"]
    check(
        Case(declarations, examples, points[6:], family, 1 + (family == "dnf"), tolerate=tolerate)
    )


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=TRIES)
@given(data=st.data())
def test_single_hypotheses_agree_with_brute_force(family, data):
    case = data.draw(cases(family))
    problem, members = induce.parse(case.text()), case.members()
    simplest, first = (induce.learn(problem, name) for name in ("simplest", "enumeration"))
    if members:
        everything = induce.learn(problem, "list-then-eliminate").space.members
        assert case.meaning(simplest.as_dict()["hypothesis"]) in members
        assert case.meaning(first.as_dict()["hypothesis"]) in members
        assert sum(map(len, simplest.hypothesis.terms)) == min(
            sum(map(len, h.terms)) for h in everything
        )
    else:
        assert simplest.hypothesis is first.hypothesis is None
    case.tolerate = 0
    specific = minimal(case.members([i for i, (_, label) in enumerate(case.examples) if label]))
    found = induce.learn(problem, "find-s")
    assert {case.meaning(h.as_json()) for h in found.hypotheses} == specific
    assert found.consistent == bool(specific & set(case.members()))


@pytest.mark.parametrize("family", [*FAMILIES, "unbiased"])
@settings(max_examples=TRIES // 2)
@given(data=st.data())
def test_every_proof_checks_by_plain_deduction(family, data):
    case = data.draw(cases(family))
    members, space = case.members(), induce.learn(induce.parse(case.text()))
    for query in case.queries[:2] if members else []:
        proof = space.explain(case.parts(query) if family == "objects" else query).as_dict()
        filled = case.completions(query)
        if proof["verdict"] != "doubt":
            cited = case.members([number - 1 for number in proof["examples"]])
            assert case.answer(cited, query)[0] == proof["verdict"]
        for hypothesis in map(case.meaning, proof["for"]):
            assert hypothesis in members
            assert filled & hypothesis
        for hypothesis in map(case.meaning, proof["against"]):
            assert hypothesis in members
            assert filled - hypothesis
        assert proof["verdict"] != "doubt" or family == "unbiased" or proof["for"]
