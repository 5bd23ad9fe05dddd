"""Every command, learner and language on tables of several shapes, and on ten times their size.

Usage: growth.py [--seed N] [--shape NAME ...] [--job NAME ...]

Prints CPU seconds for whole processes. `exit 3` is a refusal at a stated limit.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import INDUCE, python

PATIENCE = 60  # seconds of CPU


def words(chance, rows, columns, values=3):
    return np.char.add("v", chance.integers(values, size=(rows, columns)).astype(str))


def labelled(cells, positive):
    return cells, np.where(positive, "yes", "no")


def planted(cells):
    return labelled(cells, (cells[:, 1] == "v0") & (cells[:, 4] == "v1"))


def tall(chance, scale):
    return planted(words(chance, 20_000 * scale, 12))


def wide(chance, scale):
    return planted(words(chance, 80, 200 * scale))


def numeric(chance, scale):
    points = chance.random((20_000 * scale, 6)).round(6)
    return labelled(points.astype(str), (points[:, 0] > 0.3) & (points[:, 1] < 0.6))


def noisy(chance, scale):
    cells, labels = tall(chance, scale)
    return labelled(cells, (labels == "yes") ^ (chance.random(len(labels)) < 0.05))


def missing(chance, scale):
    cells, labels = planted(words(chance, 5_000 * scale, 12))
    return np.where(chance.random(cells.shape) < 0.05, "?", cells), labels


def values(chance, scale):
    rows = 5_000 * scale
    return planted(np.hstack([words(chance, rows, 5), words(chance, rows, 1, rows // 3)]))


def classes(chance, scale):
    kinds = words(chance, 500 * scale, 1, 10 * scale)
    return np.hstack([kinds, words(chance, len(kinds), 7)]), np.char.add("c", kinds[:, 0])


def queries(chance, scale):
    """A few examples, which leave doubt, and many rows to classify."""
    cells, labels = planted(words(chance, 10_000 * scale, 20))
    known = [*np.flatnonzero(labels == "yes")[:2], *np.flatnonzero(labels == "no")[:20]]
    return cells[known], labels[known], cells


def releases(chance, scale):
    """Runs with a version, a date and words, which fail from one release on."""
    rows = 3_000 * scale
    minor, patch = chance.integers(25, size=(2, rows))
    version = [f"2.{a}.{b}" for a, b in zip(minor, patch, strict=True)]
    date = (np.datetime64("2015-01-01") + chance.integers(rows, size=rows)).astype(str)
    cells = np.column_stack([version, date, words(chance, rows, 6)])
    return cells, np.where((minor >= 11) & (cells[:, 3] == "v1"), "fail", "pass")


def mixed(chance, scale):
    """Reals, whole numbers and words, some missing, in three classes that no concept fits."""
    rows = 1_500 * scale
    reals, whole = chance.normal(size=(rows, 5)).round(2), chance.integers(90, size=(rows, 3))
    cells = np.hstack([reals.astype(str), whole.astype(str), words(chance, rows, 5, 6)])
    score = reals[:, 0] * reals[:, 1] + whole[:, 0] / 45 + chance.normal(0, 0.4, rows)
    labels = np.array(["low", "middle", "high"])[np.digitize(score, [0.5, 1.5])]
    return np.where(chance.random(cells.shape) < 0.02, "?", cells), labels


SHAPES = {
    shape.__name__: shape
    for shape in (tall, wide, numeric, noisy, missing, values, classes, queries, releases, mixed)
}
LEARNERS = (
    "candidate-elimination list-then-eliminate enumeration find-s simplest best-fit rote rules"
)
LANGUAGES = {
    "sets": ["--language", "conjunctive sets"],
    "max": ["--language", "conjunctive max=2"],
    "dnf": ["--language", "dnf terms=2"],
    "dnf3": ["--language", "dnf terms=3"],
    "unbiased": ["--language", "unbiased"],
    "tolerate": ["--tolerate", "2"],
}
LEARN = "import induce, sys; induce.learn(induce.load(sys.argv[1])).as_dict()"


def jobs(table, unseen, row, label):
    """Each job's command, by name."""
    learn, classify = [*INDUCE, "learn", table], [*INDUCE, "classify", table, unseen]
    return {
        "learn": learn,
        **{name: [*learn, "--learner", name] for name in LEARNERS.split()},
        **{name: [*learn, *options] for name, options in LANGUAGES.items()},
        "test": [*learn, "--test", table],
        "weights": [
            *INDUCE,
            "learn",
            table + ".weighted.csv",
            "--weight",
            "w",
            "--learner",
            "rules",
        ],
        "json-lines": [*INDUCE, "learn", table + ".jsonl"],
        "diagnose": [*INDUCE, "diagnose", table, "--positive", label],
        "classify": classify,
        **{f"classify-{name}": [*classify, *options] for name, options in LANGUAGES.items()},
        "explain": [*INDUCE, "explain", table, row],
        "next": [*INDUCE, "next", table],
        **{to: [*INDUCE, "export", table, "--to", to] for to in ("prolog", "sql", "concept")},
        "theory": [*INDUCE, "theory", table],
        "compare": [*INDUCE, "compare", table],
        "report": [*INDUCE, "report", table, "-o", os.devnull],
        "repl": [*INDUCE, "repl", table],
        "python": python(LEARN, table),
    }


def written(folder, cells, labels, unseen=None):
    """Write a table and one to classify, and return the jobs on them."""
    names = [f"a{i}" for i in range(cells.shape[1])]
    table, other = folder / "table.csv", folder / "unseen.csv"
    examples, weights = (
        np.column_stack([cells, labels]),
        (1 + np.arange(len(cells)) % 5).astype(str),
    )
    records = (dict(zip([*names, "label"], row, strict=True)) for row in examples.tolist())
    Path(f"{table}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    for path, header, rows in (
        (table, [*names, "label"], examples),
        (
            Path(f"{table}.weighted.csv"),
            ["w", *names, "label"],
            np.column_stack([weights, examples]),
        ),
        (other, names, cells if unseen is None else unseen),
    ):
        path.write_text("\n".join(map(",".join, [header, *rows.tolist()])) + "\n")
    return jobs(
        str(table), str(other), ", ".join(cells[0]), "fail" if "fail" in labels else max(labels)
    )


def timed(command):
    """Return a process's CPU seconds, and its exit status unless that is 0."""
    before = os.times()
    status = subprocess.run(
        command,
        input=b"classify([], Verdict).\n",
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE)),
    ).returncode
    return sum(os.times()[2:4]) - sum(before[2:4]), f"exit {status}" if status else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--shape", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--job", nargs="+")
    options = parser.parse_args()
    for shape in options.shape:
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
            small, large = (
                written(Path(folder), *SHAPES[shape](np.random.default_rng(options.seed), scale))
                for folder, scale in ((one, 1), (ten, 10))
            )
            for job in options.job or small:
                (first, note), (second, other) = timed(small[job]), timed(large[job])
                print(
                    f"{shape:8} {job:22} {first:6.2f} s {note:8} tenfold {second:6.2f} s {other:8}"
                    f" x {second / first:.1f}",
                    flush=True,
                )
