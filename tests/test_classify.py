"""Tables on their way out: `induce classify`, and rows added to a problem's own table."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import induce
from induce.cli.classify import _added
from induce.model.answers import Answers, Votes
from induce.model.instances import encode
from induce.read.table import append_row, check_appendable, read_instances
from induce.read.tables import delimited
from induce.read.tables.cells import Words, tidy
from induce.read.tables.writing import csv_blocks
from test_tables import CASES, CLEAN, values


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs.csv").write_text(CLEAN)


@pytest.fixture
def classify(cli):
    def run(text, *options, file="runs.csv"):
        Path("new.csv").write_bytes(text.encode())
        return cli("classify", file, "new.csv", *options)

    return run


def test_the_users_cells_and_columns_are_kept(classify):
    found = classify("TLS;note;db;os\nOff;a, b;pg;bsd\non;2,50;pg;mac\non;;mysql;?\n")
    assert found.out.splitlines() == [
        "TLS,note,db,os,verdict,vote",
        'Off,"a, b",pg,bsd,positive,1',
        'on,"2,50",pg,mac,doubt,0.3333333333333333',
        "on,,mysql,?,negative,0",
    ]
    assert "`bsd`" in found.err


@pytest.mark.parametrize("text", ["bsd,pg,off\n", "bsd,pg,off,\n", "bsd,pg,off,no\n"])
def test_columns_without_names_match_in_order(classify, text):
    header, row = classify(text, "--no-votes").out.splitlines()
    assert header.startswith("os,db,tls,")
    assert (header.split(",")[-1], row) == ("verdict", f"{text.strip()},positive")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("os,db,tsl\nmac,pg,on\n", [], "no column for attribute `tls`"),
        ("mac,pg\n", [], "2 columns without names, for 3 attributes"),
        ("7,mac,pg,on\n", [], "4 columns without names"),
        (CLEAN, ["-o", "runs.csv"], "which is an input"),
        (CLEAN, ["-o", "out.xlsx"], "`.csv`"),
        (CLEAN, ["-o", "out.json"], "with `--json`"),
    ],
)
def test_refusals(classify, text, options, words):
    found = classify(text, *options)
    assert (found.status, found.out, Path("runs.csv").read_text()) == (2, "", CLEAN)
    assert words in found.err


def test_objects_are_refused(classify):
    found = classify(CLEAN, file=CASES.parent / "unordered_pair.concept")
    assert found.status == 2
    assert "not rows of a table" in found.err


def test_its_own_output_can_be_classified_again(classify, cli):
    assert classify(CLEAN, "-o", "out.csv").out == ""
    header = cli("classify", "runs.csv", "out.csv").out.splitlines()[0]
    assert header == "os,db,tls,result,verdict,vote,verdict_2,vote_2"


def test_json(classify):
    assert json.loads(classify("os,db,tls\nmac,pg,off\n", "--json").out)["queries"] == [
        {"instance": {"os": "mac", "db": "pg", "tls": "off"}, "verdict": "positive", "vote": 1}
    ]


def test_several_classes_get_a_prediction(classify):
    Path("runs.csv").write_text("skin,kind\nfur,cat\nscales,fish\nfeathers,bird\n")
    assert classify("skin\nfur\n").out.splitlines() == ["skin,prediction,confidence", "fur,cat,1"]


def test_what_is_not_entailed_comes_with_a_notice(classify):
    assert "predictions" in classify(CLEAN, "--learner", "find-s").err
    Path("runs.csv").write_text(CLEAN + "mac,pg,off,no\n")
    found = classify(CLEAN)
    assert "no hypothesis fits" in found.err
    assert found.out.splitlines()[1] == "linux,pg,off,yes,doubt,"


def test_an_estimated_vote_has_its_interval():
    votes = Votes(np.array([0.5, 1]), np.array([0.4, np.nan]), np.array([0.6, np.nan]))
    added = _added(Answers(np.array([-1, 1]), votes), votes=True)
    written = b"".join(csv_blocks(list(added), list(added.values())))
    assert written == b"verdict,vote,vote_low,vote_high\ndoubt,0.5,0.4,0.6\npositive,1,,\n"


def test_formulas_are_defused_and_numbers_are_not(classify):
    cells = ["=1+1", "@SUM(A1)", "+cmd", "-O2", "-2.5", "-", "+"]
    text = "=os,os,db,tls\n" + "".join(f"{cell},mac,pg,off\n" for cell in cells)
    written = [row[0] for row in csv.reader(io.StringIO(classify(text).out))]
    assert written == ["'=os", "'=1+1", "'@SUM(A1)", "'+cmd", "'-O2", "-2.5", "-", "+"]


@given(st.lists(st.lists(st.text("=+-@'\",; \t\n\r1aé", max_size=4), min_size=3, max_size=3)))
def test_what_is_written_reads_back_to_the_same_values(rows):
    rows = [["a", "b", "c"], *rows] * 40
    columns = [Words.of(cells) for cells in zip(*rows, strict=True)]
    written = b"".join(csv_blocks(rows[0], columns)).decode()
    _, *read = csv.reader(io.StringIO(written, newline=""), skipinitialspace=True)
    assert [list(map(tidy, row)) for row in read] == [list(map(tidy, row)) for row in rows]
    assert not any(cell.strip().startswith(("=", "@")) for row in read for cell in row)


def test_long_columns_of_numbers_keep_their_spelling(classify, cli, monkeypatch):
    monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
    lines = ["x,y,os,db,tls", *(f'{i}.50,"-{i},5",mac,pg,off' for i in range(40)), ",NA,mac,pg,off"]
    written = classify("\n".join(lines), "--no-votes").out.splitlines()
    assert [line.rsplit(",", 1)[0] for line in written] == lines
    columns = {"os": ["mac"] * 2, "db": ["pg"] * 2, "tls": ["off"] * 2}
    parquet.write_table(pa.table(columns | {"x": [0.1, None], "n": [-3, 2**60]}), "new.parquet")
    assert cli("classify", "runs.csv", "new.parquet").out.splitlines()[1:] == [
        "mac,pg,off,0.1,-3,positive,1",
        f"mac,pg,off,,{2**60},positive,1",
    ]


def test_instances_take_the_problems_notation():
    Path("runs.csv").write_text("lr,py,tls,result\n0.5,3.9,y,yes\n2,3.10,n,no\n")
    Path("new.csv").write_text("lr;py;tls\n0,50;3.10;Y\nNA;3.8;N\n")
    rows = read_instances(induce.load("runs.csv"), "new.csv")
    assert str([rows.cells(0), rows.cells(1)]) == "[[0.5, 1.0, 1], [nan, -1.0, 0]]"


@pytest.mark.parametrize("cells", [("$3", "$5", "NA"), ("1,5", "1,50", "2"), ("Y", "y", "n")])
def test_a_table_is_classified_in_the_codes_it_was_learned_in(cells):
    Path("runs.csv").write_text("x;result\n" + "".join(f"{cell};yes\n" for cell in cells))
    problem = induce.load("runs.csv")
    read = read_instances(problem, "runs.csv")
    assert str(read.columns[0]) == str(problem.examples.columns[0])


@pytest.mark.parametrize("encoding", [None, "cp1252", "utf-16"])
def test_a_row_is_added_in_the_tables_own_ways(encoding):
    old = "Läufe\r\nid;result;flag;size;note\r\n1;FAIL;-O2;1,5;a\r\n2;pass;ö;2;b\r\n3;pass;ö;4;c"
    Path("runs.csv").write_bytes(old.encode(encoding or "utf-8-sig"))
    options = {"label": "result", "positive": "fail", "ignore": "note", "encoding": encoding}
    problem = induce.load("runs.csv", **options)
    append_row(problem, encode(problem, [["-O2", 2.25]]), 1)
    append_row(problem, encode(problem, [["ö", None]]), 0)
    new = old + "\r\n4;FAIL;-O2;2,25;\r\n5;pass;ö;?;\r\n"
    assert Path("runs.csv").read_bytes() == new.encode(encoding or "utf-8-sig")
    assert values(induce.load("runs.csv", **options)) == {
        "flag": ["-O2", "ö", "ö", "-O2", "ö"],
        "size": [1.5, 2, 4, 2.25, None],
    }


def test_some_tables_cannot_take_a_row():
    Path("zoo.csv").write_text("skin,kind\nfur,cat\nscales,fish\nfeathers,bird\n")
    parquet.write_table(pa.table({"os": ["mac"], "result": [True]}), "runs.parquet")
    for problem in (induce.load("zoo.csv", positive="cat"), induce.load("runs.parquet")):
        with pytest.raises(induce.InduceError, match="induce export --to concept"):
            check_appendable(problem)
