"""The settings of a run, their levels, and conditions on them.

A *level* is the position of a value among those that a setting can take, and -1 is a missing value.
A configuration is an array with one level for each setting. A set of levels is a bit set.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import chain
from operator import or_

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.bits import Flags
from induce.logic.coverage import MUST, admitted
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Conjunction, Constraint, Is, Not, OneOf, Range
from induce.model.problem import Problem
from induce.model.rows import Rows

Levels = NDArray[np.int32]  # one configuration, or one to a row

FEW = 16  # levels, up to which each one is tried by itself
SHORT = 3  # conditions, past which a cause may well be an accident


@dataclass(frozen=True, eq=False)
class LevelCondition:
    """A constraint on one setting, with the levels that Prolog says it admits."""

    setting: "Setting"
    constraint: Constraint
    levels: int
    admits: Flags  # by level; the last flag is for a missing value
    cost: float  # of naming it, in nats

    def __repr__(self) -> str:
        return str(conjunction((self,)))


Conditions = tuple[
    LevelCondition, ...
]  # a conjunction: at most one condition for each setting, in order


class Setting:
    """An attribute whose values have no order. A condition is a value, a group or a set."""

    ordered = False

    def __init__(self, index: int, column: int, attribute: Attribute, cells: Column) -> None:
        self.index, self.column, self.attribute, self.cells = index, column, attribute, cells
        self.size = len(cells)
        self.every = bits.full(self.size)
        self._conditions: dict[int, LevelCondition] = {}

    def levels_of(self, column: Column) -> Levels:
        """Return the level of each cell, or -1 if it has none."""
        at = self.cells.searchsorted(column).clip(max=self.size - 1)
        return np.where(self.cells[at] == column, at, -1).astype(np.int32)

    def condition(self, levels: int) -> LevelCondition:
        """Return the tightest condition that admits some levels. They must not be all."""
        if levels not in self._conditions:
            self._conditions[levels] = self._asked(*self._written(levels))
        return self._conditions[levels]

    def hull(self, levels: int) -> int:
        """Return the levels of the tightest condition that admits some."""
        return levels

    def pieces(self, levels: int) -> Iterator[int]:
        """Yield the levels of the fewest conditions that together admit just some."""
        yield from [levels] * bool(levels)

    def plain(self, levels: int) -> Iterator[int]:
        """Yield the levels of the simplest conditions that admit some: a value, or groups."""
        if levels.bit_count() == 1 and levels != self.every:
            yield levels
        yield from (group for group in self._groups if not levels & ~group)

    def literals(self, failing: Levels) -> Iterator[int]:
        """Yield the levels of the conditions from which a search starts, given those that fail."""
        counts = np.bincount(failing + 1)[1:]
        commonest = np.argsort(-counts, kind="stable")[: 4 * FEW]
        yield from (1 << level for level in sorted(commonest.tolist()) if counts[level])
        yield from self._groups

    def neighbours(self, levels: int, failing: Levels) -> Iterator[int]:
        """Yield sets of levels that are a little wider or narrower than some."""
        yield from (levels ^ other for other in self.literals(failing) if other.bit_count() == 1)
        yield from self._groups

    def towards(self, levels: int, level: int) -> int:
        """Return the levels that, added to some, would bring in one more."""
        return 1 << level

    @cached_property
    def _groups(self) -> dict[int, LevelCondition]:
        found = (self._asked(Is(name), math.log(self.size)) for name, _ in self.attribute.groups)
        return {group.levels: group for group in found if group.levels != self.every}

    def _written(self, levels: int) -> tuple[Constraint, float]:
        """Return the constraint for some levels, and the cost of choosing it on this setting."""
        count = levels.bit_count()
        if count == 1:
            return Is(self.attribute.values[bits.lowest(levels)]), math.log(self.size)
        if levels in self._groups:
            return self._groups[levels].constraint, self._groups[levels].cost
        negated = count > max(2, self.size - count)
        named = bits.members(self.every ^ levels if negated else levels)
        names = tuple(self.attribute.values[level] for level in named)
        constraint = OneOf(names) if len(names) > 1 else Is(names[0])
        cost = math.log(math.comb(self.size, count)) + (1.5 if count == self.size - 1 else 2)
        return Not(constraint) if negated else constraint, cost

    def _asked(self, constraint: Constraint, cost: float) -> LevelCondition:
        cells = np.append(self.cells, self.attribute.missing).astype(self.attribute.dtype)
        admits = admitted(self.attribute, constraint, cells, MUST)
        return LevelCondition(self, constraint, bits.pack(admits[:-1]), admits, cost)


class OrderedSetting(Setting):
    """An attribute whose values have an order. A condition is an interval."""

    ordered = True

    def hull(self, levels: int) -> int:
        return self._from(bits.lowest(levels)) & bits.full(levels.bit_length())

    def pieces(self, levels: int) -> Iterator[int]:
        while levels:
            rest = levels & levels + (levels & -levels)
            yield levels ^ rest
            levels = rest

    def plain(self, levels: int) -> Iterator[int]:
        ends = self._from(bits.lowest(levels)), bits.full(levels.bit_length())
        yield from (end for end in ends if end != self.every)

    def literals(self, failing: Levels) -> Iterator[int]:
        seen = np.arange(self.size) if self.size <= FEW else np.sort(failing[failing >= 0])
        if len(seen) > FEW:
            seen = seen[np.linspace(0, len(seen) - 1, FEW).astype(int)]
        for level in sorted(set(seen.tolist())):
            yield from self.plain(1 << level)
            if self.size <= 4 * FEW:
                yield 1 << level

    def neighbours(self, levels: int, failing: Levels) -> Iterator[int]:
        low, high = bits.lowest(levels), levels.bit_length()
        for step in (sign << power for power in range(self.size.bit_length()) for sign in (1, -1)):
            yield self._from(max(0, low + step)) & bits.full(high)
            yield self._from(low) & bits.full(max(0, min(self.size, high + step)))

    def towards(self, levels: int, level: int) -> int:
        return bits.full(level + 1) if level < bits.lowest(levels) else self._from(level)

    def _from(self, level: int) -> int:
        return self.every >> level << level

    def _written(self, levels: int) -> tuple[Constraint, float]:
        first, last = bits.lowest(levels), levels.bit_length() - 1
        low, high = (self.attribute.end(self.cells.item(end)) for end in (first, last))
        choice = math.log(min(self.size, 4 * FEW))
        if self.size == 2:
            return Range(low, high), choice
        if first == 0 or last == self.size - 1:
            return Range(high=high) if first == 0 else Range(low=low), choice + 0.3
        return Range(low, high), choice + 0.6 if first == last else 2 * choice


class Settings(Sequence[Setting]):
    """The attributes of a problem that may be part of a cause."""

    def __init__(self, problem: Problem, more: Iterable[Rows], derived: bool) -> None:
        """`more` has other rows whose numbers count as levels. `derived` admits conditions."""
        self.problem = problem
        self._settings: list[Setting] = []
        tables = [rows for rows in (problem.examples, *more) if len(rows)]
        for column, a in enumerate(problem.attributes):
            cells = a.levels([rows.columns[column] for rows in tables if a.given])
            if len(cells) and a.name not in problem.origin.records and (a.given or derived):
                kind = OrderedSetting if a.ordered else Setting
                self._settings.append(kind(len(self._settings), column, a, cells))
        self.varying = [setting for setting in self._settings if setting.size > 1]
        self.sizes = np.array([setting.size for setting in self._settings], np.int32)
        self.size_cost = cache(self._size_cost)

    def __getitem__(self, index: int) -> Setting:  # type: ignore[override]
        return self._settings[index]

    def __len__(self) -> int:
        return len(self._settings)

    def levels(self, rows: Rows) -> Levels:
        """Return rows, which have the background's conditions too, as configurations."""
        levels = np.empty((len(rows), len(self)), np.int32, order="F")
        for setting in self._settings if len(rows) else ():
            levels[:, setting.index] = setting.levels_of(rows.columns[setting.column])
        return levels

    def rows(self, levels: Levels) -> Rows:
        """Return configurations as rows of the given attributes. What is no setting is missing."""
        columns = [np.full(len(levels), a.missing, a.dtype) for a in self.problem.given]
        for setting in self._settings:
            if setting.attribute.given:
                cells = np.append(setting.cells, setting.attribute.missing)
                columns[setting.column][:] = cells[levels[:, setting.index]]
        return Rows(tuple(columns))

    def cost(self, term: Conditions) -> float:
        """Return the code length of a term, in nats: its size, its settings and its constraints."""
        return self.size_cost(len(term)) + sum(condition.cost for condition in term)

    def total_cost(self, terms: Sequence[Conditions]) -> float:
        """Return the code length of several terms. Faults gather on the same few values, so a
        condition that has been used before is named as one of those."""
        used = Counter(chain.from_iterable(terms))
        again = math.log(len(used) or 1) + 0.3 - math.log(len(self.varying) or 1)
        named = sum([c.cost + (count - 1) * min(c.cost, again) for c, count in used.items()])
        return named + sum(map(self.size_cost, map(len, terms)))

    def _size_cost(self, size: int) -> float:
        """Return the cost of choosing so many settings, and a nat for each beyond two."""
        choice = size * math.log(max(size, len(self.varying), 1)) - math.lgamma(size + 1)
        return max(0, choice + size - 2)

    def term(self, parts: Iterable[tuple[int, int]]) -> Conditions | None:
        """Return the term for pairs of a setting and some levels, or None if nothing meets it."""
        levels: dict[int, int] = {}
        for index, part in parts:
            levels[index] = levels.get(index, part) & part
        if not all(levels.values()):
            return None
        hulls = [(s, s.hull(levels[i])) for i in sorted(levels) for s in [self._settings[i]]]
        return tuple([setting.condition(hull) for setting, hull in hulls if hull != setting.every])

    def tightest(self, levels: Levels) -> Conditions:
        """Return the most specific term that covers some configurations: their S."""
        parts = []
        for setting in self.varying:
            column = levels[:, setting.index]
            if len(column) and column.min() >= 0:
                parts.append((setting.index, level_set(setting, column)))
        return self.term(parts) or ()


def level_set(setting: Setting, column: Levels) -> int:
    """Return the set of the known levels in a column."""
    if len(column) < FEW:
        return reduce(or_, (1 << level for level in column.tolist() if level >= 0), 0)
    flags = np.zeros(setting.size + 1, np.bool_)
    flags[column] = True
    return bits.pack(flags[:-1])


def parts(term: Iterable[LevelCondition]) -> list[tuple[int, int]]:
    """Return each condition's setting and levels."""
    return [(condition.setting.index, condition.levels) for condition in term]


def without(term: Conditions, condition: LevelCondition) -> Conditions:
    return tuple(other for other in term if other is not condition)


def meets(term: Conditions, levels: Levels) -> Flags:
    """Flag the configurations that a term covers."""
    flags = np.ones(len(levels), np.bool_)
    for condition in term:
        flags &= condition.admits[levels[:, condition.setting.index]]
    return flags


def avoids(terms: Iterable[Conditions], levels: Levels) -> Flags:
    """Flag the configurations that none of some terms covers."""
    flags = np.ones(len(levels), np.bool_)
    for term in terms:
        flags &= ~meets(term, levels)
    return flags


def conjunction(term: Conditions) -> Conjunction:
    return Conjunction(tuple((c.setting.attribute, c.constraint) for c in term))
