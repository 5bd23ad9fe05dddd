"""A table of runs as a CI system exports it: two faults, a flaky run, ids, hashes and notes."""

import json
from itertools import product

import pytest

import induce

READING = ["--label", "Status", "--positive", "FAIL"]
CLEAN = [*READING, "--ignore", "Commit", "--ignore", "Notes"]
FLAKY = 9


@pytest.fixture
def runs(tmp_path):
    lines = ["Run ID,Commit,OS,Node Version,Headless,Status,Notes"]
    matrix = [*product(["linux", "mac", "windows"], [18, 20, 22], ["TRUE", "FALSE"])] * 2
    for number, (os, node, headless) in enumerate(matrix[:-10], 1):
        fails = (os, headless) == ("windows", "TRUE") or (os, node) == ("linux", 18)
        status, note = "FAIL" if fails or number == FLAKY else "PASS", "slow" * (number % 9 == 0)
        lines.append(f"{500 + 3 * number},c{number * 77:x}z,{os},{node},{headless},{status},{note}")
    (tmp_path / "runs.csv").write_text("\n".join(lines) + "\n")
    return tmp_path / "runs.csv"


def test_ids_hashes_and_notes_are_left_out_and_the_label_is_found(runs):
    for options in {"positive": "FAIL"}, {}:
        assert list(induce.load(runs, **options).positions) == ["OS", "Node Version", "Headless"]


def test_a_collapsed_class_points_to_its_diagnosis(cli, runs):
    assert "induce diagnose" in cli("learn", runs, *CLEAN[:2], *CLEAN[4:]).out


def test_other_labels_are_said_to_count_as_negative(cli, runs):
    runs.write_text(runs.read_text().replace("PASS", "UNSURE", 1))
    assert "`PASS` or `UNSURE` counts as negative" in cli("learn", runs, *CLEAN).err


def test_a_flaky_run_is_told_from_a_third_fault(cli, runs):
    assert "--language 'dnf terms=2' --tolerate 1" in cli("learn", runs, *CLEAN).out
    tolerant = cli("learn", runs, *CLEAN, "--language", "dnf terms=2", "--tolerate", "1", "--json")
    assert json.loads(tolerant.out)["mislabelled"] == [FLAKY]


def test_a_run_that_alone_needs_a_term_is_pointed_out(cli, runs):
    rows = runs.read_text().splitlines()
    runs.write_text("\n".join([*rows, *rows[13:19], *rows[1:3]]) + "\n")
    out = cli("learn", runs, *CLEAN, "--ignore", "Run ID", "--language", "dnf terms=3").out
    assert out.split("Worth checking again")[1].splitlines()[2].split()[0] == str(FLAKY)


def test_ask_makes_up_no_hashes(cli, runs):
    before = runs.read_text()
    cli("ask", runs, *READING, "--run", "false", "--limit", "2")
    added = runs.read_text().removeprefix(before).splitlines()
    assert all(row.split(",")[1] == "" for row in added)


def test_explain_takes_a_name_with_a_space(cli, runs):
    row = "OS=linux, Node Version=18"
    assert "prediction is FAIL" in cli("explain", runs, row, *CLEAN, "--learner", "rules").out


def test_candidates_with_missing_values_are_never_run(cli, tmp_path):
    table, planned = tmp_path / "few.csv", tmp_path / "planned.csv"
    table.write_text("os,cc,opt,failed\nlinux,gcc,O2,yes\nmac,clang,O0,no\n")
    planned.write_text("os,cc,opt\nlinux,,O0\nlinux,icc,O2\nlinux,clang,O2\n")
    status, _, err = cli("ask", table, "--from", planned, "--run", "test $INDUCE_OS != linux")
    assert (status, table.read_text().splitlines()[3:]) == (
        0,
        ["linux,icc,O2,yes", "linux,clang,O2,yes"],
    )
    assert "1 of the rows" in err
