"""The PAC bound for a rectangle holds, with room to spare."""

import numpy as np
from world import show, taught

import induce

DELTA = 0.05
SQUARE = "concept square\nattributes {\n x: real 0..1\n y: real 0..1\n}"
LOW, HIGH = 0.1, 0.9  # the target, along both sides


def run(trials=200):
    random, blank, records = np.random.default_rng(0), induce.parse(SQUARE), []
    for epsilon in (0.2, 0.1, 0.05):
        count = induce.theory(blank, epsilon, DELTA).as_dict()["pac_examples"]
        errors = []
        for _ in range(trials):
            points = random.random((count, 2))
            inside = ((points >= LOW) & (points <= HIGH)).all(axis=1)
            box = induce.learn(taught(blank, points, inside), "find-s").hypothesis
            # It lies within the target, so its error is the area that it lacks.
            area = np.prod([side["max"] - side["min"] for side in box.values()])
            errors.append((HIGH - LOW) ** 2 - area)
        records.append(
            {
                "epsilon": epsilon,
                "examples": count,
                "mean error": np.mean(errors),
                "worst error": np.max(errors),
                "share above epsilon": np.mean(np.array(errors) > epsilon),
                "allowed": DELTA,
            }
        )
    return records


if __name__ == "__main__":
    show(run())
