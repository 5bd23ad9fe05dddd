"""A diagnosis that makes its own runs finds planted causes."""

import itertools
import random

import pytest

import induce
from induce.diagnosis.investigation import Investigation
from induce.errors import InduceError
from planted import admitted, meets, problem_of, random_term

SIZES = (3, 2, 4, 2, 2)
EVERY = [*itertools.product(*map(range, SIZES))]


def numbers(instance):
    return tuple(int(value[1:]) for value in instance.values())


def failing(result):
    causes = [admitted(cause.conjunction, SIZES) for cause in result.causes]
    return {run for run in EVERY if meets(causes, run)}


@pytest.mark.parametrize("seed", range(12))
def test_planted_causes_are_found_whatever_is_invalid(seed):
    draw = random.Random(seed)
    truth = [random_term(SIZES, draw, draw.randint(2, 3)) for _ in range(seed % 4)]
    declared, hidden = ([random_term(SIZES, draw, 2)] * (seed % 3 == n) for n in (1, 2))
    made = []

    def run(instance):
        made.append(numbers(instance))
        return None if meets(hidden, made[-1]) else meets(truth, made[-1])

    result = induce.diagnose(
        problem_of(SIZES, ordered={2} if seed > 7 else (), invalid=declared), run
    )
    valid = {run for run in EVERY if not meets(declared + hidden, run)}
    assert failing(result) & valid == {run for run in valid if meets(truth, run)}
    assert (result.strength, result.questions, result.ran) == (3, [], len(made))
    assert all(cause.settled for cause in result.causes)
    assert not any(meets(declared, run) for run in made)
    assert [admitted(term, SIZES) for term in result.invalid] == hidden
    assert len(made) < 70


@pytest.mark.parametrize(("sizes", "strength", "fewest"), [((3,) * 4, 2, 9), ((4, 3, 3, 2), 3, 36)])
def test_a_sweep_is_a_smallest_covering_array(sizes, strength, fewest):
    made = []
    induce.diagnose(problem_of(sizes), lambda x: bool(made.append(numbers(x))), strength=strength)
    assert len(made) == fewest
    for some in itertools.combinations(range(len(sizes)), strength):
        seen = {tuple(run[i] for i in some) for run in made}
        assert seen == {*itertools.product(*(range(sizes[i]) for i in some))}


@pytest.mark.parametrize("wrong", [{3}, {3, 4}, {2, 9, 15}])
def test_flaky_results_are_outvoted(wrong):
    truth, count = [{0: {1}, 3: {0}, 4: {1}}], itertools.count(1)
    result = induce.diagnose(
        problem_of(SIZES), lambda x: meets(truth, numbers(x)) != (next(count) in wrong)
    )
    assert failing(result) == {run for run in EVERY if meets(truth, run)}


def test_after_a_flaky_run_no_length_of_cause_is_said_to_be_ruled_out(cli, tmp_path):
    rows = [
        f"a{a},b{b},c{c},d{(a + b + c) % 2},pass" for a, b, c in itertools.product((0, 1), repeat=3)
    ]
    for flaky in ([], ["a0,b0,c0,d0,fail"]):
        (path := tmp_path / "runs.csv").write_text("\n".join(["a,b,c,d,result", *rows * 3, *flaky]))
        assert ("may hide a cause of any length" in cli("diagnose", path).out) == bool(flaky)


def test_one_short_cause_is_preferred_to_two_that_fit_a_few_runs():
    runs = {"+": "11110011 11111010 11100101"}
    runs["-"] = "01101110 00011000 10111001 01111001 11011101 00001010 11011011"
    lines = (f"{s} v{', v'.join(run)}\n" for s, some in runs.items() for run in some.split())
    settings = "".join(f"s{i}: v0, v1\n" for i in range(8))
    text = f"concept c\nattributes {{\n{settings}}}\nexamples {{\n{''.join(lines)}}}"
    (cause,) = induce.diagnose(induce.parse(text), next=0).causes
    assert str(cause.conjunction) == "s0 = v1 and s1 = v1 and s2 = v1"


def test_a_threshold_in_a_declared_range_is_bisected():
    problem = induce.parse("concept c\nattributes {\nheap: integer 1..5000\ngc: g1, zgc\n}")
    result = induce.diagnose(problem, lambda x: x["heap"] > 3_210 and x["gc"] == "zgc")
    assert [(str(c.conjunction), c.settled) for c in result.causes] == [
        ("heap >= 3211 and gc = zgc", True)
    ]
    assert result.ran < 50
    assert result.strength == 0  # most numbers have not been run


def test_the_background_rules_runs_out_and_lends_its_conditions():
    background = """background {
      impossible(X) :- value(X, s0, v0), value(X, s1, v0).
      alike(X) :- value(X, s3, V), value(X, s4, V).
    }
    """
    made = []

    def run(instance):
        made.append(numbers(instance))
        return instance["s3"] == instance["s4"]

    for conditions, expected in (("", 2), ("conditions alike", 1)):
        result = induce.diagnose(problem_of(SIZES, more=background + conditions), run)
        assert (len(result.causes), result.strength) == (expected, 3)
    assert str(result.causes[0].conjunction) == "alike"
    assert not any(run[:2] == (0, 0) for run in made)


def test_batches_have_no_twins_and_reach_the_same_end():
    truth, search = [{0: {2}, 1: {1}}, {2: {3}, 4: {0}}], Investigation(problem_of(SIZES))
    while batch := search.ask(4):
        assert len({numbers(run.instance) for run in batch}) == len(batch)
        for run in reversed(batch):
            search.tell(run, meets(truth, numbers(run.instance)))
    assert failing(search.diagnosis()) == {run for run in EVERY if meets(truth, run)}
    assert len(search.causes) == 2
    assert search.ran < 70


def test_only_listed_runs_are_made_and_the_limit_holds():
    listed = [{f"s{i}": f"v{v}" for i, v in enumerate(run)} for run in EVERY[::3]]
    made = []
    result = induce.diagnose(
        problem_of(SIZES), lambda x: bool(made.append(x)), candidates=listed, limit=7
    )
    assert (result.ran, len(result.questions)) == (7, 1)
    assert all(run in listed for run in made)


def test_an_exit_status_is_no_outcome():
    with pytest.raises(InduceError, match="not the outcome of a run"):
        induce.diagnose(problem_of(SIZES), lambda _: 1)
