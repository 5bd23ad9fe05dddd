"""Columns for values that a name gives only by position, as in `test[linux-pg]`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from induce.errors import InduceError
from induce.model.attributes import Attribute
from induce.model.kinds import Nominal
from induce.read.tables.cells import MISSING, Table, Words, tidy
from induce.read.tables.columns import ColumnReader

_Key = tuple[frozenset[str], int]  # a parameter's values, and how many before it have the same


def numbered(cases: Sequence[tuple[str, Sequence[str]]]) -> list[dict[str, str]]:
    """Name the values of each case of a test or job: `parameter1`, `parameter2` and so on.

    Two tests share a parameter only if they give it the same values, at whatever position.
    Among several tests, one that is not shared is named for its test: `test_add_parameter2`.
    """
    taken: dict[str, dict[int, set[str]]] = {}
    for test, values in cases:
        for position, value in enumerate(values):
            taken.setdefault(test, {}).setdefault(position, set()).add(value)
    keys: dict[str, list[_Key]] = {}
    for test, positions in taken.items():
        sets = [*map(frozenset, positions.values())]
        keys[test] = [(each, sets[:position].count(each)) for position, each in enumerate(sets)]
    uses = Counter(key for own in keys.values() for key in own)
    shared = [key for key in uses if uses[key] > 1 or len(keys) == 1]
    columns = {key: f"parameter{number}" for number, key in enumerate(shared, 1)}
    short = {test: test.rpartition(".")[2] for test in keys}
    namesakes = Counter(short.values())
    names = {
        test: [
            columns.get(key)
            or f"{short[test] if namesakes[short[test]] == 1 else test}_parameter{number}"
            for number, key in enumerate(own, 1)
        ]
        for test, own in keys.items()
    }
    return [dict(zip(names.get(test, ()), values, strict=False)) for test, values in cases]


def as_settings(table: Table, names: set[str]) -> Table:
    """Declare that some columns are settings, however few of the rows have them.

    If rows have different ones, they are of different tests, which no new run may mix.
    """
    positions = [i for i, name in enumerate(table.names) if name in names]
    declared = {i: setting_of(table.names[i], table.columns[i].words().texts) for i in positions}
    listed = any("" in table.columns[i].words().texts for i in positions)
    return replace(table, declared=declared, listed=listed)


def setting_of(name: str, texts: Sequence[str]) -> Attribute:
    """Read a parameter's values as numbers or versions if that keeps them apart, or else as words.

    Only an empty one is missing: `None` is a value like any other.
    """
    values = [text for text in dict.fromkeys(map(tidy, texts)) if text not in MISSING]
    with suppress(InduceError):
        attribute, cells = ColumnReader(Table(None, [name], [Words.of(values)]), 0, []).inferred()
        if attribute.ordered and len(np.unique(cells[cells == cells])) == len(values):
            return attribute
    return Nominal(name, tuple(values), open=True)
