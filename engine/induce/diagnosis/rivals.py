"""The rivals of a cause: other members of the version space of its failures.

The failures that only this cause explains are the positives, and the passes outside it are the
negatives. A member is a rival if some possible run, which no other cause would mask, tells it from
the cause. There is none only if that space has converged on such runs, sets of values included.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce import bits
from induce.diagnosis.possible import Possible
from induce.diagnosis.settings import FEW, Conditions, LevelCondition, Levels, parts, without
from induce.diagnosis.table import RunTable
from induce.model.rows import Rows
from induce.version_space.hitting import Vertex, shortest_first

_EDGES = 2_000  # passes that G is worked out from; all of them then check its members


class Rival(NamedTuple):
    term: Conditions
    run: Levels  # on which it and the cause differ


class Explanations:
    """The terms that explain one cause's own failures about as well as it does."""

    def __init__(self, table: RunTable, cause: Conditions, causes: Sequence[Conditions]) -> None:
        self.table, self.settings, self.cause = table, table.settings, cause
        self.others = [other for other in causes if other != cause]
        self.failures = table.own(cause, causes)
        trusted = table.everything ^ table.outvoted
        self.failures = self.failures & trusted or self.failures
        self.passes = table.passed & ~table.covered(cause)

    @cached_property
    def specific(self) -> Conditions:
        """S. It is silent on a setting with many levels, once the failures are spread over them."""
        spoken = {condition.setting for condition in self.cause}
        return tuple(
            c
            for c in self.settings.tightest(self.table.of(self.failures))
            if c.setting in spoken
            or c.setting.size <= FEW
            or 2 * c.levels.bit_count() <= (c.setting.size if c.setting.ordered else FEW)
        )

    @cached_property
    def plain(self) -> list[LevelCondition]:
        """The values, groups and ends of intervals that all the failures have in common."""
        found = (c.setting.condition(x) for c in self.specific for x in c.setting.plain(c.levels))
        return [*dict.fromkeys([*self.cause, *found])]

    @cached_property
    def slack(self) -> int:
        """How many more passes chance may put under a term, if the cause is intermittent."""
        covered = self.table.covered(self.cause)
        rate = self.table.rate(covered & (self.table.passed | self.failures) & ~self.table.outvoted)
        return 0 if rate in (0, 1) else int(math.log(0.1) / math.log(1 - rate))

    def fits(self, term: Conditions) -> bool:
        return (self.table.covered(term) & self.passes).bit_count() <= self.slack

    def general(self, most: int) -> list[Conditions]:
        """Return members of G over plain conditions, shortest first (Michalski's star)."""
        plain, runs = self.plain, self.table.numbers(self.passes)[:_EDGES]
        if not plain:
            return []
        levels = self.table.levels[runs]
        excludes = np.array([~c.admits[levels[:, c.setting.index]] for c in plain]).T
        excludes = excludes[Rows(tuple(excludes.T.astype(np.int8))).distinct()[0]]
        excludes = excludes[np.argsort(excludes.sum(axis=1), kind="stable")]
        vertices = [Vertex(hits, hits) for hits in map(bits.pack, excludes.T)]
        found, _ = shortest_first(vertices, [*map(bits.pack, excludes)], most)
        terms = (self.settings.term(parts(plain[v] for v in chosen)) for chosen in found)
        return sorted((t for t in terms if t is not None and self.fits(t)), key=self.settings.cost)

    def rivals(self, possible: Possible, invalid: Sequence[Conditions], most: int) -> list[Rival]:
        """Return up to `most` rivals: others in G, then wider and narrower forms of the cause."""
        masked = [*self.others, *invalid]
        terms = dict.fromkeys([*self.general(most + 1), *self._wider(), *self._narrower()])
        told_apart = (self._rival(term, possible, masked) for term in terms if term != self.cause)
        found = [*islice(filter(None, told_apart), most)]
        if not found and (run := self._beyond(possible, masked)) is not None:
            term = self._reaching(run)
            if run.min(initial=0) >= 0 or self.fits(term):  # a missing value meets no condition
                found.append(Rival(term, run))
        return found

    def _rival(
        self, term: Conditions, possible: Possible, masked: list[Conditions]
    ) -> Rival | None:
        for inside, outside in ((term, self.cause), (self.cause, term)):
            if (run := possible.find(inside, [outside, *masked])) is not None:
                return Rival(term, run)
        return None

    def _wider(self) -> Iterator[Conditions]:
        for condition in self.cause:
            setting, rest = condition.setting, without(self.cause, condition)
            if self.fits(rest):
                yield rest
                continue
            levels = condition.levels
            if setting.ordered:  # each end goes as far as the passes let it
                near = self.table.of(self.table.covered(rest) & self.passes)[:, setting.index]
                low, high = bits.lowest(levels), levels.bit_length() - 1
                below, above = near[(near >= 0) & (near < low)], near[near > high]
                ends = [int(below.max(initial=-1)) + 1, int(above.min(initial=setting.size)) - 1]
                ends += [max(low - 1, 0), min(high + 1, setting.size - 1)]
            else:
                ends = [*range(min(setting.size, 4 * FEW))]
            for level in ends:
                term = self.settings.term([*parts(rest), (setting.index, levels | 1 << level)])
                if term is not None and self.fits(term):
                    yield term

    def _narrower(self) -> Iterator[Conditions]:
        for condition in sorted(self.specific, key=lambda condition: condition.cost):
            yield self.settings.term(parts((*self.cause, condition))) or self.cause

    def _beyond(self, possible: Possible, masked: list[Conditions]) -> Levels | None:
        """Find a run outside the cause to which S could be stretched without meeting a pass."""
        specific = sorted(self.specific, key=lambda condition: condition.setting.size)
        passing = self.table.of(self.passes)
        # Each pass, by the levels at which it lies outside S. A size stands for inside.
        outside = Rows(
            tuple(
                np.where(c.admits[column], c.setting.size, column)
                for c in specific
                for column in [passing[:, c.setting.index]]
            )
            or (np.zeros(len(passing), np.int32),)
        )
        # Passes that differ only in the setting with most levels make one nogood.
        nogoods: dict[tuple[tuple[int, int], ...], dict[int, int]] = {}
        for row in outside.distinct()[0].tolist():
            pairs = [*zip(specific, outside.cells(row), strict=False)]
            if all(level >= 0 for _, level in pairs):
                reach = [
                    (c.setting.index, c.setting.towards(c.levels, int(level)))
                    for c, level in pairs
                    if level < c.setting.size
                ]
                if not reach:
                    return None
                last = nogoods.setdefault(tuple(reach[:-1]), {})
                last[reach[-1][0]] = last.get(reach[-1][0], 0) | reach[-1][1]
        terms = (
            self.settings.term([*first, (index, piece)]) or ()
            for first, last in nogoods.items()
            for index, levels in last.items()
            for piece in self.settings[index].pieces(levels)
        )
        return possible.find((), [self.cause, *masked, *terms])

    def _reaching(self, run: Levels) -> Conditions:
        """Return a short term that covers the failures and one more run, and no pass."""
        known = ((i, levels) for i, levels in parts(self.specific) if run[i] >= 0)
        stretched = ((i, levels | 1 << int(run[i])) for i, levels in known)
        term = self.settings.term(stretched) or ()
        for condition in sorted(term, key=lambda condition: -condition.cost):
            if self.fits(without(term, condition)):
                term = without(term, condition)
        return term
