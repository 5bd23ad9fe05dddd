"""An ordered list of rules, and its predictions."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import printable
from induce.learners.decision_list import Covers, DecisionList
from induce.learners.result import Part, RowResult, length_of, numbers
from induce.logic.conditions import derivation
from induce.logic.coverage import MUST, Coverage, admitted
from induce.model.answers import POSITIVE, Answers, Shares, Votes
from induce.model.explanations import Explanation, Step
from induce.model.hypotheses import (
    Condition,
    Conjunction,
    Is,
    Json,
    condition_text,
    quoted,
)
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.rules.weights import observations
from induce.stored.classes import Fields
from induce.version_space.space import Listing
from induce.words import plural


class Rule(NamedTuple):
    """`covered` counts the examples for which this is the first rule that matches."""

    conjunction: Conjunction
    label: Any  # the class that it predicts, as the user wrote it
    covered: int
    errors: int


class RuleList(RowResult):
    """The first rule that matches predicts, or else `default`. An unknown value fails a condition.

    `positions` has each rule's class as a position in the problem's classes, `counts` its examples
    of each class, and `weights` their weights. All end with the default's. `labels` replaces the
    classes' names with values of the user's own type. `class_weights` is empty if the classes count
    alike, and `rare` says that the learner chose them, since without them no rule paid.
    """

    view = "rules"
    weighted = True

    def __init__(
        self,
        problem: Problem,
        rules: Sequence[tuple[Conjunction, int]],
        default: int,
        penalty: float = 0.0,
        labels: Sequence[object] = (),
        class_weights: Sequence[float] = (),
        rare: bool = False,
    ) -> None:
        super().__init__(problem)
        self.class_weights, self.rare = class_weights, rare
        self.default, self.penalty, self.labels = default, penalty, labels or problem.classes
        self._conjunctions = [conjunction for conjunction, _ in rules]
        self.positions = np.array([*(label for _, label in rules), default])
        shape = len(self.positions), len(problem.classes)
        cells = self._fired(problem.examples) * shape[1] + problem.labels
        self.counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        self.weights = np.bincount(cells, problem.weights, self.counts.size).reshape(shape)
        covered = self.counts.sum(axis=1)
        errors = covered - self.counts[np.arange(shape[0]), self.positions]
        *listed, self.otherwise = (
            Rule(conjunction, self.labels[position], int(covered[i]), int(errors[i]))
            for i, (conjunction, position) in enumerate([*rules, (Conjunction(), default)])
        )
        self.rules = tuple(listed)

    def stored(self) -> Fields:
        return super().stored() | {"rules": self._pairs()}

    def labelled(self, labels: Sequence[object]) -> "RuleList":
        """Return the same rules with other labels for the problem's classes."""
        fields: Fields = self.stored() | {"labels": labels}
        return RuleList(**fields)

    def _pairs(self) -> list[tuple[Conjunction, int]]:
        return [*zip(self._conjunctions, self.positions[:-1].tolist(), strict=True)]

    @property
    def errors(self) -> int:
        return sum(rule.errors for rule in (*self.rules, self.otherwise))

    @property
    def conditions(self) -> int:
        """The number of comparisons in the rules: one for each end or value that they name."""
        return length_of(self._conjunctions) or 0

    @property
    def length(self) -> int:
        return self.conditions

    def deciding(self) -> Listing:
        return Listing([*self._conjunctions], True)

    def decisions(self) -> DecisionList:
        cases = [(Covers(conjunction, MUST), position) for conjunction, position in self._pairs()]
        return DecisionList(cases, self.default)

    def _parts(self) -> Iterator[Part]:
        fired, labels = self._fired(self.problem.examples), self.problem.labels
        for number, rule in enumerate((*self.rules, self.otherwise)):
            text = "otherwise" if rule is self.otherwise else str(rule.conjunction)
            covered, position = numbers(fired == number), int(self.positions[number])
            wrong = covered[labels[covered - 1] != position]
            yield Part("rule", text, covered, wrong, position, rule.conjunction)

    @cached_property
    def shares(self) -> Shares:
        """Each class's share of the weight under each rule, with one more example shared out."""
        weights = self.weights * np.array(self.class_weights or [1])
        one = weights.sum() / observations(self.problem).sum() if weights.any() else 1
        smoothed = weights + one / weights.shape[1]
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True), np.float64)

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        classes = self.problem.classes
        by_class = dict(zip(classes, self.class_weights, strict=False))
        weighed: dict[str, Json] = {"class_weight": by_class, "rare": self.rare}
        return {
            "rules": [
                {"if": term.as_json(), "then": classes[at], "covered": covered, "errors": errors}
                for (term, _, covered, errors), at in zip(self.rules, self.positions, strict=False)
            ],
            "default": classes[self.default],
            "errors": self.errors,
            "conditions": self.conditions,
            "penalty": self.penalty,
        } | (weighed if self.class_weights else {})

    def headline(self) -> str:
        counts = {"rule": len(self.rules), "condition": self.conditions, "error": self.errors}
        return ", ".join(plural(count, noun) for noun, count in counts.items())

    def __repr__(self) -> str:
        lines = (
            f"  {f'if {part.text} then' if part.hypothesis else 'otherwise'}"
            f" {quoted(self.problem.classes[part.label or 0])}"
            f" ({len(part.covered):,} covered, {len(part.wrong):,} wrong)"
            for part in self.parts
        )
        return "\n".join([super().__repr__(), *map(printable, lines)])

    def _fired(self, rows: Rows) -> NDArray[Any]:
        """Return the number of the first rule that matches each row, counting from 0."""
        coverage, fired = Coverage(self.problem, rows), np.full(len(rows), len(self._conjunctions))
        for number, conjunction in reversed(list(enumerate(self._conjunctions))):
            np.putmask(fired, coverage.flags(conjunction, MUST), number)
        return fired

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        fired, shares = self._fired(rows), self.shares
        labels = self.positions[fired]
        if not self.problem.multiclass:
            return Answers(labels, Votes.exact(shares[fired, POSITIVE]))
        confidence = Votes.exact(shares[fired, labels])
        return Answers(labels, confidence, self.problem.classes, shares[fired] if votes else None)

    def _explain(self, row: Rows) -> Explanation:
        fired = int(self._fired(row)[0])
        rule = (*self.rules, self.otherwise)[fired]
        source = f"rule {fired + 1}: {rule.conjunction}"
        if rule is self.otherwise:
            source = "the default, since no rule matches"
        reasons = [
            tested(self.problem, condition, row)[1] for condition in rule.conjunction.conditions
        ]
        record = f"it is right on {rule.covered - rule.errors:,} of its {rule.covered:,} examples"
        steps = [
            Step(
                f"the prediction is {quoted(str(rule.label))}, by {source}",
                (*reasons, Step(record)),
            )
        ]
        earlier = self._conjunctions[:fired]
        for number, conjunction in enumerate(earlier, 1):
            tests = (tested(self.problem, condition, row) for condition in conjunction.conditions)
            failed = tuple(step for holds, step in tests if not holds)
            steps.append(Step(f"rule {number} does not match: {conjunction}", failed))
        matching = tuple(self._conjunctions[fired : fired + 1])
        answer = self._answers(row, True)[0]
        return Explanation(answer, tuple(steps), covering=matching, excluding=tuple(earlier))


def tested(problem: Problem, condition: Condition, row: Rows) -> tuple[bool, Step]:
    """Say whether a condition holds of one row, and why."""
    attribute, constraint = condition
    column = row.columns[problem.positions[attribute.name]]
    holds = bool(admitted(attribute, constraint, column, MUST)[0])
    text = f"{condition_text(*condition)} {'holds' if holds else 'fails'}"
    value = attribute.decode(column.item(0))
    if not attribute.given and value is not None:
        proof = derivation(problem, attribute.name, row) if value == "true" else ()
        return holds, Step(text, proof)
    if value is not None and constraint == Is(str(value)):
        return holds, Step(text)
    shown = "unknown" if value is None else attribute.spell(value)
    return holds, Step(f"{text}: {quoted(attribute.name)} is {shown}")
