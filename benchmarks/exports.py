"""The REPL and the exports on tables of several shapes, and on ten times each.

Usage: python benchmarks/exports.py

Each line gives the seconds of a whole process on both sizes. Ten times the input should take at
most about ten times as long.
"""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import INDUCE, python, seconds

BASE = {"rows": 1_000, "columns": 8, "values": 3, "classes": 0, "queries": 100}
SHAPES = {  # each with what grows
    "tall": ({"rows": 50_000}, ["rows"]),
    "wide": ({"rows": 40, "columns": 190}, ["columns"]),
    "many values": ({"rows": 10_000, "values": 4_000}, ["rows", "values"]),
    "many classes": ({"values": 20, "classes": 1}, ["rows", "values"]),
    "many queries": ({"queries": 1_000}, ["queries"]),
}
SQLITE = """
import csv, sqlite3, sys
names, *rows = csv.reader(open(sys.argv[1]))
database = sqlite3.connect(":memory:")
database.execute(f"CREATE TABLE t ({', '.join(names)})")
database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
database.execute(f"SELECT {open(sys.argv[2]).read()} FROM t").fetchall()
"""


def write(folder, rows, columns, values, classes, queries):
    """Write a table, and queries as a table and as Prolog goals."""
    chance, names = random.Random(0), [f"a{i}" for i in range(columns)]

    def row():
        return [f"v{chance.randrange(2 if i < 2 else values)}" for i in range(columns)]

    def label(x):
        return x[2] if classes else "yes" if x[0] == x[1] == "v0" else "no"

    asked = [row() for _ in range(queries)]
    examples = ([*x, label(x)] for x in (row() for _ in range(rows)))
    for name, lines in (("t.csv", [[*names, "y"], *examples]), ("q.csv", [names, *asked])):
        with open(folder / name, "w", newline="") as stream:
            csv.writer(stream).writerows(lines)
    lists = (", ".join(map("{}={}".format, names, x)) for x in asked)
    (folder / "q.pl").write_text("".join(f"classify([{x}], _).\n" for x in lists))
    step = "example(_N, _X, _L), add_example(_X, _L), classify(_X, _)"
    (folder / "add.pl").write_text(f"forall(between(1, 20, _N), ({step})).\n")


def times(folder):
    table, program = folder / "t.csv", folder / "out.prolog"
    loop = "repeat, read(Goal), ( Goal == end_of_file -> ! ; Goal, fail )"
    jobs = {
        "learn": ([*INDUCE, "learn", table], ""),
        "repl, the queries": ([*INDUCE, "repl", table], "q.pl"),
        "repl, 20 added examples": ([*INDUCE, "repl", table], "add.pl"),
        **{
            f"export to {to}": (
                [*INDUCE, "export", table, "--to", to, "-o", folder / f"out.{to}"],
                "",
            )
            for to in ("concept", "sql", "prolog")
        },
        "the queries in SQLite": (python(SQLITE, folder / "q.csv", folder / "out.sql"), ""),
        "the queries in swipl": (["swipl", "-g", loop, "-t", "halt", "-l", program], "q.pl"),
    }
    for title, (command, feed) in jobs.items():
        text = (folder / feed).read_bytes() if feed else b""
        yield title, seconds(lambda c=command, t=text: run(c, t))


def run(command, text):
    done = subprocess.run(command, input=text, capture_output=True)
    if done.returncode:
        sys.exit(f"failed with status {done.returncode}: {command}\n{done.stderr.decode()}")


def main():
    for shape, (sizes, growing) in SHAPES.items():
        small, found = BASE | sizes, []
        for size in (small, small | {key: 10 * small[key] for key in growing}):
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), **size)
                found.append(dict(times(Path(folder))))
        print(f"{shape}: {', '.join(f'{small[key]:,} {key}' for key in growing)}, then ten times")
        for title, first in found[0].items():
            second = found[1][title]
            print(f"  {title}: {first:.2f} s, {second:.2f} s ({second / first:.1f} x)", flush=True)


if __name__ == "__main__":
    main()
