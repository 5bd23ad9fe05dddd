"""Dates, with or without a time of day. A cell is the number of days since 1970, in UTC."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from induce.errors import InduceError
from induce.model.attributes import Attribute
from induce.model.kinds.textual import Textual
from induce.model.values import as_text

_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_LAST = (datetime(9999, 12, 31, 23, 59, 59) - _EPOCH) / _DAY
_FIRST = (datetime.min - _EPOCH) / _DAY
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_IN_DIGITS = re.compile(r"(\d\d?)(?:/(\d\d?)/\d\d|-(\d\d?)-\d\d|\.(\d\d?)\.(?:19|20)\d\d)")
_SHAPE = re.compile(
    rf"(\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?(/\d\d?/(\d\d)?|-\d\d?-\d\d|\.\d\d?\.(19|20))\d\d"
    rf"|([a-z]{{3,9}},? )?(\d\d?[- ]{_MONTH}[- ](\d\d)?|{_MONTH} \d\d?,? \d\d)\d\d)"
    r"((T|,? +)\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(Z|UTC|GMT|[-+]\d\d(:?\d\d)?))?)?",
    re.I | re.ASCII,
)


@dataclass(frozen=True)
class Date(Textual):
    day_first: bool | None = None  # in `01/02/2026`; None if nothing has told

    kind = "date"
    dense = True
    __hash__ = Attribute.__hash__

    @classmethod
    def suits(cls, name: str, texts: Collection[str]) -> bool:
        return all(map(_SHAPE.fullmatch, texts))

    def having(self, texts: Collection[str]) -> Attribute:
        """A day past the twelfth shows whether the day comes first."""
        pairs = [pair for pair in map(_leading, texts) if pair]
        orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
        if self.day_first is not None or len(orders) != 1:
            return self
        return replace(self, day_first=orders.pop())

    def text(self, cell: float) -> str:
        return as_text(_EPOCH + min(max(cell, _FIRST), _LAST) * _DAY)

    def nameable(self, end: float, upper: bool, is_open: bool) -> float:
        return self._read(self.text(end))

    def cut_below(self, cell: float) -> float | None:
        return math.nextafter(cell, -math.inf)

    def _read(self, text: str) -> float:
        moment = self._moment(text) if _SHAPE.fullmatch(text) else None
        if moment is None:
            raise self._refusal(text, "expected a date, such as 2026-06-01 or 2026-06-01 14:30")
        return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)) / _DAY

    def _moment(self, text: str) -> datetime | None:
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        from dateutil import parser

        pair, day_first = _leading(text), self.day_first
        if pair and day_first is None and "." in text[:3]:
            day_first = True
        if pair and day_first is None and pair[0] != pair[1] and max(pair) <= 12:
            raise InduceError(
                f"cannot tell the day from the month in `{text}`, a value of `{self.name}`",
                help="write dates as 2026-06-01; for a table, `--dates day-first` or"
                " `--dates month-first` also says which, and `--nominal` reads them as words",
            )
        if pair and day_first is not None and pair[day_first] > 12:
            order = "day" if day_first else "month"
            raise self._refusal(text, f"its dates have the {order} first")
        with suppress(ValueError, OverflowError):
            moment: datetime = parser.parse(text, dayfirst=bool(pair and day_first))
            if not pair or {moment.day, moment.month} == {*pair}:
                return moment
        return None


def _leading(text: str) -> tuple[int, int] | None:
    """Return the two numbers before the year, in a date that is all digits and ends in the year."""
    found = _IN_DIGITS.match(text)
    return found and (int(found[1]), int(found[2] or found[3] or found[4]))
