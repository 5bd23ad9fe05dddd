import csv
import io
import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.naive_bayes import BernoulliNB

import induce
from induce.estimators import VersionSpaceClassifier
from induce.learners.validation import splits, wilson

ROOT = Path(__file__).parents[1]
ROWS = [
    {"os": os, "tls": tls, "db": db, "cores": cores}
    for os, tls, db, cores in product(["linux", "mac", "bsd"], ["on", "off"], "ab", [1, 2, 4, 8])
]
LABELS = [row["os"] == "mac" and row["cores"] > 1 for row in ROWS]
RUNS = induce.from_data(ROWS, LABELS)


@pytest.fixture
def table(tmp_path):
    lines = [",".join(map(str, [*row.values(), y])) for row, y in zip(ROWS, LABELS, strict=True)]
    (path := tmp_path / "$a_{runs$.csv").write_text("\n".join(["os,tls,db,cores,fails", *lines]))
    return path


def untimed(comparison):
    return [t._replace(train_seconds=0, test_seconds=0) for t in comparison.trials]


def test_folds_are_stratified_and_test_every_example_once():
    found = list(splits(RUNS, 3, 2, seed=0))
    for split in found:
        assert sorted([*split.train, *split.test]) == list(range(48))
        assert RUNS.labels[split.test].sum() == 4
    assert sorted(np.concatenate([split.test for split in found[:3]])) == list(range(48))
    assert set(found[0].test) != set(found[3].test)


def test_the_seed_decides_and_the_order_of_the_examples_does_not():
    def run(problem, seed):
        return untimed(induce.compare(problem, "find-s,tree", folds=3, curve=[4], seed=seed))

    assert run(RUNS, 1) == run(induce.from_data(ROWS[::-1], LABELS[::-1]), 1) != run(RUNS, 2)


def test_the_measures_are_those_of_a_count_by_hand():
    found = induce.compare(RUNS, ["version-space"], folds=4, curve=[6]).curves["version-space"][0]
    truth, answers = [], []
    for split in splits(RUNS, 4, 1, seed=0):
        space = induce.learn(RUNS.take(split.train[:6]))
        truth += [LABELS[row] for row in split.test]
        answers += [space.classify(ROWS[row]) for row in split.test]
    guesses = [answer.vote > 0.5 for answer in answers]
    assert found.accuracy == pytest.approx(accuracy_score(truth, guesses))
    assert found.precision == pytest.approx(precision_score(truth, guesses))
    assert found.recall == pytest.approx(recall_score(truth, guesses))
    assert 0 < found.decided == np.mean([answer.verdict != "doubt" for answer in answers]) < 1
    assert (found.decided_accuracy, found.collapse_rate) == (1, 0)


def test_wilsons_interval_and_repeats_do_not_narrow_it():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    found = induce.compare(RUNS, "rote", repeats=3).scores["rote"]
    assert (found.accuracy_low, found.accuracy_high) == wilson(0.75, 48)


def test_a_score_that_would_divide_by_zero_is_undefined(cli, table):
    options = ["compare", table, "--learners", "rote"]
    (record,) = csv.DictReader(io.StringIO(cli(*options, "--csv").out))
    assert (record["precision"], record["decided_accuracy"]) == ("", "")
    assert (record["recall"], record["failure"]) == ("0.0", "")
    assert json.loads(cli(*options, "--json").out)["scores"][0]["precision"] is None
    assert cli(*options).out.count("undefined") == 2


def test_collapses_sizes_and_options():
    noisy = induce.from_data(ROWS, [*LABELS[:-1], True])
    learners = {
        "strict": "version-space",
        "tolerant": "version-space:tolerate=1",
        "estimator": VersionSpaceClassifier(tolerate=1),
        "stump": "tree:max_depth=1",
    }
    scores = induce.compare(noisy, learners, folds=4).scores
    assert [each.collapse_rate for each in scores.values()] == [0.75, 0, 0, 0]
    assert scores["tolerant"][1:11] == scores["estimator"][1:11]
    assert scores["stump"].size == 1


def test_any_classifier_joins_whatever_the_columns_hold():
    rows = [row | {"cores": None, "db": None} if i % 7 == 0 else row for i, row in enumerate(ROWS)]
    problem = induce.from_data(rows, [row["os"] for row in ROWS])
    learners = [BernoulliNB(), RandomForestClassifier(5), "logistic", "neighbours", "rules"]
    scores = induce.compare(problem, learners, folds=2).scores.values()
    assert all(each.accuracy > 0.8 and each.precision is None for each in scores)


@pytest.mark.parametrize("name", ["flats", "grandparent"])
def test_backgrounds_and_clauses(name):
    problem = induce.load(ROOT / "examples" / f"{name}.concept")
    found = induce.compare(problem, "version-space", folds=4).scores["version-space"]
    assert (found.failed, found.collapse_rate) == (0, 0) and found.size > 1


def test_a_learner_that_refuses_is_reported_beside_the_rest(cli, table):
    outcome = cli(
        "compare", table, "--learners", "enumeration,logistic", "--sizes", 1, "--folds", 2
    )
    assert outcome.status == 0
    assert "* enumeration failed in 2 of 2 fits: this learner would have to list" in outcome.out
    assert "* logistic failed in 2 of 2 fits on the curve" in outcome.out


def test_processes_and_a_cluster_give_what_one_process_does():
    from distributed import LocalCluster

    def run(**where):
        learners = "version-space,version-space:tolerate=1,rules,tree"
        return untimed(induce.compare(RUNS, learners, folds=3, curve=[5], **where))

    alone = run()
    assert run(jobs=2) == alone
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=1, **options) as cluster:
        assert run(scheduler=cluster.scheduler_address) == alone
        assert cluster.scheduler.n_tasks > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learners": LinearRegression()}, "not a classifier"),
        ({"learners": 5}, "a name or a scikit-learn classifier"),
        ({"curve": 5}, "a list of sizes"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(induce.InduceError, match=message):
        induce.compare(RUNS, **options)


def test_a_terminal_gets_a_progress_bar(cli, table, monkeypatch):
    monkeypatch.setattr("induce.progress._QUIET_SECONDS", -1)
    assert cli("compare", table, "--learners", "rote").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "1/10" in cli("compare", table, "--learners", "rote").err


def test_plots(cli, table, tmp_path):
    comparison = induce.compare(RUNS, "find-s,rote", folds=2, curve=[2, 8])
    line = comparison.plot().axes[0].lines[0]
    assert list(line.get_ydata()) == [point.accuracy for point in comparison.curves["find-s"]]
    file = tmp_path / "scores.svg"
    assert cli("compare", table, "--learners", "rote,enumeration", "--plot", file).status == 0
    assert "$a_{runs$" in file.read_text() and "undefined" in file.read_text()


def test_a_missing_library_is_named(cli, table, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = cli("compare", table, "--plot", tmp_path / "a.png")
    assert (outcome.status, outcome.out) == (2, "") and "matplotlib" in outcome.err


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--learners", "tre"], 2, "did you mean `tree`"),
        (["--learners", "rote,rote"], 2, "named twice"),
        (["--learners", ","], 2, "no learners"),
        (["--learners", "rules:penalty"], 2, "has no value"),
        (["--learners", "tree:depth=2"], 2, "did you mean `max_depth`"),
        (["--learners", "tree:max_depth=x"], 2, "must be an int"),
        (["--learners", "rules:penalti=1"], 2, "no option `penalti`"),
        (["--learners", "rules:penalty=x"], 2, "`penalty` takes"),
        (["--learners", "version-space:threshold=x", "--label", "os"], 2, "from 0 to 1"),
        (["--learners", "find-s:language=dfn"], 2, "dfn"),
        (["--folds", "49"], 2, "from 2 to 48"),
        (["--sizes", "44"], 2, "from 1 to 43"),
        (["--jobs", "0"], 2, "number of jobs"),
        (["--plot", "a.txt"], 2, "no name for a plot"),
        (["--repeats", "1000000"], 3, "the limit is"),
    ],
)
def test_bad_options(cli, table, options, status, message):
    outcome = cli("compare", table, *options)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


@pytest.mark.parametrize("curve", [False, [2, 8]])
def test_a_plot_has_no_empty_panel_and_a_learner_keeps_its_colour(curve):
    def drawn(learners):
        panels = induce.compare(RUNS, learners, folds=2, curve=curve).plot().axes
        first = panels[0]
        colour = first.lines[-1].get_color() if curve else first.patches[-1].get_facecolor()
        return {axes.get_title("left") for axes in panels}, colour

    (alone, colour), (beside, same) = drawn("rules"), drawn("rote,rules")
    assert colour == same
    assert len(alone) == 4 and "Share decided" in beside - alone
    assert "Collapse rate" not in beside


def test_a_collapse_among_several_classes_is_explained():
    problem = induce.from_data([{"x": x} for x in (1, 2, 3, 4)] * 4, [*"abac"] * 4)
    found = induce.compare(problem, "version-space", folds=2)
    assert found.scores["version-space"].collapse_rate == 1
    assert "collapsed if even one class is" in repr(found)
    assert "one class" not in repr(induce.compare(problem, "rules", folds=2))
