"""Candidate elimination told step by step."""

from collections.abc import Iterator
from itertools import tee
from typing import Literal, NamedTuple

import numpy as np

from induce import limits
from induce.errors import LimitError
from induce.logic.confirm import confirm
from induce.logic.order import End, Order
from induce.logic.terms import Term
from induce.model.hypotheses import Hypothesis, Json
from induce.model.problem import Problem
from induce.version_space.candidate_elimination import (
    Boundaries,
    candidate_elimination,
    refuse_tolerance,
)
from induce.version_space.default import open_space
from induce.version_space.operators import Example, Operators, examples_of

# A member left its boundary (`misclassifies`, or `replaced` by its minimal generalisations or
# specialisations). One of those entered it (`added`), or was turned away: it lies past the other
# boundary (`unsupported`), or another member goes further (`redundant`).
Change = Literal["misclassifies", "replaced", "added", "unsupported", "redundant"]


class Move(NamedTuple):
    """A hypothesis that was `removed` from a boundary, `added` to it or `rejected`, and why."""

    boundary: str
    action: str
    hypothesis: Hypothesis
    reason: str


class TraceStep(NamedTuple):
    """S and G after an example, counted from 1; 0 is the start."""

    example: int
    S: list[Hypothesis]
    G: list[Hypothesis]
    moves: list[Move]

    def as_json(self) -> Json:
        return {
            "example": self.example,
            "S": [member.as_json() for member in self.S],
            "G": [member.as_json() for member in self.G],
            "changes": [m._asdict() | {"hypothesis": m.hypothesis.as_json()} for m in self.moves],
        }


def trace(problem: Problem, positives_only: bool = False) -> Iterator[TraceStep]:
    """Run candidate elimination in the examples' own order. On positives only it is Find-S."""
    if problem.language.method == "instances" and not problem.tolerate:
        yield from _unbiased_trace(problem)
        return
    H = Operators(Order(problem))
    refuse_tolerance(problem)
    rows = [row for row, label in enumerate(problem.positive) if label or not positives_only]
    examples, told = tee(examples_of(problem, rows))
    before: Boundaries | None = None
    for row, after in zip([-1, *rows], candidate_elimination(examples, H), strict=False):
        S, G = H.concepts("specific", after[0]), H.concepts("general", after[1])
        confirm(problem, [*S, *G])
        changes = _changes(H, before, next(told), after) if before else iter(())
        moves = dict.fromkeys(_move(end, why, H.language.hypothesis(h)) for end, why, h in changes)
        yield TraceStep(row + 1, S, G, [*moves])
        before = after


def _changes(
    H: Operators, before: Boundaries, d: Example, after: Boundaries
) -> Iterator[tuple[End, Change, Term]]:
    """Work out what an example did to each hypothesis. A member's replacements follow it."""
    moving: End = "specific" if d.is_positive else "general"
    pruned: End = "general" if d.is_positive else "specific"
    moves = H.minimal_generalizations if d.is_positive else H.minimal_specializations
    bounded = H.below if d.is_positive else H.above
    own, other = before if d.is_positive else before[::-1]
    other, dropped = H.partition(other, d)
    yield from ((pruned, "misclassifies", h) for h in dropped)
    kept, wrong = H.partition(own, d)
    members = after[not d.is_positive]
    added = {*members} - {*kept}
    for old in wrong:
        yield moving, "replaced", old
        new = moves(old, d)
        supported = {*bounded(new, other)}
        for h in new:
            if h in added:
                added.remove(h)
                yield moving, "added", h
            elif h not in supported:
                yield moving, "unsupported", h
            elif not any(H.language.equal_hypotheses([(h, member) for member in members])):
                yield moving, "redundant", h


def _unbiased_trace(problem: Problem) -> Iterator[TraceStep]:
    """Each example joins S or leaves G, and nothing else happens (Mitchell 1997, 2.7.2)."""
    if len(problem.labels) > limits.UNBIASED_TRACE:
        raise LimitError(f"a trace of `unbiased` takes at most {limits.UNBIASED_TRACE:,} examples")
    before: dict[End, list[Hypothesis]] = {}
    for count in range(len(problem.labels) + 1):
        space, moves = open_space(problem.take(np.arange(count))), []
        ends: tuple[End, End] = "specific", "general"
        after = {end: space.boundary(end, count).members * space.consistent() for end in ends}
        for end in before:
            if [*map(str, before[end])] != [*map(str, after[end])]:
                moves += [_move(end, "replaced", old) for old in before[end] if after[end]]
                moves += [_move(end, "added", new) for new in after[end]]
        yield TraceStep(count, after["specific"], after["general"], moves)
        if not space.consistent():
            return
        before = after


def _move(end: End, cause: Change, hypothesis: Hypothesis) -> Move:
    action, reason = _REASONS[cause][end == "specific"]
    return Move("S" if end == "specific" else "G", action, hypothesis, reason)


# For G, then for S.
_REASONS = {
    "misclassifies": (("removed", "misses the example"), ("removed", "covers the example")),
    "replaced": (("removed", "covers the example"), ("removed", "misses the example")),
    "added": (("added", "a minimal specialisation"), ("added", "a minimal generalisation")),
    "unsupported": (
        ("rejected", "not more general than any member of S"),
        ("rejected", "not more specific than any member of G"),
    ),
    "redundant": (
        ("rejected", "another member of G is more general"),
        ("rejected", "another member of S is more specific"),
    ),
}
