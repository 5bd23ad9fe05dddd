"""The stronger a learner's bias, the more it dares to classify (Mitchell 1997, section 2.7.3)."""

import numpy as np
from world import every_instance, rows, show, taught, world

import induce
from induce.model.answers import DOUBT

LEARNERS = ("rote", "version-space", "find-s")


def run(trials=30):
    random, instances, blank = np.random.default_rng(0), every_instance(6), world(6)
    truth = instances[:, 0] & instances[:, 1]
    records = []
    for count in (4, 8, 16):
        samples = [random.choice(len(truth), count, replace=False) for _ in range(trials)]
        for learner in LEARNERS:
            problems = (taught(blank, instances[some], truth[some]) for some in samples)
            results = (induce.learn(problem, learner) for problem in problems)
            said = np.array([result.answers(rows(instances), False).labels for result in results])
            records.append(
                {
                    "examples": count,
                    "learner": learner,
                    "classified": np.mean(said != DOUBT),
                    "wrong": np.mean((said != DOUBT) & (said != truth)),
                }
            )
    return records


if __name__ == "__main__":
    show(run())
