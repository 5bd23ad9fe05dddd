"""Exact counts where a hypothesis has several terms: `dnf` and `objects`.

A diagram sorts all conjunctions into classes by the examples' objects that they cover. A
hypothesis is then a multiset of conjunctions, so each has one spelling; in `dnf` a term may be
the empty conjunction.
"""

import math
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.logic.coverage import cover_formula, translate
from induce.logic.order import Order
from induce.model.answers import Votes
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.version_space.counting.chains import dials
from induce.version_space.counting.counter import layers_of
from induce.version_space.counting.diagram import Diagram, Rules

_TOO_MANY = "there are too many hypotheses to count one by one"
QUERIES = 32  # distinct instances that are each worth a count of their own
_WORDS = 2**21
_COMPLETIONS = 256


def formula_votes(order: Order, rows: Rows) -> Votes:
    first, kind = rows.distinct()
    counts = [_count(order, rows.take([row])) for row in first]
    if not all(total for total, _ in counts):
        raise LimitError("the members have no volume")
    return Votes.exact(np.array([covering / total for total, covering in counts])[kind])


def count_formulas(order: Order) -> int:
    return int(_count(order, order.problem.examples.take([]))[0])


def _count(order: Order, query: Rows) -> tuple[float, float]:
    """Return the weight of all members, and of those that cover the query if there is one."""
    problem = order.problem
    language, width = problem.language, len(problem.attributes)
    if len(problem.labels) > 2_000:
        raise LimitError(_TOO_MANY)
    positive = np.append(problem.positive, np.zeros(len(query), bool))
    rows, owner = _filled(problem, problem.examples + query, positive)
    objects = Rows(tuple(np.concatenate(rows.columns[at::width]) for at in range(width)))
    layers = layers_of(dials(order, objects, {}), objects, np.tile(positive[owner], language.count))
    total = layers[0].admits.shape[1] if layers else len(objects)
    barred = np.arange(total) >= len(objects)
    strict = problem.tolerate == 0
    if language.optional_terms and strict:  # no term may cover a negative that has no gaps
        whole = np.bincount(owner, minlength=len(positive))[owner] == 1
        barred[: len(rows)] = whole & ~positive[owner] & (owner < len(problem.labels))
    diagram = Diagram(layers, Rules(barred & False, barred, 0, language.max), budget=_WORDS)
    ends = np.ascontiguousarray(diagram.ends.T).view(np.uint8)
    meets = np.unpackbits(ends, axis=1, bitorder="little")[:, : len(objects)].astype(bool)
    meets, weights = meets.reshape(len(meets), language.count, len(rows)), diagram.reach()
    real = problem.has_reals
    empty = int(not real and int(problem.positive.sum()) <= problem.tolerate)
    if language.optional_terms:
        meets, weights = (
            np.vstack([meets, np.zeros((1, 1, len(rows)), bool)]),
            np.append(weights, int(not real)),  # the empty term has no volume
        )
        empty = 0
    elif strict:  # every term has an object in every positive
        useful = np.asarray(meets[:, :, positive[owner]].any(axis=1)).all(axis=1)
        meets, weights = meets[useful], weights[useful]

    size = language.conjunctions
    if math.comb(len(meets) + size - 1, size) * (1 + len(rows) // 32) > limits.FORMULAS:
        raise LimitError(_TOO_MANY)
    picks: NDArray[Any] = np.fromiter(
        combinations_with_replacement(range(len(meets)), size), np.dtype((np.intp, (size,)))
    )
    formula = cover_formula(language.shape)
    covered = translate(formula, lambda term, part: meets[picks[:, term], part])
    if len(rows):
        covered = np.logical_and.reduceat(covered, np.searchsorted(owner, range(len(positive))), 1)
    count = len(problem.labels)
    fit = (covered[:, :count] != problem.positive).sum(axis=1) <= problem.tolerate
    picks, covered = picks[fit], covered[fit]
    ways, repeats = np.ones(len(picks), object), np.zeros(len(picks), object)
    for term in range(size):
        repeats = (repeats + 1) * (picks[:, term] == picks[:, term - 1]) if term else repeats
        if real:
            ways = ways * weights[picks[:, term]] / (repeats + 1)
        else:
            ways = ways * (weights[picks[:, term]] + repeats) // (repeats + 1)
    return ways.sum() + empty, ways[covered[:, count:].all(axis=1)].sum()


def _filled(problem: Problem, rows: Rows, positive: Flags) -> tuple[Rows, Indices]:
    """Replace each row that is not positive by its completions; also return whose each one is."""
    found: list[tuple[float, ...]] = []
    owner: list[int] = []
    for row in range(len(rows)):
        pairs = zip(problem.layout, rows.cells(row), strict=True)
        choices = [[cell] if positive[row] else a.completions(cell) for a, cell in pairs]
        if not 0 < math.prod(map(len, choices)) <= _COMPLETIONS:
            raise LimitError(_TOO_MANY)
        found += product(*choices)
        owner += [row] * (len(found) - len(owner))
    return Rows.of(problem.layout, found), np.array(owner, np.intp)
