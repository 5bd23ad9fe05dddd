"""Several classes, each learned against the rest."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError
from induce.learners.result import Result
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Json
from induce.model.problem import Problem
from induce.model.rows import Rows


class OneAgainstRest(Result):
    """The class with the highest vote wins. A tie, no vote at all, or a vote below `threshold`
    is doubt. `results` holds what was learned for each class, by name."""

    view = "classes"

    def __init__(
        self, problem: Problem, learn: Callable[[Problem], Result], threshold: float = 0.0
    ) -> None:
        if isinstance(threshold, str) or not 0 <= threshold <= 1:
            raise InduceError(f"the threshold is a share from 0 to 1, not {threshold}")
        if len(problem.classes) > limits.CLASSES:
            raise LimitError(
                f"there are {len(problem.classes):,} classes, and the limit is {limits.CLASSES:,}",
                help="check `--label`, or learn one class with `--positive`",
            )
        super().__init__(problem)
        self.threshold = threshold
        self.results = {
            name: learn(problem.against_rest(label)) for label, name in enumerate(problem.classes)
        }
        self.entailed = all(result.entailed for result in self.results.values())

    @cached_property
    def errors(self) -> int:
        """The total empirical error: examples, summed over the classes, that a class gets wrong
        or, having collapsed, cannot claim."""
        problem, total = self.problem, 0
        for label, result in enumerate(self.results.values()):
            verdicts, own = result.answers(problem.examples, False).labels, problem.labels == label
            lost = (verdicts == NEGATIVE) | (getattr(result, "status", "") == "collapsed")
            total += int((own & lost).sum() + (~own & (verdicts == POSITIVE)).sum())
        return total

    def headline(self) -> str:
        return "; ".join(f"{name}: {result.headline()}" for name, result in self.results.items())

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        classes = {name: result.summary(limit) for name, result in self.results.items()}
        return {"classes": classes, "errors": self.errors}

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        each = [result.answers(rows, votes) for result in self.results.values()]
        claims = np.column_stack([answers.labels == POSITIVE for answers in each])
        share, low, high = map(np.column_stack, zip(*(a.votes for a in each), strict=True))
        # A class that is sure outranks one whose vote merely rounds to 1.
        score = np.nan_to_num(share) + claims
        best, every = score.argmax(axis=1), np.arange(len(rows))
        top = Votes(share[every, best], low[every, best], high[every, best])
        clear = (score >= score[every, best][:, None] - 1e-12).sum(axis=1) == 1
        decided = clear & (top.share > 0) & (top.share >= self.threshold)
        return Answers(np.where(decided, best, DOUBT), top, self.problem.classes, share, claims)

    def _explain(self, row: Rows) -> Explanation:
        answer = self._answers(row, True)[0]
        steps = [
            Step(f"{name} against the rest", result._explain(row).steps)
            for name, result in self.results.items()
        ]
        head = "doubt: no class has a clear lead"
        if answer.prediction is not None:
            head = f"{answer.prediction}: it has the highest vote"
        return Explanation(answer, (Step(head, (*steps,)),))
