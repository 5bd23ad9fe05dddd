"""The background's conditions as tables of values, since SQL cannot run their rules."""

from collections.abc import Iterator

import numpy as np

from induce.bits import Flags
from induce.errors import LimitError
from induce.learners.decision_list import Always, Among, Covers, Every, Fails, Product, Some, Test
from induce.logic.conditions import derive
from induce.logic.coverage import admitted
from induce.logic.decide import Reading
from induce.model.attributes import Column
from induce.model.hypotheses import Conjunction, Disjunction
from induce.model.problem import Problem
from induce.model.rows import Rows


def by_cases(problem: Problem, test: Test) -> Test:
    """Return a test without conditions that holds just if `test` does for every completion.

    The combinations of values that the conditions read fall into a few cases, in each of which
    the test becomes a simpler one on the other attributes.
    """
    spoken = {problem.attributes[at] for at in _columns(problem, test)}
    names = [a.name for a in spoken if not a.given]
    if not names:
        return test
    read = sorted({at for name in names for at in Reading(problem, name).columns})
    product, rows = condition_table(problem, min(names), read, missing=False)
    derived = derive(problem, rows).columns
    fixed = {at: derived[at] for at in (*read, *(problem.positions[name] for name in names))}
    first, case = Rows(tuple(f.view(np.int8) for f in _outcomes(problem, test, fixed))).distinct()
    parts: list[Test] = []
    for number, row in enumerate(first.tolist()):
        rest = _given(problem, test, {at: column[row : row + 1] for at, column in fixed.items()})
        parts.append(Some([Fails(product.test(case == number)), rest]))
    return Every(parts)


def _leaves(test: Test) -> Iterator[Covers | Among]:
    match test:
        case Fails(inner) | Always(inner):
            yield from _leaves(inner)
        case Every(parts) | Some(parts):
            yield from (leaf for part in parts for leaf in _leaves(part))
        case _:
            yield test


def _columns(problem: Problem, test: Test) -> Iterator[int]:
    for leaf in _leaves(test):
        if isinstance(leaf, Among):
            yield leaf.column
        else:
            yield from (problem.positions[name] for term in leaf.hypothesis.terms for name in term)


def _outcomes(problem: Problem, test: Test, fixed: dict[int, Column]) -> Iterator[Flags]:
    """Yield how each part of a test on the fixed columns turns out."""
    for leaf in _leaves(test):
        if isinstance(leaf, Covers):
            yield from (_meets(problem, leaf, term, fixed) for term in leaf.hypothesis.terms)
        elif leaf.column in fixed:
            yield _among(problem, leaf, fixed[leaf.column])


def _meets(problem: Problem, test: Covers, term: Conjunction, fixed: dict[int, Column]) -> Flags:
    flags = np.ones(len(next(iter(fixed.values()))), np.bool_)
    for attribute, constraint in term.conditions:
        if (at := problem.positions[attribute.name]) in fixed:
            flags &= admitted(attribute, constraint, fixed[at], test.missing)
    return flags


def _among(problem: Problem, test: Among, column: Column) -> Flags:
    missing = problem.attributes[test.column].missing
    return np.isin(column, [missing if cell is None else cell for cell in test.cells])


def _given(problem: Problem, test: Test, fixed: dict[int, Column]) -> Test:
    """Return what is left of a test once some columns hold the cells of one row."""
    match test:
        case Fails(inner) | Always(inner):
            return type(test)(_given(problem, inner, fixed))
        case Every(parts) | Some(parts):
            return type(test)([_given(problem, part, fixed) for part in parts])
        case Covers(hypothesis, missing):
            terms = (
                Conjunction(
                    tuple(
                        (a, c) for a, c in term.conditions if problem.positions[a.name] not in fixed
                    )
                )
                for term in hypothesis.terms
                if _meets(problem, test, term, fixed)[0]
            )
            return Covers(Disjunction(tuple(terms)), missing)
    if test.column not in fixed:
        return test
    return Every([]) if _among(problem, test, fixed[test.column])[0] else Some([])


def condition_table(
    problem: Problem, condition: str, read: list[int], missing: bool, first: int = 0
) -> tuple[Product, Rows]:
    """Return every combination of the values that a condition reads, also as whole instances.

    The columns of the object that they belong to start at `first`.
    """
    product = Product({first + at: problem.attributes[at] for at in read}, missing)
    if product.obstacle:
        raise LimitError(
            f"the condition `{condition}` has no SQL form",
            note=f"it would have to be a table of what it reads, but {product.obstacle}",
            help="export to `prolog`, which runs the background",
        )
    rows = product.rows()
    blank = Rows.of(problem.given, [[a.missing for a in problem.given]])
    columns = dict(enumerate(blank.take([0] * max(1, len(rows))).columns))
    columns.update(zip(read, rows.columns, strict=True))
    return product, Rows(tuple(columns.values()))
