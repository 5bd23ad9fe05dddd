"""Times induce beside a peer, turn by turn in one run, and prints the ratio."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INDUCE = [sys.executable, "-m", "induce"]
ENJOY_SPORT = [*INDUCE, "learn", str(ROOT / "examples" / "enjoy_sport.concept")]


def python(code, *arguments):
    """The command that runs some Python in a new process."""
    return [sys.executable, "-c", code, *map(str, arguments)]


def run(command, stdin=None):
    """Run a command to its end and return its peak memory in MiB."""
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"failed with status {child.returncode}: {command}")
    return usage.ru_maxrss / 1024


def seconds(job):
    """Time a function, or a whole process given as a command."""
    start = time.perf_counter()
    job() if callable(job) else run(job)
    return time.perf_counter() - start


def side_by_side(title, ours, peer, target, repeats=5):
    """Print and return the median seconds of two jobs that take turns."""
    turns = [(seconds(ours), seconds(peer)) for _ in range(repeats)]
    mine, theirs = map(statistics.median, zip(*turns, strict=True))
    print(
        f"{title}: {mine:.4g} s against {theirs:.4g} s = {mine / theirs:.3g} x the time"
        f" ({theirs / mine:.3g} x the speed); target: {target}",
        flush=True,
    )
    return mine, theirs
