"""Counts work, to end a search at the same point on every run and to move a progress bar."""

from collections.abc import Callable


class Effort:
    """Work is counted in steps of about one operation on a machine word."""

    def __init__(self, advance: Callable[[int], None]) -> None:
        self._advance, self._shown = advance, 0
        self._start = self._end = self._spent = 0
        self._allowed = 1

    def allow(self, steps: float, until: int) -> None:
        """Begin a stage that may take so many steps, and that moves the bar up to `until`."""
        self._start, self._end = self._end, until
        self._spent, self._allowed = 0, int(steps) + 1

    def spend(self, steps: int) -> None:
        self._spent += steps
        due = min(self._end, self._start + (self._end - self._start) * self._spent // self._allowed)
        self._advance(due - self._shown)
        self._shown = due

    @property
    def exhausted(self) -> bool:
        return self._spent >= self._allowed
