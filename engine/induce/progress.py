"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.7


@contextmanager
def progress(
    title: str | Callable[[], str], total: int | None = None
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each amount of work done. Only a terminal shows the bar.

    A title that changes is given as a function. With no total, it takes the count's place.
    """
    due, done, bar = time.monotonic() + _QUIET_SECONDS, 0, None

    def advance(amount: int) -> None:
        nonlocal done, bar
        done += amount
        if bar is not None:
            if bar.update(amount) and callable(title):
                bar.set_description_str(title())
        elif time.monotonic() > due and sys.stderr.isatty():
            from tqdm import tqdm

            bar = tqdm(
                desc=title() if callable(title) else title,
                total=total,
                initial=done,
                leave=False,
                unit="",
                bar_format="{desc} [{elapsed}]" if callable(title) and total is None else None,
            )

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()


def tracked(title: str, items: Collection[T]) -> Iterator[T]:
    """Yield some items, each as one step of a progress bar."""
    with progress(title, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
