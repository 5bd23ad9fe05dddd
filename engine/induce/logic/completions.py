"""Completes the background's conditions together with the missing values that they read.

Elsewhere each missing value is completed by itself. That is wrong for a condition, which is a
function of other values: `cheap` and `price = 9` may each be possible, but not at once. So a row
with an undecided condition is replaced by one row for each completion of what the condition reads.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.logic.conditions import derive
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows


class Completions(NamedTuple):
    """Rows that stand for others: original `i` is any of `rows[bounds[i] : bounds[i + 1]]`."""

    rows: Rows
    bounds: Indices

    def of(self, original: int) -> list[list[float]]:
        """Return the cells of each row that stands for an original."""
        return [*map(self.rows.cells, range(*self.bounds[original : original + 2]))]

    def some(self, flags: Flags) -> Flags:
        """Turn flags on the rows, along the last axis, into flags on the originals."""
        return np.logical_or.reduceat(flags, self.bounds[:-1], axis=-1) if flags.size else flags

    def every(self, flags: Flags) -> Flags:
        return ~self.some(~flags)


def undecided(problem: Problem, rows: Rows) -> Flags:
    """Flag the rows in which the truth of some condition is unknown."""
    flags = np.zeros(len(rows), np.bool_)
    for at in range(len(problem.given), min(len(problem.attributes), len(rows.columns))):
        flags |= problem.attributes[at].unknown(rows.columns[at])
    return flags


def unchecked(problem: Problem) -> Flags:
    """Flag the examples with an undecided condition whose completions cannot all be tried.

    The condition is then taken to be true or false as a hypothesis needs, which it may never be.
    """
    completions = complete(problem, problem.examples)
    return completions.some(undecided(problem, completions.rows))


def complete(problem: Problem, rows: Rows) -> Completions:
    """Fill in, in every way, the missing values that each row's undecided conditions read.

    Values of an infinite domain stay missing, and so do all that have too many completions.
    """
    chosen = np.flatnonzero(undecided(problem, rows))
    sizes = np.ones(len(rows), np.intp)
    if not len(chosen):
        return Completions(rows, np.arange(len(rows) + 1))
    given, groups = problem.given, []
    patterns, pattern_of = np.unique(_read(problem, rows.take(chosen)), axis=0, return_inverse=True)
    for number, pattern in enumerate(patterns):
        missing = np.flatnonzero(pattern).tolist()
        size = math.prod(len(given[at].cells) for at in missing)
        if missing and size <= limits.COMPLETIONS:
            groups.append((members := chosen[pattern_of.ravel() == number], missing))
            sizes[members] = size
    bounds = np.append(0, sizes.cumsum())
    if (bounds[-1] - len(rows)) * len(rows.columns) > limits.COMPLETED_CELLS:
        raise LimitError(
            "the missing values that the conditions read have too many completions",
            help="fill some of them in, or declare narrower ranges",
        )
    columns = [np.repeat(column, sizes) for column in rows.columns]
    filled = np.zeros(bounds[-1], np.bool_)
    for members, missing in groups:
        cells = np.array([*product(*(given[at].cells for at in missing))])
        places = bounds[members, None] + np.arange(len(cells))
        filled[places] = True
        for at, values in zip(missing, cells.T, strict=True):
            columns[at][places] = values
    derived = derive(problem, Rows(tuple(columns[: len(given)])).take(filled))
    for at in range(len(given), len(columns)):
        columns[at][filled] = derived.columns[at]
    return Completions(Rows(tuple(columns)), bounds)


def _read(problem: Problem, rows: Rows) -> Flags:
    """Flag, as rows by attributes, the missing finite values that an undecided condition reads."""
    from induce.logic.decide import Reading

    flags = np.zeros((len(rows), len(problem.given)), np.bool_)
    for condition, truths in zip(problem.attributes, rows.columns, strict=True):
        if not condition.given:
            for at in Reading(problem, condition.name).columns:
                if (attribute := problem.given[at]).cells:
                    flags[:, at] |= condition.unknown(truths) & attribute.unknown(rows.columns[at])
    return flags
