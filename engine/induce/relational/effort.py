"""The work of a search for clauses. A step is about a microsecond, on every machine the same."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from induce import limits
from induce.budget import Budget

INFERENCES_A_STEP = 8
STEPS_A_QUERY = 250


class Stopped(Exception):
    """The search is out of time, or past the limit on work."""


class Enough(Exception):
    """A part of the search has had its share of the work."""


class Effort(Budget):
    """The budget of a search for clauses, which also stops it at a time limit."""

    def __init__(self) -> None:
        super().__init__(limits.CLAUSE_WORK)
        self.advance: Callable[[int], None] = lambda _: None
        self._begun, self._deadline, self._until = False, math.inf, math.inf

    @property
    def left(self) -> float:
        return self._until - self.spent

    @contextmanager
    def share(self, steps: float) -> Iterator[None]:
        """Leave a block, with no error, once it has taken so many steps."""
        self._until = self.spent + steps
        try:
            yield
        except Enough:
            pass
        finally:
            self._until = math.inf

    def begin(self, time_limit: float | None) -> None:
        """Begin a search, which stops at the limit on work or so many seconds from now."""
        self._begun = True
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit

    def spend(self, steps: int) -> None:
        self.spent += steps  # the bar counts steps, and shows no share of them
        self.advance(steps)
        if self._begun and self.exhausted:
            raise Stopped("the limit on work")
        if time.monotonic() > self._deadline:
            raise Stopped("the time limit")
        if self.spent > self._until:
            raise Enough
