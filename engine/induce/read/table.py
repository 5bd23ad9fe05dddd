"""Problems and instances from CSV, TSV, ARFF, Parquet and spreadsheet files."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.errors import InduceError, ignoring, one_of
from induce.model.attributes import UNKNOWN, Attribute
from induce.model.kinds import Nominal
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.appending import append_row, check_appendable
from induce.read.tables.cells import Names, Table, Words, listed
from induce.read.tables.columns import Reader
from induce.read.tables.formats import read_table
from induce.read.tables.header import hints_from
from induce.read.tables.instances import open_instances
from induce.read.tables.labels import Labels, labels_of, only_opposites
from induce.read.tables.numbering import is_record, numbering
from induce.read.tables.problems import (
    Choices,
    label_position,
    matched,
    problem_of,
    read_attributes,
)

__all__ = ["append_row", "check_appendable", "load_table", "read_instances"]


def load_table(
    path: str | os.PathLike[str],
    *,
    label: str | int | None = None,
    positive: object = None,
    ignore: Names = None,
    nominal: Names = None,
    numeric: Names = None,
    header: bool | None = None,
    encoding: str | None = None,
    declared: Sequence[Attribute] = (),
    classes: Sequence[str] | None = None,
) -> Problem:
    """Read a table as a problem. The attributes and classes that are `declared` decide."""
    path = os.fspath(path)
    options: dict[str, Any] = {
        "label": label,
        "positive": positive,
        "ignore": listed(ignore) or None,
        "nominal": listed(nominal) or None,
        "numeric": listed(numeric) or None,
        "header": header,
        "encoding": encoding,
    }
    options = {name: value for name, value in options.items() if value is not None}
    table = read_table(path, encoding, hints_from(options, declared, classes or ()))
    notices = list(table.notices)
    if table.decimal_comma and table.separator == ",":
        notices.append("a comma in a number is read as the decimal mark")
    choices = Choices.of(table, *map(options.get, ("ignore", "nominal", "numeric")))
    target = label_position(table, label, choices.ignore)
    free = [i for i in range(len(table.columns)) if i != target and i not in choices.ignore]
    if table.header is None and len(declared) < len(free):
        free = _useful(table, free, choices, notices)
    positions = matched(table, declared, free) if declared else []
    if target in positions:
        raise InduceError(
            f"column `{table.names[target]}` cannot be both an attribute and the label",
            help="name the column that holds the labels with `label`",
        )
    rest = sorted(set(free) - set(positions))
    rest = _useful(table, rest, choices, notices, bool(declared))
    found = read_attributes(
        table, dict(zip(positions, declared, strict=True)), rest, choices, notices
    )
    inferred = zip(rest, found[len(declared) :], strict=True)
    records = [
        read[0].name for i, read in inferred if i not in choices.nominal and is_record(*read)
    ]
    if records:
        notices.append(
            "a column that differs in nearly every row, or is mostly empty, can pass for a cause;"
            f" if it holds ids, times or notes, add {ignoring(records)}"
        )
    if label is None and positive is not None:
        _check_default_label(table, target, str(positive))
    labels = _labels(Reader(table, target, notices), positive, classes)
    if label is None and 2 * np.count_nonzero(labels.labels == UNKNOWN) > len(table):
        notices.append(f"`{table.names[target]}` is mostly empty; --label names another column")
    problem = problem_of(os.path.splitext(os.path.basename(path))[0], table, found, labels, notices)
    origin = replace(
        problem.origin, path=path, examples_path=path, table=options, records=(*records,)
    )
    return replace(problem, origin=replace(origin, summary=_summary(problem, table, target)))


def read_instances(problem: Problem, path: str | os.PathLike[str], **options: Any) -> Rows:
    """Read a table's rows as instances of a problem. The options are `header` and `encoding`."""
    header, encoding = options.get("header"), options.get("encoding")
    return open_instances(problem, os.fspath(path), header, encoding).rows


def _useful(
    table: Table, positions: list[int], choices: Choices, notices: list[str], others: bool = False
) -> list[int]:
    """Leave out the columns that are empty or only number the rows, unless they are asked for."""
    kept = []
    for i in positions:
        name, named = table.names[i], bool(table.header and table.header[i].strip())
        if i in choices.nominal or i in choices.numeric:
            kept.append(i)
        elif table.is_empty(i) and not ((named and not len(table)) or i in table.declared):
            notices += [f"column `{name}` is empty, so it is left out"] * named
        elif (others or len(positions) > 1) and numbering(table, i):
            notices.append(
                f"column {f'`{name}`' if named else i + 1} only numbers the rows,"
                " so it is left out; --numeric or --nominal keeps it"
            )
        else:
            kept.append(i)
    return kept


def _labels(reader: Reader, positive: object, classes: Sequence[str] | None) -> Labels:
    own = reader.table.declared.get(reader.position)
    if classes:
        label, codes = reader.declared(Nominal(reader.name, values=tuple(classes)))
        if positive is None:
            return Labels(codes, tuple(classes), multiclass=True)
    else:
        label, codes = reader.declared(own) if isinstance(own, Attribute) else reader.label()
    labels = labels_of(label, codes, positive, merge=True)
    if positive is not None and not classes and labels.classes[0].startswith("not "):
        others = [value for value in label.values if value != labels.classes[1]]
        if len(others) > 1:
            reader.notices.append(f"a row labelled {one_of(others)} counts as negative")
    if labels.multiclass and label.open and len(labels.classes) > max(20, len(codes) // 2):
        raise InduceError(
            f"column `{label.name}` has {len(labels.classes):,} values in {len(codes):,} rows,"
            " which is too many for labels",
            help="name the column that holds the labels with `--label`",
        )
    return labels


def _check_default_label(table: Table, target: int, positive: str) -> None:
    """Refuse to learn the last column when the positive label stands only in another."""

    def holds(position: int) -> bool:
        cells = table.columns[position]
        texts = cells.texts if isinstance(cells, Words) else ()
        return positive.strip().casefold() in (text.strip().casefold() for text in texts)

    last = table.columns[target]
    if isinstance(last, Words) and not holds(target) and not only_opposites(last.texts, positive):
        for other in filter(holds, range(len(table.columns))):
            raise InduceError(
                f"no label in column `{table.names[target]}` is `{positive}`",
                help=f"column `{table.names[other]}` has it; say which to learn with `--label`",
            )


def _summary(problem: Problem, table: Table, target: int) -> str:
    count = len(problem.labels)
    parts = [f"{count:,} row{'s' * (count != 1)}" + (", no header" if table.header is None else "")]
    if problem.multiclass:
        parts.append(f"label `{table.names[target]}` with {len(problem.classes):,} classes")
    else:
        parts.append(f"label `{table.names[target]}`, positive `{problem.classes[1]}`")
    numeric = [f"`{a.name}`" for a in problem.attributes if a.numeric]
    more = f" and {len(numeric) - 6:,} more" if len(numeric) > 6 else ""
    parts.append(f"numeric: {', '.join(numeric[:6])}{more}" if numeric else "no numeric columns")
    return "; ".join(parts)
