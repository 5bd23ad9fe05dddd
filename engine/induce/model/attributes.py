"""Attributes, their domains, and how their values are held in arrays.

A column of a nominal, ordered or condition attribute holds *codes*: a value's position in
`values`, `len(values)` for the unseen value of an open domain, and -1 for unknown.
A column of an integer or real attribute holds float64, with NaN for unknown.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, LimitError, did_you_mean, one_of

Kind = Literal["nominal", "ordered", "integer", "real", "condition"]
Column = NDArray[Any]
Value = str | int | float | None

UNKNOWN = -1
UNSEEN = "(another value)"  # how the unseen value of an open domain is shown
NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def folded(text: str) -> str:
    """Return what is left of a spelling when letter case does not count.

    Short codes (`K` and `k`, `Aa` and `AA`) are no words, so their case counts.
    """
    text = unicodedata.normalize("NFC", text.strip())
    lower = text.casefold()
    return text if len(text) <= 2 and lower not in _SHORT_WORDS else lower


_SHORT_WORDS = frozenset({"no", "on", "ok", "up", "in", "go", "hi", "lo", "ja", "si", "sí"})


@dataclass(frozen=True)
class Attribute:
    """One property of an instance. A `condition` is decided by the background, not given."""

    name: str
    kind: Kind = "nominal"
    values: tuple[str, ...] = ()
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a taxonomy: each group, all its values
    open: bool = False  # there is one more value, not seen yet
    low: float | None = None  # the declared range of a number: both ends or neither
    high: float | None = None
    # How the file spells a number, or None. It must pickle.
    spelling: Callable[[float], str | None] | None = field(default=None, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.name)

    @classmethod
    def condition(cls, name: str) -> "Attribute":
        """Return the attribute that says whether a background predicate holds."""
        return cls(name, "condition", ("false", "true"))

    @property
    def numeric(self) -> bool:
        return self.kind in ("integer", "real")

    @property
    def cardinality(self) -> int:
        """The number of codes of an attribute that is not numeric, the unseen value included."""
        return len(self.values) + self.open

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of this attribute's columns."""
        return np.dtype(np.float64) if self.numeric else np.min_scalar_type(-self.cardinality - 1)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    @property
    def cells(self) -> range:
        """Every known cell, or none if there are infinitely many."""
        if not self.numeric:
            return range(self.cardinality)
        if self.kind == "real" or self.low is None or self.high is None:
            return range(0)
        return range(int(self.low), int(self.high) + 1)

    @property
    def whole_by_chance(self) -> bool:
        """Whether it is an integer with no range, which may still be asked about 2.5."""
        return self.kind == "integer" and self.low is None

    def completions(self, cell: float) -> Sequence[float]:
        """Return what a cell may stand for: itself or, if it is unknown, all of `cells`."""
        return self.cells if self.decode(cell) is None else [cell]

    def unknown(self, column: Column) -> NDArray[np.bool_]:
        """Flag the unknown cells of a column."""
        flags: NDArray[np.bool_] = np.isnan(column) if self.numeric else column == UNKNOWN
        return flags

    def encode(self, value: object) -> float:
        """Return the cell for a value as a user gave it. None, NaN, "" and "?" are unknown."""
        if isinstance(value, str) and value in self.codes:
            return self.codes[value]
        text = "" if value is None or value != value else str(value).strip()
        if text in ("", "?"):
            return math.nan if self.numeric else UNKNOWN
        return self._number(text) if self.numeric else self._code(text)

    def decode(self, cell: float) -> Value:
        """Return the value in a cell, or None if it is unknown."""
        if self.numeric:
            return None if math.isnan(cell) else self.number(cell)
        if cell == UNKNOWN:
            return None
        return self.values[int(cell)] if cell < len(self.values) else UNSEEN

    def number(self, cell: float) -> int | float:
        """Return a cell of a numeric attribute as the Python number that it stands for."""
        return int(cell) if self.kind == "integer" and cell == int(cell) else float(cell)

    def spell(self, value: Value) -> str:
        """Write a value as the file spells it, and never rounded."""
        if value is None or isinstance(value, str):
            return "?" if value is None else value
        return (self.spelling and self.spelling(value)) or repr(value).removesuffix(".0")

    @cached_property
    def _loose_codes(self) -> dict[str | float, int]:
        """Codes by folded spelling and by number, where those tell one value from the rest."""
        found: dict[str | float, list[int]] = {}
        for code, value in enumerate(self.values):
            found.setdefault(_loose(value), []).append(code)
        return {key: codes[0] for key, codes in found.items() if len(codes) == 1}

    def _code(self, text: str) -> int:
        code = self.codes.get(text, self._loose_codes.get(_loose(text)))
        if code is not None:
            return code
        group = text in dict(self.groups)
        if self.open and not group:
            return len(self.values)
        raise InduceError(
            f"`{text}` is {'a group, ' if group else ''}not a value of attribute `{self.name}`",
            note=f"expected {one_of(dict(self.groups).get(text, self.values))}",
            help="" if group else did_you_mean(text, self.values),
        )

    def _number(self, text: str) -> float:
        if text.casefold() in ("none", "na", "null", "nan", "n/a"):
            return math.nan
        number = float(text) + 0.0 if NUMBER.fullmatch(text) else math.nan
        whole = self.kind == "integer"
        # A column of whole numbers with no declared range may still be asked about 2.5.
        if not math.isfinite(number) or (whole and self.low is not None and number % 1):
            raise InduceError(
                f"`{text}` is not a value of attribute `{self.name}`",
                note="expected a whole number" if whole else "expected a number",
            )
        if whole and abs(number) >= limits.INTEGER:
            raise LimitError(
                f"`{text}` is too large for integer attribute `{self.name}`",
                help="integers stay below 2^53; make the attribute nominal or real",
            )
        if self.low is not None and self.high is not None and not self.low <= number <= self.high:
            low, high = (self.spell(self.number(end)) for end in (self.low, self.high))
            raise InduceError(
                f"`{text}` is outside the range of attribute `{self.name}`",
                note=f"expected {low}..{high}",
            )
        return number


def _loose(text: str) -> str:
    """Fold a spelling further: a whole number is the same with or without its `.0`."""
    return folded(text.removesuffix(".0") if NUMBER.fullmatch(text) else text)
