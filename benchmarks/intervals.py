"""How often a 95% interval holds the exact size or vote, by language and kind of attribute.

Usage: intervals.py [--problems N] [--seed N] [--accuracy]

Each random problem is counted exactly, and then again with no budget for an exact count. Problems
too large for the first, or too small for the second to leave anything out, are passed over.
`dnf`, `objects` and `unbiased` are not here, since their answers are exact or not given.

`--accuracy` measures instead the interval that `induce learn` gives for its rules: how often it
holds their accuracy on 5,000 new rows from the source of a generated table.
"""

import argparse
import random
from itertools import product
from unittest import mock

import numpy as np

import induce
from induce import limits
from induce.documents.estimate import estimate
from induce.learners.validation import wilson
from induce.model.answers import DOUBT
from induce.model.instances import encode

# Each kind's declaration and values, and how many attributes make a hard count.
KINDS = {
    "boolean": ("a, b", "ab", 30),
    "nominal": ("a, b, c, d", "abcd", 24),
    "taxonomy": ("g(a, b), h(c, d)", "abcd", 16),
    "ordered": ("a < b < c < d < e", "abcde", 10),
    "integer": ("integer 0..40", range(41), 6),
    "real": ("real 0..1", [n / 1000 for n in range(1001)], 6),
}
LANGUAGES = {
    "conjunctive": ("conjunctive", 0),
    "sets": ("conjunctive sets", 0),
    "max": ("conjunctive max={half}", 0),
    "tolerate": ("conjunctive", 2),
}


def generated(chance, kind, language):
    """Return a problem with positives and negatives around one instance, and queries near it."""
    declaration, values, width = KINDS[kind]
    spelling, tolerate = LANGUAGES[language]
    width = width * 2 // 3 if tolerate or language == "sets" else width
    width -= kind == "real" and tolerate > 0
    centre = [chance.choice(values) for _ in range(width)]

    def near(share):
        return [chance.choice(values) if chance.random() < share else cell for cell in centre]

    positives = [centre, *(near(0.05) for _ in range(chance.randrange(4)))]
    negatives = [near(chance.uniform(0.5, 1)) for _ in range(chance.randint(25, 60))]
    lines = [
        "concept random\nattributes {",
        *(f"x{at}: {declaration}" for at in range(width)),
        "}\nexamples {",
        *(f"+ {', '.join(map(str, row))}" for row in positives),
        *(f"- {', '.join(map(str, row))}" for row in negatives),
        "}",
    ]
    spelling = spelling.format(half=width // 2)
    problem = induce.parse("\n".join(lines), language=spelling, tolerate=tolerate)
    return problem, encode(problem, [near(chance.uniform(0.05, 0.6)) for _ in range(20)])


def measured(problem, queries):
    """Return, for the size and for the votes, which intervals held; None where there is none."""
    with mock.patch.multiple(limits, VOTE_WORDS=2**28 if problem.has_reals else 2**25):
        exact = induce.learn(problem)
        if exact.status != "open":
            return [], [], []
        queries = queries.take(exact.answers(queries, votes=False).labels == DOUBT)
        truth = exact.answers(queries).votes
    if truth.estimated or np.isnan(truth.share).any() or not len(queries):
        return [], [], []
    with mock.patch.object(limits, "DIAGRAM_WORDS", 2**15):
        rough = induce.learn(problem)
        count, votes = rough.count, rough.answers(queries).votes
    sizes = [] if count.exact else [None]
    if count.log2_interval:
        sizes = [count.log2_interval[0] <= exact.count.log2 <= count.log2_interval[1]]
    if not votes.estimated:
        return sizes, [None] * int(np.isnan(votes.share).sum()), []
    held = (votes.low <= truth.share) & (truth.share <= votes.high)
    return sizes, held.tolist(), (votes.high - votes.low).tolist()


# What labels the rows of a generated table, whose eight columns are uniform from 0 to 1.
SOURCES = {
    "boxes": lambda x: (x[0] > 0.6) & (x[1] > 0.4) | (x[2] < 0.3) & (x[3] < 0.6),
    "slope": lambda x: x[0] + x[1] + x[2] / 2 > 1.25,
    "rare": lambda x: (x[0] > 0.7) & (x[1] > 0.7),
    "classes": lambda x: (x[0] > 0.5).astype(int) + (x[1] + x[2] > 1),
    "chance": lambda x: x[8] > 0.5,
}


def accuracy_held(random, source, count):
    """Return whether the interval holds the rules' accuracy, and whether Wilson's own does."""
    cells = random.random((9, count + 5_000))
    labels = SOURCES[source](cells).astype(int)
    noisy = random.random(len(labels)) < random.choice([0.04, 0.2])
    labels[noisy] = random.permutation(labels[noisy])
    problem = induce.from_data(cells[:8].T, labels)
    shown, new = problem.take(range(count)), problem.take(range(count, len(labels)))
    truth = (induce.learn(shown, "rules").predict(new) == new.labels).mean()
    found = estimate(shown, "rules")
    intervals = found.interval, wilson(found.right / found.tested, found.tested)
    return [low <= truth <= high for low, high in intervals]


def print_accuracy(problems, seed):
    random = np.random.default_rng(seed)
    for count in (30, 100, 400, 1_500):
        held = [accuracy_held(random, name, count) for name in SOURCES for _ in range(problems)]
        given, plain = np.sum(held, axis=0)
        print(f"{count:5} rows: {given} of {len(held)}; not widened, {plain}", flush=True)


def tally(flags):
    given = [flag for flag in flags if flag is not None]
    share = f"{np.mean(given):6.1%}" if given else "      "
    return f"{share} of {len(given):5}, {len(flags) - len(given):4} not given"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--accuracy", action="store_true")
    options = parser.parse_args()
    if options.accuracy:
        print_accuracy(options.problems, options.seed)
        parser.exit()
    found = {}
    for language, kind in product(LANGUAGES, KINDS):
        if language != "sets" or kind == "nominal":
            chance = random.Random(f"{options.seed} {language} {kind}")
            runs = [measured(*generated(chance, kind, language)) for _ in range(options.problems)]
            found[language, kind] = [[x for run in runs for x in run[i]] for i in range(3)]
    for name in [*found, *((key,) for key in [*LANGUAGES, *KINDS]), ()]:
        cells = [cell for key, cell in found.items() if {*name} <= {*key}]
        sizes, votes, widths = ([x for cell in cells for x in cell[i]] for i in range(3))
        print(
            f"{' '.join(name) or 'all':22} sizes {tally(sizes)}   votes {tally(votes)}"
            f"   median width {np.median(widths or [0]):.3f}"
        )
