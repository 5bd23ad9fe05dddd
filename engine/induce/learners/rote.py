"""The rote learner: it remembers, and never generalises (Mitchell 1997, section 2.7.3)."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from induce import limits
from induce.learners.decision_builders import exact_examples
from induce.learners.decision_list import DecisionList
from induce.learners.result import Part, RowResult, verdict_name
from induce.logic.confirm import confirm_instances
from induce.model.answers import DOUBT, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Json
from induce.model.instances import identities
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

# By examples, then by rows asked about, while both live: each of several classes needs the same.
_numbered: WeakKeyDictionary[Rows, WeakKeyDictionary[Rows, Indices]] = WeakKeyDictionary()


def rote(problem: Problem) -> "Rote":
    return Rote(problem)


class Rote(RowResult):
    """Answers only for an instance that was an example, and only if its labels agree."""

    view = "rote"
    memorises = True
    itemised = False

    @property
    def errors(self) -> int:
        """The fewest examples that would have to go for no instance to have both labels."""
        return int(self.summary()["errors"])

    @property
    def length(self) -> int:
        return int(self.summary()["stored"]) * len(self.problem.given)

    def confirm(self) -> None:
        confirm_instances(self.problem)

    def decisions(self) -> DecisionList:
        return exact_examples(self)

    def _parts(self) -> Iterable[Part]:
        return ()

    def headline(self) -> str:
        return f"{self.summary()['stored']:,} instances remembered"

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        stored, _ = self._identities(self.problem.examples)
        positives = np.bincount(stored[stored >= 0], self.problem.positive[stored >= 0])
        counts = np.bincount(stored[stored >= 0])
        errors = int(np.minimum(positives, counts - positives).sum())
        return {"stored": int((counts > 0).sum()), "consistent": not errors, "errors": errors}

    def _identities(self, rows: Rows) -> tuple[Indices, Indices]:
        known = _numbered.setdefault(self.problem.examples, WeakKeyDictionary())
        if (both := known.get(rows)) is None:
            both = known[rows] = identities(self.problem, self.problem.examples + rows)
        return both[: len(self.problem.labels)], both[len(self.problem.labels) :]

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        stored, asked = self._identities(rows)
        known, size = stored >= 0, len(stored) + len(asked) + 1  # the last is for missing values
        counts = np.bincount(stored[known], minlength=size)[asked]
        positives = np.bincount(stored[known], self.problem.positive[known], size)[asked]
        share = np.divide(positives, counts, np.full(len(rows), np.nan), where=counts > 0)
        return Answers(np.select([share == 1, share == 0], [1, 0], DOUBT), Votes.exact(share))

    def _explain(self, row: Rows) -> Explanation:
        stored, asked = self._identities(row)
        same = tuple((np.flatnonzero((stored == asked) & (stored >= 0)) + 1).tolist())
        answer = self._answers(row, True)[0]
        why = f"it is example {', '.join(map(str, same[:10]))}" if same else "it is no example"
        return Explanation(
            answer, (Step(f"{verdict_name(self.problem, answer.verdict)}: {why}"),), same
        )
