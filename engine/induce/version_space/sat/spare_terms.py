"""Verdicts that follow from a `dnf` member having a term to spare.

The spare term can cover one more instance and nothing else, or split a term in two around an
instance. The solver would need nearly all the examples to find such members, so they are sought
here, for all rows at once. A row that is not flagged may still be in doubt.
"""

import numpy as np

from induce import bits
from induce.bits import Flags
from induce.domains import domains_of
from induce.domains.interval import NumericDomain
from induce.logic.coverage import MAY, MUST, Coverage, end_test
from induce.model.hypotheses import Disjunction, Hypothesis
from induce.model.rows import Rows
from induce.progress import progress
from induce.version_space.sat.guided import GuidedSolver

_TRIES = 8  # completions of a row
_SIDE_BITS = 2**40  # rows times positives times choices of sides; past it the solver is asked


def can_add(guided: GuidedSolver, member: Hypothesis, rows: Rows) -> Flags:
    """Flag the rows with a completion that `member`, which covers none, can add and still fit."""
    problem = guided.problem
    negatives = problem.examples.take(~problem.positive)
    missing = np.column_stack(
        [a.unknown(column) for a, column in zip(problem.attributes, negatives.columns, strict=True)]
    )
    # A negative needs one completion left out, and one instance more cannot take two. It has two
    # if the member covers none of several, or does not mention an attribute that it is missing.
    several = missing & np.array([attribute.size != 1 for attribute in problem.attributes])
    mentioned = {name for term in member.terms for name in term}
    free = [attribute.name not in mentioned for attribute in problem.attributes]
    touched = guided.coverage.flags(member, MAY)[~problem.positive]
    at_risk = ~several.any(axis=1) | touched & ~several[:, free].any(axis=1)
    negatives, missing = negatives.take(at_risk), missing[at_risk]
    patterns, pattern = Rows(tuple(missing.T.astype(np.int8))).distinct()

    found, random = np.zeros(len(rows), np.bool_), np.random.default_rng(0)
    left = np.arange(len(rows))
    for _ in range(_TRIES):
        instances, incomplete = _completed(guided, rows.take(left), random)
        met = np.zeros(len(left), np.bool_)
        for kind, first in enumerate(patterns):
            both = instances + negatives.take(pattern == kind)
            known = tuple(both.columns[at] for at in np.flatnonzero(~missing[first]))
            kinds = Rows(known).distinct()[1] if known else np.zeros(len(both))
            met |= np.isin(kinds[: len(left)], kinds[len(left) :])
        found[left[~met]] = True
        if not len(left := left[met & incomplete]):
            break
    # Those that meet a negative with a missing value may still leave it another completion.
    left = np.flatnonzero(~found)
    instances = _completed(guided, rows.take(left), random)[0]
    with progress("verdicts", len(left)) as advance:
        for place, row in enumerate(left.tolist()):
            cells = {at: [cell] for at, cell in enumerate(instances.cells(place))}
            term = guided.order.conjunction(guided.order.tightest(cells))
            near = guided.coverage.covered(term, MAY) & ~guided.positive
            found[row] = not guided.coverage.covered(Disjunction((*member.terms, term)), MUST, near)
            advance(1)
    return found


def can_remove(guided: GuidedSolver, member: Hypothesis, rows: Rows) -> Flags:
    """Flag the rows at which the terms that cover them can be split without losing a positive."""
    problem, coverage = guided.problem, Coverage(guided.problem, rows)
    held = [guided.coverage.flags(term, MAY) & problem.positive for term in member.terms]
    between = np.zeros(len(rows), np.bool_)  # some number in the row is no positive's
    for at, attribute in enumerate(problem.attributes):
        examples, column = problem.examples.columns[at], rows.columns[at]
        # A positive that lacks the number stays covered if its term keeps some other value.
        if attribute.numeric and all((own & ~attribute.unknown(examples)).any() for own in held):
            between |= ~attribute.unknown(column) & ~np.isin(column, examples[problem.positive])
    covering = sum(coverage.flags(term, MAY).astype(int) for term in member.terms)
    return between & (covering <= problem.language.terms - len(member.terms))


def surrounded(guided: GuidedSolver, member: Hypothesis, rows: Rows) -> tuple[Flags, Flags]:
    """Flag, of rows that `member` covers, some that are positive and some that are in doubt.

    A term that leaves out a row of numbers lies to one side of it on some attribute. If no sides,
    one for each term, hold all the positives, the row is positive. If some do, they cut a member
    of one term into a member that leaves the row out.
    """
    problem = guided.problem
    positive, doubt = np.zeros((2, len(rows)), np.bool_)
    positives = problem.examples.take(problem.positive)
    numbers = all(isinstance(domain, NumericDomain) for domain in domains_of(guided.order))
    work = len(rows) * (len(positives) + 10_000) * (2 * len(rows.columns)) ** problem.language.terms
    if not numbers or problem.tolerate or work > _SIDE_BITS:
        return positive, doubt
    missing = [bits.pack(np.isnan(column)) for column in positives.columns]
    tests = [end_test("low", True), end_test("high", True)]

    def hold(sides: list[int], left: int, count: int) -> bool:
        first = left & -left
        some = (side for side in sides if side & first)
        return not left or (
            count > 0 and any(hold(sides, left & ~side, count - 1) for side in some)
        )

    complete = np.flatnonzero(~np.isnan(rows.columns).any(axis=0))
    with progress("verdicts", len(complete)) as advance:
        for row in complete.tolist():
            sides = [
                bits.pack(test.admits(column, cell)) | unknown
                for column, cell, unknown in zip(
                    positives.columns, rows.cells(row), missing, strict=True
                )
                for test in tests
            ]
            positive[row] = not hold(sides, bits.full(len(positives)), problem.language.terms)
            doubt[row] = not positive[row] and len(member.terms) == 1 and not any(missing)
            advance(1)
    return positive, doubt


def _completed(
    guided: GuidedSolver, rows: Rows, random: "np.random.Generator"
) -> tuple[Rows, Flags]:
    """Return a random completion of each row, and flag the rows that had a missing value."""
    columns, incomplete = [], np.zeros(len(rows), np.bool_)
    for domain, column in zip(domains_of(guided.order), rows.columns, strict=True):
        missing = domain.attribute.unknown(column)
        column, incomplete = column.copy(), incomplete | missing
        column[missing] = domain.random_cells(int(missing.sum()), random)
        columns.append(column)
    return Rows(tuple(columns)), incomplete
