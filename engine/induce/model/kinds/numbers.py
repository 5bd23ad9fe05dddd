"""Integers and reals. A cell is the number as a float64, and NaN for a missing value."""

import math
import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import NUMBER, Attribute, Column, Extent, Term, Value
from induce.model.values import CURRENCIES, NO_NUMBER, as_decimals

_LEVELS = 1_025  # of a declared range that has too many values to try each
# A comma separates thousands only if a point follows: `1,200` could have decimals.
_AMOUNT = re.compile(
    rf"(-?)[{CURRENCIES}]? ?(\d+(?:\.\d+)?|\d{{1,3}}(?:,\d{{3}})+\.\d+) ?(?:(%)|[{CURRENCIES}])?",
    re.ASCII,
)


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

    @property
    def bounded(self) -> bool:
        return self.low is not None

    @property
    def whole(self) -> bool:
        return not self.dense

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

    def typed(self, text: str) -> str:
        return text.replace("−", "-").replace("–", "-")

    def declaration(self, word: Callable[[str], str]) -> str:
        ends = (self.literal(end) for end in (self.low, self.high) if end is not None)
        return f"{self.kind} {'..'.join(end.removesuffix('.') for end in ends)}".rstrip()

    def extent(self, columns: Sequence[Column]) -> Extent:
        if self.low is not None and self.high is not None:
            return self.low, self.high
        ends = [end for column in columns for end in self.spanning(column)] or [0.0]
        return min(ends), max(ends)

    def levels(self, columns: list[Column]) -> Column:
        """They are the numbers that occur and, of a declared range, all or an even spread."""
        if 0 < len(self.cells) <= limits.DIAGNOSIS_RANGE:
            return np.array(self.cells, np.float64)
        if self.low is not None and self.high is not None:
            digits = 5 - math.ceil(math.log10(self.high / 2 - self.low / 2 or 1))
            shares = np.linspace(0, 1, _LEVELS)
            spread = self.low * (1 - shares) + self.high * shares
            columns = [*columns, spread.round(digits * self.dense).clip(self.low, self.high)]
        cells = np.unique(np.concatenate([np.zeros(0), *columns]))
        return np.compress(~np.isnan(cells), cells)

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

    @abstractmethod
    def _read(self, text: str) -> float:
        """Return the place on the line that a text names, or raise `InduceError`."""


class Number(Numeric):
    """Values that are the numbers themselves."""

    @property
    def heading(self) -> str:
        return "numeric"

    @property
    def expected(self) -> str:
        return "a number"

    def typed(self, text: str) -> str:
        """A number of a table may be typed as its cells are: `$1,200.50` or `5%`."""
        text = super().typed(text)
        if not (self.spelling and (found := _AMOUNT.fullmatch(text.strip()))):
            return text
        sign, digits, percent = found.groups()
        return f"{Decimal(sign + digits.replace(',', '')).scaleb(-2 * bool(percent)):f}"

    def argument(self, cell: float) -> Term:
        return int(cell) if cell == int(cell) and abs(cell) < limits.INTEGER else cell

    exported_term = argument

    def unnamed(self, column: Column) -> NDArray[np.bool_]:
        return self.unknown(column)

    def ranged(self, low: float, high: float) -> Attribute:
        return replace(self, low=low, high=high)

    def mismatch(self, constant: Term) -> str | None:
        return None if isinstance(constant, int | float) else ""

    def _read(self, text: str) -> float:
        number = float(text) + 0.0 if NUMBER.fullmatch(text) else math.nan
        if not math.isfinite(number) or (self.bounded and not self.dense and number % 1):
            raise InduceError(
                f"`{text}` is not a value of attribute `{self.name}`",
                note="expected a number" if self.dense else "expected a whole number",
            )
        return number


class Real(Number):
    kind = "real"
    dense = True

    def unwidened(self, column: Column, examples: Column) -> Column:
        """A float32 is 0.1 as it prints and 0.10000000149011612 as a float64: take the one seen."""
        with np.errstate(over="ignore"):
            narrow, some = column.astype(np.float32), examples[:200]
            seen_widened = not (np.abs(some.astype(np.float32) - some) > 0).any()
        rows = np.flatnonzero(seen_widened | (narrow == column))
        if not len(rows):
            return column
        own, wide, short = column[rows], narrow[rows].astype(np.float64), as_decimals(narrow[rows])
        other = np.where(own == wide, short, np.where(own == short, wide, own))
        if (np.abs(other - own) > 0).any():
            same = np.isin(other, examples) & ~np.isin(own, examples)
            column = column.copy()
            column[rows[same]] = other[same]
        return column


class Integer(Number):
    kind = "integer"
    way_to_list = "an integer with a declared range, or read as words, can be listed"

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
