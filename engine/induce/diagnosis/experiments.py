"""The runs that test one cause: first to narrow it down, and then to challenge it from inside."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.bits import Flags
from induce.diagnosis.possible import Objective
from induce.diagnosis.rivals import Explanations
from induce.diagnosis.settings import FEW, LevelCondition, Levels
from induce.diagnosis.sweep import swept_levels
from induce.model.rows import Indices

_SIZES = (0.005, 0.06, 0.2, 0.72, 0.01, 0.002)  # how likely a cause is to have 0, 1 ... conditions
_DRAWN = 12_000  # terms of one size, past which a sample stands for them
_KEPT = 1_000  # terms that a run is scored on
_SPLITS = 300  # ways of splitting a cause that are followed up


def _admission(conditions: Sequence[LevelCondition]) -> Callable[[Levels], Flags]:
    """Return what flags, for each condition, the runs that meet it. One more row is all true."""
    columns = np.array([*(c.setting.index for c in conditions), 0])
    # Each condition's flags in turn, the one for a missing value first.
    flat = np.concatenate([*(np.roll(c.admits, 1) for c in conditions), [True]])
    starts = np.cumsum([1, *(len(c.admits) for c in conditions)])[:, None]
    return lambda levels: flat.take(starts + levels[:, columns].T, mode="clip")


class Suspects:
    """The short terms that explain a cause's failures, each with its probability."""

    def __init__(self, space: Explanations, random: np.random.Generator) -> None:
        conditions, shares = _weighted_conditions(space)
        self._admitted = _admission(conditions)
        known, settings = len(conditions), max(1, len(space.settings.varying))
        passing = space.table.of(space.table.passed)[-2_000:]
        miss = _miss_rate(space)
        passes = bits.words(self._admitted(passing))
        terms, weights = [], []
        for size, prior in enumerate(_SIZES[: known + 1]):
            total = math.comb(known, size)
            if total <= (_DRAWN if size < 4 else _KEPT):
                chosen = np.array([*combinations(range(known), size)], np.intp).reshape(total, size)
            else:
                chosen = random.integers(known, size=(_DRAWN if size < 4 else _KEPT, size))
            share = prior / math.comb(max(settings, size), size) * total / len(chosen)
            padded = np.pad(chosen, ((0, 0), (0, len(_SIZES) - 1 - size)), constant_values=known)
            met = np.bitwise_count(np.bitwise_and.reduce(passes[padded], axis=1)).sum(axis=1)
            terms.append(padded)
            weights.append(np.log(share * shares[padded].prod(axis=1)) + met * math.log(miss))
        logs = np.concatenate(weights)
        likely = logs > logs.max() - 12
        self.terms, self.weights = np.concatenate(terms)[likely], np.exp(logs[likely] - logs.max())
        self.weights /= self.weights.sum()
        if len(self.terms) > _KEPT:
            drawn = random.choice(len(self.terms), _KEPT, p=self.weights)
            kept, counts = np.unique(drawn, return_counts=True)
            self.terms, self.weights = self.terms[kept], counts / _KEPT
        self.terms = self.terms[:, : max(1, (self.terms < known).sum(axis=1).max(initial=0))]

    def split(self, pending: Levels) -> Objective:
        """Score runs by the chance that they tell two candidates apart, and no pending run does."""
        cells = np.zeros(len(self.terms), np.intp)
        for failing in self._fail(pending).T:
            cells = np.unique(2 * cells + failing, return_inverse=True)[1]
        weights = np.zeros((cells.max(initial=0) + 1, len(cells)), np.float32)
        weights[cells, np.arange(len(cells))] = self.weights
        totals = weights.sum(axis=1, keepdims=True, dtype=np.float64)

        def score(levels: Levels) -> NDArray[np.float64]:
            failing = weights @ self._fail(levels).astype(np.float32)
            return np.asarray(2 * (failing * (totals - failing)).sum(axis=0))

        return score

    def _fail(self, levels: Levels) -> Flags:
        return np.asarray(self._admitted(levels)[self.terms].all(axis=1))


def _miss_rate(space: Explanations) -> float:
    """Estimate the chance that a run passes although it meets the cause."""
    table = space.table
    if not table.outvoted and not space.slack:
        return 0.001
    passes = (table.covered(space.cause) & table.passed).bit_count()
    return (passes + 0.1) / (passes + space.failures.bit_count() + 3)


def _weighted_conditions(space: Explanations) -> tuple[list[LevelCondition], NDArray[np.float64]]:
    """Return conditions that all the failures meet, and how likely each is on its setting."""
    shares: dict[LevelCondition, float] = {}
    for tightest in space.specific:
        setting, levels = tightest.setting, tightest.levels
        each = dict.fromkeys(setting.plain(levels), 1.0)
        if setting.ordered:
            low, high = bits.lowest(levels), levels.bit_length() - 1
            below, above = _steps(low), _steps(setting.size - 1 - high)
            weight = 0.5 / (setting.size - 1)
            each = {setting.every >> low - x << low - x: w * weight for x, w in below.items()}
            each |= {bits.full(high + x + 1): w * weight for x, w in above.items()}
            each[levels] = each.get(levels, 0) + (0.5 / setting.size if low == high else 0.01)
        shares |= {setting.condition(x): share for x, share in each.items()}
    shares = dict.fromkeys(space.cause, 0.2) | shares
    return [*shares], np.array([*shares.values(), 1.0])


def _steps(room: int) -> dict[int, float]:
    """Return distances by which an end may lie further out, and how many each stands for."""
    halved = (int(room * 2 ** (-half / 2)) for half in range(1, 30))
    steps = sorted(step for step in {*range(6), *halved} if step < room)
    return {step: after - step for step, after in zip(steps, [*steps[1:], room], strict=False)}


def variety(space: Explanations, pending: Levels) -> Objective:
    """Score runs by the levels that they have and the cause's own failures have not had."""
    failing = np.vstack([space.table.of(space.failures), pending])
    unseen = {}
    for tightest in space.specific:
        setting = tightest.setting
        flags = np.zeros(setting.size + 1)
        flags[swept_levels(setting)] = 1
        if setting.ordered:  # the ends stand for all between
            own = next((c.levels for c in space.cause if c.setting is setting), setting.every)
            flags *= 0.01
            flags[[bits.lowest(own), own.bit_length() - 1]] = 1
        flags[:-1][tightest.admits[:-1]] = flags[failing[:, setting.index]] = 0
        unseen[setting.index] = flags
    return lambda levels: sum((f[levels[:, i]] for i, f in unseen.items()), np.zeros(len(levels)))


def splits(space: Explanations, pending: Levels, ways: int) -> Objective:
    """Score runs by how many splits of a cause they would refute by failing.

    A split is up to `ways` other conditions, of which each of its failures meets one. The cause
    could then be so many narrower ones.
    """
    failing = np.vstack([space.table.of(space.failures)[:2_000], pending])
    spoken = {condition.setting for condition in space.cause}
    conditions = [
        setting.condition(levels)
        for setting in space.settings.varying
        if setting not in spoken and setting.size <= FEW
        for levels in {x for level in range(setting.size) for x in setting.plain(1 << level)}
    ]
    columns = np.array([*(condition.setting.index for condition in conditions), -1])
    admitted = _admission(conditions)
    flags = admitted(failing)
    met, left = bits.words(flags[:-1]), bits.words(flags[-1:])
    chosen: Indices = np.full((1, ways), len(conditions))
    found = [chosen[:0]]
    for way in range(ways if conditions else 0):
        after = left[:, None] & ~met
        counts = np.bitwise_count(after).sum(axis=2)
        fresh = (columns[chosen][:, :, None] != columns[:-1]).all(axis=1)
        fresh &= counts < np.bitwise_count(left).sum(axis=1)[:, None]
        parents, added = np.nonzero(fresh)
        order = np.argsort(counts[parents, added], kind="stable")[: 4 * _SPLITS]
        parents, added = parents[order], added[order]
        chosen, done = chosen[parents], counts[parents, added] == 0
        chosen[:, way] = added
        found.append(chosen[done])
        chosen, left = chosen[~done][:_SPLITS], after[parents, added][~done][:_SPLITS]
    terms = np.concatenate(found)[:_SPLITS]

    def score(levels: Levels) -> NDArray[np.float64]:
        flags = admitted(levels)
        flags[-1] = False
        return np.asarray((~flags[terms].any(axis=1)).sum(axis=0), np.float64)

    return score
