"""Runs the plunit tests in a plain swipl."""

import subprocess
from pathlib import Path

import pytest

SUITES = sorted((Path(__file__).parent / "prolog").glob("*.plt"))


@pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
def test_plunit(suite):
    flags = ["--on-warning=status", "--on-error=status", "-g", "run_tests", "-t", "halt"]
    done = subprocess.run(["swipl", *flags, suite], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "passed" in done.stdout + done.stderr
