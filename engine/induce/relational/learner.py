"""Learns a logic program from atoms: shortest clauses first, the best so far always at hand."""

from itertools import islice

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.relational import RelationalProblem
from induce.progress import progress
from induce.relational.bottom import twins
from induce.relational.cover import Best, Fit, Frontier, cover, fair_try
from induce.relational.recursion import Recursion, proposals, run
from induce.relational.result import LearnedProgram
from induce.relational.space import Space
from induce.relational.tester import Clause, Stopped, Tester, longest_body

_RIVALS = 50  # looked at for each clause


def clauses(problem: RelationalProblem, time_limit: float | None = None) -> LearnedProgram:
    """Return the shortest program found that, with the background, explains the examples.

    Ctrl-C, `time_limit` (in seconds) and the limit on work end the search early; the result then
    holds the best program so far and says so in `interrupted`.
    """
    if time_limit is not None and not time_limit > 0:
        raise InduceError(f"the time limit is a number of seconds above 0, not `{time_limit}`")
    tester = Tester(problem, time_limit)
    result, best = LearnedProgram(tester), Best(tester, problem.tolerate or 0)
    queries = tester.read(problem.query_atoms)  # a mistake in one should not wait for the search
    try:
        with progress("testing clauses") as tester.advance:
            space = Space(tester)
            result.shortest = _search(space, best)
            if not best.fits:
                result.twins = twins(tester, best.fit.wrong & tester.positives)
                _approach(space, best)
            if best.fits:
                result.rivals = [_rivals(space, best.fit, c) for c in best.fit.program]
    except KeyboardInterrupt:
        result.interrupted, result.stopped_by = 130, "Ctrl-C"
    except Stopped as reason:
        result.interrupted, result.stopped_by = LimitError.exit_status, str(reason)
    result.settle(best.fit, queries)
    return result


def _search(space: Space, best: Best) -> bool:
    """Search, and return whether the best program is known to be a shortest one.

    Unless one search settles the matter quickly, ever longer clauses are allowed, so that a
    higher `max` first finds what a lower one would.
    """
    tester, most, exhaustive = space.tester, longest_body(space.tester.problem), True
    if not tester.recursive and cover(space, most, best, best.tolerate, fair_try(tester)):
        return best.fits
    recursion = Recursion(space, best)
    for longest in range(most + 1):
        if longest + 1 > best.budget:
            break
        if tester.recursive and longest > 1:
            recursion.search(longest)
        exhaustive = cover(space, longest, best, best.tolerate)
        if best.tolerate and not best.fits:  # spend the whole tolerance on positives instead
            cover(space, longest, best, 0)
        if space.depth <= longest and not (tester.recursive or best.fits):
            break
    return exhaustive and best.fits and not tester.recursive


def _approach(space: Space, best: Best) -> None:
    """Look for a program that nearly fits, by doubling the tolerance.

    A few wrong labels among the negatives rule out every clause of the true program.
    """
    tester, tolerate = space.tester, best.tolerate + 1
    while tolerate < best.fit.wrong.bit_count():
        loose = Best(tester, tolerate)
        until = min(tester.work + fair_try(tester) / 8, 0.8 * limits.CLAUSE_WORK)
        cover(space, longest_body(tester.problem), loose, tolerate, until)
        best.offer(loose.fit)
        tolerate *= 2


def _rivals(space: Space, fit: Fit, clause: Clause) -> list[Clause]:
    """Return the other clauses of the same length that would do as well in a clause's place."""
    tester, length, errors = space.tester, len(clause.body), fit.wrong.bit_count()
    others = tuple(c for c in fit.program if c is not clause)
    if tester.recurs(fit.program):
        until = tester.work + fair_try(tester) / 20
        found = [
            rival
            for rival in proposals(tester, others, length, tester.positives, until)
            if rival != clause
            and (whole := run(tester, (*others, rival), until))
            and whole.wrong.bit_count() <= errors
        ]
    else:
        covered = 0
        for other in others:
            covered |= space.covered[other]
        wanted = tester.positives & ~covered
        least = max(1, wanted.bit_count() - errors) / (length + 1)
        nodes = (
            node
            for node in Frontier(space, length, errors).all(wanted, least)
            if node.length == length
            and ((covered | node.covered) ^ tester.positives).bit_count() <= errors
        )
        found = list(map(space.clause, islice(nodes, _RIVALS)))
    found = [clause, *(rival for rival in found if rival != clause)]
    if len(found) == 1:
        return []
    kept = tester.background.run("clauses_order", "distinct_clauses", list(map(tester.term, found)))
    return [found[position] for position in kept[1:]]
