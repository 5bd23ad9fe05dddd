"""Standard SQL as text: names, values and conditions that are safe with any input."""

import math
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from induce.errors import InduceError

_LINE = 88
_RUN = 100  # parts in one bracket, since SQLite limits the depth of an expression


class Junction(NamedTuple):
    every: bool  # AND, or else OR
    parts: tuple["Sql", ...]


Sql = str | Junction
TRUE, FALSE = Junction(True, ()), Junction(False, ())


def joined(every: bool, parts: Sequence[Sql]) -> Sql:
    """Join conditions with AND or with OR, and simplify."""
    flat: dict[Sql, None] = {}
    for part in parts:
        if isinstance(part, Junction) and part.every == every:
            flat |= dict.fromkeys(part.parts)
        elif part in (TRUE, FALSE):
            return part
        else:
            flat[part] = None
    return next(iter(flat)) if len(flat) == 1 else Junction(every, tuple(flat))


def among(operand: str, values: Sequence[str], truth: bool) -> Sql:
    """Write that an operand is one of some values or, unless `truth`, none of them."""
    if len(values) > 1:
        return f"{operand} {'IN' if truth else 'NOT IN'} ({', '.join(values)})"
    if values:
        return f"{operand} {'=' if truth else '<>'} {values[0]}"
    return FALSE if truth else TRUE


def written(condition: Sql, depth: int = 2) -> str:
    if isinstance(condition, str):
        return condition
    every, parts = condition
    if not parts:
        return "1 = 1" if every else "1 = 0"
    while len(parts) > _RUN:
        parts = tuple(Junction(every, parts[i : i + _RUN]) for i in range(0, len(parts), _RUN))
    texts = [p if isinstance(p, str) else f"({written(p, depth + 1)})" for p in parts]
    space = " " if sum(map(len, texts)) + 5 * len(texts) < _LINE else "\n" + "  " * depth
    return f"{space}{'AND' if every else 'OR'} ".join(texts)


def name(spelling: str) -> str:
    return _quoted(spelling, '"')


def text(value: str) -> str:
    return _quoted(value, "'")


def _quoted(content: str, quote: str) -> str:
    if "\0" in content:
        raise InduceError(f"`{content}` holds a NUL character, which SQL text cannot")
    return quote + content.replace(quote, quote * 2) + quote


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """Write a number so that it is read back exactly. SQLite misreads some decimals by one bit."""
    if value == int(value) and abs(value) < 2**53:
        return str(int(value))
    with closing(sqlite3.connect(":memory:")) as database:
        for digits in (repr(value), f"{value:.16e}"):
            if database.execute(f"SELECT {digits}").fetchone()[0] == value:
                return digits
    fraction, exponent = math.frexp(value)
    steps, rest = divmod(abs(exponent - 53), 52)
    factors = [f"CAST({int(fraction * 2**53)} AS DOUBLE PRECISION)", 2**rest, *[2**52] * steps]
    return f"({(' * ' if exponent > 53 else ' / ').join(map(str, factors))})"
