"""Colour, columns and counts for the terminal."""

import os
import sys
from collections.abc import Sequence

from induce.errors import printable, width

_CODES = {
    "title": "1",
    "faint": "2",
    "negative": "31",
    "positive": "32",
    "doubt": "33",
    "rule": "36",
}


class Style:
    """Call it with a text and its role. It also makes users' text harmless to a terminal."""

    def __init__(self, colour: bool = False) -> None:
        self.colour = colour

    @classmethod
    def of_output(cls) -> "Style":
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(wanted and sys.stdout.isatty())

    def __call__(self, text: object, role: str = "") -> str:
        plain = printable(str(text))
        return f"\x1b[{_CODES[role]}m{plain}\x1b[0m" if self.colour and role in _CODES else plain

    def table(self, rows: Sequence[Sequence[str | tuple[str, str]]]) -> list[str]:
        """Align and indent rows of cells, each a text or a text with its role."""
        cells = [[(c, "") if isinstance(c, str) else c for c in row] for row in rows]
        sizes = [[width(printable(text)) for text, _ in row] for row in cells]
        widest = [max(column) for column in zip(*sizes, strict=True)]
        return [
            "".join(
                f"  {self(*cell)}{' ' * (most - size)}"
                for cell, size, most in zip(row, row_sizes, widest, strict=True)
            ).rstrip()
            for row, row_sizes in zip(cells, sizes, strict=True)
        ]


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
