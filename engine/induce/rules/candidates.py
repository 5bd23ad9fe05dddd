"""The conditions that a search chooses from, each with the examples that it admits."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.budget import Budget
from induce.domains import domains_of
from induce.learners.result import comparisons
from induce.logic.coverage import MUST, admitted, looked_up
from induce.logic.order import Order
from induce.model.attributes import Attribute
from induce.model.hypotheses import Conjunction
from induce.model.problem import Problem
from induce.rules.conditions import Cut, RuleTest, beside, merged, tables, thresholds

CandidateSet = tuple[int, ...]  # a conjunction, as the numbers of its candidates
Negated = Callable[[Attribute], bool]  # whether an attribute gets conditions such as `!=`

_BLOCK = 2**15  # words to work on at a time, so that they stay in the processor's cache


class _Found(NamedTuple):
    position: int
    test: RuleTest
    rows: int
    whole: int  # the rows that some condition on the same attribute admits


class Candidates:
    """Conditions on a problem's examples, numbered in a way that the rows' order does not affect.

    `tests`, `position`, `cost` and `rows` hold each one's condition, column, number of comparisons
    and examples. Thresholds are finer among the rows in `focus`.
    """

    def __init__(
        self,
        problem: Problem,
        negated: Negated,
        budget: Budget,
        focus: bits.Flags | None = None,
    ) -> None:
        self.problem, self.negated, self.budget = problem, negated, budget
        self.size, self.domains = len(problem.labels), domains_of(Order(problem))
        self.everything = bits.full(self.size)
        self.coarse = False  # some thresholds have been left out
        self._width = -(-self.size // 64)
        self.step = 100 + 3 * self._width  # the work of one operation on a set of rows

        # Most conditions have an opposite, whose counts follow from theirs by subtraction.
        paired: list[_Found] = []
        single: list[_Found] = []
        opposite: list[_Found] = []
        for position in range(len(problem.attributes)):
            found = self._on(position, focus)
            whole = reduce(or_, found, 0)
            for rows in list(found):
                if (test := found.pop(rows, None)) is not None:
                    other = found.pop(rest := whole ^ rows, None)
                    (single if other is None else paired).append(
                        _Found(position, test, rows, whole)
                    )
                    if other is not None:
                        opposite.append(_Found(position, other, rest, whole))
            budget.spend(20 * self.size)
        listed = paired + single + opposite
        self.tests = [one.test for one in listed]
        self.position = [one.position for one in listed]
        self.rows = [one.rows for one in listed]
        self.cost = [_cost(test) for test in self.tests]
        self.offered = len(listed)
        self.costs = np.array(self.cost if max(self.cost, default=1) > 1 else [1], np.float32)
        self._positions = np.array(self.position, np.intp)
        self._added: dict[tuple[int, RuleTest], int] = {}

        self._counted = len(paired) + len(single)
        wholes = {one.position: one.whole for one in paired}
        distinct = {whole: i for i, whole in enumerate(dict.fromkeys(wholes.values()))}
        places = {position: self._counted + distinct[whole] for position, whole in wholes.items()}
        self._wholes = np.array([places[one.position] for one in paired], np.intp)
        self._table = self._words([*self.rows[: self._counted], *distinct]).T.copy()

    def covered(self, term: CandidateSet) -> int:
        rows = self.everything
        for candidate in term:
            rows &= self.rows[candidate]
        return rows

    def length(self, term: CandidateSet) -> int:
        return sum(map(self.cost.__getitem__, term))

    def within(self, term: CandidateSet, most: int | None) -> bits.Flags:
        """Flag the candidates that a term can take and still speak of at most `most` attributes."""
        used = {self.position[candidate] for candidate in term}
        flags = np.full(len(self.problem.attributes), most is None or len(used) < most)
        flags[list(used)] = True
        return flags[self._positions]

    def add(self, position: int, test: RuleTest) -> int:
        """Number one more condition. Terms may use it, but it is not among those `offered`."""
        if (position, test) not in self._added:
            column = self.problem.examples.columns[position]
            if isinstance(test, Cut):
                flags = beside(column, *test)
            else:
                flags = admitted(self.problem.attributes[position], test, column, MUST)
            self._added[position, test] = len(self.tests)
            self.tests.append(test)
            self.position.append(position)
            self.cost.append(_cost(test))
            self.rows.append(bits.pack(flags))
        return self._added[position, test]

    def counts(self, sets: Sequence[int]) -> NDArray[np.floating]:
        """Count the examples of each set that each of the candidates offered admits."""
        words = self._words(sets)
        owners, places = words.nonzero()
        words, columns = words[owners, places, None], self._table.shape[1]
        exact = np.float32 if self.size <= 2**24 else np.float64
        found = np.zeros((len(sets), columns), exact)
        numbers, step = np.arange(len(sets))[:, None], min(256, _BLOCK // (columns + 1) + 1)
        for start in range(0, len(places), step):
            block = self._table.take(places[start : start + step], axis=0)
            block &= words[start : start + step]
            owner = owners[start : start + step]
            span = slice(owner[0], owner[-1] + 1)
            found[span] += (owner == numbers[span]).astype(exact) @ np.bitwise_count(block).astype(
                exact
            )
        self.budget.spend(
            50_000 + (len(places) + 4 * len(sets)) * columns * 3 // 2 + 30 * self.step * len(sets)
        )
        opposites = found.take(self._wholes, axis=1) - found[:, : len(self._wholes)]
        return np.concatenate([found[:, : self._counted], opposites], axis=1)

    def conjunction(self, term: CandidateSet) -> Conjunction:
        """Write a term with one constraint for each attribute."""
        conditions = []
        for position in sorted({self.position[candidate] for candidate in term}):
            attribute = self.problem.attributes[position]
            tests = [self.tests[c] for c in term if self.position[c] == position]
            conditions.append((attribute, merged(self.domains[position], tests)))
        return Conjunction(tuple(conditions))

    def _words(self, sets: Sequence[int]) -> NDArray[np.uint64]:
        raw = b"".join([rows.to_bytes(self._width * 8, "little") for rows in sets])
        return np.frombuffer(raw, np.uint64).reshape(-1, self._width)

    def _on(self, position: int, focus: bits.Flags | None) -> dict[int, RuleTest]:
        """Return the conditions on one attribute by their examples; of two alike, the plainer."""
        attribute = self.problem.attributes[position]
        column = self.problem.examples.columns[position]
        found: dict[int, RuleTest] = {}
        if self.domains[position].thresholded:
            ends, coarse = thresholds(column, self.problem.labels, focus)
            self.coarse |= coarse
            for above in (False, True):
                flags = beside(
                    np.broadcast_to(column, (len(ends), self.size)), ends[:, None], above
                )
                packed = np.packbits(flags, axis=1, bitorder="little")
                for at, raw in zip(ends.tolist(), packed, strict=True):
                    found[int.from_bytes(raw, "little")] = Cut(at, above)
        else:
            constraints = [*self.domains[position].conditions(self.negated(attribute))]
            for constraint, table in zip(constraints, tables(attribute, constraints), strict=True):
                found.setdefault(bits.pack(looked_up(table, column)), constraint)
        found.pop(0, None)
        found.pop(self.everything, None)
        return found


def _cost(test: RuleTest) -> int:
    return 1 if isinstance(test, Cut) else comparisons(test)
