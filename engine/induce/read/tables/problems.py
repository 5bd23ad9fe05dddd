"""From a table to a problem, and to rows in a problem's own codes."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, did_you_mean, one_of
from induce.model.attributes import UNKNOWN, Attribute
from induce.model.problem import Origin, Problem
from induce.model.rows import Rows
from induce.read.tables.cells import Names, Table, listed
from induce.read.tables.columns import Read, Reader
from induce.read.tables.labels import Labels


@dataclass(frozen=True)
class Choices:
    """The columns that the user has spoken of, by position."""

    ignore: frozenset[int]
    nominal: frozenset[int]
    numeric: frozenset[int]

    @classmethod
    def of(cls, table: Table, ignore: Names, nominal: Names, numeric: Names) -> "Choices":
        found = cls(
            *(frozenset(map(table.position, listed(n))) for n in (ignore, nominal, numeric))
        )
        for position in found.nominal & found.numeric:
            raise InduceError(f"column `{table.names[position]}` cannot be nominal and numeric")
        return found


def matched(table: Table, attributes: Sequence[Attribute], free: Sequence[int]) -> list[int]:
    """Return each attribute's column: by name or, with no header, in order among the `free`."""
    if table.header is None:
        if len(free) != len(attributes):
            raise InduceError(
                f"{table.title} has {len(free):,} columns without names,"
                f" for {len(attributes):,} attributes",
                help=f"name the columns, or give them in this order: "
                f"{', '.join(a.name for a in attributes[:20])}",
            )
        return list(free)
    positions: dict[int, str] = {}
    for attribute in attributes:
        position = table.find(attribute.name)
        if position is None or position in positions:
            raise InduceError(
                f"{table.title} has no column for attribute `{attribute.name}`",
                note=f"its columns are {one_of(table.names).replace('` or ', '` and ')}",
                help=did_you_mean(attribute.name, table.names),
            )
        positions[position] = attribute.name
    return list(positions)


def read_attributes(
    table: Table,
    declared: dict[int, Attribute],
    others: Collection[int],
    choices: Choices,
    notices: list[str],
) -> list[Read]:
    """Read the declared columns, and then the others."""
    if len(declared) + len(others) > limits.ATTRIBUTES:
        raise LimitError(
            f"{table.title} has {len(declared) + len(others):,} attributes;"
            f" the limit is {limits.ATTRIBUTES:,}"
        )
    for name, count in Counter(table.names[i] for i in (*declared, *others)).items():
        if count > 1:
            table.find(name)  # which refuses it
    found = [Reader(table, i, notices).declared(attribute) for i, attribute in declared.items()]
    for i in others:
        reader, own = Reader(table, i, notices), table.declared.get(i)
        if i in choices.numeric or (own == "numeric" and i not in choices.nominal):
            found.append(reader.numeric())
        elif isinstance(own, Attribute) and not (own.kind == "ordered" and i in choices.nominal):
            found.append(reader.declared(own))
        else:
            found.append(reader.nominal() if i in choices.nominal else reader.inferred())
    if not found:
        raise InduceError(
            f"{table.title} has no column to learn from, beside the label",
            help="columns are separated by commas, semicolons, tabs or bars"
            * bool(table.separator),
        )
    return found


def problem_of(
    name: str, table: Table, found: Sequence[Read], labels: Labels, notices: list[str]
) -> Problem:
    """Return the problem whose examples are the labelled rows, and whose queries are the rest."""
    rows = Rows(tuple(column for _, column in found))
    problem = Problem(
        name,
        tuple(attribute for attribute, _ in found),
        rows,
        labels.labels,
        labels.classes,
        labels.multiclass,
        queries=Rows(tuple(np.empty(0, column.dtype) for column in rows.columns)),
        lines=table.lines,
    )
    unlabelled = labels.labels == UNKNOWN
    if count := int(np.count_nonzero(unlabelled)):
        problem = replace(problem.take(~unlabelled), queries=rows.take(unlabelled))
        notices.append(
            "1 row has no label, so it is a query"
            if count == 1
            else f"{count:,} rows have no label, so they are queries"
        )
    return replace(problem, origin=Origin(notices=tuple(dict.fromkeys(notices))))


def check_tabular(problem: Problem) -> None:
    """Refuse a problem whose instances are not rows of a table."""
    if problem.language.nested or problem.language.family == "clauses":
        raise InduceError(
            f"the instances of `language {problem.language.family}` are not rows of a table",
            help="put them in the file's `queries` block, and run `induce learn`",
        )


def label_position(table: Table, label: str | int | None, ignored: frozenset[int]) -> int:
    """Return the column named by `label`, or else the last that is not empty."""
    if label is not None:
        return table.position(label)
    kept = [i for i in reversed(range(len(table.columns))) if i not in ignored]
    if not kept:
        raise InduceError(f"{table.title} has no column for the labels")
    named = [i for i in kept if table.header and table.header[i].strip()]
    return next((i for i in kept if not table.is_empty(i)), (named or kept)[0])
