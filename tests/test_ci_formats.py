"""JSON, JUnit XML, GitHub Actions matrices, PICT models and the pytest plugin."""

import json
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import induce
from induce.read.ci.actions import read_matrix
from induce.read.ci.model import UNSET
from induce.read.ci.pict import read_pict
from interfaces import causes

RUNS = [
    {
        "os": os,
        "python": python,
        "db": db,
        "result": "fail" if (os, db) == ("win", "pg") else "pass",
    }
    for os, python, db in product(["linux", "win"], ["3.9", "3.10", "3.11"], ["pg", "sqlite"])
]
CAUSE = {"os": "win", "db": "pg"}
FAULT = '[ "$INDUCE_OS $INDUCE_DB" != "win pg" ]'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def nested(run):
    return {"status": run["result"], "matrix": {k: run[k] for k in ("os", "python", "db")}}


def junit(where):
    suites = []
    for run in RUNS:
        pairs = [(name, run[name]) for name in ("os", "python", "db")]
        listed = "".join(f'<property name="{k}" value="{v}"/>' for k, v in pairs)
        own = {where: f"<properties>{listed}</properties>"}
        name = f"[{'-'.join(map('='.join, pairs))}]" * (where == "name")
        failure = '<failure message="no socket"/>' * (run["result"] == "fail")
        case = f'<testcase name="test{name}">{own.get("case", "")}{failure}</testcase>'
        suites.append(
            f'<testsuite name="job {len(suites)}">{own.get("suite", "")}{case}</testsuite>'
        )
    return f"<testsuites>{''.join(suites)}</testsuites>"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("runs.jsonl", "\n".join(map(json.dumps, RUNS))),
        ("runs.json", "\ufeff" + json.dumps(RUNS, indent=2)),
        ("runs.json", json.dumps({"total": 12, "jobs": [*map(nested, RUNS)]})),
        *(("runs.xml", junit(where)) for where in ("suite", "case", "name")),
    ],
    ids=range(6),
)
def test_results_in_any_format(cli, name, text):
    Path(name).write_text(text, "utf-8")
    assert causes(cli("diagnose", name, "--json")) == [CAUSE]
    assert json.loads(cli("learn", name, "--positive", "fail", "--json").out)["G"] == [CAUSE]


def test_runs_are_added_to_json_lines_in_their_own_shape(cli):
    rows = ['{"id": 1, "ok": "fail", "with": {"os": "win", "py": 3.10, "tls": true}}']
    rows.append('{"id": 2, "ok": "pass", "with": {"os": "mac", "py": 3.9, "tls": false}}')
    Path("runs.jsonl").write_text("\n".join(rows))
    found = cli("diagnose", "runs.jsonl", "--json", "--run", "[ $INDUCE_OS = mac ]")
    assert causes(found) == [{"os": "win"}]
    text = Path("runs.jsonl").read_text()
    assert '"ok": "fail", "with": {"os": "win", "py": 3.10, "tls": false}}' in text
    assert text.splitlines()[2].startswith('{"id": 3, ')


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.jsonl", '{"a": 1}\n{"a": }', "a.jsonl:2:7"),
        ("a.json", "[1, 2]", "is no object"),
        ("a.json", "[]", "has no rows"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.xml", "<testsuite>\n<testcase>", "a.xml:2"),
        ("a.xml", "<html/>", "no JUnit"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "b.txt">]><testsuite name="a"/>', "DOCTYPE"),
        ("a.yml", "os: [a", "not valid YAML"),
        ("a.yml", "os: ${{ fromJSON(x) }}", "is computed"),
        ("a.yml", "os: [a, b]\nexclude: [{sos: a}]", "did you mean `os`"),
        ("a.yml", "os: [a]\nexclude: [{os: a}]", "nothing to run"),
        ("a.yml", "jobs: {a: {strategy: &s {matrix: {x: [1]}}}, b: {strategy: *s}}", "`a` or `b`"),
        ("a.yml", LAUGHS, "longer than"),
        ("a.pict", 'OS: a, b\nIF [SO] = "a" THEN [OS] = "b";', "`SO` is not a parameter"),
        ("a.pict", 'OS: a, b\nIF [OS] = "a" [OS] = "b";', "a.pict:2:15"),
        ("a.pict", 'N: 1, 2\n[N] > "x";', "holds numbers"),
    ],
    ids=range(16),
)
def test_bad_input(cli, name, text, words):
    Path(name).write_text(text)
    status, _, err = cli("diagnose", name)
    assert status in (2, 3) and words in err, err


def valid_runs(model):
    runs = (dict(zip(model.settings, v, strict=True)) for v in product(*model.settings.values()))
    valid = [r for r in runs if not any(all(r[k] in c[k] for k in c) for c in model.forbidden)]
    return {" ".join(value for value in run.values() if value != UNSET) for run in valid}


def test_include_extends_jobs_or_adds_them():
    text = """
    os: [linux, win]
    py: [3.9, 3.10]
    exclude: [{os: win, py: 3.9}]
    include:
      - {cc: gcc}
      - {os: win, cc: msvc}
      - {os: mac}
      - {os: mac, py: 3.10}
      - {os: win, py: 3.9, slow: true}
    """
    assert valid_runs(read_matrix("m.yml", text, None)) == {
        *("linux 3.9 gcc", "linux 3.10 gcc", "win 3.10 msvc"),
        *("mac", "mac 3.10", "win 3.9 true"),
    }


# Each term of PICT, with what it means for `A: x1, X2, y`, `B: 2, 10, 30` and `C: 2, 10`.
TERMS = st.sampled_from(
    [
        ('[A] = "x2"', lambda a, b, c: a == "X2"),
        ('[a] <> "y"', lambda a, b, c: a != "y"),
        ('[A] LIKE "x?"', lambda a, b, c: a != "y"),
        ('[A] NOT LIKE "*1"', lambda a, b, c: a != "x1"),
        ("[B] >= 10", lambda a, b, c: b >= 10),
        ("[B] in {2, 30}", lambda a, b, c: b != 10),
        ("[C] NOT IN {2}", lambda a, b, c: c != 2),
        ("[B] > [C]", lambda a, b, c: b > c),
    ]
)
PREDICATES = st.recursive(
    TERMS,
    lambda inner: st.one_of(
        inner.map(lambda p: (f"NOT ({p[0]})", lambda *run: not p[1](*run))),
        st.tuples(inner, TERMS, TERMS).map(
            lambda p: (
                f"({p[0][0]}) OR {p[1][0]}\n and {p[2][0]}",
                lambda *run: p[0][1](*run) or (p[1][1](*run) and p[2][1](*run)),
            )
        ),
    ),
    max_leaves=3,
)


@settings(max_examples=40)
@given(PREDICATES, PREDICATES, PREDICATES, PREDICATES)
def test_pict_constraints_forbid_just_what_breaks_them(condition, then, otherwise, always):
    text = "# A model\nA: x1 (5), X2 | other, y\nC: 2, 10\nB: <C>, 30\n{ A, B } @ 2\n"
    text += f"IF {condition[0]} THEN {then[0]} ELSE {otherwise[0]};\n{always[0]};"
    assert valid_runs(read_pict("m.pict", text)) == {
        f"{a} {c} {b}"
        for a, b, c in product(["x1", "X2", "y"], [2, 10, 30], [2, 10])
        if always[1](a, b, c) and (then if condition[1](a, b, c) else otherwise)[1](a, b, c)
    }


def test_values_out_of_range_never_meet():
    model = read_pict("m.pict", "A: ~-1, 0\nB: ~-1, 0, 1\nIF IsNegative(A) THEN [B] < 1;")
    assert valid_runs(model) == {"-1 0", "0 -1", "0 0", "0 1"}


MODELS = {
    "model.txt": "OS: linux, win, mac\nDB: pg, my\nPy: 3.9, 3.10\n"
    'IF [OS] = "mac" THEN [DB] = "pg";',
    "ci.yml": "on: push\njobs:\n test:\n  strategy:\n   matrix:\n    OS: [linux, win, mac]\n"
    "    DB: [pg, my]\n    Py: [3.9, '3.10']\n    exclude: [{OS: mac, DB: my}]\n",
}


@pytest.mark.parametrize("name", MODELS)
def test_the_runs_of_a_model_are_saved_and_found_again(cli, name):
    Path(name).write_text(MODELS[name])
    run = f'[ "$INDUCE_OS $INDUCE_DB" != "mac my" ] || exit 126; {FAULT}'
    expected = [{"OS": "win", "DB": "pg"}]
    assert causes(cli("diagnose", name, "--json", "--run", run)) == expected
    assert causes(cli("diagnose", name, "--json")) == expected
    assert expected == induce.learn(induce.load(name)).G
    assert Path(name).read_text() == MODELS[name]


@pytest.mark.parametrize("command", [["next", "--count"], ["diagnose", "--next"]])
def test_nothing_excluded_is_proposed(cli, command):
    Path("ci.yml").write_text(MODELS["ci.yml"])
    Path("done.csv").write_text("OS,DB,Py,result\nmac,pg,3.10,failure\n")
    found = json.loads(
        cli(command[0], "ci.yml", "--runs", "done.csv", command[1], 20, "--json").out
    )
    asked = [(q["instance"]["OS"], q["instance"]["DB"]) for q in found["questions"]]
    assert asked and ("mac", "my") not in asked


def test_doubt_that_lies_only_in_excluded_runs_is_no_question(cli):
    others = [f"x{i}" for i in range(16)]
    model = "".join(f"{name}: a, b\n" for name in ["OS", "DB", *others])
    Path("m.pict").write_text(model + 'IF [OS] = "a" THEN [DB] = "a";')
    rows = [["OS", "DB", *others, "result"], [*"a" * 18, "fail"], [*"aa", *"b" * 16, "fail"]]
    Path("r.csv").write_text("\n".join(map(",".join, [*rows, ["b", *"a" * 17, "pass"]])))
    found = json.loads(cli("next", "m.pict", "--runs", "r.csv", "--json").out)
    assert found == {"status": "open", "questions": []}


def test_a_strangers_model_leads_to_no_other_file(cli):
    Path("m.pict").write_text("OS: a, b\n")
    Path("private.txt").write_text("OS,result\nprivate,pass\n")
    Path("m.pict.induce").mkdir()
    Path("m.pict.induce/runs.csv").symlink_to("../private.txt")
    status, _, err = cli("diagnose", "m.pict")
    assert (status, "is a link" in err, "private" in err) == (2, True, False)


def test_the_next_runs_as_a_matrix(cli):
    Path("ci.yml").write_text("py: [3.10]\nnode: [{major: 20}]\ninclude: [{py: 3.9, slow: false}]")
    jobs = json.loads(cli("diagnose", "ci.yml", "--next", 5, "--as-matrix").out)["include"]
    assert sorted(jobs, key=lambda job: job["py"]) == [
        {"py": "3.10", "node": {"major": 20}},
        {"py": "3.9", "slow": False},
    ]


SUITE = """
import bz2, lzma, sys, zlib
import pytest

@pytest.fixture(params=[bz2, lzma, zlib], ids=lambda module: module.__name__)
def codec(request):
    return request.param

@pytest.mark.parametrize("level", [0, 1, 5, 9])
@pytest.mark.parametrize("data", [b"", b"abc", "text"])
def test_round_trip(codec, level, data):
    if codec is lzma and level == 9:
        pytest.skip("slow")
    options = {"preset": level} if codec is lzma else {}
    packed = codec.compress(data, *[level] * (not options), **options)
    assert codec.decompress(packed) == data

def test_nothing_heavy_is_imported():
    assert not {"numpy", "lark", "pyswip"} & set(sys.modules)
"""


def test_pytest_names_the_causes_under_xdist():
    Path("test_codecs.py").write_text(SUITE)
    plugin = ["-p", "induce.pytest_plugin", "--diagnose-json", "causes.json"]
    out = subprocess.run(
        [sys.executable, "-m", "pytest", "--tb=line", *plugin, "-p", "xdist.plugin", "-n", "2"],
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    ).stdout
    assert "13 failed, 21 passed" in out
    assert "codec = bz2 and level" in out.partition("causes of failure")[2]
    found = json.loads(Path("causes.json").read_text())["test_round_trip"]
    assert [cause["if"] for cause in found["causes"]] == [
        {"data": "text"},
        {"codec": "bz2", "level": {"max": 0}},
    ]
