"""The result of a learner that commits to a hypothesis."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from induce import limits
from induce.learners.decision_builders import between
from induce.learners.decision_list import DecisionList
from induce.learners.missing import InLanguage, needing_unseen, seen_values_only
from induce.learners.result import Part, hypothesis_parts, length_of, verdict_name
from induce.logic.coverage import Coverage
from induce.model.answers import DOUBT, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Hypothesis, Json
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.space import Listing, share_covering, verdicts_between


class SingleHypothesis(InLanguage):
    """One hypothesis, several that are equally good, or none. Its answers are predictions.

    If the choice is not `exact`, a better one may exist: by at most `gap` errors, if that is set.
    """

    view = "hypothesis"
    itemised = False

    def __init__(
        self,
        problem: Problem,
        hypotheses: tuple[Hypothesis, ...],
        title: str,
        exact: bool = True,
        gap: float | None = None,
    ) -> None:
        super().__init__(problem)
        self.hypotheses, self.title, self.exact, self.gap = hypotheses, title, exact, gap

    @property
    def collapsed(self) -> bool:
        return not self.hypotheses

    @cached_property
    def needing_unseen(self) -> list[int]:
        closed = seen_values_only(self.problem)
        if closed is None or self.hypothesis is None:
            return []
        return needing_unseen(self.problem, closed, self.hypothesis)

    @property
    def hypothesis(self) -> Hypothesis | None:
        """The first of the hypotheses with the fewest errors, or None if there is none."""
        return self._best.hypothesis if self._best else None

    @cached_property
    def misclassified(self) -> list[int]:
        return [*self._best.wrong.tolist()] if self._best else []

    @property
    def consistent(self) -> bool:
        return self.errors == 0

    @property
    def alike(self) -> bool:
        """Whether all the hypotheses get the same examples wrong."""
        return len({part.wrong.tobytes() for part in self.parts}) == 1

    @property
    def length(self) -> int | None:
        return length_of([self.hypothesis])

    @property
    def _best(self) -> Part | None:
        return min(self.parts, key=lambda part: len(part.wrong), default=None)

    def _parts(self) -> Iterable[Part]:
        return hypothesis_parts(self.problem, self.hypotheses)

    def outlines(self, limit: int) -> dict[str, Listing]:
        return {"the hypothesis": Listing([*self.hypotheses[:limit]], True)}

    def sole(self) -> Hypothesis | None:
        return self.hypotheses[0] if len(self.hypotheses) == 1 else None

    def decisions(self) -> DecisionList:
        some = self.hypotheses
        return between(some, some) if some else DecisionList([], DOUBT)

    def headline(self) -> str:
        return "no hypothesis fits" if self.hypothesis is None else str(self.hypothesis)

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        found = {
            "hypothesis": None if self.hypothesis is None else self.hypothesis.as_json(),
            "consistent": self.consistent,
            "errors": self.errors,
            "exact": self.exact,
        }
        if self.unchecked:
            found["unchecked"] = self.unchecked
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
        head = f"predicted {verdict_name(self.problem, answer.verdict)}, by the {self.title}"
        return Explanation(answer, (Step(head if steps else "no hypothesis fits", (*steps,)),))


class MostSpecific(SingleHypothesis):
    """The result of Find-S, whose steps can be traced."""

    traced = "S"

    def __init__(
        self, problem: Problem, hypotheses: tuple[Hypothesis, ...], exact: bool = True
    ) -> None:
        super().__init__(problem, hypotheses, "most specific hypothesis", exact)
