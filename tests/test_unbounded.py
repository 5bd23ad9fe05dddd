"""S and G where numbers are missing, have no range, or have nothing between them."""

import math
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from brute import cases, minimal
from induce.model.instances import encode
from induce.version_space.sat import colouring
from induce.version_space.sat.space import SatVersionSpace
from test_scale import problem

WAYS = [
    ("version-space", "conjunctive"),
    ("version-space", "conjunctive max=1"),
    ("candidate-elimination", "conjunctive"),
]


@pytest.mark.parametrize("domain", ["integer", "real"])
@pytest.mark.parametrize(("learner", "language"), WAYS)
def test_g_leaves_out_ends_that_could_always_go_further(domain, learner, language):
    """`x0 <= 5` fits, but so do `x0 <= 6` and `x0 <= 7`."""
    examples = [([3, "a"], True), ([5, "a"], True), (["?", "b"], False)]
    space = induce.learn(problem([domain, "a, b"], examples, language), learner)
    found = space.as_dict()
    assert (found["G"], found["complete"]) == ([{"x1": "a"}], False)
    assert space.classify([99, "b"]).verdict == "doubt"


def test_s_lists_only_single_values_for_a_missing_integer():
    found = induce.learn(problem(["integer"], [(["?"], True)])).as_dict()
    assert all(member["x0"].get("min") == member["x0"].get("max") for member in found["S"])
    assert found["S"] and not found["complete"]


@pytest.mark.parametrize("learner", ["version-space", "candidate-elimination"])
def test_no_concept_lies_between_adjacent_floats(learner):
    examples = [([1.0], True), ([math.nextafter(1, 2)], False)]
    assert induce.learn(problem(["real 1..2"], examples), learner).status == "converged"


def test_find_s_gives_a_formula_when_a_positive_has_a_missing_real():
    examples = [(["?", "a"], True), ([2.5, "b"], True), ([5, "b"], False)]
    found = induce.learn(problem(["real", "a, b"], examples, "dnf terms=2"), "find-s")
    assert found.consistent and not found.exact
    terms = found.hypothesis.as_json()
    assert sorted(term["x1"] for term in terms) == ["a", "b"]
    assert all(term["x0"]["min"] == term["x0"]["max"] for term in terms)


def test_find_s_gives_objects_when_a_positive_has_a_missing_real():
    text = "concept c\nattributes {\nx: real\n}\nlanguage objects count=2\nexamples {\n+ (?) (1)\n}"
    found = induce.learn(induce.parse(text), "find-s")
    assert found.consistent
    assert all(term["x"]["min"] == term["x"]["max"] for term in found.hypothesis.as_json())


@pytest.mark.parametrize("family", ["dnf", "objects"])
@settings(max_examples=30)
@given(data=st.data())
def test_a_member_of_s_found_without_listing_s_is_one(family, data):
    case = data.draw(cases(family))
    if members := case.members():
        found = SatVersionSpace(induce.parse(case.text())).most_specific()
        assert case.meaning(found.as_json()) in minimal(members)


@settings(max_examples=40)
@given(
    st.randoms(use_true_random=True),
    st.sampled_from(["real", "integer 0..4"]),
    st.sampled_from(["0, 1, 2, 3, 4", "integer 0..4"]),
    st.sampled_from([[], ["?"]]),
)
def test_the_shortcuts_for_a_spare_term_change_no_verdict(chance, first, second, missing):
    cells = [*product([*range(5), *missing], repeat=2)]
    examples = [
        (x, x[0] != 0 and (x[1] != 4 or "," in second))
        for x in chance.sample(cells, chance.randint(4, 16))
    ]
    asked = problem([first, second], examples, "dnf terms=2")
    rows = encode(asked, cells)
    lazy = SatVersionSpace(asked, seed=[0])
    assert lazy.verdicts(rows).tolist() == SatVersionSpace(asked).verdicts(rows).tolist()


@pytest.mark.parametrize("seed", range(8))
def test_colouring_the_positives_gives_the_verdicts_of_the_solver(seed, monkeypatch):
    for name, value in {"_FEW_VALUES": 0, "_POSITIVES": 2, "_NEGATIVES": 2, "_JOINING": 2}.items():
        monkeypatch.setattr(colouring, name, value)
    chance, third = random.Random(seed), ["p", "q"] if seed % 2 else ["p"]
    cells = [*product(range(6), range(6), third)]
    examples = [
        (("?", *x[1:]) if seed > 3 and chance.random() < 0.1 else x, x[0] > 2 or x[1] > 3)
        for x in chance.sample(cells, 30)
    ]
    asked = problem(["integer 0..5", "integer 0..5", "p, q"], examples, "dnf terms=3")
    space = SatVersionSpace(asked)
    rows = encode(asked, [x for x in cells if x[0] > 2 or x[1] > 3])
    verdicts = space.verdicts(rows)
    positive, doubt = colouring.coloured(space.guided, rows)
    assert (verdicts[positive] == 1).all() and (verdicts[doubt] != 1).all()
    assert positive.any() and doubt.any()
    assert seed % 2 or seed > 3 or (positive | doubt).all()
