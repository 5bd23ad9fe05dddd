"""Parquet, workbooks and ARFF give what the same table gives as CSV."""

import datetime
import sys

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from induce import InduceError
from induce.read.table import load_table
from test_tables import values

DAY = datetime.date(2024, 1, 31)
COLUMNS = {
    "city": ["Zürich", "São Paulo", None, "Zürich"],
    "doors": [5, 3, None, 4],
    "weight": [1.25, -0.5, 2.0, None],
    "turbo": [True, False, True, True],
    "built": [DAY, DAY, None, DAY],
    "bought": ["yes", "no", "yes", "no"],
}
EXPECTED = {name: COLUMNS[name] for name in ("city", "doors", "weight")} | {
    "turbo": ["true", "false", "true", "true"],
    "built": ["2024-01-31", "2024-01-31", None, "2024-01-31"],
}
ARFF = """% Cars
@RELATION cars

@attribute 'home city' {Zürich, 'São Paulo', Malmö}
@ATTRIBUTE\tdoors\tINTEGER
@attribute weight real % tonnes
@attribute built date "yyyy-MM-dd"
@attribute bought {yes,no}

@data
Zürich, 5, 1.250, 2024-01-31, yes
% a comment
'São Paulo',3,?,?,no
"""


def test_parquet(tmp_path):
    parquet.write_table(pa.table(COLUMNS), tmp_path / "t.parquet", row_group_size=3)
    problem = load_table(tmp_path / "t.parquet")
    assert values(problem) == EXPECTED
    assert problem.labels.tolist() == [1, 0, 1, 0]


def test_long_integers_in_parquet_are_not_rounded(tmp_path):
    cells = [2**53 + 1, 2**53, None, 4]
    parquet.write_table(pa.table({"x": cells, "r": [1, 0, 0, 1]}), tmp_path / "t.parquet")
    found = values(load_table(tmp_path / "t.parquet"))["x"]
    assert found == [cell and str(cell) for cell in cells]


def test_a_workbook_with_a_note_a_title_a_margin_and_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet."])
    sheet = book.create_sheet("Cars")
    for row in [[], ["Cars"], [], list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]:
        sheet.append([None, *row])
    sheet.merge_cells("F5:F6")
    book.save(tmp_path / "t.xlsx")
    problem = load_table(tmp_path / "t.xlsx")
    assert values(problem) == EXPECTED
    assert problem.lines.tolist() == [5, 6, 7, 8]
    assert problem.origin.notices[0] == "only sheet `Cars` is read"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff_declares_closed_domains(tmp_path, end):
    (tmp_path / "t.arff").write_bytes(ARFF.replace("\n", end).encode("utf-8-sig"))
    problem = load_table(tmp_path / "t.arff")
    city, doors, weight, _ = problem.attributes
    assert (city.values, city.open) == (("Zürich", "São Paulo", "Malmö"), False)
    assert (doors.kind, weight.spell(1.25)) == ("integer", "1.250")
    assert values(problem)["built"] == ["2024-01-31", None]
    assert (problem.labels.tolist(), problem.lines.tolist()) == ([1, 0], [11, 13])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Malmo,4,1,?,no", "did you mean `Malmö`?"),
        ("Malmö,four,1,?,no", "expected a number"),
        ("Malmö,4", "not valid ARFF"),
        ("'Malmö,4,1,?,no", "not valid ARFF"),
    ],
)
def test_a_bad_arff_row_is_named(tmp_path, row, words):
    (tmp_path / "t.arff").write_bytes((ARFF + row).encode())
    with pytest.raises(InduceError) as caught:
        load_table(tmp_path / "t.arff")
    assert words in str(caught.value)
    assert caught.value.place.line == 14


def test_sparse_arff_leaves_out_zeros_and_first_values(tmp_path):
    head = "@relation r\n@attribute a {p,q}\n@attribute b numeric\n@attribute c {no,yes}\n@data\n"
    (tmp_path / "t.arff").write_text(head + "{1 2.5}\n{0 q, 2 yes}\n")
    problem = load_table(tmp_path / "t.arff")
    assert values(problem) == {"a": ["p", "q"], "b": [2.5, 0]}
    assert problem.labels.tolist() == [0, 1]


@pytest.mark.parametrize("suffix", ["parquet", "xlsx", "arff"])
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x03\x04\xff"])
def test_a_damaged_file_gets_a_message(tmp_path, suffix, content):
    (tmp_path / f"t.{suffix}").write_bytes(content)
    with pytest.raises(InduceError, match=f"t.{suffix}"):
        load_table(tmp_path / f"t.{suffix}")


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    (tmp_path / "t.xlsx").touch()
    with pytest.raises(InduceError, match=r"pip install '\.\[xlsx\]'"):
        load_table(tmp_path / "t.xlsx")


def test_parquet_keeps_what_pandas_knew(tmp_path):
    frame = pd.DataFrame(
        {
            "run": ["p", "q", "r"],
            "size": pd.Categorical(["s", "l", "m"], ["s", "m", "l"], ordered=True),
            "load": pd.array([0.1, 0.7, 0.3], "float32"),
            "ok": ["no", "yes", "yes"],
        }
    )
    frame.set_index("run").to_parquet(tmp_path / "t.parquet")
    problem = load_table(tmp_path / "t.parquet")
    assert (problem.classes, values(problem)["load"]) == (("no", "yes"), [0.1, 0.7, 0.3])
    assert (problem.attributes[1].kind, problem.attributes[1].values) == ("ordered", (*"sml",))
    assert load_table(tmp_path / "t.parquet", nominal="size").attributes[1].kind == "nominal"


def test_arff_rows_may_have_comments_and_tabs(tmp_path):
    head = "@relation r\n@attribute a {x,'5 %',z}\n@attribute ok {yes,no}\n@data\n"
    (tmp_path / "t.arff").write_text(head + "x,yes % it's checked\n'5 %'\tno\n% z,no\nz ,\tno\n")
    assert values(load_table(tmp_path / "t.arff")) == {"a": ["x", "5 %", "z"]}
