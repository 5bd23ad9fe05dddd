"""From a column of cells to an attribute and its codes or numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import NUMBER, UNKNOWN, Attribute, Column
from induce.model.kinds import KINDS, Date, Integer, Nominal, Real, Version
from induce.model.kinds.version import two_orders
from induce.model.values import NO_NUMBER
from induce.read.tables import numbers
from induce.read.tables.cells import MISSING, Cells, Numbers, Table, Times, Words, code_type
from induce.read.tables.letter_case import ANSWER_LETTERS, merged
from induce.read.tables.numbers import are_exact, are_whole, floats
from induce.read.tables.strays import check_new_value, check_stray_words

Read = tuple[Attribute, Column]

_DIGIT = re.compile(r"\d")
_COMMA = re.compile(r"^(\d+),(\d\d?)$")


@dataclass
class ColumnReader:
    """Reads one column, and adds what it notices to `notices`.

    This alone decides what a cell means, whether it comes from a file or from memory.
    """

    table: Table
    position: int
    notices: list[str]

    def __post_init__(self) -> None:
        self.name = self.table.names[self.position]
        self.cells: Cells = self.table.columns[self.position]
        self._labels = False

    def inferred(self) -> Read:
        """Read the column as the kind that suits it, or else as numbers, or else as words."""
        if isinstance(self.cells, Times):
            return Date(self.name, day_first=self.table.day_first), self.cells.values
        if isinstance(self.cells, Numbers) and not _spelling_matters(self.name, self.cells):
            return self.as_numbers(or_flag=True)
        words = self._words()
        if words.texts and not _DIGIT.search("".join(words.texts)):
            return self._nominal(words)
        known = self._with_points(words).known
        for kind in KINDS.values():
            if known and kind.suits(self.name, known):
                self.cells = words
                return self.declared(kind(self.name))
        plain = self._plain(words)
        if plain is None or not any(plain):
            check_stray_words(self.table, self.name, words, self.notices)
            return self._nominal(words)
        spellings = set(plain) - {""}
        words_as_numbers = dict(zip(words.texts, plain, strict=True)).__getitem__
        if any(len(t) > 15 and t.lstrip("+-").isdigit() and _huge(t) for t in spellings):
            self.notices.append(
                f"column `{self.name}` is read as words: its numbers are too long to hold exactly"
            )
            return self._nominal(words.respelled(words_as_numbers), numbers.number_order)
        if numbers.have_leading_zeros(spellings) and are_whole(floats(plain)):
            self.notices.append(
                f"column `{self.name}` holds codes with leading zeros, so it is read as words;"
                " --numeric reads them as numbers"
            )
            return self._nominal(words.respelled(words_as_numbers), numbers.number_order)
        if pair := two_orders(self.name, spellings):
            self.notices.append(
                f"`{pair[0]}` and `{pair[1]}` in column `{self.name}` are read as numbers;"
                " if they are versions, end its name with `version`"
            )
        values = floats(plain)
        spelling = numbers.Spelling(values, plain)
        return self._numeric(words.spread(values, np.float64), spelling, or_flag=True)

    def nominal(self) -> Read:
        """Read the column as words, with an open domain."""
        words = self._words()
        known = (text for text in words.texts if text.casefold() not in NO_NUMBER)
        if all(map(NUMBER.fullmatch, known)) and words.known:
            words = words.respelled(lambda t: t if NUMBER.fullmatch(t) else "")
            return self._nominal(words, numbers.number_order)
        return self._nominal(words)

    def label(self) -> Read:
        """Read the column as labels: words, among which `1` and `1.0` are one."""
        self.cells = self._words().respelled(lambda t: re.sub(r"^(-?\d+)[.,]0+$", r"\1", t))
        self._labels = True
        return self.nominal()

    def as_numbers(self, or_flag: bool = False) -> Read:
        """Read the column as numbers, with no declared range."""
        column = self.encoded(Real(self.name))
        if isinstance(self.cells, Numbers):
            texts = self.cells.texts
            spelling = None if texts is None else numbers.Spelling(column, texts)
        else:
            plain = self._plain(self._words()) or []
            spelling = numbers.Spelling(floats(plain), plain)
        return self._numeric(column, spelling, or_flag)

    def declared(self, attribute: Attribute) -> Read:
        """Read the column as an attribute that is declared. An open domain gains the new values."""
        if attribute.textual:
            return self._textual(attribute)
        if attribute.numeric:
            column = self.encoded(attribute)
            return replace(attribute, spelling=self.as_numbers()[0].spelling), column
        if attribute.open:
            words = self._words()
            unseen = len(attribute.values)
            same = dict(zip(words.texts, self._as_values(attribute, words.texts), strict=True))
            new = words.respelled(lambda t: same[t] if attribute.encode(same[t]) == unseen else "")
            values = attribute.values + self._nominal(new)[0].values
            attribute = replace(attribute, values=values)
        return attribute, self.encoded(attribute)

    def encoded(self, attribute: Attribute) -> Column:
        """Return the column in an attribute's own codes or numbers."""
        if isinstance(self.cells, Times) and isinstance(attribute, Date):
            return self.cells.values
        if attribute.numeric and not attribute.textual and type(self.cells) is Numbers:
            values = _widened(self.cells.values)
            if _fit(attribute, values):
                return values
        words = self._words()
        texts = words.texts
        if isinstance(attribute, Date):
            attribute = self._day_or_month_first(attribute, texts)
        elif attribute.textual:
            texts = (words := self._with_points(words)).texts
        elif attribute.numeric and (plain := self._plain(words)) is not None:
            if _fit(attribute, values := floats(plain)):
                return words.spread(values, np.float64)
            texts = plain
        elif attribute.numeric:  # blame a cell that is no number in any notation
            stray = (t for t in texts if numbers.plain_numbers([t], decimal_comma=True) is None)
            text = next(stray, None)
            texts = texts if text is None else [t if t == text else "" for t in texts]
        elif not all(map(attribute.codes.__contains__, texts)):
            texts = self._as_values(attribute, texts)
        cells = []
        for original, text in zip(words.texts, texts, strict=True):
            try:
                cells.append(attribute.encode(text))
            except InduceError as error:
                raise self.table.located(error, words.row_of(original)) from None
        if attribute.open and len(attribute.values) in cells:
            new = words.texts[cells.index(len(attribute.values))]
            check_new_value(self.table, attribute, words, new)
        return words.spread(cells, attribute.dtype)

    def _textual(self, attribute: Attribute) -> Read:
        """Read the column as versions or dates, which print as it spells them."""
        if isinstance(self.cells, Times):
            return attribute, self.encoded(attribute)
        self.cells = words = self._words()
        if isinstance(attribute, Date):
            attribute = self._day_or_month_first(attribute, words.texts)
        attribute = attribute.having(self._with_points(words).known)
        column = self.encoded(attribute)
        if attribute.dense:
            cells = np.empty(len(words.texts))
            cells[words.codes] = column
            attribute = replace(attribute, spelling=numbers.Spelling(cells, words.texts))
        return attribute, column

    def _day_or_month_first(self, attribute: Date, texts: list[str]) -> Attribute:
        """The user decides, or else this column's own dates, or else those of the examples."""
        own = Date(self.name, day_first=self.table.day_first).having(texts)
        return attribute if own == Date(self.name) else replace(own, spelling=attribute.spelling)

    def _as_values(self, attribute: Attribute, texts: list[str]) -> list[str]:
        """Respell the cells that are an attribute's values in another notation."""
        values = attribute.values
        if values and all(map(NUMBER.fullmatch, values)):
            return numbers.spelled_as(attribute.codes, texts, self.table.decimal_comma)
        if len(values) == 2 and {value.lower() for value in values} in ANSWER_LETTERS:
            same = {value.swapcase(): value for value in values}
            return [same.get(text, text) for text in texts]
        return texts

    def _words(self) -> Words:
        return self.cells.words().tidied()

    def _with_points(self, words: Words) -> Words:
        """Undo what a spreadsheet that writes decimal commas does to versions."""
        if not self.table.decimal_comma:
            return words
        return words.respelled(lambda text: _COMMA.sub(r"\1.\2", text))

    def _plain(self, words: Words) -> list[str] | None:
        try:
            plain = numbers.plain_numbers(words.texts, self.table.decimal_comma)
        except numbers.AmbiguousNumber as ambiguous:
            text = ambiguous.args[0]
            error = InduceError(
                f"cannot tell whether `{text}` in column `{self.name}` has decimals or thousands",
                help="write thousands with no mark, or one decimal with a fourth digit;"
                " or read the column as words with `--nominal`",
            )
            raise self.table.located(error, words.row_of(text)) from None
        overflows = plain and any("e" in t.lower() and np.isinf(float(t)) for t in plain)
        return None if overflows else plain

    def _numeric(self, column: Column, spelling: numbers.Spelling | None, or_flag: bool) -> Read:
        """Return reals, integers or, with `or_flag`, a flag if there are only 0 and 1."""
        if not (are_whole(column[:100]) and are_whole(column)):
            return Real(self.name, spelling=spelling), column
        ends = sorted(set(Integer(self.name).spanning(column)))
        if not (or_flag and ends and set(ends) <= {0, 1}):
            return Integer(self.name, spelling=spelling), column
        codes = (column > ends[0]).view(np.int8)
        codes[np.isnan(column)] = UNKNOWN
        return Nominal(self.name, tuple(f"{end:.0f}" for end in ends), open=True), codes

    def _nominal(self, words: Words, order: Callable[[str], Any] | None = None) -> Read:
        if len(words.texts) > limits.VALUES + len(MISSING):
            raise LimitError(
                f"column `{self.name}` has more than {limits.VALUES:,} values, which is the limit",
                help="leave it out with `--ignore`",
            )
        words = merged(self.name, words, self.notices, self._labels, self.table.path is None)
        texts = words.texts
        known = [i for i, text in enumerate(texts) if text not in MISSING]
        known.sort(key=texts.__getitem__ if order is None else lambda i: order(texts[i]))
        codes = np.full(len(texts), UNKNOWN, code_type(len(known) + 1))
        codes[known] = np.arange(len(known))
        attribute = Nominal(self.name, values=tuple(map(texts.__getitem__, known)), open=True)
        in_order = codes.dtype == words.codes.dtype and known == list(range(len(texts)))
        return attribute, words.codes if in_order else codes.take(words.codes)


def _widened(values: Column) -> Column:
    """Return numbers as float64, with no negative zero."""
    wide: Column = np.add(values, 0.0, dtype=np.float64)
    return wide


def _huge(digits: str) -> bool:
    return abs(float(digits)) >= limits.INTEGER


def _spelling_matters(name: str, cells: Numbers) -> bool:
    """Say whether numbers may be codes, versions or too long, which only their text can tell."""
    values = cells.values
    fractions = values.dtype.kind == "f"
    if not (fractions and cells.typed) and not are_exact(values):
        return True
    if cells.typed and not fractions:
        return False
    if are_whole(values[:200]) and are_whole(values):
        return cells.may_have_leading_zeros()
    if not Version.may_suit(name, values[:200]):
        return False
    if not (Version.is_named(name) or cells.may_have_two_decimals()):
        return False
    if not Version.may_suit(name, distinct := np.unique(values)):
        return False
    return not cells.typed or Version.suits(name, Numbers(distinct).words().known)


def _fit(attribute: Attribute, values: Column) -> bool:
    """Say whether an attribute takes all these numbers: if so it takes the extreme and odd ones."""
    if not len(values):
        return True
    tried = [np.fmin.reduce(values), np.fmax.reduce(values)]
    if attribute.bounded and not attribute.dense:
        tried.append(values[np.argmax(values > np.floor(values))])
    try:
        for number in tried:
            attribute.encode(float(number))
    except InduceError:
        return False
    return True
