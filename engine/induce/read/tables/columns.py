"""From a column of cells to an attribute and its codes or numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import NUMBER, UNKNOWN, Attribute, Column, folded
from induce.model.hypotheses import quoted
from induce.model.kinds import Integer, Nominal, Real
from induce.read.tables import numbers
from induce.read.tables.cells import GAPS, Cells, Numbers, Table, Words, code_type

Read = tuple[Attribute, Column]

_VERSIONS = re.compile(r"((?<![a-z])v|V)ersion$|VERSION$")
_ANSWER_LETTERS = ({"y", "n"}, {"t", "f"})  # short, but words all the same


@dataclass
class Reader:
    """Reads one column, and adds what it notices to `notices`.

    A file's cells are tidied and their kind is inferred. Data in memory is taken as it is.
    """

    table: Table
    position: int
    notices: list[str]

    def __post_init__(self) -> None:
        self.name = self.table.names[self.position]
        self.cells: Cells = self.table.columns[self.position]
        self.from_file = self.table.path is not None

    def inferred(self) -> Read:
        """Read the column as numbers if it holds numbers, and as words if not."""
        if isinstance(cells := self.cells, Numbers):
            floats = cells.texts is None and cells.values.dtype.kind == "f"
            if (floats or _exact(cells.values)) and not (self.from_file and _few(cells.values)):
                return self.numeric()
        elif not self.from_file:
            return self.nominal()
        words = self._words()
        plain = self._plain(words)
        if plain is None or not any(plain):
            self._check_stray_words(words)
            return self._nominal(words)
        spellings = set(plain) - {""}
        words_as_numbers = dict(zip(words.texts, plain, strict=True)).__getitem__
        if any(len(t) > 15 and t.lstrip("+-").isdigit() and _huge(t) for t in spellings):
            self.notices.append(
                f"column `{self.name}` is read as words: its numbers are too long to hold exactly"
            )
            return self._nominal(words.respelled(words_as_numbers), numbers.number_order)
        versions = _VERSIONS.search(self.name) and 2 < len(spellings) <= numbers.MOST_CODES
        if self.from_file and (versions or numbers.look_like_codes(spellings)):
            order = " < ".join(sorted(spellings, key=numbers.version_order))
            self.notices.append(
                f"column `{self.name}` looks like versions or codes, so it is read as words;"
                f" to order them, declare `{quoted(self.name)}: {order}` in a .concept file,"
                " or use --numeric"
            )
            return self._nominal(words.respelled(words_as_numbers), numbers.version_order)
        values = _floats(plain)
        if self.from_file and len(np.unique(values[~np.isnan(values)])) <= 2:
            shortest = numbers.Spelling(values, plain)
            same = {t: shortest(v) or "" for t, v in zip(words.texts, values.tolist(), strict=True)}
            return self._nominal(words.respelled(same.__getitem__), numbers.number_order)
        return self._numeric(words.spread(values, np.float64), numbers.Spelling(values, plain))

    def nominal(self) -> Read:
        """Read the column as words, with an open domain."""
        words = self._words()
        if (self.from_file or isinstance(self.cells, Numbers)) and len(words.texts) < 10_000:
            known = [text for text in words.texts if text.casefold() not in numbers.NO_NUMBER]
            if known and all(map(NUMBER.fullmatch, known)):
                words = words.respelled(lambda t: t if NUMBER.fullmatch(t) else "")
                return self._nominal(words, numbers.number_order)
        return self._nominal(words)

    def label(self) -> Read:
        """Read the column as labels: words, among which `1` and `1.0` are one."""
        self.cells = self._words().respelled(lambda t: re.sub(r"^(-?\d+)[.,]0+$", r"\1", t))
        return self.nominal()

    def numeric(self) -> Read:
        """Read the column as numbers, with no declared range."""
        column = self.encoded(Real(self.name))
        if isinstance(self.cells, Numbers):
            texts = self.cells.texts
            return self._numeric(column, None if texts is None else numbers.Spelling(column, texts))
        plain = self._plain(self._words()) or []
        return self._numeric(column, numbers.Spelling(_floats(plain), plain))

    def declared(self, attribute: Attribute) -> Read:
        """Read the column as an attribute that is declared. An open domain gains the new values."""
        if attribute.numeric:
            column = self.encoded(attribute)
            return replace(attribute, spelling=self.numeric()[0].spelling), column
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
        if attribute.numeric and isinstance(self.cells, Numbers):
            values = _widened(self.cells.values)
            if _fit(attribute, values):
                return values
        words = self._words()
        texts = words.texts
        if attribute.numeric and (plain := self._plain(words)) is not None:
            if _fit(attribute, values := _floats(plain)):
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
        return words.spread(cells, attribute.dtype)

    def _as_values(self, attribute: Attribute, texts: list[str]) -> list[str]:
        """Respell the cells that are an attribute's values in another notation."""
        values = attribute.values if self.from_file else ()
        if values and all(map(NUMBER.fullmatch, values)):
            return numbers.spelled_as(attribute.codes, texts, self.table.decimal_comma)
        if len(values) == 2 and {value.lower() for value in values} in _ANSWER_LETTERS:
            same = {value.swapcase(): value for value in values}
            return [same.get(text, text) for text in texts]
        return texts

    def _words(self) -> Words:
        words = self.cells.words()
        return words.tidied() if self.from_file else words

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

    def _numeric(self, column: Column, spelling: numbers.Spelling | None) -> Read:
        cells = self.cells
        floats = (
            not self.from_file and isinstance(cells, Numbers) and cells.values.dtype.kind == "f"
        )
        whole = not floats and _whole(column[:100]) and _whole(column)
        return (Integer if whole else Real)(self.name, spelling=spelling), column

    def _nominal(self, words: Words, order: Callable[[str], Any] | None = None) -> Read:
        if len(words.texts) > limits.VALUES + len(GAPS):
            raise LimitError(
                f"column `{self.name}` has more than {limits.VALUES:,} values, which is the limit",
                help="leave it out with `--ignore`",
            )
        if self.from_file:
            words = self._merged(words)
        texts = words.texts
        known = [i for i, text in enumerate(texts) if text not in GAPS]
        known.sort(key=texts.__getitem__ if order is None else lambda i: order(texts[i]))
        codes = np.full(len(texts), UNKNOWN, code_type(len(known) + 1))
        codes[known] = np.arange(len(known))
        attribute = Nominal(self.name, values=tuple(map(texts.__getitem__, known)), open=True)
        in_order = codes.dtype == words.codes.dtype and known == list(range(len(texts)))
        return attribute, words.codes if in_order else codes.take(words.codes)

    def _merged(self, words: Words) -> Words:
        """Give spellings that differ only in letter case the commonest one's."""
        every = "".join(words.texts)
        if every.isascii() and every in (every.lower(), every.upper()):
            return words
        lowered = {(t if t.isascii() else normalize("NFC", t)).casefold() for t in words.texts}
        if len(lowered) == len(words.texts):
            return words
        key = str.casefold if lowered - GAPS in _ANSWER_LETTERS else folded
        counts = np.bincount(words.codes, minlength=len(words.texts)).tolist()
        kinds: dict[str, list[str]] = {}
        for _, text in sorted(zip(counts, words.texts, strict=True), reverse=True):
            kinds.setdefault(key(text), []).append(text)
        merges = [f"`{other}` as `{best}`" for best, *rest in kinds.values() for other in rest]
        if merges:
            more = f" and {len(merges) - 3:,} more" if len(merges) > 3 else ""
            self.notices.append(f"column `{self.name}`: read {', '.join(merges[:3])}{more}")
        if len(kinds) > len(lowered):
            self.notices.append(
                f"column `{self.name}`: short codes that differ in letter case are kept apart"
            )
        return words.respelled(lambda text: kinds[key(text)][0])

    def _check_stray_words(self, words: Words) -> None:
        """Speak up when a column that is nearly all numbers is about to be read as words."""
        if len(words.texts) < 4 or not any(map(_AMOUNT.fullmatch, words.texts[:20])):
            return
        known = [text for text in words.texts if text.casefold() not in numbers.NO_NUMBER]
        stray = [text for text in known if not numbers.is_number(numbers.bare(text))]
        if stray and len(known) > numbers.MOST_CODES * len(stray):
            error = InduceError(
                f"`{min(stray)}` is not a number, unlike most of column `{self.name}`",
                help="write `?` for an unknown value, or read the column as words with `--nominal`",
            )
            raise self.table.located(error, words.row_of(min(stray)))
        if known and (5 * len(stray) <= len(known) or all(map(_AMOUNT.fullmatch, known))):
            cause = f"`{min(stray)}` is not a number" if stray else "its numbers do not compare"
            self.notices.append(f"column `{self.name}` is read as words, because {cause}")


_AMOUNT = re.compile(r"[-+]?[$€£¥₹]? ?\d[\d.,]* ?[%$€£¥₹]?")


def _floats(plain: list[str]) -> Column:
    return np.array([float(text) if text else np.nan for text in plain], np.float64) + 0.0


def _widened(values: Column) -> Column:
    """Return numbers as float64, with no negative zero."""
    wide: Column = np.add(values, 0.0, dtype=np.float64)
    return wide


def _huge(digits: str) -> bool:
    return abs(float(digits)) >= limits.INTEGER


def _exact(values: Column) -> bool:
    """Say whether numbers surely lost no digits, and will lose none as float64."""
    top = np.fmax.reduce(values, initial=0), np.fmin.reduce(values, initial=0)
    return max(abs(float(end)) for end in top) < limits.INTEGER


def _few(values: Column) -> bool:
    most = numbers.MOST_CODES + 1
    return len(np.unique(values[:200])) <= most and len(np.unique(values)) <= most


def _whole(values: Column) -> bool:
    return _exact(values) and not (values > np.floor(values)).any()


def _fit(attribute: Attribute, values: Column) -> bool:
    """Say whether an attribute takes all these numbers: if so it takes the extreme and odd ones."""
    if not len(values):
        return True
    tried = [np.fmin.reduce(values), np.fmax.reduce(values)]
    if attribute.kind == "integer" and attribute.low is not None:
        tried.append(values[np.argmax(values > np.floor(values))])
    try:
        for number in tried:
            attribute.encode(float(number))
    except InduceError:
        return False
    return True
