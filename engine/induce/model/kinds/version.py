"""Versions, in the order of PEP 440: `3.9 < 3.10 < 3.11rc1 < 3.11`.

A cell is a version's rank among those that are `known`. Any other version stands halfway between
its neighbours, or one step beyond an end, and is classified as a fraction among integers is.
"""

import math
import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce.errors import InduceError
from induce.model.attributes import Attribute, Column, Term
from induce.model.kinds.textual import Textual
from induce.model.values import as_text

_SHAPE = re.compile(r"v?\d+((\.\d+)+([-._+]?[a-z][-._+a-z\d]*|\+[.a-z\d]+)?)?", re.I | re.ASCII)
_DECIMAL = re.compile(r"(\d+)\.(\d\d?)")
_MAJOR_MINOR = re.compile(r"\d{1,9}(\.([1-9]?\d|04))?")  # Ubuntu has 22.04
_OTHER = re.compile(r"\d{1,3}(\.\d{3})+|(\d{1,3}\.){3}\d{1,3}|\d\d?\.\d\d?\.(19|20)\d\d")
_NAME = re.compile(
    r".*((?<![a-z])v|V)(ersion|ERSION|er)|(?i:release|py|python|node|nodejs|ruby|php|perl|go|java"
    r"|jdk|rust|gcc|clang|llvm|cuda|numpy|pandas|torch|django|rails|ubuntu|macos|ios|android)"
)
_QUANTITY = re.compile(
    r"(?i)(.*[ _.-])?(price|cost|amount|fee|total|rate|ratio|score|rating|weight|height|length"
    r"|width|size|time|duration|dose|ph)s?([ _.(-].*)?"
)


@dataclass(frozen=True)
class Version(Textual):
    known: tuple[str, ...] = ()  # in order

    kind = "version"
    __hash__ = Attribute.__hash__

    @classmethod
    def suits(cls, name: str, texts: Collection[str]) -> bool:
        if not all(map(_SHAPE.fullmatch, texts)):
            return False
        named = cls.is_named(name)
        if all(re.fullmatch(r"\d+(\.\d+)?", text) for text in texts):
            if named:
                return bool(_parts(texts)) and any(float(text) % 1 for text in texts)
            return not _QUANTITY.fullmatch(name) and count_past_nine(texts)
        if not named and (all(map(_OTHER.fullmatch, texts)) or "." not in "".join(texts)):
            return False  # thousands, IP addresses, dates, or words such as `V8`
        return all(map(_parsed, texts))

    @classmethod
    def may_suit(cls, name: str, numbers: Column) -> bool:
        """Say from some of a column's numbers whether its spellings are worth asking about."""
        hundredths = numbers[np.isfinite(numbers)] * 100
        if (np.abs(hundredths - hundredths.round()) > 1e-3).any():
            return False
        minors = hundredths.round() % 100
        usual = (hundredths >= 0) & (hundredths < 10_000) & ((minors < 20) | (minors % 10 == 0))
        return cls.is_named(name) or bool(usual.all())

    @staticmethod
    def is_named(name: str) -> bool:
        """Say whether a column's name is enough to make its decimals versions."""
        return bool(_NAME.fullmatch(name))

    def having(self, texts: Collection[str]) -> Attribute:
        spellings: dict[Any, str] = {}
        for text in (*self.known, *sorted(texts, key=lambda text: (len(text), text))):
            if version := _parsed(text):
                spellings.setdefault(version, text)
        found = replace(self, known=tuple(spellings[version] for version in sorted(spellings)))
        for major in (text[:-2] for text in texts if re.fullmatch(r"\d+\.1", text)):
            has = {minor for minor in (0, 2, 9, 10, 11) if f"{major}.{minor}" in found.known}
            if has & {9, 11} and not has & {0, 2, 10}:
                raise self._lost_zero(f"{major}.1")
        return found

    def including(self, value: object) -> Attribute:
        text = as_text(value).strip()
        return self.having([text]) if self.unseen(np.array([self.encode(text)]))[0] else self

    def recoded(self, column: Column, old: Attribute) -> Column:
        ranks = [-1, *map(self.encode, getattr(old, "known", ())), len(self.known)]
        return np.asarray(np.interp(column, np.arange(len(ranks)) - 1, ranks))

    def text(self, cell: float) -> str:
        if cell % 1 == 0 and 0 <= cell < len(self.known):
            return self.known[int(cell)]
        above = min(max(math.ceil(cell), 0), len(self.known))
        before, after = self.known[max(above - 1, 0) : above], self.known[above : above + 1]
        sides = [*(f"after {text}" for text in before), *(f"before {text}" for text in after)]
        return f"({' and '.join(sides) or 'any version'})"

    def line_term(self) -> Term:
        known = []
        for text, version in zip(self.known, self._versions, strict=True):
            final = _parsed(version.base_version)
            order = "<" if version < final else "=" if version == final else ">"
            known.append(("known", text, np.trim_zeros(list(version.release), "b"), order))
        return (self.kind, known)

    def nameable(self, end: float, upper: bool, is_open: bool) -> float:
        if not self.unseen(np.array([end]))[0]:
            return end
        above = min(max(math.ceil(end), 0), len(self.known))
        unseen = self._below(above)
        admitted = not is_open if unseen == end else (unseen < end) == upper
        rank = above if admitted == upper else above - 1
        return rank if 0 <= rank < len(self.known) else end

    def unseen(self, column: Column) -> NDArray[np.bool_]:
        return np.asarray((column % 1 > 0) | (column < 0) | (column >= len(self.known)))

    @property
    def whole_by_chance(self) -> bool:
        return not self.dense

    def over_reals(self) -> Attribute:
        return _DenseVersion(self.name, known=self.known)

    @cached_property
    def _versions(self) -> list[Any]:
        return list(map(_parsed, self.known))

    def _read(self, text: str) -> float:
        if not (version := _parsed(text)):
            raise self._refusal(text, "expected a version, such as 3.10 or 1.2.0rc1")
        rank = bisect_left(self._versions, version)
        if self._versions[rank : rank + 1] == [version]:
            return float(rank)
        if _DECIMAL.fullmatch(text) and f"{text}0" in self.known:
            raise self._lost_zero(text)
        return self._below(rank)

    def _below(self, rank: int) -> float:
        """Return the cell of the versions that are not known, and come just before a rank."""
        return -1.0 if rank == 0 else float(rank) if rank == len(self.known) else rank - 0.5

    def _lost_zero(self, text: str) -> InduceError:
        return InduceError(
            f"cannot tell whether `{text}` in `{self.name}` is version {text} or {text}0",
            note="a program that takes versions for numbers drops the last zero",
            help=f"keep them as text, and write `{text}0` or `{text}.0`",
        )


class _DenseVersion(Version):
    dense = True


def count_past_nine(texts: Collection[str]) -> bool:
    """Say whether decimals run as minor versions do: `3.9` beside `3.10`, or `3.11`.

    One that is unlike those, such as `3.25` or `3.05`, shows them all to be numbers.
    """
    parts = _parts(texts)
    majors = {major for major, _ in parts}
    if any(major > 99 or minor > 19 for major, minor in parts) or ".04" in "".join(texts):
        return False
    for major in majors:
        early = {minor for other, minor in parts if other == major and minor < 10}
        late = {minor for other, minor in parts if other == major and minor >= 10}
        if 10 in late and (9 in early or (major and early - {0})):
            return True
        close = major > 0 and max(majors) - min(majors) <= 1
        if close and late and early & {8, 9} and min(early) >= 6:
            return True
    return False


def two_orders(name: str, texts: Collection[str]) -> tuple[str, str] | None:
    """Return decimals such as `1.9` and `1.20` that may yet be versions, in another order."""
    parts = set() if _QUANTITY.fullmatch(name) else _parts(texts)
    for major, minor in sorted(parts):
        if minor >= 10 and minor % 10 == 0:
            for digit in (d for d in range(minor // 10, 10) if (major, d) in parts):
                return f"{major}.{digit}", f"{major}.{minor}"
    return None


def _parts(texts: Collection[str]) -> set[tuple[int, int]]:
    """Return numbers as major and minor versions, or nothing if one, such as `3.05`, is none."""
    if not all(map(_MAJOR_MINOR.fullmatch, texts)):
        return set()
    return {(int(major), int(minor or 0)) for major, _, minor in (t.partition(".") for t in texts)}


def _parsed(text: str) -> Any:
    from packaging.version import InvalidVersion, parse

    try:
        return parse(text) if len(text) < 200 and _SHAPE.fullmatch(text) else None
    except InvalidVersion:
        return None
