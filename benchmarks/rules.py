"""Compares `rules` with Weka's JRip, LightGBM, PyPI's wittgenstein and scikit-learn's tree.

python benchmarks/rules.py tables FOLDER    five folds of each CSV file in FOLDER, label last
python benchmarks/rules.py others [GROUP]   the same for the groups in `rule_tables.py`
python benchmarks/rules.py large            1,000,000 rows by 30 columns, beside the tree
python benchmarks/rules.py shapes           wide, many values, many classes, missing values

The first two need the extra `bench`, a JDK, and Debian's `weka` (3.6) and `r-cran-mlbench`.
`--wittgenstein ROWS` makes that library the peer, on the two-class tables of at most ROWS rows.
"""

import argparse
import os
import random
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import harness
import numpy as np
import rule_tables

import induce
from induce.logic import coverage
from induce.model.kinds import Nominal, Real
from induce.model.rows import Rows

WEKA = "/usr/share/java/weka.jar"


def folds(problem):
    order = list(range(len(problem.labels)))
    random.Random(0).shuffle(order)
    order, fold = np.array(order), np.arange(len(order)) % 5
    return [(problem.take(order[fold != k]), problem.take(order[fold == k])) for k in range(5)]


def ours(train, test):
    """Return accuracy, conditions and seconds, as the peers do. Each fit asks Prolog afresh."""
    coverage._known_codes.cache_clear()
    start = time.perf_counter()
    result = induce.learn(train, "rules")
    seconds = time.perf_counter() - start
    return np.mean(result.answers(test.examples).labels == test.labels), result.conditions, seconds


def jrip(scratch, jar):
    """Start one JVM for all the fits, and return a function that runs one."""
    source = Path(__file__).with_name("JRipFolds.java")
    command = ["java", "-cp", jar, source]
    java = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def fit(train, test):
        for name, problem in (("train", train), ("test", test)):
            path = Path(scratch, f"{name}.arff")
            path.write_text("\n".join(arff_lines(problem)) + "\n")
            print(path, file=java.stdin, flush=True)
        return tuple(map(float, java.stdout.readline().split()))

    return fit


def arff_lines(problem):
    label = Nominal("class", values=problem.classes)
    yield "@relation folds"
    columns = []
    for i, (attribute, column) in enumerate(
        zip((*problem.attributes, label), (*problem.examples.columns, problem.labels), strict=True)
    ):
        codes = ",".join(map(str, range(len(attribute.values))))
        yield f"@attribute a{i} {'numeric' if attribute.numeric else '{' + codes + '}'}"
        columns.append(np.where(attribute.unknown(column), "?", column.astype(str)).tolist())
    yield "@data"
    yield from map(",".join, zip(*columns, strict=True))


def frame(problem, words):
    import pandas as pd

    pairs = enumerate(zip(problem.attributes, problem.examples.columns, strict=True))
    return pd.DataFrame({f"a{i}": c if a.numeric else words(a, c) for i, (a, c) in pairs})


def lightgbm(train, test):
    """Its defaults, on one core. Each split of a tree counts as a condition."""
    import pandas as pd
    from lightgbm import LGBMClassifier

    def words(attribute, column):
        return pd.Categorical.from_codes(column, range(attribute.cardinality))

    model, rows = LGBMClassifier(n_jobs=1, verbose=-1), frame(train, words)
    start = time.perf_counter()
    model.fit(rows, train.labels)
    seconds = time.perf_counter() - start
    splits = model.feature_importances_.sum()
    return np.mean(model.predict(frame(test, words)) == test.labels), splits, seconds


def wittgenstein(train, test):
    from wittgenstein import RIPPER

    def words(_, column):
        return column.astype(str).astype(object)

    rare = int(np.bincount(train.labels).argmin())
    model, rows = RIPPER(random_state=0), frame(train, words)
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        model.fit(rows, (train.labels == rare).astype(int), pos_class=1)
        seconds = time.perf_counter() - start
        right = np.array(model.predict(frame(test, words))) == (test.labels == rare)
    return right.mean(), model.ruleset_.count_conds(), seconds


def compare(title, problems, peers):
    """Print each table's means over its folds, for `rules` and then the peers, and the totals."""
    print(f"{title:20}{'rules: %, conditions, s':>27}" + "".join(f"{name:>27}" for name in peers))
    table = []
    for name, problem in problems:
        fits = [[fit(*fold) for fit in (ours, *peers.values())] for fold in folds(problem)]
        table.append(np.mean(fits, axis=0))
        print(row(name, table[-1]), flush=True)
    mine, *others = totals = np.sum(table, axis=0) / [len(table), 1, 1]
    print(row("mean, total, total", totals))
    for name, theirs in zip(peers, others, strict=True):
        print(
            f"beside {name}: {100 * (mine[0] - theirs[0]):+.1f} points,"
            f" {mine[1] / theirs[1]:.3f} x the conditions, {mine[2] / theirs[2]:.3f} x the time"
        )
    print()


def row(title, figures):
    return f"{title:20}" + "".join(f"{100 * a:10.1f}{c:8.0f}{s:9.3f}" for a, c, s in figures)


def large_table(kind, noise, rows=1_000_000):
    """Three faults among 30 columns of numbers or of words, with a share of the labels flipped."""
    chance = np.random.default_rng(0)
    if kind == "numbers":
        attributes = [Real(f"x{i}") for i in range(30)]
        columns = [chance.integers(0, 10_000, rows) / 2000 for _ in attributes]
    else:
        attributes = [Nominal(f"x{i}", values=tuple("abcde")) for i in range(30)]
        columns = [chance.integers(0, 5, rows, np.int8) for _ in attributes]
    x = columns
    labels = (
        (x[0] < 0.9) & (x[1] > 1.3)
        | (x[2] > 3.7) & (x[3] < 0.6)
        | (x[4] < 1) & (x[5] < 1) & (x[6] > 3.2)
    )
    labels ^= chance.random(rows) < noise
    return induce.Problem(kind, tuple(attributes), Rows(tuple(columns)), labels.astype(np.int8))


def large():
    cases = [("words", 0), ("numbers", 0), ("words", 0.05), ("numbers", 0.05)]
    # A child starts with its parent's peak, so these come before this process holds a table.
    code = "import sys; sys.path.insert(0, sys.argv[1]); from rules import induce, large_table\n"
    code += "induce.learn(large_table(sys.argv[2], float(sys.argv[3])), 'rules')"
    peaks = [harness.run(harness.python(code, Path(__file__).parent, *case)) for case in cases]
    for (kind, noise), peak in zip(cases, peaks, strict=True):
        # On noise a full tree takes minutes, so it gets a depth that only just holds the concept.
        title = f"{kind}, {noise:.0%} noise, peak {peak:.0f} MiB"
        beside_tree(title, large_table(kind, noise), 10, "no slower, in under 2,048 MiB")


def beside_tree(title, problem, depth, target):
    from sklearn.tree import DecisionTreeClassifier

    matrix = np.array(problem.examples.columns, np.float32).T
    harness.side_by_side(
        title,
        lambda: print(induce.learn(problem, "rules").headline(), end="; "),
        lambda: DecisionTreeClassifier(max_depth=depth, random_state=0).fit(matrix, problem.labels),
        target,
        repeats=1,
    )


def shaped_table(shape, scale):
    """A planted concept with 3% of its labels drawn at random."""
    chance = np.random.default_rng(0)
    rows, width = {"wide": (500, 400 * scale)}.get(shape, (8_000 * scale, 10))
    attributes = [Real(f"x{i}") for i in range(width)]
    x = [chance.integers(0, 10_000, rows) / 10_000 for _ in attributes]
    labels = ((x[0] < 0.2) & (x[1] > 0.3) | (x[2] > 0.7) & (x[3] < 0.4)).astype(np.int16)
    classes = {}
    if shape == "missing":
        x = [np.where(chance.random(rows) < 0.3, np.nan, column) for column in x]
    elif shape == "values":
        attributes[0] = Nominal("code", values=tuple(f"v{i}" for i in range(200 * scale)))
        x[0] = chance.integers(0, 200 * scale, rows, np.int32)
        labels = (x[0] % 2).astype(np.int16)
    elif shape == "classes":
        side = int((40 * scale) ** 0.5)
        labels = (x[0] * side).astype(np.int16) * side + (x[1] * side).astype(np.int16)
        classes = {"classes": tuple(f"c{i}" for i in range(side**2)), "multiclass": True}
    noisy = chance.random(rows) < 0.03
    labels[noisy] = chance.choice(labels, noisy.sum())
    return induce.Problem(shape, tuple(attributes), Rows(tuple(x)), labels, **classes)


def shapes():
    for shape in ("wide", "values", "classes", "missing"):
        for scale in (1, 10):
            problem = shaped_table(shape, scale)
            title = f"{shape}, {len(problem.labels):,} x {len(problem.attributes):,}"
            beside_tree(title, problem, 30, "none")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("suite", choices=["tables", "others", "large", "shapes"])
    parser.add_argument("which", nargs="*", help="a folder, or groups (default: all)")
    parser.add_argument("--mlbench", type=Path, default=rule_tables.MLBENCH, metavar="FOLDER")
    parser.add_argument("--weka", default=WEKA, metavar="JAR")
    parser.add_argument(
        "--wittgenstein", type=int, metavar="ROWS", help="this peer, up to ROWS rows"
    )
    options = parser.parse_args()
    if options.suite in ("large", "shapes"):
        return large() if options.suite == "large" else shapes()
    if options.suite == "others":
        groups = {
            group: [(n, rule_tables.table(n, options.mlbench)) for n in names.split()]
            for group, names in rule_tables.GROUPS.items()
            if group in options.which or not options.which
        }
    elif options.which:
        paths = sorted(Path(options.which[0]).glob("*.csv"))
        groups = {"tables": [(path.stem, induce.load(path)) for path in paths]}
    else:
        parser.error("`tables` needs a folder")
    with tempfile.TemporaryDirectory() as scratch:
        if most := options.wittgenstein:
            peers = {"wittgenstein": wittgenstein}
        else:
            peers = {"JRip": jrip(scratch, options.weka), "LightGBM": lightgbm}
        for fold in folds(rule_tables.table("breast_cancer")) * (1 if most else 6):
            for fit in (ours, *peers.values()):
                fit(*fold)  # to warm it up
        for title, group in groups.items():
            if most:
                group = [(n, p) for n, p in group if len(p.labels) <= most and len(p.classes) == 2]
            if group:
                compare(title, group, peers)
    return None


if __name__ == "__main__":
    main()
