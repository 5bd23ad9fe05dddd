"""The fitted form, and what reports say when nothing fits or a fit proves nothing."""

import csv
import io
import json
import re
import sqlite3
from contextlib import closing
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

import induce
from induce.cli.classify import rounded
from induce.documents.estimate import estimate
from induce.estimators import VersionSpaceClassifier
from induce.model.answers import Votes
from induce.registry import LEARNERS

ROOT = Path(__file__).parents[1]
FAULTS, EXAMPLES = ROOT / "tests" / "cases" / "faults", ROOT / "examples"
COLLAPSED_CLASS = FAULTS / "collapsed_class.csv"


def in_sqlite(result, column, values):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f'CREATE TABLE t ("{column}")')
        database.executemany("INSERT INTO t VALUES (?)", [[value] for value in values])
        query = f"SELECT {induce.export_text(result, 'sql')} FROM t"
        return [answer for (answer,) in database.execute(query)]


def noisy(count, noise, seed=0):
    """Return rows whose label is `a and b`, with a share of the labels turned over."""
    random = np.random.default_rng(seed)
    cells = random.integers(2, size=(count, 4))
    labels = (cells[:, 0] & cells[:, 1]) ^ (random.random(count) < noise)
    columns = dict(zip("abcd", np.where(cells.T, "on", "off").tolist(), strict=True))
    return columns, np.where(labels, "left", "stayed").tolist()


def saved(path, columns, labels):
    rows = zip(*columns.values(), labels, strict=True)
    path.write_text("\n".join(map(",".join, [(*columns, "fate"), *rows])) + "\n")
    return path


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "causes"])
def test_the_parts_of_a_result_have_the_examples_that_classify_gives_them(learner):
    problem = induce.load(EXAMPLES / "enjoy_sport.concept")
    result = induce.learn(problem, learner, **{"penalty": 0} if learner == "rules" else {})
    assert (result.collapsed, result.errors, result.misclassified) == (False, 0, [])
    assert result.predict(problem).tolist() == [1, 1, 0, 1]
    for part in result.parts:
        assert {*problem.labels[part.covered - 1]} == {part.label} and not len(part.wrong)
    assert bool(result.parts) == (learner != "rote")


def test_the_json_has_the_rows_of_each_rule():
    columns, labels = noisy(200, 0.1)
    result = induce.learn(induce.from_data(columns, labels, positive="left"), "rules")
    first, rest = result.as_dict()["parts"]
    both = [n + 1 for n in range(200) if columns["a"][n] == columns["b"][n] == "on"]
    assert (first["text"], first["class"], first["examples"]) == ("a = on and b = on", "left", both)
    assert first["misclassified"] == [n for n in both if labels[n - 1] == "stayed"]
    assert sorted(first["examples"] + rest["examples"]) == [*range(1, 201)]
    assert sorted(first["misclassified"] + rest["misclassified"]) == result.misclassified
    assert f"if a = on and b = on then left ({len(both)} covered" in repr(result)


def test_the_json_has_the_rows_of_each_clause():
    problem = induce.load(EXAMPLES / "trains.concept")
    (part,) = induce.learn(problem).as_dict()["parts"]
    assert (part["kind"], part["misclassified"]) == ("clause", [])
    assert part["examples"] == (np.flatnonzero(problem.positive) + 1).tolist()


def test_no_class_wins_because_another_has_collapsed(cli, tmp_path):
    (table := tmp_path / "sizes.csv").write_text("size\n3\n10\n19\n")
    _, out, err = cli("classify", COLLAPSED_CLASS, table)
    assert [row["prediction"] for row in csv.DictReader(io.StringIO(out))] == ["", "mid", ""]
    assert "no hypothesis fits the class `outer`" in err
    result = induce.learn(induce.load(COLLAPSED_CLASS))
    assert (result.status, result.conflict) == ("collapsed", [1, 3, 6])
    assert in_sqlite(result, "size", [3, 10, 19]) == [None, "mid", None]


@pytest.mark.parametrize(
    "command",
    [
        ["learn"],
        ["explain", "3"],
        ["next"],
        ["export", "--to", "sql"],
        ["export", "--to", "prolog"],
    ],
    ids=" ".join,
)
def test_every_command_reports_a_collapsed_class(cli, command):
    status, out, err = cli(command[0], COLLAPSED_CLASS, *command[1:])
    assert status == 0 and re.search("fits the class `?outer", out + err)


def test_on_iris_only_setosa_is_predicted_and_only_where_it_is_sure():
    flowers, species = load_iris(return_X_y=True)
    result = induce.learn(induce.from_data(flowers, species))
    assert [each.collapsed for each in result.results.values()] == [False, True, True]
    assert result.predict(result.problem).tolist() == [0] * 50 + [-1] * 100
    between = [5.5, 3.0, 2.9, 0.9]
    assert 0 < result.results["0"].classify(between).vote < 1 / 3
    assert result.classify(between).prediction is None
    model = VersionSpaceClassifier(on_collapse="majority").fit(flowers, species)
    assert model.collapsed_ and model.predict([between]).tolist() != [0]


def test_a_fit_that_needs_an_unseen_value_in_empty_cells_says_so(cli):
    table = FAULTS / "gaps_version_space.csv"
    out = cli("learn", table).out
    assert "No concept fits with the values that were seen" in out and "short rules" in out
    found = json.loads(cli("learn", table, "--json").out)
    assert found["needing_unseen"] == [1, 2, 6]
    assert "empty cells of examples 1, 2 and 6 hold a value seen nowhere" in found["assumption"]
    for command in (["classify", table, table], ["export", table, "--to", "sql"]):
        assert "examples 1, 2 and 6 only if their empty cells" in cli(*command).err
    assert "examples 1, 2 and 6" in cli("learn", table, "--learner", "simplest").out


def test_a_fit_that_a_missing_value_decides_names_its_examples(cli, tmp_path):
    (table := tmp_path / "t.csv").write_text("sky,fly\nclear,yes\n,yes\ngrey,no\n")
    out = cli("learn", table, "--learner", "find-s").out
    assert "It fits example 2 only if" in out and "seen nowhere" not in out


def test_simplest_shows_every_tied_hypothesis(cli):
    result = induce.learn(induce.load(FAULTS / "tie.csv"), "simplest")
    assert [*map(str, result.hypotheses)] == ["wind = high", "sky = clear"]
    assert result.classify(["high", "grey"]).verdict == "doubt"
    assert "a tie of 2" in cli("learn", FAULTS / "tie.csv", "--learner", "simplest").out
    wide = induce.from_data([["a"] * 30, ["b"] * 30], ["yes", "no"])
    assert len(induce.learn(wide, "simplest").hypotheses) == 30


@pytest.mark.parametrize(
    ("known", "other", "new"),
    [
        ("Paris", "PARIS", "Parys"),
        ("München", "MÜNCHEN", "Munchen"),
        ("ÉTÉ", "éTÉ", "ete"),
        ("Москва", "МОСКВА", "Масква"),
        ("Οδός", "ΟΔΌΣ", "Οδό"),
        ("абвгдежзийклмнопрстуфхцчшщъыьэюя", "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ", "абв"),
    ],
)
def test_sql_takes_no_other_letter_case_for_a_new_value(known, other, new):
    result = induce.learn(induce.from_data({"city": [known, "Rome"]}, ["yes", "no"]))
    assert in_sqlite(result, "city", [known, other, new]) == [
        "positive",
        "invalid city",
        "negative",
    ]


@pytest.mark.parametrize("name", ["Arger", "Ärger"])
def test_sql_notices_a_column_that_is_not_there(name):
    result = induce.learn(induce.from_data({name: ["much", "none"]}, ["yes", "no"]))
    assert in_sqlite(result, "other", ["much"]) == [f"invalid {name}"]


def test_an_estimate_is_written_with_few_digits_and_bounds_that_only_widen():
    share, low, high = (
        [0.9141592, 1 / 3, 1.23e-5],
        [0.88123, np.nan, 1.01e-5],
        [0.93777, np.nan, 2e-5],
    )
    found = rounded(Votes(*map(np.array, (share, low, high))))
    assert [part[0] for part in found] == [0.914, 0.881, 0.938]
    assert found.share[1] == 1 / 3
    assert 0 < found.low[2] <= 1.01e-5 and found.high[2] >= 2e-5


def test_a_table_that_nothing_fits_gets_rules_and_an_estimate(cli, tmp_path):
    table = saved(tmp_path / "noisy.csv", *noisy(400, 0.1))
    status, out, _ = cli("learn", table, "--positive", "left")
    assert status == 0 and re.search(r"example +line +label +a +b +c +d\n", out)
    assert out.index("No concept fits") < out.index("predictions") < out.index("a = on and b = on")
    low, high = re.search(r"Estimated accuracy.*interval (\d+)% to (\d+)%", out).groups()
    assert int(low) <= 90 <= int(high)
    assert not re.search(r"(?<!--)positive(?! `left`)|negative", out.replace(str(table), ""))
    found = json.loads(cli("learn", table, "--positive", "left", "--json").out)
    assert found["status"] == "collapsed" and "rules" not in found


def test_the_estimate_is_not_the_accuracy_on_the_rows_learned_from():
    random = np.random.default_rng(1)
    problem = induce.from_data(random.random((60, 20)), random.permutation(["yes", "no"] * 30))
    right, tested, _ = estimate(problem, "find-s")
    assert tested == 60 and right < 40


def test_a_large_table_is_tested_on_one_fold():
    problem = induce.from_data(*noisy(40_000, 0.1), positive="left")
    right, tested, trained = estimate(problem, "rules")
    assert (tested, trained) == (5_000, 20_000) and right / tested == pytest.approx(0.9, abs=0.02)


def test_two_collapsed_classes_get_one_diagnosis_with_its_rows(cli):
    out = cli("learn", FAULTS / "two_classes.csv").out
    assert out.count("contradict each other") == 1 and "Total empirical error" not in out
    assert re.search(r"1 +2 +flew +high +clear\n +2 +3 +fell +high +clear\n", out)
    assert "too few rows to estimate" in out


def test_a_trace_shows_the_textbooks_g_and_counts_the_rest(cli):
    out = cli("learn", FAULTS / "negative_first.csv", "--trace").out
    assert "G: wind = high\n     sky = clear\n     and 2 members that need a value not seen" in out
    assert "not in" not in out and "Example 1, no: low, grey" in out
    assert "S removed  the empty concept" in out


def test_a_step_that_changes_nothing_says_why(cli, tmp_path):
    (table := tmp_path / "t.csv").write_text("sky,fly\nclear,yes\nclear,yes\ngrey,no\ngrey,no\n")
    out = cli("learn", table, "--trace").out
    assert "No change: every member of S and G covers it already" in out
    assert "No change: no member of S or G covers it" in out


@pytest.mark.parametrize("seed", range(8))
def test_simplest_has_the_ties_that_a_brute_force_finds(seed):
    cells = np.random.default_rng(seed).integers(2, size=(7, 8))
    cells = cells[[True, *(cells[1:] != cells[0]).any(axis=1)]]
    same = cells[1:] == cells[0]  # the first row is the only positive one
    sizes = ([*combinations(range(8), size)] for size in range(1, 9))
    fitting = ([kept for kept in some if not same[:, kept].all(axis=1).any()] for some in sizes)
    expected = {tuple(f"x{at}" for at in kept) for kept in next(filter(None, fitting))}
    problem = induce.from_data(np.where(cells, "a", "b"), ["yes", *["no"] * len(same)])
    result = induce.learn(problem, "simplest")
    assert result.exact and {*map(tuple, result.hypotheses)} == expected
