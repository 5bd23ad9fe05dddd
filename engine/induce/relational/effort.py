"""The work of a search for clauses. A step is about a microsecond, on every machine the same."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from induce import limits

INFERENCES_A_STEP = 8
STEPS_A_QUERY = 250


class Stopped(Exception):
    """The search is out of time, or past the limit on work."""


class Enough(Exception):
    """A part of the search has had its share of the work."""


class Effort:
    """Counts steps, and stops the search at the limit on work or on time."""

    def __init__(self) -> None:
        self.spent = 0
        self.advance: Callable[[int], None] = lambda _: None
        self._limit = self._deadline = self._until = math.inf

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

    def allow(self, time_limit: float | None) -> None:
        """Begin a search, which stops at the limit on work or so many seconds from now."""
        self._limit = limits.CLAUSE_WORK
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit

    def spend(self, steps: int) -> None:
        self.spent += steps
        self.advance(steps)
        if self.spent > self._limit:
            raise Stopped("the limit on work")
        if time.monotonic() > self._deadline:
            raise Stopped("the time limit")
        if self.spent > self._until:
            raise Enough
