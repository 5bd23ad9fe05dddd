"""Several classes, each learned against the rest."""

from pathlib import Path

import pytest

import induce
from induce.registry import LEARNERS

TOYS = Path(__file__).parents[1] / "examples" / "toys.concept"
LIGHTS = """
concept lights
attributes {
  colour: red, amber, green
  blinks: no, yes
}
classes stop, wait, go
examples {
  stop: red, no
  wait: amber, no
  go: green, no
}
"""


def learned(text, **options):
    return induce.learn(induce.parse(text), **options)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_gives_each_example_its_class(learner):
    options = {"penalty": 0} if learner == "rules" else {}
    result = learned(LIGHTS, learner=learner, **options)
    answers = [result.classify([colour, "no"]).prediction for colour in ("red", "amber", "green")]
    assert (answers, result.as_dict()["errors"]) == (["stop", "wait", "go"], 0)


def test_the_highest_vote_decides_what_no_class_claims():
    answer = learned(LIGHTS).classify(["red", "yes"])
    assert (answer.prediction, answer.confidence, list(answer.claims)) == ("stop", 0.5, [])


@pytest.mark.parametrize(("threshold", "prediction"), [(0.5, "stop"), (0.6, None)])
def test_a_threshold_sends_doubtful_cases_to_a_person(threshold, prediction):
    assert learned(LIGHTS, threshold=threshold).classify(["red", "yes"]).prediction == prediction


def test_an_instance_that_two_classes_claim_is_in_doubt():
    text = """
    concept overlap
    attributes {
      a: x, y, z
      b: x, y, z
    }
    classes row, column, neither
    examples {
      row: x, y
      row: x, z
      column: y, x
      column: z, x
      neither: z, z
    }
    """
    answer = learned(text).classify(["x", "x"])
    assert (answer.prediction, list(answer.claims)) == (None, ["row", "column"])


def test_a_class_that_collapses_loses_all_its_examples():
    result = learned(LIGHTS + "examples { stop: green, yes }")
    assert (result.results["stop"].status, result.errors) == ("collapsed", 2)


def test_a_class_has_its_own_language():
    results = induce.learn(induce.load(TOYS)).results
    families = {name: result.problem.language.family for name, result in results.items()}
    assert families == {"ball": "conjunctive", "block": "conjunctive", "other": "dnf"}


def test_leaving_the_votes_out_changes_no_prediction(cli, tmp_path):
    (tmp_path / "new.csv").write_text("shape,size\negg,large\n")
    assert cli("classify", TOYS, tmp_path / "new.csv", "--no-votes").out.endswith("large,other\n")
