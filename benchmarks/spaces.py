"""Version spaces: start-up, Haussler's case, counting, rectangles and questions.

The peers are in the extra `bench`. Usage: spaces.py [start listing counting rectangle questions]
"""

import io
import random
import sys
import tempfile
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from harness import ENJOY_SPORT, INDUCE, python, seconds, side_by_side

import induce


def concept(domains, examples, queries=(), language="conjunctive"):
    return "\n".join(
        [
            "concept generated\nattributes {",
            *(f"a{i}: {', '.join(domain)}" for i, domain in enumerate(domains)),
            f"}}\nlanguage {language}\nexamples {{",
            *(f"{'-+'[label]} {', '.join(row)}" for row, label in examples),
            "}\nqueries {",
            *map(", ".join, queries),
            "}\n",
        ]
    )


def haussler(width):
    """One positive, and negatives that each flip their own pair: G has 2^(width/2) members."""
    order = random.Random(0).sample(range(width), width)
    pairs = [order[i : i + 2] for i in range(0, width, 2)]
    flipped = [(["f" if i in pair else "t" for i in range(width)], False) for pair in pairs]
    return [(["t"] * width, True), *flipped]


def written(folder, text):
    path = Path(folder) / "generated.concept"
    path.write_text(text)
    return str(path)


def start(folder):
    side_by_side(
        "EnjoySport / import lark, pyswip", ENJOY_SPORT, python("import lark, pyswip"), "3 x", 15
    )
    queries = [["f" if i < n else "t" for i in range(200)] for n in (1, 2, 3)]
    path = written(folder, concept(["tf"] * 200, haussler(200), queries))
    command = [*INDUCE, "learn", path, "--limit", "10"]
    side_by_side("Haussler, 200 attributes / EnjoySport", command, ENJOY_SPORT, "3 x")


def listing(folder):
    if not find_spec("conceptlearning"):
        return
    from conceptlearning.CandidateEliminationAlgorithm import CandidateElimination

    def ours(width):
        space = induce.learn(induce.parse(concept(["tf"] * width, haussler(width))))
        members, complete = space.boundary("general", 2**20)
        assert complete and len(members) == 2 ** (width // 2)

    def peer():
        learner = CandidateElimination([(*x, "yes" if y else "no") for x, y in haussler(20)])
        with redirect_stdout(io.StringIO()):
            learner.candidate_elimination()
        assert len(learner.G) == 2**10

    ours(4)
    title = "All of G, 20 attributes / conceptlearning"
    side_by_side(title, lambda: ours(20), peer, "100 x the speed", 1)
    print(f"All of G, 30 attributes: {seconds(lambda: ours(30)):.3g} s")


def counting(folder):
    if not find_spec("pyganak"):
        return
    import pyganak

    for values in ("tfu", "tfuv"):
        chance = random.Random(1)
        negatives = [[chance.choice(values) for _ in range(60)] for _ in range(200)]
        text = concept([values] * 60, [(["t"] * 60, True)] + [(row, False) for row in negatives])
        sizes = set()

        def ours(text=text, sizes=sizes):
            space = induce.learn(induce.parse(text))
            sizes.add(space.size if space.count.exact else None)

        def peer(negatives=negatives, sizes=sizes):
            counter = pyganak.Counter()
            counter.add_clauses([[i + 1 for i in range(60) if row[i] != "t"] for row in negatives])
            sizes.add(counter.count())

        side_by_side(
            f"Size, 60 x 200, {len(values)} values / pyganak", ours, peer, "1 x, aim 0.5 x", 3
        )
        assert len(sizes) == 1, sizes


def rectangle(folder):
    from sklearn.tree import DecisionTreeClassifier

    from induce.read.frames import frame_rows

    points = np.random.default_rng(0).random((1_000_000, 10))
    inside = ((points > 0.04) & (points < 0.95)).all(axis=1)

    def ours():
        problem = induce.from_data(points, inside)
        space = induce.learn(problem)
        assert space.S
        assert (space.answers(frame_rows(problem, points), votes=False).labels == inside).all()

    def peer():
        DecisionTreeClassifier(random_state=0).fit(points, inside).predict(points)

    side_by_side("Rectangle, 1,000,000 x 10 / tree", ours, peer, "10 x the speed", 1)


def questions(folder):
    chance = random.Random(2)
    domains = ["abcd"[: 2 + i % 3] for i in range(30)]
    runs = [[chance.choice(domain) for domain in domains] for _ in range(200)]
    faults = [{1: "a", 5: "b"}, {8: "c", 13: "a"}, {20: "d", 27: "b"}]
    cases = [
        ("one failure", "conjunctive", [dict(enumerate(runs[0]))], "3 x"),
        ("one fault", "conjunctive", [{2: "a", 5: "b", 7: "c"}], "3 x"),
        ("two faults, dnf terms=3", "dnf terms=3", faults[:2], "10 x"),
        ("three faults, dnf terms=3", "dnf terms=3", faults, "10 x"),
    ]
    for title, language, causes, target in cases:
        examples = [
            (run, any(cause.items() <= dict(enumerate(run)).items() for cause in causes))
            for run in runs
        ]
        command = [*INDUCE, "next", written(folder, concept(domains, examples, (), language))]
        side_by_side(f"next, 30 x 200, {title} / EnjoySport", command, ENJOY_SPORT, target, 3)


if __name__ == "__main__":
    for job in (start, listing, counting, rectangle, questions):
        if job.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                job(scratch)
