"""Every member of a small version space, and the order among them. Prolog rules on both."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from induce import bits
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
    floors = [member for member in specific if isinstance(member, Conjunction)]
    choices = math.prod(_choices(a, problem.language.sets) for a in problem.layout[:100])
    with suppress(InduceError):
        if floors == specific:
            found.update(_walk(space, floors))
        elif choices <= _TRIED:
            found.update(consistent(space.space.order))
    return space.space.order.ranked(found) if len(found) == space.size else None


def steps(order: Order, hypotheses: Sequence[Hypothesis]) -> list[tuple[int, int]]:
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


def _walk(space: VersionSpace, floors: list[Conjunction]) -> Iterator[Hypothesis]:
    """Loosen one condition at a time, from S up, until too many negatives are covered."""
    problem, order = space.problem, space.space.order
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)

    @cache
    def looser(attribute: Attribute, floor: Constraint) -> list[Constraint | None]:
        at = problem.positions[attribute.name]
        if attribute.kind in ("nominal", "condition") and not problem.language.sets:
            return order.chains({at: floor})[at]
        if _choices(attribute, problem.language.sets) > _TRIED / 10:
            return []
        base = order.conjunction({at: floor})
        every = order.constraints([at])[0]
        return [c for c in every if order.more_general(order.conjunction({at: c}), base)]

    queue, seen = [*floors], set(floors)
    for member in queue:
        if len(seen) > _TRIED:
            return
        if coverage.misclassified(member, positive).bit_count() <= problem.tolerate:
            yield member
        chosen = {problem.positions[a.name]: constraint for a, constraint in member.conditions}
        for attribute, floor in member.conditions:
            for constraint in looser(attribute, floor):
                new = order.conjunction({**chosen, problem.positions[attribute.name]: constraint})
                if new not in seen:
                    seen.add(new)
                    if (coverage.covered(new, MUST) & ~positive).bit_count() <= problem.tolerate:
                        queue.append(new)


def _choices(attribute: Attribute, sets: bool) -> float:
    """Return roughly how many constraints an attribute allows."""
    count = float(len(attribute.cells)) or math.inf
    if attribute.kind in ("nominal", "condition"):
        return 2 ** min(count, 64) if sets else count + len(attribute.groups) + 1
    return count * (count + 1) / 2
