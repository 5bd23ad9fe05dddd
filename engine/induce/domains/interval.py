"""Ordered words and numbers, where a constraint is an interval."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np

from induce.domains.base import ConstraintChain, Domain, Floats, Variables, afford
from induce.domains.interval_chains import interval_chains
from induce.domains.interval_variables import OrderEncoding
from induce.domains.scale import Scale
from induce.model.attributes import Column
from induce.model.hypotheses import Constraint, Range
from induce.model.rows import Rows


class IntervalDomain(Domain):
    @cached_property
    def scale(self) -> Scale:
        """The line on which the intervals have their ends."""
        return Scale(self.attribute, *self.problem.extent(self.position))

    def count(self, values: int) -> int:
        return values * (values + 1) // 2

    def shattered(self, values: int) -> tuple[int, int]:
        return min(values - 1, 2), min(values, 2)

    def meet(self, constraints: Sequence[Constraint]) -> Constraint:
        spans = [span for span in constraints if isinstance(span, Range)]
        low = self._tightest([Range(s.low, None, s.low_open) for s in spans if s.low is not None])
        high = self._tightest(
            [Range(None, s.high, False, s.high_open) for s in spans if s.high is not None]
        )
        return Range(low.low, high.high, low.low_open, high.high_open)

    def chains(self, rows: Rows, specific: Constraint | None) -> Iterator[ConstraintChain]:
        scale = self.scale
        marks = scale.marks(*rows.columns[self.position :: len(self.problem.attributes)])
        marks = marks[(scale.low <= marks) & (marks <= scale.high)]  # a query may lie beyond
        afford(len(marks) ** (1 if specific else 2) * (len(rows) + 256))
        return self._chains(marks, specific)

    def _chains(self, marks: Floats, specific: Constraint | None) -> Iterator[ConstraintChain]:
        return interval_chains(self.position, self.scale, marks, specific, self.problem.language)

    def variables(self, columns: list[Column], between: int) -> Variables:
        return OrderEncoding(self.order, self.position, self.scale, columns, between)

    def _tightest(self, ends: list[Range]) -> Range:
        """Return the one that admits least, of some intervals that each have the same one end."""

        def tighter(one: Range, other: Range) -> Range:
            pair = (self.order.conjunction({self.position: end}) for end in (one, other))
            return other if self.order.more_general(*pair) else one

        return reduce(tighter, ends) if ends else Range()


class OrderedDomain(IntervalDomain):
    def _chains(self, marks: Floats, specific: Constraint | None) -> Iterator[ConstraintChain]:
        """Each value is an end of its own, so no option stands for several."""
        for chain in super()._chains(np.arange(self.scale.high + 1), specific):
            yield replace(chain, measure=None)

    def conditions(self, negation: bool) -> Iterator[Constraint]:
        values = self.attribute.values
        yield from (Range(value, value) for value in values)
        yield from (Range(high=value) for value in values[:-1])
        yield from (Range(low=value) for value in values[1:])

    def specializations(self) -> Iterator[Sequence[Constraint]]:
        yield [Range(low=value) for value in self.attribute.values[1:]]
        yield [Range(high=value) for value in self.attribute.values[-2::-1]]


class NumericDomain(IntervalDomain):
    thresholded = True

    @property
    def sampled(self) -> bool:
        return True

    def conditions(self, negation: bool) -> Iterator[Constraint]:
        return iter(())

    def specializations(self) -> Iterator[Sequence[Constraint]]:
        """Only the values of positive examples are offered as ends: no other end covers more."""
        attribute, cells = self.attribute, self.problem.examples.columns[self.position]
        points = np.unique(cells[self.problem.positive & ~attribute.unknown(cells)])
        yield _Ends(points[points != attribute.low], "low")
        yield _Ends(points[points != attribute.high][::-1], "high")

    def against(self, specific: Constraint, cell: float) -> list[Constraint] | None:
        """Nearly every number is a case of its own, too many for a call to Prolog each."""
        if not isinstance(specific, Range) or math.isnan(cell):
            return None
        scale, found = self.scale, None
        if cell < scale.place(specific.low, -math.inf):
            found = scale.interval(cell, low_open=True)
        elif cell > scale.place(specific.high, math.inf):
            found = scale.interval(high=cell, high_open=True)
        return [found] if found else []

    def choices(self) -> Floats | None:
        return self.scale.choices(self.problem)

    def random_cells(self, count: int, random: "np.random.Generator") -> Column:
        scale, share = self.scale, random.random(count)
        numbers = np.clip(scale.low * (1 - share) + scale.high * share, scale.low, scale.high)
        return numbers.round() if scale.whole else numbers

    def exactly(self, cell: float) -> Constraint:
        return Range(cell, cell)

    def canonical(self, constraint: Constraint) -> Constraint | None:
        return constraint

    def allows(self, constraint: Constraint) -> bool:
        return True


class _Ends(Sequence[Constraint]):
    """Intervals with one end each, made only when asked for: there may be a million."""

    def __init__(self, points: Column, side: str) -> None:
        self._points, self._side = points, side

    def __len__(self) -> int:
        return len(self._points)

    def __getitem__(self, index: int) -> Constraint:  # type: ignore[override]
        return Range(**{self._side: self._points[index].item()})
