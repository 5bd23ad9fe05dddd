"""Simple recursion: start from a base case, and add the clause that gains most per literal.

While clauses are sought, a recursive literal stands for the program so far and the positive
examples. That only proposes clauses: what each gains is found by running the whole program.
"""

from collections.abc import Iterator
from itertools import islice

from induce.clauses.cover import Best, Fit, Frontier
from induce.clauses.space import Space
from induce.clauses.tester import Clause, Program, Tester, size

_BASE_CASES = 6
_PROPOSALS = 60


def recurse(plain: Space, longest: int, best: Best) -> None:
    """Offer `best` recursive programs that start from the shortest base cases in `plain`."""
    tester = plain.tester
    for base in islice(_base_cases(plain, longest, best), _BASE_CASES):
        fit = run(tester, (base,))
        while fit and fit.wrong.bit_count() > best.tolerate:
            fit = _extended(tester, fit, longest, best)
            if fit:
                best.offer(_trimmed(tester, fit))


def proposals(tester: Tester, base: Program, length: int, wanted: int) -> list[Clause]:
    """List clauses of one length that may prove some of `wanted`, the left-recursive ones last."""
    space = Space(tester, base)
    nodes = Frontier(space, length, tester.problem.tolerate).all(wanted)
    found = map(space.clause, islice((n for n in nodes if n.length == length), _PROPOSALS))
    return sorted(found, key=lambda clause: [x.mode in tester.recursive for x in clause.body])


def _base_cases(plain: Space, longest: int, best: Best) -> Iterator[Clause]:
    seen = set()
    for length in range(longest + 1):
        if length + 1 + 3 > best.budget:  # a recursive clause that does anything has three literals
            return
        for node in Frontier(plain, length, best.tolerate).all(plain.tester.positives):
            if node.covered not in seen:
                seen.add(node.covered)
                yield plain.clause(node)


def _extended(tester: Tester, fit: Fit, longest: int, best: Best) -> Fit | None:
    """Return the program with the best clause added, or None if none helps within the budget."""
    longest = int(min(longest, best.budget - size(fit.program) - 1))
    errors, chosen, worth = fit.wrong.bit_count(), None, 0.0
    for length in range(1, longest + 1):
        if worth >= errors / (length + 1):
            break
        for clause in proposals(tester, fit.program, length, fit.wrong & tester.positives):
            longer = run(tester, (*fit.program, clause))
            if longer and (longer.wrong & tester.negatives).bit_count() <= best.tolerate:
                gain = (errors - longer.wrong.bit_count()) / (length + 1)
                if gain > worth:
                    chosen, worth = longer, gain
    return chosen


def _trimmed(tester: Tester, fit: Fit) -> Fit:
    """Drop the clauses that later ones have made needless."""
    for clause in fit.program[:-1]:
        shorter = run(tester, tuple(c for c in fit.program if c is not clause))
        if shorter and shorter.wrong.bit_count() <= fit.wrong.bit_count():
            fit = shorter
    return fit


def run(tester: Tester, program: Program) -> Fit | None:
    """Return how a program fits, or None if it does not end."""
    covered = tester.entailed(program)
    return None if covered is None else Fit(program, covered ^ tester.positives)
