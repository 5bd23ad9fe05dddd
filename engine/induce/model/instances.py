"""Single instances, as users write them and get them back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from induce.bits import Flags
from induce.errors import InduceError, did_you_mean, one_of
from induce.model.attributes import Attribute
from induce.model.hypotheses import Json, quoted
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

# Values by attribute name (those left out are unknown) or in order; for objects, a list of those.
Instance = Mapping[str, Any] | Sequence[Any]


def encode(problem: Problem, instances: Iterable[Instance]) -> Rows:
    """Return instances as rows of the given attributes."""
    layout = problem.given * problem.language.count
    cells = (
        [a.encode(value) for a, value in zip(layout, _values(problem, instance), strict=True)]
        for instance in instances
    )
    return unwidened(problem, Rows.of(layout, cells))


def unwidened(problem: Problem, rows: Rows) -> Rows:
    """Take an example's number that went through a float32, as 0.10000000149011612, for itself."""
    columns = list(rows.columns)
    for at, attribute in enumerate(problem.given * (problem.language.count == 1)):
        columns[at] = attribute.unwidened(columns[at], problem.examples.columns[at])
    return Rows(tuple(columns))


def widened(problem: Problem, instance: Instance) -> Problem:
    """Return the problem with the new values of `instance` added to its open domains."""
    attributes, width = list(problem.attributes), len(problem.given)
    for column, value in enumerate(_values(problem, instance)):
        attributes[column % width] = attributes[column % width].including(value)

    layout = attributes * problem.language.count

    def moved(rows: Rows) -> Rows:
        parts = zip(layout, rows.columns, problem.layout, strict=False)
        return Rows(tuple(new.recoded(column, old) for new, column, old in parts))

    queries = moved(problem.queries)
    for (row, column), text in problem.query_spellings.items():
        queries.columns[column][row] = layout[column].encode(text)
    return replace(
        problem,
        attributes=tuple(attributes),
        examples=moved(problem.examples),
        queries=queries,
        skipped=moved(problem.skipped),
    )


def fractional(problem: Problem, rows: Rows) -> Flags:
    """Flag the rows that have a fraction where the examples have only whole numbers."""
    flags = np.zeros(len(rows), np.bool_)
    for attribute, column in zip(problem.layout, rows.columns, strict=True):
        if attribute.whole_by_chance:
            flags |= column > np.floor(column)
    return flags


def with_reals(problem: Problem) -> Problem:
    """Return the problem with reals in the place of the integers that have no range."""
    return replace(problem, attributes=tuple(a.over_reals() for a in problem.attributes))


def identities(problem: Problem, rows: Rows) -> Indices:
    """Number rows so that equal instances have the same number, and incomplete ones -1."""
    columns, width, count = rows.columns, len(problem.attributes), problem.language.count
    incomplete = np.zeros(len(rows), np.bool_)
    for attribute, column in zip(problem.layout, columns, strict=True):
        incomplete |= attribute.unknown(column)
    if count > 1:  # objects come in no order
        objects = Rows(tuple(np.concatenate(columns[at::width]) for at in range(width)))
        columns = tuple(np.sort(objects.distinct()[1].reshape(count, len(rows)), axis=0))
    return np.where(incomplete, -1, Rows(columns).distinct()[1])


def instance_json(problem: Problem, rows: Rows, row: int) -> Json:
    """Return a row by attribute name, unknown values left out; for objects, a list of those."""
    objects = [
        {a.name: a.json(value) for a, value in part if value is not None}
        for part in _objects(problem, rows, row)
    ]
    return problem.language.join(objects)


def instance_text(problem: Problem, rows: Rows, row: int, named: bool = False) -> str:
    """Write a row as a `.concept` file does, or with the attributes' names."""
    objects = [
        ", ".join(
            (f"{quoted(a.name)} = " if named else "")
            + ("?" if value is None else quoted(a.spell(value)))
            for a, value in part
        )
        for part in _objects(problem, rows, row)
    ]
    return problem.language.instance_text(objects)


def _objects(problem: Problem, rows: Rows, row: int) -> list[list[tuple[Attribute, Any]]]:
    typed = problem.query_spellings if rows is problem.queries else {}
    cells = zip(problem.given * problem.language.count, rows.cells(row), strict=False)
    pairs = [(a, typed.get((row, i), a.decode(cell))) for i, (a, cell) in enumerate(cells)]
    width = len(problem.given)
    return [pairs[i * width : (i + 1) * width] for i in range(problem.language.count)]


def _values(problem: Problem, instance: Instance) -> list[Any]:
    parts = problem.language.split(instance)
    return [
        attribute.typed(value) if isinstance(value, str) else value
        for part in parts
        for attribute, value in zip(problem.given, _object_values(problem, part), strict=True)
    ]


def _object_values(problem: Problem, instance: Instance) -> list[Any]:
    """A mapping may hold other columns of the examples' table, such as an id or the label."""
    names = [attribute.name for attribute in problem.given]
    if hasattr(instance, "items"):
        loose = {name.casefold(): name for name in names}
        values = dict.fromkeys(names)
        for key, value in instance.items():
            name = key if key in values else loose.get(str(key).strip().casefold())
            if name is not None:
                values[name] = value
            elif key not in problem.origin.columns:
                raise InduceError(
                    f"`{key}` is not an attribute",
                    note=f"expected {one_of(names)}",
                    help=did_you_mean(str(key), names),
                )
        return list(values.values())
    if isinstance(instance, str) or not hasattr(instance, "__len__") or len(instance) != len(names):
        raise InduceError(
            f"an instance is a mapping from attribute to value, or a list of {len(names)} values"
        )
    return list(instance)
