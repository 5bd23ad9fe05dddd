"""The learner `best-fit`: the conjunction with the fewest errors, and then the fewest conditions.

This is the maximum box problem (Eckstein and others, 2002). A greedy search gives a good start,
and branch and bound then proves it best or finds a better one.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.budget import Budget
from induce.errors import InduceError
from induce.learners.chosen import SingleHypothesis
from induce.logic.coverage import Coverage
from induce.model.hypotheses import ANYTHING, NOTHING, Hypothesis, length
from induce.model.problem import Problem
from induce.rules.chains import Ladder, Ladders
from induce.rules.single import greedy_conjunctions

Cost = tuple[int, int]  # errors, conditions


def best_fit(problem: Problem) -> SingleHypothesis:
    """Return a hypothesis of least cost or, past the work budget, the best found and its gap."""
    if not problem.language.single:
        raise InduceError(
            f"`best-fit` finds one conjunction, and cannot learn in `language {problem.language}`",
            help="use the learner `rules`, which finds a list of conjunctions",
        )
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)

    def cost(hypothesis: Hypothesis) -> Cost:
        return coverage.misclassified(hypothesis, positive).bit_count(), length(hypothesis)

    trivial: list[Hypothesis] = [NOTHING, ANYTHING]
    best = min(trivial, key=cost)
    if cost(best) == (0, 0):
        return SingleHypothesis(problem, (best,), "best fit", exact=True, gap=0)
    with Budget().shown("best fit") as budget:
        ladders = Ladders(problem, budget)
        budget.allow(limits.BEST_FIT_STEPS, until=30)
        best = min(best, *map(ladders.canonical, greedy_conjunctions(problem, budget)), key=cost)
        budget.allow(limits.BEST_FIT_STEPS, until=100)
        search = _Search(ladders, cost(best))
        bound = search.run()
    if search.steps is not None:
        best = ladders.conjunction(search.plainest(search.steps))
    gap = search.best[0] - bound[0]
    return SingleHypothesis(problem, (best,), "best fit", exact=bound == search.best, gap=gap)


Steps = tuple[tuple[Ladder, int], ...]


class _Node(NamedTuple):
    """The conjunctions that take `steps`, and may go on from `low` to `high` on `free` ladders."""

    steps: Steps
    positives: int  # those that `steps` cover
    negatives: int
    free: list[tuple[Ladder, int, int]]
    stuck: int  # a number of negatives that all these conjunctions cover


class _Search:
    """Best-first branch and bound. `steps` spell the best conjunction, once one beats `best`."""

    def __init__(self, ladders: Ladders, best: Cost) -> None:
        self.ladders, self.budget, self.best = ladders, ladders.budget, best
        self.most = ladders.problem.language.max
        self.steps: Steps | None = None

    def run(self) -> Cost:
        """Search until the work is spent, and return a cost that no conjunction is below."""
        ladders, order = self.ladders, count(0, -1)
        free = [(ladder, 0, ladder.height) for ladder in ladders]
        root = _Node((), ladders.positives.everything, ladders.negatives.everything, free, 0)
        heap = [((0, 0), next(order), root)]
        while heap and heap[0][0] < self.best:
            bound, _, node = heapq.heappop(heap)
            children = list(self._children(node))
            if self.budget.exhausted:
                return min(bound, self.best)
            for own, child in children:
                heapq.heappush(heap, (max(bound, own), next(order), child))
        return self.best

    def plainest(self, steps: Steps) -> Steps:
        """Leave out the ends and the excluded values that save no error."""
        kept = dict(steps)
        for ladder in list(kept):
            positives, negatives = (
                self.ladders.positives.everything,
                self.ladders.negatives.everything,
            )
            for other, step in kept.items():
                if other is not ladder:
                    positives &= other[step].positives
                    negatives &= other[step].negatives
            if self._lost(positives) + negatives.bit_count() <= self.best[0]:
                del kept[ladder]
        return tuple(kept.items())

    def _lost(self, positives: int) -> int:
        return len(self.ladders.positives.rows) - positives.bit_count()

    def _children(self, node: _Node) -> Iterator[tuple[Cost, _Node]]:
        """Score a node's loosest conjunction, and split the rest in two if they may be better."""
        steps, positives, negatives, _, _ = node
        used = {ladder.position for ladder, _ in steps}
        lost, covered = self._lost(positives), negatives.bit_count()
        if (lost + covered, len(used)) < self.best:
            self.best, self.steps = (lost + covered, len(used)), steps
        self.budget.spend(30_000)
        free = list(self._narrowed(node, used))
        if not free:
            return

        # Going up a ladder loses at least the positives that its next step loses, and sheds at most
        # the negatives that its highest step sheds.
        losses = [self._lost(positives & ladder[low + 1].positives) for ladder, low, _ in free]
        least, stuck = lost + covered, negatives
        for loss, (ladder, _, high) in sorted(zip(losses, free, strict=True), key=lambda x: x[0]):
            stuck &= ladder[high].negatives
            least = min(least, loss + stuck.bit_count())
        shed = [
            covered - (negatives & ladder[high].negatives).bit_count() for ladder, _, high in free
        ]
        if self.most is not None:
            by_attribute: Counter[int] = Counter()
            for (ladder, _, _), amount in zip(free, shed, strict=True):
                by_attribute[ladder.position] += amount
            reach = sum(by_attribute.pop(position, 0) for position in used)
            reach += sum(amount for _, amount in by_attribute.most_common(self.most - len(used)))
            least = max(least, min(losses) + covered - reach)
        bound = least, len(used) + all(ladder.position not in used for ladder, _, _ in free)
        if bound >= self.best:
            return

        ladder, low, high = free.pop(int(np.argmax(shed)))
        middle, count = (low + high + 1) // 2, stuck.bit_count()
        yield bound, node._replace(free=[*free, (ladder, low, middle - 1)], stuck=count)
        steps, rung = (*steps, (ladder, middle)), ladder[middle]
        if self.ladders.satisfiable(steps, ladder.position):
            positives, negatives = positives & rung.positives, negatives & rung.negatives
            bound = max(bound, (self._lost(positives) + count, len(used | {ladder.position})))
            yield bound, _Node(steps, positives, negatives, [*free, (ladder, middle, high)], count)

    def _narrowed(self, node: _Node, used: set[int]) -> Iterator[tuple[Ladder, int, int]]:
        """Yield what is left of each ladder without the steps that lose too many positives."""
        for ladder, low, high in node.free:
            conditions = len(used) + (ladder.position not in used)
            if self.budget.exhausted or (self.most is not None and conditions > self.most):
                continue
            allowed = self.best[0] - node.stuck - (conditions >= self.best[1])
            fits, trial = low, high
            while fits < high:
                self.budget.spend(4 * self.ladders.step)
                if self._lost(node.positives & ladder[trial].positives) <= allowed:
                    fits = trial
                else:
                    high = trial - 1
                trial = (fits + high + 1) // 2
            if high > low and node.negatives & ladder[high].negatives != node.negatives:
                self.budget.spend(6 * self.ladders.step)
                yield ladder, low, high
