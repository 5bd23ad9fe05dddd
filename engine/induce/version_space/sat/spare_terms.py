"""Doubt that follows from a `dnf` member having a term to spare.

The spare term can cover one more instance and nothing else, or split a term in two around an
instance. The solver would need nearly all the examples to find such members, so they are sought
here, for all rows at once. A row that is not flagged may still be in doubt.
"""

import numpy as np

from induce.bits import Flags
from induce.domains import domains_of
from induce.domains.interval import NumericDomain
from induce.logic.coverage import MAY, MUST, Coverage
from induce.model.hypotheses import Disjunction, Hypothesis
from induce.model.rows import Rows
from induce.progress import progress
from induce.version_space.sat.guided import GuidedSolver

_TRIES = 8  # completions of a row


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
    between = np.zeros(len(rows), np.bool_)  # some number in the row is no positive's
    for at, attribute in enumerate(problem.attributes):
        positives, column = problem.examples.columns[at][problem.positive], rows.columns[at]
        if attribute.numeric and not attribute.unknown(positives).any():
            between |= ~attribute.unknown(column) & ~np.isin(column, positives)
    covering = sum(coverage.flags(term, MAY).astype(int) for term in member.terms)
    return between & (covering <= problem.language.terms - len(member.terms))


def _completed(
    guided: GuidedSolver, rows: Rows, random: "np.random.Generator"
) -> tuple[Rows, Flags]:
    """Return a random completion of each row, and flag the rows that had a missing value."""
    columns, incomplete = [], np.zeros(len(rows), np.bool_)
    for domain, column in zip(domains_of(guided.order), rows.columns, strict=True):
        missing = domain.attribute.unknown(column)
        column, incomplete = column.copy(), incomplete | missing
        if not isinstance(domain, NumericDomain):
            column[missing] = random.integers(domain.attribute.cardinality, size=missing.sum())
        elif missing.any():
            scale, share = domain.scale, random.random(missing.sum())
            numbers = np.clip(scale.low * (1 - share) + scale.high * share, scale.low, scale.high)
            column[missing] = numbers.round() if scale.whole else numbers
        columns.append(column)
    return Rows(tuple(columns)), incomplete
