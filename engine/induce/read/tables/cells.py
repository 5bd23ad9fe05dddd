"""A table before its columns mean anything.

A column of `Words` holds each spelling once, so the work on a value is never repeated for a row.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.model.attributes import Attribute, Column
from induce.model.kinds import Date
from induce.model.values import NO_NUMBER, as_decimals, as_text

Names = str | int | Iterable[str | int] | None
Role = Literal["label", "weight", "ignored", "message"]
Declared = Attribute | Literal["numeric", "nominal"]

_ONE_EACH = "repeat the option for each column"
MISSING = frozenset({"", "?"})
_DEFUSED = re.compile(r"'\s*(?=[-+=@])")


def tidy(text: str) -> str:
    """Return a cell without its padding, or the apostrophe that kept it from being a formula."""
    text = text.strip()
    defused = text.startswith("'") and _DEFUSED.match(text)
    return text[defused.end() :] if defused else text


@lru_cache(2**14)
def name_key(name: str) -> str:
    """Return what is left of a column's name when padding and letter case do not count."""
    return normalize("NFC", tidy(name)).casefold()


def listed(names: Names) -> list[str]:
    """Return an option that takes one column or several as a list."""
    if names is None:
        return []
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]


def day_first(dates: str | None) -> bool | None:
    """Read the option `dates`."""
    if dates not in (None, "day-first", "month-first"):
        raise InduceError(f"`dates` is `day-first` or `month-first`, not `{dates}`")
    return None if dates is None else dates == "day-first"


def code_type(count: int) -> np.dtype[Any]:
    """The smallest signed type that numbers `count` things."""
    return np.dtype(np.int8 if count < 2**7 else np.int16 if count < 2**15 else np.int32)


def factorized(values: Sequence[Hashable]) -> tuple[list[Any], Column]:
    """Return the distinct values, and the position of each value among them."""
    distinct = list(dict.fromkeys(values))
    position = dict(zip(distinct, range(len(distinct)), strict=True)).__getitem__
    return distinct, np.fromiter(map(position, values), code_type(len(distinct)), len(values))


@dataclass(frozen=True, eq=False)
class Words:
    """A column of text: the spellings that occur in it, and each row's position among them."""

    texts: list[str]
    codes: Column
    typed: bool = False  # the cells were no text, but booleans or other objects

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Words":
        return cls(*factorized(texts))

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        """Put columns end to end. Sorted spellings often make the codes final."""
        if len(parts) == 1:
            return parts[0]
        every = [text for part in parts for text in part.texts]
        texts, moved = factorized(sorted(set(every)) + every)
        moved = moved[len(texts) :]
        starts = np.cumsum([0, *(len(part.texts) for part in parts)])
        codes = [moved[start:].take(part.codes) for start, part in zip(starts, parts, strict=False)]
        return cls(texts, np.concatenate([moved[:0], *codes]))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def empty(self) -> bool:
        return not any(text.strip() for text in self.texts)

    @cached_property
    def known(self) -> list[str]:
        """The spellings that would stand for a value among numbers, and not for a missing one."""
        return [text for text in self.texts if text.casefold() not in NO_NUMBER]

    def words(self) -> "Words":
        return self

    def spread(self, cells: Sequence[object] | Column, dtype: Any) -> Column:
        """Turn a cell for each spelling into a cell for each row."""
        column: Column = np.asarray(cells, dtype).take(self.codes)
        return column

    def respelled(self, change: Callable[[str], str]) -> "Words":
        texts = list(map(change, self.texts))
        if texts == self.texts:
            return self
        texts, moved = factorized(texts)
        return Words(texts, moved.take(self.codes), self.typed)

    def tidied(self) -> "Words":
        return self.respelled(tidy if "'" in "".join(self.texts) else str.strip)

    def holding(self, text: str) -> Flags | None:
        """Flag the rows that hold `text`, padded or not. None says that no row does."""
        if text not in map(str.strip, self.texts):
            return None
        return self.spread([spelling.strip() == text for spelling in self.texts], np.bool_)

    def row_of(self, text: str) -> int:
        """Return the first row that holds a spelling."""
        return int(np.argmax(self.codes == self.texts.index(text)))

    def take(self, rows: Flags | slice) -> "Words":
        """Return some rows, with only the spellings that they hold."""
        codes = self.codes[rows]
        used = np.zeros(len(self.texts), np.bool_)
        used[codes[:1000]] = True
        if used.all():
            return replace(self, codes=codes)
        used[codes] = True
        moved = (np.cumsum(used) - 1).astype(codes.dtype)
        texts = [self.texts[i] for i in np.flatnonzero(used).tolist()]
        return Words(texts, moved.take(codes), self.typed)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column of numbers, NaN where there is none. `texts` spells every row, in Arrow."""

    values: Column
    texts: Any = None

    @classmethod
    def of(cls, values: Column) -> "Numbers":
        """Read a NumPy array of numbers, durations or times."""
        if values.dtype.kind == "M":
            return Times(
                (values.astype("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
            )
        if values.dtype.kind == "m":
            return cls(values / np.timedelta64(1, "s"))
        narrow = values.dtype.kind == "f" and values.itemsize < 8
        return cls(as_decimals(values) if narrow else values)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def typed(self) -> bool:
        return self.texts is None

    @property
    def empty(self) -> bool:
        return bool(np.isnan(self.values[:1]).all() and np.isnan(self.values).all())

    def words(self) -> Words:
        if self.texts is not None:
            from induce.read.tables.buffers import encoded, texts_and_codes

            return Words(*texts_and_codes(encoded(self.texts)))
        if self.values.dtype.kind in "iu" and len(self) and not (self.values >> 1).any():
            return Words(["0", "1"], self.values.astype(np.int8), typed=True).take(slice(None))
        distinct, codes = np.unique(self.values, return_inverse=True)
        return Words(list(map(self._spelled, distinct.tolist())), codes, typed=True)

    def may_have_two_decimals(self) -> bool:
        if self.texts is None:
            finite = self.values[np.isfinite(self.values)]
            return bool((finite != finite.round(1)).any())
        from induce.read.tables.buffers import may_have_two_decimals

        return may_have_two_decimals(self.texts)

    def may_have_leading_zeros(self) -> bool:
        if self.texts is None:
            return False
        from induce.read.tables.buffers import has_leading_zero

        return has_leading_zero(self.texts)

    def holding(self, text: str) -> Flags | None:
        """Flag the empty cells, if `text` is empty."""
        flags: Flags = self.values != self.values
        return flags if not text and flags.any() else None

    def take(self, rows: Flags) -> "Numbers":
        if self.texts is None:
            return replace(self, values=self.values[rows])
        from induce.read.tables.buffers import from_numpy

        return Numbers(self.values[rows], self.texts.take(from_numpy(np.flatnonzero(rows))))

    def _spelled(self, number: float) -> str:
        return as_text(number)


class Times(Numbers):
    """A column whose type says that it holds dates or times: days since 1970, in UTC."""

    def _spelled(self, number: float) -> str:
        return "" if number != number else Date("").text(number)


Cells = Words | Numbers


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of cells. `path` is None for data in memory.

    `declared` and `roles` hold what the format itself says of a column, by position.
    """

    path: str | None
    header: Sequence[str] | None
    columns: Sequence[Cells]
    lines: NDArray[np.integer[Any]] | None = None
    separator: str = ""
    decimal_comma: bool | None = False  # None: the cells do not tell
    declared: Mapping[int, Declared] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    totals: bool = False  # a last row of them was left out
    closed: bool = False  # no row can be added to the file
    listed: bool = False  # the rows are runs, and no other is possible
    roles: Mapping[int, Role] = field(default_factory=dict)
    day_first: bool | None = None  # in dates such as 01/02/2026, if the user has said

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def title(self) -> str:
        """What messages call the table."""
        return "the data" if self.path is None else f"`{self.path}`"

    @cached_property
    def names(self) -> list[str]:
        """Each column's name. One without is called by its position."""
        header = self.header or [""] * len(self.columns)
        if self.path is not None:
            header = [" ".join(tidy(name).splitlines()) for name in header]
        return [name or f"column{i}" for i, name in enumerate(header, 1)]

    def find(self, name: str) -> int | None:
        """Return the column with a name, in any letter case."""
        found = self._by_key.get(name_key(name), [])
        found = [i for i in found if self.names[i] == name] or found
        if len(found) > 1:
            raise InduceError(
                f"columns {found[0] + 1} and {found[1] + 1} of {self.title}"
                f" are both named `{name}`",
                help="rename one of them",
            )
        return found[0] if found else None

    def position(self, column: str | int) -> int:
        """Return the column that a user means: by name, or else by number.

        The columns of a file count from 1, and those of data in memory from 0.
        """
        name = str(column)
        found = self.find(name)
        if found is None and re.fullmatch(r"[0-9]{1,9}", name):
            found = int(name) - (self.path is not None)
        if found is None or not 0 <= found < len(self.columns):
            raise InduceError(
                f"{self.title} has no column `{name}`",
                note=f"expected {one_of(self.names)}",
                help=_ONE_EACH if "," in name else did_you_mean(name, self.names),
            )
        return found

    def is_empty(self, position: int) -> bool:
        return self.columns[position].empty

    def with_role(self, role: Role) -> list[int]:
        return [position for position, own in self.roles.items() if own == role]

    def located(self, error: InduceError, row: int) -> InduceError:
        """Return an error with the place of a row."""
        if self.path is not None and self.lines is not None:
            return error.at(Place(self.path, int(self.lines[row])))
        where = f"row {row + (self.path is not None):,} of {self.title}"
        return type(error)(f"{error.message}, in {where}", None, error.note, error.help)

    def without_rows(self, cells: Iterable[str]) -> "Table":
        """Return the table without the rows that hold just these cells."""
        flags = np.ones(len(self), np.bool_)
        for column, text in zip(self.columns, cells, strict=True):
            holding = column.holding(text.strip())
            if holding is None or not (flags := flags & holding).any():
                return self
        return self.take(~flags)

    def take(self, rows: Flags) -> "Table":
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, columns=[column.take(rows) for column in self.columns], lines=lines)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for i, name in enumerate(self.names):
            found.setdefault(name_key(name), []).append(i)
        return found


def check_size(title: str, rows: int, columns: int) -> None:
    """Refuse a table that is past the limits."""
    if columns > limits.TABLE_COLUMNS:
        raise LimitError(f"{title} has {columns:,} columns; the limit is {limits.TABLE_COLUMNS:,}")
    if rows * columns > limits.TABLE_CELLS:
        raise LimitError(f"{title} has more than {limits.TABLE_CELLS:,} cells, which is the limit")
