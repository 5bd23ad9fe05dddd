"""Ctrl-C and its kin while runs go on."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """Runs have sessions of their own, so they would outlive an induce that just died."""

    def stop(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    with _handling((signal.SIGTERM, signal.SIGHUP), stop):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put Ctrl-C and its kin off until the block has ended."""
    caught: list[int] = []
    with _handling((signal.SIGINT, signal.SIGTERM, signal.SIGHUP), lambda n, _: caught.append(n)):
        yield
    for number in caught[:1]:
        signal.raise_signal(number)


@contextmanager
def _handling(numbers: Sequence[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    """Handle signals for a while, except those that are ignored, as under `nohup`."""
    main = threading.current_thread() is threading.main_thread()
    wanted = [n for n in numbers if main and signal.getsignal(n) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in wanted}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
