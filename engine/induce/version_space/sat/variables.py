"""One attribute's constraint as variables of a SAT solver.

A grid is the attribute's values or, where they are too many, enough points to stand for them all.
"""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from induce.bits import Flags
from induce.logic.coverage import rulings
from induce.logic.order import End, Order
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Constraint
from induce.version_space.sat.solver import TRUE, Solver
from induce.version_space.scales import Scale

_MANY_VALUES = 1_000  # of a nominal attribute; more are not all given to the solver
_WHOLE_DOMAIN = 64  # an integer range this small is its own grid


class Slot(NamedTuple):
    """One conjunction's constraint on the attribute."""

    wide: list[int]  # the more of these hold, the more it admits; none do in an empty conjunction
    free: list[int]  # all hold just when it is `any`
    choices: list[int]


class Grid(ABC):
    cells: list[float]
    askable: list[int]  # the points that a user can be asked about
    landmarks: Sequence[int] = ()  # the points at which a span of several points may end

    def __init__(self, order: Order, position: int) -> None:
        self.order, self.position = order, position
        self.attribute = order.attributes[position]
        self.cells = list(range(self.attribute.cardinality))
        self.askable = list(range(len(self.attribute.values)))

    @cached_property
    def points(self) -> dict[float, int]:
        return {cell: point for point, cell in enumerate(self.cells)}

    def point(self, cell: float) -> int | None:
        """Return a cell's place in `cells`, or None if it is unknown."""
        return self.points.get(cell)

    def admits(self, slot: Slot, point: int) -> list[int]:
        """Return literals that all hold just when the slot admits a point."""
        return [slot.wide[point]]

    def reaches(self, slot: Slot, first: int, last: int) -> list[int]:
        """Return literals that all hold just when the slot admits some point of a span."""
        return self.admits(slot, first)

    def within(self, column: Column, first: int, last: int) -> Flags:
        """Flag the known cells that lie in a span of points."""
        return (column >= self.cells[first]) & (column <= self.cells[last])

    def is_concept(self, solver: Solver, slot: Slot, end: End) -> bool:
        """Tell whether the slot's ends mean just what they say, and stand for no others."""
        return True

    @abstractmethod
    def slot(self, solver: Solver, on: int) -> Slot:
        """Add a constraint that admits something if `on` holds, and otherwise nothing."""

    @abstractmethod
    def constraint(self, solver: Solver, slot: Slot, tight: bool) -> Constraint | None:
        """Read a slot from the solver's model."""


def grid(order: Order, position: int, columns: list[Column], between: int) -> Grid:
    """Return an attribute's grid; for numbers, with `between` points between those of `columns`."""
    if scale := Scale.of(order.problem, position):
        return _Intervals(order, position, scale, columns, between)
    sets = order.problem.language.sets and order.attributes[position].kind == "nominal"
    return _Sets(order, position) if sets else _Named(order, position, columns)


def follows_rows(attribute: Attribute) -> bool:
    """Tell whether an attribute's grid holds only the cells of some rows, and stand-ins."""
    return attribute.numeric or (attribute.cardinality > _MANY_VALUES and not attribute.groups)


class _Named(Grid):
    """One of the constraints that Prolog lists: a value, a group or `any`.

    Of very many values, those that no row has are alike, and a few stand for them all.
    """

    def __init__(self, order: Order, position: int, columns: list[Column]) -> None:
        super().__init__(order, position)
        kept, self.stand_ins = np.ones(len(self.cells), np.bool_), set[float]()
        if follows_rows(self.attribute):
            language = order.problem.language
            kept = np.isin(self.cells, np.concatenate(columns))
            others, enough = np.flatnonzero(~kept), 2 * language.conjunctions + 1
            kept[others[:enough]] = True
            self.stand_ins = {*others[:enough].tolist()} if len(others) > enough else set()
        self.cells = [*np.flatnonzero(kept).tolist()]
        self.askable = [p for cell, p in self.points.items() if cell < len(self.attribute.values)]
        options = order.constraints([position])[0]
        admitted, places = rulings(self.attribute, options), kept.cumsum() - 1
        self.options: dict[Constraint | None, list[int]] = {
            option: places[ruling.codes[kept[ruling.codes]]].tolist()
            for option, ruling in zip(options, admitted, strict=True)
            if option is None or kept[ruling.codes[0]]
        }

    def slot(self, solver: Solver, on: int) -> Slot:
        solver.budget.spend(50 * len(self.cells))
        choices, wide = solver.fresh(len(self.options)), solver.fresh(len(self.cells))
        solver.add([-on, *choices])
        solver.at_most([-on, *choices], 1)
        reasons = [[-literal] for literal in wide]
        for choice, points in zip(choices, self.options.values(), strict=True):
            for point in points:
                solver.add([-choice, wide[point]])
                reasons[point].append(choice)
        for clause in reasons:
            solver.add(clause)
        return Slot(wide, [choices[[*self.options].index(None)]], choices)

    def is_concept(self, solver: Solver, slot: Slot, end: End) -> bool:
        held = (solver.holds(slot.wide[self.points[cell]]) for cell in self.stand_ins)
        return solver.holds(slot.free[0]) or not any(held)

    def constraint(self, solver: Solver, slot: Slot, tight: bool) -> Constraint | None:
        pairs = zip(self.options, slot.choices, strict=True)
        return next(option for option, choice in pairs if solver.holds(choice))


class _Sets(Grid):
    def __init__(self, order: Order, position: int) -> None:
        super().__init__(order, position)
        self._spelled: dict[tuple[float, ...], Constraint | None] = {}

    def slot(self, solver: Solver, on: int) -> Slot:
        wide = solver.fresh(len(self.cells))
        solver.add([-on, *wide])
        for literal in wide:
            solver.add([on, -literal])
        return Slot(wide, wide, [])

    def constraint(self, solver: Solver, slot: Slot, tight: bool) -> Constraint | None:
        kept = tuple(c for c, wide in zip(self.cells, slot.wide, strict=True) if solver.holds(wide))
        if kept not in self._spelled:
            self._spelled[kept] = self.order.tightest({self.position: kept})[self.position]
        return self._spelled[kept]


class _Intervals(Grid):
    """`wide` is two ladders: "the low end is at or below point i", then the same for the high."""

    def __init__(
        self, order: Order, position: int, scale: Scale, columns: list[Column], between: int
    ) -> None:
        super().__init__(order, position)
        marks = scale.marks(*columns).tolist()
        small = scale.whole and scale.high - scale.low < _WHOLE_DOMAIN
        if small or not self.attribute.numeric:
            marks = sorted({*marks, *range(int(scale.low), int(scale.high) + 1)})
        inner = [x for a, b in pairwise(marks) for x in _between(a, b, between, scale.whole)]
        if scale.endless:
            inner += [_beyond(marks[0], -1, scale.whole), _beyond(marks[-1], 1, scale.whole)]
        self.scale, self.marks = scale, set(marks)
        self.cells = sorted(self.marks.union(inner))
        self.landmarks = [p for cell, p in self.points.items() if cell in self.marks]
        self.askable = [p for cell, p in self.points.items() if scale.low <= cell <= scale.high]

    def admits(self, slot: Slot, point: int) -> list[int]:
        return self.reaches(slot, point, point)

    def reaches(self, slot: Slot, first: int, last: int) -> list[int]:
        return [slot.wide[last], slot.wide[len(self.cells) + first]]

    def slot(self, solver: Solver, on: int) -> Slot:
        solver.budget.spend(50 * len(self.cells))
        lows = [*solver.fresh(len(self.cells) - 1), on]
        highs = [on, *solver.fresh(len(self.cells) - 1)]
        for (low, next_low), (high, next_high) in zip(pairwise(lows), pairwise(highs), strict=True):
            solver.add([-low, next_low])
            solver.add([-next_high, high])
            solver.add([-on, low, next_high])
        return Slot(lows + highs, [lows[0], highs[-1]] if len(self.cells) > 1 else [TRUE], [])

    def constraint(self, solver: Solver, slot: Slot, tight: bool) -> Constraint | None:
        first, last = self._ends(solver, slot)
        if tight and first == last and not self.scale.whole:
            return self.scale.interval(self.cells[first], self.cells[first])
        low, low_open = self._end(first, -1, tight)
        high, high_open = self._end(last, 1, tight)
        return self.scale.interval(low, high, low_open, high_open)

    def is_concept(self, solver: Solver, slot: Slot, end: End) -> bool:
        # A general end reaches out to the next mark, so only one in the middle of a gap is vague.
        reach, last = end == "general", len(self.cells) - 1
        return all(
            self.cells[point] in self.marks
            or (point in (0, last) and (reach or self.scale.whole))
            or (reach and self.cells[point + outward] in self.marks)
            for point, outward in zip(self._ends(solver, slot), (-1, 1), strict=True)
        )

    def _ends(self, solver: Solver, slot: Slot) -> tuple[int, int]:
        lows, highs = slot.wide[: len(self.cells)], slot.wide[len(self.cells) :]
        return (
            bisect_left(lows, True, key=solver.holds),
            bisect_left(highs, True, key=lambda high: not solver.holds(high)) - 1,
        )

    def _end(self, point: int, outward: int, tight: bool) -> tuple[float, bool]:
        """Return an end at a point; a loose one reaches out over the gap to the next mark."""
        if not 0 <= point + outward < len(self.cells):
            return outward * math.inf, False
        cell, neighbour = self.cells[point], self.cells[point + outward]
        reaches = not tight and cell not in self.marks and neighbour in self.marks
        return (neighbour, True) if reaches else (cell, False)


def _between(low: float, high: float, count: int, whole: bool) -> list[float]:
    steps = range(1, count + 1)
    if whole:
        first, span = math.floor(low), math.ceil(high) - math.floor(low)
        points: list[float] = [first + max(step, span * step // (count + 1)) for step in steps]
    else:
        points = [low * (1 - step / (count + 1)) + high * (step / (count + 1)) for step in steps]
    return [point for point in points if low < point < high]


def _beyond(end: float, direction: int, whole: bool) -> float:
    far = round(end) + direction
    return far if whole or float(far) != end else math.nextafter(end, direction * math.inf)
