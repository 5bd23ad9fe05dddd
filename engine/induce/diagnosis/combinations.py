"""Combinations of a few settings' levels, and which of them no passing run has had."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import chain, combinations, starmap
from operator import and_

import numpy as np
from numpy.typing import NDArray

from induce.diagnosis.possible import Listed, Possible
from induce.diagnosis.settings import Conditions, LevelCondition, Levels, Setting, Settings
from induce.diagnosis.table import RunTable
from induce.model.rows import Indices

_CHUNK = 2**22  # runs times sets of settings, in one step


def count(sizes: Sequence[int], strength: int) -> int:
    """Count the combinations of `strength` levels, for settings of some sizes."""
    sums = [1] + [0] * strength
    for size in sizes:
        sums = [1, *(whole + size * part for whole, part in zip(sums[1:], sums, strict=False))]
    return sums[-1]


class Combinations:
    """A flag for each combination of `strength` levels, which is true while it is open.

    They lie set of settings after set, and within a set in mixed radix. `levels` has, for each
    setting that counts, the levels that do.
    """

    def __init__(self, settings: Settings, levels: dict[Setting, Indices], strength: int) -> None:
        self.settings, self.levels, self.varied = settings, [*levels.values()], [*levels]
        self.columns = np.array([setting.index for setting in levels], np.intp)
        self.strength = strength = min(strength, len(levels))
        flat = chain.from_iterable(combinations(range(len(levels)), strength))
        self.sets = np.fromiter(flat, np.int32).reshape(-1, strength or 1)
        self.sizes = np.array([len(each) for each in self.levels], np.int32)
        spans = self.sizes[self.sets].cumprod(axis=1, dtype=np.int32)
        self.strides = spans // self.sizes[self.sets]
        self.starts = np.concatenate([[0], spans[:, -1].cumsum()]).astype(np.int32)
        self.open = np.ones(self.starts[-1], np.bool_)
        self._digits = [np.full(setting.size + 1, -1, np.int32) for setting in levels]
        for digits, each in zip(self._digits, self.levels, strict=True):
            digits[each] = np.arange(len(each))

    def digits(self, levels: Levels) -> Levels:
        """Return each level's position among those that count, or -1."""
        found = np.empty((len(levels), len(self.columns)), np.int32)
        for at, (digits, column) in enumerate(zip(self._digits, self.columns, strict=True)):
            found[:, at] = digits[levels[:, column]]
        return found

    def places(self, digits: Levels, sets: Indices | slice = slice(None)) -> NDArray[np.int32]:
        """Return, for each run and each of some sets of settings, where its combination lies."""
        places = np.tile(self.starts[:-1][sets], (len(digits), 1))
        for members, strides in zip(self.sets[sets].T, self.strides[sets].T, strict=True):
            places += digits[:, members] * strides
        return places

    def close(self, levels: Levels) -> None:
        """Close the combinations that some runs have."""
        step = 1 + _CHUNK // (1 + len(self.sets))
        for start in range(0, len(levels), step):
            digits = self.digits(levels[start : start + step])
            places = self.places(digits)
            if digits.min(initial=0) < 0:
                places = places[(digits >= 0)[:, self.sets].all(axis=2)]
            self.open[places] = False

    def close_runs(self, table: RunTable, runs: int) -> None:
        """Close what many runs have: some of them close most, and bit sets check the rest."""
        numbers = np.random.default_rng(0).permutation(table.numbers(runs))
        done = 0
        while done < len(numbers):
            rest = len(numbers) - done
            if int(self.open.sum()) * (100 + table.size // 500) < rest * len(self.sets):
                places = np.flatnonzero(self.open)
                having = cache(lambda i, level: table.admitted(self._value(i, level)))
                self.open[places] = [
                    not reduce(and_, starmap(having, levels.items()), runs)
                    for levels in self.combinations(places)
                ]
                return
            self.close(table.levels[numbers[done : 2 * done + 500]])
            done = 2 * done + 500

    def close_under(self, term: Conditions) -> None:
        """Close the combinations that meet a term, whatever the other settings are."""
        positions = {setting: at for at, setting in enumerate(self.varied)}
        if len(term) > self.strength or any(c.setting not in positions for c in term):
            return
        named = np.zeros(len(self.varied), np.bool_)
        named[[positions[c.setting] for c in term]] = True
        sets = np.flatnonzero(named[self.sets].sum(axis=1) == len(term))
        spans = self.starts[sets + 1] - self.starts[sets]
        offsets = np.arange(spans.sum()) - (spans.cumsum() - spans).repeat(spans)
        met = np.ones(len(offsets), np.bool_)
        for condition in term:
            at = positions[condition.setting]
            strides = self.strides[sets][self.sets[sets] == at].repeat(spans)
            met &= condition.admits[self.levels[at]][offsets // strides % self.sizes[at]]
        self.open[(self.starts[sets].repeat(spans) + offsets)[met]] = False

    def combinations(self, places: Indices) -> list[dict[int, int]]:
        """Return the combinations at some places, as mappings from setting to level."""
        numbers = self.starts.searchsorted(places, "right") - 1
        members = self.sets[numbers]
        digits = (places - self.starts[numbers])[:, None] // self.strides[numbers]
        levels = np.concatenate(self.levels)[
            (self.sizes.cumsum() - self.sizes)[members] + digits % self.sizes[members]
        ]
        return [*map(dict, map(zip, self.columns[members].tolist(), levels.tolist()))]

    def term(self, place: int) -> Conditions:
        """Return the combination at a place."""
        (levels,) = self.combinations(np.array([place]))
        return tuple(starmap(self._value, levels.items()))

    def _value(self, setting: int, level: int) -> LevelCondition:
        return self.settings[setting].condition(1 << level)

    def reachable(self, place: int, possible: Possible, outside: Sequence[Conditions]) -> bool:
        """Say whether a run can have a combination. If not, close all that fail for that reason."""
        term = self.term(place)
        if possible.exists(term, outside):
            return True
        for condition in term:
            shorter = tuple(other for other in term if other is not condition)
            if not possible.exists(shorter, outside):
                term = shorter
        self.close_under(term)
        self.open[place] = False
        return False

    def restrict(self, possible: Possible, outside: Sequence[Conditions]) -> None:
        """Close the combinations that plainly no run can have. `reachable` finds any others."""
        if isinstance(possible, Listed):
            wanted = self.open.copy()
            self.close_runs(possible.table, possible.among((), outside))
            self.open ^= wanted
        else:
            for term in (*possible.forbidden, *outside):
                self.close_under(term)

    def untried(self, possible: Possible, outside: Sequence[Conditions]) -> Iterator[Conditions]:
        """Yield the open combinations that a run can have."""
        place = -1
        while (rest := self.open[place + 1 :]).any():
            place += 1 + int(rest.argmax())
            if self.reachable(place, possible, outside):
                yield self.term(place)
