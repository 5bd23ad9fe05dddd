"""Libraries that are installed only on request."""

from collections.abc import Iterator
from contextlib import contextmanager

from induce.errors import InduceError


class MissingExtra(InduceError, ImportError):
    """An optional library is not installed."""


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Around an import: say which extra of the package brings the library."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"{purpose} needs the library `{(error.name or extra).partition('.')[0]}`",
            help=f"in a clone of induce, run `pip install '.[{extra}]'`",
        ) from None
