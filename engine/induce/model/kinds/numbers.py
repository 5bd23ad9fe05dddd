"""Integers and reals. A cell is the number as a float64, and NaN for a missing value."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import NUMBER, Attribute, Column, Extent, Term, Value
from induce.model.values import NO_NUMBER


class Numeric(Attribute):
    """Values that stand on a line of numbers."""

    domain = "numeric"
    missing = math.nan
    numeric = True

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(np.float64)

    @property
    def cells(self) -> range:
        if self.dense or self.low is None or self.high is None:
            return range(0)
        return range(int(self.low), int(self.high) + 1)

    @property
    def size(self) -> int | None:
        return 1 if self.bounded and self.low == self.high else super().size

    def unknown(self, column: Column) -> NDArray[np.bool_]:
        return np.asarray(np.isnan(column))

    def parse(self, text: str) -> float:
        if text.casefold() in NO_NUMBER:
            return math.nan
        number = self._read(text)
        if self.low is not None and self.high is not None and not self.low <= number <= self.high:
            low, high = (self.spell(self.number(end)) for end in (self.low, self.high))
            raise InduceError(
                f"`{text}` is outside the range of attribute `{self.name}`",
                note=f"expected {low}..{high}",
            )
        return number

    def decode(self, cell: float) -> Value:
        return None if math.isnan(cell) else self.number(cell)

    def argument(self, cell: float) -> Term:
        return int(cell) if cell == int(cell) and abs(cell) < limits.INTEGER else cell

    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        line = "real" if self.dense else "integer"
        if self.low is None or self.high is None:
            return (line, *(("past", self.number(end)) for end in extent))
        return (line, *(("at", self.number(end)) for end in (self.low, self.high)))

    def value_term(self, cell: float) -> Term:
        return None if math.isnan(cell) else self.number(cell)

    def spanning(self, column: Column) -> list[float]:
        ends = (f.reduce(column, initial=math.nan).item() for f in (np.fmin, np.fmax))
        return [end for end in ends if not math.isnan(end)]

    def _read(self, text: str) -> float:
        """Return the place on the line that a text names."""
        number = float(text) + 0.0 if NUMBER.fullmatch(text) else math.nan
        if not math.isfinite(number) or (self.bounded and not self.dense and number % 1):
            raise InduceError(
                f"`{text}` is not a value of attribute `{self.name}`",
                note="expected a number" if self.dense else "expected a whole number",
            )
        return number


class Real(Numeric):
    kind = "real"
    dense = True


class Integer(Numeric):
    kind = "integer"

    @property
    def whole_by_chance(self) -> bool:
        return not self.bounded

    def over_reals(self) -> Attribute:
        return self if self.bounded else Real(self.name, spelling=self.spelling)

    def unseen(self, column: Column) -> NDArray[np.bool_]:
        return np.asarray(column > np.floor(column))

    def including(self, value: object) -> Attribute:
        return self.over_reals() if self.encode(value) % 1 > 0 else self

    def _read(self, text: str) -> float:
        number = super()._read(text)
        if abs(number) >= limits.INTEGER:
            raise LimitError(
                f"`{text}` is too large for integer attribute `{self.name}`",
                help="integers stay below 2^53; make the attribute nominal or real",
            )
        return number
