"""A class for every instance, from any result: what it is sure of, and a guess for the rest.

Scores need a class even where a learner is in doubt. The guess follows the votes, and where there
are none, the shares of the classes among the examples.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from induce.learners.result import Result, RowResult, on_rows
from induce.logic.conditions import derive
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Shares, Votes
from induce.model.languages import Language
from induce.model.rows import Indices, Rows

T = TypeVar("T")


class Decisions(NamedTuple):
    """`labels` holds a position in the problem's classes, or `DOUBT`; `shares` a row of each."""

    labels: Indices
    shares: Shares
    estimated: bool  # some of the shares are

    def guessed(self) -> Indices:
        """Return the labels, with the first of the likeliest classes in the place of doubt."""
        labels, doubt = self.labels.copy(), self.labels == DOUBT
        labels[doubt] = self.shares[doubt].argmax(axis=1)
        return labels


class Decider:
    """`parts` holds what was learned for each class, by its position.

    Of two classes either may be the concept, and the other just the rest. So a part that fits
    worse than the other is dropped, and two that fit equally must agree.
    """

    def __init__(self, result: Result) -> None:
        self.result, problem = on_rows(result), result.problem
        self._width = len(problem.classes)
        counts = np.bincount(problem.labels, minlength=self._width) + (not len(problem.labels))
        self._prior = counts / counts.sum()
        self.parts = dict(enumerate(result.results.values())) or {POSITIVE: self.result}
        if len(self.parts) == 2:
            least = min(map(_errors, self.parts.values()))
            self.parts = {c: part for c, part in self.parts.items() if _errors(part) == least}

    @property
    def collapsed(self) -> dict[int, RowResult]:
        """The parts that no hypothesis fits."""
        return {c: part for c, part in self.parts.items() if part.collapsed}

    def labels(self, rows: Rows) -> Indices:
        """Return each row's class where the learner commits to one, without counting votes."""
        rows = derive(self.result.problem, rows)
        said = self._each(lambda part: part.answers(rows, False).labels)
        if not self.result.results:
            return said[POSITIVE].astype(np.intp)
        if self._width == 2:
            first, *others = (np.where(v == DOUBT, v, c == v) for c, v in said.items())
            return np.where(first == [first, *others][-1], first, DOUBT).astype(np.intp)
        verdicts = np.column_stack([*said.values()])
        claims, left = verdicts == POSITIVE, verdicts != NEGATIVE
        if self._width > 1 and not self.collapsed:  # the only class that is not ruled out
            claims |= left & (left.sum(axis=1, keepdims=True) == 1)
        labels: Indices = np.where(claims.sum(axis=1) == 1, claims.argmax(axis=1), DOUBT)
        return labels

    def decide(self, rows: Rows) -> Decisions:
        """Return the labels and the shares. Members vote only on the rows in doubt."""
        if not self.result.results:
            answers = self.result.answers(rows)
            shares = answers.class_votes
            if shares is None:
                shares = self._pair({POSITIVE: answers.votes.share})
            return Decisions(answers.labels.astype(np.intp), shares, answers.votes.estimated)
        rows = derive(self.result.problem, rows)
        labels = self.labels(rows)
        shares = (labels[:, None] == np.arange(self._width)).astype(np.float64)
        found: dict[int, Votes] = {}
        if (doubt := labels == DOUBT).any():
            rows = rows.take(doubt)
            found = self._each(lambda part: part.answers(rows).votes)
            votes = {c: each.share for c, each in found.items()}
            shares[doubt] = self._pair(votes) if self._width == 2 else self._several(votes)
        labels[shares.max(axis=1, initial=0) < self.result.threshold] = DOUBT
        return Decisions(labels, shares, any(each.estimated for each in found.values()))

    def _each(self, ask: Callable[[RowResult], T]) -> dict[int, T]:
        """Ask every part. Those without a positive example differ only by their language."""
        found, untaught = dict[int, T](), dict[Language, int]()
        for c, part in self.parts.items():
            taught = part.problem.positive.any()
            first = c if taught else untaught.setdefault(part.problem.language, c)
            found[c] = ask(part) if first == c else found[first]
        return found

    def _pair(self, votes: dict[int, Shares]) -> Shares:
        second = sum(vote if c else 1 - vote for c, vote in votes.items()) / len(votes)
        second = np.where(np.isnan(second), self._prior[1], second)
        return np.column_stack([1 - second, second])

    def _several(self, votes: dict[int, Shares]) -> Shares:
        """Share the votes out so that each row's sum to 1. Classes with none divide the rest."""
        table = np.column_stack([*votes.values()])
        silent, shares = np.isnan(table) * self._prior, np.nan_to_num(table)
        spare = np.maximum(0, 1 - shares.sum(axis=1, keepdims=True))
        shares += spare * silent / np.maximum(silent.sum(axis=1, keepdims=True), 1e-300)
        shares[~shares.any(axis=1)] = self._prior
        shares /= shares.sum(axis=1, keepdims=True)
        return shares


def _errors(part: Result) -> float:
    """Count a class's errors beyond `tolerate`, or infinity if it has no hypothesis."""
    return math.inf if part.collapsed else 0 if part.entailed else part.errors or 0
