"""Columns of numbers: reading them at once, and remembering how they were spelled."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from induce.errors import InduceError
from induce.model.attributes import NUMBER, Attribute


class Spelling:
    """How a file spells its numbers. Few are ever printed, so they are looked up when asked for.

    `text` has the spellings of `numbers`, between commas. Those of `earlier` come first.
    """

    def __init__(
        self, text: str, numbers: ArrayLike, earlier: Callable[[float], str | None] | None = None
    ) -> None:
        self.text, self.numbers, self.earlier = text, np.asarray(numbers), earlier

    @cached_property
    def _shortest(self) -> dict[float, str]:
        pairs = zip(self.numbers.tolist(), map(str.strip, self.text.split(",")), strict=False)
        shortest: dict[float, str] = {}
        for number, text in pairs:
            known = shortest.setdefault(number, text)
            if known is not text and (len(text), text) < (len(known), known):
                shortest[number] = text
        return shortest

    def __call__(self, number: float) -> str | None:
        text = self._shortest.get(number, "")
        return (self.earlier and self.earlier(number)) or (text if NUMBER.fullmatch(text) else None)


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
    return None if attribute.kind == "integer" and (numbers > np.floor(numbers)).any() else numbers
