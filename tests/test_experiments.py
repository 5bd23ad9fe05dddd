"""Each script in examples/experiments makes a claim in its first line. Here it is checked."""

import runpy
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "examples" / "experiments"


@pytest.fixture
def run(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return lambda name, **options: runpy.run_path(str(FOLDER / f"{name}.py"))["run"](**options)


def test_bias_orders_the_learners_by_what_they_classify(run):
    records = run("bias")
    for rote, space, find_s in zip(records[::3], records[1::3], records[2::3], strict=True):
        assert rote["classified"] < space["classified"] < find_s["classified"] == 1
        assert rote["wrong"] == space["wrong"] == 0 < find_s["wrong"]


def test_there_is_no_free_lunch(run):
    records = run("no_free_lunch")
    assert [record["all targets"] for record in records] == [Fraction(1, 2)] * 4
    assert all(record["the rest"] < 0.5 < record["conjunctions"] for record in records)


def test_the_pac_bound_holds(run):
    records = run("pac", trials=60)
    assert [record["examples"] for record in records] == [88, 176, 351]
    for record in records:
        assert record["share above epsilon"] <= record["allowed"]
        assert 0 < record["mean error"] < record["epsilon"] / 2


def test_order_changes_the_cost_but_not_the_result(run):
    for cheap, dear in pairwise(run("order")):
        assert (cheap["S"], cheap["G"]) == (dear["S"], dear["G"])
        assert cheap["hypotheses handled"] < dear["hypotheses handled"]


def test_under_any_noise_the_simpler_model_wins(run):
    clean, *noisy = run("noise")
    assert (clean["collapsed"], clean["simple"], len(noisy)) == (0, 1, 3)
    for record in noisy:
        assert record["collapsed"] == 1
        assert record["simple"] > record["complex"]
        assert record["simple size"] < record["complex size"]


def test_bias_gives_way_to_variance(run):
    smallest, *middle, largest = records = run("variance")
    assert all(r["error"] == pytest.approx(r["bias²"] + r["variance"]) for r in records)
    assert all(a["conditions"] <= b["conditions"] for a, b in pairwise(records))
    assert smallest["bias²"] > largest["bias²"] and smallest["variance"] < largest["variance"]
    assert min(r["error"] for r in middle) < min(smallest["error"], largest["error"]) / 2


def test_asking_beats_random_examples(run):
    for record in run("asking", trials=3):
        assert (
            record["asking"] == 9 < record["random, mean"]
        )  # one for each attribute, and the first
