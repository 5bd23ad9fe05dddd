"""Ordered and numeric attributes as lines of numbers, on which intervals have their ends."""

import math
from typing import NamedTuple

import numpy as np

from induce.domains.base import Floats
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Range
from induce.model.problem import Problem

_SHARES = [step / 1000 for step in range(1001)]


class Scale(NamedTuple):
    """An attribute's line from `low` to `high`. Ordered values stand at their codes."""

    attribute: Attribute
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return not self.attribute.dense

    @property
    def endless(self) -> bool:
        """Whether the domain goes on past `low` and `high`, which are then the examples' range."""
        return not self.attribute.bounded

    def numbers(self, column: Column) -> Floats:
        """Return a column's places on the line, NaN for unknown."""
        return self.attribute.places(column)

    def marks(self, *columns: Column) -> Floats:
        """Return the line's ends and the known values of some columns, in order."""
        marks = np.unique(np.concatenate([[self.low, self.high], *map(self.numbers, columns)]))
        return np.compress(~np.isnan(marks), marks)

    def choices(self, problem: Problem) -> Floats | None:
        """Return the only numbers that a question may have, in order, or None for every whole one.

        They are those that occur, unless a range is declared. A range of reals also offers round
        numbers, at most a thousand steps of them, so that halving it comes to an end.
        """
        if self.whole and not self.endless:
            return None
        at = problem.positions[self.attribute.name]
        columns = list(problem.examples.columns[at :: len(problem.attributes)])
        if not self.endless and self.low < self.high:
            digits = 3 - math.ceil(math.log10(self.high / 2 - self.low / 2) + math.log10(2) - 1e-9)
            places = [self.low * (1 - share) + self.high * share for share in _SHARES]
            rounded = [round(place, digits) + 0.0 for place in places]
            columns.append(np.clip(rounded, self.low, self.high))
        return self.marks(*columns)

    def place(self, end: float | str | None, missing: float) -> float:
        """Return where an end of a `Range` stands."""
        if end is None:
            return missing
        return self.attribute.codes[end] if isinstance(end, str) else end

    def interval(
        self,
        low: float = -math.inf,
        high: float = math.inf,
        low_open: bool = False,
        high_open: bool = False,
    ) -> Range | None:
        """Spell an interval as Prolog does: closed on whole numbers, and without needless ends."""
        if self.whole:
            low, high, low_open, high_open = low + low_open, high - high_open, False, False
        least, greatest = (-math.inf, math.inf) if self.endless else (self.low, self.high)
        start = None if low <= least and not low_open else self.attribute.end(low)
        stop = None if high >= greatest and not high_open else self.attribute.end(high)
        return None if start is None and stop is None else Range(start, stop, low_open, high_open)


def nearest(choices: Floats, numbers: Floats) -> Floats:
    """Return, for each number, the closest of some that are in order."""
    above = np.searchsorted(choices, numbers).clip(max=len(choices) - 1)
    lower, upper = choices[(above - 1).clip(min=0)], choices[above]
    closest: Floats = np.where(numbers / 2 - lower / 2 < upper / 2 - numbers / 2, lower, upper)
    return closest
