"""Counts work, so that a search ends at the same point on every machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from induce.errors import LimitError
from induce.progress import progress


class Budget:
    """The steps that a search may take, in one stage or several.

    Once they are spent it is `exhausted`. If it has a `refusal`, `spend` then raises that.
    """

    def __init__(self, steps: float = 0, refusal: LimitError | None = None) -> None:
        self.refusal = refusal
        self._advance: Callable[[int], None] = lambda _: None
        self._shown = 0
        self.allow(steps)

    @contextmanager
    def shown(self, title: str) -> Iterator[Self]:
        """Move a progress bar as the steps are spent."""
        self._shown = self._start = 0
        with progress(title, 100) as self._advance:
            yield self

    def allow(self, steps: float, until: int = 100) -> None:
        """Begin a stage that may take so many steps, and that moves the bar up to `until`%."""
        self.spent, self.allowed = 0, int(steps)
        self._start, self._end = min(self._shown, until), until

    def spend(self, steps: int) -> None:
        self.spent += steps
        share = min(1, self.spent / (self.allowed + 1))
        due = max(self._shown, self._start + int((self._end - self._start) * share))
        self._advance(due - self._shown)
        self._shown = due
        if self.refusal and self.exhausted:
            raise LimitError(*self.refusal.args)

    @property
    def exhausted(self) -> bool:
        return self.spent > self.allowed
