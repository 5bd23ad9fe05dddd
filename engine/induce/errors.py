"""The errors that users see: what is wrong, where, and what to try."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_WIDEST_LINE = 120


class Place(NamedTuple):
    """A span of one line of a file. Lines and columns count from 1; column 0 is the whole line."""

    file: str
    line: int
    column: int = 0
    length: int = 1
    source: str = ""  # the text of the line


class InduceError(Exception):
    """Bad input or usage. `note` stands beside the carets and `help` suggests a fix."""

    exit_status = 2

    def __init__(
        self, message: str, place: Place | None = None, note: str = "", help: str = ""
    ) -> None:
        super().__init__(message, place, note, help)
        self.message, self.place, self.note, self.help = message, place, note, help

    def at(self, place: Place) -> "InduceError":
        """Return the same error with a place."""
        return type(self)(self.message, place, self.note, self.help)

    def __str__(self) -> str:
        margin = " " * len(str(self.place.line) if self.place else "0")
        lines = [f"error: {self.message}"]
        if self.place:
            file, line, column, _, _ = self.place
            lines.append(f"{margin}--> {file}:{line}" + (f":{column}" if column else ""))
        if self.place and self.place.source:
            source, carets = _underlined(self.place)
            lines += [f"{margin} |", f"{self.place.line} | {source}"]
            lines.append(f"{margin} | {carets} {self.note}".rstrip())
        elif self.note:
            lines.append(f"{margin} = note: {self.note}")
        if self.help:
            lines.append(f"{margin} = help: {self.help}")
        return "\n".join(map(printable, lines))


class LimitError(InduceError):
    """The input, or the work it needs, is past a stated limit."""

    exit_status = 3


class InternalError(RuntimeError):
    """Two parts of induce disagree, or one of its own rules failed: never the user's doing."""

    exit_status = 70


class SeveralErrors(InduceError):
    """Independent mistakes in one input, reported together."""

    def __init__(self, errors: Sequence[InduceError]) -> None:
        super().__init__(errors[0].message, errors[0].place, errors[0].note, errors[0].help)
        self.errors = tuple(errors)
        self.args = (self.errors,)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.errors))


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def width(text: str) -> int:
    """Return the number of terminal cells that `text` fills."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.category(c) in ("Mn", "Me", "Cf") for c in text)


def one_of(names: Iterable[str], most: int = 8) -> str:
    """Write names as "`a`, `b` or `c`"."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1:,} more"]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Suggest the known name closest to `word`, or return "" if none is close."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    close = get_close_matches(word.casefold()[:100], spellings, n=1)
    return f"did you mean `{spellings[close[0]]}`?" if close else ""


def _underlined(place: Place) -> tuple[str, str]:
    source = place.source.replace("\t", " ")
    start = place.column - 1 if place.column else len(source) - len(source.lstrip())
    end = start + place.length if place.column else len(source.rstrip())
    before, span, after = source[:start], source[start:end][:_WIDEST_LINE], source[end:]
    if len(source) > _WIDEST_LINE:
        before = "…" + before[-40:] if len(before) > 40 else before
        after = after[:40] + "…" if len(after) > 40 else after
    carets = " " * width(printable(before)) + "^" * max(1, width(printable(span)))
    return before + span + after, carets
