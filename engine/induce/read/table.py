"""Problems and instances from CSV, TSV, ARFF, Parquet and spreadsheet files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.errors import InduceError, one_of
from induce.files import check_not_linked
from induce.model.attributes import UNKNOWN, Attribute
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.appending import append_row, check_appendable
from induce.read.tables.cells import Names, Table, Words, day_first, listed
from induce.read.tables.columns import ColumnReader
from induce.read.tables.formats import read_table
from induce.read.tables.header import Hints, hints_from
from induce.read.tables.instances import open_instances
from induce.read.tables.labels import label_position, read_labels
from induce.read.tables.measurements import holds_outcomes, sort_of
from induce.read.tables.problems import Choices, problem_of
from induce.words import plural

__all__ = ["append_row", "check_appendable", "load_table", "read_instances"]


def load_table(
    path: str | os.PathLike[str],
    *,
    label: str | int | None = None,
    positive: object = None,
    negative: object = None,
    weight: str | int | None = None,
    ignore: Names = None,
    nominal: Names = None,
    numeric: Names = None,
    header: bool | None = None,
    separator: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
    declared: Sequence[Attribute] = (),
    classes: Sequence[str] | None = None,
    read: Callable[[str, str | None, Hints], Table] = read_table,
    added: str | None = None,
) -> Problem:
    """Read a table as a problem. The attributes and classes that are `declared` decide.

    `added` names a CSV file for more rows, which counts if the table's format cannot take any.
    """
    path = os.fspath(path)
    options: dict[str, Any] = {
        "label": label,
        "positive": positive,
        "negative": negative,
        "weight": weight,
        "ignore": listed(ignore) or None,
        "nominal": listed(nominal) or None,
        "numeric": listed(numeric) or None,
        "header": header,
        "separator": separator,
        "dates": dates,
        "encoding": encoding,
    }
    options = {name: value for name, value in options.items() if value is not None}
    table = read(path, encoding, hints_from(options, declared, classes or ()))
    added = added if table.closed else None
    table = replace(table, day_first=day_first(dates))
    notices = list(table.notices)
    if table.decimal_comma and table.separator == ",":
        notices.append("a comma in a number is read as the decimal mark")
    choices = Choices.of(table, options)
    taken = {table.find(a.name) for a in declared if table.header} | choices.ignore
    unused = [i for i in taken if i is not None]
    target = label_position(table, label, unused, negative if positive is None else positive)
    if label is None:
        target = _outcomes_before(table, target, unused)
        if target < len(table.columns) - 1:
            options["label"] = table.names[target]  # the same column, whatever rows are added
    if added and os.path.exists(added):
        table = _with_rows(table, target, added, notices)
    labels = read_labels(ColumnReader(table, target, notices), positive, negative, classes)
    if label is None and 2 * np.count_nonzero(labels.labels == UNKNOWN) > len(table):
        notices.append(f"`{table.names[target]}` is mostly empty; --label names another column")
    name = os.path.splitext(os.path.basename(path))[0]
    problem = problem_of(name, table, choices, labels, notices, declared, target)
    summary = _summary(problem, table, target, chosen=label is not None)
    origin = replace(problem.origin, path=path, examples_path=path, table=options, summary=summary)
    return replace(problem, origin=replace(origin, added_path=added, listed=table.listed))


def read_instances(problem: Problem, path: str | os.PathLike[str], **options: Any) -> Rows:
    """Read a table's rows as instances of a problem. The options are `header` and `encoding`."""
    header, encoding = options.get("header"), options.get("encoding")
    return open_instances(problem, os.fspath(path), header, encoding).rows


def _with_rows(table: Table, target: int, path: str, notices: list[str]) -> Table:
    """Return a table with the rows of another, whose last column holds the labels."""
    check_not_linked(path)
    more = read_table(path, "utf-8", hints_from({"header": True, "separator": ","}))
    if not len(more):
        return table
    cells = {table.find(name): more.columns[i].words() for i, name in enumerate(more.names[:-1])}
    cells[target], empty = more.columns[-1].words(), Words.of([""] * len(more))
    columns = [Words.joined([c.words(), cells.get(i, empty)]) for i, c in enumerate(table.columns)]
    notices.append(f"`{path}` adds {plural(len(more), 'row')}")
    return replace(table, columns=columns, lines=None)


def _outcomes_before(table: Table, target: int, unused: Sequence[int]) -> int:
    """Return the one column of outcomes, if the label would otherwise be a duration or a log."""
    if not sort_of(table.names[target], table.columns[target]):
        return target
    found = [
        i for i, cells in enumerate(table.columns) if i not in unused and holds_outcomes(cells)
    ]
    if len(found) > 1:
        raise InduceError(
            f"several columns of {table.title} hold outcomes",
            help=f"choose {one_of(table.names[i] for i in found)} with `--label`",
        )
    return found[0] if len(found) == 1 else target


def _summary(problem: Problem, table: Table, target: int, chosen: bool) -> str:
    count = len(problem.labels)
    parts = [plural(count, "row") + (", no header" if table.header is None else "")]
    label = f"label `{table.names[target]}`"
    if problem.multiclass:
        parts.append(f"{label} with {len(problem.classes):,} classes")
    else:
        parts.append(f"{label}, positive `{problem.classes[1]}`")
    lines: dict[str, list[str]] = {}
    for a in problem.attributes:
        if a.heading:
            lines.setdefault(a.heading, []).append(f"`{a.name}`")
    for title, names in sorted(lines.items()):
        more = f" and {len(names) - 6:,} more" if len(names) > 6 else ""
        parts.append(f"{title}: {', '.join(names[:6])}{more}")
    parts += ["no numeric columns"] * (not lines)
    return "; ".join(parts + ["--label chooses another label"] * (not chosen))
