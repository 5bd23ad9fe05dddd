"""What a result says of every point of the plane, as a grid of cells with one answer each."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError
from induce.learners.result import Result, RowResult
from induce.model.attributes import Attribute
from induce.model.hypotheses import Hypothesis, Range
from induce.model.problem import Problem
from induce.model.rows import Rows

Floats = NDArray[np.float64]
Window = tuple[tuple[float, float], ...]  # the least and the greatest number on each axis

_CUTS = 400  # on one axis, where a cell's answer is quick
_SLOW_CUTS = 60  # where it may take a search


class Regions(NamedTuple):
    """`labels[i, j]` holds from `x[i]` to `x[i + 1]` and from `y[j]` to `y[j + 1]`: throughout if
    the regions are `exact`, or else at the middle."""

    x: Floats
    y: Floats
    labels: NDArray[Any]
    exact: bool


def is_planar(problem: Problem) -> bool:
    """Tell whether an instance is a point in a plane."""
    given = problem.given
    return len(given) == 2 and all(a.numeric for a in given) and not problem.language.nested


def window(problem: Problem) -> Window:
    """Return the declared ranges, or else the examples and queries with some room around them."""
    found = []
    for at, attribute in enumerate(problem.given):
        low, high = problem.extent(at)
        if attribute.low is None and len(problem.queries):
            asked = problem.queries.columns[at]
            low = float(np.fmin.reduce(asked, initial=low))
            high = float(np.fmax.reduce(asked, initial=high))
        if max(abs(low), abs(high)) > 1e300:
            raise InduceError(f"the numbers of `{attribute.name}` are too large to draw")
        room = (high - low) * 0.08 * (attribute.low is None)
        if attribute.whole:
            low, high = math.floor(low - room) - 0.5, math.ceil(high + room) + 0.5
        else:
            room = room if high > low else abs(low) / 10 or 1
            low, high = low - room, high + room
        found.append((float(low), float(high)))
    return tuple(found)


def sides(attribute: Attribute, span: Range) -> tuple[float, float]:
    """Return where an interval's ends are drawn. A whole number has a cell, one unit wide."""
    half = 0.5 * attribute.whole

    def side(end: float | str | None, is_open: bool, outwards: int) -> float:
        if end is None:
            return outwards * math.inf
        if not half:
            return float(end)
        inner = outwards * math.floor(outwards * float(end))
        return inner + outwards * (-half if is_open and inner == end else half)

    return side(span.low, span.low_open, -1), side(span.high, span.high_open, 1)


def too_slow(result: Result) -> bool:
    """Tell whether new instances would each take a search among many numeric examples."""
    problem = result.problem
    many = len(problem.labels) > limits.PICTURED_SEARCH
    return many and _needs_search(result) and any(a.numeric for a in problem.given)


def _needs_search(result: Result) -> bool:
    """Tell whether an answer takes a search, and cannot be read off S and G."""
    problem = result.problem
    single = all(each.single for each in (problem.language, *problem.class_languages.values()))
    return result.entailed and (not single or problem.tolerate > 0)


def regions(result: RowResult, frame: Window) -> Regions:
    """Cut the plane wherever an answer can change, and ask about the middle of each cell."""
    problem = result.problem
    searched = _needs_search(result)
    most = _SLOW_CUTS if searched or problem.background else _CUTS
    deciding, complete = ([], False) if searched else result.deciding()
    edges, middles, exact = [], [], True
    for at, (attribute, (low, high)) in enumerate(zip(problem.given, frame, strict=True)):
        whole = attribute.whole
        if complete:
            cuts = np.array([*_ends(attribute, deciding)])
        else:
            seen = np.unique(problem.examples.columns[at])
            cuts = np.concatenate([seen - 0.5, seen + 0.5]) if whole else seen
        cuts = np.unique([low, high, *cuts[(low < cuts) & (cuts < high)]])
        if len(cuts) > most + 1 or problem.background:  # its conditions may have any shape
            cuts = np.linspace(low, high, most + 1)
            cuts = np.unique(np.floor(cuts) + 0.5) if whole else cuts
            exact &= whole and high - low <= most
        edges.append(cuts)
        middle = (cuts[:-1] + cuts[1:]) / 2
        middles.append(np.floor(middle) if whole else middle)
    grid = np.meshgrid(*middles, indexing="ij")
    labels = result.answers(Rows(tuple(axis.ravel() for axis in grid)), votes=False).labels
    return Regions(edges[0], edges[1], labels.reshape(grid[0].shape), exact)


def _ends(attribute: Attribute, hypotheses: list[Hypothesis]) -> Iterator[float]:
    for hypothesis in hypotheses:
        for term in hypothesis.terms:
            for constrained, span in term.conditions:
                if constrained.name == attribute.name and isinstance(span, Range):
                    yield from sides(attribute, span)
