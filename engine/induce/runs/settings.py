"""The attributes that a run can set, and the values that it can give them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from induce.errors import InduceError, one_of
from induce.model.attributes import Attribute
from induce.model.problem import Problem
from induce.model.rows import Rows


def settings_of(problem: Problem) -> tuple[Attribute, ...]:
    """Return the given attributes without those, such as a duration, that only a run can tell."""
    return tuple(a for a in problem.given if a.name not in problem.origin.records)


def only_settings(problem: Problem) -> Problem:
    """Return the problem without the attributes that are no settings."""
    if not problem.origin.records:
        return problem
    if not settings_of(problem):
        raise InduceError(
            f"no column is a setting: a run cannot choose {one_of(problem.origin.records)}",
            help="make a column a setting with `--nominal` or `--numeric`",
        )
    return _with_given(problem, settings_of(problem))


def spelled(problem: Problem, row: Rows) -> dict[str, str]:
    """Return the settings of one row, as the user's file spells them."""
    cells = zip(problem.given, row.cells(0), strict=False)
    return {a.name: a.spell(a.decode(c)) for a, c in cells if a.name not in problem.origin.records}


def with_candidates(problem: Problem, path: str, encoding: str | None) -> tuple[Problem, Rows]:
    """Read a table of possible runs. Return the problem with their new values, and the rows."""
    from induce.read.tables.columns import ColumnReader
    from induce.read.tables.instances import open_instances

    settings = only_settings(problem)
    table, positions, rows, _ = open_instances(settings, path, None, encoding)
    wider = {a.name: a for a in problem.given}
    columns = list(rows.columns)
    for at, (attribute, position) in enumerate(zip(settings.given, positions, strict=True)):
        if attribute.unseen(columns[at]).any():
            attribute, columns[at] = ColumnReader(table, position, []).declared(attribute)
            fractions = attribute.unseen(columns[at]).any()
            wider[attribute.name] = attribute.over_reals() if fractions else attribute
    problem = _with_given(problem, tuple(wider.values()))
    return problem, recoded(Rows(tuple(columns)), settings_of(problem), problem.given)


def recoded(rows: Rows, old: Sequence[Attribute], new: Sequence[Attribute]) -> Rows:
    """Return rows over other attributes, matched by name. One that the rows lack is missing."""
    if tuple(old) == tuple(new) or not rows.columns:
        return rows
    known = {a.name: (a, column) for a, column in zip(old, rows.columns, strict=False)}
    columns = []
    for attribute in new:
        before, column = known.get(attribute.name, (attribute, None))
        if column is None:
            column = np.full(len(rows), attribute.missing, attribute.dtype)
        elif before.values != attribute.values:
            cells = [attribute.encode(before.decode(cell)) for cell in before.cells]
            column = np.array([*cells, attribute.missing], attribute.dtype)[column]
        elif before != attribute:
            column = attribute.recoded(column, before)
        columns.append(column)
    return Rows(tuple(columns))


def _with_given(problem: Problem, given: tuple[Attribute, ...]) -> Problem:
    if given == problem.given:
        return problem
    attributes = given + problem.attributes[len(problem.given) :]
    return replace(
        problem,
        attributes=attributes,
        examples=recoded(problem.examples, problem.attributes, attributes),
        queries=recoded(problem.queries, problem.attributes, attributes),
        query_spellings={},
        skipped=recoded(problem.skipped, problem.given, given),
    )
