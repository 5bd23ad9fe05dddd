"""The command as a process: exit statuses, signals, pipes, colour, limits and installs."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest

from induce import limits
from induce.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
INDUCE = [sys.executable, "-m", "induce"]
ENJOY_SPORT = str(ROOT / "examples" / "enjoy_sport.concept")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def capped(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.fixture
def noise(tmp_path):
    """A table with numbered rows and random labels, on which searches are long."""
    chance, path = random.Random(0), tmp_path / "noise.csv"
    rows = [[str(n), *chance.choices("abc", k=30), chance.choice("yn")] for n in range(3_000)]
    path.write_text("\n".join(map(",".join, [["id", *(f"c{i}" for i in range(31))], *rows])))
    return str(path)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_names_a_missing_file(cli, name):
    assert cli(name, "--help").out.startswith(f"usage: induce {name}")
    more = {"classify": ["t.csv"], "explain": ["a"], "abduce": ["a"], "export": ["--to", "sql"]}
    more["report"] = ["-o", os.devnull]
    status, out, err = cli(name, "missing.concept", *more.get(name, []))
    assert (status, out) == (2, "")
    assert "missing.concept" in err


def test_no_command_is_bad_usage(cli):
    assert (cli().status, cli("lern").status) == (2, 2)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_appears_on_a_terminal_unless_refused(no_color, coloured):
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    child = pexpect.spawn(INDUCE[0], [*INDUCE[1:], "learn", ENJOY_SPORT], env=environment)
    output = child.read()
    assert b"6 concepts fit" in output
    assert (b"\x1b[" in output) == coloured


def test_a_closed_pipe_is_quiet(noise):
    command = [*INDUCE, "classify", noise, noise, "--learner", "rote"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        errors = child.stderr.read()
    assert child.returncode == 0
    assert [line for line in errors.splitlines() if not line.startswith(b"notice")] == []


@pytest.mark.parametrize(
    "options", [["--tolerate", "400"], ["--language", "dnf terms=20"]], ids=lambda o: o[0]
)
def test_ctrl_c_ends_a_long_search_quietly(noise, options):
    with subprocess.Popen(
        [*INDUCE, "learn", noise, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert child.stderr.readline().startswith(b"notice")  # the table has been read
        time.sleep(0.3)
        child.send_signal(signal.SIGINT)
        _, errors = child.communicate(timeout=30)
    assert (child.returncode, errors) == (130, b"")


def test_a_failed_write_leaves_the_old_file_whole(noise, tmp_path):
    old = tmp_path / "old.concept"
    old.write_text("concept old\n")
    command = [*INDUCE, "export", noise, "--to", "concept", "-o", old]
    done = run(*command, preexec_fn=capped(resource.RLIMIT_FSIZE, 50_000))
    assert (done.returncode, old.read_text()) == (2, "concept old\n")
    assert "cannot write" in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["noise.csv", "old.concept"]


def declared(*lines):
    return "\n".join(["concept big", "attributes {", *lines, "}", ""])


PAST_A_LIMIT = {
    "nesting.concept": lambda: declared("a: " + "g(" * 100_000 + "x" + ")" * 100_000),
    "attributes.concept": lambda: declared(*(f"a{i}: x, y" for i in range(limits.ATTRIBUTES + 1))),
    "order.concept": lambda: declared("a: " + " < ".join(map(str, range(5_000)))),
    "terms.concept": lambda: declared("a: x, y") + "language dnf terms=1000000000\n",
    "objects.concept": lambda: declared("a: x, y") + "language objects count=1000\n",
    "lines.concept": lambda: declared("a: x, y") + "\n" * limits.CONCEPT_LINES,
    "columns.csv": lambda: "\n".join(
        ",".join(f"{word}{i}" for i in range(limits.TABLE_COLUMNS + 1)) for word in "abc"
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path, name):
    (tmp_path / name).write_text(PAST_A_LIMIT[name]())
    done = run(*INDUCE, "learn", tmp_path / name, preexec_fn=capped(resource.RLIMIT_DATA, 2**30))
    assert (done.returncode, done.stdout) == (3, "")
    assert done.stderr.startswith("error: ")
    assert "memory" not in done.stderr.splitlines()[0]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_outside_the_checkout(tmp_path, source):
    clone, site = tmp_path / "clone", tmp_path / "site"
    for name in ("engine", "prolog", "grammar"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    pip = [sys.executable, "-m", "pip", "-q"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if source == "wheel":
        run(*pip, "wheel", *offline, clone, "-w", tmp_path, check=True)
        package = next(tmp_path.glob("*.whl"))
    else:
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            run("git", *author, *step, cwd=clone, check=True)
        package = f"git+{clone.as_uri()}"
    run(*pip, "install", *offline, "--no-compile", "--target", site, package, check=True)
    shutil.rmtree(clone)
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from induce.files import folder; print(folder('prolog'), folder('grammar'))"
    assert run(sys.executable, "-c", where, **elsewhere).stdout.count(str(site)) == 2
    for arguments, expected in (
        (["learn", ENJOY_SPORT], "6 concepts fit"),
        (["repl", ENJOY_SPORT], "H = [sky=sunny]"),
        (["report", ENJOY_SPORT, "-o", "/dev/stdout"], "<!doctype html>"),
    ):
        done = run(site / "bin" / "induce", *arguments, input="g_boundary(H).\n", **elsewhere)
        assert expected in done.stdout, done.stderr
