"""The bridge to Prolog is safe with any text, with threads and after a fork."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import induce
from induce.errors import InternalError
from induce.logic import bridge

ENJOY_SPORT = Path(__file__).parents[1] / "examples" / "enjoy_sport.concept"

TEXTS = st.text() | st.sampled_from(["[]", "{}", "'). halt. %", "\\", "a\0b", "-", ",", "|", "_"])
TERMS = st.recursive(
    TEXTS | st.integers() | st.floats(allow_nan=False) | st.none(),
    lambda inner: st.lists(inner) | st.tuples(TEXTS.filter("[|]".__ne__), inner, inner),
    max_leaves=8,
)


@given(TERMS)
def test_any_term_comes_back_as_it_went(term):
    assert bridge.call("coverage", "=", term) == term


def test_a_fault_in_a_rule_is_never_taken_for_false():
    with pytest.raises(InternalError, match="type_error"):
        bridge.call("batches", "truth", ("admits", "real", ("range", ("closed", "a"), "none"), 1))


def size(_=None):
    return induce.learn(induce.load(ENJOY_SPORT), "candidate-elimination").size


def test_many_threads_may_learn_at_once():
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(size, range(24))) == [6] * 24


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_learn():
    assert size() == 6
    with multiprocessing.get_context("fork").Pool(2) as children:
        assert children.map_async(size, range(4)).get(60) == [6] * 4


def test_prolog_may_start_in_a_thread_that_then_ends():
    code = (
        "import sys, threading, induce; exit_function = sys.exit\n"
        "size = lambda: print(induce.learn(induce.load(sys.argv[1])).size)\n"
        "thread = threading.Thread(target=size); thread.start(); thread.join(); size()\n"
        "assert sys.exit is exit_function"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, ENJOY_SPORT], capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"6\n6\n", b"")


def test_without_swi_prolog_the_command_says_how_to_install_it(tmp_path):
    (tmp_path / "pyswip.py").write_text("raise Exception('SWI-Prolog not found')")
    command = [sys.executable, "-m", "induce", "learn", ENJOY_SPORT]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert done.returncode == 2
    assert b"apt install swi-prolog" in done.stderr
    assert b"Traceback" not in done.stderr
