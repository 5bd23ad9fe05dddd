"""The columns of attributes whose values stand on a line, as SQL compares them."""

import re
from collections.abc import Callable

from induce.export import sql_text as sql
from induce.export.sql_text import Sql
from induce.model.attributes import Attribute
from induce.model.kinds import Date, Version

_MIDNIGHT = "0000-00-00 00:00:00.000000"
# Where the month, day, hour, minute and second start, and the least and greatest of each.
_FIELDS = ((6, "01", "12"), (9, "01", "31"), (12, "00", "23"), (15, "00", "59"), (18, "00", "59"))


class Line:
    """A column of numbers. `operand` is what to compare with the `literal` of a cell."""

    def __init__(self, attribute: Attribute, column: str) -> None:
        self.attribute, self.name = attribute, sql.name(column)
        self.operand = f"{self.name} + 0"

    def literal(self, cell: float) -> str:
        return sql.number(cell)

    def invalid(self, whole: bool) -> Sql:
        """Test for a cell that is no value. With `whole`, a fraction is none."""
        name, low, high = self.name, self.attribute.low, self.attribute.high
        parts = [f"{name} <> CAST({name} AS DOUBLE PRECISION)"]
        if low is not None and high is not None:
            parts.append(f"{self.operand} NOT BETWEEN {sql.number(low)} AND {sql.number(high)}")
        parts += [f"{self.operand} <> CAST({name} AS BIGINT)"] * whole
        return sql.joined(False, parts)


class _Versions(Line):
    """SQL cannot order versions, so each known one is given its rank. Any other is invalid."""

    def __init__(self, attribute: Version, column: str) -> None:
        super().__init__(attribute, column)
        ranks = (f"WHEN {sql.text(text)} THEN {i}" for i, text in enumerate(attribute.known))
        self.operand = f"CASE CAST({self.name} AS VARCHAR) {' '.join(ranks)} END"
        decimals = filter(re.compile(r"\d+\.[1-9]\d?").fullmatch, attribute.known)
        self._doubtful = [t for t in decimals if t.endswith(".1") or f"{t}0" in attribute.known]
        if not attribute.known:
            self.operand = "CAST(NULL AS BIGINT)"

    def invalid(self, whole: bool) -> Sql:
        tests = [sql.joined(True, [f"{self.name} IS NOT NULL", f"{self.operand} IS NULL"])]
        for text in self._doubtful:  # only a column of numbers finds 3.1 equal to 3.10
            as_text = f"CAST({self.name} AS VARCHAR) = '{text}'"
            tests.append(sql.joined(True, [as_text, f"{self.name} = '{text}0'"]))
        return sql.joined(False, tests)


class _Dates(Line):
    """Dates and times compare as ISO text, padded to one length. Other forms are invalid."""

    def __init__(self, attribute: Date, column: str) -> None:
        super().__init__(attribute, column)
        self._text = text = f"REPLACE(CAST({self.name} AS VARCHAR), 'T', ' ')"
        self.operand = f"{text} || SUBSTR('{_MIDNIGHT}', LENGTH({text}) + 1)"

    def literal(self, cell: float) -> str:
        text = self.attribute.argument(cell)
        return sql.text(text + _MIDNIGHT[len(text) :])

    def invalid(self, whole: bool) -> Sql:
        def part(start: int, length: int = 2) -> str:
            return f"SUBSTR({self.operand}, {start}, {length})"

        leap = sql.among(part(3), [f"'{year:02}'" for year in range(0, 100, 4)], truth=False)
        never = [f"'{day}'" for day in ("02-30", "02-31", "04-31", "06-31", "09-31", "11-31")]
        tests: list[Sql] = [
            f"{self.operand} NOT LIKE '{_MIDNIGHT.replace('0', '_')}'",
            f"LENGTH({self._text}) NOT IN (10, 16, 19, 21, 22, 23, 24, 25, 26)",
            f"LTRIM({part(1, 10)}, '0123456789-') <> ''",
            f"LTRIM(SUBSTR({self._text}, 11), '0123456789 :.') <> ''",
            *(f"{part(at)} NOT BETWEEN '{low}' AND '{high}'" for at, low, high in _FIELDS),
            sql.among(part(6, 5), never, truth=True),
            sql.joined(True, [f"{part(6, 5)} = '02-29'", leap]),
        ]
        return sql.joined(False, tests)


# By kind, the lines whose values are not written as numbers.
LINES: dict[str, Callable[..., Line]] = {"version": _Versions, "date": _Dates}
