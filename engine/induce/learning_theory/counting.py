"""Counts of instances and hypotheses by formula (Mitchell 1997, section 2.3)."""

import math
from collections.abc import Sequence

from induce.domains import domains_of
from induce.learning_theory.amounts import Amount
from induce.logic.order import Order
from induce.model.problem import Problem

_TERMS_SUMMED = 100_000  # attributes times `max`, past which a bound stands for the count


def instances(problem: Problem) -> int | None:
    counts = [attribute.size for attribute in problem.given]
    if None in counts:
        return None
    return _multisets(math.prod(filter(None, counts)), problem.language.count)


class Tally:
    """The hypotheses of a language made of conjunctions."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.domains = problem, domains_of(Order(problem))
        self._size = problem.language.conjunctions

    def syntactic(self) -> Amount:
        """Count the spellings: a constraint may also admit nothing, and terms have an order."""
        options = self._options(None)
        if options is None:
            return Amount.of(None)
        terms = _choices([count + 1 for count in options], self.problem.language.max)
        return Amount.product([terms] * self._size)

    def semantic(self, points: int | None = None) -> Amount:
        """Count the concepts; for `dnf` the formulas, which are no fewer.

        With `points`, count only as many as so many instances could tell apart.
        """
        language, size = self.problem.language, self._size
        options = self._options(points and points * language.count)
        if options is None:
            return Amount.of(None)
        terms = _choices(options, language.max)
        exact = terms.exact and language.terms == 1
        if terms.value is None:  # so many that a repeated term makes no difference
            return Amount(None, size * terms.log2 - math.log2(math.factorial(size)), exact)
        if language.optional_terms:  # the term that covers everything stands alone
            return Amount.of(1 + sum(math.comb(terms.value - 1, n) for n in range(size + 1)), exact)
        return Amount.of(_multisets(terms.value, size) + 1, exact)

    def _options(self, most_values: int | None) -> list[int] | None:
        """Count the constraints on each attribute that admit something, `any` included."""
        found = []
        for domain in self.domains:
            size = domain.attribute.size
            count = min(filter(None, (size, most_values)), default=None)
            if count is None:
                return None
            found.append(domain.count(count) + (count != size))  # one may admit none of a few
        return found


def _choices(options: Sequence[int], most: int | None) -> Amount:
    """Count the ways to pick an option for each attribute, with at most `most` not `any`."""
    if most is None or most >= len(options):
        return Amount.product(map(Amount.of, options))
    if most * len(options) > _TERMS_SUMMED:
        widest = [math.comb(len(options), most), *sorted(options)[-most:]]
        bounds = (Amount.product(map(Amount.of, some)) for some in (widest, options))
        return min(bounds, key=lambda bound: bound.log2)._replace(exact=False)
    ways = [1] + [0] * most  # by the number of conditions
    for count in options:
        ways[1:] = [same + fewer * (count - 1) for same, fewer in zip(ways[1:], ways, strict=False)]
    return Amount.of(sum(ways))


def _multisets(kinds: int, size: int) -> int:
    return math.comb(kinds + size - 1, size)
