"""Users' text in a figure or a page: made safe, measured and wrapped."""

import re
from functools import cache

from induce.errors import printable, width
from induce.pictures import theme

_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]+(?: [{_LETTERS}]+)*")
_STEERING = re.compile("[\u202a-\u202e\u2066-\u2069\u2028\u2029\ufffe\uffff]")


def harmless(text: str) -> str:
    """Spell out the characters that could steer the display, or that XML forbids."""
    return _STEERING.sub(lambda match: ascii(match[0])[1:-1], printable(text))


def fenced(text: str, before: str = "\u200e", after: str = "\u200e") -> str:
    """Fence right-to-left words off, or else `3 <= x <= 5` comes out with its parts mixed up."""
    return _RIGHT_TO_LEFT.sub(lambda match: before + match[0] + after, text)


def measure(text: str) -> float:
    """Return the width of a line in points."""
    return sum(map(_advance, text))


def wrap(text: str, room: float, most: int = 2) -> list[str]:
    """Break text into at most `most` lines of `room` points. What is too long loses its middle,
    since long names tend to differ at their ends."""
    text, lines = harmless(text), list[str]()
    while (fit := _fitting(text, room)) < len(text) and len(lines) < most - 1:
        space = text.rfind(" ", fit // 2, fit + 1)
        cut = space if space > 0 else fit
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    if fit < len(text):
        head, tail = _fitting(text, room * 0.35), _fitting(text[::-1], room * 0.6)
        text = f"{text[:head]}…{text[len(text) - tail :]}"
    return [*map(fenced, [*lines, text])]


def clip(text: str, room: float) -> str:
    """Shorten text to one line of `room` points."""
    return wrap(text, room, 1)[0]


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
