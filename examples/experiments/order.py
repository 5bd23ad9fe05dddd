"""The order of the examples changes the work of candidate elimination, but not its result."""

import numpy as np
from world import every_instance, show, taught, world

import induce


def run():
    random, instances = np.random.default_rng(0), every_instance(7)
    sample = instances[random.choice(len(instances), 20, replace=False)]
    labels = sample[:, 0] & sample[:, 1]
    problem = taught(world(7), sample, labels)
    orders = {
        "positives first": np.argsort(1 - labels, kind="stable"),
        "as drawn": np.arange(len(labels)),
        "negatives first": np.argsort(labels, kind="stable"),
    }
    records = []
    for name, order in orders.items():
        steps = list(induce.learn(problem.take(order)).trace())
        records.append(
            {
                "order": name,
                "largest G": max(len(step.G) for step in steps),
                "hypotheses handled": sum(len(step.moves) for step in steps),
                "S": steps[-1].S,
                "G": steps[-1].G,
            }
        )
    return records


if __name__ == "__main__":
    show(run())
