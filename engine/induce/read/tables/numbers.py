"""Numbers as people write them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from induce import limits
from induce.model.attributes import NUMBER, Column
from induce.model.kinds.version import count_past_nine
from induce.model.values import CURRENCIES, NO_NUMBER

_GROUPS = r"[-+−]?(?:[1-9]\d{{0,2}}(?:[{0}'’ \u00a0\u202f]\d{{3}})+|\d+|(?=[{1}]\d))"
_NOTATIONS = {  # by decimal mark
    mark: re.compile(_GROUPS.format(group, mark) + rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?", re.ASCII)
    for mark, group in (".,", ",.")
}
_PLAIN = {
    mark: str.maketrans(f"{mark}−", ".-", f"{group}'’ \u00a0\u202f") for mark, group in (".,", ",.")
}
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # full-width forms
_CURRENCY = re.compile(rf"\s*([{CURRENCIES}])\s*")
_DEBIT = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class AmbiguousNumber(Exception):
    """A column in which the comma may mark decimals or thousands."""


@lru_cache(2**14)
def is_number(text: str) -> bool:
    """Say whether a cell is a number in any notation."""
    return any(notation.fullmatch(text) for notation in _NOTATIONS.values())


def writes_decimal_commas(cells: Iterable[str], separator: str) -> bool | None:
    """Say whether some cells show that the comma marks decimals, and none that the point does.

    Between semicolons that is likely, so None says that only cells like `1.200` have a mark.
    """
    cells = set(cells)
    grouped = separator == ";" and any(_THOUSANDS.fullmatch(text.strip()) for text in cells)
    if not (grouped or any("," in text for text in cells)):
        return False
    readings = {
        tuple(mark for mark, notation in _NOTATIONS.items() if notation.fullmatch(text.strip()))
        for text in cells
    }
    if (".",) in readings or (",",) in readings:
        return (".",) not in readings
    return None if grouped else False


def plain_numbers(texts: Sequence[str], decimal_comma: bool | None) -> list[str] | None:
    """Respell a column's cells as Python writes numbers, or return None if they are not numbers.

    A cell that stands for no number becomes empty, and `5%` becomes `0.05`.
    """
    plain = _plain_numbers(texts, decimal_comma)
    if plain is None or "%" not in "".join(texts):
        return plain
    pairs = zip(texts, plain, strict=True)
    return [f"{Decimal(x).normalize():f}" if x and "%" in text else x for text, x in pairs]


def _plain_numbers(texts: Sequence[str], decimal_comma: bool | None) -> list[str] | None:
    cells, currencies = [], set()
    for text in texts:
        if not NUMBER.fullmatch(text):
            currencies.update(_CURRENCY.findall(text))
            text = "" if text.casefold() in NO_NUMBER else bare(text) or "not a number"
            if len(currencies) > 1 or (text and not is_number(text)):
                return None
        cells.append(text)
    known = list(filter(None, cells))
    if decimal_comma is False and all(map(NUMBER.fullmatch, known)):
        return cells
    marks = [mark for mark, notation in _NOTATIONS.items() if all(map(notation.fullmatch, known))]
    if len(marks) == 1 or (marks and decimal_comma):
        return [text.translate(_PLAIN[marks[-1]]) for text in cells]
    plain = []
    for text, cell in zip(texts, cells, strict=True):  # the column does not tell, so each cell must
        readings = {cell.translate(_PLAIN[m]) for m, n in _NOTATIONS.items() if n.fullmatch(cell)}
        if len(readings) > 1 and (decimal_comma is not False or not marks or "," in cell):
            raise AmbiguousNumber(text)
        plain.append(min(readings, key=lambda reading: "." not in reading, default=""))
    return plain


def bare(text: str) -> str:
    """Return an amount without its currency, with ASCII digits and with its minus in front.

    A percentage gets an exponent.
    """
    text = _CURRENCY.sub("", text if text.isascii() else text.translate(_NARROW))
    if text.endswith("%"):
        return f"{text[:-1].rstrip()}e-2"
    debit = _DEBIT.fullmatch(text)
    return f"-{debit[1] or debit[2]}" if debit else text


def look_like_codes(texts: Collection[str]) -> bool:
    """Say whether numbers are rather codes (`007`) or versions (`3.9` beside `3.10`)."""
    return have_leading_zeros(texts) or count_past_nine(texts)


def have_leading_zeros(texts: Collection[str]) -> bool:
    """Say whether numbers are codes. `000` shows them to be padded amounts; `01` is a month."""
    padded = [text for text in texts if len(text) > 2 and text[0] == "0" and text.isdigit()]
    return bool(padded) and all(text.strip("0") for text in padded)


def spelled_as(values: Collection[str], texts: list[str], decimal_comma: bool | None) -> list[str]:
    """Respell cells as the values of a nominal attribute whose values are all numbers."""
    by_number = {} if look_like_codes(values) else {float(value): value for value in values}

    def as_value(plain: str) -> str:
        if plain in values or len(plain) > 15 or not NUMBER.fullmatch(plain):
            return plain
        value = by_number.get(float(plain), plain)
        return plain if look_like_codes({plain, value}) else value

    try:
        plain = plain_numbers(texts, decimal_comma)
        plain = plain or [(plain_numbers([text], decimal_comma) or [text])[0] for text in texts]
    except AmbiguousNumber:
        plain = texts
    return [text if text in values else as_value(p) for text, p in zip(texts, plain, strict=True)]


def floats(plain: list[str]) -> Column:
    return np.array([float(text) if text else np.nan for text in plain], np.float64) + 0.0


def are_exact(values: Column) -> bool:
    """Say whether numbers surely lost no digits, and will lose none as float64."""
    top = np.fmax.reduce(values, initial=0), np.fmin.reduce(values, initial=0)
    return max(abs(float(end)) for end in top) < limits.INTEGER


def are_whole(values: Column) -> bool:
    return are_exact(values) and not (values > np.floor(values)).any()


def number_order(text: str) -> tuple[float, str]:
    return float(text), text


@dataclass(eq=False)
class Spelling:
    """How a file spells its numbers. The index is built when one is first asked for."""

    numbers: Column
    texts: Any  # a list or an Arrow array, with a spelling for each of `numbers`

    def __call__(self, number: float) -> str | None:
        if number not in self._found:
            self._found[number] = self._look_up(number)
        return self._found[number]

    @cached_property
    def _found(self) -> dict[float, str | None]:
        return {}

    @cached_property
    def _index(self) -> tuple[Column, Column]:
        order = np.argsort(self.numbers)
        return order, self.numbers[order]

    def _look_up(self, number: float) -> str | None:
        if len(self._found) < 20:  # a report asks for few, and a scan is cheaper than a sort
            rows = np.flatnonzero(self.numbers == number)
        else:
            order, numbers = self._index
            rows = order[numbers.searchsorted(number) : numbers.searchsorted(number, "right")]
        if isinstance(self.texts, list) or len(rows) < 1_000:
            found = [str(self.texts[row]) for row in rows.tolist()]
        else:
            from induce.read.tables.buffers import from_numpy

            found = self.texts.take(from_numpy(rows)).unique().to_pylist()
        texts = {t.replace(",", ".") if is_number(t) else t for t in map(str.strip, found)}
        return min(texts, key=lambda text: (len(text), text), default=None)
