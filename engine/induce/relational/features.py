"""Features: conjunctions that share only the head's variables with the rest of a clause.

A clause covers an example if each of its features does, so features are found once, in the
tables, and then combined as sets of examples.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush, nlargest
from itertools import count
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from induce import bits
from induce.relational.constants import Choice
from induce.relational.program import Literal
from induce.relational.tables import BindingTable, ExampleTables, LiteralTest

_WIDTH = 4  # of the beam in one table
_WIDE = 40  # rows for each example, past which a table waits for the next level


class Feature(NamedTuple):
    table: BindingTable
    tests: tuple[LiteralTest, ...]
    covered: int
    length: int
    variables: int
    binds: int


class CoverGoal(NamedTuple):
    """The positive examples that a clause should cover, and the negative ones it should not."""

    wanted: int
    unwanted: int


def literals_of(features: Iterable[Feature], first: int) -> list[Literal]:
    """Return the literals of some features, with their own variables numbered from `first`."""
    found = []
    for feature in features:
        literals, first = feature.table.literals(feature.tests, first)
        found += literals
    return found


class Features:
    """The shortest known feature for each set of examples, from the tables opened so far."""

    def __init__(self, examples: ExampleTables) -> None:
        self.examples, self.language = examples, examples.language
        self.found: dict[tuple[int, int], Feature] = {}
        self.changes = 0
        self.opened: dict[BindingTable, list[LiteralTest]] = {}  # each with its distinct tests
        self._waiting: list[tuple[int, int, int, BindingTable]] = [(0, 0, 0, examples.root)]
        self._numbers = count(1)
        self._gains: dict[CoverGoal, dict[BindingTable, float]] = {}
        self._best: dict[CoverGoal, float] = {}

    @property
    def level(self) -> float:
        """About the length of the shortest feature in the tables that are not open yet."""
        return self._waiting[0][0] if self._waiting else math.inf

    def open_next(self) -> None:
        self.open(heappop(self._waiting)[-1])

    def open(self, table: BindingTable) -> None:
        """Take the features of one test from a table, and let its children wait their turn."""
        if table in self.opened or table.redundant:
            return
        distinct: dict[tuple[int, int], LiteralTest] = {}
        for test in sorted(table.tests, key=lambda test: (test.length, test.variables)):
            if test.rows != table.rows or test.binds & ~table.binds:
                distinct.setdefault((test.rows, test.binds), test)
        self.opened[table] = list(distinct.values())
        newest = range(len(table.types) - 1, len(table.types))
        if table.generators:
            newest = range(min(table.groups[-1]), len(table.types))
        for test in self._first_tests(table):
            if not table.generators or any(a in newest for a in test.literal.arguments):
                self.add(table, (test,), test.rows)
        if len(table.generators) + 2 <= self.language.max_body:
            for child in table.children:
                if (level := self._level(child)) <= self.language.max_body:
                    level += child.size > _WIDE * self.examples.count
                    heappush(self._waiting, (level, child.size, next(self._numbers), child))

    def _level(self, table: BindingTable) -> int:
        """Count a table's generators, and the tests that it takes to link their variables."""
        links = 0
        for i, group in enumerate(table.groups[1:], 1):
            others = {table.types[v] for other in table.groups[:i] for v in other}
            near = any(self.language.linkable(table.types[v], t) for v in group for t in others)
            links += 1 if near else 3
        return len(table.generators) + max(1, links)

    def _first_tests(self, table: BindingTable) -> list[LiteralTest]:
        """Return the tests that a feature may start with: links, if the variables need any."""
        if len(table.groups) < 2:
            return self.opened[table]
        return [
            test
            for test in self.opened[table]
            if sum(not group.isdisjoint(test.literal.arguments) for group in table.groups) > 1
        ]

    def add(self, table: BindingTable, tests: tuple[LiteralTest, ...], rows: int) -> None:
        length, variables = len(table.generators), len(table.types) - self.examples.width
        binds = table.binds
        for test in tests:
            length, variables = length + test.length, variables + test.variables
            binds |= test.binds
        key = (table.covered(rows), binds)
        self.examples.effort.spend(10 + table.size // 1000)
        known = self.found.get(key)
        if known is None or (length, variables) < (known.length, known.variables):
            self.found[key] = Feature(table, tests, key[0], length, variables, binds)
            self.changes += 1

    def promising(self, goal: CoverGoal, most: int) -> list[BindingTable]:
        """Return the tables that have done best for a goal, and that have children to open."""
        gains = self._gains.get(goal, {})
        ranked = sorted(gains, key=lambda table: len(table.generators) - gains[table])
        room = (t for t in ranked if len(t.generators) + 2 <= self.language.max_body)
        fertile = (t for t in room if any(c not in self.opened for c in t.children))
        return [table for table, _ in zip(fertile, range(most), strict=False)]

    def seek(self, goal: CoverGoal) -> None:
        """Look in each open table for longer features that serve a goal."""
        gains = self._gains.setdefault(goal, {})
        for table in self.opened:
            if table not in gains:
                gains[table] = gain = self._beam(table, goal) if table.generators else 0
                self._best[goal] = max(gain, self._best.get(goal, 0))

    def _beam(self, table: BindingTable, goal: CoverGoal) -> float:
        """Add tests by their information gain (Quinlan 1990), and return the highest."""
        tests = self._first_tests(table)
        if not tests:
            return 0
        everything, wanted, unwanted = table.rows, *map(table.marks, goal)
        prior = goal.wanted.bit_count() / (goal.wanted | goal.unwanted).bit_count()
        base = -math.log(prior) + 1e-9
        spare = self.language.max_vars - len(table.types)
        beam: list[tuple[float, int, tuple[LiteralTest, ...], int]] = [(0, everything, (), 0)]
        best, usable = 0.0, self.opened[table]
        for depth in range(self.language.max_body - len(table.generators)):
            least = max(1.0, best / base, 0.6 * self._best.get(goal, 0) / base)
            found, alive = [], {}
            for _, before, chosen, _ in beam:
                left = spare - sum([test.variables for test in chosen])
                for test in tests:
                    rows = before & test.rows
                    marked = rows + everything
                    good = (marked & wanted).bit_count()
                    if good >= least and rows != before and test.variables <= left:
                        bad = (marked & unwanted).bit_count()
                        gain = good * (math.log((good + prior) / (good + bad + 1)) + base)
                        found.append((gain, rows, (*chosen, test), bad))
                        alive[id(test)] = test
            self.examples.effort.spend(40 + len(beam) * len(tests) * (1500 + table.size) // 1200)
            ranked = {x[1]: x for x in reversed(nlargest(3 * _WIDTH, found, key=itemgetter(0)))}
            beam = nlargest(_WIDTH, ranked.values(), key=itemgetter(0))
            for _, rows, chosen, _ in beam if depth else ():
                self.add(table, chosen, rows)
            if not beam or (depth > 1 and beam[0][0] <= best):
                break
            best = max(best, beam[0][0])
            beam = [node for node in beam if node[3]]
            tests = list(alive.values()) if tests is usable or depth else usable
        return best

    def sweep(self, feature: Feature, goal: CoverGoal) -> None:
        """Add the features that come of moving one threshold to where it serves a goal best."""
        table = feature.table
        for i, test in enumerate(feature.tests):
            others, rows = feature.tests[:i] + feature.tests[i + 1 :], table.rows
            for other in others:
                rows &= other.rows
            for row in self._cuts(table, test, rows, goal):
                assert test.threshold is not None
                moved = table.test(Choice(*test.threshold.at(row), 0, test.threshold))
                self.add(table, (*others, moved), rows & moved.rows)

    def _cuts(
        self, table: BindingTable, test: LiteralTest, rows: int, goal: CoverGoal
    ) -> Iterator[int]:
        """Yield rows whose values make good thresholds, by one pass over the sorted examples."""
        if test.threshold is None:
            return
        self.examples.effort.spend(200 + table.size // 5)
        places, owners = table.unpacked(rows)
        sign = -1 if test.threshold.comparison(1, 0) else 1
        order = (sign * test.threshold.values[places]).argsort(kind="stable")
        order = order[np.sort(np.unique(owners[order], return_index=True)[1])]
        good, bad = (bits.unpack(x, self.examples.count)[owners[order]] for x in goal)
        places = places[order]
        rest = np.where(owners[order] < self.examples.positives.bit_length(), 1e-9, -1e-9).cumsum()
        values = test.threshold.values[places]
        ends = np.flatnonzero(np.diff(values, append=np.inf))
        strict = not test.threshold.comparison(0, 0)
        for weight in (1e-4, 0.3, 1, 3, 1e4) if len(ends) else ():
            end = int(ends[(good.cumsum() - weight * bad.cumsum() + rest)[ends].argmax()])
            yield int(places[min(end + strict, len(places) - 1)])


def matrix(sets: Sequence[int], count: int) -> np.ndarray:
    """Return sets of `count` examples as the columns of a matrix of 64-bit words."""
    words = (count + 63) // 64
    raw = b"".join([x.to_bytes(8 * words, "little") for x in sets])
    return np.ascontiguousarray(np.frombuffer(raw, np.uint64).reshape(len(sets), words).T)
