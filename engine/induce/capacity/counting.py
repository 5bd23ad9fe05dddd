"""Counts of instances and hypotheses by formula (Mitchell 1997, section 2.3).

None stands for infinity. Prolog lists the constraints that have names; intervals and sets are too
many to list, so they are only counted.
"""

import math
from collections.abc import Sequence

from induce.logic.order import Order
from induce.model.attributes import Attribute
from induce.model.problem import Language, Problem


def values(attribute: Attribute) -> int | None:
    """Count an attribute's values, the unseen one of an open domain included."""
    if attribute.kind == "real" and attribute.low is not None and attribute.low == attribute.high:
        return 1
    return len(attribute.cells) or None


def instances(problem: Problem) -> int | None:
    counts = [*map(values, problem.given)]
    if None in counts:
        return None
    return _multisets(math.prod(filter(None, counts)), problem.language.count)


def has_intervals(attribute: Attribute) -> bool:
    return attribute.numeric or attribute.kind == "ordered"


def has_sets(attribute: Attribute, language: Language) -> bool:
    return language.sets and attribute.kind == "nominal"


class Tally:
    """The hypotheses of a language made of conjunctions."""

    def __init__(self, problem: Problem) -> None:
        self.problem, language = problem, problem.language
        named = [
            at
            for at, attribute in enumerate(problem.attributes)
            if not (has_intervals(attribute) or has_sets(attribute, language))
        ]
        lists = Order(problem).constraints(named)
        self._named = {at: len(some) for at, some in zip(named, lists, strict=True)}

    def syntactic(self) -> int | None:
        """Count the spellings: a constraint may also admit nothing, and terms have an order."""
        language, options = self.problem.language, self._options(None)
        if options is None:
            return None
        terms = _choices([count + 1 for count in options], language.max)
        return int(terms ** max(language.terms, language.count))

    def semantic(self, points: int | None = None) -> int | None:
        """Count the concepts; for `dnf` the formulas, which are no fewer.

        With `points`, count only as many as so many instances could tell apart.
        """
        language = self.problem.language
        options = self._options(points and points * language.count)
        if options is None:
            return None
        terms = _choices(options, language.max)
        if language.family == "dnf":  # the term that covers everything stands alone
            return 1 + sum(math.comb(terms - 1, size) for size in range(language.terms + 1))
        return _multisets(terms, language.count) + 1

    def _options(self, most_values: int | None) -> list[int] | None:
        """Count the constraints on each attribute that admit something, `any` included."""
        found = []
        for at, attribute in enumerate(self.problem.attributes):
            count = min(filter(None, (values(attribute), most_values)), default=None)
            if count is None:
                return None
            fewer = count != values(attribute)  # then one constraint may admit none of them
            if at in self._named:
                found.append(min(self._named[at], 2 * count + 1) if fewer else self._named[at])
            elif has_intervals(attribute):
                found.append(count * (count + 1) // 2 + fewer)
            else:
                found.append(2**count - 1 + fewer)
        return found


def _choices(options: Sequence[int], most: int | None) -> int:
    """Count the ways to pick an option for each attribute, with at most `most` not `any`."""
    if most is None or most >= len(options):
        return math.prod(options)
    ways = [1] + [0] * most  # by the number of conditions
    for count in options:
        ways[1:] = [same + fewer * (count - 1) for same, fewer in zip(ways[1:], ways, strict=False)]
    return sum(ways)


def _multisets(kinds: int, size: int) -> int:
    return math.comb(kinds + size - 1, size)
