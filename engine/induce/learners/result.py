"""The fitted form: what every learner returns, and all that its consumers read."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from induce import bits, limits
from induce.errors import InduceError, printable
from induce.learners.decision_list import DecisionList
from induce.logic.conditions import derive
from induce.logic.confirm import confirm
from induce.logic.coverage import MUST, Coverage
from induce.model.answers import DOUBT, POSITIVE, VERDICTS, Answer, Answers
from induce.model.explanations import Explanation
from induce.model.hypotheses import Constraint, Hypothesis, Is, Json, Not, OneOf, Opaque
from induce.model.instances import Instance, encode, instance_json, instance_text
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.stored import Stored
from induce.version_space.conflicts import Collapse
from induce.version_space.space import Listing, Space
from induce.words import numbered

SHOWN = 20  # hypotheses in one list, unless the user asks for another number
_FOR_TABLES = "for a whole table, use `predict` of a classifier in `induce.estimators`"


class Part(NamedTuple):
    """A `rule`, `cause`, `clause`, `hypothesis` or `conflict`, with the numbers, counted from 1,
    of the examples that it covers and of those that it gets wrong."""

    noun: str
    text: str
    covered: Indices
    wrong: Indices
    label: int | None = POSITIVE  # the class that it speaks for, as a position
    hypothesis: Hypothesis | None = None

    def as_json(self, problem: Problem) -> Json:
        return {
            "kind": self.noun,
            "text": self.text,
            "class": None if self.label is None else problem.classes[self.label],
            "examples": self.covered.tolist(),
            "misclassified": self.wrong.tolist(),
        }


class Result(Stored, ABC):
    """Something learned from a problem, which answers for instances."""

    view: ClassVar[str]  # the module of `induce.documents` that describes this kind of result
    entailed = False  # answers follow from the examples, and are not predictions
    interrupted = 0  # the exit status, if the search was cut short
    stopped_by = ""  # what cut it short
    itemised = True  # the JSON lists its parts, each with its examples
    collapse: Collapse | None = None  # the diagnosis, if a version space has collapsed
    weighted = False  # its learner counts each example by its weight
    traced = ""  # the boundaries that a trace of its learner follows: "SG", "S" or none
    results: Mapping[str, "RowResult"] = MappingProxyType({})  # by class, if learned one by one

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def classify(self, instance: Instance) -> Answer:
        """Answer for one instance."""

    @abstractmethod
    def explain(self, instance: Instance) -> Explanation:
        """Say why an instance gets its answer."""

    @abstractmethod
    def predict(self, problem: Problem) -> Indices:
        """Return a class, or `DOUBT`, for each example of a problem with the same attributes."""

    @abstractmethod
    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        """Return this learner's own keys of `as_dict`."""

    @abstractmethod
    def headline(self) -> str:
        """Say in one line what was learned."""

    @abstractmethod
    def _parts(self) -> Iterable[Part]: ...

    @abstractmethod
    def queries(self) -> Iterable[tuple[str, Instance, Answer]]:
        """Yield each of the problem's queries: its text, its instance and its answer."""

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """What was learned, piece by piece, with the examples of each piece."""
        return tuple(self._parts())

    @property
    def collapsed(self) -> bool:
        """Whether no hypothesis fits the examples or, of several classes, those of some class."""
        return self.collapse is not None

    @property
    def conflict(self) -> list[int]:
        """If it has collapsed, examples that no hypothesis fits, counted from 1."""
        return [row + 1 for row in self.collapse.conflict] if self.collapse else []

    @property
    def needing_unseen(self) -> list[int]:
        """The examples that it fits only if their missing values are ones that no example has."""
        return []

    @property
    def status(self) -> str:
        """`collapsed` or `fitted`. A version space that fits is `converged` or `open`."""
        return "collapsed" if self.collapsed else "fitted"

    @property
    def assumption(self) -> str:
        """What the answers rest on, as in "assuming one conjunction explains the data"."""
        return ""

    @cached_property
    def misclassified(self) -> list[int]:
        """The examples, counted from 1, that get another label than their own."""
        labels = self.predict(self.problem)
        return [*numbers((labels != self.problem.labels) & (labels != DOUBT)).tolist()]

    @property
    def errors(self) -> int | None:
        """The number of misclassified examples, or None if there is no hypothesis to make any."""
        return None if self.collapsed else len(self.misclassified)

    @property
    def length(self) -> int | None:
        """The number of comparisons or literals in what was learned, if that can be said."""
        return length_of([part.hypothesis for part in self.parts])

    def version_spaces(self) -> dict[str, Space | None]:
        """Return the version space of each class, or one with no name. None has collapsed."""
        return {}

    def confirm(self) -> None:
        """Have Prolog check what a fast path has proposed. `learn` calls this on every result."""

    def standalone(self) -> str:
        """Return a Prolog text that defines `classify/2`, if what was learned is a program."""
        return ""

    def as_dict(self, limit: int = limits.LISTED) -> dict[str, Any]:
        """Return what `--json` prints."""
        queries = [{"instance": x} | answer.as_json() for _, x, answer in self.queries()]
        found = self.summary(limit)
        if self.itemised:
            found["parts"] = [part.as_json(self.problem) for part in self.parts]
        if self.needing_unseen:
            found["needing_unseen"] = self.needing_unseen
        return found | {"queries": queries}

    def __repr__(self) -> str:
        text = printable(f"<{type(self).__name__} of {self.problem.name}: {self.headline()}>")
        if self.conflict and self.problem.language.flat:
            text += f"\n  The conflict: {numbered(self.conflict)}"
            text += '\n  To predict all the same: induce.learn(problem, "rules")'
        return text


class RowResult(Result):
    """A result whose instances are rows of values, so that it can answer for a whole table."""

    threshold = 0.0  # of several classes, one with a lower vote than this does not win
    memorises = False  # it answers only for rows that are examples

    @abstractmethod
    def _answers(self, rows: Rows, votes: bool) -> Answers:
        """Answer for rows that have all their columns, the background's conditions included."""

    @abstractmethod
    def _explain(self, row: Rows) -> Explanation:
        """Give the reasons for the answer to one such row."""

    @abstractmethod
    def decisions(self) -> DecisionList:
        """Return tests that give exactly this result's answers, for export."""

    def confirm(self) -> None:
        confirm(self.problem, self.deciding().members)

    def deciding(self) -> Listing:
        """List the hypotheses at whose edges the answers change."""
        members = [part.hypothesis for part in self.parts if part.hypothesis is not None]
        return Listing(members, bool(members))

    def outlines(self, limit: int) -> dict[str, Listing]:
        """List the hypotheses that a picture should outline, by name."""
        return {}

    def sole(self) -> Hypothesis | None:
        """Return the one hypothesis that gives every answer, if there is one."""
        return None

    def answers(self, rows: Rows, votes: bool = True) -> Answers:
        """Answer for many instances at once. Without `votes`, only what is quick is filled in."""
        return self._answers(derive(self.problem, rows), votes)

    def classify(self, instance: Instance) -> Answer:
        """Answer for one instance: a mapping from attribute to value, or a list of values."""
        if getattr(instance, "ndim", 1) == 2 and not self.problem.language.nested:
            raise InduceError("`classify` takes one instance", help=_FOR_TABLES)
        return self.answers(encode(self.problem, [instance]))[0]

    def explain(self, instance: Instance) -> Explanation:
        return self._explain(derive(self.problem, encode(self.problem, [instance])))

    def predict(self, problem: Problem) -> Indices:
        if not isinstance(problem, Problem):
            raise InduceError("a result's `predict` takes a problem", help=_FOR_TABLES)
        return self.answers(problem.examples, votes=bool(self.results)).labels.astype(np.intp)

    def queries(self) -> Iterable[tuple[str, Instance, Answer]]:
        queries = self.problem.queries
        for row, answer in enumerate(self.answers(queries) if len(queries) else ()):
            asked = self.problem, queries, row
            yield instance_text(*asked), instance_json(*asked), answer


def on_rows(result: Result) -> RowResult:
    """Return a result that answers for rows, and refuse one that does not."""
    if not isinstance(result, RowResult):
        raise InduceError(
            "`language clauses` classifies atoms, not rows", help="list them under `queries`"
        )
    return result


def verdict_name(problem: Problem, verdict: str | None) -> str:
    """Return the user's own label for `positive` or `negative`. Doubt is `doubt`."""
    return problem.classes[VERDICTS.index(verdict)] if verdict in VERDICTS[:DOUBT] else "doubt"


def numbers(flags: bits.Flags) -> Indices:
    """Return the numbers, counted from 1, of the flagged examples."""
    return np.flatnonzero(flags) + 1


def hypothesis_parts(problem: Problem, hypotheses: Iterable[Hypothesis]) -> Iterable[Part]:
    """Run hypotheses on the examples. One is wrong where no completion of a row would mend it."""
    coverage, positive = Coverage(problem, problem.examples), bits.pack(problem.positive)
    for h in hypotheses:
        wrong = bits.unpack(coverage.misclassified(h, positive), len(problem.labels))
        covered = numbers(coverage.flags(h, MUST))
        yield Part("hypothesis", str(h), covered, numbers(wrong), hypothesis=h)


def length_of(hypotheses: Iterable[Hypothesis | None]) -> int | None:
    """Count the comparisons in some hypotheses, unless one is not made of conditions."""
    total = 0
    for hypothesis in hypotheses:
        if hypothesis is None or isinstance(hypothesis, Opaque):
            return None
        total += sum(comparisons(c) for term in hypothesis.terms for _, c in term.conditions)
    return total


def comparisons(constraint: Constraint) -> int:
    """Count the ends or the names in a constraint."""
    match constraint:
        case Is():
            return 1
        case OneOf(names):
            return len(names)
        case Not(inner):
            return comparisons(inner)
    return len({constraint.low, constraint.high} - {None})
