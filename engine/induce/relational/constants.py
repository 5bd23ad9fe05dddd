"""Finds the constants of a literal: from its answers, or as thresholds on a number.

The candidates are what the predicate answers with its constants free. Whether the literal holds
is what it answers with them given, which may be more: `gteq(3, X)` gives 3, but holds for 2.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce.bits import Flags
from induce.relational.program import TO_FIND, Literal
from induce.relational.relations import Ids, Predicate, Relations, keys_of

_MOST = 300  # choices of constants for one literal
_CUTS = 16  # thresholds for one literal, before a sweep moves them to where they do best
_CALLS = 3_000  # inputs times constants that are all put to Prolog
_PROBED = 12  # inputs from which it is judged how a predicate behaves, where there are more
_COMPARISONS = (np.greater_equal, np.less_equal, np.greater, np.less)


class Threshold(NamedTuple):
    """A literal that compares the number in each row with a constant."""

    pattern: Literal
    comparison: np.ufunc
    values: NDArray[np.float64]  # by row
    ids: Ids  # of the same

    def at(self, row: int) -> tuple[Literal, Flags]:
        """Return the literal whose constant is a row's value, and the rows that pass it."""
        literal = self.pattern.renamed({TO_FIND: ~int(self.ids[row])})
        return literal, self.comparison(self.values, self.values[row])


class Choice(NamedTuple):
    """A literal with its constants, the rows that pass it, and the number of its answers."""

    literal: Literal
    passed: Flags
    answers: int
    threshold: Threshold | None = None


class Constants:
    """Chooses constants. `complete` is cleared whenever a choice is left out or inferred."""

    def __init__(self, relations: Relations) -> None:
        self.relations, self.complete = relations, True
        self._behaviours: dict[tuple[Predicate, tuple[bool, ...]], np.ufunc | None] = {}

    def choices(
        self,
        predicate: Predicate,
        pattern: Literal,
        columns: dict[int, Ids],
        answers: tuple[Ids, Ids],
        positive: Flags,
    ) -> Iterator[Choice]:
        """Yield a pattern with each choice of constants.

        `columns` holds the given arguments by position. `answers` holds a row and the constants
        for each answer, and `positive` flags the rows of positive examples.
        """
        rows, constants = answers
        keys = keys_of(list(constants.T), len(rows))
        _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
        support = np.bincount(groups[positive[rows]], minlength=len(first))
        chosen = np.argsort(-support, kind="stable")
        behaviour: np.ufunc | None = np.equal
        given = tuple(i in columns or a == TO_FIND for i, a in enumerate(pattern.arguments))
        if self.relations.facts(predicate) is None and len(first):
            behaviour = self._behaviour(predicate, pattern, given, columns, answers, len(first))
        if behaviour is not None and behaviour is not np.equal:
            yield from self._thresholds(pattern, behaviour, *columns.values())
            return
        most = _MOST if self.relations.facts(predicate) is not None else _MOST // 6
        chosen = chosen[support[chosen] > 0] if behaviour is np.equal else chosen
        self.complete &= len(chosen) <= most
        for group in chosen[:most].tolist():
            literal = _filled(pattern, constants[first[group]])
            if behaviour is np.equal:
                counts = np.bincount(rows[groups == group], minlength=len(positive))
            elif (found := self._counts(predicate, literal, given, columns, len(positive))) is None:
                continue
            else:
                counts = found
            yield Choice(literal, counts > 0, int(counts.sum()))

    def _counts(
        self,
        predicate: Predicate,
        literal: Literal,
        given: tuple[bool, ...],
        columns: dict[int, Ids],
        count: int,
    ) -> Ids | None:
        """Count the answers for each row, with the constants given."""
        inputs = [
            columns[i] if i in columns else np.full(count, ~a)
            for i, a in enumerate(literal.arguments)
            if given[i]
        ]
        matches = self.relations.matches(predicate, given, inputs, count)
        self.complete &= matches is not None
        return None if matches is None else matches.counts

    def _behaviour(
        self,
        predicate: Predicate,
        pattern: Literal,
        given: tuple[bool, ...],
        columns: dict[int, Ids],
        answers: tuple[Ids, Ids],
        candidates: int,
    ) -> np.ufunc | None:
        """Return how a predicate compares its input with its constant, if it is one that does.

        None says that each constant has to be put to Prolog.
        """
        key = (predicate, tuple(a == TO_FIND for a in pattern.arguments))
        if len(columns) != 1 or len(given) != 2:
            return None
        (column,), (rows, constants) = columns.values(), answers
        inputs = np.unique(column)
        if key not in self._behaviours:
            if len(inputs) * candidates <= _CALLS and candidates <= _MOST // 6:
                return None
            self._behaviours[key] = None
            if np.array_equal(column[rows], constants[:, 0]) and len(rows) == len(column):
                self._behaviours[key] = self._probed(predicate, pattern, inputs)
        self.complete = False
        return self._behaviours[key]

    def _probed(self, predicate: Predicate, pattern: Literal, inputs: Ids) -> np.ufunc | None:
        ids = inputs[np.linspace(0, len(inputs) - 1, _PROBED).astype(int)]
        pairs = [np.repeat(ids, len(ids)), np.tile(ids, len(ids))]  # inputs and constants
        asked = pairs[::-1] if pattern.arguments[0] == TO_FIND else pairs
        matches = self.relations.matches(predicate, (True, True), asked, len(ids) ** 2)
        if matches is None:
            return None
        if np.array_equal(matches.counts > 0, np.equal(*pairs)):
            return np.equal
        numbers = list(map(self.relations.numbers, pairs))
        return next(
            (c for c in _COMPARISONS if np.array_equal(matches.counts > 0, c(*numbers))), None
        )

    def _thresholds(self, pattern: Literal, comparison: np.ufunc, ids: Ids) -> Iterator[Choice]:
        distinct, inverse = np.unique(ids, return_inverse=True)
        values = self.relations.numbers(distinct)[inverse]
        if np.isnan(values).any():
            return
        threshold = Threshold(pattern, comparison, values, ids)
        rows = np.unique(values, return_index=True)[1]
        if len(rows) > _CUTS:
            rows = rows[np.linspace(0, len(rows) - 1, _CUTS + 2)[1:-1].astype(int)]
        for row in rows.tolist():
            literal, passed = threshold.at(row)
            yield Choice(literal, passed, 0, threshold)


def _filled(pattern: Literal, constants: Ids) -> Literal:
    values = iter(constants.tolist())
    arguments = [~next(values) if a == TO_FIND else a for a in pattern.arguments]
    return Literal(pattern.mode, tuple(arguments))
