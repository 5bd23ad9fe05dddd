"""Times a background condition over 100,000 rows beside a plain swipl with the same facts.

Usage: python benchmarks/background.py
"""

import random
import subprocess
import tempfile
import time
from pathlib import Path

from harness import side_by_side

import induce
from induce.logic.conditions import derive
from induce.model.rows import Rows

ROWS = 100_000
RULES = {
    "few distinct rows": "c(X) :- value(X, fuel, F), F \\= diesel, value(X, doors, D), D > 3.",
    "all rows distinct": "c(X) :- value(X, price, P), value(X, doors, D), P / D < 9000.",
}
COUNT = f"aggregate_all(count, (between(1, {ROWS}, X), once(c(X))), N)"


def main():
    chance, fuels = random.Random(0), ["petrol", "diesel", "electric"]
    rows = [
        (chance.choice(fuels), chance.randint(2, 5), round(chance.uniform(1e3, 6e4), 2))
        for _ in range(ROWS)
    ]
    facts = "".join(
        f"value({n}, {name}, {value}).\n"
        for n, row in enumerate(rows, 1)
        for name, value in zip(("fuel", "doors", "price"), row, strict=True)
    )
    for title, rule in RULES.items():
        problem = induce.parse(
            f"concept car\nattributes {{\nfuel: {', '.join(fuels)}\ndoors: integer\n"
            f"price: real\n}}\nconditions c\nbackground {{\n{rule}\n}}\n"
        )
        given = Rows.of(problem.given, ((fuels.index(fuel), *rest) for fuel, *rest in rows))
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "facts.pl")).write_text(f"{facts}{rule}\n")
            compare(title, problem, given, path)


def compare(title, problem, given, path):
    """The peer has its facts loaded already, and counts the rows each time it reads a line."""
    loop = f"repeat, read(T), (T == end_of_file -> ! ; {COUNT}, writeln(N), flush_output, fail)"
    command = ["swipl", "-g", f"prompt(_, ''), writeln(ready), flush_output, {loop}", "-t", "halt"]
    pipe, start = subprocess.PIPE, time.perf_counter()
    with subprocess.Popen([*command, path], stdin=pipe, stdout=pipe, text=True) as peer:
        peer.stdout.readline()
        loading = time.perf_counter() - start

        def theirs():
            print("go.", file=peer.stdin, flush=True)
            return int(peer.stdout.readline())

        def ours():
            return int(derive(problem, given).columns[-1].sum())

        if ours() != theirs():
            raise SystemExit("the two counts differ")
        mine, other = side_by_side(title, ours, theirs, "at most 2 x the time")
        whole = mine / (other + loading)
        print(f"  counting the {loading:.3g} s that swipl takes to load them: {whole:.3g} x")


if __name__ == "__main__":
    main()
