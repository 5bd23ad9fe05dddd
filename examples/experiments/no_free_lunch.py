"""Over all targets, every learner is right on exactly half of the instances it has not seen.

A bias pays only on the targets that it favours (Wolpert 1996).
"""

from fractions import Fraction

import numpy as np
from world import every_instance, rows, show, taught, world

import induce
from induce.learners.decisions import Decider

LEARNERS = ("rote", "version-space", "find-s", "rules")
SEEN, UNSEEN = [0, 3, 5, 6, 7], [1, 2, 4]


def run():
    instances, blank = every_instance(3), world(3)
    targets = every_instance(len(instances))  # all 256 functions of three attributes
    simple = np.array([induce.learn(taught(blank, instances, t)).size > 0 for t in targets])
    records = []
    for learner in LEARNERS:
        guesses = {}  # a learner sees only the labels of the examples
        for labels in every_instance(len(SEEN)):
            result = induce.learn(taught(blank, instances[SEEN], labels), learner)
            guesses[tuple(labels)] = Decider(result).decide(rows(instances[UNSEEN])).guessed()
        right = np.array([guesses[tuple(target[SEEN])] == target[UNSEEN] for target in targets])
        groups = {"all targets": right, "conjunctions": right[simple], "the rest": right[~simple]}
        shares = {name: Fraction(int(some.sum()), some.size) for name, some in groups.items()}
        records.append({"learner": learner} | shares)
    return records


if __name__ == "__main__":
    show(run())
