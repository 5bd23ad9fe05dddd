"""Delimited text: what is read from it, and what is refused."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce import InduceError, LimitError, limits
from induce.model.kinds import Integer, Nominal, Real
from induce.read.table import load_table
from induce.read.tables import bulk, delimited

CASES = Path(__file__).parent / "cases" / "tables"
CLEAN = "os,db,tls,result\nlinux,pg,off,yes\nmac,pg,off,yes\nlinux,mysql,on,no\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(text, name="t.csv", **options):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_table(folder / name, **options)

    return read


def values(problem):
    pairs = zip(problem.attributes, problem.examples.columns, strict=True)
    return {a.name: [a.decode(cell) for cell in column.tolist()] for a, column in pairs}


def one_column(cells, separator=";"):
    rows = [f"{cell}{separator}{'yes' if i % 2 else 'no'}" for i, cell in enumerate(cells)]
    return "\n".join([f"x{separator}result", *rows])


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_every_worked_table_has_the_clean_answer(path):
    problem = induce.load(path)
    found = induce.learn(problem).as_dict()
    expected = {
        "awkward_values": {"agent": "007", "length": "None"},
        "zeros_and_ones": {"b": "1", "c": "0"},
        "no_header": {"column2": "pg", "column3": "off"},
    }.get(path.stem, {"db": "pg", "tls": "off"})
    assert (len(problem.labels), found["status"], found["size"]) == (3, "open", 3)
    assert found["S"] == [expected]
    assert len(found["G"]) == 2


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",,\r\n"),
        CLEAN.replace("es\n", "es,\n"),
        CLEAN.replace(",pg", ', "pg" '),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Runs,,,\n,,,\n" + CLEAN,
        "Runs, March\nExported by: ci\n\n" + CLEAN,
        "settings,,,outcome\n" + CLEAN,
        "# one, two, three, four, five\n" + CLEAN,
        CLEAN.replace("mac", "os,db,tls,result\nmac"),
        CLEAN.replace("mac", "  \n,,,\nmac"),
        CLEAN + "Total,,,2\n",
        "".join(f",{line}\n" for line in CLEAN.split()),
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(load, text):
    problem = load(text)
    assert values(problem) == values(load(CLEAN))
    assert (problem.labels.tolist(), problem.classes) == ([1, 1, 0], ("no", "yes"))


def test_spaces_separate_the_columns_of_other_suffixes(load):
    assert values(load(CLEAN.replace(",", "   "), "t.data")) == values(load(CLEAN))


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ("1 2.0 3 NA", "integer", [1, 2, 3, None]),
        ("-2.5 0.30000000000000004 1e3 ?", "real", [-2.5, 0.30000000000000004, 1000, None]),
        ("1,5 2,25 1.000,5 1.200", "real", [1.5, 2.25, 1000.5, 1200]),
        ("1,234.5 2,000 7", "real", [1234.5, 2000, 7]),
        ("1,5 2.5 3", "real", [1.5, 2.5, 3]),
        ("$5 $7.5 ($2) #DIV/0! −4 ３", "real", [5, 7.5, -2, None, -4, 3]),
        ("0.5 0.25 0.75", "real", [0.5, 0.25, 0.75]),
        ("1 1.0 2 null", "integer", [1, 1, 2, None]),
        ("1 1.0 0 -nan", "nominal", ["1", "1", "0", None]),
        (" ".join(f"{i:05}" for i in range(20)), "integer", [*range(20)]),
        ("01 02 12", "integer", [1, 2, 12]),
        ("3.9 3.10 3.8", "version", ["3.9", "3.10", "3.8"]),
        ("3.9 3.11 3.12", "version", ["3.9", "3.11", "3.12"]),
        ("007 12 40", "nominal", ["007", "12", "40"]),
        ("9007199254740993 9007199254740992 1", "nominal", None),
        ("None NA some ?", "nominal", ["None", "NA", "some", None]),
        ("$5 €5 $7", "nominal", None),
        ("K k Aa AA", "nominal", None),
        ("On on ON ON off", "nominal", ["ON", "ON", "ON", "ON", "off"]),
        ("Y y n", "nominal", ["y", "y", "n"]),
        ("caf\u00e9 cafe\u0301 tea", "nominal", ["caf\u00e9", "caf\u00e9", "tea"]),
    ],
)
def test_a_column_gets_its_kind_and_values(load, cells, kind, expected):
    problem = load(one_column(cells.split()), header=True)
    assert problem.attributes[0].kind == kind
    assert values(problem)["x"] == (expected or cells.split())


def test_numbers_print_as_the_file_spells_them_even_after_pickling(load):
    attribute = pickle.loads(pickle.dumps(load(one_column(["2.50", "1e3", "7.125"])).attributes[0]))
    assert [attribute.spell(number) for number in (2.5, 1000.0, 4.0)] == ["2.50", "1e3", "4"]


@pytest.mark.parametrize(
    ("labels", "options", "classes", "expected"),
    [
        ("Y n yes", {}, ("n", "Y"), [1, 0, 1]),
        ("1.0 0 1", {}, ("0", "1"), [1, 0, 1]),
        ("FALSE FALSE", {}, ("FALSE", "TRUE"), [0, 0]),
        ("pass fail", {"positive": "FAIL"}, ("pass", "fail"), [0, 1]),
        ("pass pass", {"positive": "broken"}, ("pass", "broken"), [0, 0]),
        ("yes no", {"positive": "no"}, ("yes", "no"), [0, 1]),
        ("cat dog eel", {"positive": "dog"}, ("not dog", "dog"), [0, 1, 0]),
        ("eel cat dog", {}, ("cat", "dog", "eel"), [2, 0, 1]),
        ("10 2 1", {}, ("1", "2", "10"), [2, 1, 0]),
        ("eel cat", {"classes": ["eel", "dog", "cat"]}, ("eel", "dog", "cat"), [0, 2]),
    ],
)
def test_labels(load, labels, options, classes, expected):
    problem = load(
        "x,result\n" + "".join(f"a,{v}\n" for v in labels.split()), header=True, **options
    )
    assert (problem.classes, problem.labels.tolist()) == (classes, expected)


def test_rows_without_a_label_are_queries_and_lines_are_kept(load):
    problem = load('Runs\n\nos,note,result,\nlinux,"two\nlines",yes,\n\nbsd,x,,\nmac,x,no,\n')
    assert problem.lines.tolist() == [4, 8]
    assert problem.attributes[0].decode(problem.queries.cells(0)[0]) == "bsd"
    assert "1 row has no label, so it is a query" in problem.origin.notices


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("linux,mysql,on,no\nlinux,pg,off,yes\nmac,pg,off,yes\n", 3),
        ("bsd,sqlite,on,fail\nlinux,pg,off,pass\nmac,pg,off,pass\n", 3),
        ("1.5,7,cat\n2.5,9,dog\n4,8,cat\n", 3),
        ("linux,,,yes\nmac,pg,off,yes\nlinux,mysql,on,no\nmac,pg,on,no\n", 4),
        ("a,b,c,result\na,b,c,yes\nb,a,c,no\n", 2),
        ("0,1,2,label\n5,3,9,yes\n4,4,1,no\n", 2),
        ("bruises,cap,odor,class\n" + "bruises,flat,foul,p\nnone,bell,anise,e\n" * 30, 60),
    ],
)
def test_a_header_is_told_from_an_example(load, text, rows):
    assert len(load(text).labels) == rows


@pytest.mark.parametrize(
    ("name", "cells", "kept"),
    [
        ("id", "7 3 12", False),
        ("Run", "102 101 103", False),
        ("Day", "D2 D1 D3 D4 D5 D6 D7 D8", True),
        ("Day", " ".join(f"D{i}" for i in range(1, 15)), False),
        ("PassengerId", "1 2 3", False),
        ("Sl.No", "1 2 3", False),
        ("id", "7 7 3", False),
        ("threads", "1 2 3 4 5 6 7 8 9", True),
        ("run", "1 1 2", True),
        ("gpu_id", "0 5 2", True),
    ],
)
def test_only_a_column_that_numbers_the_rows_is_left_out(load, name, cells, kept):
    text = f"{name},os,result\n" + "".join(f"{cell},mac,yes\n" for cell in cells.split())
    assert (name in load(text).positions) == kept
    assert name in load(text, nominal=name).positions


def test_declarations_decide_and_come_first(load):
    declared = [
        Nominal("TLS", values=("On", "Off")),
        Nominal("os", values=("mac", "bsd"), open=True),
    ]
    problem = load(CLEAN, declared=declared)
    assert list(values(problem)) == ["TLS", "os", "db"]
    assert values(problem)["TLS"] == ["Off", "Off", "On"]
    assert problem.attributes[1].values == ("mac", "bsd", "linux")


@pytest.mark.parametrize(
    ("text", "options", "line", "words"),
    [
        ("", {}, None, "is empty"),
        (CLEAN + "mac,pg,no\n", {}, 5, "has 3 cells, but the table has 4"),
        (CLEAN + "mac,p,g,on,no\n", {}, 5, "put quotes around"),
        ("linux,pg,yes\n" + CLEAN.split("\n", 1)[1] * 2, {}, 1, "has 3 cells"),
        (CLEAN + 'mac,pg,on,"no\nmac,pg,on,no\n', {}, 5, "never closed"),
        (CLEAN.replace("mac", "mäc").encode("cp1252"), {}, 3, "--encoding cp1252"),
        (CLEAN.encode("utf-16"), {}, 1, "--encoding utf-16"),
        (CLEAN, {"encoding": "klingon"}, None, "not an encoding"),
        ("bsd,odd,crash\nlinux,pg,fine\nmac,pg,fine\n", {}, 1, "--no-header"),
        (one_column(["5", "1,234", "12"]), {}, 3, "decimals or thousands"),
        (one_column([*range(20), "2o"]), {}, 22, "`2o` is not a number"),
        (one_column(["1,5", "two"]), {"numeric": "x"}, 3, "`two` is not a value"),
        (CLEAN.replace("db", "os"), {}, None, "both named `os`"),
        (CLEAN, {"label": "reslt"}, None, "did you mean `result`?"),
        (CLEAN, {"positive": "yess"}, None, "did you mean `yes`?"),
        (CLEAN, {"ignore": ["os", "db", 3]}, None, "no column to learn from"),
        (CLEAN, {"declared": [Nominal("os", values=("linux", "macs"))]}, 3, "mean `macs`?"),
        (CLEAN, {"declared": [Real("cpu")]}, None, "no column for attribute `cpu`"),
        (
            one_column([1, 7, 3]),
            {"declared": [Integer("x", low=0, high=5)]},
            3,
            "0..5",
        ),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(load, text, options, line, words):
    with pytest.raises(InduceError) as caught:
        load(text, **options)
    assert words in str(caught.value)
    assert (caught.value.place and caught.value.place.line) == line


@pytest.mark.parametrize("limit", ["TABLE_BYTES", "TABLE_COLUMNS", "TABLE_CELLS", "ATTRIBUTES"])
def test_a_table_past_a_limit_is_refused(load, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(LimitError):
        load(CLEAN)


def outcome(load, text):
    try:
        problem = load(text, header=True)
    except InduceError as error:
        return str(error)
    found = problem.attributes, values(problem), problem.labels.tolist(), problem.lines.tolist()
    return *found, problem.classes, len(problem.queries), set(problem.origin.notices)


WORDS = ["a", "on", " On", "", "?", '"b,c"', ' "b,c"', '"d\ne"', '5" x', '"f""g"', "é", "'=1", '"h']
ODD_NUMBERS = [
    "",
    "NA",
    " 7 ",
    '"2,5"',
    "1e3",
    "inf",
    "-nan",
    "nan(1)",
    "007",
    "+4",
    "9007199254740993",
    "x",
]


@given(st.integers(0, 10**6), st.sampled_from(["\n", "\r\n", "\r"]))
@settings(max_examples=150)
def test_large_files_are_read_as_small_ones_are(load, seed, end):
    draw = random.Random(seed)
    words, odd = ["a", *draw.sample(WORDS, 2)], draw.sample(ODD_NUMBERS, 2)
    lines = ["w,x,result"]
    for _ in range(60):
        number = draw.choice(odd) if draw.random() < 0.03 else draw.randrange(-999, 999) / 4
        word = draw.choices(words, [20, 2, 1])[0]
        lines.append(f"{word},{number},{draw.choice(['yes', 'no', 'no', ''])}")
        if draw.random() < 0.02:
            lines.append(draw.choice(["", "", ",,", " ", "w,x,result", "a,1"]))
    text = end.join(lines) + draw.choice(["", end])
    small = outcome(load, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "SMALL_BYTES", 0)
        patch.setattr(bulk, "BLOCK_CHARACTERS", draw.choice([40, 200, 5000]))
        assert outcome(load, text) == small


@given(st.permutations(["1,On,2.50,cat", "2,on,2.5,dog", "3,off,7,Cat", "4,ON,,eel", "5,x,9,cat"]))
@settings(max_examples=20)
def test_the_order_of_rows_changes_nothing(load, rows):
    problem = load("\n".join(["id,tls,size,kind", *rows]))
    assert problem.attributes == (
        Nominal("tls", values=("off", "on", "x"), open=True),
        Real("size"),
    )
    assert (problem.classes, problem.attributes[1].spell(2.5)) == (("cat", "dog", "eel"), "2.5")


PIECES = [*',,,,;\t\n\n\n\r" ?#\0', "yes", "no", "a", "1", "2,5", "1e999", "²", "id", "$", "Total"]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, True, False]))
@settings(max_examples=500)
def test_any_text_gives_a_problem_or_a_message(load, pieces, header):
    try:
        problem = load("".join(pieces), header=header)
    except InduceError as error:
        assert error.message
    else:
        assert len(problem.queries.columns) == len(problem.attributes) > 0
        assert len(problem.examples) == len(problem.labels) == len(problem.lines)


def test_small_files_need_no_arrow_and_large_ones_no_pandas(tmp_path):
    large = tmp_path / "large.csv"
    large.write_text(
        "os,x,result\n" + "".join(f"mac,{i / 8},yes\nbsd,,no\n" for i in range(20_000))
    )
    code = """import sys, induce
induce.load(sys.argv[1]); print("pyarrow" in sys.modules)
induce.load(sys.argv[2]); print("pyarrow" in sys.modules, "pandas" in sys.modules)"""
    printed = subprocess.check_output([sys.executable, "-c", code, CASES / "clean.csv", large])
    assert printed.split() == [b"False", b"True", b"False"]


def test_a_point_between_semicolons_may_mark_thousands(load):
    with pytest.raises(InduceError, match=r"cannot tell whether `1\.200`"):
        load(one_column(["950", "1.200", "2.500"]))
    assert values(load(one_column(["9.5", "1.200", "2.500"])))["x"] == [9.5, 1.2, 2.5]
    assert values(load(one_column(["9,5", "1.200", "2.500"])))["x"] == [9.5, 1200, 2500]
    assert values(load(one_column(["950", "1.200", "2.500"], ",")))["x"] == [950, 1.2, 2.5]


def test_marks_in_a_test_do_not_number_the_rows(load):
    marks = random.Random(0).sample(range(20, 99), 14)
    rows = [f"{'ab'[mark % 2]},{mark},{'yes' if mark > 55 else 'no'}" for mark in marks]
    assert values(load("\n".join(["group,test,passed", *rows])))["test"] == marks


def test_a_positive_that_has_not_come_yet_may_stand_in_another_column(load):
    assert load("tls,db,failed\nyes,pg,no\nno,my,no\n", positive="yes").classes == ("no", "yes")
