"""Prolog's answers to single literals, remembered and indexed so that they can be joined.

A ground term is known here only by its id.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce.errors import InduceError, LimitError
from induce.logic.terms import Encoded, Term
from induce.model.problem import Snippet
from induce.relational.effort import INFERENCES_A_STEP, STEPS_A_QUERY, Effort
from induce.relational.prover import Prover

Ids = NDArray[np.int64]
Predicate = tuple[str, int]

_MIXER = np.int64(0x5851F42D4C957F2D)  # odd, so that several columns make one key
_BATCH = 5_000
_PATIENCE = 10  # batches in which a way of calling a predicate may raise, before it is given up
_ENDLESS = 2  # ways of calling a predicate that may fail to end, before all are given up
_ENDLESS_STEPS = 100_000


class Matches(NamedTuple):
    """The answers to one call for each row: `counts[i]` rows of `outputs`, from `starts[i]`."""

    starts: Ids
    counts: Ids
    outputs: Ids

    def joined(self) -> tuple[Ids, Ids]:
        """Return, for each answer, the row that it belongs to and its outputs."""
        rows = np.repeat(np.arange(len(self.counts)), self.counts)
        shifts = self.starts + self.counts - self.counts.cumsum()
        return rows, self.outputs[np.arange(len(rows)) + shifts[rows]]


class _Index:
    """The answers to a predicate with some arguments given. The last key is past all others."""

    def __init__(self, width: int) -> None:
        self.keys = np.array([np.iinfo(np.int64).max])
        self.starts, self.counts = np.zeros(1, np.int64), np.zeros(1, np.int64)
        self.outputs: Ids = np.zeros((0, width), np.int64)
        self.failures = 0

    def add(self, keys: Ids, counts: Ids, outputs: Ids) -> None:
        starts = len(self.outputs) + counts.cumsum() - counts
        keys = np.concatenate([keys, self.keys])
        order = keys.argsort(kind="stable")
        self.keys = keys[order]
        self.starts = np.concatenate([starts, self.starts])[order]
        self.counts = np.concatenate([counts, self.counts])[order]
        self.outputs = np.concatenate([self.outputs, outputs])


class Relations:
    """The background's predicates. `close` frees what Prolog keeps for them."""

    def __init__(self, prover: Prover, effort: Effort) -> None:
        self.prover, self.effort = prover, effort
        self.store: int = prover.background.run("clauses_answers", "new_store")
        self.mistakes: dict[Predicate, InduceError] = {}  # the first that each one raised
        self.unions: dict[Predicate, list[Predicate]] = {}  # invented, each from the background's
        self._indexes: dict[tuple[Predicate, tuple[bool, ...]], _Index] = {}
        self._tallies: dict[tuple[Predicate, tuple[bool, ...]], Ids] = {}  # by the input's id
        self._endless = Counter[Predicate]()  # the ways of calling each that did not end
        self._numbers: dict[int, float] = {}
        self._definition = cache(self._define)
        self.text = cache(self._text)

    def close(self) -> None:
        self.prover.background.run("clauses_answers", "free_store", self.store)

    def atoms(self, atoms: Sequence[Snippet]) -> Ids:
        """Return the arguments of each atom of the target."""
        batches = self.prover.batches("clauses_answers", "atom_ids", atoms, (self.store,))
        ids = np.concatenate([np.zeros(0, np.int64), *map(integers, batches)])
        return ids.reshape(len(atoms), self.prover.problem.target[1])

    def defines(self, predicate: Predicate) -> bool:
        return self._definition(predicate)[0]

    def facts(self, predicate: Predicate) -> Ids | None:
        """Return the distinct facts of a predicate, unless it has more than ground facts."""
        return self._definition(predicate)[1]

    def answerable(self, predicate: Predicate, given: tuple[bool, ...]) -> bool:
        """Say whether no call with these arguments given has gone wrong so far."""
        index = self._indexes.get((predicate, given))
        return not (self._endless[predicate] if index is None else index.failures)

    def matches(
        self, predicate: Predicate, given: tuple[bool, ...], columns: Sequence[Ids], count: int
    ) -> Matches | None:
        """Call a predicate for each of `count` rows, with a column for each given argument.

        Return None if some call raises, does not end or leaves a variable in its answer.
        """
        facts = self.facts(predicate)
        index = self._indexes.get((predicate, given))
        if index is None:
            index = self._indexes[predicate, given] = _Index(given.count(False))
            if facts is not None:
                keys = keys_of(list(facts.T[list(given)]), len(facts))
                outputs = facts[keys.argsort(kind="stable")][:, np.logical_not(given)]
                index.add(*np.unique(keys, return_counts=True), outputs)
        keys = keys_of(columns, count)
        places = index.keys.searchsorted(keys)
        known = index.keys[places] == keys
        if facts is not None:
            return Matches(index.starts[places], index.counts[places] * known, index.outputs)
        if not known.all():
            new, first = np.unique(keys[~known], return_index=True)
            calls = np.array(columns).reshape(len(columns), count).T[~known][first]
            if not self._learn(predicate, given, index, new, calls):
                return None
            places = index.keys.searchsorted(keys)
        return Matches(index.starts[places], index.counts[places], index.outputs)

    def counts(
        self, predicate: Predicate, given: tuple[bool, ...], columns: Sequence[Ids], count: int
    ) -> Ids | None:
        """Return just the `counts` of `matches`. Facts with one input need no search for them."""
        facts = self.facts(predicate)
        if facts is None or len(columns) != 1:
            matches = self.matches(predicate, given, columns, count)
            return None if matches is None else matches.counts
        if (predicate, given) not in self._tallies:
            self._tallies[predicate, given] = np.append(np.bincount(facts[:, given.index(True)]), 0)
        return self._tallies[predicate, given].take(columns[0], mode="clip")

    def numbers(self, ids: Ids) -> NDArray[np.float64]:
        """Return the number that each id stands for, or NaN."""
        if new := [i for i in dict.fromkeys(ids.tolist()) if i not in self._numbers]:
            found = self.ask("clauses_answers", "numbers", Encoded(str(new)))
            self._numbers |= {
                i: math.nan if x == "none" else float(x) for i, x in zip(new, found, strict=True)
            }
        return np.array([self._numbers[i] for i in ids.tolist()])

    def ask(self, file: str, predicate: str, *arguments: Term) -> Term:
        """Call a predicate of `prolog/clauses` on the store of terms."""
        self.effort.spend(STEPS_A_QUERY)
        return self.prover.background.run(file, predicate, self.store, *arguments)

    def _learn(
        self, predicate: Predicate, given: tuple[bool, ...], index: _Index, keys: Ids, calls: Ids
    ) -> bool:
        pattern = ["in" if flag else "out" for flag in given]
        for start in range(0, len(keys), _BATCH):
            if index.failures >= _PATIENCE or self._endless[predicate] >= _ENDLESS:
                return False
            batch = Encoded(str(calls[start : start + _BATCH].tolist()))
            try:
                answer = self.ask("clauses_answers", "answers", predicate[0], pattern, batch)
            except InduceError as error:
                self.mistakes.setdefault(predicate, error)
                index.failures += 1
                if isinstance(error, LimitError):
                    index.failures = _PATIENCE
                    self._endless[predicate] += 1
                    self.effort.spend(_ENDLESS_STEPS)
                return False
            if answer == "open":
                index.failures = _PATIENCE
                return False
            counts = integers(answer[0])
            outputs = integers(answer[1]).reshape(counts.sum(), given.count(False))
            index.add(keys[start : start + _BATCH], counts, outputs)
            self.effort.spend(answer[2] // INFERENCES_A_STEP + 3 * len(counts))
        return True

    def _define(self, predicate: Predicate) -> tuple[bool, Ids | None]:
        if predicate in self.unions:
            parts = [self.facts(part) for part in self.unions[predicate]]
            rows = np.concatenate([part for part in parts if part is not None])
        else:
            found = self.ask("clauses_answers", "definition", ("/", *predicate))
            if not isinstance(found, tuple):
                return found == "rules", None
            rows = integers(found[1]).reshape(-1, predicate[1])
        return True, rows[np.unique(keys_of(list(rows.T), len(rows)), return_index=True)[1]]

    def _text(self, term: int) -> Encoded:
        run = self.prover.background.run
        return Encoded(f"({run('clauses_answers', 'term_text', self.store, term)})")


def keys_of(columns: Sequence[Ids], count: int) -> Ids:
    """Return one number for each row, by which equal rows can be found."""
    if not columns:
        return np.zeros(count, np.int64)
    keys = columns[0]
    for column in columns[1:]:
        keys = keys * _MIXER + column
    return keys


def integers(text: str) -> Ids:
    """Read a list of integers as Prolog writes it."""
    return np.fromstring(text[1:-1], np.int64, sep=",")
