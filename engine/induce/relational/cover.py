"""Covers the positive examples with as few literals as possible, by branch and bound.

A clause's *worth* is the number of uncovered positives that it covers, per literal. If `n`
positives are to be covered with `k` literals, some clause is worth at least `n / k`. So clauses
are found best first, and the search never descends to those that cannot reach that worth.
"""

from collections.abc import Iterator
from heapq import heappop, heappush, nsmallest
from itertools import accumulate
from math import inf
from operator import or_
from typing import NamedTuple

from induce.relational.space import Node, Space
from induce.relational.tester import Program, Stopped, Tester, size

_USE, _REFINE = 0, 1
_SALVAGED = 300


class Fit(NamedTuple):
    """A program and the examples that it gets wrong."""

    program: Program
    wrong: int


class Best:
    """The best program so far: within the tolerance, then short, then right."""

    def __init__(self, tester: Tester, tolerate: int) -> None:
        self.tester, self.tolerate = tester, tolerate
        self.fit = Fit((), tester.positives)

    @property
    def fits(self) -> bool:
        return self.fit.wrong.bit_count() <= self.tolerate

    @property
    def budget(self) -> float:
        """The most literals that a better program can have."""
        return size(self.fit.program) - (not self.fit.wrong) if self.fits else inf

    def offer(self, fit: Fit) -> None:
        self.fit = min(self.fit, fit, key=self._rank)

    def _rank(self, fit: Fit) -> tuple[int, int, int]:
        errors = fit.wrong.bit_count()
        return max(0, errors - self.tolerate), size(fit.program), errors


class Frontier:
    """Yields clauses of at most `longest` body literals, the best first.

    A clause's worth only falls as examples get covered, so one frontier serves a whole program.
    """

    def __init__(self, space: Space, longest: int, allowed: int) -> None:
        self.space, self.longest, self.allowed = space, longest, allowed
        self.until = inf  # the amount of work at which to give up
        self._heap: list[tuple[float, int, int, int, Node]] = []
        self._push(space.roots, space.tester.positives)

    def copy(self) -> "Frontier":
        other = Frontier.__new__(Frontier)
        other.__dict__.update(self.__dict__, _heap=self._heap.copy())
        self.space.tester.spend(len(self._heap) // 50)
        return other

    def pop(self, wanted: int, least: float = 0, accused: int = 0) -> Node | None:
        """Return the next clause that is worth `least`, and covers few enough negatives.

        `wanted` holds the uncovered positives, and `accused` the negatives covered already.
        """
        heap, tester = self._heap, self.space.tester
        while heap and -heap[0][0] >= least and tester.work <= self.until:
            old, kind, false, number, node = heappop(heap)
            tester.spend(3)
            length = self.space.reach(node) if kind == _REFINE else node.length
            worth = (node.covered & wanted).bit_count() / (length + 1)
            if length > self.longest:
                continue
            if worth < -old:
                if worth:
                    heappush(heap, (-worth, kind, false, number, node))
            elif kind == _REFINE:
                self._push(self.space.children(node), wanted)
            elif (node.covered & tester.negatives | accused).bit_count() <= self.allowed:
                return node
        return None

    def all(self, wanted: int, least: float = 0) -> Iterator[Node]:
        while node := self.pop(wanted, least):
            yield node

    def usable(self) -> list[Node]:
        """List the best of the clauses that have been found and not yet yielded."""
        return [entry[-1] for entry in nsmallest(_SALVAGED, (e for e in self._heap if not e[1]))]

    def _push(self, nodes: list[Node], wanted: int) -> None:
        space, negatives = self.space, self.space.tester.negatives
        space.tester.spend(len(nodes))
        for node in nodes:
            if gain := (node.covered & wanted).bit_count():
                false = (node.covered & negatives).bit_count()
                usable = false <= self.allowed and space.complete(node)
                if usable:
                    heappush(
                        self._heap, (-gain / (node.length + 1), _USE, false, node.number, node)
                    )
                if node.length < self.longest and (false or not usable):
                    worth = gain / (node.length + 2)
                    heappush(self._heap, (-worth, _REFINE, 0, node.number, node))


class _Branch(NamedTuple):
    frontier: Frontier
    program: Program
    wanted: int
    accused: int


def fair_try(tester: Tester) -> int:
    """Return the work to spend on a search that may not be needed."""
    return 1_000_000 + 4_000 * len(tester.atoms)


def cover(space: Space, longest: int, best: Best, allowed: int, until: float = inf) -> bool:
    """Offer `best` programs without recursion that cover at most `allowed` negatives.

    The first is the greedy one, and the rest get a fair try. The search also ends once the work
    has reached `until`. Return whether it has seen all that could be better.
    """
    branches = [_Branch(Frontier(space, longest, allowed), (), space.tester.positives, 0)]
    try:
        return _explore(branches, best, until)
    except (Stopped, KeyboardInterrupt):
        for branch in branches[-1:]:
            _salvage(branch, best)
        raise


def _explore(branches: list[_Branch], best: Best, until: float) -> bool:
    space, allowed, tester = branches[0].frontier.space, branches[0].frontier.allowed, best.tester
    while branches:
        frontier, program, wanted, accused = branches[-1]
        frontier.until = until
        needed = wanted.bit_count() + accused.bit_count() - best.tolerate
        left = best.budget - size(program)
        node = frontier.pop(wanted, needed / left, accused) if needed > 0 and left > 0 else None
        if tester.work > until:
            _salvage(branches[-1], best)
            return False
        if node is None:
            branches.pop()
            if not best.fits and not allowed:  # what is left, no clause covers
                return True
            until = min(until, tester.work + fair_try(tester))
        elif node.length < left:
            program = (*program, space.clause(node))
            wanted, accused = wanted & ~node.covered, accused | node.covered & tester.negatives
            best.offer(_fit(space, program))
            branches.append(_Branch(frontier.copy(), program, wanted, accused))
    return True


def _fit(space: Space, program: Program) -> Fit:
    """Return how a program fits, without the clauses that the others have made needless."""
    positives, kept, covered = space.tester.positives, [], 0
    later = list(accumulate((space.covered[c] for c in reversed(program)), or_, initial=0))
    for clause, rest in zip(program, later[-2::-1], strict=True):
        if space.covered[clause] & positives & ~(covered | rest):
            kept.append(clause)
            covered |= space.covered[clause]
    return Fit(tuple(kept), covered ^ positives)


def _salvage(branch: _Branch, best: Best) -> None:
    """Finish a program with the clauses at hand, though better ones may lie deeper."""
    frontier, program, wanted, accused = branch
    nodes, negatives = frontier.usable(), best.tester.negatives

    def worth(node: Node) -> float:
        allowed = (accused | node.covered & negatives).bit_count() <= frontier.allowed
        return allowed * (node.covered & wanted).bit_count() / (node.length + 1)

    while nodes and worth(node := max(nodes, key=worth)):
        program = (*program, frontier.space.clause(node))
        wanted, accused = wanted & ~node.covered, accused | node.covered & negatives
    best.offer(_fit(frontier.space, program))
