"""Candidate elimination told step by step."""

from collections.abc import Iterator
from typing import NamedTuple

from induce.logic.order import Order
from induce.model.hypotheses import Hypothesis, Json
from induce.model.problem import Problem
from induce.spaces.textbook import Change, concepts, stages, subroutines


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
    order = Order(problem)
    language = subroutines(order)

    def move(change: Change) -> Move:
        specific = change.end == "specific"
        action, reason = _REASONS[change.cause][specific]
        hypothesis = language.hypothesis(change.hypothesis)
        return Move("S" if specific else "G", action, hypothesis, reason)

    rows = [row for row, label in enumerate(problem.positive) if label or not positives_only]
    for example, boundaries, changes in stages(problem, language, rows):
        members, moves = concepts(order, language, boundaries), dict.fromkeys(map(move, changes))
        number = 0 if example is None else example + 1
        yield TraceStep(number, members["specific"], members["general"], [*moves])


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
