"""Adds a labelled row to the delimited table that a problem came from."""

import os
import re
from pathlib import Path

from induce.errors import InduceError
from induce.files import replacing
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.cells import Table, listed, tidy
from induce.read.tables.formats import is_delimited, read_table
from induce.read.tables.header import hints_from
from induce.read.tables.numbering import numbering
from induce.read.tables.problems import label_position
from induce.read.tables.writing import field


def check_appendable(problem: Problem) -> None:
    """Raise an error unless answers can be added to the problem's table."""
    _reopened(problem)


def append_row(problem: Problem, row: Rows, label: int) -> None:
    """Add one example, in the table's own dialect, encoding, column order and spelling."""
    path, table, target = _reopened(problem)
    cells = {target: problem.classes[label]}
    for attribute, cell in zip(problem.given, row.cells(0), strict=False):
        if attribute.open and cell == len(attribute.values):
            raise InduceError(f"cannot save a value of `{attribute.name}` that has no name")
        text = attribute.spell(attribute.decode(cell))
        if table.decimal_comma and re.fullmatch(r"[-+]?\d*\.\d*([eE][-+]?\d+)?", text):
            in_table = {
                tidy(t) for t in table.columns[table.position(attribute.name)].words().texts
            }
            text = text if text in in_table and not attribute.numeric else text.replace(".", ",")
        cells[table.position(attribute.name)] = text
    for i in set(range(len(table.columns))) - set(cells):
        numbers = numbering(table, i)
        cells[i] = (
            f"{numbers.prefix}{numbers.last + 1}" if numbers else "?" * (table.separator == " ")
        )
    encoding = (problem.origin.table or {}).get("encoding") or "utf-8"
    try:
        old = Path(path).read_bytes().decode(encoding)
        end = found[0] if (found := re.search(r"\r\n?|\n", old)) else "\n"
        line = table.separator.join(field(cells[i], table.separator) for i in sorted(cells))
        content = (old + ("" if old.endswith(("\r", "\n")) else end) + line + end).encode(encoding)
    except (OSError, UnicodeError) as error:
        raise InduceError(f"cannot add a row to `{path}`", note=str(error)) from None
    with replacing(path, ()) as stream:
        stream.write(content)


def _reopened(problem: Problem) -> tuple[str, Table, int]:
    """Return the problem's file, its cells as they are now, and the column of the labels."""
    path, options = problem.origin.examples_path, problem.origin.table
    advice = "turn it into a .concept file with `induce export --to concept`, and use that"
    if path is None or options is None or not (is_delimited(path) and os.path.isfile(path)):
        source = f"`{path}`" if path else "this problem"
        raise InduceError(f"cannot add rows to {source}: it is not a CSV or TSV file", help=advice)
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
