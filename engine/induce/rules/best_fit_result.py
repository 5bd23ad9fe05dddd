"""The result of `best-fit`, and its predictions."""

from collections.abc import Iterator

import numpy as np

from induce import limits
from induce.learners.decision_list import Covers, DecisionList
from induce.learners.result import Part, numbers, verdict_name
from induce.learners.single_hypothesis import SingleHypothesis
from induce.logic.coverage import MUST, Coverage
from induce.model.answers import NEGATIVE, POSITIVE, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Hypothesis, Json
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.rules.result import tested


class BestFit(SingleHypothesis):
    """The conjunctions that tie for the fewest errors. The first of them predicts.

    A missing value fails a condition, so there is no doubt. Without `all_ties`, more may tie.
    """

    view = "best_fit"
    weighted = True

    def __init__(
        self,
        problem: Problem,
        hypotheses: tuple[Hypothesis, ...],
        exact: bool,
        gap: float,
        all_ties: bool,
    ) -> None:
        super().__init__(problem, hypotheses, "best fit", exact, gap)
        self.all_ties = all_ties

    @property
    def needing_unseen(self) -> list[int]:
        return []

    @property
    def _best(self) -> Part:
        return self.parts[0]

    def _parts(self) -> Iterator[Part]:
        coverage = Coverage(self.problem, self.problem.examples)
        for h in self.hypotheses:
            covered = coverage.flags(h, MUST)
            wrong = numbers(covered != self.problem.positive)
            yield Part("hypothesis", str(h), numbers(covered), wrong, hypothesis=h)

    def sole(self) -> Hypothesis:
        return self.hypotheses[0]

    def decisions(self) -> DecisionList:
        cases = [(Covers(term, MUST), POSITIVE) for term in self.sole().terms]
        return DecisionList(cases, NEGATIVE)

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        return super().summary(limit) | {"all_ties": self.all_ties}

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        covered = Coverage(self.problem, rows).flags(self.sole(), MUST)
        return Answers(np.where(covered, POSITIVE, NEGATIVE), Votes.exact(covered.astype(float)))

    def _explain(self, row: Rows) -> Explanation:
        answer, first = self._answers(row, True)[0], self.sole()
        reasons = [tested(self.problem, c, row)[1] for term in first.terms for c in term.conditions]
        head = f"predicted {verdict_name(self.problem, answer.verdict)}, by the {self.title}"
        return Explanation(answer, (Step(head, (Step(str(first), tuple(reasons)),)),))
