"""List-then-eliminate (Mitchell 1997, table 2.4): write every hypothesis down, then strike out."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product

from induce import bits, limits
from induce.domains import domains_of
from induce.errors import InduceError, LimitError
from induce.logic.coverage import Coverage, admitted_codes
from induce.logic.order import End, Order
from induce.model.answers import Votes
from induce.model.hypotheses import NOTHING, Conjunction, Hypothesis
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.progress import progress
from induce.version_space.space import (
    Count,
    Listing,
    Space,
    Verdicts,
    share_covering,
    verdicts_between,
)


def consistent(order: Order, stop_early: bool = False) -> Iterator[Hypothesis]:
    """Yield the hypotheses that fit the examples, short ones first.

    A caller that may `stop_early` is refused only when the limit is reached, not beforehand.
    """
    problem = order.problem
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)
    with progress("hypotheses") as advance:
        for count, hypothesis in enumerate(_hypotheses(order, stop_early)):
            _afford(count)
            advance(1)
            if coverage.misclassified(hypothesis, positive).bit_count() <= problem.tolerate:
                yield hypothesis


def _hypotheses(order: Order, lazily: bool) -> Iterator[Hypothesis]:
    language = order.problem.language
    if not language.of_conjunctions:
        raise InduceError(
            f"the hypotheses of `language {language.family}` cannot be listed one by one",
            help="use the learner `version-space`",
        )
    for domain in domains_of(order):
        _afford(domain.size or 0)
    choices, options = [], order.constraints(range(len(order.attributes)))
    for attribute, constraints in zip(order.attributes, options, strict=True):
        choices.append([(attribute, constraint) for constraint in constraints if constraint])
        if attribute.values:
            admitted_codes(attribute, constraints)  # all in one call
    if language.max is None and not lazily:
        _afford(math.prod(len(some) + 1 for some in choices))
    conjunctions = (
        Conjunction(conditions)
        for size in range(min(len(choices), language.max or len(choices)) + 1)
        for chosen in combinations(filter(None, choices), size)
        for conditions in product(*chosen)
    )
    if not language.optional_terms:
        yield NOTHING
    if language.single:
        yield from conjunctions
        return
    terms: list[Conjunction | None] = [None] * (language.optional_terms)
    for conjunction in conjunctions:
        terms.append(conjunction)
        _afford(len(terms))
    size = language.conjunctions
    _afford(0 if lazily else math.comb(len(terms) + size - 1, size))
    for some in combinations_with_replacement(terms, size):
        yield language.assemble([term for term in some if term is not None])


def _afford(hypotheses: float) -> None:
    if hypotheses > limits.ENUMERATED:
        raise LimitError(
            f"there are more than {limits.ENUMERATED:,} hypotheses to go through",
            help="the learner `version-space` never lists them",
        )


class ListThenEliminate(Space):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.members = [*consistent(self.order)]

    def consistent(self) -> bool:
        return bool(self.members)

    def member(self) -> Hypothesis:
        return self.members[0]

    def converged(self) -> bool:
        first, general = self.members[0], self.order.more_general
        return all(general(first, other) and general(other, first) for other in self.members[1:])

    def verdicts(self, rows: Rows) -> Verdicts:
        return verdicts_between(Coverage(self.problem, rows), self.members, self.members)

    def bounds(self, end: End, limit: int) -> Listing:
        return self._listing(self.order.extremes(end, self._distinct), limit)

    def count(self) -> Count:
        return Count.of(len(self.members)) if self.problem.language.countable else Count()

    def votes(self, rows: Rows) -> Votes:
        return Votes.exact(share_covering(Coverage(self.problem, rows), self.members))

    @cached_property
    def _distinct(self) -> list[Hypothesis]:
        return self.order.ranked(set(self.members))
