"""Runs that try the most combinations not yet seen to pass: a covering array, row by row.

As in AETG (Cohen and others 1997), several candidates are built around one open combination and
the best is kept. Sets of settings with many open combinations weigh more, since they take the most
rows to finish.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.diagnosis.combinations import Combinations, count
from induce.diagnosis.compaction import compacted
from induce.diagnosis.possible import CHANGED, Constrained, Possible
from induce.diagnosis.settings import FEW, Conditions, Levels, Setting, Settings, avoids
from induce.model.rows import Indices

_WORK = 200_000  # candidates times sets of settings, for one run
_CANDIDATES = 24
_POWER = 2
_PLANNED = 3_000  # open combinations


def swept_levels(setting: Setting) -> Indices:
    """Return every level or, of a long range, its ends and some between."""
    if setting.ordered and setting.size > FEW:
        return np.linspace(0, setting.size - 1, 5).round().astype(np.intp)
    return np.arange(setting.size)


class Sweep:
    """The combinations that are still to be seen in a pass."""

    def __init__(self, settings: Settings, possible: Possible, strength: int) -> None:
        levels = {s: swept_levels(s) for s in settings.varying if s.attribute.given}
        while count([*map(len, levels.values())], strength) > limits.COMBINATIONS:
            strength -= 1
        self.possible, self.random = possible, possible.random
        self.combinations = Combinations(settings, levels if strength else {}, strength)
        self._weights = np.zeros(0, np.float32)
        self._plan: list[Levels] = []
        self._planned_for: set[Conditions] | None = None
        self._left = 0  # the most open combinations with which the plan still holds

    def next(self, outside: Sequence[Conditions]) -> Levels | None:
        """Return a run that has some open combination and meets no term, if there is one.

        Once a sweep is under way and few combinations are left, all its runs are planned together.
        """
        left = int(np.count_nonzero(self.combinations.open))
        if self._planned_for != {*outside} or left > self._left:
            self._plan = []
        if not self._plan and self._planned_for is not None and left <= _PLANNED:
            self._plan = self._whole_plan(outside)
        self._planned_for, self._left = {*outside}, left - 1
        self._weigh()
        while self._plan:
            run = self._plan.pop(int(self.gains(np.array(self._plan)).argmax()))
            if self.gains(run[None])[0] and self.possible.accepts(run):
                return run
        return self._greedy(outside)

    def _whole_plan(self, outside: Sequence[Conditions]) -> list[Levels]:
        if not isinstance(self.possible, Constrained):
            return []
        table, runs, closed = self.combinations, [], []
        while (run := self._greedy(outside)) is not None:
            before = table.open.copy()
            table.close(run[None])
            runs.append(run.tolist())
            closed += np.flatnonzero(before ^ table.open).tolist()
        table.open[closed] = True
        if len(runs) > (fewest := int(self._weigh().max(initial=0))):
            terms = [*self.possible.forbidden, *outside]
            runs = compacted(runs, table.combinations(np.array(closed)), terms, fewest)
        return [*np.array(runs, np.int32)]

    def _greedy(self, outside: Sequence[Conditions]) -> Levels | None:
        table = self.combinations
        while (left := self._weigh()).any():
            fullest = self.random.choice(np.flatnonzero(left == left.max()))
            start, end = table.starts[fullest : fullest + 2]
            place = int(start + self.random.choice(np.flatnonzero(table.open[start:end])))
            if table.reachable(place, self.possible, outside):
                run = self._around(table.term(place), outside)
                if self.possible.accepts(run):
                    return run
        return None

    def enriched(
        self, run: Levels, outside: Sequence[Conditions], keeps: Callable[[Levels], Flags]
    ) -> Levels:
        """Change a run so that it has more open combinations, and `keeps` still holds of it."""
        if not isinstance(self.possible, Constrained) or not self._weigh().any():
            return run
        terms = [*self.possible.forbidden, *outside]
        better = self._ascend(run[None].copy(), terms, (), keeps, 1)[0]
        return better if self.possible.accepts(better) else run

    def gains(self, levels: Levels) -> NDArray[np.float64]:
        """Return the weight of the open combinations that each of some runs has."""
        table, sets = self.combinations, np.flatnonzero(self._weights)
        digits = table.digits(levels)
        hit = table.open[table.places(digits.clip(0), sets)]
        if digits.min(initial=0) < 0:
            hit &= (digits >= 0)[:, table.sets[sets]].all(axis=2)
        return np.asarray(hit @ self._weights[sets], np.float64)

    def _weigh(self) -> Indices:
        table = self.combinations
        if not len(table.sets):
            return np.zeros(0, np.intp)
        left: Indices = np.add.reduceat(table.open, table.starts[:-1], dtype=np.int32)
        self._weights = ((left / max(1, left.max())) ** _POWER).astype(np.float32)
        return left

    def _around(self, seed: Conditions, outside: Sequence[Conditions]) -> Levels:
        drawn = self.possible.sample(seed, outside)
        most = 1 + _WORK // np.count_nonzero(self._weights)
        if isinstance(self.possible, Constrained):
            terms = [*self.possible.forbidden, *outside]
            drawn = self._ascend(drawn[: min(most, _CANDIDATES)].copy(), terms, seed, None, 2)
        else:
            drawn = drawn[: 10 * most]
        best: Levels = drawn[self.gains(drawn).argmax()]
        return best

    def _ascend(
        self,
        runs: Levels,
        terms: Sequence[Conditions],
        fixed: Conditions,
        keeps: Callable[[Levels], Flags] | None,
        passes: int,
    ) -> Levels:
        """Give one setting after another its best level, in all the runs at once."""
        table, active = self.combinations, np.flatnonzero(self._weights)
        digits = table.digits(runs).clip(0)
        members = table.sets[active].ravel()
        order = np.argsort(members, kind="stable")
        bounds = members[order].searchsorted(np.arange(len(table.varied) + 1))
        places, strides = table.places(digits, active), table.strides[active].ravel()
        held = {condition.setting for condition in fixed}
        free = [at for at, setting in enumerate(table.varied) if setting not in held]
        for at in (at for _ in range(passes) for at in self.random.permutation(free)[:CHANGED]):
            setting, levels = table.varied[at], table.levels[at]
            entries = order[bounds[at] : bounds[at + 1]]
            sets, stride = entries // table.strength, strides[entries]
            base = places[:, sets] - digits[:, at, None] * stride
            steps = np.arange(len(levels), dtype=np.int32)[:, None] * stride
            gains = table.open[base[:, None, :] + steps] @ self._weights[active[sets]]
            gains += self.random.random(gains.shape) * 1e-6
            near = [term for term in terms if any(c.setting is setting for c in term)]
            if near or keeps:
                changed = runs.repeat(len(levels), axis=0)
                changed[:, setting.index] = np.tile(levels, len(runs))
                allowed = avoids(near, changed) & (keeps(changed) if keeps else True)
                gains[~allowed.reshape(gains.shape)] = -1
            moved = gains.max(axis=1) >= 0
            digits[moved, at] = gains.argmax(axis=1)[moved]
            runs[moved, setting.index] = levels[digits[moved, at]]
            places[:, sets] = base + digits[:, at, None] * stride
        return runs
