"""An order of the examples that depends only on what they say."""

import numpy as np

from induce.model.problem import Problem
from induce.model.rows import Indices

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def shuffled(problem: Problem) -> Indices:
    """Return the examples' numbers class by class, and within each by a hash of the row."""
    key = np.zeros(len(problem.labels), np.uint64)
    for attribute, column in zip(problem.attributes, problem.examples.columns, strict=True):
        if attribute.values:  # codes follow the order of the rows, and spellings do not
            key ^= np.append(_ranks(attribute.values), [2**32, 2**33]).astype(np.uint64)[column]
        else:
            key ^= np.where(attribute.unknown(column), np.inf, column + 0.0).view(np.uint64)
        key ^= key >> np.uint64(32)
        key *= _MIXER
    order = np.argsort(key)
    classes = _ranks(problem.classes).astype(np.min_scalar_type(len(problem.classes)))
    rows: Indices = order[np.argsort(classes[problem.labels[order]], kind="stable")]
    return rows


def _ranks(names: tuple[str, ...]) -> Indices:
    return np.argsort(sorted(range(len(names)), key=names.__getitem__))
