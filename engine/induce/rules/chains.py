"""The conjunctions of a language, as choices of one step on each of several constraint chains.

A chain is a run of ever tighter constraints on one attribute (`Domain.specializations`): one end
of an interval, or a single value, group or excluded value. Step 0 asks nothing.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from induce import bits
from induce.budget import Budget
from induce.domains import domains_of
from induce.logic.coverage import MUST, Coverage
from induce.logic.order import Order
from induce.model.hypotheses import Conjunction, Constraint
from induce.model.problem import Problem

Tallies = tuple[int, int]  # the positives and the negatives that a constraint admits


class Chain(dict[int, Tallies]):
    """Its steps, from 1 to the number of its constraints, are worked out when first used."""

    def __init__(self, owner: "Chains", position: int, constraints: Sequence[Constraint]) -> None:
        self.owner, self.position, self.constraints = owner, position, constraints

    def __missing__(self, step: int) -> Tallies:
        self[step] = rows = self.owner.admitted(self.position, self.constraints[step - 1])
        return rows


class Side(Coverage):
    """The positive examples or the negative ones. `weigh` totals a set of them, in `unit`s."""

    def __init__(self, problem: Problem, unit: float) -> None:
        super().__init__(problem, problem.examples)
        self.weigh: Callable[[int], int] = int.bit_count
        if problem.weights is not None:
            weights = np.rint(problem.weights / unit).astype(np.int64)
            self.weigh = lambda rows: int(weights @ bits.unpack(rows, len(weights)))
        self.total = self.weigh(self.everything)


class Chains:
    """All the chains of a problem with one concept. A missing value fails every constraint."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget, self.order = problem, budget, Order(problem)
        self.domains, self.unit = domains_of(self.order), 1.0
        self.step = 400 + len(problem.labels) // 32  # the work of one operation on a set of rows
        if problem.weights is not None:
            # Whole units make sums exact, so that 0.1 + 0.2 ties with 0.3.
            self.unit = 10.0 ** (math.floor(math.log10(problem.weights.sum() or 1)) - 14)
            self.step = 1_500 + len(problem.labels) // 2
        self.positives = Side(problem.take(problem.positive), self.unit)
        self.negatives = Side(problem.take(~problem.positive), self.unit)

    def __iter__(self) -> Iterator[Chain]:
        for domain in self.domains:
            self.budget.spend(20_000 * len(domain.attribute.values) + 10 * len(self.problem.labels))
            if not self.budget.exhausted:
                yield from (Chain(self, domain.position, run) for run in domain.specializations())

    def admitted(self, position: int, constraint: Constraint) -> Tallies:
        values = len(self.problem.attributes[position].values)
        self.budget.spend(30_000 + 2 * len(self.problem.labels) + values)
        positives = self.positives.admitted(position, constraint, MUST)
        return positives, self.negatives.admitted(position, constraint, MUST)

    def errors(self, positives: int, negatives: int) -> int:
        """Weigh the errors of a conjunction that covers just these examples."""
        return self.lost(positives) + self.negatives.weigh(negatives)

    def lost(self, positives: int) -> int:
        """Weigh the positives that are not among these."""
        return self.positives.total - self.positives.weigh(positives)

    def conjunction(self, constraints: Iterable[tuple[int, Constraint]]) -> Conjunction:
        """Join constraints, each with its attribute's position, as the language spells them."""
        chosen: dict[int, list[Constraint]] = {}
        for position, constraint in constraints:
            chosen.setdefault(position, []).append(constraint)
        each = ((self.domains[position], some) for position, some in chosen.items())
        return self.order.conjunction({d.position: d.canonical(d.meet(some)) for d, some in each})
