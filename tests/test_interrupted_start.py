"""Ctrl-C reaches every process of a job, also the workers of `compare` as they start."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

TABLE = Path(__file__).parents[1] / "examples" / "flaky_runs.csv"


def has_a_starting_worker(pid):
    """Whether a worker has got as far as Python's handler of Ctrl-C."""
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{child}/status").read_text())
            if b"popen_loky" in Path(f"/proc/{child}/cmdline").read_bytes():
                return int(caught[1], 16) >> (signal.SIGINT - 1) & 1
    return False


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
def test_ctrl_c_just_as_compare_starts_its_workers_prints_no_traceback():
    command = [sys.executable, "-m", "induce", "compare", TABLE, "--jobs", "2", "--repeats", "500"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as job:
        deadline = time.monotonic() + 60
        while not has_a_starting_worker(job.pid) and time.monotonic() < deadline:
            time.sleep(0.002)
        os.kill(job.pid, signal.SIGSTOP)  # or it may end its workers before they print
        os.killpg(job.pid, signal.SIGINT)
        time.sleep(0.3)
        os.kill(job.pid, signal.SIGCONT)
        assert (job.communicate(timeout=60)[1], job.returncode) == (b"", 130)
