"""The members with the fewest conditions."""

from contextlib import suppress
from itertools import chain

from induce.errors import LimitError
from induce.model.hypotheses import Hypothesis, length
from induce.version_space.sat.encoding import Encoding
from induce.version_space.sat.guided import GuidedSolver
from induce.version_space.space import Listing


def shortest(guided: GuidedSolver, limit: int, tied: bool = False) -> Listing:
    """List members by length, each as general as it can be and none holding an earlier one.

    `complete` says that no member is shorter than the first. Past the budget, the first is only
    the shortest that was found. With `tied`, only those as short as the first are listed, and
    `complete` also says that the budget did not cut that list short.
    """

    def start(encoding: Encoding) -> Hypothesis:
        encoding.solver.solve()
        return _polished(guided, encoding, [])

    best, proven = guided.ask(start), False
    found: list[Hypothesis] = []

    def improve(encoding: Encoding) -> None:
        nonlocal best
        solver, conditions = encoding.solver, [*chain(*encoding.conditions)]
        least = _lower_bound(encoding, conditions)
        while length(best) > least and solver.solve(solver.bounded(conditions, length(best) - 1)):
            best = _polished(guided, encoding, [])

    def others(encoding: Encoding) -> None:
        solver, conditions = encoding.solver, [*chain(*encoding.conditions)]
        unlisted = solver.variable()
        found.clear()
        for size in range(length(best), length(best) + (1 if tied else 3)):
            bound = solver.bounded(conditions, size)
            while len(found) < limit and solver.solve([unlisted, *bound]):
                found.append(_polished(guided, encoding, [unlisted]))
                _block(encoding, unlisted)

    with suppress(LimitError):
        guided.ask(improve, optional=True)
        proven = not tied
        if limit > 1:
            guided.ask(others, optional=True)
        proven = True
    return Listing(guided.order.ranked(found or [best])[:limit], proven)


def _polished(guided: GuidedSolver, encoding: Encoding, assumptions: list[int]) -> Hypothesis:
    """Drop needless terms from the last model, then widen the others as far as they go."""
    solver = encoding.solver
    terms = [
        [wide for constraint in constraints for wide in constraint.wide]
        for constraints in encoding.constraints
    ]
    if encoding.problem.language.optional_terms:
        for on in encoding.on:
            held = [wide for term in terms for wide in term if solver.holds(wide)]
            others = set(held).difference(terms[encoding.on.index(on)])
            off = [-other for other in encoding.on if not solver.holds(other)]
            solver.solve([*assumptions, -on, *off, *sorted(others)])
    off = [-on for on in encoding.on if not solver.holds(on)]
    encoding.push([wide for term in terms for wide in term], assumptions + off)
    return guided.checked(encoding)


def _lower_bound(encoding: Encoding, conditions: list[int]) -> int:
    """Count disjoint sets of conditions, each of which every member needs one of."""
    unused, count = {-condition for condition in conditions}, 0
    while not encoding.solver.solve(sorted(unused)):
        unused, count = unused - encoding.solver.core(), count + 1
    return count


def _block(encoding: Encoding, unlisted: int) -> None:
    """Rule out the models that have, for each term of the last one, a term inside it."""
    solver = encoding.solver
    terms = [
        [wide for constraint in constraints for wide in constraint.wide]
        for constraints in encoding.constraints
    ]
    escapes = []
    for on, term in zip(encoding.on, terms, strict=True):
        if solver.holds(on):
            outside = [i for i, wide in enumerate(term) if not solver.holds(wide)]
            pairs = zip(encoding.on, terms, strict=True)
            beyond = [solver.some([-on, *(other[i] for i in outside)]) for on, other in pairs]
            escapes.append(solver.every(beyond))
    solver.add([-unlisted, *escapes])
