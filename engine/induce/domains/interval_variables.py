"""Intervals as variables of a SAT solver, in the order encoding (Tamura and others 2009)."""

import math
from bisect import bisect_left
from itertools import pairwise

import numpy as np

from induce.domains.base import Literals, Variables
from induce.domains.scale import Scale, nearest
from induce.logic.order import End, Order
from induce.logic.solver import TRUE, Solver
from induce.model.attributes import Column
from induce.model.hypotheses import Constraint

_WHOLE_DOMAIN = 64  # an integer range this small has a point for each number


class OrderEncoding(Variables):
    """`wide` says for each point that the low end is at or below it, then the high at or above."""

    def __init__(
        self, order: Order, position: int, scale: Scale, columns: list[Column], between: int
    ) -> None:
        super().__init__(order, position)
        marks = scale.marks(*columns).tolist()
        small = scale.whole and scale.high - scale.low < _WHOLE_DOMAIN
        if small or self.attribute.values:
            marks = sorted({*marks, *range(int(scale.low), int(scale.high) + 1)})
        inner = [x for a, b in pairwise(marks) for x in _between(a, b, between, scale.whole)]
        if scale.endless:
            inner += [_beyond(marks[0], -1, scale.whole), _beyond(marks[-1], 1, scale.whole)]
        self.scale, self.marks = scale, set(marks)
        self.cells = sorted(self.marks.union(inner))
        self.landmarks = [p for cell, p in self.points.items() if cell in self.marks]

    def askable(self) -> list[int]:
        """A point between two marks stands for the nearest choice, if that is between them too."""
        scale, cells = self.scale, self.cells
        choices = scale.choices(self.order.problem)
        asked = cells if choices is None else nearest(choices, np.array(cells)).tolist()
        return [
            point
            for point, (cell, choice) in enumerate(zip(cells, asked, strict=True))
            if scale.low <= cell <= scale.high and (choice == cell or choice not in self.marks)
        ]

    def admits(self, literals: Literals, point: int) -> list[int]:
        return self.reaches(literals, point, point)

    def reaches(self, literals: Literals, first: int, last: int) -> list[int]:
        return [literals.wide[last], literals.wide[len(self.cells) + first]]

    def add(self, solver: Solver, on: int) -> Literals:
        solver.budget.spend(50 * len(self.cells))
        lows = [*solver.fresh(len(self.cells) - 1), on]
        highs = [on, *solver.fresh(len(self.cells) - 1)]
        for (low, next_low), (high, next_high) in zip(pairwise(lows), pairwise(highs), strict=True):
            solver.add([-low, next_low])
            solver.add([-next_high, high])
            solver.add([-on, low, next_high])
        return Literals(lows + highs, [lows[0], highs[-1]] if len(self.cells) > 1 else [TRUE], [])

    def constraint(self, solver: Solver, literals: Literals, tight: bool) -> Constraint | None:
        first, last = self._ends(solver, literals)
        if tight and first == last and (self.scale.endless or not self.scale.whole):
            return self.scale.interval(self.cells[first], self.cells[first])
        low, low_open = self._end(first, -1, tight)
        high, high_open = self._end(last, 1, tight)
        return self.scale.interval(low, high, low_open, high_open)

    def is_concept(self, solver: Solver, literals: Literals, end: End) -> bool:
        # A general end reaches out to the next mark, so only one between two others is vague.
        reach, last = end == "general", len(self.cells) - 1
        return all(
            self.cells[point] in self.marks
            or (point in (0, last) and reach)
            or (reach and self.cells[point + outward] in self.marks)
            for point, outward in zip(self._ends(solver, literals), (-1, 1), strict=True)
        )

    def _ends(self, solver: Solver, literals: Literals) -> tuple[int, int]:
        lows, highs = literals.wide[: len(self.cells)], literals.wide[len(self.cells) :]
        return (
            bisect_left(lows, True, key=solver.holds),
            bisect_left(highs, True, key=lambda high: not solver.holds(high)) - 1,
        )

    def _end(self, point: int, outward: int, tight: bool) -> tuple[float, bool]:
        """Return an end at a point; a loose one reaches out to the next mark."""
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
