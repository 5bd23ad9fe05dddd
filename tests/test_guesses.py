"""What is guessed of a column holds for any number of rows, and spares ordinary data."""

import numpy as np
import pandas as pd
import pytest

import induce
from induce.estimators import VersionSpaceClassifier
from induce.model.values import as_decimals, as_text
from induce.read.table import read_instances
from induce.read.tables import delimited


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", ["007", "012"], "nominal"),
        ("x", [f"{i:05}" for i in range(1, 80)], "nominal"),
        ("x", [*map(str, range(100, 300)), " 099"], "nominal"),
        ("x", [f"{i:05}" for i in range(80)], "integer"),
        ("version", [f"{i}.{j}" for i in range(1, 9) for j in range(12)], "version"),
        ("x", [f"3.{i}" for i in range(15)], "version"),
        ("kernel", ["4.9", "4.19", "5.4", "5.10", "6.1"], "version"),
        ("x", ["0.9", "0.10"], "version"),
        ("ubuntu", ["22.04", "22.10"], "version"),
        ("rust", ["0.5", "0.25", "0.05"], "real"),
        ("x", ["3.9", "3.10", "3.20"], "real"),
        ("x", ["4.5", "4.10", "4.99"], "real"),
        ("x", ["1.9", "1.15", "7.5"], "real"),
        ("x", ["0.5", "0.10"], "real"),
        ("unit price", ["3.9", "3.10"], "real"),
    ],
)
def test_a_kind_depends_on_no_count_and_no_reader(name, cells, kind, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(f"{name},ok\n" + "".join(f"{c},no\n" for c in cells * 2))
    kinds = {induce.from_data({name: cells * 2}, [0, 0] * len(cells)).attributes[0].kind}
    for size in 0, 10**6:
        monkeypatch.setattr(delimited, "SMALL_BYTES", size)
        kinds.add(induce.load(tmp_path / "t.csv").attributes[0].kind)
    assert kinds == {kind}


def test_decimals_that_may_be_either_are_pointed_out():
    problem = induce.from_data({"sdk": ["1.9", "1.20"], "cost": ["1.9", "1.20"]}, [0, 1])
    (notice,) = problem.origin.notices
    assert "`1.9` and `1.20` in column `sdk` are read as numbers" in notice


def test_a_float32_is_one_number_in_a_frame_and_in_its_files(tmp_path):
    frame = pd.DataFrame({"load": np.array([0.1, 0.7, 0.3, 0.9], np.float32), "ok": [1, 1, 1, 0]})
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_csv(tmp_path / "t.csv", index=False)
    X, files = frame[["load"]], [tmp_path / "t.parquet", tmp_path / "t.csv"]
    for problem in induce.from_data(X, frame["ok"]), *map(induce.load, files):
        result = induce.learn(problem)
        assert repr(result.S) == "[0.1 <= load <= 0.7]"
        assert result.classify([X["load"][0]]).verdict == "positive"
        assert result.classify([X["load"][1]]).verdict == "positive"
        for file in files:
            assert read_instances(problem, file).columns[0].tolist() == [0.1, 0.7, 0.3, 0.9]
    fitted = VersionSpaceClassifier().fit(pd.read_csv(files[1])[["load"]], frame["ok"])
    assert fitted.predict_proba(X)[:, 1].tolist() == [1, 1, 1, 0]
    assert fitted.predict_proba(X.astype(float))[:, 1].tolist() == [1, 1, 1, 0]
    assert fitted.result_.classify([float(X["load"][1])]).verdict == "positive"
    widened = VersionSpaceClassifier().fit(X.astype(float), frame["ok"])
    assert widened.predict_proba(X)[:, 1].tolist() == [1, 1, 1, 0]
    categories = VersionSpaceClassifier().fit(X.astype("category"), [1, 0, 0, 0])
    assert categories.predict(X).tolist() == [1, 0, 0, 0]


def test_a_code_that_lost_its_zeros_is_no_new_value():
    fitted = VersionSpaceClassifier().fit({"code": ["007", "012"]}, [1, 0])
    for asked in 7, 7.0, "7":
        with pytest.raises(induce.InduceError, match="`7` in `code` is the code `007`"):
            fitted.predict({"code": [asked]})
    assert fitted.predict({"code": ["007", "008", "8"]}).tolist() == [1, 0, 0]


def test_a_column_named_s_is_no_serial_number():
    assert list(induce.from_data({"s": [1, 2, 3], "x": [*"aab"]}, [0, 0, 1]).positions) == [*"sx"]


def test_narrow_floats_widen_to_what_they_print_as():
    random = np.random.default_rng(0)
    anything = random.integers(0, 0x7F80_0000, 20_000, np.uint32).view(np.float32)
    powers = [2.0**n for n in range(-50, 30)] + [10.0**n for n in range(-15, 9)]
    usual = np.array([*random.normal(0, 50, 5_000).round(3), *powers, 0, np.nan], np.float32)
    for values in anything, usual, np.array([0.1, 3, np.inf], np.float16):
        expected = [float(as_text(value) or "nan") for value in values]
        np.testing.assert_array_equal(as_decimals(values), expected)


@pytest.mark.parametrize(
    ("name", "cells", "kept"),
    [
        ("time", [10, 20, 30, 45], True),
        ("duration", [2, 8, 2, 8], True),
        ("size", [12, 7, 31, 9], True),
        ("time", [12, 7, 31, 9], False),
        ("elapsed", [10, 20, 10, 20], False),
    ],
)
def test_a_time_that_was_chosen_is_a_setting(name, cells, kept):
    problem = induce.from_data({"oven": [*"abab"], name: cells}, ["pass", "fail"] * 2)
    assert (name in problem.positions) == kept


@pytest.mark.parametrize(
    ("labels", "options", "examples"),
    [
        ("running failed running", {}, 3),
        ("running failed stopped", {"positive": "failed"}, 3),
        ("ok stale ok", {"positive": "ok"}, 3),
        ("approved pending error", {}, 3),
        ("info warning error", {"positive": "error"}, 3),
        ("ok running failed", {}, 2),
        ("ok running ok", {"positive": "failed"}, 2),
        ("failed cancelled failed", {}, 2),
    ],
)
def test_a_state_is_a_label_like_any_other(labels, options, examples):
    assert len(induce.from_data({"x": [*"abc"]}, labels.split(), **options).labels) == examples


@pytest.mark.parametrize(("positives", "specific"), [(1, "[host = h0]"), (2, "[anything]")])
def test_many_words_give_the_same_s_as_few(positives, specific):
    for count in 5, 1_500:
        hosts = {"host": [f"h{i}" for i in range(count)]}
        labels = [1] * positives + [None] * (count - positives)
        assert repr(induce.learn(induce.from_data(hosts, labels, nominal="host")).S) == specific


def test_classes_that_differ_in_an_inner_capital_stay_apart(tmp_path, recwarn):
    (tmp_path / "t.csv").write_text("x,vowel\n1,hid\n2,hId\n3,had\n")
    frame = induce.from_data({"x": [1, 2, 3]}, ["hid", "hId", "had"])
    assert frame.classes == induce.load(tmp_path / "t.csv").classes == ("hId", "had", "hid")
    assert not recwarn


def test_a_merge_in_memory_warns():
    with pytest.warns(UserWarning, match="read `Cat` as `cat`"):
        assert induce.from_data({"x": [1, 2, 3]}, ["cat", "Cat", "dog"]).classes == ("cat", "dog")
    with pytest.warns(UserWarning, match="column `os`: read `Mac` as `mac`"):
        VersionSpaceClassifier().fit({"os": ["mac", "Mac", "bsd"]}, [1, 1, 0])
