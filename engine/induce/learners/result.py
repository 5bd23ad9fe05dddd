"""What every learner returns."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from induce import limits
from induce.logic.conditions import derive
from induce.model.answers import Answer, Answers
from induce.model.explanations import Explanation
from induce.model.hypotheses import Json
from induce.model.instances import Instance, encode, instance_json
from induce.model.problem import Problem
from induce.model.rows import Rows


class Result(ABC):
    """Something learned from a problem, which answers for instances."""

    view: ClassVar[str]  # the module of `induce.documents` that writes this kind of result
    entailed = False  # answers follow from the examples, and are not predictions
    interrupted = 0  # the exit status, if the search was cut short

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def _answers(self, rows: Rows, votes: bool) -> Answers:
        """Answer for rows that have all their columns, the background's conditions included."""

    @abstractmethod
    def _explain(self, row: Rows) -> Explanation:
        """Give the reasons for the answer to one such row."""

    @abstractmethod
    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        """Return this learner's own keys of `as_dict`."""

    @abstractmethod
    def headline(self) -> str:
        """Say in one line what was learned."""

    def answers(self, rows: Rows, votes: bool = True) -> Answers:
        """Answer for many instances at once. Without `votes`, only what is quick is filled in."""
        return self._answers(derive(self.problem, rows), votes)

    def classify(self, instance: Instance) -> Answer:
        """Answer for one instance: a mapping from attribute to value, or a list of values."""
        return self.answers(encode(self.problem, [instance]))[0]

    def explain(self, instance: Instance) -> Explanation:
        """Say why an instance gets its answer."""
        return self._explain(derive(self.problem, encode(self.problem, [instance])))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.problem.name}: {self.headline()}>"

    def as_dict(self, limit: int = limits.LISTED) -> dict[str, Any]:
        """Return what `--json` prints."""
        queries = self.problem.queries
        answers = [*self.answers(queries)] if len(queries) else []
        return self.summary(limit) | {
            "queries": [
                {"instance": instance_json(self.problem, queries, row)} | answers[row].as_json()
                for row in range(len(queries))
            ]
        }
