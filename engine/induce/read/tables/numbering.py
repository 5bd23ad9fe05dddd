"""Ids: columns that say which row it is, and not what it is like."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.model.attributes import Attribute, Column
from induce.read.tables.cells import Cells, Numbers, Table, Words
from induce.read.tables.columns import ColumnReader

ENOUGH = 12  # rows, from which values that never recur are no accident

_SAMPLE = 500
_ID = re.compile(r"(?i)#|id|uuid|guid|row[ _.]?id|unnamed: \d+")
_INDEX = re.compile(r"(?i)|idx|index|row")
_SOME_ID = re.compile(r".*((?i:[ _.-]id)|[a-z]I[dD])")
_COUNTER = re.compile(
    r"(?i)(row|run|case|example|instance|record|sample|test|trial|serial|s(?!$)|sl|sr|ser)?"
    r"[ _.]*(no|nr|num|number|#)?\.?"
)
_NUMBERED = re.compile(r"(\D{0,20}?)([0-9]{1,15})")


class Numbering(NamedTuple):
    """Row numbers such as `1, 2, 3` or `D1, D2, D3`."""

    prefix: str
    last: int


def is_named_id(table: Table, position: int) -> bool:
    """Say whether a column is an id by its name, or by its name and its numbers."""
    name = table.header[position].strip() if table.header else None
    if name is not None and not _may_be_id(name):
        return False
    return bool((name and _ID.fullmatch(name)) or numbering(table, position))


@lru_cache(1024)
def _may_be_id(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (_ID, _INDEX, _SOME_ID, _COUNTER))


def numbering(table: Table, position: int) -> Numbering | None:
    """Return how a column numbers the rows, if it does. The order of the rows does not matter.

    Its name, or the lack of one, has to say so too. The less it says, the more is asked of cells.
    """
    name = table.header[position].strip() if table.header else None
    if name is None:
        distinct, consecutive = False, position == 0 and len(table) >= 4
    else:
        some_id = _SOME_ID.fullmatch(name) is not None
        distinct = bool(_ID.fullmatch(name) or _INDEX.fullmatch(name))
        distinct |= some_id and len(table) >= ENOUGH
        consecutive = len(table) >= 3 and bool(some_id or _COUNTER.fullmatch(name))
    found = _numbers(table.columns[position]) if len(table) and (distinct or consecutive) else None
    if found is None:
        return None
    prefix, numbers = found[0], np.unique(found[1])
    if distinct:
        numbered = _nearly_all(len(numbers), len(found[1]))
    else:
        numbered = len(numbers) == len(found[1]) == numbers[-1] - numbers[0] + 1
        numbered &= name is not None or numbers[0] in (0, 1)
    return Numbering(prefix, int(numbers[-1])) if numbered else None


def differs_in_every_row(attribute: Attribute, column: Column) -> bool:
    """Say whether a column of words has a value of its own in nearly every row that has one."""
    if not attribute.open or len(attribute.values) < ENOUGH:
        return False
    return _nearly_all(len(attribute.values), np.count_nonzero(~attribute.unknown(column)))


def are_distinct_words(table: Table, position: int) -> bool:
    """Say the same of a long column before it is read. If some cells are words, all are."""
    cells = table.columns[position]
    if not isinstance(cells, Words) or len(cells.texts) < 10 * _SAMPLE:
        return False
    sample = cells.texts[:: len(cells.texts) // _SAMPLE]
    some = replace(table, header=[table.names[position]], columns=[Words.of(sample)])
    with suppress(InduceError):
        words = ColumnReader(some, 0, []).inferred()[0].open
        return words and _nearly_all(len(cells.texts), len(cells))
    return False


def _nearly_all(some: int, count: int | np.integer) -> bool:
    return bool(some > 0.9 * count)


def _numbers(cells: Cells) -> tuple[str, Column] | None:
    """Return the one prefix of a column's whole numbers, and those of its rows that have one."""
    if isinstance(cells, Numbers):
        prefixes, numbers = {""}, cells.values
    else:
        if len(cells) > 2 * len(cells.texts):
            return None
        found = [_NUMBERED.fullmatch(text.strip()) for text in cells.texts]
        if any(text.strip() and not match for text, match in zip(cells.texts, found, strict=True)):
            return None
        prefixes = {match[1] for match in found if match}
        numbers = cells.spread([int(match[2]) if match else np.nan for match in found], np.float64)
    numbers = numbers[numbers == numbers]
    if len(prefixes) != 1 or 2 * len(numbers) <= len(cells) or (numbers % 1).any():
        return None
    return prefixes.pop(), numbers
