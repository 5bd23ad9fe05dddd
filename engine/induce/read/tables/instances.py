"""A table's rows as instances of a problem that is already known."""

from typing import NamedTuple

from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.cells import MISSING, Table, name_key, tidy
from induce.read.tables.columns import ColumnReader
from induce.read.tables.formats import read_table
from induce.read.tables.header import hints_from
from induce.read.tables.problems import check_tabular, matched


class Instances(NamedTuple):
    """A table, the column of each attribute in it, and its rows in the problem's codes."""

    table: Table
    positions: list[int]
    rows: Rows
    notices: list[str]


def open_instances(
    problem: Problem, path: str, header: bool | None = None, encoding: str | None = None
) -> Instances:
    check_tabular(problem)
    separator = (problem.origin.table or {}).get("separator")
    hints = hints_from({"header": header, "separator": separator}, problem.given, problem.classes)
    table = read_table(path, encoding, hints)
    positions = _positions(problem, table)
    columns, unseen = [], []
    for position, attribute in zip(positions, problem.given, strict=True):
        columns.append(column := ColumnReader(table, position, []).encoded(attribute))
        if attribute.open and column.max(initial=-1) == len(attribute.values):
            words = table.columns[position].words()
            unseen.append(
                f"`{tidy(words.texts[words.codes[column.argmax()]])}` in `{attribute.name}`"
            )
    notices = list(table.notices)
    if unseen:
        notices.append(f"some values are in no example, such as {', '.join(unseen[:3])}")
    return Instances(table, positions, Rows(tuple(columns)), notices)


def _positions(problem: Problem, table: Table) -> list[int]:
    """Find each attribute's column. With no header, a last column of labels may be left over."""
    given, free = problem.given, list(range(len(table.columns)))
    if table.header is None and len(free) > len(given):
        if {attribute.name for attribute in given} <= set(table.names):  # laid out as the examples
            return [table.position(attribute.name) for attribute in given]
        while len(free) > len(given) and table.is_empty(free[-1]):
            free.pop()
        labels = {name_key(text) for text in table.columns[free[-1]].words().texts} - MISSING
        known = {*map(name_key, problem.classes), "+", "-", "yes", "no"}
        if len(free) == len(given) + 1 and labels and labels <= known:
            free.pop()
    return matched(table, given, free)
