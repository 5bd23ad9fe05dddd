"""Inputs that once got a wrong answer, through the command, as a user meets them."""

import json
import locale
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import induce

FAULTS = Path(__file__).parent / "cases" / "faults"


@pytest.mark.parametrize(
    ("name", "errors"), [("threshold_constant", 1), ("list_length", 0), ("same_argument", 0)]
)
def test_the_errors_are_those_of_the_printed_program(cli, tmp_path, name, errors):
    text = (FAULTS / f"{name}.concept").read_text()
    found = json.loads(cli("learn", FAULTS / f"{name}.concept", "--json").out)
    background, examples = (
        text.split(f"{x} {{")[1].split("}")[0] for x in ("background", "examples")
    )
    program = tmp_path / "p.pl"
    program.write_text("\n".join([*found.get("directives", []), background, *found["clauses"], ""]))
    goals = [f"({line[4:]} -> write(+) ; write(-))" for line in examples.splitlines()[1:]]
    command = ["swipl", "-f", "none", "-g", ", ".join(goals), "-t", "halt", program]
    signs = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    wrong = sum(
        sign != line[2] for sign, line in zip(signs, examples.splitlines()[1:], strict=True)
    )
    assert found["errors"] == wrong == errors


@pytest.mark.parametrize(
    ("name", "query"),
    [("threads_first.csv", {"threads": 2, "db": "li"}), ("two_numbers.csv", {"workers": 16})],
)
def test_a_verdict_depends_on_no_order_repeat_or_container(name, query, tmp_path):
    frame = pd.read_csv(FAULTS / name)
    X, path = frame.drop(columns="result"), tmp_path / "t.csv"
    problems = [induce.from_data(X, frame["result"], positive="fail")]
    for same in frame, frame.iloc[:, [1, 0, 2]], pd.concat([frame, frame[:1]]):
        same.to_csv(path, index=False)
        problems.append(induce.load(path, positive="fail"))
    asked = {"db": "pg"} | query
    assert {induce.learn(problem).classify(asked).verdict for problem in problems} == {"doubt"}


@pytest.mark.parametrize(
    ("name", "settings", "runs"),
    [("runs.jsonl", ["os", "python", "db"], 12), ("pict_model.txt", ["OS", "Py", "DB"], 0)],
)
def test_a_ci_file_is_not_taken_for_delimited_text(name, settings, runs, tmp_path):
    problem = induce.load(shutil.copy(FAULTS / name, tmp_path))
    assert ([a.name for a in problem.attributes], len(problem.labels)) == (settings, runs)


def test_a_flag_is_added_as_the_file_spells_it(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text("os,opt,failed\nmac,-O2,yes\nbsd,-O0,no\n")
    assert cli("ask", path, "--run", '[ "$INDUCE_OPT" != -O2 ]').status == 0
    assert {line.split(",")[1] for line in path.read_text().splitlines()[3:]} <= {"-O2", "-O0"}
    assert len(induce.load(path).labels) > 2


@pytest.mark.parametrize("status", [130, 137, 143])
def test_a_run_that_is_ended_from_outside_is_no_failure(cli, tmp_path, monkeypatch, status):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("région,db,failed\nest,pg,yes\nsud,my,no\n", "utf-8")
    once = f'[ "$INDUCE_REGION $INDUCE_DB" = "est my" ] && mkdir ended && exit {status}'
    cli("ask", "t.csv", "--run", f'{once}; [ "$INDUCE_DB" != pg ]')
    assert Path("ended").exists()
    assert "est,my,yes" not in Path("t.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "rest", ["new.csv -o facts.pl", "titled.csv -o titled.csv", "new.json -o new.json --json"]
)
def test_classify_destroys_no_input(cli, tmp_path, monkeypatch, rest):
    monkeypatch.chdir(tmp_path)
    files = {
        "c.concept": "concept c\nattributes { os: mac, bsd }\nbackground from facts.pl\n",
        "facts.pl": "unix(mac).\n",
        "new.csv": "os,db\nmac,pg\n",
        "new.json": "os,db\nmac,pg\n",
        "titled.csv": "# Collected on Monday\nos,db\nmac,pg\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    status = cli("classify", "c.concept", *rest.split()).status
    assert ({name: Path(name).read_text() for name in files}, status) == (files, 2)


def test_a_german_host_still_reads_english_dates():
    before = locale.setlocale(locale.LC_TIME)
    try:
        locale.setlocale(locale.LC_TIME, "de_DE.UTF-8")
    except locale.Error:
        pytest.skip("the locale de_DE.UTF-8 is not installed")
    locale.setlocale(locale.LC_TIME, before)
    code = (
        "import induce, time; induce.learn(induce.from_data({'x': ['a', 'b']}, [1, 0])).S;"
        "print(time.strptime('Oct', '%b').tm_mon)"
    )
    env = os.environ | {"LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "10\n"
