"""What a report is made of. Blocks hold users' text as it is; the renderers make it safe."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol


@dataclass(frozen=True)
class Span:
    """Text with a role: `title`, `faint`, `positive`, `negative`, `doubt`, `rule` or `code`."""

    text: str
    role: str = ""
    part: str = ""  # the text of the result's part that it stands for, if that is not its own


Text = str | Span | Sequence[str | Span]


def spans(text: Text, role: str = "") -> tuple[Span, ...]:
    """Return the pieces of some text. Those without a role of their own get `role`."""
    pieces = [text] if isinstance(text, str | Span) else text
    return tuple(Span(piece, role) if isinstance(piece, str) else piece for piece in pieces)


class Block:
    """By itself, a gap between other blocks. `kind` tells the renderers which block it is."""

    kind: ClassVar[str] = "blank"


BLANK = Block()


class Paragraph(Block):
    kind = "paragraph"

    def __init__(self, *text: str | Span, role: str = "") -> None:
        self.spans = spans(text, role)


class Heading(Paragraph):
    kind = "heading"

    def __init__(self, *text: str | Span, role: str = "title") -> None:
        super().__init__(*text, role=role)


class Lines(Block):
    """Hypotheses, clauses or commands, one to a line."""

    kind = "lines"

    def __init__(self, lines: Iterable[Text], role: str = "") -> None:
        self.lines = [spans(line, role) for line in lines]


class Table(Block):
    """Rows of cells. The columns at the positions in `right` hold numbers."""

    kind = "table"

    def __init__(
        self, rows: Iterable[Iterable[Text]], header: Iterable[str] = (), right: Iterable[int] = ()
    ) -> None:
        self.rows = [[spans(cell) for cell in row] for row in rows]
        self.header, self.right = [spans(name, "faint") for name in header], frozenset(right)


class Indented(Block):
    """A report within a report."""

    kind = "indented"

    def __init__(self, blocks: Iterable[Block]) -> None:
        self.blocks = [block for block in blocks if block is not BLANK]


class Drawing(Protocol):
    caption: str

    def svg(self) -> str: ...


class Figure(Block):
    """A picture, which only a page shows."""

    kind = "figure"

    def __init__(self, picture: Drawing) -> None:
        self.picture = picture


Document = Iterator[Block]


def message(text: str, role: str = "") -> Paragraph:
    """Return the text of an error or a notice, with the `names` in it as code.

    If a name holds a backtick itself, there is no telling where it ends, so the text stays plain.
    """
    pieces = re.split(r"(?<![\w`])`([^`]+)`(?![\w`])", text)
    if any("`" in piece for piece in pieces):
        return Paragraph(text, role=role)
    return Paragraph(*(Span(piece, "code" if at % 2 else role) for at, piece in enumerate(pieces)))
