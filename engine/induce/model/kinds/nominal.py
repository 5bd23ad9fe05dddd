"""Words in no order, perhaps grouped by a taxonomy.

A cell is a *code*: the value's position in `values`, `len(values)` for the unseen value of an open
domain, and -1 for a missing value.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, LimitError, did_you_mean, one_of
from induce.model.attributes import (
    NUMBER,
    UNKNOWN,
    UNSEEN,
    Attribute,
    Column,
    Extent,
    Term,
    Value,
    folded,
)
from induce.model.values import FLAGS, as_text

_MANY = 1_000  # values, past which they are worth keeping from Prolog
UNSEEN_TERM = ("other", "value")


class Nominal(Attribute):
    kind = domain = "nominal"
    ordered = False
    missing = UNKNOWN

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.min_scalar_type(-self.cardinality - 1)

    @property
    def cells(self) -> range:
        return range(self.cardinality)

    @property
    def expected(self) -> str:
        return one_of(self.values) or "a word"

    @property
    def bounded(self) -> bool:
        return not self.open

    def unknown(self, column: Column) -> NDArray[np.bool_]:
        return np.asarray(column == UNKNOWN)

    def unseen(self, column: Column) -> NDArray[np.bool_]:
        return np.asarray(column == len(self.values))

    def parse(self, text: str) -> float:
        code = self.codes.get(text, self._loose_codes.get(_loose(text)))
        if code is not None:
            return code
        if self.open and text.isdigit() and (padded := self._padded.get(text)):
            raise InduceError(
                f"cannot tell whether `{text}` in `{self.name}` is the code `{padded}`",
                note="a program that takes codes for numbers drops their leading zeros",
                help="keep them as text, or read the examples' column with `--numeric`",
            )
        group = text in dict(self.groups)
        if self.open and not group:
            return len(self.values)
        raise InduceError(
            f"`{text}` is {'a group, ' if group else ''}not a value of attribute `{self.name}`",
            note=f"expected {one_of(dict(self.groups).get(text, self.values))}",
            help="" if group else did_you_mean(text, self.values),
        )

    def decode(self, cell: float) -> Value:
        if cell == UNKNOWN:
            return None
        return self.values[int(cell)] if cell < len(self.values) else UNSEEN

    def end(self, cell: float) -> float | str:
        return self.values[int(cell)]

    def places(self, column: Column) -> NDArray[np.float64]:
        return np.where(column < 0, np.nan, column)

    def levels(self, columns: list[Column]) -> Column:
        return np.arange(len(self.values))

    def declaration(self, word: Callable[[str], str]) -> str:
        ancestry: dict[str, list[str]] = {value: [] for value in self.values}
        for group, leaves in sorted(self.groups, key=lambda group: -len(group[1])):
            for leaf in leaves:
                ancestry[leaf].append(group)

        def members(values: Sequence[str], depth: int) -> list[str]:
            below: dict[str, list[str]] = defaultdict(list)
            for value in values:
                below[[*ancestry[value], value][depth]].append(value)
            return [
                word(name)
                + ("" if name in ancestry else f"({', '.join(members(leaves, depth + 1))})")
                for name, leaves in below.items()
            ]

        return ", ".join(members(self.values, 0) + ["..."] * self.open)

    def mismatch(self, constant: Term) -> str | None:
        if type(constant) is not str:
            return quoting_advice(constant, self.values)
        if constant in self.codes:
            return None
        if constant in dict(self.groups):
            return "that is a group: list its values"
        close = did_you_mean(constant, self.values)
        if self.open:
            return f"{close} If not, declare the value under `attributes`" if close else None
        return close

    def including(self, value: object) -> Attribute:
        if self.encode(value) != len(self.values):
            return self
        return replace(self, values=(*self.values, as_text(value).strip()))

    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        if sets:
            return ("sets", self._few_values())
        groups = sorted(self.groups, key=lambda group: len(group[1]))
        values = [*self.values, *[UNSEEN_TERM] * self.open]
        return ("nominal", values, [("-", name, list(leaves)) for name, leaves in groups])

    def narrowed(self, cells: Sequence[float]) -> Attribute:
        if self.ordered or self.groups or len(self.values) <= _MANY or len(self.values) in cells:
            return self
        return replace(self, values=tuple(self.values[int(c)] for c in cells), open=True)

    def value_term(self, cell: float) -> Term:
        return UNSEEN_TERM if cell == len(self.values) else self.decode(cell)

    def spanning(self, column: Column) -> list[float]:
        seen = np.zeros(self.cardinality + 1, np.bool_)
        seen[column] = True
        return list(seen[:-1].nonzero()[0].tolist())

    def _few_values(self) -> list[Term]:
        """Return the values for a domain whose constraints outnumber them by far."""
        if len(self.values) > limits.ORDERED_VALUES:
            raise LimitError(
                f"attribute `{self.name}` has {len(self.values):,} values",
                note=f"sets and orders take at most {limits.ORDERED_VALUES:,}",
            )
        return [*self.values, *[UNSEEN_TERM] * self.open]

    @cached_property
    def _padded(self) -> dict[str, str]:
        """The values that have leading zeros, by what is left without those."""
        return {v.lstrip("0"): v for v in self.values if v[:1] == "0" and v.isdigit() and v != "0"}

    @cached_property
    def _loose_codes(self) -> dict[str, int]:
        """Codes by folded spelling, where that tells one value from the rest.

        A flag takes `true` and `false` for its own two words, and the reverse.
        """
        found: dict[str, list[int]] = {}
        for code, value in enumerate(self.values):
            found.setdefault(_loose(value), []).append(code)
        loose = {key: codes[0] for key, codes in found.items() if len(codes) == 1}
        words = {key.lower(): code for key, code in loose.items()} if len(self.values) <= 2 else {}
        for flag in FLAGS[1:]:
            for own, other in ((flag, FLAGS[0]), (FLAGS[0], flag)):
                if words.keys() <= set(own):
                    loose |= {other[own.index(word)]: code for word, code in words.items()}
        return loose


def quoting_advice(constant: Term, values: Sequence[str]) -> str:
    """Say how to write a Prolog constant that stands where one of some words is meant."""
    same = (v for v in values if NUMBER.fullmatch(v) and float(v) == constant)
    return f"a name or a nominal value is an atom: write `'{next(same, constant)}'`"


def _loose(text: str) -> str:
    """Fold a spelling further: a whole number is the same with or without its `.0`."""
    return folded(text.removesuffix(".0") if NUMBER.fullmatch(text) else text)
