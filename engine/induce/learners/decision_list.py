"""A decision list (Rivest 1987): the first test that holds answers. The exports render it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.bits import Flags
from induce.logic.coverage import Missing
from induce.model.attributes import Attribute
from induce.model.hypotheses import Hypothesis
from induce.model.rows import Rows

Cell = float | None  # None is unknown


@dataclass(frozen=True)
class Covers:
    """A hypothesis covers the instance, for some completion of it or for all."""

    hypothesis: Hypothesis
    missing: Missing


@dataclass(frozen=True)
class Among:
    """A column of the problem's layout holds one of some cells."""

    column: int
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Fails:
    test: "Test"


@dataclass(frozen=True)
class Every:
    tests: Sequence["Test"]


@dataclass(frozen=True)
class Some:
    tests: Sequence["Test"]


@dataclass(frozen=True)
class Always:
    """A test holds in every completion of the missing values that a background reads."""

    test: "Test"


Test = Covers | Among | Fails | Every | Some | Always


class DecisionList(NamedTuple):
    """Tests with their labels, and the label when none holds. A label may be `DOUBT`."""

    cases: Sequence[tuple[Test, int]]
    default: int
    fractions: bool = True  # it also holds for 2.5 in a column of whole numbers with no range

    def jointly(self) -> "DecisionList":
        """Return the list whose cases must hold for every completion, conditions included."""
        return self._replace(cases=[(Always(test), label) for test, label in self.cases])


class Product:
    """Every combination of the cells of some columns: with `missing`, missing values too."""

    def __init__(self, attributes: Mapping[int, Attribute], missing: bool) -> None:
        self.attributes, self.missing = attributes, missing
        self.sizes = {column: len(a.cells) + missing for column, a in attributes.items()}

    @property
    def obstacle(self) -> str:
        """Say why the combinations cannot be listed, or return "" if they can."""
        for attribute in self.attributes.values():
            if not attribute.cells:
                return f"`{attribute.name}` has infinitely many values"
        if math.prod(self.sizes.values()) > limits.EXPORT_TABLE:
            return f"there are more than {limits.EXPORT_TABLE:,} combinations of values"
        return ""

    def rows(self) -> Rows:
        count, columns = math.prod(self.sizes.values()), []
        stride = count
        for column, a in self.attributes.items():
            stride //= self.sizes[column]
            cells = np.array([*a.cells, *[a.missing] * self.missing], a.dtype)
            columns.append(cells[np.arange(count) // stride % len(cells)])
        return Rows(tuple(columns))

    def test(self, flags: Flags) -> Some:
        """Return a test that holds of just the flagged rows.

        Without `missing`, it holds of a row with some if it does of a completion.
        """
        columns = [column for column, size in self.sizes.items() if size > 1]
        boxes = _boxes(flags.reshape([self.sizes[column] for column in columns]))
        return Some([Every([*self._sides(columns, box)]) for box in boxes])

    def _sides(self, columns: list[int], box: list[list[int]]) -> Iterator[Among]:
        for column, side in zip(columns, box, strict=True):
            if len(side) < self.sizes[column]:
                known = self.attributes[column].cells
                cells = [known[i] if i < len(known) else None for i in side]
                yield Among(column, (*cells, *[None] * (not self.missing)))


def _boxes(flags: Flags) -> Iterator[list[list[int]]]:
    """Cover the true part of an array with boxes, each grown as far as it goes."""
    left = flags.copy()
    while left.any():
        box = [[int(i)] for i in np.unravel_index(left.argmax(), flags.shape)]
        for axis, size in enumerate(flags.shape):
            box[axis] = [*range(size)]
            others = tuple(other for other in range(flags.ndim) if other != axis)
            box[axis] = np.flatnonzero(flags[np.ix_(*box)].all(axis=others)).tolist()
        left[np.ix_(*box)] = False
        yield box
