"""A diagnosis: the causes of failure, what the runs rule out, and what to try next."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from induce import limits
from induce.bits import Flags
from induce.learners.decision_list import Covers, DecisionList
from induce.learners.result import Part, RowResult, numbers
from induce.logic.coverage import MUST, Coverage
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Answers, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import Conjunction, Json
from induce.model.outcomes import are_outcomes
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.rules.result import tested
from induce.words import plural


class Cause(NamedTuple):
    """`runs` and `failures` count all that meet it, whatever other causes they meet."""

    conjunction: Conjunction
    runs: int
    failures: int
    rivals: tuple[Conjunction, ...] = ()
    message: str = ""  # that of most of the failures that it alone explains

    @property
    def settled(self) -> bool:
        return not self.rivals

    def as_json(self) -> dict[str, Json]:
        return {
            "if": self.conjunction.as_json(),
            "runs": self.runs,
            "failures": self.failures,
            "rivals": [rival.as_json() for rival in self.rivals],
            "settled": self.settled,
        } | ({"kind": self.message} if self.message else {})


class Strength(NamedTuple):
    """Every possible combination of `reached` settings has passed, or cannot avoid a cause."""

    reached: int
    wanted: int
    untried: tuple[Conjunction, ...] = ()  # combinations of one more setting
    more: bool = False  # than those are untried
    listed: bool = False  # only the rows of a table are possible
    whole: bool = False  # so many settings are all that vary
    flaky: bool = False  # some configuration has both passed and failed


class Run(NamedTuple):
    """A configuration to try, as a row and by the settings' names, and the reason to."""

    row: Rows
    instance: dict[str, Any]
    purpose: str


class Diagnosis(RowResult):
    """A run is predicted to fail if it meets a cause. A missing value fails a condition.

    `invalid` has the combinations that skipped runs have shown to be invalid.
    """

    view = "causes"

    def __init__(
        self,
        problem: Problem,
        causes: Sequence[Cause],
        coverage: Strength,
        invalid: Sequence[Conjunction] = (),
        questions: Sequence[Run] = (),
        ran: int = 0,
    ) -> None:
        super().__init__(problem)
        self.causes, self.coverage, self.ran = [*causes], coverage, ran
        self.invalid, self.questions = [*invalid], [*questions]
        self.strength = coverage.reached

    @cached_property
    def unexplained(self) -> list[int]:
        """The failing examples, counted from 1, that meet no cause."""
        return [*numbers(self.problem.positive & self._outside).tolist()]

    @property
    def background(self) -> float:
        """The share that fail of the runs that meet no cause."""
        return len(self.unexplained) / max(1, int(self._outside.sum()))

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        return {
            "causes": [cause.as_json() for cause in self.causes],
            "unexplained": self.unexplained,
            "strength": self.strength,
            "questions": [{"instance": q.instance, "purpose": q.purpose} for q in self.questions],
            "ran": self.ran,
            "invalid": [conjunction.as_json() for conjunction in self.invalid],
        }

    def headline(self) -> str:
        failures, count = int(self.problem.positive.sum()), len(self.causes)
        runs = f"{plural(len(self.problem.labels), 'run')}, {plural(failures, 'failure')}"
        if not len(self.problem.labels):
            return "No runs yet"
        if failures == len(self.problem.labels):
            return f"{runs}; no run has passed"
        if not count:
            return f"{runs}; no cause stands out" if failures else runs
        explained = failures - len(self.unexplained)
        share = f"{explained:,}" if self.unexplained else "them all" if failures > 1 else "it"
        return f"{runs}; {plural(count, 'cause explains', 'causes explain')} {share}"

    def predict(self, problem: Problem) -> Indices:
        """A problem may still have its outcomes as several classes. A run that meets only causes
        of time-outs, or of errors, is then predicted to end that way."""
        labels = super().predict(problem)
        if not problem.multiclass or not are_outcomes(self.problem.classes):
            return labels
        named = {name: label for label, name in enumerate(problem.classes)}
        sides = [named.get(name, DOUBT) for name in self.problem.classes]
        found: Indices = np.array(sides)[labels]
        met = self._met(problem.examples)
        kinds = np.array([named.get(cause.message, sides[POSITIVE]) for cause in self.causes])
        for kind in set(kinds.tolist()):
            found[met.any(axis=0) & ~met[kinds != kind].any(axis=0)] = kind
        return found

    def decisions(self) -> DecisionList:
        return DecisionList(
            [(Covers(c.conjunction, MUST), POSITIVE) for c in self.causes], NEGATIVE
        )

    def _parts(self) -> Iterator[Part]:
        for cause, flags in zip(self.causes, self._met(self.problem.examples), strict=True):
            covered, wrong = numbers(flags), numbers(flags & ~self.problem.positive)
            yield Part("cause", str(cause.conjunction), covered, wrong, POSITIVE, cause.conjunction)

    @cached_property
    def _outside(self) -> Flags:
        return np.asarray(~self._met(self.problem.examples).any(axis=0))

    def _met(self, rows: Rows) -> Flags:
        """Flag, for each cause, the rows that meet it."""
        coverage = Coverage(self.problem, rows)
        flags = [coverage.flags(cause.conjunction, MUST) for cause in self.causes]
        return np.array(flags, np.bool_).reshape(len(flags), len(rows))

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        """The vote is the failure rate of the strongest cause met, or else of the other runs."""
        met = self._met(rows)
        shares = np.full(len(rows), self.background)
        rates = np.array([cause.failures / cause.runs for cause in self.causes])
        for at in rates.argsort():
            shares[met[at]] = rates[at]
        return Answers(np.asarray(met.any(axis=0), np.int8), Votes.exact(shares))

    def _explain(self, row: Rows) -> Explanation:
        met, reasons, others = self._met(row)[:, 0].tolist(), [], []
        for number, (cause, meets) in enumerate(zip(self.causes, met, strict=True), 1):
            tests = [tested(self.problem, each, row) for each in cause.conjunction.conditions]
            steps = [step for holds, step in tests if meets or not holds]
            if meets:
                record = Step(f"{cause.failures:,} of its {plural(cause.runs, 'run')} failed")
                reasons.append(Step(f"cause {number}: {cause.conjunction}", (*steps, record)))
            else:
                others.append(Step(f"cause {number} is not met: {cause.conjunction}", (*steps,)))
        verdict = "a failure" if reasons else "a pass, since it meets no cause"
        pairs = [*zip((cause.conjunction for cause in self.causes), met, strict=True)]
        return Explanation(
            self._answers(row, True)[0],
            (Step(f"the prediction is {verdict}", tuple(reasons or others)),),
            covering=tuple(term for term, meets in pairs if meets),
            excluding=tuple(term for term, meets in pairs if not meets),
        )
