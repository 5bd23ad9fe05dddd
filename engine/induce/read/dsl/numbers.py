"""Columns of numbers: reading them at once, and remembering how they were spelled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from induce.errors import InduceError
from induce.model.attributes import NUMBER, Attribute


@dataclass(eq=False)
class Spellings:
    """How a file spells its numbers. Few are ever printed, so they are cut apart when asked for."""

    text: str  # a spelling for each of `numbers`, between commas
    numbers: NDArray[np.float64]
    earlier: Callable[[float], str | None] | None = None  # asked first

    @cached_property
    def _own(self) -> Callable[[float], str | None]:
        from induce.read.tables.numbers import Spelling

        return Spelling(self.numbers, self.text.split(","))

    def __call__(self, number: float) -> str | None:
        text = (self.earlier and self.earlier(number)) or self._own(number)
        return text if text and NUMBER.fullmatch(text) else None


def plain_numbers(attribute: Attribute, text: str) -> NDArray[np.float64] | None:
    """Read cells between commas, or return None unless each is `?` or a number of the domain."""
    if not text.isascii() or text.encode().translate(None, b"0123456789+-.eE?, \t"):
        return None
    if "?" in text and ("-?" in text or "+?" in text):
        return None
    try:
        numbers = np.array(text.replace("?", "nan").split(","), np.float64) + 0.0
        for end in (np.fmin.reduce(numbers), np.fmax.reduce(numbers)):
            attribute.encode(float(end))
    except (ValueError, InduceError):
        return None
    return None if attribute.whole and (numbers > np.floor(numbers)).any() else numbers
