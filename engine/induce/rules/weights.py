"""Weights of examples and of classes, which the search takes as repeated rows.

Only the ratios between the weights of examples matter. Where they are counts, a row is several
observations. Other weights, and those of classes, say what an error costs, and add no evidence.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, did_you_mean, one_of
from induce.model.problem import Problem
from induce.rules.sampling import shuffled

Weights = NDArray[np.float64]
ClassWeight = str | Mapping[str, float] | None

_COPIES = 3  # of an average observation, where weights have to be rounded to whole rows
_FEWEST_ROWS = 2_000  # in all, in that case
_FEW_REPEATS = 4  # of the average row, for its weight to pass as a count in any table


class Repeated(NamedTuple):
    """A problem without weights, in which each example occurs in proportion to its weight."""

    problem: Problem
    unit: float = 1  # the relative weight of one of its rows
    copies: float = 1  # its rows for each independent observation


def relative_weights(problem: Problem) -> tuple[Weights, Weights]:
    """Return each example's weight, with an average observation's as 1, and its observations.

    Weights are counts, in units of the least, if they are small whole multiples of it. So are
    those of a contingency table, which has more observations than cells and no more rows.
    """
    ones = np.ones(len(problem.labels))
    if (weights := problem.weights) is None or not weights.any():
        return ones, ones
    total, least = weights.sum(), weights[weights > 0].min()
    if total < least * 2**53:
        multiples = (weights / least).round(6)
        repeats = multiples.mean() <= _FEW_REPEATS and not (multiples % 1).any()
        if repeats or len(ones) <= _cells(problem) <= float(multiples.sum()):
            return multiples, multiples
    return (weights / total * len(ones)).round(9), ones


def _cells(problem: Problem) -> int:
    return math.prod(len(np.unique(c)) for c in (*problem.examples.columns, problem.labels))


def observations(problem: Problem) -> Weights:
    """Return the number of observations that each example stands for."""
    return relative_weights(problem)[1]


def class_totals(problem: Problem) -> Weights:
    return np.asarray(np.bincount(problem.labels, problem.weights, len(problem.classes)), float)


def class_weights(problem: Problem, option: ClassWeight) -> Weights:
    """Read `balanced`, `none`, `LABEL=WEIGHT,...` or a mapping as a weight for each class."""
    found, totals = np.ones(len(problem.classes)), class_totals(problem)
    if option == "balanced":
        found[totals > 0] = totals.sum() / np.count_nonzero(totals) / totals[totals > 0]
    elif option is not None and option != "none":
        for name, weight in _pairs(option):
            if name not in problem.classes:
                raise InduceError(
                    f"`class_weight` names `{name}`, which is not a class",
                    note=f"expected {one_of(problem.classes)}",
                    help=did_you_mean(name, problem.classes),
                )
            found[problem.classes.index(name)] = weight
    if not found @ totals:
        raise InduceError("`class_weight` gives every example a weight of zero")
    return found


def _pairs(option: str | Mapping[str, float]) -> list[tuple[str, float]]:
    try:
        parts: Iterable[Any]
        if isinstance(option, str):
            parts = (part.rsplit("=", 1) for part in option.split(","))
        else:
            parts = option.items()
        pairs = [(str(name).strip(), float(weight)) for name, weight in parts]
        if all(0 <= weight < 1e15 for _, weight in pairs):
            return pairs
    except (AttributeError, TypeError, ValueError):
        pass
    raise InduceError(
        f"cannot read `{option}` as a `class_weight`",
        help="give `balanced`, `none`, or weights from 0 up, as in `yes=5,no=1`",
    )


def repeated(problem: Problem, by_class: Weights, penalty: float | None) -> Repeated:
    """Repeat the examples by their weights, rounding if those are fractions or add up to too many.

    An example is never rounded away if it weighs more than the `penalty`.
    """
    if problem.weights is None and (by_class == 1).all():
        return Repeated(problem)
    order = shuffled(problem)  # so that the rounding ignores the rows' order
    plain, counts = (each[order] for each in relative_weights(problem))
    weights = plain * by_class[problem.labels[order]]
    total, unit = weights.sum(), 1.0
    # Of a large table, the heaviest class keeps its rows and the lighter ones are sampled.
    share = total / by_class.max() / plain.sum()
    most = max(limits.RULES_REPEATED, 2 * len(order) * share)
    if total > most or (weights != counts.round()).any():
        unit = total / min(most, max(_COPIES * counts.sum(), _FEWEST_ROWS))
        if (lightest := weights[weights > 0].min()) >= unit:
            unit = lightest / math.floor(lightest / unit)
    times = np.diff(np.rint((weights / unit).cumsum()), prepend=0).astype(np.intp)
    if penalty is not None:
        times = np.maximum(times, weights > penalty)
    rows = replace(problem, weights=None).take(np.repeat(order, times))
    # The effective size of a weighted sample (Kish 1965).
    return Repeated(rows, unit, max(1, (weights / total) @ (weights / counts) / unit))
