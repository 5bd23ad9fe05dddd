"""From a table to a problem. Files and data in memory both come this way."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, did_you_mean, one_of
from induce.model.attributes import UNKNOWN, Attribute, Column
from induce.model.kinds import Real
from induce.model.problem import Origin, Problem
from induce.model.rows import Rows
from induce.read.tables.cells import Table, listed
from induce.read.tables.columns import ColumnReader, Read
from induce.read.tables.labels import Labels
from induce.read.tables.measurements import measurements, messages_of, mostly_empty
from induce.read.tables.numbering import are_distinct_words, differs_in_every_row, is_named_id
from induce.words import plural

_DISTINCT = "differs in nearly every row, as an id does"
_KEEP = "--nominal or --numeric keeps"


@dataclass(frozen=True)
class Choices:
    """The columns that the user or the file's format has spoken of, by position."""

    ignore: frozenset[int]
    as_words: frozenset[int]
    as_numbers: frozenset[int]
    weight: int | None

    @classmethod
    def of(cls, table: Table, options: Mapping[str, Any]) -> "Choices":
        ignore, nominal, numeric, weights = (
            frozenset(map(table.position, listed(options.get(name))))
            for name in ("ignore", "nominal", "numeric", "weight")
        )
        for position in nominal & numeric:
            raise InduceError(f"column `{table.names[position]}` cannot be nominal and numeric")
        weight = min(weights or set(table.with_role("weight")) - ignore, default=None)
        unused = {*table.with_role("ignored"), *table.with_role("weight"), *weights}
        return cls(ignore | (unused - nominal - numeric), nominal, numeric, weight)

    def keeps(self, position: int) -> bool:
        return position in self.as_words or position in self.as_numbers


def problem_of(
    name: str,
    table: Table,
    choices: Choices,
    labels: Labels,
    notices: list[str],
    declared: Sequence[Attribute] = (),
    target: int | None = None,
    weights: Column | None = None,
) -> Problem:
    """Return the problem whose examples are the labelled rows, and whose queries are the rest.

    `target` is the column that the labels were read from, if the table holds them.
    """
    free = [i for i in range(len(table.columns)) if i != target and i not in choices.ignore]
    if table.header is None and 0 < len(declared) < len(free):
        free = [i for i in free if choices.keeps(i) or not _why_useless(table, i)]
    positions = matched(table, declared, free) if declared else []
    if target in positions:
        raise InduceError(
            f"column `{table.names[target]}` cannot be both an attribute and the label",
            help="name the column that holds the labels with `label`",
        )
    own_logs = [i for i in table.with_role("message") if i in free and not choices.keeps(i)]
    rest = sorted(set(free) - set(positions) - set(own_logs))
    _check_columns(table, [*positions, *rest])
    label = (len(table.columns) if target is None else target) if labels.of_runs else None
    unchosen = [i for i in rest if not choices.keeps(i) and i not in table.declared]
    measured = measurements(table, unchosen, label)
    if labels.of_runs and measured and len(measured) < len(free):
        names = _all_of([table.names[i] for i in measured])
        notices.append(f"left out as results of a run, not settings: {names}; {_KEEP} a column")
        rest = [i for i in rest if i not in measured]
    found = {
        i: ColumnReader(table, i, notices).declared(a)
        for i, a in zip(positions, declared, strict=True)
    }
    found |= _attributes(table, rest, choices, notices, needed=not found)
    kept = [i for i in unchosen if i in found]
    records = [i for i in kept if i in measured or mostly_empty(table.columns[i])]
    rows = Rows(tuple(column for _, column in found.values()))
    if choices.weight is not None:
        weights = read_weights(ColumnReader(table, choices.weight, notices), labels)
    logs = own_logs + [i for i, sort in measured.items() if sort == "message"]
    problem = Problem(
        name,
        tuple(attribute for attribute, _ in found.values()),
        rows,
        labels.labels,
        labels.classes,
        labels.multiclass,
        queries=Rows(tuple(np.empty(0, column.dtype) for column in rows.columns)),
        weights=weights,
        lines=table.lines,
        messages=messages_of(labels, [table.columns[i].words() for i in logs]),
    )
    examples = labels.labels >= 0
    if weights is not None and (count := int(np.count_nonzero(examples & (weights == 0)))):
        notices.append(f"left out with a weight of 0: {plural(count, 'row')}")
        examples &= weights != 0
    if not examples.all():
        unlabelled = labels.labels == UNKNOWN
        problem = replace(problem.take(examples), queries=rows.take(unlabelled))
        if count := int(np.count_nonzero(unlabelled)):
            notices.append(
                "1 row has no label, so it is a query"
                if count == 1
                else f"{count:,} rows have no label, so they are queries"
            )
    origin = Origin(
        notices=tuple(dict.fromkeys(notices)),
        columns=tuple(table.names),
        records=tuple(table.names[i] for i in records),
    )
    return replace(problem, origin=origin)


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
                note=f"its columns are {_all_of(table.names)}",
                help=did_you_mean(attribute.name, table.names),
            )
        positions[position] = attribute.name
    return list(positions)


def check_tabular(problem: Problem) -> None:
    """Refuse a problem whose instances are not rows of a table."""
    if problem.language.nested or not problem.attributes:
        raise InduceError(
            f"the instances of `language {problem.language.family}` are not rows of a table",
            help="put them in the file's `queries` block, and run `induce learn`",
        )


def read_weights(reader: ColumnReader, labels: Labels) -> Column:
    """Read a column as the weights of the examples. A row that is no example needs none."""
    weights = reader.encoded(Real(reader.name))
    wrong = ~(weights >= 0) & (labels.labels >= 0)
    if wrong.any():
        error = InduceError(f"a weight in `{reader.name}` is missing or negative")
        raise reader.table.located(error, int(wrong.argmax()))
    return weights


def _attributes(
    table: Table, positions: Sequence[int], choices: Choices, notices: list[str], needed: bool
) -> dict[int, Read]:
    """Read some columns, without ids and empty ones unless an attribute is `needed` of them."""
    found, useless = {}, {}
    for i in positions:
        free = not choices.keeps(i) and i not in table.declared
        reason = _why_useless(table, i) if free else None
        if reason is None:
            own: list[str] = []
            read = _attribute(ColumnReader(table, i, own), choices)
            if not (free and differs_in_every_row(*read)):
                found[i] = read
                notices += own
                continue
        useless[i] = reason or _DISTINCT
    if needed and not found:
        found = {i: _attribute(ColumnReader(table, i, notices), choices) for i in useless}
    for i in useless.keys() - found.keys():
        named = bool(table.header and table.header[i].strip())
        if named or not table.is_empty(i):
            column = f"`{table.names[i]}`" if named else i + 1
            notices.append(f"column {column} {useless[i]}, so it is left out; {_KEEP} it")
    if needed and not found:
        raise InduceError(
            f"{table.title} has no column to learn from, beside the label",
            help="columns are separated by commas, semicolons, tabs or bars, or by `--separator`"
            * bool(table.separator),
        )
    return found


def _attribute(reader: ColumnReader, choices: Choices) -> Read:
    position, own = reader.position, reader.table.declared.get(reader.position)
    if position in choices.as_numbers:
        return reader.as_numbers()
    if position in choices.as_words and (not isinstance(own, Attribute) or own.ordered):
        return reader.nominal()
    if isinstance(own, Attribute):
        return reader.declared(own)
    if own == "numeric":
        return reader.as_numbers(or_flag=True)
    return reader.nominal() if own else reader.inferred()


def _why_useless(table: Table, position: int) -> str | None:
    """Say why a column is no attribute, if that is plain before it is read."""
    if table.is_empty(position):
        named = table.header and table.header[position].strip()
        return "is empty" if len(table) or not named else None
    if are_distinct_words(table, position):
        return _DISTINCT
    return "only identifies the rows" if is_named_id(table, position) else None


def _check_columns(table: Table, positions: Collection[int]) -> None:
    if len(positions) > limits.ATTRIBUTES:
        raise LimitError(
            f"{table.title} has {len(positions):,} attributes; the limit is {limits.ATTRIBUTES:,}"
        )
    for name, count in Counter(table.names[i] for i in positions).items():
        if count > 1:
            table.find(name)  # which refuses it


def _all_of(names: Sequence[str]) -> str:
    return one_of(names).replace("` or ", "` and ")
