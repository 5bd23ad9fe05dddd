"""Runs and their outcomes as bit sets, and the code length of those outcomes given some causes.

A run fails at the rate of the strongest cause that it meets, or else at a background rate. The
rates are integrated out, and the prior favours a cause that always fails and a background that
never does. So a few clean runs and a million noisy ones have one score, which is
their minimum description length (Rissanen 1978).
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.bits import Flags
from induce.diagnosis.settings import Conditions, LevelCondition, Levels, Settings
from induce.model.rows import Indices, Rows

Counts = NDArray[np.integer[Any]]
Nats = NDArray[np.float64]

_WEAKEST = 0.15  # the failure rate below which nothing counts as a cause
_CACHED = 256  # sets of runs


class Prior(NamedTuple):
    """For one group of runs: how likely it is to have no exception, or else a beta distribution."""

    pure: float
    rule: float  # the beta's pseudo-counts, for the usual outcome and for the other
    exception: float

    def cost(self, usual: int, exceptions: int) -> float:
        """Return the code length of a group's outcomes, in nats."""
        mixed = _log_beta(usual + self.rule, exceptions + self.exception)
        mixed += math.log1p(-self.pure) - _log_beta(self.rule, self.exception)
        return -mixed if exceptions else -math.log(self.pure + math.exp(mixed))

    def costs(self, usual: Counts, exceptions: Counts, most: int) -> Nats:
        """Return `cost` for arrays of counts, whose sums are `most` or less."""
        size = 1 << most.bit_length()
        mixed = _log_rising(self.rule, size)[usual] + _log_rising(self.exception, size)[exceptions]
        mixed -= _log_rising(self.rule + self.exception, size)[usual + exceptions]
        return np.where(exceptions > 0, -mixed - math.log1p(-self.pure), -math.log(self.pure))


# The priors were chosen on the small tables of `benchmarks/diagnosis.py`.
CAUSE = Prior(0.05, 8, 1)  # of failures and passes
BACKGROUND = Prior(0.2, 10, 0.5)  # of passes and failures


@lru_cache(maxsize=4_096)
def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


@lru_cache(maxsize=48)
def _log_rising(start: float, size: int) -> Nats:
    """Return the logarithms of the rising factorials of `start`."""
    return np.concatenate([[0], np.log(start + np.arange(size)).cumsum()])


class Repeats(NamedTuple):
    """For each run: its configuration's first run, and how often that has failed and passed."""

    first: Indices
    failures: Counts
    passes: Counts


class _Left(NamedTuple):
    """The runs that meet none of some causes, and the code length of the other runs' outcomes."""

    runs: int
    failures: int
    passes: int
    cost: float
    weakest: float  # the lowest failure rate among any cause's own runs


class RunTable:
    """Runs, as configurations that failed or passed."""

    def __init__(self, settings: Settings, levels: Levels, failing: Flags) -> None:
        self.settings, self.levels, self.failing = settings, levels, failing
        self.size, self.everything = len(levels), bits.full(len(levels))
        self.failed = bits.pack(failing)
        self.passed = self.everything ^ self.failed
        self._admitted: dict[LevelCondition, int] = {}
        self.covered = lru_cache(_CACHED)(self._covered)
        self._left = lru_cache(_CACHED)(self._left_by)
        self._rate = cache(lambda term: self.rate(self.covered(term)))

    def admitted(self, condition: LevelCondition) -> int:
        """Return the runs that meet a condition."""
        if condition not in self._admitted:
            if len(self._admitted) * self.size > 2**31:
                self._admitted.clear()
            column = self.levels[:, condition.setting.index]
            self._admitted[condition] = bits.pack(condition.admits.take(column))
        return self._admitted[condition]

    def _covered(self, term: Conditions) -> int:
        """Return the runs that meet a term."""
        runs = self.everything
        for condition in term:
            runs &= self.admitted(condition)
        return runs

    def union(self, terms: Iterable[Conditions]) -> int:
        return reduce(or_, map(self.covered, terms), 0)

    def numbers(self, runs: int) -> Indices:
        """Return the positions of a set of runs."""
        return np.flatnonzero(bits.unpack(runs, self.size))

    def of(self, runs: int) -> Levels:
        """Return the configurations of a set of runs."""
        return self.levels[self.numbers(runs)]

    def own(self, term: Conditions, causes: Iterable[Conditions]) -> int:
        """Return the failures that only one of some causes explains, or all of its if none."""
        failures = self.covered(term) & self.failed
        return failures & ~self.union(other for other in causes if other != term) or failures

    def rate(self, runs: int) -> float:
        """Return the share of a set of runs that fail."""
        return (runs & self.failed).bit_count() / (runs.bit_count() or 1)

    def cost(self, causes: Sequence[Conditions]) -> float:
        """Return the code length of some causes, and of the outcomes given them.

        It is infinite unless each cause's own runs often fail, and more so than the background.
        """
        left = self._left(tuple(sorted(causes, key=self._rate, reverse=True)))
        background = left.failures / (left.passes + left.failures or 1)
        if causes and (left.weakest < _WEAKEST or left.weakest <= background):
            return math.inf
        rest = BACKGROUND.cost(left.passes, left.failures)
        return self.settings.total_cost(causes) + left.cost + rest

    def _left_by(self, causes: tuple[Conditions, ...]) -> _Left:
        """Let each cause in turn take its runs. Sets that begin alike share this work."""
        if not causes:
            failures = self.failed.bit_count()
            return _Left(self.everything, failures, self.size - failures, 0, 1)
        left = self._left(causes[:-1])
        own = self.covered(causes[-1]) & left.runs
        count = own.bit_count()
        failures = count if self._rate(causes[-1]) == 1 else (own & self.failed).bit_count()
        return _Left(
            left.runs ^ own,
            left.failures - failures,
            left.passes - count + failures,
            left.cost + CAUSE.cost(failures, count - failures),
            min(left.weakest, failures / count if count else 1),
        )

    @cached_property
    def repeats(self) -> Repeats:
        columns = tuple(self.levels.T) or (np.zeros(self.size, np.int32),)
        first, same = Rows(columns).distinct()
        runs, failures = (np.bincount(x, minlength=len(first)) for x in (same, same[self.failing]))
        return Repeats(first[same], failures[same], (runs - failures)[same])

    @cached_property
    def outvoted(self) -> int:
        """The runs whose configuration has had the other outcome as often, or more."""
        _, failures, passes = self.repeats
        return bits.pack(np.where(self.failing, failures <= passes, passes <= failures))

    @cached_property
    def lead(self) -> int:
        """By how many a configuration's failures must outnumber its passes, if chance is not to
        explain them. It grows with the failures that reruns have outvoted."""
        chance = (self.outvoted & self.failed).bit_count() / (self.size + 10)
        return max(2, min(6, round(math.log(8 * self.size, 1 / chance)))) if chance else 2
