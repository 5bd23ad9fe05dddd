"""Columns that number the rows, or otherwise say which row it is rather than what it is like."""

import re
from typing import NamedTuple

import numpy as np

from induce.model.attributes import Attribute, Column
from induce.read.tables.cells import Cells, Numbers, Table, name_key

_IDENTIFIER = re.compile(r"|#|id|idx|index|row|rowid|unnamed: \d+")
_ID = re.compile(r".*[ _.-]id")
_COUNTER = re.compile(
    r"(row|run|case|example|instance|record|sample|test|trial|serial|s)?"
    r"[ _.]*(no|nr|num|number|#)?\.?"
    rf"|{_ID.pattern}"
)
_ENOUGH = 12  # rows, from which values that never recur are no accident
_NUMBERED = re.compile(r"(\D{0,20}?)([0-9]{1,15})")


class Numbering(NamedTuple):
    """Row numbers such as `1, 2, 3` or `D1, D2, D3`."""

    prefix: str
    last: int


def numbering(table: Table, position: int) -> Numbering | None:
    """Return how a column numbers the rows, if it does. The order of the rows does not matter.

    The less its name says, the more is asked of its cells.
    """
    name = name_key(table.header[position]) if table.header else None
    identifier = name is not None and _IDENTIFIER.fullmatch(name)
    counter = name is not None and _COUNTER.fullmatch(name)
    if not (identifier or counter or position == 0) or len(table) < (1 if identifier else 3):
        return None
    found = _numbers(table.columns[position])
    if found is None:
        return None
    prefix, numbers = found[0], np.sort(found[1])
    steps = np.diff(numbers)
    if identifier or (_ID.fullmatch(name or "") and len(numbers) >= _ENOUGH):
        numbered = bool((steps > 0).all())
    else:
        from_start = numbers[0] in (0, 1) and len(numbers) >= (4 if name is None else 8)
        numbered = bool((steps == 1).all() and (counter or from_start))
    return Numbering(prefix, int(numbers[-1])) if numbered else None


def is_record(attribute: Attribute, column: Column) -> bool:
    """Tell whether a column of words differs in nearly every row, or is mostly empty."""
    if attribute.numeric or not attribute.open or len(column) < _ENOUGH:
        return False
    empty = np.count_nonzero(attribute.unknown(column))
    return bool(2 * empty > len(column) or len(attribute.values) > 0.9 * (len(column) - empty))


def _numbers(cells: Cells) -> tuple[str, Column] | None:
    if isinstance(cells, Numbers):
        return ("", cells.values) if (cells.values == np.floor(cells.values)).all() else None
    if len(cells) > 2 * len(cells.texts):
        return None
    texts = [text.strip() for text in cells.texts if text.strip()]
    gaps = cells.holding("")
    if len(texts) + (0 if gaps is None else int(gaps.sum())) < len(cells) or not texts:
        return None
    prefixes, numbers = set(), []
    for text in texts:
        if not (found := _NUMBERED.fullmatch(text)):
            return None
        prefixes.add(found[1])
        numbers.append(int(found[2]))
    if len(prefixes) > 1 or 2 * len(numbers) <= len(cells):
        return None
    return prefixes.pop(), np.array(numbers)
