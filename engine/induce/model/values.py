"""A value of any Python type, as the text that a file would hold for it.

A value is the same in every type: `True` in NumPy or in Python, a time in any unit or zone.
"""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
_NOT_AVAILABLE = ("none", "null", "na", "n/a", "<na>", "nd", "nan", "-nan", "+nan", "nat")
# What stands for a missing value among numbers, in lower case.
NO_NUMBER = frozenset({"", "?", *_NOT_AVAILABLE, *_SHEET_ERRORS})
# The words for false and for true.
FLAGS = (("false", "true"), ("0", "1"), ("no", "yes"), ("off", "on"), ("n", "y"), ("f", "t"))
LETTERS = frozenset("nyft")  # of those, the ones that are as often codes
CURRENCIES = "$€£¥₹"
AMOUNT = re.compile(rf"[-+(]?[{CURRENCIES}]? ?\d[\d.,' ]*[%{CURRENCIES})]?")  # `$1,200`, `5 %`
_POWERS = np.array([10**n for n in range(23)], np.float64)  # those that a float64 holds exactly
_PIECE = 2**14  # numbers at a time, so that they stay in the cache


def as_text(value: Any) -> str:
    """Spell a value. A missing one is empty, a duration is in seconds, and a time is in UTC."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, np.float32 | np.float16):
        value = float(str(value))
    if isinstance(value, float | np.floating):
        return "" if value != value else str(float(value) + 0).removesuffix(".0")
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, timedelta | np.timedelta64):
        second = timedelta(seconds=1) if isinstance(value, timedelta) else np.timedelta64(1, "s")
        return as_text(value / second)
    if isinstance(value, np.datetime64):
        return as_text(value.astype("datetime64[us]").item())
    value = getattr(value, "start_time", value)  # of a period in pandas
    if isinstance(value, datetime):
        value = value.astimezone(UTC) if value.tzinfo else value
        value = datetime.combine(value.date(), value.time())
        return str(value.date() if value.time() == time() else value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def as_decimals(values: NDArray[Any]) -> NDArray[np.float64]:
    """Widen floats to the decimals that they print as: 0.1 is meant, not 0.10000000149011612.

    That is `values.astype(str).astype(float)`, many times sooner.
    """
    wide = values.astype(np.float64)
    for start in range(0, len(values), _PIECE):
        narrow, piece = values[start : start + _PIECE], wide[start : start + _PIECE]
        size = np.abs(piece)
        usual = (size > 1e-13) & (size < 1e6) & (values.dtype == np.float32)
        rest = np.flatnonzero(~usual & (size > 0))
        exact = np.where(usual, piece, 1)
        exponents = np.floor(np.log10(np.abs(exact))).astype(np.intp)
        for digits in (9, 8, 7, 6):  # the fewest that give the same float are kept
            scale = _POWERS.take(digits - 1 - exponents)
            rounded = np.rint(exact * scale) / scale
            np.putmask(piece, usual & (rounded.astype(np.float32) == narrow), rounded)
        distinct, which = np.unique(narrow[rest], return_inverse=True)
        piece[rest] = distinct.astype(str).astype(np.float64)[which]
    return wide
