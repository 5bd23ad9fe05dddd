"""The learner `best-fit`: the conjunctions with the fewest errors, and then the fewest conditions.

This is the maximum box problem (Eckstein and others, 2002). A greedy search gives a good start,
and branch and bound then proves it best or finds a better one, and goes on to those that tie.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.budget import Budget
from induce.errors import InduceError
from induce.logic.coverage import MUST
from induce.model.hypotheses import ANYTHING, NOTHING, Hypothesis
from induce.model.problem import Problem
from induce.rules.best_fit_result import BestFit
from induce.rules.chains import Chain, Chains
from induce.rules.greedy import greedy_conjunctions

Cost = tuple[int, int]  # errors, conditions
Steps = tuple[tuple[Chain, int], ...]
# Conjunctions count as one if they have the same attributes, positives and negatives.
Effect = tuple[frozenset[int], int, int]


def best_fit(problem: Problem) -> BestFit:
    """Return the hypotheses of least cost or, past the work budget, the best found and the gap."""
    if not problem.language.single:
        raise InduceError(
            f"`best-fit` finds one conjunction, and cannot learn in `language {problem.language}`",
            help="use the learner `rules`, which finds a list of conjunctions",
        )
    with Budget().shown("best fit") as budget:
        chains = Chains(problem, budget)
        search = _BranchAndBound(chains)
        search.offer(NOTHING)
        search.offer(ANYTHING)
        bound, all_ties = search.best, True
        if search.best > (0, 0):
            budget.allow(limits.BEST_FIT_STEPS, until=30)
            for start in greedy_conjunctions(problem, budget):
                named = ((problem.positions[a.name], c) for a, c in start.conditions)
                search.offer(chains.conjunction(named))
            budget.allow(limits.BEST_FIT_STEPS, until=90)
            bound = search.prove()
            proved = not budget.exhausted
            budget.allow(limits.BEST_FIT_TIE_STEPS, until=100)
            all_ties = proved and search.find_ties()
    gap = float(f"{(search.best[0] - bound[0]) * chains.unit:.14g}")
    exact = bound == search.best
    return BestFit(problem, search.hypotheses(), exact, gap if gap % 1 else int(gap), all_ties)


class _Node(NamedTuple):
    """The conjunctions that take `steps`, and may go on from `low` to `high` on `free` chains."""

    steps: Steps
    positives: int  # those that `steps` cover
    negatives: int
    free: list[tuple[Chain, int, int]]
    unavoidable: int  # the weight of some negatives that all these conjunctions cover


class _BranchAndBound:
    """A best-first search. `found` has the conjunctions so far whose cost is `best`."""

    def __init__(self, chains: Chains) -> None:
        self.chains, self.budget, self.most = chains, chains.budget, chains.problem.language.max
        self.best: Cost = (chains.positives.total, 0)
        self.found: dict[Effect, Hypothesis | Steps] = {}
        self._heap: list[tuple[Cost, int, _Node]] = []
        self._newest_first = count(0, -1)

    def offer(self, hypothesis: Hypothesis) -> None:
        chains = self.chains
        used = frozenset(chains.problem.positions[name] for t in hypothesis.terms for name in t)
        positives = chains.positives.covered(hypothesis, MUST)
        self._keep((used, positives, chains.negatives.covered(hypothesis, MUST)), hypothesis)

    def prove(self) -> Cost:
        """Search until `best` is proved or the work is spent. No cost is below the one returned."""
        chains = self.chains
        free = [(chain, 0, len(chain.constraints)) for chain in chains]
        root = _Node((), chains.positives.everything, chains.negatives.everything, free, 0)
        self._heap = [((0, 0), next(self._newest_first), root)]
        while self._heap and (bound := self._heap[0][0]) < self.best:
            self._expand()
            if self.budget.exhausted:
                return min(bound, self.best)
        return self.best

    def find_ties(self) -> bool:
        """Go on through the nodes that may equal `best`, and say whether all were searched."""
        while self._heap and self._heap[0][0] == self.best:
            self._expand()
            if self.budget.exhausted or len(self.found) > limits.BEST_FIT_TIES:
                return False
        return len(self.found) <= limits.BEST_FIT_TIES

    def hypotheses(self) -> tuple[Hypothesis, ...]:
        """Return what was found, in the order of the attributes."""
        found = [*self.found.values()][: limits.BEST_FIT_TIES]
        spelled = [each if isinstance(each, Hypothesis) else self._plainest(each) for each in found]
        return tuple(sorted(self.chains.order.ranked(spelled), key=lambda h: h is not NOTHING))

    def _keep(self, effect: Effect, conjunction: Hypothesis | Steps) -> None:
        used, positives, negatives = effect
        cost = self.chains.errors(positives, negatives), len(used)
        if cost < self.best:
            self.best, self.found = cost, {}
        if cost == self.best:
            self.found.setdefault(effect, conjunction)

    def _plainest(self, steps: Steps) -> Hypothesis:
        """Spell a conjunction without the ends and the excluded values that change nothing."""

        def covered(steps: Steps) -> tuple[int, int]:
            positives, negatives = chains.positives.everything, chains.negatives.everything
            for chain, step in steps:
                positives, negatives = positives & chain[step][0], negatives & chain[step][1]
            return positives, negatives

        chains = self.chains
        rows = covered(steps)
        for tried in steps:
            if covered(rest := tuple(step for step in steps if step is not tried)) == rows:
                steps = rest
        return chains.conjunction((c.position, c.constraints[step - 1]) for c, step in steps)

    def _expand(self) -> None:
        bound, _, node = heapq.heappop(self._heap)
        for own, child in self._children(node):
            heapq.heappush(self._heap, (max(bound, own), next(self._newest_first), child))

    def _children(self, node: _Node) -> Iterator[tuple[Cost, _Node]]:
        """Score a node's loosest conjunction, and split the rest in two if they may be as good."""
        steps, positives, negatives, _, _ = node
        lost, weigh = self.chains.lost, self.chains.negatives.weigh
        used = frozenset(chain.position for chain, _ in steps)
        self._keep((used, positives, negatives), steps)
        self.budget.spend(30_000)
        free = list(self._narrowed(node, used))
        if not free:
            return

        # Going on along a chain loses at least the positives that its next step loses, and sheds
        # at most the negatives that its last step sheds.
        covered, remaining = weigh(negatives), negatives
        losses = [lost(positives & chain[low + 1][0]) for chain, low, _ in free]
        least = min(losses) + covered
        for loss, (chain, _, high) in sorted(zip(losses, free, strict=True), key=lambda x: x[0]):
            remaining &= chain[high][1]
            least = min(least, loss + weigh(remaining))
        shed = [covered - weigh(negatives & chain[high][1]) for chain, _, high in free]
        if self.most is not None:
            by_attribute: Counter[int] = Counter()
            for (chain, _, _), amount in zip(free, shed, strict=True):
                by_attribute[chain.position] += amount
            reach = sum(by_attribute.pop(position, 0) for position in used)
            reach += sum(amount for _, amount in by_attribute.most_common(self.most - len(used)))
            least = max(least, min(losses) + covered - reach)
        bound = least, len(used) + all(chain.position not in used for chain, _, _ in free)
        if bound > self.best:
            return

        chain, low, high = free.pop(int(np.argmax(shed)))
        middle, unavoidable = (low + high + 1) // 2, weigh(remaining)
        yield bound, node._replace(free=[*free, (chain, low, middle - 1)], unavoidable=unavoidable)
        positives, negatives = positives & chain[middle][0], negatives & chain[middle][1]
        bound = max(bound, (lost(positives) + unavoidable, len(used | {chain.position})))
        steps, free = (*steps, (chain, middle)), [*free, (chain, middle, high)]
        yield bound, _Node(steps, positives, negatives, free, unavoidable)

    def _narrowed(self, node: _Node, used: frozenset[int]) -> Iterator[tuple[Chain, int, int]]:
        """Yield what is left of each chain without the steps that lose too many positives."""
        for chain, low, high in node.free:
            conditions = len(used) + (chain.position not in used)
            if self.budget.exhausted or (self.most is not None and conditions > self.most):
                continue
            allowed = self.best[0] - node.unavoidable - (conditions > self.best[1])
            fits, trial = low, high
            while fits < high:
                self.budget.spend(4 * self.chains.step)
                if self.chains.lost(node.positives & chain[trial][0]) <= allowed:
                    fits = trial
                else:
                    high = trial - 1
                trial = (fits + high + 1) // 2
            if high > low and node.negatives & chain[high][1] != node.negatives:
                self.budget.spend(6 * self.chains.step)
                yield chain, low, high
