"""Instances that could be asked about, and a search for those that split a space evenly."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np

from induce.domains import domain_of, domains_of
from induce.domains.base import Floats
from induce.domains.interval import NumericDomain
from induce.domains.scale import Scale, nearest
from induce.model.hypotheses import Range
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.space import Space, allowed

Candidate = tuple[float, ...]

_ALL = 20_000  # instances, up to which every one is tried
_VALUES = 64  # of one attribute, at a time
_ROUNDS = 12
_NEAR = 500_000  # instances tried in a round, times their attributes


def evenness(shares: Floats) -> Floats:
    """Return the share of members that the less lucky answer would remove."""
    return np.nan_to_num(np.minimum(shares, 1 - shares)).round(12)


def explore(space: Space, wanted: Callable[[Rows], Rows]) -> tuple[Rows, Floats]:
    """Return instances with their votes: all of them if few, else those met on a climb to 1/2.

    `wanted` narrows rows down to those that may be asked.
    """
    problem, choices = space.problem, askable(space)

    def scored(instances: Sequence[Candidate]) -> tuple[Rows, Floats]:
        rows = wanted(allowed(problem, instances))
        return rows, space.ranking_votes(rows) if len(rows) else np.zeros(0)

    if math.prod(map(len, choices)) <= _ALL:
        return scored([*product(*choices)])
    random = np.random.default_rng(0)
    seen = dict.fromkeys([*_positives(problem, choices), *drawn(choices, 20, random)])
    rows, shares = scored([*seen])
    expanded: set[int] = set()
    for _ in range(_ROUNDS):
        # A vote of 1 is a better start than a vote of 0, which gives no direction.
        ranking = np.lexsort((-np.nan_to_num(shares), -evenness(shares)))
        best = next((int(row) for row in ranking if row not in expanded), None)
        if best is None or abs(shares[ranking[0]] - 0.5) < 0.002:
            break
        expanded.add(best)
        start = rows.cells(best)[: len(choices)]
        near = [
            (*start[:at], cell, *start[at + 1 :])
            for at in random.permutation(len(choices))[
                : 1 + _NEAR // sum(map(len, choices))
            ].tolist()
            for cell in choices[at]
        ]
        more, their_shares = scored([instance for instance in near if instance not in seen])
        seen |= dict.fromkeys(near)
        rows, shares = rows + more, np.append(shares, their_shares)
    return rows, shares


def drawn(choices: list[list[float]], count: int, random: np.random.Generator) -> list[Candidate]:
    return [*zip(*(random.choice(cells, count).tolist() for cells in choices), strict=True)]


def askable(space: Space) -> list[list[float]]:
    """Return, for each column, the cells worth asking about. The unseen value is never one."""
    problem, choices = space.problem, []

    @cache
    def intervals() -> dict[str, list[Range]]:
        found: dict[str, list[Range]] = defaultdict(list)
        for member in space.boundary("specific", 3)[0] + space.boundary("general", 3)[0]:
            for attribute, span in (each for term in member.terms for each in term.conditions):
                found[attribute.name] += [span] if isinstance(span, Range) else []
        return found

    for at, attribute in enumerate(problem.given):
        if isinstance(domain := domain_of(space.order, at), NumericDomain):
            choices.append(_numbers(problem, at, domain.scale, intervals))
        else:
            used = problem.examples.columns[at][problem.positive].tolist()[:_VALUES]
            cells = dict.fromkeys([*used, *range(min(len(attribute.values), _VALUES))])
            choices.append(sorted(cell for cell in cells if 0 <= cell < len(attribute.values)))
    return choices * problem.language.count


def _positives(problem: Problem, choices: list[list[float]]) -> list[Candidate]:
    """Return a few positive examples, with their missing values completed."""
    rows = problem.examples.take(np.flatnonzero(problem.positive)[:1000])
    return [
        tuple(
            cells[0] if attribute.decode(cell) is None else cell
            for attribute, cells, cell in zip(
                problem.layout, choices, rows.cells(row), strict=False
            )
        )
        for row in rows.distinct()[0][:20]
    ]


def _numbers(
    problem: Problem, at: int, scale: Scale, intervals: Callable[[], dict[str, list[Range]]]
) -> list[float]:
    """Return the ends of S and G and the range, and choices evenly spaced between them."""
    choices = scale.choices(problem)
    if choices is not None and len(choices) <= _VALUES:
        return [*choices.tolist()]
    if choices is None and scale.high - scale.low < _VALUES:
        return [*range(int(scale.low), int(scale.high) + 1)]
    marks = {scale.low, scale.high}
    if problem.language.single:
        for span in intervals()[scale.attribute.name]:
            marks |= {scale.place(span.low, scale.low), scale.place(span.high, scale.high)}
    else:
        known = scale.marks(*problem.examples.columns[at :: len(problem.attributes)])
        marks |= {*known[:: 1 + len(known) // 12].tolist()}
    found = set(marks)
    for low, high in pairwise(sorted(marks)):
        found |= {low * (1 - step / 8) + high * (step / 8) for step in range(1, 8)}
    places = np.clip([*found], scale.low, scale.high)
    return [*np.unique(places.round() if choices is None else nearest(choices, places)).tolist()]


def rounding(space: Space) -> Callable[[Rows], Candidate]:
    """Return what moves the numbers of one row to the nearest that a question may have."""
    problem, domains = space.problem, domains_of(space.order)[: len(space.problem.given)]
    choices = [domain.choices() for domain in domains]

    def rounded(row: Rows) -> Candidate:
        pairs = zip(choices * problem.language.count, row.columns, strict=False)
        return tuple((cell if own is None else nearest(own, cell)).item() for own, cell in pairs)

    return rounded
