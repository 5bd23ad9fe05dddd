"""Adds a labelled row to the table that a problem came from."""

import os
import re

from induce import files
from induce.errors import InduceError
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.cells import Table, listed, tidy
from induce.read.tables.formats import JSON_LINES, is_delimited, read_table
from induce.read.tables.header import hints_from
from induce.read.tables.labels import label_position
from induce.read.tables.numbering import numbering
from induce.read.tables.problems import Choices
from induce.read.tables.writing import field, quoted_field


def check_appendable(problem: Problem) -> None:
    """Raise an error unless answers can be added to the problem's table."""
    files.check_output(_reopened(problem)[0], ())


def append_row(problem: Problem, row: Rows, label: int, kind: str = "") -> None:
    """Add one example, in the table's own dialect, encoding, column order and spelling.

    A `kind` of failure takes the place of the label. Other columns, and those of
    `origin.records`, are left empty unless they number the rows.
    """
    with files.locked(problem.origin.examples_path or "", "a+b") as stream:
        path, table, target = _reopened(problem)
        values = {target: kind or problem.classes[label]}
        for attribute, cell in zip(problem.given, row.cells(0), strict=False):
            if attribute.open and cell == len(attribute.values):
                raise InduceError(f"cannot save a value of `{attribute.name}` that has no name")
            if attribute.name not in problem.origin.records:
                values[table.position(attribute.name)] = attribute.spell(attribute.decode(cell))
        if (weight := Choices.of(table, problem.origin.table or {}).weight) is not None:
            values[weight] = "1"
        for position in set(range(len(table.columns))) - set(values):
            if numbers := numbering(table, position):
                values[position] = f"{numbers.prefix}{numbers.last + 1}"
        if path.lower().endswith(JSON_LINES):
            from induce.read.ci.json_runs import json_line

            named = {table.names[position]: text for position, text in values.items()}
            line = json_line(path, (problem.origin.table or {}).get("encoding"), named)
        else:
            empty = "?" * (table.separator == " ")
            line = table.separator.join(
                _spelled(table, position, values[position]) if position in values else empty
                for position in range(len(table.columns))
            )
        start = stream.read(2**16)
        codec = files.exact_codec(start, (problem.origin.table or {}).get("encoding"))
        found = re.search(r"\r\n?|\n", start.decode(codec, "ignore"))
        end = found[0] if found else "\n"
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 4))
        ended = stream.read().endswith(("\r".encode(codec), "\n".encode(codec)))
        try:
            files.insert(stream, 0, f"{'' if ended else end}{line}{end}".encode(codec))
        except UnicodeError as error:
            raise InduceError(f"cannot add a row to `{path}`", note=str(error)) from None


def _spelled(table: Table, position: int, text: str) -> str:
    """Write a value as its column already does. Only a new one is kept from being a formula."""
    held = {tidy(cell): cell.strip() for cell in table.columns[position].words().texts}
    if text in held:
        return quoted_field(held[text], table.separator)
    if table.decimal_comma and re.fullmatch(r"[-+]?\d*\.\d*([eE][-+]?\d+)?", text):
        text = text.replace(".", ",")
    return field(text, table.separator)


def _reopened(problem: Problem) -> tuple[str, Table, int]:
    """Return the problem's file, its cells as they are now, and the column of the labels."""
    path, options = problem.origin.examples_path, problem.origin.table
    advice = "turn it into a .concept file with `induce export --to concept`, and use that"
    of_lines = (
        path and os.path.isfile(path) and (is_delimited(path) or path.lower().endswith(JSON_LINES))
    )
    if path is None or options is None or not of_lines:
        source = f"`{path}`" if path else "this problem"
        raise InduceError(
            f"cannot add rows to {source}: it is not CSV, TSV or JSON Lines", help=advice
        )
    table = read_table(path, options.get("encoding"), hints_from(options))
    if table.totals:
        raise InduceError(f"cannot add rows to `{path}` below its totals", help="remove that row")
    ignored = frozenset(map(table.position, listed(options.get("ignore"))))
    target = label_position(table, options.get("label"), ignored)
    negative, labels = problem.classes[0], map(tidy, table.columns[target].words().texts)
    if (
        not problem.multiclass
        and negative == f"not {problem.classes[1]}"
        and negative not in labels
    ):
        raise InduceError(
            f"cannot add rows to `{path}`: it has no one label for a negative example", help=advice
        )
    return path, table, target
