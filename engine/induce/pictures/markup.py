"""HTML in which text stays text, and the text reports set as HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from induce.documents.style import Style
from induce.pictures.text import fenced, harmless

_OPEN, _THEN, _CLOSE, _CELL = "\x02", "\x1e", "\x03", "\x1f"  # `printable` lets none of these by
_SPAN = re.compile(f"{_OPEN}(\\w*){_THEN}([^{_CLOSE}]*){_CLOSE}")
_NUMBER = re.compile(r" *[\d,]+")


class Html(str):
    """Finished markup. Any other string is escaped when it goes into a `tag`."""


def tag(name: str, /, *children: str | Iterable[str], **attributes: object) -> Html:
    """Write an element. In an attribute's name `_` stands for `-`, and `kind` for `class`."""
    opening = name + "".join(
        f' {"class" if key == "kind" else key.replace("_", "-")}="{escape(harmless(str(value)))}"'
        for key, value in attributes.items()
        if value is not False and value != ""
    )
    void = name in ("img", "input", "meta")
    return Html(f"<{opening}>" if void else f"<{opening}>{joined(*children)}</{name}>")


def joined(*children: str | Iterable[str]) -> Html:
    parts = (part for child in children for part in ([child] if isinstance(child, str) else child))
    return Html("".join(part if isinstance(part, Html) else _text(part) for part in parts))


def _text(text: str) -> str:
    return fenced(escape(harmless(text)), "<bdi>", "</bdi>")


def table(rows: Iterable[Html]) -> Html:
    """Wrap rows in a table that scrolls sideways on a narrow screen."""
    return tag("div", tag("table", rows), kind="scroll")


class Marking(Style):
    """A style that leaves marks in the lines of `induce.documents`, for `prose` to read."""

    def __call__(self, text: object, role: str = "") -> str:
        plain = Style()(text)
        indent = "  " * plain.startswith("  ")  # which `prose` has to see
        return f"{indent}{_OPEN}{role}{_THEN}{plain[len(indent) :]}{_CLOSE}" if role else plain

    def table(self, rows: Sequence[Sequence[str | tuple[str, str]]]) -> list[str]:
        return [
            "".join(_CELL + (self(c) if isinstance(c, str) else self(*c)) for c in row)
            for row in rows
        ]


MARKING = Marking()


def prose(lines: Iterable[str]) -> Html:
    """Set a text report: titles become headings, columns a table, and indented lines a list."""
    blocks = []
    for kind, group in groupby(lines, _kind):
        if kind == "table":
            blocks.append(table(_rows([line.split(_CELL)[1:] for line in group])))
        elif kind == "list":
            blocks.append(_indented([line[2:] for line in group]))
        elif kind:
            blocks += [tag(kind, inline(line)) for line in group]
    return joined(blocks)


def inline(line: str) -> Html:
    """Set one line, with a span for each role."""
    first, *rest = _SPAN.split(line)
    spans = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return joined(
        first, (joined(tag("span", text, kind=role), after) for role, text, after in spans)
    )


def message(text: str) -> Html:
    """Set one of induce's own messages, with `names` as code."""
    parts = re.split("`([^`]*)`", text)
    return joined(tag("code", part) if at % 2 else part for at, part in enumerate(parts))


def _indented(lines: list[str]) -> Html:
    if lines[0].startswith(f"{_OPEN}title"):
        return tag("div", prose(lines), kind="part")  # a report within the report
    return tag("ul", (tag("li", inline(line)) for line in lines), kind="lines")


def _kind(line: str) -> str:
    if _CELL in line or line.startswith("  ") or not line:
        return "table" if _CELL in line else "list" if line else ""
    whole = _SPAN.fullmatch(line)
    return "h3" if whole and whole[1] == "title" else "p"


def _rows(rows: list[list[str]]) -> Iterator[Html]:
    # A first row that is faint throughout names the columns.
    headed = len(rows) > 1 and all(cell.startswith(f"{_OPEN}faint{_THEN}") for cell in rows[0])
    numeric = [all(map(_NUMBER.fullmatch, column)) for column in zip(*rows[headed:], strict=False)]
    for at, row in enumerate(rows):
        name = "th" if headed and not at else "td"
        cells = zip(row, numeric, strict=False)
        yield tag("tr", (tag(name, inline(cell), kind="number" * right) for cell, right in cells))
