"""Causes from a table, and what a diagnosis claims, against a brute force."""

import itertools
import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce.documents.causes import ruled_out
from induce.errors import InduceError
from induce.model.instances import encode
from planted import admitted, meets, problem_of, random_term


def subsets(size, ordered):
    if ordered:
        return [set(range(a, b)) for a in range(size) for b in range(a + 1, size + 1)]
    return [set(c) for n in range(size) for c in itertools.combinations(range(size), n + 1)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_every_claim_holds_by_brute_force(seed):
    draw = random.Random(seed)
    sizes = [draw.choice([2, 2, 3]) for _ in range(3)] + [draw.choice([2, 4])]
    ordered = {3} if draw.random() < 0.5 else set()
    truth = [random_term(sizes, draw, draw.randint(1, 3)) for _ in range(draw.randint(1, 2))]
    invalid = [random_term(sizes, draw, 2) for _ in range(draw.randint(0, 2))]
    possible = [run for run in itertools.product(*map(range, sizes)) if not meets(invalid, run)]
    listed = draw.random() < 0.4
    possible = draw.sample(possible, len(possible) * 3 // 4) if listed else possible
    runs = draw.sample(possible, draw.randint(1, len(possible)))
    passes = [run for run in runs if not meets(truth, run)]
    problem = problem_of(sizes, [(r, meets(truth, r)) for r in runs], ordered, invalid)
    candidates = [[f"v{v}" for v in run] for run in possible] if listed else None
    result = induce.diagnose(problem, candidates=candidates, next=2)

    causes = [admitted(cause.conjunction, sizes) for cause in result.causes]
    free = [run for run in possible if not meets(causes, run)]
    assert result.unexplained == [
        n for n, run in enumerate(runs, 1) if run not in passes and not meets(causes, run)
    ]

    def known(size):
        return all(
            any(all(run[i] == other[i] for i in some) for other in passes)
            for some in itertools.combinations(range(4), size)
            for run in free
        )

    assert result.strength == max([0, *filter(known, (1, 2, 3))])
    for question in result.questions:
        assert tuple(int(v[1:]) for v in question.instance.values()) in possible

    choices = [subsets(size, i in ordered) for i, size in enumerate(sizes)]
    for cause, term in zip(result.causes, causes, strict=True):
        inside = [run for run in runs if meets([term], run)]
        assert (cause.runs, cause.failures) == (len(inside), len({*inside} - {*passes}))
        if cause.failures < cause.runs:
            continue
        others = [other for other in causes if other is not term]
        own = [run for run in inside if not meets(others, run)]
        telling = [run for run in possible if not meets(others, run)]

        def is_rival(rival, term=term, own=own, telling=telling):
            return (
                all(meets([rival], run) for run in own)
                and not any(meets([rival], run) for run in passes)
                and any(meets([rival], run) != meets([term], run) for run in telling)
            )

        every = (dict(enumerate(values)) for values in itertools.product(*choices))
        assert cause.settled == (not any(map(is_rival, every)))
        assert all(is_rival(admitted(rival, sizes)) for rival in cause.rivals)
        for i in term:
            shorter = {j: term[j] for j in term if j != i}
            assert any(meets([shorter], run) for run in passes)


def diagnosed(rows, fails, **options):
    """Diagnose a list of mappings. `fails` gives True, False or a message for each."""
    outcomes = [*map(fails, rows)]
    problem = induce.from_data(rows, ["fail" if o else "pass" for o in outcomes], positive="fail")
    if any(isinstance(outcome, str) for outcome in outcomes):
        messages = np.array([o if isinstance(o, str) else "" for o in outcomes], object)
        problem = type(problem)(**{**vars(problem.take(range(len(rows)))), "messages": messages})
    return induce.diagnose(problem, **options)


def texts(result):
    return sorted(str(cause.conjunction) for cause in result.causes)


def random_rows(count, seed=0):
    draw = random.Random(seed)
    values = {"os": "linux mac win bsd", "db": "pg my lite", "tls": "on off", "cc": "gcc clang icc"}
    values |= {"gc": "g1 zgc", "jit": "c1 c2", "log": "info debug"}
    return [{k: draw.choice(v.split()) for k, v in values.items()} for _ in range(count)]


def test_four_clean_runs_give_a_cause_that_is_not_settled():
    (cause,) = induce.diagnose(induce.load("examples/build_matrix.concept")).causes
    assert (cause.conjunction, cause.settled) == ({"db": "pg"}, False)
    assert {"db": "pg", "tls": "off"} in cause.rivals


def test_rare_intermittent_and_set_valued_causes_stand_out_from_stray_failures():
    draw = random.Random(1)

    def fails(r):
        rare = (r["os"], r["db"], r["cc"], r["gc"]) == ("bsd", "lite", "icc", "zgc")
        flaky = r["db"] == "my" and r["jit"] == "c2" and draw.random() < 0.4
        return rare or flaky or (r["os"] in ("mac", "win") and r["tls"] == "off")

    result = diagnosed(random_rows(3_000), lambda r: fails(r) or draw.random() < 0.01)
    assert texts(result) == [
        "db = my and jit = c2",
        "os = bsd and db = lite and cc = icc and gc = zgc",
        "os in {mac, win} and tls = off",
    ]
    assert 5 < len(result.unexplained) < 40


@pytest.mark.parametrize("count", [100, 2_500])
def test_chance_failures_get_no_cause(count):
    draw = random.Random(2)
    assert diagnosed(random_rows(count), lambda _: draw.random() < 0.2).causes == []


def test_a_threshold_on_a_number_is_found_between_its_neighbours():
    draw = random.Random(3)
    rows = [row | {"heap": draw.randrange(10_000)} for row in random_rows(600)]
    result = diagnosed(rows, lambda r: r["heap"] >= 7_300 and r["gc"] == "zgc")
    least = min(r["heap"] for r in rows if r["heap"] >= 7_300 and r["gc"] == "zgc")
    assert texts(result) == [f"gc = zgc and heap >= {least}"]


def test_messages_tell_causes_apart_but_their_details_do_not():
    def fails(r):
        if r["db"] == "pg":
            return (
                f"KeyError: '{r['os']}' at line {len(r['cc'])}" if r["tls"] == "on" else "timeout"
            )
        return False

    result = diagnosed(random_rows(120), fails)
    assert texts(result) == ["db = pg and tls = off", "db = pg and tls = on"]
    assert sorted(cause.message[:8] for cause in result.causes) == ["KeyError", "timeout"]


def test_a_kind_of_failure_brings_out_a_cause_that_noise_would_hide():
    def fails(r, draw):
        rare = (r["os"], r["db"], r["tls"]) == ("win", "my", "on")
        return "timeout" if rare else "lost the network" if draw.random() < 0.3 else False

    rows, blind, draw = random_rows(150, 4), random.Random(0), random.Random(0)
    assert diagnosed(rows, lambda r: bool(fails(r, blind))).causes == []
    assert texts(diagnosed(rows, lambda r: fails(r, draw))) == ["os = win and db = my and tls = on"]


def test_when_every_run_fails_nothing_is_ruled_out():
    result = induce.diagnose(problem_of([2, 2], [((0, 0), True), ((1, 1), True)]))
    assert texts(result) == ["anything"]
    assert "nothing tells the settings apart" in ruled_out(result)


def test_the_next_run_avoids_pairs_that_the_table_never_has():
    rows = [r for r in random_rows(400) if (r["os"], r["cc"]) != ("win", "gcc")]
    result = diagnosed(rows[:200], lambda r: r["db"] == "pg", next=2, strength=5)
    assert len(result.questions) == 2
    assert all((q.instance["os"], q.instance["cc"]) != ("win", "gcc") for q in result.questions)
    assert result.strength == 1


def test_the_learner_predicts_explains_exports_and_pickles():
    result = induce.learn(induce.load("examples/two_faults.csv"), "causes")
    run = {"os": "windows", "compiler": "gcc", "db": "mysql", "tls": "on", "cache": "on"}
    assert result.classify(run).verdict == "positive"
    assert result.classify(run | {"cache": "off"}).verdict == "negative"
    assert result.explain(run).as_dict()["for"] == [{"os": "windows", "cache": "on"}]
    assert "'windows'" in induce.export_text(result, "sql")
    assert pickle.loads(pickle.dumps(result)).as_dict() == result.as_dict()
    assert result.answers(encode(result.problem, [run | {"os": None}])).labels.tolist() == [0]


def test_a_comparison_scores_causes_on_outcomes_of_several_kinds():
    comparison = induce.compare(induce.load("examples/ci_runs.csv"), ["causes"], folds=2)
    assert comparison.as_dict()["scores"][0]["accuracy"] > 0.8


def test_an_intermittent_cause_gives_way_to_the_exact_ones_within_it():
    truth = [{i: {1} for i in line} for line in [(0, 4, 8), (2, 4, 6), (1, 4, 7), (3, 4, 5)]]
    runs = [(run, meets(truth, run)) for run in itertools.product((0, 1), repeat=9)]
    result = induce.diagnose(problem_of([2] * 9, runs * 5), strength=0)
    assert [(cause.runs, cause.failures) for cause in result.causes] == [(320, 320)] * 4


def test_of_values_that_always_go_together_the_first_is_blamed():
    rows = [row | {"shell": "pwsh" if row["os"] == "win" else "sh"} for row in random_rows(60)]
    (cause,) = diagnosed(rows, lambda r: r["os"] == "win").causes
    assert (cause.conjunction, cause.rivals[0]) == ({"os": "win"}, {"shell": "pwsh"})


@pytest.mark.parametrize("options", [{"strength": -1}, {"limit": 1.5}, {"next": "2"}, {"run": "x"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(InduceError, match=next(iter(options))):
        induce.diagnose(problem_of([2, 2]), **options)
