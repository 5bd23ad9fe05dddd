"""`--run`: the user's command, as `ask` and `diagnose` run it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import induce

FAULTS = Path(__file__).parent / "cases" / "faults"
HEAD = "concept c\nattributes {\n os: linux, mac, win\n db: pg, my\n tls: on, off\n}\n"
KNOWN = HEAD + "examples {\n + linux, pg, off\n - mac, my, on\n}\n"
FAULT = '[ "$INDUCE_DB $INDUCE_TLS" != "pg off" ]'
CAUSE = {"db": "pg", "tls": "off"}


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c.concept").write_text(HEAD)
    return Path("c.concept")


@pytest.fixture
def answer(cli):
    def run(*arguments):
        status, out, err = cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run


def causes(found):
    return sorted((cause["if"] for cause in found["causes"]), key=len)


def lines(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_from_no_runs_to_the_cause_which_is_shown_at_once(cli, model):
    status, out, err = cli("diagnose", model, "--run", f"echo x >> count; echo built; {FAULT}")
    assert (status, "db = pg and tls = off" in out) == (0, True)
    assert "cause so far: db = pg and tls = off" in err
    assert len(induce.load(model).labels) == len(lines("count"))
    logs = list(Path("c.concept.induce").glob("*.log"))
    assert [lines(log)[-1] for log in logs] == ["built"] * len(lines("count"))


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_limit_counts_every_run_and_is_an_answer(answer, model, jobs):
    model.write_text(KNOWN)
    command = f"echo x >> count; {FAULT}"
    found = answer("diagnose", model, "--run", command, "--limit", 5, "--jobs", jobs)
    assert 3 < found["ran"] == len(lines("count")) <= 5
    assert causes(answer("diagnose", model, "--run", command, "--jobs", jobs)) == [CAUSE]


def test_jobs_run_at_the_same_time(answer, model):
    meet = "touch job$INDUCE_JOB; until [ -e job1 -a -e job2 ]; do sleep 0.01; done"
    found = answer("diagnose", model, "--run", meet, "--jobs", 2, "--timeout", 20, "--limit", 2)
    assert (found["ran"], induce.load(model).labels.tolist()) == (2, [0, 0])


def test_a_timeout_ends_the_whole_group_and_is_a_kind_of_failure(answer):
    Path("t.csv").write_text("os,result\nlinux,pass\n")
    Path("more.csv").write_text("os\nmac\n")
    command = "[ $INDUCE_OS = linux ] || { sleep 60 & echo $! >> pids; wait; }"
    found = answer("diagnose", "t.csv", "--from", "more.csv", "--run", command, "--timeout", 0.5)
    assert causes(found) == [{"os": "mac"}]
    assert "mac,timeout" in lines("t.csv")
    assert not any(map(is_running, lines("pids")))


@pytest.mark.parametrize("command", ["ask", "diagnose"])
def test_skips_are_remembered(answer, model, command):
    model.write_text(KNOWN)
    run = f"[ $INDUCE_OS = win ] && {{ echo x >> skips; exit 125; }}; {FAULT}"
    assert causes(answer(command, model, "--run", run)) == [CAUSE]
    skips = lines("skips")
    answer(command, model, "--run", run)
    assert skips and lines("skips") == skips


@pytest.mark.parametrize("end", ["exit 143", "exit 137", "kill -KILL $$", "kill -TERM $$"])
def test_a_run_that_is_killed_once_is_not_a_failure(answer, model, end):
    model.write_text(KNOWN)
    command = f"[ $INDUCE_DB = my -a ! -e killed ] && {{ touch killed; {end}; }}; {FAULT}"
    found = answer("ask", model, "--run", command)
    assert Path("killed").exists()
    assert (found["G"], found["unexplained"]) == ([CAUSE], [])


def test_a_kill_that_repeats_is_a_failure(answer, model):
    model.write_text(KNOWN)
    assert answer("ask", model, "--run", f"{FAULT} || kill -KILL $$")["G"] == [CAUSE]


def test_an_interrupted_run_is_not_saved(cli, model):
    model.write_text(KNOWN)
    command = f"[ -e checked ] && exit 130; touch checked; {FAULT}"
    assert (cli("ask", model, "--run", command).status, model.read_text()) == (130, KNOWN)


def test_a_failure_that_an_interrupt_leaves_unchecked_is_named(cli, model):
    model.write_text(KNOWN)
    command = '[ "$INDUCE_OS $INDUCE_DB $INDUCE_TLS" = "mac my on" ] && exit 130; exit 1'
    status, _, err = cli("ask", model, "--run", command)
    assert (status, model.read_text()) == (130, KNOWN)
    assert "2.log` is not saved" in err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ending_induce_loses_no_result_and_leaves_nothing_running(model, number):
    command = "echo x >> count; [ $(wc -l < count) -lt 3 ] || { sleep 60 & echo $! > pid; wait; }"
    process = subprocess.Popen(
        [sys.executable, "-m", "induce", "diagnose", model, "--run", command],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not lines("pid") and process.poll() is None:
        time.sleep(0.02)
    os.kill(process.pid, number)
    assert b"2 runs saved" in process.communicate(timeout=30)[1]
    assert (process.returncode, len(induce.load(model).labels)) == (128 + number, 2)
    assert not is_running(lines("pid")[0])


def test_variables_have_ascii_names(cli, answer):
    Path("t.csv").write_text("région,db,result\neu,pg,fail\nus,my,pass\n", "utf-8")
    found = answer("ask", "t.csv", "--run", '[ "$INDUCE_REGION" != eu ]')
    assert found["G"] == [{"région": "eu"}]
    Path("t.csv").write_text("région,region,result\neu,a,fail\nus,b,pass\n", "utf-8")
    assert "`INDUCE_REGION` could mean" in cli("ask", "t.csv", "--run", "true").err


def test_ask_tests_its_assumption_unless_told_not_to(cli, answer, model):
    command = f'[ "$INDUCE_OS $INDUCE_DB $INDUCE_TLS" != "win my on" ] && {FAULT}'
    model.write_text(KNOWN)
    assert answer("ask", model, "--run", command, "--strength", 0)["G"] == [CAUSE]
    status, out, err = cli("ask", model, "--run", command)
    assert "db = pg and tls = off" in err.partition("testing the assumption")[0]
    assert (status, "os = win and db = my and tls = on" in out) == (0, True)
    assert "nothing is in doubt" not in out


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_both_faults_of_a_real_program(answer):
    shutil.copytree(FAULTS / "compiler", ".", dirs_exist_ok=True)
    found = answer("ask", "flags.concept", "--run", "sh run.sh", "--strength", 2)
    assert causes(found) == [
        {"math": "fast-math"},
        {"char": "unsigned-char", "enums": "short-enums"},
    ]


@pytest.mark.parametrize("command", ["ask", "diagnose"])
def test_only_settings_are_set(answer, command):
    old = "os,db,duration_s,result\nwin,pg,21,fail\nmac,my,268,pass\nwin,my,205,pass\n"
    Path("t.csv").write_text(old)
    run = '[ -z "$INDUCE_DURATION_S" ] || exit 126; [ $INDUCE_DB != pg ]'
    answer(command, "t.csv", "--positive", "fail", "--run", run)
    assert {line.split(",")[2] for line in lines("t.csv")[4:]} == {""}


def test_new_values_of_the_possible_runs_are_tried(answer):
    shutil.copy(FAULTS / "from_runs.csv", "t.csv")
    table = ["t.csv", "--positive", "fail", "--from", FAULTS / "from_matrix.csv"]
    asked = [q["instance"] for q in answer("next", *table, "--count", 9)["questions"]]
    assert {"os": "mac", "db": "pg"} in asked
    answer("ask", *table, "--strength", 0, "--run", "[ $INDUCE_DB != pg ]")
    assert "mac,pg,fail" in lines("t.csv")


@pytest.mark.parametrize(
    "examples",
    ["classes fail, pass\nexamples {\n fail: linux, pg, off\n}\n", "examples from t.csv\n"],
)
def test_a_concept_file_with_outcomes_as_its_classes(answer, model, examples):
    Path("t.csv").write_text("os,db,tls,result\nlinux,pg,off,fail\nmac,my,on,pass\n")
    model.write_text(HEAD + examples)
    answer("diagnose", model, "--run", FAULT)
    assert causes(answer("diagnose", model)) == [CAUSE]


def test_a_new_run_weighs_one(answer):
    Path("t.csv").write_text("os,db,times,result\nwin,pg,3,fail\nmac,my,7,pass\n")
    answer("diagnose", "t.csv", "--weight", "times", "--run", "[ $INDUCE_DB != pg ]")
    assert "mac,pg,1,fail" in lines("t.csv")


def test_a_new_version_takes_its_place_among_the_others(answer):
    Path("t.csv").write_text("python,load,result\n3.9,1,pass\n3.12,2,fail\n")
    Path("all.csv").write_text("python,load\n3.8,2\n3.10,1.5\n3.11,1\n3.13,1\n")
    run = "case $INDUCE_PYTHON in 3.1[123]) exit 1; esac"
    found = answer("diagnose", "t.csv", "--from", "all.csv", "--run", run)
    assert causes(found) == [{"python": {"min": "3.11"}}]
    assert "3.10,1.5,pass" in lines("t.csv")


@pytest.mark.parametrize("command", ["ask", "next", "diagnose"])
def test_a_single_failure_gets_advice_on_other_values(cli, command):
    Path("t.csv").write_text("os,db,tls,result\nwin,pg,on,fail\n")
    status, _, err = cli(command, "t.csv")
    assert (status, "no other value is known" in err, "--from" in err) == (0, True, True)


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["KO", "OK", "OK"], []),
        (["timed_out", "success", "cancelled"], []),
        (["red", "green", "green"], ["--negative", "green"]),
    ],
)
def test_outcomes_in_the_tables_own_words(answer, labels, options):
    rows = zip(["win,pg", "mac,my", "win,my"], labels, strict=True)
    Path("t.csv").write_text("os,db,result\n" + "".join(f"{a},{b}\n" for a, b in rows))
    answer("diagnose", "t.csv", *options, "--run", "[ $INDUCE_DB != pg ]")
    assert causes(answer("diagnose", "t.csv", *options)) == [{"db": "pg"}]
