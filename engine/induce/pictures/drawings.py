"""The figures that only one kind of result has."""

from collections.abc import Callable
from functools import partial
from typing import Any

from induce.learners.result import Result
from induce.pictures.bars import coverage
from induce.pictures.lattices import lattice
from induce.pictures.picture import Picture

# By a result's `view`, and the figure's name.
_DRAWINGS: dict[tuple[str, str], Callable[[Any], Picture]] = {
    ("space", "lattice"): lattice,
    ("rules", "coverage"): coverage,
}


def of(result: Result, name: str) -> Callable[[], Picture] | None:
    """Return what draws a figure, if the result has it and has not collapsed."""
    draw = _DRAWINGS.get((result.view, name))
    return partial(draw, result) if draw and not result.collapsed else None
