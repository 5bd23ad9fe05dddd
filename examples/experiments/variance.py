"""As rules grow, bias falls and variance rises, so the error is least in between.

For predictions of 0 or 1, the error against the true concept is exactly bias² + variance.
"""

import numpy as np
from world import every_instance, rows, show, taught, world

import induce

EXAMPLES, NOISE = 120, 0.1


def run(trials=15):
    random, x, blank = np.random.default_rng(0), every_instance(7), world(7)
    truth = x[:, 0] & x[:, 1] | x[:, 2] & x[:, 3] & x[:, 4]
    problems = []
    for _ in range(trials):
        some = random.integers(len(x), size=EXAMPLES)
        problems.append(taught(blank, x[some], truth[some] ^ (random.random(EXAMPLES) < NOISE)))
    records = []
    for penalty in (30, 6, 1, 0.5, 0):
        results = [induce.learn(problem, "rules", penalty=penalty) for problem in problems]
        said = np.array([result.answers(rows(x)).labels for result in results])
        records.append(
            {
                "penalty": str(penalty),
                "conditions": round(np.mean([result.conditions for result in results])),
                "bias²": np.mean((said.mean(axis=0) - truth) ** 2),
                "variance": np.mean(said.var(axis=0)),
                "error": np.mean(said != truth),
            }
        )
    return records


if __name__ == "__main__":
    show(run())
