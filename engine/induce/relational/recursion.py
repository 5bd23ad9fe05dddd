"""Simple recursion: start from a base case, and add the clause that gains most per literal.

While clauses are sought, a recursive literal stands for the program so far and the positive
examples. That only proposes clauses: what each gains is found by running the whole program.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from math import inf

from induce.relational.cover import Best, Fit, Frontier, fair_try
from induce.relational.space import Space
from induce.relational.tester import Clause, Program, Tester, size

_BASE_CASES = 6
_PROPOSALS = 60
_SAMPLE = 500  # of the positives that are wanted, to propose clauses from


class Recursion:
    """Offers `best` recursive programs that start from the shortest base cases in `plain`."""

    def __init__(self, plain: Space, best: Best) -> None:
        self.plain, self.best, self.tester = plain, best, plain.tester
        self._addition = cache(self._best_addition)
        self._until = inf

    def search(self, longest: int) -> None:
        tester, best = self.tester, self.best
        self._until = tester.work + fair_try(tester) / 4 if best.fits else inf
        for base in islice(self._base_cases(longest), _BASE_CASES):
            fit = run(tester, (base,))
            while fit and fit.wrong.bit_count() > best.tolerate and tester.work < self._until:
                if fit := self._extended(fit, longest):
                    best.offer(_trimmed(tester, fit))

    def _base_cases(self, longest: int) -> Iterator[Clause]:
        seen = set()
        for length in range(longest + 1):
            if length + 1 + 2 > self.best.budget:  # no room for a recursive clause
                return
            for node in Frontier(self.plain, length, self.best.tolerate).all(self.tester.positives):
                if node.covered not in seen:
                    seen.add(node.covered)
                    yield self.plain.clause(node)

    def _extended(self, fit: Fit, longest: int) -> Fit | None:
        """Return the program with the best clause added, or None if none helps in the budget."""
        errors, chosen, worth = fit.wrong.bit_count(), None, 0.0
        for length in range(1, int(min(longest, self.best.budget - size(fit.program) - 1)) + 1):
            if worth >= errors / (length + 1):
                break
            longer = self._addition(fit, length)
            if (gain := (errors - longer.wrong.bit_count()) / (length + 1)) > worth:
                chosen, worth = longer, gain
        return chosen

    def _best_addition(self, fit: Fit, length: int) -> Fit:
        tester, chosen = self.tester, fit
        wanted = fit.wrong & tester.positives
        for clause in proposals(tester, fit.program, length, wanted, self._until):
            longer = run(tester, (*fit.program, clause))
            if longer and (longer.wrong & tester.negatives).bit_count() <= self.best.tolerate:
                chosen = min(chosen, longer, key=lambda found: found.wrong.bit_count())
            if not chosen.wrong:
                break
        return chosen


def proposals(
    tester: Tester, base: Program, length: int, wanted: int, until: float = inf
) -> list[Clause]:
    """List clauses of one length that may prove some of `wanted`, the left-recursive ones last."""
    places = tester.positions(wanted).tolist()
    sample = sum(1 << place for place in places[:: len(places) // _SAMPLE + 1])
    space = Space(tester, base, ignored=tester.positives & ~sample)
    frontier = Frontier(space, length, tester.problem.tolerate or 0)
    frontier.until = until
    nodes = (node for node in frontier.all(sample) if node.length == length)
    found = map(space.clause, islice(nodes, _PROPOSALS))
    return sorted(found, key=lambda clause: [x.mode in tester.recursive for x in clause.body])


def run(tester: Tester, program: Program, until: float = inf) -> Fit | None:
    """Return how a program fits, or None if it does not end before the work reaches `until`."""
    covered = tester.entailed(program, until)
    return None if covered is None else Fit(program, covered ^ tester.positives)


def _trimmed(tester: Tester, fit: Fit) -> Fit:
    """Drop the clauses that later ones have made needless."""
    for clause in fit.program[:-1]:
        rest = tuple(c for c in fit.program if c is not clause)
        if all(tester.recurs((c,)) for c in rest):  # it would have no base case
            continue
        shorter = run(tester, rest)
        if shorter and shorter.wrong.bit_count() <= fit.wrong.bit_count():
            fit = shorter
    return fit
