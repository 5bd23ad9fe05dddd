"""The jobs that are hardest for a version space, beside `rules` on the same table.

Usage: slowest.py [--before FOLDER] [--job NAME ...] [--keep FOLDER]

Prints CPU seconds for whole processes. `--before` names the `engine` folder of another version to
time as well. A job that takes over a minute is stopped.
"""

import argparse
import os
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from growth import labelled, missing, timed, wide, written


def classes(chance, count):
    """Five rows around each of some centres, and 100 more to classify."""
    centres = chance.random((count, 8))
    labels = np.append(np.repeat(np.arange(count), 5), chance.integers(count, size=100))
    cells = (centres[labels] + chance.normal(0, 0.03, (len(labels), 8))).round(3).astype(str)
    return cells[:-100], np.char.add("c", labels[:-100].astype(str)), cells[-100:]


def many_numbers(chance):
    points = chance.random((80, 500)).round(3)
    return labelled(points.astype(str), (points[:, 0] > 0.3) & (points[:, 1] < 0.6))


def new_numbers(chance, digits):
    """With few digits, every number in a row to classify is also some positive's."""
    points, others = chance.random((2, 20_000, 6)).round(digits)
    positive = (points[:, 0] > 0.3) & (points[:, 1] < 0.6)
    return *labelled(points.astype(str), positive), others.astype(str)


def two_boxes(chance):
    points, others = chance.random((2, 20_000, 6)).round(6)
    first, second = (points[:, at] > low for at, low in ((0, 0.3), (2, 0.7)))
    positive = first & (points[:, 1] < 0.6) | second & (points[:, 3] < 0.4)
    return *labelled(points.astype(str), positive), others.astype(str)


def digits(_):
    from sklearn.datasets import load_digits

    cells, labels = load_digits(return_X_y=True)
    return cells.astype(int).astype(str), labels.astype(str)


# Each one's table, and the job of `growth.py` to run on it.
JOBS = {
    "30-classes": (lambda chance: classes(chance, 30), "classify"),
    "300-classes": (lambda chance: classes(chance, 300), "classify"),
    "spare-term-missing": (lambda chance: missing(chance, 10), "classify-dnf"),
    "spare-term-reals": (lambda chance: new_numbers(chance, 6), "classify-dnf"),
    "spare-term-rounded": (lambda chance: new_numbers(chance, 3), "classify-dnf"),
    "spare-term-two-boxes": (two_boxes, "classify-dnf3"),
    "tolerate-wide": (lambda chance: wide(chance, 10), "classify-tolerate"),
    "next-wide": (many_numbers, "next"),
    "compare-digits": (digits, "compare"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before")
    parser.add_argument("--job", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--keep", type=Path, help="write the tables here")
    options = parser.parse_args()
    for name in options.job:
        with tempfile.TemporaryDirectory() as scratch:
            table, job = JOBS[name]
            folder = (options.keep or Path(scratch)) / name
            folder.mkdir(parents=True, exist_ok=True)
            commands = written(folder, *table(np.random.default_rng(2)))
            times = {each: timed(commands[each]) for each in (job, "learn", "rules")}
            if options.before:
                with mock.patch.dict(os.environ, PYTHONPATH=options.before):
                    times["before"] = timed(commands[job])
            cells = (f"{key} {seconds:.2f} s {note}" for key, (seconds, note) in times.items())
            print(f"{name:21}", *(f"{cell:28}" for cell in cells), flush=True)
