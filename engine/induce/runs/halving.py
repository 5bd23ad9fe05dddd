"""Questions that each split a version space, until none is left."""

from typing import NamedTuple

from induce.documents.questions import split_text
from induce.learners.questions import Question, propose
from induce.learners.result import Result
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.registry import learn
from induce.runs.command import Outcome


class Asked(NamedTuple):
    problem: Problem
    question: Question
    purpose: str

    @property
    def row(self) -> Rows:
        return self.question.row


class Halving:
    """Plans batches of questions, `limit` in all. `settled` says that no other can be asked."""

    def __init__(
        self, problem: Problem, candidates: Rows | None, skipped: Rows, limit: int
    ) -> None:
        self.problem, self.candidates, self.skipped = problem, candidates, skipped
        self.left, self.settled = limit, False
        self.positive = ""  # another word for the positive class, in the purpose of a question
        self._pending = 0
        self._result: Result | None = None

    @property
    def result(self) -> Result:
        if self._result is None or self._result.problem is not self.problem:
            self._result = learn(self.problem)
        return self._result

    def ask(self, n: int) -> list[Asked]:
        if self._pending:  # the questions of one batch complement each other, and no others
            return []
        questions = propose(self.result, n, self.candidates, self.skipped).questions
        self.settled, self._pending = not questions, min(len(questions), self.left)
        self.left -= self._pending
        return [
            Asked(self.problem, question, split_text(self.problem, question, self.positive))
            for question in questions[: self._pending]
        ]

    def tell(self, asked: Asked, outcome: Outcome) -> None:
        self.label(asked, None if outcome is None else int(bool(outcome)))

    def label(self, asked: Asked, label: int | None) -> None:
        """Take an answer. None skips the question."""
        self._pending -= 1
        if label is None:
            self.skipped += asked.row
        else:
            self.problem = self.problem.plus(asked.row, label)
