"""Seeded, stratified folds that do not depend on the order of the examples, and intervals."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices, Rows

_Z = 1.959964  # for 95% confidence


class Split(NamedTuple):
    """`train` is shuffled, so that its first n examples are a random sample."""

    repeat: int
    fold: int
    train: Indices
    test: Indices


def splits(problem: Problem, folds: int, repeats: int, seed: int) -> Iterator[Split]:
    """Yield the folds of each repeat. Together they test every example once."""
    columns = problem.examples.columns
    if isinstance(problem, RelationalProblem):
        texts = [atom.text.strip() for atom in problem.atoms]
        columns = (np.unique(texts, return_inverse=True)[1],)
    names = np.argsort(np.argsort(problem.classes))[problem.labels]
    canonical = Rows((names, *columns)).distinct()[1].argsort(kind="stable")
    for repeat in range(repeats):
        random = np.random.default_rng([seed, repeat])
        shuffled = random.permutation(canonical)
        dealt = shuffled[names[shuffled].argsort(kind="stable")]
        fold_of = np.arange(len(dealt)) % folds
        for fold in range(folds):
            train = random.permutation(dealt[fold_of != fold])
            yield Split(repeat + 1, fold + 1, train, dealt[fold_of == fold])


def curve_sizes(most: int, points: int = 10) -> list[int]:
    """Return numbers of examples up to `most`, evenly spaced on a logarithmic scale."""
    sizes = np.geomspace(min(most, max(2, most // 500)), most, points)
    return sorted({round(size) for size in sizes.tolist()})


def wilson(share: float, count: float) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share that was observed in `count` cases."""
    z = _Z**2 / count
    middle, margin = share + z / 2, math.sqrt(z * share * (1 - share) + z**2 / 4)
    low, high = (middle - margin) / (1 + z), (middle + margin) / (1 + z)
    return max(0.0, min(low, share)), min(1.0, max(high, share))
