"""Worked cases with known answers, and the faults that other tools are known for."""

import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import induce

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
WORKED = sorted(path.stem for path in CASES.glob("*.json"))
SPACES = ["version-space", "candidate-elimination", "list-then-eliminate"]


def case(name):
    return induce.load(CASES / f"{name}.concept")


def unordered(hypotheses):
    return sorted(
        json.dumps(sorted(h, key=str) if isinstance(h, list) else h, sort_keys=True)
        for h in hypotheses
    )


def one_attribute(domain, positives, negatives, language="conjunctive"):
    rows = [f"+ {x}" for x in positives] + [f"- {x}" for x in negatives]
    lines = ["concept c", f"attributes {{ x: {domain} }}", f"language {language}"]
    return induce.parse("\n".join([*lines, "examples {", *rows, "}"]))


@pytest.mark.parametrize("learner", SPACES)
@pytest.mark.parametrize("name", WORKED)
def test_a_worked_case_gives_its_answer(name, learner):
    problem, expected = case(name), json.loads((CASES / f"{name}.json").read_text())
    if problem.tolerate and learner == "candidate-elimination":
        with pytest.raises(induce.InduceError, match="cannot tolerate"):
            induce.learn(problem, learner)
        return
    found = induce.learn(problem, learner).as_dict()
    for key in expected.keys() & {"status", "size"}:
        assert found[key] == expected[key]
    for key in expected.keys() & {"S", "G"}:
        assert unordered(found[key]) == unordered(expected[key])
    for answer, right in zip(found["queries"], expected["queries"], strict=True):
        assert {key: answer[key] for key in right} == right


@pytest.mark.parametrize("path", sorted((CASES / "tables").iterdir()), ids=lambda path: path.stem)
def test_a_table_as_people_save_it_gives_the_clean_answer(path):
    space = induce.learn(induce.load(path))
    assert (len(space.problem.labels), space.status, space.size) == (3, "open", 3)
    values = {"awkward_values": ["007", "None"], "zeros_and_ones": ["1", "0"]}
    assert list(space.S[0].values()) == values.get(path.stem, ["pg", "off"])
    assert len(space.G) == 2


def test_a_collapse_says_whether_examples_or_language_are_at_fault():
    clash, weak = (
        induce.learn(case(n)).as_dict() for n in ("contradiction", "red_circle_collapsed")
    )
    assert (clash["conflict"], clash["diagnosis"]["cause"]) == ([1, 3], "contradiction")
    assert clash["diagnosis"]["terms"] is None
    assert weak["conflict"] == [1, 3, 5]
    assert weak["diagnosis"] == {
        "cause": "language",
        "repairs": [1, 3, 5],
        "tolerate": 1,
        "terms": 2,
    }


def test_one_wrong_label_is_named_as_the_only_repair():
    found = induce.learn(replace(case("one_wrong_label"), tolerate=0)).as_dict()
    assert found["diagnosis"]["repairs"] == [4]


@pytest.mark.parametrize("learner", ["find-s", "simplest", "enumeration", "best-fit"])
def test_no_learner_passes_a_declared_limit(learner):
    result = induce.learn(case("length_limit"), learner)
    assert not result.consistent
    assert all(len(term) <= 1 for h in result.hypotheses for term in h.terms)


def test_numbers_are_not_symbols():
    space = induce.learn(one_attribute("integer 0..30", [12, 15, 19], [7, 26]))
    assert space.S == [{"x": {"min": 12, "max": 19}}]
    assert space.G == [{"x": {"min": 8, "max": 25}}]
    assert (space.size, space.classify([22]).vote) == (35, 20 / 35)


def test_a_bound_is_never_rounded():
    space = induce.learn(one_attribute("real", [-2.5, 0.30000000000000004], [0.31]))
    assert str(space.S[0]) == "-2.5 <= x <= 0.30000000000000004"
    assert json.loads(json.dumps(space.as_dict()))["G"] == [{"x": {"max": 0.31, "max_open": True}}]
    assert space.classify([0.30000000000000004]).verdict == "positive"
    assert space.classify([0.3000000000000001]).verdict == "doubt"
    assert space.classify([0.31]).verdict == "negative"


def test_values_named_like_markers_are_values():
    space = induce.learn(one_attribute('any, bottom, "?", None, other', ["any"], ['"?"']))
    assert space.S == space.G == [{"x": "any"}]
    assert space.classify(["bottom"]).verdict == "negative"


def test_an_open_domain_classifies_a_new_value():
    space = induce.learn(one_attribute("linux, mac, ...", ["linux"], ["mac"], "conjunctive sets"))
    assert space.G == [{"x": {"not": ["mac"]}}]
    assert space.classify(["bsd"]) == ("doubt", 0.5, None, None, None, None)


def test_problems_with_the_same_names_do_not_leak_into_each_other():
    first = induce.learn(one_attribute("g(a, b), c, d", ["a", "b"], []))
    second = induce.learn(one_attribute("g(a, c), b, d", ["a", "c"], []))
    assert (first.classify(["c"]).verdict, second.classify(["c"]).verdict) == ("doubt", "positive")


def test_only_the_boundaries_may_vote():
    space = induce.learn(case("enjoy_sport"), voters="boundaries")
    assert [query["vote"] for query in space.as_dict()["queries"]] == [1, 0, 2 / 3, 1 / 3]


def test_rote_answers_only_for_what_it_has_seen():
    rote = induce.learn(case("contradiction"), "rote")
    asked = [["milk", "iced"], ["tea", "hot"], ["soda", "hot"], ["milk", None]]
    assert [rote.classify(x).verdict for x in asked] == ["negative", "doubt", "doubt", "doubt"]
    assert rote.as_dict()["errors"] == 1


def test_unbiased_lists_instances_and_halves_the_vote():
    found = induce.learn(one_attribute("a, b, c", "a", "b", "unbiased"))
    assert (found.as_dict()["S"], found.as_dict()["G"]) == ([{"x": "a"}], {"not": [{"x": "b"}]})
    assert (found.size, found.classify(["c"]).vote) == (2, 0.5)


@pytest.mark.parametrize("name", ["enjoy_sport", "two_faults", "red_circle_collapsed"])
def test_a_result_pickles(name):
    space = induce.learn(case(name))
    assert pickle.loads(pickle.dumps(space)).as_dict() == space.as_dict()


def test_output_is_the_same_under_any_hash_seed():
    code = (
        "import sys; from induce.cli.main import main\n"
        "for path in sys.argv[1:]:\n"
        "    main(['learn', path, '--json']); main(['next', path, '--count=2'])"
    )
    paths = [CASES / f"{name}.concept" for name in ("two_faults", "unordered_pair", "value_sets")]
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code, *paths], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "012"
    }
    assert len(outputs) == 1


def test_in_an_unbiased_trace_each_example_joins_s_or_leaves_g():
    steps = [*induce.learn(induce.load(CASES / "red_circle.concept", language="unbiased")).trace()]
    problem = induce.load(CASES / "red_circle.concept")
    moved = [{move.boundary for move in step.moves} for step in steps[1:]]
    assert moved == [{"S"} if positive else {"G"} for positive in problem.positive]
    assert len(steps[-1].S[0].as_json()) == problem.positive.sum()
