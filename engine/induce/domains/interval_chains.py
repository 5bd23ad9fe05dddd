"""Intervals as chains of constraints, for counting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from induce.domains.base import ConstraintChain, Floats
from induce.domains.scale import Scale
from induce.model.hypotheses import Constraint, Range
from induce.model.languages import Language

NEGLIGIBLE = 1e-30  # a volume that counts only where there is no other


@dataclass
class _Ends:
    """The choices for one end of an interval, from no end at all inward.

    The upper end is the lower end of the mirrored line. Choice `i > 0` stands for the ends above
    `outer[i]`, up to `inner[i]`.
    """

    sign: int
    outer: Floats
    inner: Floats
    weights: Floats
    unit: float

    @classmethod
    def of(
        cls, scale: Scale, sign: int, marks: Floats, limit: float, language: Language
    ) -> "_Ends":
        marks = np.unique(np.append(sign * marks, sign * limit))
        marks = marks[marks <= sign * limit]
        edge = [marks[0] - 1 if scale.whole else np.nextafter(marks[0], -np.inf)] * scale.endless
        inner = np.concatenate([edge, marks])
        outer = np.concatenate([[-np.inf], inner[:-1]])
        unit = 0.5 if scale.whole else scale.high / 2 - scale.low / 2 or 0.5
        weights = (inner / 2 - outer / 2) / unit  # halved, so that no difference overflows
        # On the reals a missing end has no volume, unless `max` makes it the usual case.
        weights[0] = scale.whole or language.max is not None
        if not scale.whole and scale.endless:
            weights[1] = 0
        if not weights.any():
            weights[-1] = 1
        elif language.combination:  # a term has to reach a positive at the very end of the range
            weights[int(scale.endless)] = weights[int(scale.endless)] or NEGLIGIBLE
        return cls(sign, outer, inner, weights, unit)

    def bound(self, scale: Scale, choice: int) -> tuple[float, bool]:
        """Return the loosest end of a choice, and whether it is open."""
        if choice == 1 and scale.endless:
            return self.sign * self.inner.item(1), False
        return self.sign * self.outer.item(choice), bool(choice)

    def measure(self, numbers: Floats, whole: bool) -> Floats:
        places = np.floor(self.sign * numbers) if whole else self.sign * numbers
        weights = self.weights[:, None]
        part = np.clip((places / 2 - self.outer[:, None] / 2) / self.unit, 0, weights)
        return np.where(places >= self.inner[:, None], weights, part)


def interval_chains(
    at: int, scale: Scale, marks: Floats, specific: Constraint | None, language: Language
) -> Iterator[ConstraintChain]:
    """Yield a chain for each end of the interval `specific` or, without one, a chain for both ends.

    `marks` are the places of the examples.
    """
    attribute, whole = scale.attribute, scale.whole

    def chain(
        options: list[Range | None], weights: Floats, measure: Callable[..., Floats]
    ) -> ConstraintChain:
        exact = [int(w) for w in weights.tolist()] if whole else weights.tolist()
        return ConstraintChain(at, attribute, [*options], exact, measure)

    def one_end(ends: _Ends) -> ConstraintChain:
        bounds = (ends.bound(scale, i) for i in range(len(ends.inner)))
        options = [
            scale.interval(end, low_open=is_open)
            if ends.sign > 0
            else scale.interval(high=end, high_open=is_open)
            for end, is_open in bounds
        ]
        return chain(options[::-1], ends.weights[::-1], lambda x: ends.measure(x, whole)[::-1])

    if isinstance(specific, Range):
        for sign, end in ((1, specific.low), (-1, specific.high)):
            if end is not None:
                yield one_end(_Ends.of(scale, sign, marks, scale.place(end, 0), language))
        return

    # Otherwise every pair of ends around some mark, then the intervals between two neighbours.
    if whole and scale.endless:
        scale = scale._replace(low=marks[0] - 1, high=marks[-1] + 1)
    top, bottom = max(scale.high, marks[-1]), min(scale.low, marks[0])
    lows, highs = (
        _Ends.of(scale, 1, marks, top, language),
        _Ends.of(scale, -1, marks, bottom, language),
    )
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

    def measure(x: Floats) -> Floats:
        below = np.maximum(0, (np.floor(x) if whole else x) / 2 - starts[:, None] / 2)
        above = np.maximum(0, stops[:, None] / 2 - (np.ceil(x) if whole else x) / 2)
        around = lows.measure(x, whole)[i] * highs.measure(x, whole)[j]
        return np.concatenate([around, below / lows.unit * (above / lows.unit)])

    bounds = (
        (lows.bound(scale, a), highs.bound(scale, b))
        for a, b in zip(i.tolist(), j.tolist(), strict=True)
    )
    options = [scale.interval(a, b, a_open, b_open) for (a, a_open), (b, b_open) in bounds]
    options += [scale.interval(a, b, True, True) for a, b in zip(starts, stops, strict=True)]
    yield chain(options, weights, measure)
