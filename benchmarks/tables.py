"""Reading and classifying tables, beside pandas. Usage: tables.py [ROWS] [--shapes] [--tenfold]"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import INDUCE, python, run, side_by_side
from pyarrow import csv

WORDS = np.array(["linux", "mac", "windows", "postgres", "mysql", "on", "off", "default"])
BLOCK_CELLS = 5_000_000


def words(random, rows, columns):
    """Columns of two to eight words; the concept constrains the first two."""
    table = {f"a{i}": random.integers(0, 2 + i % 7, rows) for i in range(columns)}
    positive = (table["a0"] == 0) & (table["a1"] == 1)
    return {name: pa.array(WORDS).take(codes) for name, codes in table.items()}, positive


def reals(random, rows, columns):
    table = {f"a{i}": random.random(rows).round(9) for i in range(columns)}
    return table, (table["a0"] > 0.3) & (table["a1"] < 0.6)


def distinct_words(random, rows, columns):
    table, positive = words(random, rows, columns - 1)
    return table | {"host": [f"h{n:x}" for n in random.integers(0, 2**40, rows)]}, positive


def write(path, make, rows, columns, seed=0):
    random, step = np.random.default_rng(seed), BLOCK_CELLS // columns
    with path.open("wb") as stream:
        for start in range(0, rows, step):
            table, positive = make(random, min(step, rows - start), columns)
            table = pa.table(table | {"result": np.where(positive, "yes", "no")})
            options = csv.WriteOptions(include_header=not start, quoting_style="none")
            csv.write_csv(table, stream, options)
    return path


def learning(title, path, target, repeats=3, options=()):
    ours = [*INDUCE, "learn", str(path), *options]
    peer = python("import pandas, sys; pandas.read_csv(sys.argv[1])", path)
    seconds, _ = side_by_side(
        f"learn, {title}, beside pandas.read_csv", ours, peer, target, repeats
    )
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--shapes", action="store_true", help="also wide and many-valued tables")
    parser.add_argument("--tenfold", action="store_true", help="also ten times the rows")
    options = parser.parse_args()
    rows = options.rows
    with tempfile.TemporaryDirectory() as folder:
        path = write(Path(folder, "examples.csv"), words, rows, 30)
        other = write(Path(folder, "other.csv"), words, rows, 30, seed=1)
        learn = [*INDUCE, "learn", str(path)]
        seconds = learning(f"{rows:,} x 30 words", path, "at most 1.5 x")
        print(f"peak memory: {run(learn):.0f} MiB; target: under 1,024")
        classify = [*INDUCE, "classify", str(path), str(other), "--no-votes"]
        side_by_side("learn and classify as many, beside learn", classify, learn, "at most 2 x", 3)
        few = write(Path(folder, "few.csv"), words, 2_000, 30)
        classify = [*INDUCE, "classify", str(few), str(path), "--no-votes"]
        side_by_side("classify by a small problem, beside learn", classify, learn, "at most 2 x", 3)
        if options.shapes:
            for title, make, shape, target in (
                ("words", words, (rows // 200, 5_000), "none"),
                ("reals", reals, (rows, 10), "none"),
                ("words, one column all distinct", distinct_words, (rows, 10), "at most 2 x"),
            ):
                write(path, make, *shape)
                learning(f"{shape[0]:,} x {shape[1]:,} {title}", path, target)
            learning("the same, with that column kept", path, "none", options=["--nominal", "host"])
        if options.tenfold:
            write(path, words, 10 * rows, 30)
            large = learning(f"{10 * rows:,} x 30 words", path, "at most 1.5 x", repeats=1)
            print(f"ten times the rows: {large / seconds:.3g} x the time, {run(learn):.0f} MiB")


if __name__ == "__main__":
    main()
