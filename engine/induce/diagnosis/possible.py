"""Which configurations can be run: those that a table lists, or all that no constraint forbids."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from induce import bits, limits
from induce.bits import Flags
from induce.budget import Budget
from induce.diagnosis.settings import FEW, Conditions, Levels, Settings, avoids, meets, parts
from induce.diagnosis.table import RunTable
from induce.errors import InduceError, LimitError
from induce.logic.conditions import possible

Objective = Callable[[Levels], NDArray[np.float64]]
Box = dict[int, int]  # for some settings, the levels that are left
Nogood = list[tuple[int, int]]  # settings with levels, which no run may all have

CHANGED = 150  # settings, among which a better run is sought one change at a time


class Possible(ABC):
    """Each method looks among the configurations that meet `inside` and none of `outside`."""

    def __init__(self, settings: Settings, random: np.random.Generator) -> None:
        self.settings, self.random = settings, random
        self.forbidden: list[Conditions] = []

    @abstractmethod
    def find(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels | None:
        """Return a configuration, or None if there is none."""

    @abstractmethod
    def sample(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels:
        """Return some configurations to choose from. There are none only if `find` finds none."""

    def exists(self, inside: Conditions, outside: Sequence[Conditions]) -> bool:
        """Say whether `find` would find a configuration."""
        return self.find(inside, outside) is not None

    def around(self, start: Levels, drawn: Levels, outside: Sequence[Conditions]) -> Levels:
        """Return a configuration, and some that lie between it and those of a sample."""
        return start[None]

    def climb(self, start: Levels, score: Objective, outside: Sequence[Conditions]) -> Levels:
        """Return a configuration that scores at least as well as one from `sample`."""
        return start

    def accepts(self, levels: Levels) -> bool:
        """Say whether the background allows a configuration that is otherwise possible."""
        return True

    def best(
        self,
        score: Objective,
        inside: Conditions,
        outside: Sequence[Conditions],
        starts: Sequence[Levels] = (),
    ) -> Levels | None:
        """Return a configuration with a high score. `starts` are possible ones worth a look."""
        while len(drawn := self.sample(inside, outside)):
            drawn = np.vstack([drawn, *(self.around(start, drawn, outside) for start in starts)])
            found = self.climb(
                drawn[score(drawn).argmax()],
                lambda levels: np.where(meets(inside, levels), score(levels), -np.inf),
                outside,
            )
            if self.accepts(found):
                return found
        return None


class Listed(Possible):
    """Only the rows of a table can be run."""

    def __init__(self, settings: Settings, random: np.random.Generator, levels: Levels) -> None:
        super().__init__(settings, random)
        levels = np.asfortranarray(levels[random.permutation(len(levels))])
        self.table = RunTable(settings, levels, np.zeros(len(levels), np.bool_))

    def among(self, inside: Conditions, outside: Sequence[Conditions]) -> int:
        return self.table.covered(inside) & ~self.table.union(outside)

    def find(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels | None:
        rows = self.among(inside, outside)
        return np.asarray(self.table.levels[bits.lowest(rows)]) if rows else None

    def sample(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels:
        rows = self.table.numbers(self.among(inside, outside))
        chosen = self.random.choice(rows, min(len(rows), 1_000), replace=False)
        return np.asarray(self.table.levels[chosen])


class Constrained(Possible):
    """Any combination can be run, unless it is `forbidden` or the background rules it out."""

    def __init__(
        self, settings: Settings, random: np.random.Generator, forbidden: Sequence[Conditions]
    ) -> None:
        super().__init__(settings, random)
        self.forbidden += forbidden  # grows with what the background turns out to rule out

    def find(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels | None:
        while (box := self._solve(inside, outside)) is not None:
            found: Levels = self._drawn(box, 1)[0]
            if self.accepts(found):
                return found
        return None

    def sample(self, inside: Conditions, outside: Sequence[Conditions]) -> Levels:
        drawn = self._drawn(dict(parts(inside)), 64)
        drawn = drawn[self.allows(drawn, outside)]
        while len(drawn) < 12 and (box := self._solve(inside, outside)) is not None:
            drawn = np.vstack([drawn, self._drawn(box, 8)])
        return drawn

    def exists(self, inside: Conditions, outside: Sequence[Conditions]) -> bool:
        if self.settings.problem.background:
            return super().exists(inside, outside)
        return self._solve(inside, outside) is not None

    def allows(self, levels: Levels, outside: Sequence[Conditions]) -> Flags:
        return avoids([*self.forbidden, *outside], levels)

    def around(self, start: Levels, drawn: Levels, outside: Sequence[Conditions]) -> Levels:
        kept = self.random.random(drawn.shape) < np.linspace(1, 0.2, len(drawn))[:, None]
        mixed = np.where(kept, start, drawn)
        return np.asarray(mixed[self.allows(mixed, outside)])

    def climb(self, start: Levels, score: Objective, outside: Sequence[Conditions]) -> Levels:
        """Make the best change to one setting, until none helps."""
        varying = self.settings.varying
        varying = [varying[at] for at in self.random.permutation(len(varying))[:CHANGED]]
        columns = np.array([s.index for s in varying for _ in range(min(s.size, FEW))], np.intp)
        while True:
            near = np.tile(start, (len(columns) + 1, 1))
            near[np.arange(1, len(near)), columns] = [
                level
                for s in varying
                for level in (
                    range(s.size) if s.size <= FEW else self.random.integers(s.size, size=FEW)
                )
            ]
            scores = np.where(self.allows(near, outside), score(near), -np.inf)
            if not scores.max() > scores[0] + 1e-4:
                return start
            start = near[scores.argmax()]

    def accepts(self, levels: Levels) -> bool:
        """If not, remember the settings that rule it out whatever the others are."""
        if self._may_be(levels):
            return True
        levels = levels.copy()
        for setting in self.settings.varying:
            level, levels[setting.index] = levels[setting.index], -1
            try:
                needed = self._may_be(levels)
            except InduceError:  # too many completions to try
                needed = True
            levels[setting.index] = level if needed else -1
        self.forbidden.append(self.settings.tightest(levels[None]))
        return False

    def _may_be(self, levels: Levels) -> bool:
        problem = self.settings.problem
        return not problem.background or possible(problem, self.settings.rows(levels[None]))[0]

    def _drawn(self, box: Box, count: int) -> Levels:
        sizes = self.settings.sizes
        drawn = self.random.integers(sizes, size=(count, len(sizes)), dtype=np.int32)
        for index, levels in box.items():
            if levels.bit_count() == 1:
                drawn[:, index] = bits.lowest(levels)
                continue
            left = np.flatnonzero(bits.unpack(levels, int(sizes[index])))
            drawn[:, index] = left[self.random.integers(len(left), size=count)]
        return drawn

    def _solve(self, inside: Conditions, outside: Sequence[Conditions]) -> Box | None:
        """Return a box within `inside` that no term touches, by backtracking."""
        budget = Budget(
            limits.CONSTRAINT_STEPS,
            LimitError(
                "the constraints on runs are too hard to solve",
                help="list the possible runs in a table, and name it with `--from`",
            ),
        )
        nogoods = [parts(term) for term in (*self.forbidden, *outside)]
        stack = [iter([(dict(parts(inside)), nogoods)])]
        while stack:
            if (node := next(stack[-1], None)) is None:
                stack.pop()
                continue
            box, nogoods = node
            budget.spend(len(nogoods))
            nogoods = [*_undecided(nogoods, box)]
            if not nogoods:
                return box
            units = [nogood[0] for nogood in nogoods if len(nogood) == 1]
            for index, levels in units:
                box = box | {index: box.get(index, self.settings[index].every) & ~levels}
            if all(box.values()):
                stack.append(iter([(box, nogoods)]) if units else self._branches(box, nogoods))
        return None

    def _branches(self, box: Box, nogoods: list[Nogood]) -> Iterator[tuple[Box, list[Nogood]]]:
        """Split a box by which condition of the shortest nogood is the first to fail."""
        shortest = min(nogoods, key=len)
        for at in self.random.permutation(len(shortest)).tolist():
            index, levels = shortest[at]
            left = box.get(index, self.settings[index].every)
            if left & ~levels:
                yield box | {index: left & ~levels}, nogoods
            box = box | {index: left & levels}


def _undecided(nogoods: list[Nogood], box: Box) -> Iterator[Nogood]:
    """Yield each nogood that touches a box, without the conditions that hold throughout it."""
    for nogood in nogoods:
        rest = []
        for index, levels in nogood:
            left = box.get(index, -1)
            if not left & levels:
                break
            if left & ~levels:
                rest.append((index, levels))
        else:
            yield rest
