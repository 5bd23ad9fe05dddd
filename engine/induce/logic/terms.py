"""The one encoder and the one decoder of Prolog terms. Nothing else builds goal text.

| Python | Prolog |
| --- | --- |
| `str` | an atom |
| `int`, `float` | a number |
| `list` | a list |
| `tuple` `("f", a, b)` | the compound `f(a, b)` |
| `None` | a fresh variable |
| `PrologString` | a string |
"""

import math
import re
from itertools import takewhile
from typing import Any

Term = Any


class PrologString(str):
    """A Prolog string. Unlike an atom, it takes no room in Prolog's table of atoms."""


class Encoded(str):
    """The output of `encode`, kept so that a large term is encoded once."""


_SPECIAL = re.compile(r"""[\x00-\x1f\x7f-\x9f\\'"\ud800-\udfff]""")
_TOKEN = re.compile(
    r"""'(?:[^'\\]+|\\x[0-9A-Fa-f]+\\|\\[0-7]+\\|\\.)*+'\(?"""
    r"""|"(?:[^"\\]+|\\x[0-9A-Fa-f]+\\|\\[0-7]+\\|\\.)*+\""""
    r"""|\{\}\(?|[\[\])]|[^,\[\]()'"]+\(?"""
)
_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]+)\\|([0-7]+)\\|u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|(.))")
_CONTROLS = dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True))
_FLOATS = {"1.0Inf": math.inf, "-1.0Inf": -math.inf, "1.5NaN": math.nan}


def encode(term: Term) -> Encoded:
    """Write a term as Prolog text."""
    return Encoded(_encode(term))


def _encode(term: Term) -> str:
    if isinstance(term, str):
        if isinstance(term, Encoded):
            return term
        quote = '"' if isinstance(term, PrologString) else "'"
        return quote + (term if term.isalnum() else _SPECIAL.sub(_escape, term)) + quote
    if isinstance(term, tuple):
        return f"{_encode(term[0])}({','.join(map(_encode, term[1:]))})"
    if isinstance(term, list):
        words = [*takewhile(lambda item: type(item) is str, term)] if len(term) > 99 else []
        if words and not _SPECIAL.search("".join(words)):  # a large domain, in one go
            term = [Encoded("'" + "','".join(words) + "'"), *term[len(words) :]]
        return f"[{','.join(map(_encode, term))}]"
    if isinstance(term, float):
        if not math.isfinite(term):
            return "1.5NaN" if math.isnan(term) else "1.0Inf" if term > 0 else "-1.0Inf"
        digits, e, exponent = float.__repr__(term).partition("e")
        return (digits if "." in digits else f"{digits}.0") + e + exponent
    return "_" if term is None else f"{term:d}"


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return "\ufffd" if code >= 0xD800 else f"\\x{code:x}\\"


def decode(text: str) -> Term:
    """Read a term that `bridge.pl` wrote: quoted, without operators, with proper lists."""
    stack: list[list[Term]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "[":
            stack.append([])
        elif token in ("]", ")"):
            items = stack.pop()
            stack[-1].append(items if token == "]" else tuple(items))
        elif token[-1] == "(":
            stack.append([_atomic(token[:-1])])
        else:
            stack[-1].append(_atomic(token))
    return stack[0][0]


def _atomic(token: str) -> Term:
    first = token[0]
    if first in "'\"":
        text = _ESCAPE.sub(_unescape, token[1:-1])
        return PrologString(text) if first == '"' else text
    if "0" <= first <= "9" or (first == "-" and "0" <= token[1:2] <= "9"):
        return _FLOATS.get(token) or (float(token) if "." in token or "e" in token else int(token))
    return None if first == "_" else token


def _unescape(match: re.Match[str]) -> str:
    hexadecimal, octal, short, long, letter = match.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(octal, 8) if octal else int(hexadecimal or short or long, 16))
