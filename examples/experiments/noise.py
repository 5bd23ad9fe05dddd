"""With noise of any kind, the best single conjunction beats rules that fit every example.

The kinds are those of Alpaydin, Introduction to Machine Learning, chapter 2.
"""

import numpy as np
from world import show, taught, world

import induce

WIDTH, EXAMPLES = 8, 200
SIMPLE, COMPLEX = "best-fit", "rules:penalty=0"


def sample(kind, random):
    """The concept is x0 and x1. A tenth of something goes wrong."""
    instances = random.integers(2, size=(EXAMPLES, WIDTH), dtype=np.int8)
    labels = instances[:, 0] & instances[:, 1]
    if kind == "labels":
        labels ^= random.random(EXAMPLES) < 0.1
    if kind == "attributes":
        instances ^= random.random(instances.shape) < 0.1
    if kind == "hidden attribute":  # a second cause, which nobody has recorded
        labels |= random.random(EXAMPLES) < 0.1
    return taught(world(WIDTH), instances, labels)


def run():
    random, records = np.random.default_rng(0), []
    for kind in ("none", "labels", "attributes", "hidden attribute"):
        learners = ["version-space", SIMPLE, COMPLEX]
        space, simple, fitted = induce.compare(
            sample(kind, random), learners, folds=5
        ).scores.values()
        records.append(
            {
                "noise": kind,
                "collapsed": space.collapse_rate,
                "simple": simple.accuracy,
                "simple size": round(simple.size),
                "complex": fitted.accuracy,
                "complex size": round(fitted.size),
            }
        )
    return records


if __name__ == "__main__":
    show(run())
