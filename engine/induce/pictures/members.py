"""Every member of a small version space, and the order among them. Prolog decides both."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from induce import bits
from induce.domains import domain_of, domains_of
from induce.errors import InduceError
from induce.learners.version_space import VersionSpace
from induce.logic.coverage import MUST, Coverage
from induce.logic.order import Order
from induce.model.attributes import Attribute
from induce.model.hypotheses import Conjunction, Constraint, Hypothesis
from induce.version_space.list_then_eliminate import consistent

MOST = 40  # members that a figure can show one by one
_TRIED = 20_000  # hypotheses, in search of them


def members(space: VersionSpace) -> list[Hypothesis] | None:
    """Return all the members, or None if they are many or hard to find."""
    if space.status == "converged":
        return space.boundary("general", 1).members or None
    if not (space.count.exact and space.size and space.size <= MOST):
        return None
    problem, found = space.problem, set[Hypothesis]()
    specific = space.boundary("specific", MOST).members
    starts = [member for member in specific if isinstance(member, Conjunction)]
    domains = domains_of(space.space.order)[:100]
    choices = math.prod(
        min(d.size or _TRIED, _TRIED) + (not d.size) for d in domains * problem.language.count
    )
    with suppress(InduceError):
        if starts == specific:
            found.update(_generalized(space, starts))
        elif choices <= _TRIED:
            found.update(consistent(space.space.order))
    return space.space.order.ranked(found) if len(found) == space.size else None


def covering_pairs(order: Order, hypotheses: Sequence[Hypothesis]) -> list[tuple[int, int]]:
    """Return the pairs (specific, general) of positions that have nothing between them."""
    at_least = [
        {j for j, other in enumerate(hypotheses) if j != i and order.more_general(other, one)}
        for i, one in enumerate(hypotheses)
    ]
    above = [{j for j in some if i not in at_least[j]} for i, some in enumerate(at_least)]
    return [
        (i, j)
        for i, some in enumerate(above)
        for j in sorted(some.difference(*(above[k] for k in some)))
    ]


def _generalized(space: VersionSpace, starts: list[Conjunction]) -> Iterator[Hypothesis]:
    """Weaken one condition at a time, from S up, until too many negatives are covered."""
    problem, order = space.problem, space.space.order
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)

    @cache
    def weaker(attribute: Attribute, start: Constraint) -> list[Constraint | None]:
        domain = domain_of(order, problem.positions[attribute.name])
        return domain.weaker(start) if (domain.size or math.inf) <= _TRIED / 10 else []

    queue, seen = [*starts], set(starts)
    for member in queue:
        if len(seen) > _TRIED:
            return
        if coverage.misclassified(member, positive).bit_count() <= problem.tolerate:
            yield member
        chosen = {problem.positions[a.name]: constraint for a, constraint in member.conditions}
        for attribute, start in member.conditions:
            for constraint in weaker(attribute, start):
                new = order.conjunction({**chosen, problem.positions[attribute.name]: constraint})
                if new not in seen:
                    seen.add(new)
                    if (coverage.covered(new, MUST) & ~positive).bit_count() <= problem.tolerate:
                        queue.append(new)
