"""Times `language clauses` on generated trains, whole process, and at ten times the size.

    python benchmarks/trains.py [DATA]

DATA is a folder with `trains/one_clause.concept` and `trains/three_clauses.concept`, made from
Popper's `trains1` and `trains3`. Those are compared with Popper 5.0.0's recorded times.
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from harness import ENJOY_SPORT, INDUCE, seconds, side_by_side

POPPER_SECONDS = {"one_clause": 2.5, "three_clauses": 18}
CARS = [["short", "long"], ["two_wheels", "three_wheels"], ["roof_open", "roof_flat", "roof_arc"]]
LOADS = [["one_load", "two_load", "three_load"], ["circle", "triangle", "rectangle", "hexagon"]]


def eastbound(cars, clauses):
    """Apply the first clauses of the planted program to cars, each its properties and its loads."""
    loads = [load for _, carried in cars for load in carried]
    planted = [
        any({"long", "three_wheels", "roof_flat"} <= car for car, _ in cars),
        any("roof_open" in car and "three_load" in load for car, own in cars for load in own),
        any({"triangle", "two_load"} <= load for load in loads),
    ]
    return any(planted[:clauses])


def write_trains(folder, count, clauses):
    chance, facts, examples = random.Random(0), [], []

    def described(name, choices):
        found = [chance.choice(options) for options in choices]
        facts.extend(f"{word}({name})." for word in found)
        return set(found)

    for t in range(count):
        cars = []
        for c in range(chance.randint(2, 4)):
            car = f"t{t}_c{c}"
            loads = [f"{car}_l{n}" for n in range(chance.randint(1, 2))]
            facts += [f"has_car(t{t}, {car}).", *(f"has_load({car}, {load})." for load in loads)]
            cars.append((described(car, CARS), [described(load, LOADS) for load in loads]))
        examples.append(f"{'+' if eastbound(cars, clauses) else '-'} eastbound(t{t})")
    modes = ["eastbound(+train)", "has_car(+train, -car)", "has_load(+car, -load)"]
    modes += [f"{word}(+car)" for options in CARS for word in options]
    modes += [f"{word}(+load)" for options in LOADS for word in options]
    blocks = {"modes": modes, "background": sorted(facts), "examples": examples}
    path = Path(folder, f"trains_{count}_{clauses}.concept")
    lines = ["concept eastbound", "language clauses max=6"]
    lines += [line for name, block in blocks.items() for line in (f"{name} {{", *block, "}")]
    path.write_text("\n".join(lines) + "\n")
    return [*INDUCE, "learn", str(path)]


def main(data=None):
    with tempfile.TemporaryDirectory() as folder:
        for clauses in (1, 3):
            large, small = (write_trains(folder, count, clauses) for count in (10_000, 1_000))
            title = f"{clauses}-clause program, 10,000 trains against 1,000"
            side_by_side(title, large, small, "at most 10 x the time", repeats=3)
    for name, popper in POPPER_SECONDS.items() if data else ():
        command = [*INDUCE, "learn", str(Path(data, "trains", f"{name}.concept"))]
        ours, start = (
            statistics.median(seconds(job) for _ in range(5)) for job in (command, ENJOY_SPORT)
        )
        print(
            f"{name}: {ours:.3g} s (EnjoySport: {start:.3g} s) against Popper's recorded {popper} s"
            f" = {popper / ours:.3g} x the speed, not side by side; target: 5 x"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
