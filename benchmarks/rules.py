"""Compares `rules` with Weka's JRip, PyPI's wittgenstein and scikit-learn's tree.

python benchmarks/rules.py tables FOLDER   five folds of each CSV file in FOLDER, label last
python benchmarks/rules.py others          small, noisy, numeric and many-class tables
python benchmarks/rules.py large           1,000,000 rows by 30 columns, beside the tree
python benchmarks/rules.py shapes          wide, many values, many classes, gaps; and ten times each

JRip needs a JDK and Weka 3.6 (Debian's `weka`). `--wittgenstein ROWS` puts that library in JRip's
place, on the tables that have two classes and at most ROWS rows; it needs the extra `bench`.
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

import induce
from induce.logic import coverage
from induce.model.kinds import Nominal, Real
from induce.model.rows import Rows

WEKA = "/usr/share/java/weka.jar"
WEKA_EXAMPLES = Path("/usr/share/doc/weka/examples")
# The learner's constants were chosen with the first group in view, and not the second.
TUNED = "breast-cancer diabetes glass iris soybean vote digits"
UNSEEN = "credit-g ionosphere labor segment-challenge breast_cancer blobs-12 noisy-3 circles"


def folds(problem):
    order = list(range(len(problem.labels)))
    random.Random(0).shuffle(order)
    order, fold = np.array(order), np.arange(len(order)) % 5
    return [(problem.take(order[fold != k]), problem.take(order[fold == k])) for k in range(5)]


def ours(train, test):
    """Return accuracy, conditions and seconds, as the peers do. No fit reuses another's rulings."""
    coverage._rulings_on.cache_clear()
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


def wittgenstein(train, test):
    import pandas as pd
    from wittgenstein import RIPPER

    def frame(problem):
        pairs = enumerate(zip(problem.attributes, problem.examples.columns, strict=True))
        return pd.DataFrame(
            {f"a{i}": c if a.numeric else c.astype(str).astype(object) for i, (a, c) in pairs}
        )

    rare, model, rows = (
        int(np.bincount(train.labels).argmin()),
        RIPPER(random_state=0),
        frame(train),
    )
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        model.fit(rows, (train.labels == rare).astype(int), pos_class=1)
        seconds = time.perf_counter() - start
        right = np.array(model.predict(frame(test))) == (test.labels == rare)
    return right.mean(), model.ruleset_.count_conds(), seconds


def compare(problems, name, peer, target):
    """Print each table's means over its folds, for `rules` and then the peer, and the totals."""
    print(f"{'':20}{'rules: %, conditions, s':>26}{name:>26}")
    table = []
    for title, problem in problems:
        table.append(np.mean([(ours(*fold), peer(*fold)) for fold in folds(problem)], axis=0))
        print(row(title, table[-1]), flush=True)
    mine, theirs = totals = np.sum(table, axis=0) / [len(table), 1, 1]
    print(row("mean, total, total", totals))
    print(
        f"{100 * (mine[0] - theirs[0]):+.1f} points, {mine[1] / theirs[1]:.2f} x the conditions,"
        f" {mine[2] / theirs[2]:.3f} x the time; target: {target}\n"
    )


def row(title, figures):
    return f"{title:20}" + "".join(f"{100 * a:10.1f}{c:7.0f}{s:9.3f}" for a, c, s in figures)


def other(name):
    from sklearn import datasets

    make = datasets.make_classification
    made = {
        "digits": lambda: datasets.load_digits(return_X_y=True),
        "breast_cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
        "blobs-12": lambda: datasets.make_blobs(1500, 6, centers=12, cluster_std=4, random_state=7),
        "noisy-3": lambda: make(800, 15, n_informative=5, n_classes=3, flip_y=0.2, random_state=7),
        "circles": lambda: datasets.make_circles(400, noise=0.2, factor=0.5, random_state=7),
    }
    if name not in made:
        return induce.load(WEKA_EXAMPLES / f"{name}.arff")
    points, labels = made[name]()
    return induce.from_data(points, [f"class {label}" for label in labels])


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
    if shape == "gaps":
        x = [np.where(chance.random(rows) < 0.3, np.nan, column) for column in x]
    elif shape == "values":
        attributes[0] = Nominal("code", values=tuple(f"v{i}" for i in range(200 * scale)))
        x[0] = chance.integers(0, 200 * scale, rows, np.int32)
        labels = (x[0] % 2).astype(np.int16)
    elif shape == "classes":
        side = int((40 * scale) ** 0.5)
        labels = (x[0] * side).astype(np.int16) * side + (x[1] * side).astype(np.int16)
        classes = {"classes": tuple(f"c{i}" for i in range(side**2)), "several": True}
    noisy = chance.random(rows) < 0.03
    labels[noisy] = chance.choice(labels, noisy.sum())
    return induce.Problem(shape, tuple(attributes), Rows(tuple(x)), labels, **classes)


def shapes():
    for shape in ("wide", "values", "classes", "gaps"):
        for scale in (1, 10):
            problem = shaped_table(shape, scale)
            title = f"{shape}, {len(problem.labels):,} x {len(problem.attributes):,}"
            beside_tree(title, problem, 30, "none")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("suite", choices=["tables", "others", "large", "shapes"])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--weka", default=WEKA, metavar="JAR")
    parser.add_argument(
        "--wittgenstein", type=int, metavar="ROWS", help="this peer, up to ROWS rows"
    )
    options = parser.parse_args()
    if options.suite in ("large", "shapes"):
        return large() if options.suite == "large" else shapes()
    if options.suite == "others":
        target = "+1 point, 0.5 x the conditions, 0.5 x the time"
        groups = [[(name, other(name)) for name in names.split()] for names in (TUNED, UNSEEN)]
    elif options.folder:
        target = "93.3%, 0.33 x the conditions, 0.25 x the time"
        groups = [[(p.stem, induce.load(p)) for p in sorted(options.folder.glob("*.csv"))]]
    else:
        parser.error("`tables` needs a folder")
    with tempfile.TemporaryDirectory() as scratch:
        peer = wittgenstein if options.wittgenstein else jrip(scratch, options.weka)
        for fold in folds(other("breast_cancer")) * (1 if options.wittgenstein else 6):
            ours(*fold), peer(*fold)  # warm both up
        for group in groups:
            if options.wittgenstein:
                small = [(n, p) for n, p in group if len(p.labels) <= options.wittgenstein]
                compare(
                    [(n, p) for n, p in small if len(p.classes) == 2], "wittgenstein", peer, "none"
                )
            else:
                compare(group, "JRip", peer, target)
    return None


if __name__ == "__main__":
    main()
