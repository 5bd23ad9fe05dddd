"""The Vapnik-Chervonenkis dimension: the most instances that a language can shatter."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.budget import Budget
from induce.domains.base import Domain
from induce.learning_theory.counting import Tally
from induce.model.languages import Language


class Bounds(NamedTuple):
    """`high` is None where no bound is known."""

    low: int
    high: int | None

    @property
    def exact(self) -> int | None:
        return self.low if self.low == self.high else None


def by_formula(tally: Tally) -> Bounds:
    """Bound the dimension of a language made of conjunctions. For plain ones it is exact."""
    problem = tally.problem
    language, given = problem.language, tally.domains[: len(problem.given)]
    low, high = _of_conjunctions(given, language.max), _by_growth(tally)
    if language.conjunctions > 1 and not language.optional_terms:
        return Bounds(low, high)
    if len(problem.attributes) == 1 and given[0].attribute.ordered:  # a union of them
        low = high = min(2 * language.terms, given[0].attribute.size or high)
    elif language.terms > 1:
        low = max(low, _side_by_side(given, language))
    else:
        high = min(high, _of_conjunctions(tally.domains, None))
    return Bounds(low, high)


def _of_conjunctions(domains: Sequence[Domain], most: int | None) -> int:
    """Return how many points conjunctions over the best `most` attributes shatter.

    Conjunctions are closed under intersection. So they shatter a set if each point can be left out
    alone, and one attribute must do that. Among other points a value or a group leaves out one, an
    interval two, and a set all its values but one. On its own an attribute may manage one more.
    """
    each = [domain.shattered(domain.attribute.size or 3) for domain in domains if most != 0]
    together = sum(sorted((shared for shared, _ in each), reverse=True)[:most])
    return max(1, together, *(alone for _, alone in each))


def _side_by_side(domains: Sequence[Domain], language: Language) -> int:
    """Give each term a part of the widest attribute, and points of its own to shatter there."""
    widest = max(domains, key=lambda domain: domain.attribute.size or math.inf)
    count = widest.attribute.size or math.inf
    if widest.attribute.ordered and count >= 3 * language.terms and language.max is None:
        return language.terms * _of_conjunctions(domains, None)
    rest = [domain for domain in domains if domain is not widest]
    most = None if language.max is None else language.max - 1
    return int(min(count, language.terms)) * _of_conjunctions(rest, most)


def _by_growth(tally: Tally) -> int:
    """Return a number of points past which the hypotheses are fewer than the labellings."""

    def enough(points: int) -> bool:
        return tally.semantic(points).log2 >= points - 1e-6

    low, high = 0, 1
    while enough(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if enough(middle) else (low, middle)
    return low


def by_search(concepts: Collection[int], instances: int, known: Bounds) -> Bounds:
    """Look for ever larger shattered sets, until there is none or the budget is spent."""
    high = min(len(concepts).bit_length() - 1, instances if known.high is None else known.high)
    low, budget = min(known.low, high), Budget(limits.THEORY_SEARCH // (len(concepts) + 8_000))
    if low == high or len(concepts) * instances > limits.THEORY_CELLS:
        return Bounds(low, high)
    width = (instances + 7) // 8
    packed = np.frombuffer(
        b"".join(c.to_bytes(width, "little") for c in sorted(concepts)), np.uint8
    )
    table = np.unpackbits(packed.reshape(-1, width), axis=1, count=instances, bitorder="little")
    # For each instance the concepts that cover it, those that split them most evenly first.
    everything = bits.full(len(concepts))
    points = sorted(
        {bits.pack(column) for column in table.T.astype(bool)},
        key=lambda point: (abs(2 * point.bit_count() - len(concepts)), point),
    )

    def extends(cells: list[int], candidates: list[int], wanted: int) -> bool:
        """`cells` holds the concepts that give each labelling of the points chosen so far."""
        need, fit, steps = 1 << (wanted - 1), [], 0
        sized = sorted((cell.bit_count(), cell) for cell in cells)
        for point in candidates:
            for size, cell in sized:
                steps += 1
                if not need <= (cell & point).bit_count() <= size - need:
                    break
            else:
                fit.append(point)
        budget.spend(steps)
        if wanted == 1:
            return bool(fit)
        for i, point in enumerate(fit[: max(0, len(fit) - wanted + 1)]):
            if budget.exhausted:
                break
            budget.spend(3 * len(cells))
            halves = [half for cell in cells for half in (cell & point, cell & ~point)]
            if extends(halves, fit[i + 1 :], wanted - 1):
                return True
        return False

    while low < high and extends([everything], points, low + 1):
        low += 1
    return Bounds(low, high if budget.exhausted else low)
