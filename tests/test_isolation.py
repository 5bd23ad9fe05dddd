"""The embedded Prolog and its host leave each other alone, and every goal ends."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import induce
from induce import limits
from induce.logic import bridge

FAULTS = Path(__file__).parent / "cases" / "faults"
CONCEPT = """concept c
attributes {
  name: "émile", bob
}
conditions c
background {
  c(X) :- value(X, name, N), upcase_atom(N, 'ÉMILE'), string("a"), Half is 1 / 2, float(Half).
}
examples {
  + "émile"
}
"""
INIT = """:- set_prolog_flag(prefer_rationals, true), set_prolog_flag(double_quotes, codes).
:- format(user_output, '~w', ['init ']).
"""


@pytest.fixture
def run(tmp_path):
    """Run a command for a user who has an init file and the C locale."""
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog" / "init.pl").write_text(INIT)
    (tmp_path / "c.concept").write_text(CONCEPT, "utf-8")
    env = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "LC_ALL": "C"}
    env["INDUCE"] = str(Path(sys.executable).with_name("induce"))

    def run(*command, stdin=""):
        options = {"env": env, "cwd": tmp_path, "input": stdin, "encoding": "utf-8", "timeout": 60}
        done = subprocess.run(command, capture_output=True, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


def test_neither_the_init_file_nor_the_locale_reaches_python(run):
    code = (
        "import induce, locale, os\n"
        "os.environ['LC_ALL'] = 'C.UTF-8'; before = locale.setlocale(locale.LC_ALL)\n"
        "print(induce.load('c.concept').examples.columns[-1].tolist())\n"
        "assert locale.setlocale(locale.LC_ALL) == before"
    )
    assert run(sys.executable, "-c", code) == "[1]\n"


QUERY = r"c([name='\xe9\mile'])"


def test_nor_the_repl(run):
    assert run(sys.executable, "-m", "induce", "repl", "c.concept", stdin=f"{QUERY}.") == "true\n"


def test_nor_the_library(run):
    library = Path(induce.files.folder("prolog")) / "induce.pl"
    goal = f"load_concept('c.concept'), {QUERY}, write(yes)"
    assert run("swipl", "-g", goal, "-t", "halt", library) == "init yes"


def test_nor_an_export(run, tmp_path):
    text = induce.export_text(induce.parse(CONCEPT), "prolog")
    (tmp_path / "c.pl").write_text(text, "utf-8")
    goal = r"classify([name='\xc9\MILE'], A), write(A), current_prolog_flag(prefer_rationals, true)"
    assert run("swipl", "-g", goal, "-t", "halt", "c.pl") == "init positive"


def test_a_thread_that_ends_leaves_no_engine():
    def engines():
        return len(bridge.call("bridge", "findall", "x", ("thread_property", None, ("id", None))))

    before, stacks = engines(), set()
    for _ in range(30):
        ask = lambda: stacks.add(bridge.call("bridge", "current_prolog_flag", "stack_limit"))  # noqa: E731
        (thread := threading.Thread(target=ask)).start()
        thread.join()
    assert (engines(), stacks) == (before, {limits.PROLOG_STACK_BYTES})


def explained(name, value):
    steps = induce.learn(induce.load(FAULTS / f"{name}.concept")).explain([value]).steps
    return [line.strip() for step in steps for line in step.lines()]


def test_a_much_shared_term_is_shown_in_part():
    lines = explained("shared_term", "linux")
    assert any(line.startswith("compound(f(f(") and "..." in line for line in lines)


def test_a_long_proof_is_abridged():
    lines = explained("fibonacci", 90)
    assert "fib(90, 2880067194370816120)" in lines
    assert "fib(88, 1100087778366101931), as above" in lines
    assert len(lines) < 250


def test_a_search_in_a_long_atom_meets_the_limit():
    with pytest.raises(induce.LimitError, match="does not finish"):
        induce.load(FAULTS / "long_atom.concept")
