"""A conjunction as a row of dials, each set to one of its options.

A nominal attribute is one dial; under `sets` it has one for each value. An interval has a dial
for each end if all members share a `floor`, and otherwise one dial for both. An option of a
numeric dial stands for all the ends between two neighbouring examples, and weighs as many.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from induce import limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.logic.coverage import MUST, Missing, admitted, looked_up, rulings
from induce.logic.order import Order
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Constraint, Is, Not, OneOf, Range
from induce.model.rows import Rows
from induce.version_space.scales import Numbers, Scale

Floors = Mapping[int, Constraint | None]


@dataclass(eq=False)
class ConstraintChain:
    """With a floor, the options go from specific to general. None is the option `any`."""

    position: int
    attribute: Attribute
    options: list[Constraint | None]
    weights: list[float]
    # For numbers: how much of each option's weight admits each of some known values.
    measure: Callable[[Numbers], Numbers] | None = None
    drops_value: bool = False  # one of a set's dials, which must not all be set to drop

    def admits(self, column: Column, gaps: Missing) -> Flags:
        """Flag, for each option, the cells that it admits."""
        if not self.attribute.numeric:
            rulings(self.attribute, self.options)  # all in one call
        return np.array([admitted(self.attribute, o, column, gaps) for o in self.options])

    def shares(self, column: Column) -> Numbers:
        """Return, for each option, the weight that admits each cell however it is filled."""
        weights = np.array(self.weights, np.float64)[:, None]
        if self.measure is None:
            return weights * self.admits(column, MUST)
        unknown = weights * self.admits(np.array([np.nan]), MUST)
        return np.where(np.isnan(column), unknown, self.measure(column))

    def kinds(self, column: Column) -> Column:
        """Return a column with one cell for all the values that this dial takes alike."""
        return column if self.attribute.numeric else looked_up(self._alike, column)

    @cached_property
    def _alike(self) -> Column:
        codes: Column = np.r_[: self.attribute.cardinality, -1].astype(self.attribute.dtype)
        if len(self.options) > 64:
            return codes
        keys = (self.admits(codes, MUST).T @ (1 << np.arange(len(self.options)))).tolist()
        first: dict[int, int] = {}
        return np.array([*map(first.setdefault, keys, codes.tolist())], codes.dtype)


def dials(order: Order, rows: Rows, floors: Floors) -> list[ConstraintChain]:
    """Return the dials that tell `rows` apart. Only what is above a floor is offered."""
    problem = order.problem
    sets, width = problem.language.sets, len(problem.attributes)
    named = [
        at
        for at, attribute in enumerate(problem.attributes)
        if not attribute.given or (attribute.kind == "nominal" and not sets)
    ]
    unfloored = [at for at in named if at not in floors]
    _afford(sum(problem.attributes[at].cardinality ** 2 for at in unfloored) // 8)
    options = order.chains({at: floor for at in named if (floor := floors.get(at))})
    options.update(zip(unfloored, order.constraints(unfloored), strict=True))
    found: list[ConstraintChain] = []
    for at, attribute in enumerate(problem.attributes):
        floor = floors.get(at)
        if at in options:
            found.append(ConstraintChain(at, attribute, options[at], [1] * len(options[at])))
        elif at in floors and floor is None:
            continue
        elif scale := Scale.of(problem, at):
            marks = scale.marks(*rows.columns[at::width])
            marks = marks[(scale.low <= marks) & (marks <= scale.high)]  # a query may lie beyond
            _afford(len(marks) ** (1 if floor else 2) * (len(rows) + 256))
            found += _interval_dials(at, scale, marks, floor, problem.language.max is not None)
        else:
            found += _set_dials(at, attribute, floor)
    _afford(sum(len(dial.options) for dial in found) * len(rows))
    return found


def _afford(cells: int) -> None:
    if cells > limits.DIAL_CELLS:
        raise LimitError("there are too many constraints and examples to set against each other")


def _set_dials(
    at: int, attribute: Attribute, floor: Constraint | None
) -> Iterator[ConstraintChain]:
    kept = set(rulings(attribute, [floor])[0].codes.tolist()) if floor else set()
    drops: list[Constraint] = [Not(Is(value)) for value in attribute.values]
    drops += [OneOf(attribute.values)] * attribute.open
    if len(drops) == 1:
        yield ConstraintChain(at, attribute, [None], [1])
        return
    for code, drop in enumerate(drops):
        if code not in kept:
            yield ConstraintChain(at, attribute, [drop, None], [1, 1], drops_value=floor is None)


@dataclass
class _Ends:
    """The choices for one end of an interval, from no end at all inward.

    The upper end is the lower end of the mirrored line. Choice `i > 0` stands for the ends above
    `outer[i]`, up to `inner[i]`.
    """

    sign: int
    outer: Numbers
    inner: Numbers
    weights: Numbers
    unit: float

    @classmethod
    def of(cls, scale: Scale, sign: int, marks: Numbers, limit: float, sparse: bool) -> "_Ends":
        marks = np.unique(np.append(sign * marks, sign * limit))
        marks = marks[marks <= sign * limit]
        edge = [marks[0] - 1 if scale.whole else np.nextafter(marks[0], -np.inf)] * scale.endless
        inner = np.concatenate([edge, marks])
        outer = np.concatenate([[-np.inf], inner[:-1]])
        unit = 0.5 if scale.whole else scale.high / 2 - scale.low / 2 or 0.5
        weights = (inner / 2 - outer / 2) / unit  # halved, so that no difference overflows
        # On the reals a missing end has no volume, unless `max` makes it the usual case.
        weights[0] = scale.whole or sparse
        if not scale.whole and scale.endless:
            weights[1] = 0
        if not weights.any():
            weights[-1] = 1
        return cls(sign, outer, inner, weights, unit)

    def bound(self, scale: Scale, choice: int | np.intp) -> tuple[float, bool]:
        """Return the loosest end of a choice, and whether it is open."""
        if choice == 1 and scale.endless:
            return self.sign * self.inner[1], False
        return self.sign * self.outer[choice], bool(choice)

    def measure(self, numbers: Numbers, whole: bool) -> Numbers:
        places = np.floor(self.sign * numbers) if whole else self.sign * numbers
        weights = self.weights[:, None]
        part = np.clip((places / 2 - self.outer[:, None] / 2) / self.unit, 0, weights)
        return np.where(places >= self.inner[:, None], weights, part)


def _interval_dials(
    at: int, scale: Scale, marks: Numbers, floor: Constraint | None, sparse: bool
) -> Iterator[ConstraintChain]:
    attribute, whole = scale.attribute, scale.whole
    if not attribute.numeric:
        marks = np.arange(scale.high + 1)

    def dial(
        options: list[Range | None], weights: Numbers, measure: Callable[..., Numbers]
    ) -> ConstraintChain:
        exact = [int(w) for w in weights.tolist()] if whole else weights.tolist()
        return ConstraintChain(
            at, attribute, [*options], exact, measure if attribute.numeric else None
        )

    def ladder(ends: _Ends) -> ConstraintChain:
        bounds = (ends.bound(scale, i) for i in range(len(ends.inner)))
        options = [
            scale.interval(end, low_open=is_open)
            if ends.sign > 0
            else scale.interval(high=end, high_open=is_open)
            for end, is_open in bounds
        ]
        return dial(options[::-1], ends.weights[::-1], lambda x: ends.measure(x, whole)[::-1])

    if isinstance(floor, Range):
        for sign, end in ((1, floor.low), (-1, floor.high)):
            if end is not None:
                yield ladder(_Ends.of(scale, sign, marks, scale.place(end, 0), sparse))
        return

    # With no floor: every pair of ends around some mark, then the intervals inside each gap.
    if whole and scale.endless:
        scale = scale._replace(low=marks[0] - 1, high=marks[-1] + 1)
    top, bottom = max(scale.high, marks[-1]), min(scale.low, marks[0])
    lows, highs = _Ends.of(scale, 1, marks, top, sparse), _Ends.of(scale, -1, marks, bottom, sparse)
    i, j = np.nonzero(lows.inner[:, None] <= -highs.inner)
    starts, stops = marks[:-1], marks[1:]
    lengths = (stops / 2 - starts / 2) / lows.unit
    roomy = lengths > 1 if whole else np.nextafter(starts, np.inf) < stops
    starts, stops, lengths = starts[roomy], stops[roomy], lengths[roomy]
    if whole:  # as Python integers, since a product may pass 2^53
        lows_, highs_, lengths = (
            np.array([int(w) for w in part.tolist()], object)
            for part in (lows.weights, highs.weights, lengths)
        )
        weights = np.concatenate([lows_[i] * highs_[j], lengths * (lengths - 1) // 2])
    else:
        weights = np.concatenate([lows.weights[i] * highs.weights[j], lengths**2 / 2])

    def measure(x: Numbers) -> Numbers:
        below = np.maximum(0, (np.floor(x) if whole else x) / 2 - starts[:, None] / 2)
        above = np.maximum(0, stops[:, None] / 2 - (np.ceil(x) if whole else x) / 2)
        around = lows.measure(x, whole)[i] * highs.measure(x, whole)[j]
        return np.concatenate([around, below / lows.unit * (above / lows.unit)])

    bounds = ((lows.bound(scale, a), highs.bound(scale, b)) for a, b in zip(i, j, strict=True))
    options = [scale.interval(a, b, a_open, b_open) for (a, a_open), (b, b_open) in bounds]
    options += [scale.interval(a, b, True, True) for a, b in zip(starts, stops, strict=True)]
    yield dial(options, weights, measure)
