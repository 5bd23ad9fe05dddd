"""A table means the same in every format and frame, and a value in every type."""

import csv
import datetime as dt
import random
import uuid
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import induce
from induce import InduceError
from induce.read.frames import frame_rows
from induce.read.table import read_instances
from induce.read.tables import delimited
from test_tables import values

DAYS = [dt.date(2026, 5, day) for day in (1, 9, 20, 31)]
POOLS = {
    "os": ["linux", "Linux", "mac", "bsd"],
    "threads": [1, 2, 3, 8],
    "workers": [4, 8],
    "cache": [0, 1],
    "tls": [True, False],
    "load": [0.1, 2.5, -3.75, 7.0],
    "whole": [2.0, 5.0, 6.0],
    "lib": ["1.9.0", "1.10.0", "2.0.0rc1", "2.0.0"],
    "booked": DAYS,
}


def text(cell):
    return "" if cell is None else str(cell)


def save_csv(path, data):
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t" if path.suffix == ".tsv" else ",")
        writer.writerows([data, *zip(*data.values(), strict=True)])


def save_xlsx(path, data):
    book = openpyxl.Workbook()
    for row in [list(data), *zip(*data.values(), strict=True)]:
        book.active.append(row)
    book.save(path)


def save_arff(path, data):
    numeric = ("threads", "workers", "cache", "load", "whole")
    head = [f"@attribute {name} {'numeric' if name in numeric else 'string'}" for name in data]
    rows = [",".join(text(c) or "?" for c in row) for row in zip(*data.values(), strict=True)]
    path.write_text("\n".join(["@relation r", *head, "@data", *rows]))


FILES = {
    "t.csv": save_csv,
    "large.csv": save_csv,
    "t.tsv": save_csv,
    "t.xlsx": save_xlsx,
    "t.arff": save_arff,
    "t.parquet": lambda path, data: parquet.write_table(pa.table(data), path),
}
FRAMES = {
    "pandas": pd.DataFrame,
    "nullable": lambda data: pd.DataFrame(data).convert_dtypes(),
    "objects": lambda data: pd.DataFrame(data, dtype=object),
    "text": lambda data: pd.DataFrame({name: [*map(text, c)] for name, c in data.items()}),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.table,
    "columns": dict,
    "mappings": lambda data: pa.table(data).to_pylist(),
}


def shuffled(draw, data):
    count = len(next(iter(data.values())))
    rows = draw.sample(range(count), count)
    return {name: [data[name][i] for i in rows] for name in draw.sample(list(data), len(data))}


@pytest.mark.filterwarnings("ignore:column `os`")
@given(st.integers(0, 10**6))
@settings(max_examples=12)
def test_every_format_and_frame_gives_the_same_verdicts(tmp_path_factory, seed):
    draw, folder = random.Random(seed), tmp_path_factory.mktemp("containers")
    names = draw.sample(list(POOLS), 4)
    data = {name: draw.choices(POOLS[name], k=8) for name in names}
    data["ok"] = ["yes" if cell == data[names[0]][0] else "no" for cell in data[names[0]]]
    data[names[1]][draw.randrange(8)] = None
    queries = {name: draw.choices(POOLS[name], k=12) for name in names}

    def answers(problem, rows):
        found = induce.learn(problem).answers(rows)
        kinds = {attribute.name: attribute.kind for attribute in problem.attributes}
        return kinds, [(found[i].verdict, round(found[i].vote or 0, 9)) for i in range(12)]

    found = {}
    for name, save in FILES.items():
        save(folder / name, shuffled(draw, data))
        save(asked := folder / f"asked.{name}", queries)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(delimited, "SMALL_BYTES", 0 if name == "large.csv" else 10**6)
            problem = induce.load(folder / name, label="ok")
            found[name] = answers(problem, read_instances(problem, asked))
    for name, make in FRAMES.items():
        columns = shuffled(draw, data)
        labels = columns.pop("ok")
        problem = induce.from_data(make(columns), labels)
        found[name] = answers(
            problem, frame_rows(problem, draw.choice([*FRAMES.values()])(queries))
        )
    assert found == dict.fromkeys(found, found["t.csv"])


NOON = np.array(["2026-05-01T12:00", "2026-05-02"], "M8[s]")
SAME = {
    "flags": [[True, False], [1, 0], [1.0, 0.0], ["TRUE", "false"], pa.array([True, False])],
    "answers": [["yes", "no"], ["Yes", "No"]],
    "times": [
        NOON,
        NOON.astype("M8[ns]"),
        pa.array(NOON.astype("M8[ms]")),
        pd.Series(NOON).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        pl.Series(NOON.astype("M8[us]")),
        NOON.tolist(),
        ["2026-05-01 12:00:00", "2026-05-02"],
    ],
    "dates": [DAYS[:2], pa.array(DAYS[:2]), pd.Series(pd.to_datetime(DAYS[:2]))],
    "periods": [
        pd.Series(pd.period_range("2026-05", periods=2, freq="M")),
        ["2026-05-01", "2026-06-01"],
    ],
    "durations": [
        np.array([90, 3], "m8[s]"),
        pd.Series(np.array([90_000, 3_000], "m8[ms]")),
        pa.array([90_000_000, 3_000_000], pa.duration("us")),
        [dt.timedelta(minutes=1.5), dt.timedelta(seconds=3)],
    ],
    "decimals": [
        [0.1, 2.5],
        [Decimal("0.10"), Decimal("2.5")],
        pa.array([Decimal("0.10"), Decimal("2.50")]),
    ],
    "bytes": [
        ["é", "b"],
        ["é".encode(), b"b"],
        np.array(["é".encode(), b"b"]),
        pa.array(["é".encode(), b"b"]),
    ],
    "masked": [[7, None], np.ma.array([7, 9], mask=[0, 1]), np.ma.array([7.0, 9], mask=[0, 1])],
}


@pytest.mark.parametrize("columns", SAME.values(), ids=SAME)
def test_a_value_is_the_same_in_any_type(columns):
    for fitted in columns:
        problem = induce.from_data({"x": fitted}, [1, 0])
        for asked in columns:
            cells = frame_rows(problem, {"x": asked}).columns[0]
            np.testing.assert_array_equal(cells, problem.examples.columns[0])
            first = asked[0].as_py() if isinstance(asked, pa.Array) else asked[0]
            assert problem.attributes[0].encode(first) == cells[0]


@pytest.mark.parametrize(
    ("fitted", "asked"),
    [
        (["mac", "bsd"], [3]),
        ([True, False], [2]),
        ([0, 1], ["mac"]),
        (DAYS[:2], [3]),
        ([3, 4], DAYS),
    ],
)
def test_a_value_of_another_type_is_an_error(fitted, asked):
    with pytest.raises(InduceError, match="is not a value of attribute `x`"):
        frame_rows(induce.from_data({"x": fitted}, [1, 0]), {"x": asked})


def test_numbers_that_pandas_left_as_text_are_numbers():
    frame = pd.DataFrame({"spent": [" ", *(f"{i}.5" for i in range(40))]})
    assert induce.from_data(frame, [0] * 41).attributes[0].kind == "real"
    assert induce.from_data(frame, [0] * 41, nominal="spent").attributes[0].kind == "nominal"


def test_parquet_columns_of_unusual_types(tmp_path):
    key = uuid.UUID(int=7)
    columns = {
        "key": pa.array([key.bytes] * 2, pa.uuid()),
        "extra": pa.array(['{"a": 1}', "{}"], pa.json_()),
        "month": pa.array(pd.period_range("2026-05", periods=2, freq="M").array),
        "a": [{"b": "inner"}, {"b": "inner"}],
        "a.b": ["own", "data"],
        "size": pa.array(pd.Categorical(["l", "s"], ["s", "l"], ordered=True)),
        "ok": [1, 0],
    }
    parquet.write_table(pa.table(columns), tmp_path / "t.parquet", use_dictionary=False)
    problem = induce.load(tmp_path / "t.parquet")
    found = values(problem)
    assert (found["key"][0], found["extra"][1], found["a.b"]) == (str(key), "{}", ["own", "data"])
    assert problem.attributes[2].spell(found["month"][1]) == "2026-06-01"
    assert problem.attributes[-1].kind == "nominal"
