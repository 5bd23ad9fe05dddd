"""Small languages written out: each concept as the set of instances that it covers."""

from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np

from induce import bits, limits
from induce.capacity import counting
from induce.errors import LimitError
from induce.logic.conditions import derive, possible
from induce.logic.judge import MUST, Coverage
from induce.logic.order import Order
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.spaces.default import open_space
from induce.spaces.listed import consistent


def all_instances(problem: Problem) -> Rows | None:
    """Return every instance that the background allows, unless there are too many."""
    count = counting.instances(problem)
    if count is None or count > limits.THEORY_INSTANCES:
        return None
    objects = product(*(a.cells or [a.low or 0] for a in problem.given))
    groups = combinations_with_replacement(objects, problem.language.count)
    rows = Rows.of(problem.given * problem.language.count, (sum(group, ()) for group in groups))
    return derive(problem, rows.take(possible(problem, rows)))


def all_concepts(problem: Problem, rows: Rows) -> list[int] | None:
    """Return the sets of `rows` that the hypotheses of a problem without examples cover."""
    language = problem.language
    if language.family == "custom":
        return _by_asking(problem, rows)
    if language.family == "dnf":
        problem = replace(problem, language=replace(language, family="conjunctive", terms=1))
    if (counting.Tally(problem).semantic() or np.inf) > limits.THEORY_HYPOTHESES:
        return None
    coverage = Coverage(problem, rows)
    try:
        terms = {coverage.covered(h, MUST) for h in consistent(Order(problem))}
    except LimitError:
        return None
    found, newest, steps = set(terms), terms, 0
    for _ in range(language.terms - 1):
        steps += len(newest) * len(terms) * (1 + len(rows) // 512)
        if steps > limits.THEORY_UNIONS:
            return None
        newest = {union | term for union in newest for term in terms} - found
        found |= newest
    return sorted(found)


def _by_asking(problem: Problem, rows: Rows) -> list[int] | None:
    """Split the version space on an instance in doubt, until each part is one concept."""
    found, parts = [], [problem]
    for _ in range(limits.THEORY_VERDICTS // (len(rows) + 10)):
        part = parts.pop()
        verdicts = open_space(part).verdicts(rows)
        doubtful = rows.take(np.flatnonzero(verdicts == DOUBT)[:1])
        if len(doubtful):
            parts += [part.plus(doubtful, label) for label in (NEGATIVE, POSITIVE)]
        else:
            found.append(bits.pack(verdicts == POSITIVE))
        if not parts:
            return sorted(found)
    return None
