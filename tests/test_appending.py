"""Answers are added to the user's own file, and nothing else about it changes."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import induce
from induce.export.concept import append_example
from induce.model.instances import encode
from induce.read.tables.appending import append_row

TEXTS = {
    "runs.csv": "id,os,opt,result\n1,mac,-O2,yes\n2,bsd,-O0,no\n3,bsd,-O0,no\n",
    "runs.concept": "concept c\nattributes {\n os: mac, bsd\n opt: -O0, -O2\n}\n"
    "examples {\n + mac, -O2\n - bsd, -O0\n - bsd, -O0\n}\nqueries { mac, -O0 }\n",
}


@pytest.fixture(params=TEXTS)
def path(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nquit\n"))
    Path(request.param).write_text(TEXTS[request.param])
    return Path(request.param)


only_table = pytest.mark.parametrize("path", ["runs.csv"], indirect=True)


def add(problem, instance=("bsd", "-O2")):
    row = encode(problem, [instance])
    if problem.origin.table is None:
        append_example(problem.origin.path, problem, row, 1)
    else:
        append_row(problem, row, 1)


def test_writers_at_the_same_time_lose_nothing(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, [induce.load(path)] * 40))
    assert len(induce.load(path).labels) == 43
    if path.suffix == ".csv":
        ids = [line.split(",")[0] for line in path.read_text().splitlines()[1:]]
        assert ids == [str(number) for number in range(1, 44)]


@only_table
def test_a_logger_that_holds_the_file_open_loses_nothing(path):
    with path.open("a") as logger:
        add(induce.load(path))
        logger.write("5,mac,-O0,no\n")
    assert path.read_text() == TEXTS[path.name] + "4,bsd,-O2,yes\n5,mac,-O0,no\n"


def test_it_stays_the_same_file(cli, path):
    os.link(path, "twin")
    before = path.stat().st_ino
    assert cli("ask", path).status == 0
    assert len(induce.load(path).labels) == 4
    assert (path.stat().st_ino, Path("twin").read_text()) == (before, path.read_text())


def test_a_read_only_file_is_refused_before_any_question(cli, path):
    path.chmod(0o444)
    status, _, err = cli("ask", path)
    assert (status, "read-only" in err, path.read_text()) == (2, True, TEXTS[path.name])
    assert "[y]es" not in err


@only_table
@pytest.mark.parametrize("codec", ["utf-16-be", "utf-16-le"])
def test_the_byte_order_is_kept(path, codec):
    path.write_text(text := "\ufeff" + TEXTS[path.name], codec)
    add(induce.load(path, encoding="utf-16"))
    assert path.read_text(codec) == text + "4,bsd,-O2,yes\n"


def test_a_row_that_has_no_room_leaves_the_file_as_it_was(path):
    script = (
        "import resource, sys; from induce.cli.main import run; sys.dont_write_bytecode = True;"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, [{path.stat().st_size + 3}] * 2); run()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "ask", path], input="y\n", capture_output=True, text=True
    )
    assert (done.returncode, "no room" in done.stderr) == (2, True)
    assert path.read_text() == TEXTS[path.name]
