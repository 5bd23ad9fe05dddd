"""Numbers with no declared range, between whole ones, and unknown."""

import numpy as np
import pytest

import induce

LANGUAGES = ["conjunctive", "dnf terms=1", "conjunctive max=1"]


def learned(domain, examples, more="", learner="version-space", **bias):
    rows = examples.replace(";", "\n")
    text = f"concept c\nattributes {{ x: {domain} }}\nexamples {{\n{rows}\n}}\n{more}\n"
    return induce.learn(induce.parse(text, **bias), learner)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("learner", ["version-space", "candidate-elimination"])
def test_a_fraction_among_whole_numbers_is_judged_as_a_real(language, learner):
    space = learned("integer", "+ 1; + 2; - 0; - 3", learner=learner, language=language)
    verdicts = [space.classify([x]).verdict for x in (0.5, 1.5, 2, 2.5, 3, 3.5)]
    assert verdicts == ["doubt", "positive", "positive", "doubt", "negative", "negative"]
    assert space.explain([3.5]).as_dict()["examples"] in ([1, 4], [2, 4])


@pytest.mark.parametrize("language", LANGUAGES[:2])
def test_all_numbers_beyond_the_examples_get_one_vote(language):
    space = learned("integer", "+ 2; - 5", language=language)
    assert [space.classify([x]).vote for x in (1, 0, -100)] == [0.5] * 3


@pytest.mark.parametrize(
    ("language", "examples", "query"),
    [("dnf terms=2", "+ 2; - 5", [1]), ("objects count=2", "+ (2) (3); - (5) (5)", [[1], [3]])],
)
def test_a_query_does_not_stretch_the_range_that_is_counted(language, examples, query):
    endless, declared = (
        learned(domain, examples, f"language {language}") for domain in ("integer", "integer 1..6")
    )
    assert endless.classify(query).vote == pytest.approx(declared.classify(query).vote)


def test_one_term_votes_on_the_reals_as_one_conjunction_does():
    votes = [learned("real", "- 1; - 3", language=x).classify([2]).vote for x in LANGUAGES[:2]]
    assert votes == pytest.approx([0.5, 0.5])


def test_g_has_no_invented_cut_points():
    space = learned("integer 0..100", "+ 0; + 100; - ?", language="dnf terms=2")
    assert space.boundary("general") == ([], False)


def test_s_over_the_reals_holds_only_points_when_the_positive_is_unknown():
    members, complete = learned("real", "+ ?; - 5").boundary("specific")
    assert ([str(member) for member in members], complete) == (["x = 4", "x = 6"], False)


def test_a_question_is_found_among_the_few_numbers_that_are_possible():
    rule = "background {\nimpossible(X) :- value(X, x, N), N mod 1000 > 0, N =\\= 413.\n}"
    questions = learned("integer 0..1000", "+ 0; - 1000", rule).questions()
    assert [question["instance"] for question in questions] == [{"x": 413}]


def test_objects_without_positives_at_scale():
    pairs = np.random.default_rng(0).integers(40, size=(6_000, 2)).tolist()
    examples = ";".join(f"- ({a}) ({b})" for a, b in pairs)
    space = learned("integer 0..40", examples, "language objects count=2")
    assert space.answers(space.problem.examples.take([0]), votes=False)[0].verdict == "negative"
