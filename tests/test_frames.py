"""Data in memory, from whichever library."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import induce
from induce import InduceError
from induce.read.frames import distinct_values, frame_problem, frame_rows
from test_tables import values

pytestmark = pytest.mark.filterwarnings("ignore:.*recode them:UserWarning", "error::RuntimeWarning")

DATA = {
    "os": ["mac", "Mac", None, " mac"],
    "cores": [1, 2, 3, 4],
    "size": [0.5, None, 0.5, 2.0],
    "tls": [True, False, True, True],
    "py": ["3.10", "3.1", "3.9", "3.9"],
}
EXPECTED = DATA | {"os": ["mac", "mac", None, "mac"], "tls": ["true", "false", "true", "true"]}
LABELS = ["yes", "no", "no", "yes"]
NAMED = {
    "pandas": pd.DataFrame,
    "objects": lambda data: pd.DataFrame(data, dtype=object),
    "nullable": lambda data: pd.DataFrame(data).convert_dtypes(),
    "category": lambda data: pd.DataFrame(data).astype({"os": "category", "py": "category"}),
    "polars": pl.DataFrame,
    "polars categories": lambda data: pl.DataFrame(data).cast({"os": pl.Categorical}),
    "arrow": pa.table,
    "chunks": lambda data: pa.Table.from_batches(pa.table(data).to_batches(3)),
    "columns": dict,
    "mappings": lambda data: pa.table(data).to_pylist(),
}


@pytest.mark.parametrize("copies", [1, 600])
@pytest.mark.parametrize("make", NAMED.values(), ids=NAMED)
def test_every_kind_of_frame_gives_the_same_problem(make, copies):
    frame = make({name: cells * copies for name, cells in DATA.items()})
    problem = frame_problem(frame, LABELS * copies)
    assert values(problem) == {name: cells * copies for name, cells in EXPECTED.items()}
    assert [a.kind for a in problem.attributes[:3]] == ["nominal", "integer", "real"]
    assert problem.attributes[0].values == ("mac",)
    for read, learned in zip(
        frame_rows(problem, frame).columns, problem.examples.columns, strict=True
    ):
        np.testing.assert_array_equal(read, learned, strict=True)


@pytest.mark.parametrize("make", [list, np.array, pd.DataFrame, lambda r: np.array(r, object)])
def test_columns_without_names_are_numbered_from_zero(make):
    problem = frame_problem(make([["a", "1"], ["b", "?"]] * 1500), [1, 0] * 1500)
    assert values(problem) == {"x0": ["a", "b"] * 1500, "x1": ["1", None] * 1500}


@pytest.mark.parametrize("kinds", [1, 128, 129, 5_000])
def test_a_long_column_in_which_every_word_is_an_object_of_its_own(kinds):
    words = [None if i % 997 == 5 else f"é{i % kinds}" for i in range(6_001)]
    for cells in (words, [word or "é0" for word in words]):
        problem = frame_problem({"w": np.array(cells, object)}, [0] * len(cells))
        assert values(problem) == {"w": cells}


def test_options_name_or_number_the_columns():
    problem = frame_problem(DATA, LABELS, nominal=1, numeric="py", ignore=["os", "size", "tls"])
    assert values(problem) == {"cores": ["1", "2", "3", "4"], "py": [3.1, 3.1, 3.9, 3.9]}


def test_long_integers_are_not_rounded():
    problem = frame_problem(np.array([[2**53 + 1], [2**53]]), [1, 0])
    assert problem.attributes[0].values == (str(2**53), str(2**53 + 1))


def test_unused_categories_are_not_values():
    frame = pd.DataFrame({"os": pd.Categorical(["mac", "bsd"], ["mac", "aix", "bsd"])})
    assert frame_problem(frame, [1, 0]).attributes[0].values == ("bsd", "mac")


@pytest.mark.parametrize(
    ("labels", "options", "classes", "expected"),
    [
        (np.array([True, False, True]), {}, ("false", "true"), [1, 0, 1]),
        (pd.Series([1.0, 0.0, 1.0]), {"positive": 0}, ("1", "0"), [0, 1, 0]),
        (["yes", "Yes", "no"], {}, ("no", "yes"), [1, 1, 0]),
        (pl.Series([10, 2, 3]), {}, ("2", "3", "10"), [2, 0, 1]),
        (["keep", None, "drop"], {"positive": "keep"}, ("drop", "keep"), [1, 0]),
        ([1, 1, 1], {"classes": [2, 1]}, ("2", "1"), [1, 1, 1]),
    ],
)
def test_labels(labels, options, classes, expected):
    problem = frame_problem([["a"], ["b"], ["c"]], labels, **options)
    assert (problem.classes, problem.labels.tolist()) == (classes, expected)


def test_new_rows_match_by_name_and_may_hold_new_values():
    problem = induce.from_data({"os": ["mac", "bsd"], "size": [1, 2]}, [1, 0])
    frame = pd.DataFrame({"extra": [0], "size": [2.5], "os": ["aix"]})
    assert frame_rows(problem, frame).cells(0) == [2, 2.5]
    assert frame_rows(problem, frame, only=[1]).cells(0) == [-1, 2.5]
    assert frame_rows(problem, [{"size": 1}]).cells(0) == [-1, 1]
    assert len(frame_rows(problem, frame.iloc[:0])) == len(frame_rows(problem, [])) == 0
    with pytest.raises(InduceError, match="no column for attribute `os`"):
        frame_rows(problem, [{"so": "mac", "size": 1}])


@pytest.mark.parametrize(
    ("instances", "labels", "words"),
    [
        (["a", "b"], [1, 0], "two dimensions"),
        (np.array(5), [1], "two dimensions"),
        ([["a"], ["b", "c"]], [1, 0], "row 1 has 2 values"),
        ([["a"], ["b"]], [1], "2 instances but 1 labels"),
        ([["a"], ["b"]], None, "the labels must be"),
        ([[{}], [{}]], [1, 0], "not words or numbers"),
        (np.array([[1.0], [np.inf]]), [1, 0], "`inf` is not a value .*, in row 1"),
    ],
)
def test_bad_data_gets_a_message(instances, labels, words):
    with pytest.raises(InduceError, match=words):
        frame_problem(instances, labels)


SIZES, ORDER = ["l", "s", "m", "l", None], ["s", "m", "l", "xl"]
RANKED = pd.Categorical(SIZES, ORDER, ordered=True)
ORDERED = {
    "pandas": pd.DataFrame({"size": RANKED}),
    "series": {"size": pd.Series(RANKED)},
    "polars": pl.DataFrame({"size": SIZES}, {"size": pl.Enum(ORDER)}),
    "arrow": pa.table({"size": pa.chunked_array([pa.array(RANKED[:2]), pa.array(RANKED[2:])])}),
    "arrow in pandas": pa.table({"size": pa.array(RANKED)}).to_pandas(types_mapper=pd.ArrowDtype),
}


@pytest.mark.parametrize("X", ORDERED.values(), ids=ORDERED)
def test_ordered_categories_keep_their_order(X):
    from induce.estimators import VersionSpaceClassifier

    labels = ["yes", "no", "yes", "yes", "yes"]
    problem = induce.from_data(X, labels)
    assert (problem.attributes[0].kind, problem.attributes[0].values) == ("ordered", tuple(ORDER))
    assert problem.examples.columns[0].tolist() == [2, 0, 1, 2, -1]
    assert repr(induce.learn(problem).G) == "[size >= m]"
    model = VersionSpaceClassifier().partial_fit(X, labels).partial_fit(X, labels)
    assert model.verdicts({"size": ORDER}).tolist() == ["no", "yes", "yes", None]
    assert induce.from_data(X, labels, nominal="size").attributes[0].kind == "nominal"


def test_chunks_with_different_orders_are_refused():
    chunks = [
        pa.array(pd.Categorical(["s"], order, ordered=True)) for order in (ORDER, ORDER[::-1])
    ]
    with pytest.raises(InduceError, match="do not agree on the order"):
        induce.from_data(pa.table({"size": pa.chunked_array(chunks)}), ["yes", "no"])


@pytest.mark.parametrize("odd", ["plain", "nul\0inside", "é\ud800", "", None, 7])
def test_a_long_column_of_separate_objects_keeps_every_value(odd):
    cells = [f"word{i % 3}" for i in range(5_000)] + [odd]
    distinct, codes = distinct_values(np.array(cells, object))
    assert [distinct[code] for code in codes] == cells
