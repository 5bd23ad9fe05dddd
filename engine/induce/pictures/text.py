"""Users' text in a figure or a page: made safe, measured and wrapped."""

import re
from collections.abc import Iterable
from functools import cache

from induce.errors import printable, width
from induce.pictures import theme

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]+(?: [{_LETTERS}]+)*")
_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069\u2028\u2029\ufffe\uffff]")


def harmless(text: str) -> str:
    """Spell out the characters that change the direction of text, or that XML forbids."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], printable(text))


def isolated(text: str, before: str = "\u200e", after: str = "\u200e") -> str:
    """Isolate right-to-left words, or else `3 <= x <= 5` comes out with its parts mixed up."""
    return _RIGHT_TO_LEFT.sub(lambda match: before + match[0] + after, text)


def measure(text: str) -> float:
    """Return the width of a line in points."""
    return sum(map(_advance, text))


def wrap(text: str, room: float, most: int = 2, among: Iterable[str] = ()) -> list[str]:
    """Break text into at most `most` lines of `room` points. What is too long loses its middle.

    If another text `among` those given would then look the same, the places where they differ are
    kept, even if that takes more lines.
    """
    text = harmless(text)
    lines = _lines(text, room, most)
    if (fit := _fitting(last := lines[-1], room)) < len(last):
        head = len(text) - len(last) + min(fit, _fitting(last, room * 0.35))
        tail = len(text) - _fitting(last[::-1], room * 0.6)
        alike = [
            other
            for other in map(harmless, among)
            if other != text and other.startswith(text[:head]) and other.endswith(text[tail:])
        ]
        if alike:
            lines = _lines(_differences(text, alike, room), room, len(text))
        else:
            lines[-1] = f"{text[len(text) - len(last) : head]}…{text[tail:]}"
    return [*map(isolated, lines)]


def clip(text: str, room: float, among: Iterable[str] = ()) -> str:
    """Shorten text to one line of `room` points, or more if it takes that to tell it apart."""
    return "\n".join(wrap(text, room, 1, among))


def _lines(text: str, room: float, most: int) -> list[str]:
    """Break text at spaces, where it has any. The last of `most` lines takes all that is left."""
    lines: list[str] = []
    while (fit := max(1, _fitting(text, room))) < len(text) and len(lines) < most - 1:
        space = text.rfind(" ", fit // 2, fit + 1)
        cut = space if space > 0 else fit
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return [*lines, text]


def _differences(text: str, others: Iterable[str], room: float) -> str:
    """Cut text down to its ends and the places where it first differs from each of the others."""
    reach = max(4, _fitting(text, room) // 5)
    kept = {*range(2 * reach), *range(len(text) - reach, len(text))}
    for other in others:
        at = next((at for at, c in enumerate(text) if other[at : at + 1] != c), len(text))
        kept.update(range(at - reach // 2, at + reach))
    return "".join(c if at in kept else "…" * (at - 1 in kept) for at, c in enumerate(text))


def _fitting(text: str, room: float) -> int:
    for count, character in enumerate(text):
        room -= _advance(character)
        if room < 0:
            return count
    return len(text)


@cache
def _advance(character: str) -> float:
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.textpath import text_to_path

    font = FontProperties(family=[theme.FONT], size=theme.SIZE)
    if not get_font(findfont(font)).get_char_index(ord(character)):  # another font will draw it
        return theme.SIZE * 1.1 * min(1, width(character))
    between, without = (
        text_to_path.get_text_width_height_descent(text, font, False)[0]
        for text in (f"|{character}|", "||")
    )
    return float(between - without)
