"""What a fit owes to the examples' missing values, each of which may stand for any value."""

from dataclasses import replace
from functools import cached_property

from induce import bits
from induce.learners.result import RowResult, numbers
from induce.logic.completions import unchecked
from induce.logic.coverage import MAY, MUST, Coverage
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem
from induce.words import numbered


def undecided(problem: Problem, hypothesis: Hypothesis) -> list[int]:
    """Return the examples, counted from 1, that are covered in only some of their completions."""
    coverage = Coverage(problem, problem.examples)
    rows = coverage.covered(hypothesis, MAY) & ~coverage.covered(hypothesis, MUST)
    return [*numbers(bits.unpack(rows, len(problem.labels))).tolist()]


def seen_values_only(problem: Problem) -> Problem | None:
    """Return the problem in which a missing value is one of those seen, if that is another."""
    pairs = zip(problem.layout, problem.examples.columns, strict=True)
    names = {a.name for a, column in pairs if a.open and a.values and a.unknown(column).any()}
    if not (names and problem.language.of_conjunctions):
        return None
    closed = (replace(a, open=False) if a.name in names else a for a in problem.attributes)
    return replace(problem, attributes=tuple(closed))


def needing_unseen(problem: Problem, closed: Problem, hypothesis: Hypothesis) -> list[int]:
    """Return the examples that a hypothesis fits in `problem`, but not in its `closed` form."""
    positive = bits.pack(problem.positive)
    wrong, wrong_if_closed = (
        Coverage(each, each.examples).misclassified(hypothesis, positive)
        for each in (problem, closed)
    )
    return [*numbers(bits.unpack(wrong_if_closed & ~wrong, len(problem.labels))).tolist()]


class InLanguage(RowResult):
    """A result made of hypotheses of the problem's language.

    Such a hypothesis fits an example with missing values if it fits some completion of it.
    """

    @cached_property
    def unchecked(self) -> list[int]:
        """The examples whose missing values have too many completions to try the conditions on."""
        if self.collapsed or not self.problem.condition_places:
            return []
        return [*numbers(unchecked(self.problem)).tolist()]

    @property
    def assumption(self) -> str:
        """What the answers rest on: the language, and what some missing values must be."""
        unseen, untried = self.needing_unseen, self.unchecked
        text = self.problem.language.assumption(self.problem.tolerate)
        new = f", and that the empty cells of {numbered(unseen)} hold a value seen nowhere"
        hope = f", and that the missing values of {numbered(untried)} can suit the conditions"
        return text + new * bool(unseen) + f"{hope} (there are too many to try)" * bool(untried)
