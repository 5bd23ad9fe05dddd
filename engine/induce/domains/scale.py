"""Ordered and numeric attributes as lines of numbers, on which intervals have their ends."""

import math
from typing import NamedTuple

import numpy as np

from induce.domains.base import Numbers
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Range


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
        return not self.attribute.bounded and self.attribute.numeric

    def numbers(self, column: Column) -> Numbers:
        """Return a column's places on the line, NaN for unknown."""
        return column if self.attribute.numeric else np.where(column < 0, np.nan, column)

    def marks(self, *columns: Column) -> Numbers:
        """Return the line's ends and the known values of some columns, in order."""
        marks = np.unique(np.concatenate([[self.low, self.high], *map(self.numbers, columns)]))
        return np.compress(~np.isnan(marks), marks)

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
        start = None if low <= least and not low_open else self._end(low)
        stop = None if high >= greatest and not high_open else self._end(high)
        return None if start is None and stop is None else Range(start, stop, low_open, high_open)

    def _end(self, place: float) -> float | str:
        attribute = self.attribute
        return attribute.number(place) if attribute.numeric else attribute.values[int(place)]
