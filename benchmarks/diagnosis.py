"""`diagnose` on planted causes and on JHipster's builds, beside its peers.

    python benchmarks/diagnosis.py DATA [--cases N] [PART ...]

DATA is a folder with `failures/jhipster.csv`: the 26,256 builds of A. Halin and others, *Test them
all, is it worth it?* (2019), with the outcome in `Test`.
"""

import argparse
import itertools
import math
import random
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import mean

import numpy as np
from harness import side_by_side

import induce
from induce.diagnosis.investigation import Investigation
from induce.logic.coverage import MUST, Coverage
from induce.model.rows import Rows

# The number of values of each setting. A term is a mapping from a setting's number to its values.
MODELS = [
    (3, 4, 3, 2, 2, 2, 2, 3),
    (2, 3, 2, 5, 2, 3, 2, 2, 4, 2, 3, 2),
    (2, 2, 3, 2, 4, 2, 2, 3, 2, 2, 3, 2, 2, 4, 2, 3, 2, 2),
    (2, 3, 2, 2, 3, 2, 4, 2, 2, 3) * 3,
]
JHIPSTER = [
    "DataBaseProd=MariaDB BackEnd=Gradle",
    "Authentication=Uaa",
    "DataBaseProd=MariaDB Docker=TRUE Application=Monolithic ElasticSearch=FALSE",
    "Authentication=OAuth2 Docker=TRUE DataBaseType=SQL",
    "SocialLogin=TRUE DataBaseType=MongoDB",
    "DataBaseType=Cassandra Docker=TRUE",
]


def model(sizes, versions=False, examples=""):
    """A problem with settings s0, s1 ... Under `versions`, those of three or more are ordered."""
    lines = (
        f"s{i}: " + (" < " if versions and size > 2 else ", ").join(f"v{v}" for v in range(size))
        for i, size in enumerate(sizes)
    )
    text = "concept planted\nattributes {\n" + "\n".join(lines) + "\n}\n"
    return induce.parse(text + (f"examples {{\n{examples}\n}}\n" if examples else ""))


def planted(sizes, draw, length, versions=False):
    term = {}
    for i in draw.sample(range(len(sizes)), length):
        term[i] = {draw.randrange(sizes[i])}
        if versions and sizes[i] > 2:
            cut = draw.randrange(1, sizes[i])
            term[i] = set(draw.choice([range(cut), range(cut, sizes[i])]))
    return term


def meets(terms, run):
    return any(all(run[i] in values for i, values in term.items()) for term in terms)


def values_of(instance):
    return [int(value[1:]) for value in instance.values()]


def terms_of(result, sizes):
    def values(i, constraint):
        if isinstance(constraint, str | list):
            return {
                int(v[1:]) for v in ([constraint] if isinstance(constraint, str) else constraint)
            }
        if "not" in constraint:
            return set(range(sizes[i])) - values(i, constraint["not"])
        low, high = constraint.get("min", "v0"), constraint.get("max", f"v{sizes[i] - 1}")
        return set(range(int(low[1:]), int(high[1:]) + 1))

    return [
        {int(name[1:]): values(int(name[1:]), c) for name, c in cause["if"].items()}
        for cause in result.as_dict()["causes"]
    ]


def same(sizes, one, other, invalid=()):
    """Whether two lists of terms fail on the same valid configurations."""
    if {} in invalid or ({} in one and {} in other) or not (one or other):
        return True
    i = next((i for term in (*one, *other, *invalid) for i in term), None)
    if i is None:
        return False

    def given(terms, value):
        kept = [{j: t[j] for j in t if j != i} for t in terms if value in t.get(i, [value])]
        return [{}] if {} in kept else kept

    return all(
        same(sizes, *(given(terms, value) for terms in (one, other, invalid)))
        for value in range(sizes[i])
    )


@cache
def covering_array(sizes, strength=3):
    import covertable

    return [*covertable.make([[*range(size)] for size in sizes], strength=strength)]


def baseline(sizes, causes):
    """A covering array, then one factor at a time from each failure that is unexplained."""
    rows, found = covering_array(sizes), []
    runs = len(rows)
    for row in rows:
        if meets(causes, row) and not meets(found, row):
            changed = ([*row[:i], (v + 1) % sizes[i], *row[i + 1 :]] for i, v in enumerate(row))
            found.append({i: {row[i]} for i, run in enumerate(changed) if not meets(causes, run)})
            runs += len(sizes)
    return same(sizes, causes, found), runs


def constraints(sizes, draw):
    """Pairs of values that make about a third of the configurations invalid."""
    sample = [[draw.randrange(size) for size in sizes] for _ in range(500)]
    while True:
        terms = [planted(sizes, draw, 2) for _ in range(draw.choice([2, 3]))]
        if 0.3 <= mean(meets(terms, run) for run in sample) <= 0.37:
            return terms


def case(sizes, count, seed, variant="clean"):
    """Return whether a diagnosis is right, whether it claims to be complete, and its runs."""
    draw, versions = random.Random(f"{sizes} {count} {seed}"), variant == "versions"
    causes = [planted(sizes, draw, draw.choice([1, 2, 2, 3, 3]), versions) for _ in range(count)]
    invalid = constraints(sizes, draw) if variant == "invalid" else []

    def run(instance):
        if meets(invalid, values_of(instance)):
            return None
        return meets(causes, values_of(instance)) != (variant == "flaky" and draw.random() < 0.05)

    result = induce.diagnose(model(sizes, versions), run, next=0, limit=1_000)
    complete = result.strength == 3 and all(cause.settled for cause in result.causes)
    return same(sizes, causes, terms_of(result, sizes), invalid), complete, result.ran, causes


def planted_causes(options):
    usual = {}
    for variant in ("clean", "flaky", "versions", "invalid"):
        every = []
        for sizes, count in itertools.product(MODELS, range(5)):
            seeds = range(options.cases if count or variant != "clean" else 1)
            cases = [case(sizes, count, seed, variant) for seed in seeds]
            right, runs = mean(c[0] for c in cases), mean(c[2] for c in cases)
            usual.setdefault((sizes, count), runs)
            every.append((right, runs, usual[sizes, count], sum(c[1] > c[0] for c in cases)))
            if variant == "clean":
                theirs = np.mean([baseline(sizes, c[3]) for c in cases], axis=0)
                ours = f"{len(sizes)} settings, {count} causes: {right:.0%} right in {runs:.1f}"
                print("  {} runs; baseline {:.0%} in {:.1f}".format(ours, *theirs), flush=True)
        right, runs, clean, wrong = zip(*every, strict=True)
        print(
            f"{variant}: {mean(right):.1%} right in {mean(runs):.1f} runs ="
            f" {sum(runs) / sum(clean):.2f} x clean; {sum(wrong)} complete and wrong",
            flush=True,
        )


def random_table(sizes, causes, rates, background, count, seed):
    """Random runs, which fail at the highest rate among the causes that they meet."""
    draw = np.random.default_rng(seed)
    rows = draw.integers(sizes, size=(count, len(sizes)), dtype=np.int8)
    met = [np.all([np.isin(rows[:, i], [*v]) for i, v in c.items()], axis=0) for c in causes]
    rate = np.max(np.array(met) * np.array(rates)[:, None], axis=0, initial=background)
    labels = (draw.random(count) < rate).astype(np.int8)
    return replace(model(sizes), examples=Rows(tuple(rows.T.copy())), labels=labels, lines=None)


def planted_tables(options):
    """Four causes of two to four settings, one of them intermittent, and 0 or 2% stray failures."""
    sizes = MODELS[2]
    for count, background in itertools.product((200, 1_000, 10_000), (0, 0.02)):
        scores = []
        for seed in range(options.cases):
            draw = random.Random(seed)
            causes = [planted(sizes, draw, length) for length in (2, 3, 4, 3)]
            rates = [1, 1, 1, draw.uniform(0.3, 0.9)]
            problem = random_table(sizes, causes, rates, background, count, seed)
            found = terms_of(induce.diagnose(problem, next=0), sizes)
            scores.append((sum(c in causes for c in found), sum(c not in causes for c in found)))
        title = f"{count:,} random runs, {background:.0%} stray failures"
        print("{}: {:.2f} of 4 exactly, {:.2f} others".format(title, *np.mean(scores, 0)))


def million(_):
    sizes, draw = MODELS[3], random.Random(0)
    causes = [planted(sizes, draw, length) for length in (2, 3, 4, 5, 6, 7)]
    problem = random_table(sizes, causes, [1, 0.3, 1, 0.6, 1, 1], 0.02, 10**6, 0)
    start = time.process_time()
    found = terms_of(induce.diagnose(problem), sizes)
    exact, seconds = sum(c in causes for c in found), time.process_time() - start
    print(f"a million runs: {exact} of 6 exactly, {len(found) - exact} others, in {seconds:.1f} s")


def first_shown(options):
    """From one known failure: the runs until its cause is the one shown, less log2(candidates)."""
    for sizes in MODELS:
        excess, bound = [], math.log2(sum(math.comb(len(sizes), k) for k in (1, 2, 3)))
        for seed in range(options.cases):
            draw = random.Random(seed)
            cause = planted(sizes, draw, 1 + seed % 3)
            row = [min(cause.get(i, [draw.randrange(size)])) for i, size in enumerate(sizes)]
            search = Investigation(model(sizes, examples="+ " + ", ".join(f"v{v}" for v in row)))
            while {f"s{i}": f"v{row[i]}" for i in cause} not in search.causes:
                (run,) = search.ask()
                search.tell(run, meets([cause], values_of(run.instance)))
            excess.append(search.ran - bound)
        print(
            f"{len(sizes)} settings: first shown after log2(candidates) {mean(excess):+.1f} runs,"
            f" at worst {max(excess):+.1f}; target: +3"
        )


def sweeps(_):
    uniform = [(3,) * 4, (3,) * 13, (2,) * 10, (4,) * 6, (5,) * 5, (10, 6, 2, 2, 3)]
    for sizes, strength in itertools.product(MODELS + uniform, (2, 3)):
        result = induce.diagnose(model(sizes), lambda _: False, strength=strength, limit=1_000)
        print(
            f"sweep of {sizes} at strength {result.strength}: {result.ran} runs;"
            f" covertable {len(covering_array(sizes, strength))}",
            flush=True,
        )


def choosing(_):
    sizes, draw, times = (5,) * 100, random.Random(0), []
    search, causes = Investigation(model(sizes)), [planted(sizes, draw, 2) for _ in range(2)]
    for _ in range(100):
        start = time.process_time()
        (run,) = search.ask()
        search.tell(run, meets(causes, values_of(run.instance)))
        times.append(time.process_time() - start)
    print(f"a run among 100 settings of 5: {mean(times):.2f} s, at worst {max(times):.2f} s")


@cache
def builds(data):
    return induce.load(data / "failures" / "jhipster.csv", positive="KO")


def score(problem, result):
    """Count the known causes that are named, and the reported ones that mostly pass."""
    coverage = Coverage(problem, problem.examples)
    found = [coverage.flags(cause.conjunction, MUST) for cause in result.causes]
    named = 0
    for text in JHIPSTER:
        pairs = [(problem.positions[c.split("=")[0]], c.split("=")[1]) for c in text.split()]
        columns = problem.examples.columns
        true = np.all([columns[i] == problem.attributes[i].encode(v) for i, v in pairs], axis=0)
        union = np.any([true & False, *(f for f in found if true[f].mean() >= 0.8)], axis=0)
        named += (union & true).sum() >= 0.8 * (union | true).sum()
    return int(named), sum(int(problem.positive[flags].mean() < 0.5) for flags in found)


def tables(options):
    problem = builds(options.data)
    result = induce.diagnose(problem)
    print("JHipster: {} of 6 named, {} false;".format(*score(problem, result)), end=" ")
    print(len(result.causes), "in all")
    for size in (200, 1_000):
        draws = (random.Random(seed) for seed in range(options.cases))
        samples = (problem.take(draw.sample(range(len(problem.labels)), size)) for draw in draws)
        named, false = zip(*(score(problem, induce.diagnose(s)) for s in samples), strict=True)
        print(f"samples of {size}: {mean(named):.2f} named, {mean(false):.2f} false", flush=True)


def chosen(options):
    problem, scores = builds(options.data), []
    rows = problem.examples
    outcomes = {tuple(rows.cells(i)): bool(fails) for i, fails in enumerate(problem.positive)}

    def run(instance):
        return outcomes[tuple(a.encode(instance[a.name]) for a in problem.given)]

    for seed in range(options.cases):
        start = problem.take(random.Random(seed).sample(range(len(rows)), 6))
        result = induce.diagnose(start, run, candidates=rows, limit=300)
        scores.append((*score(problem, result), result.ran))
    print("chosen runs: {:.2f} named, {:.2f} false, in {:.0f} runs".format(*np.mean(scores, 0)))


def speed(options):
    """Each side starts from a loaded table. pysubgroup has no strength and no next run."""
    import pandas as pd
    import pysubgroup as ps

    frame = pd.read_csv(options.data / "failures" / "jhipster.csv", dtype=str)
    selectors = ps.create_selectors(frame, ignore=["Test"])
    target, ours = ps.BinaryTarget("Test", "KO"), partial(induce.diagnose, builds(options.data))
    searches = {"Apriori": ps.Apriori(use_numba=False), "DFS": ps.DFS(), "beam": ps.BeamSearch()}
    for (name, search), size in itertools.product(searches.items(), (1, 0.5)):
        task = ps.SubgroupDiscoveryTask(frame, target, selectors, ps.StandardQF(size), depth=4)
        title, peer = f"beside pysubgroup's {name} with a = {size}", partial(search.execute, task)
        alone = partial(ours, strength=0, next=0)
        side_by_side(f"JHipster's causes and rivals, {title}", alone, peer, "2 x the speed", 3)
        side_by_side("  with the strength and a next run", ours, peer, "none", 3)


PARTS = (
    tables,
    chosen,
    planted_tables,
    million,
    planted_causes,
    first_shown,
    sweeps,
    choosing,
    speed,
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(part.__name__ for part in PARTS))
    parser.add_argument("--cases", type=int, default=20, help="seeds for each figure")
    options = parser.parse_intermixed_args()
    for part in PARTS:
        if part.__name__ in options.parts or not options.parts:
            part(options)
