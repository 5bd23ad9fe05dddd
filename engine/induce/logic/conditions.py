"""The background's conditions as columns. Only a problem with a background loads the rest."""

from dataclasses import replace

import numpy as np

from induce.bits import Flags
from induce.errors import InduceError, Place
from induce.model.attributes import Column
from induce.model.explanations import Step
from induce.model.kinds import Derived
from induce.model.problem import Problem
from induce.model.rows import Rows

IMPOSSIBLE = "impossible"


def prepare(problem: Problem) -> Problem:
    """Check a freshly read problem's background, and add its conditions as attributes."""
    from induce.logic.background import background_of
    from induce.logic.decide import decide
    from induce.logic.mentions import check_mentions

    background = background_of(problem)
    if not problem.given:
        return problem
    check_mentions(problem)
    for name, place in problem.condition_places.items():
        background.require(name, 1, place)
        if any(attribute.name == name for attribute in problem.given):
            raise InduceError(f"`{name}` is both an attribute and a condition", place)
    for example in np.flatnonzero(~possible(problem, problem.examples, "example"))[:1]:
        line = 0 if problem.lines is None else int(problem.lines[example])
        file = problem.origin.examples_path or problem.origin.path
        raise InduceError(
            f"example {example + 1} is impossible, says the background",
            Place(file, line) if file and line else None,
            help="correct the example, or the rule for `impossible/1`",
        )
    if not problem.condition_places:
        return problem
    names = problem.condition_places

    def extended(rows: Rows, noun: str) -> Rows:
        rows = rows if rows.columns else Rows.of(problem.given * problem.language.count, [])
        return _joined(problem, rows, [decide(problem, name, rows, noun) for name in names])

    prepared = replace(
        problem,
        attributes=problem.given + tuple(map(Derived, names)),
        examples=extended(problem.examples, "example"),
        queries=extended(problem.queries, "query"),
    )
    background_of(prepared)  # so that it stays loaded
    return prepared


def derive(problem: Problem, rows: Rows) -> Rows:
    """Return rows with a column for each of the background's conditions."""
    if len(rows.columns) == len(problem.layout):
        return rows
    from induce.logic.decide import decide

    conditions = problem.attributes[len(problem.given) :]
    return _joined(problem, rows, [decide(problem, a.name, rows) for a in conditions])


def possible(problem: Problem, rows: Rows, noun: str = "") -> Flags:
    """Flag the rows that the background's `impossible/1` does not rule out.

    A row with missing values is ruled out only if every completion is. `noun` is what an error
    calls a row.
    """
    if problem.background and len(rows):
        from induce.logic.background import background_of
        from induce.logic.decide import decide

        if (IMPOSSIBLE, 1) in background_of(problem).predicates:
            flags: Flags = (decide(problem, IMPOSSIBLE, rows, noun) != 1).all(axis=0)
            return flags
    return np.ones(len(rows), np.bool_)


def derivation(problem: Problem, condition: str, row: Rows) -> tuple[Step, ...]:
    """Return the proof that a condition holds of one row, or nothing if it does not."""
    from induce.logic.decide import prove

    return prove(problem, condition, row)


def _joined(problem: Problem, rows: Rows, truths: list[Column]) -> Rows:
    """Put each object's conditions after its given attributes."""
    width = len(rows.columns) // problem.language.count
    columns: list[Column] = []
    for part in range(problem.language.count):
        columns += rows.columns[part * width :][: len(problem.given)]
        columns += [truth[part] for truth in truths]
    return Rows(tuple(columns))
