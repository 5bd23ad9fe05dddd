"""A learner that chooses its questions converges on far fewer examples than random ones give."""

import numpy as np
from world import every_instance, show, taught, world

import induce


def examples_needed(instances, truth, blank, choose):
    """Start from one positive example, and add more until one concept is left."""
    seen = [int(truth.argmax())]
    while (space := induce.learn(taught(blank, instances[seen], truth[seen]))).status == "open":
        seen.append(choose(space, seen))
    return len(seen)


def run(trials=5):
    random, records = np.random.default_rng(0), []

    def ask(space, seen):
        values = space.questions()[0]["instance"].values()
        return int("".join(values), 2)  # its place among all the instances

    def draw(space, seen):
        return random.choice(np.setdiff1d(range(2 ** len(space.problem.attributes)), seen))

    for conditions in (2, 4, 6):
        instances, blank = every_instance(8), world(8)
        truth = instances[:, :conditions].all(axis=1)
        drawn = [examples_needed(instances, truth, blank, draw) for _ in range(trials)]
        records.append(
            {
                "conditions": conditions,
                "asking": examples_needed(instances, truth, blank, ask),
                "random, mean": round(np.mean(drawn)),
                "random, best": min(drawn),
            }
        )
    return records


if __name__ == "__main__":
    show(run())
