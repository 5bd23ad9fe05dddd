"""The result of a learner that commits to a hypothesis."""

from functools import cached_property

import numpy as np

from induce import bits, limits
from induce.learners.result import Result
from induce.logic.coverage import Coverage
from induce.model.answers import DOUBT, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Hypothesis, Json
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.space import share_covering, verdicts_between


class SingleHypothesis(Result):
    """One hypothesis, several that are equally good, or none. Its answers are predictions.

    If the choice is not `exact`, a better one may exist: by at most `gap` errors, if that is set.
    """

    view = "chosen"

    def __init__(
        self,
        problem: Problem,
        hypotheses: tuple[Hypothesis, ...],
        title: str,
        exact: bool = True,
        gap: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.hypotheses, self.title, self.exact, self.gap = hypotheses, title, exact, gap

    @property
    def hypothesis(self) -> Hypothesis | None:
        """The first of the hypotheses with the fewest errors, or None if there is none."""
        return min(self.hypotheses, key=lambda h: self._misclassified[h].bit_count(), default=None)

    @property
    def errors(self) -> int | None:
        """The number of examples that the hypothesis gets wrong."""
        return None if self.hypothesis is None else self._misclassified[self.hypothesis].bit_count()

    @property
    def consistent(self) -> bool:
        return self.errors == 0

    @property
    def alike(self) -> bool:
        """Whether all the hypotheses get the same examples wrong."""
        return len({*self._misclassified.values()}) == 1

    @property
    def misclassified(self) -> list[int]:
        """The examples that the hypothesis gets wrong, counted from 1."""
        wrong = 0 if self.hypothesis is None else self._misclassified[self.hypothesis]
        return list((np.flatnonzero(bits.unpack(wrong, len(self.problem.labels))) + 1).tolist())

    @cached_property
    def _misclassified(self) -> dict[Hypothesis, int]:
        coverage = Coverage(self.problem, self.problem.examples)
        positive = bits.pack(self.problem.positive)
        return {h: coverage.misclassified(h, positive) for h in self.hypotheses}

    def headline(self) -> str:
        return "no hypothesis fits" if self.hypothesis is None else str(self.hypothesis)

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        found = {
            "hypothesis": None if self.hypothesis is None else self.hypothesis.as_json(),
            "consistent": self.consistent,
            "errors": self.errors,
            "exact": self.exact,
        }
        if len(self.hypotheses) != 1:
            found["hypotheses"] = [h.as_json() for h in self.hypotheses[:limit]]
        return found if self.gap is None else found | {"gap": self.gap}

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        if not self.hypotheses:
            return Answers(np.full(len(rows), DOUBT), Votes.none(len(rows)))
        coverage = Coverage(self.problem, rows)
        return Answers(
            verdicts_between(coverage, self.hypotheses, self.hypotheses),
            Votes.exact(share_covering(coverage, [*self.hypotheses])),
        )

    def _explain(self, row: Rows) -> Explanation:
        from induce.learners.proofs import reasons

        answer = self._answers(row, True)[0]
        steps = [Step(f"{h}", reasons(self.problem, h, row)) for h in self.hypotheses[:10]]
        head = f"predicted {answer.verdict}, by the {self.title}"
        return Explanation(answer, (Step(head if steps else "no hypothesis fits", (*steps,)),))
