"""Renders a report for the terminal: colour, indents and columns."""

import os
import sys
from collections.abc import Iterable, Iterator

from induce.documents.blocks import BLANK, Block, Indented, Lines, Paragraph, Span, Table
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
        plain = printable(f"`{text}`" if role == "code" else str(text))
        coloured = self.colour and plain and role in _CODES
        return f"\x1b[{_CODES[role]}m{plain}\x1b[0m" if coloured else plain

    def text(self, blocks: Iterable[Block]) -> str:
        return "\n".join(self.lines(blocks))

    def lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        """Yield each block's lines as soon as the block is there."""
        for block in blocks:
            match block:
                case Paragraph():
                    yield self._inline(block.spans)
                case Lines():
                    yield from (f"  {self._inline(line)}" for line in block.lines)
                case Table():
                    yield from self._table(block)
                case Indented():
                    yield from (f"  {line}" for line in self.lines(block.blocks))
                case _ if block is BLANK:
                    yield ""

    def _inline(self, spans: Iterable[Span]) -> str:
        return "".join(self(span.text, span.role) for span in spans)

    def _table(self, table: Table) -> Iterator[str]:
        rows = [table.header] * bool(table.header) + table.rows
        sizes = [[width(Style()._inline(cell)) for cell in row] for row in rows]
        widest = [max(column) for column in zip(*sizes, strict=True)]
        for row, row_sizes in zip(rows, sizes, strict=True):
            line = ""
            for at, cell in enumerate(row):
                text, room = self._inline(cell), " " * (widest[at] - row_sizes[at])
                line += f"  {room}{text}" if at in table.right else f"  {text}{room}"
            yield line.rstrip()
