"""Loading inline examples from a `.concept` file, beside loading the same rows from CSV.

Usage: python benchmarks/concept_files.py [ROWS]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import python, side_by_side

import induce

WORDS = ["sunny", "cloudy", "rainy", "windy", "foggy"]
PHRASES = ['"clear sky"', '"rain, then sun"', "cloudy", '"light fog"']
LOAD = "import induce, sys; induce.load(sys.argv[1])"
TARGET = "at most 10 x the time, aiming for 2 x"


def column(kind, rows, random):
    """Return a domain as it is declared, and some values of it."""
    if kind == "real":
        return "real", np.round(random.normal(50, 20, rows), 3).astype(str)
    if kind == "integer":
        return "integer", random.integers(0, 1000, rows).astype(str)
    if kind == "open":
        return "...", random.choice([f"host-{i}" for i in range(1000)], rows)
    values = PHRASES if kind == "quoted" else WORDS
    return ", ".join(values), random.choice(values, rows)


def write(folder, kinds, rows):
    random = np.random.default_rng(0)
    domains, columns = zip(*(column(kind, rows, random) for kind in kinds), strict=True)
    names = [f"a{i}" for i in range(len(kinds))]
    examples = list(zip(random.choice(["+", "-"], rows), np.array(columns).T.tolist(), strict=True))
    concept, table = folder / "rows.concept", folder / "rows.csv"
    lines = [
        "concept rows",
        "attributes {",
        *(f"  {name}: {domain}" for name, domain in zip(names, domains, strict=True)),
        "}",
        "examples {",
        *(f"  {sign} {', '.join(cells)}" for sign, cells in examples),
        "}",
    ]
    concept.write_text("\n".join(lines))
    lines = [[*names, "label"], *([*cells, sign] for sign, cells in examples)]
    table.write_text("\n".join(map(",".join, lines)))
    return concept, table


def main(rows):
    cases = {
        "10 nominal": ["words"] * 10,
        "30 nominal": ["words"] * 30,
        "10 real": ["real"] * 10,
        "10 mixed": ["words", "quoted", "open", "integer", "real"] * 2,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, kinds in cases.items():
            paths = write(Path(folder), kinds, rows)
            title = f"{rows:,} rows x {name}"
            side_by_side(f"{title}, whole process", *(python(LOAD, p) for p in paths), TARGET, 3)
            side_by_side(
                f"{title}, in Python", *(partial(induce.load, p) for p in paths), TARGET, 3
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
