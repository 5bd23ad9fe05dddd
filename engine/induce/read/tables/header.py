"""Whether a table's first row names its columns or is already data."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from math import prod
from typing import Any, Literal, NamedTuple

from induce.model.attributes import Attribute
from induce.model.values import NO_NUMBER, as_text
from induce.read.tables.cells import MISSING, listed, name_key
from induce.read.tables.labels import PAIRS
from induce.read.tables.numbers import bare, is_number

_ANSWERS = {word for pair in PAIRS for word in pair}


class Hints(NamedTuple):
    """What the user has said: `header` or `separator`, or names and values that the table holds."""

    header: bool | None = None
    names: Collection[str] = ()
    values: Collection[str] = ()
    attributes: Collection[str] = ()
    separator: str | None = None


def hints_from(
    options: Mapping[str, Any], attributes: Sequence[Attribute] = (), classes: Sequence[str] = ()
) -> Hints:
    """Gather the hints in the options of `load_table`, and in what is declared."""
    naming = ("label", "weight", "ignore", "nominal", "numeric")
    names = [name for option in naming for name in listed(options.get(option))]
    values = [value for attribute in attributes for value in attribute.values[:100]]
    values += [*classes, as_text(options.get("positive")), as_text(options.get("negative"))]
    declared = [attribute.name for attribute in attributes]
    return Hints(options.get("header"), names, values, declared, options.get("separator"))


class _Sign(NamedTuple):
    """What one cell of the first row suggests, and the chance of such a cell in a row of data."""

    suggests: Literal["name", "new", "value", "nothing"]
    chance: float = 1.0


def is_header(first: Sequence[str], rest: Sequence[Sequence[str]], hints: Hints) -> bool | None:
    """Say whether the first row names the columns. None says that the later rows do not tell.

    The cells of a row of data recur in their columns, or are numbers above numbers.
    """
    cells = [name_key(cell) for cell in first]
    values = {name_key(value) for value in hints.values}
    attributes = {name_key(name) for name in hints.attributes}
    if attributes - values and attributes <= set(cells) and not all(map(is_number, attributes)):
        return True
    if hints.header is not None:
        return hints.header
    mentioned = {*map(name_key, hints.names), *attributes} - values
    if any(cell in mentioned and not is_number(cell) for cell in cells):
        return True
    others = [row for row in rest if row != first]  # joined files repeat their header
    columns = list(zip(*others, strict=True)) or [()] * len(cells)
    signs = [_sign(cell, column, values) for cell, column in zip(cells, columns, strict=True)]
    names, new, recurring = (sum(s.suggests == k for s in signs) for k in ("name", "new", "value"))
    chance = prod(sign.chance for sign in signs)
    counted = _count_up(
        [c for c, sign in zip(cells, signs, strict=True) if sign.suggests == "value"]
    )
    if names:
        return True if names + new >= recurring or counted else None
    if not recurring:
        labels = {name_key(cell) for cell in columns[-1]}
        only_failure = len(others) > 1 and len(labels) == 1 and signs[-1].suggests == "new"
        return None if only_failure or len(others) < len(rest) else True
    if new >= 2 * recurring and chance < 0.001:
        return True
    if counted and (new or (recurring > 2 and cells[0] == "0")):
        return None
    return False if recurring > new or (recurring == new and chance > 0.01) else None


def are_units(row: Sequence[str], rest: Sequence[Sequence[str]]) -> bool:
    """Say whether a row holds only words above numbers, and nothing above other columns."""
    if row[-1].strip() or not any(cell.strip() for cell in row):
        return False
    for cell, column in zip(map(name_key, row), zip(*rest, strict=True), strict=True):
        known = {name_key(text) for text in set(column)} - NO_NUMBER if cell else ()
        if cell and (cell in NO_NUMBER or is_number(cell) or not known):
            return False
        if not all(map(is_number, known)):
            return False
    return True


def _sign(cell: str, column: Sequence[str], values: Collection[str]) -> _Sign:
    below = {name_key(text) for text in set(column)} - MISSING
    known = below - NO_NUMBER
    numeric = bool(known) and all(is_number(bare(text)) for text in known)
    if not cell:
        return _Sign("nothing")
    if cell in below or cell in values or cell == "?" or (numeric and cell in NO_NUMBER):
        return _Sign("value")
    if is_number(bare(cell)) and (numeric or not below or any(map(is_number, known))):
        return _Sign("value")
    if any(cell in pair and below and below < set(pair) for pair in PAIRS):
        return _Sign("value")
    if numeric or (below and below <= _ANSWERS and len(max(below, key=len)) > 1):
        return _Sign("name")
    if len(below) in (0, len(column)):
        return _Sign("nothing")
    return _Sign("new", len(below) / (len(column) + 1))


def _count_up(cells: Sequence[str]) -> bool:
    """Say whether cells run as names do: `0, 1, 2`, `2021, 2022` or `a, b, c`."""
    if all(cell.isascii() and cell.isdigit() and len(cell) < 9 for cell in cells):
        steps = list(map(int, cells))
    else:
        steps = [ord(cell) if len(cell) == 1 else -9 for cell in cells]
    return len(steps) > 1 and all(b == a + 1 for a, b in pairwise(steps))
