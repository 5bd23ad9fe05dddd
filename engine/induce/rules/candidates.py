"""The conditions that a search chooses from, each with the examples that it admits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.logic import bridge, notation
from induce.logic.judge import MUST, end_ruling, looked_up, rulings
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Conjunction, Constraint, Is, Not, OneOf, Range
from induce.model.problem import Problem
from induce.rules.result import comparisons

Term = tuple[int, ...]  # a conjunction, as the numbers of its candidates
Words = NDArray[np.uint64]

CUTS = 16  # of a number, to start with; `thresholds` then moves those that are used
VALUES = 256  # of a nominal attribute: those that say most about the class
SET_SIZE = 8
BLOCK = 2**15  # words to work on at a time, so that they stay in the processor's cache


class Cut(NamedTuple):
    """One side of a threshold on a number: `> at`, or else `<= at`."""

    at: float
    above: bool

    def admits(self, column: Column) -> bits.Flags:
        flags: bits.Flags = _side(self.above, column, self.at)
        return flags


Test = Constraint | Cut


def _side(above: bool, column: Column, at: Any) -> Any:
    ruling = end_ruling("low" if above else "high", above)
    flags = ruling.admits(column, at)
    return flags | np.isnan(column) if ruling.must else flags


class Candidates:
    """Conditions on a problem's examples, numbered in an order that the rows' does not affect."""

    def __init__(self, problem: Problem, negation: bool) -> None:
        self.problem, self.negation = problem, negation
        self.size = len(problem.labels)
        self.everything = bits.full(self.size)
        self.tests: list[Test] = []
        self.position: list[int] = []
        self.cost: list[int] = []
        self._rows: dict[int, int] = {}
        self._added: dict[tuple[int, Test], int] = {}
        self._width = -(-self.size // 64)
        blocks = [np.zeros((0, self._width), np.uint64)]
        for position, attribute in enumerate(problem.attributes):
            tests, words = (self._cuts if attribute.numeric else self._named)(position)
            self.tests += tests
            self.position += [position] * len(tests)
            self.cost += [1 if isinstance(test, Cut) else comparisons(test) for test in tests]
            blocks.append(words)
        self._table = np.ascontiguousarray(np.concatenate(blocks).T)
        self.positions = np.array(self.position, np.intp)
        self.costs = np.array(self.cost, np.float32)
        self.work = 0

    def rows(self, candidate: int) -> int:
        """Return the examples that a candidate admits."""
        if candidate not in self._rows:
            self._rows[candidate] = int.from_bytes(self._table[:, candidate].tobytes(), "little")
        return self._rows[candidate]

    def covered(self, term: Term) -> int:
        rows = self.everything
        for candidate in term:
            rows &= self.rows(candidate)
        return rows

    def length(self, term: Term) -> int:
        return sum(map(self.cost.__getitem__, term))

    def add(self, position: int, test: Test) -> int:
        """Number one more condition. Terms may use it, although `counts` leaves it out."""
        if (position, test) not in self._added:
            self._added[position, test] = number = len(self.tests)
            attribute, column = (
                self.problem.attributes[position],
                self.problem.examples.columns[position],
            )
            if isinstance(test, Cut):
                flags = test.admits(column)
            else:
                flags = looked_up(_tables(attribute, [test])[0], column)
            self._rows[number] = bits.pack(flags)
            self.tests.append(test)
            self.position.append(position)
            self.cost.append(1)
        return self._added[position, test]

    def counts(self, sets: Sequence[int]) -> NDArray[np.float32]:
        """Count the examples of each set that each candidate admits."""
        raw = b"".join([rows.to_bytes(self._width * 8, "little") for rows in sets])
        words = np.frombuffer(raw, np.uint64)
        used = words.nonzero()[0]
        owners, places = np.divmod(used, self._width)
        words = words[used, None]
        found = np.zeros((len(sets), len(self.costs)), np.float32)
        step = min(256, BLOCK // (len(self.costs) + 1) + 1)
        for start in range(0, len(used), step):
            block = self._table.take(places[start : start + step], axis=0)
            block &= words[start : start + step]
            owner = owners[start : start + step]
            first, last = owner[0], owner[-1] + 1
            shares = (owner == np.arange(first, last)[:, None]).astype(np.float32)
            found[first:last] += shares @ np.bitwise_count(block).astype(np.float32)
        self.work += 40_000 + (len(used) + 4 * len(sets)) * len(self.costs) + 4000 * len(sets)
        return found

    def conjunction(self, term: Term) -> Conjunction:
        """Write a term with one constraint for each attribute."""
        conditions = []
        for position in sorted({self.position[candidate] for candidate in term}):
            attribute = self.problem.attributes[position]
            tests = [self.tests[c] for c in term if self.position[c] == position]
            conditions.append((attribute, _merged(attribute, tests, self.negation)))
        return Conjunction(tuple(conditions))

    def _cuts(self, position: int) -> tuple[list[Test], Words]:
        column = self.problem.examples.columns[position]
        ordered = np.sort(column)
        steps = (ordered[:-1] < ordered[1:]).nonzero()[0]
        if len(steps) > CUTS:
            wanted = steps[0] + _QUANTILES * (steps[-1] - steps[0])
            steps = steps[sorted(set(steps.searchsorted(wanted).tolist()))]
        ends = ordered[steps]
        tests: list[Test] = [Cut(at, above) for above in (False, True) for at in ends.tolist()]
        sides = [bits.words(_side(above, column, ends[:, None])) for above in (False, True)]
        return tests, np.concatenate(sides)

    def _named(self, position: int) -> tuple[list[Test], Words]:
        attribute = self.problem.attributes[position]
        column = self.problem.examples.columns[position]
        constraints = list(self._constraints(attribute, column))
        found: dict[bytes, Test] = {}
        for constraint, table in zip(constraints, _tables(attribute, constraints), strict=True):
            flags = looked_up(table, column)
            if 0 < np.count_nonzero(flags) < self.size:
                packed = np.packbits(flags, bitorder="little").tobytes()
                found.setdefault(packed.ljust(self._width * 8, b"\0"), constraint)
        words = np.frombuffer(b"".join(found), np.uint64).reshape(-1, self._width)
        return list(found.values()), words

    def _constraints(self, attribute: Attribute, column: Column) -> Iterator[Constraint]:
        """Yield the constraints worth trying on words, the plainest first."""
        if attribute.kind == "condition":
            yield from [Is("true"), Not(Is("true"))][: 1 + self.negation]
            return
        if attribute.kind == "ordered":
            yield from (Range(value, value) for value in attribute.values)
            yield from (Range(high=value) for value in attribute.values[:-1])
            yield from (Range(low=value) for value in attribute.values[1:])
            return
        names = self._telling(attribute, column)
        named = [*map(Is, names), *groups(attribute)]
        yield from named
        if self.negation and 2 < attribute.cardinality <= 8 * VALUES:
            yield from map(Not, named)
        if self.problem.language.sets:
            yield from self._sets(attribute, column, names)

    def _class_counts(self, attribute: Attribute, column: Column) -> NDArray[np.intp]:
        classes = len(self.problem.classes)
        cells = (column.astype(np.intp) + 1) * classes + self.problem.labels
        counts = np.bincount(cells, minlength=(attribute.cardinality + 1) * classes)
        return counts.reshape(-1, classes)[1:]

    def _telling(self, attribute: Attribute, column: Column) -> list[str]:
        """Return the values in order of spelling; of very many, those furthest from chance."""
        names = sorted(attribute.values)
        if len(names) <= VALUES:
            return names
        counts = self._class_counts(attribute, column)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / self.size
        surprise = ((counts - expected) / np.sqrt(expected + 1)).max(axis=1).tolist()
        return sorted(sorted(names, key=lambda name: -surprise[attribute.codes[name]])[:VALUES])

    def _sets(self, attribute: Attribute, column: Column, names: list[str]) -> Iterator[OneOf]:
        """Yield the sets of the values in which some class has its greatest shares."""
        counts = self._class_counts(attribute, column)[[attribute.codes[name] for name in names]]
        found = set()
        for shares in (counts / (counts.sum(axis=1, keepdims=True) + 1)).T:
            ranked = [names[i] for i in np.argsort(-shares, kind="stable")]
            found |= {tuple(sorted(ranked[:n])) for n in range(2, min(SET_SIZE + 1, len(names)))}
        for chosen in sorted(found, key=lambda chosen: (len(chosen), chosen)):
            yield OneOf(tuple(sorted(chosen, key=attribute.codes.__getitem__)))


_QUANTILES = (np.arange(CUTS) + 0.5) / CUTS


def groups(attribute: Attribute) -> list[Is]:
    """Ask Prolog for the groups of a taxonomy that are concepts of their own."""
    if not attribute.groups:
        return []
    terms = bridge.call("constraints", "named_constraints", notation.domain_term(attribute))
    return [Is(term[1]) for term in terms if term[0] == "group"]


def _tables(attribute: Attribute, constraints: Sequence[Constraint]) -> list[bits.Flags]:
    return [ruling.table(attribute, MUST) for ruling in rulings(attribute, constraints)]


def _merged(attribute: Attribute, tests: Iterable[Test], negation: bool) -> Constraint:
    """Return the one constraint that admits just what all of `tests` admit."""
    if attribute.numeric:
        cuts = [test for test in tests if isinstance(test, Cut)]
        low = max((at for at, above in cuts if above), default=None)
        high = min((at for at, above in cuts if not above), default=None)
        if attribute.kind == "integer" and low is not None:
            return Range(low + 1, high)
        return Range(low, high, low_open=low is not None)
    constraints = [test for test in tests if not isinstance(test, Cut)]
    if len(constraints) == 1:
        return constraints[0]
    tables = _tables(attribute, constraints)
    shared = np.logical_and.reduce(tables)
    for constraint, table in zip(constraints, tables, strict=True):
        if np.array_equal(table, shared):
            return constraint
    inside = tuple(name for name, flag in zip(attribute.values, shared, strict=False) if flag)
    outside = tuple(name for name, flag in zip(attribute.values, shared, strict=False) if not flag)
    if attribute.kind == "ordered":
        return Range(inside[0], inside[-1])
    unseen = attribute.open and shared[-2]
    if not unseen and len(inside) == 1:
        return Is(inside[0])
    if not unseen and any(isinstance(constraint, OneOf) for constraint in constraints):
        return OneOf(inside)
    return Not(OneOf(outside))
