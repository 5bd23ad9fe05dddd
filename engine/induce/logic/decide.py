"""Asks Prolog whether a condition holds: once for all rows that agree on what it reads."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.errors import InduceError, did_you_mean, one_of
from induce.logic.background import Background, background_of
from induce.logic.terms import Encoded, Term, encode
from induce.model.attributes import NUMBER, UNKNOWN, UNSEEN, Attribute, Column
from induce.model.explanations import Step
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

_FILE = "background_conditions"
_BATCH_CELLS = 40_000
Truths = NDArray[np.int8]


def decide(problem: Problem, condition: str, rows: Rows, noun: str = "") -> Truths:
    """Return 1, 0 or -1 (unknown) for each object of each row, as objects by rows."""
    count = problem.language.count
    if not len(rows):
        return np.zeros((count, 0), np.int8)
    reading = Reading(problem, condition)
    width = len(rows.columns) // count
    columns = [np.concatenate(rows.columns[i::width]) for i in reading.columns]
    first, kind = Rows((*columns, np.zeros(len(rows) * count, np.int8))).distinct()
    order = np.argsort(first)  # so that an error names the first row that it happens on
    first = first[order]

    def about(case: int) -> str:
        row = int(first[case]) % len(rows)
        given = Rows(tuple(c for i, c in enumerate(rows.columns) if i % width < len(problem.given)))
        return f"{noun} {row + 1}" if noun else f"`{instance_text(problem, given, row)}`"

    truths = np.empty(len(first), np.int8)
    truths[order] = reading.truths([column[first] for column in columns], len(first), about)
    return truths[kind].reshape(count, -1)


def prove(problem: Problem, condition: str, row: Rows) -> tuple[Step, ...]:
    """Return the proof that a condition holds of a row."""
    if decide(problem, condition, row)[0, 0] != 1:
        return ()
    reading = Reading(problem, condition)
    pairs = [(problem.given[i], row.columns[i]) for i in reading.columns]
    gaps = [a.name for a, column in pairs if _gaps(a, column)[0]]
    known = [("=", a.name, _value(a, c.item(0))) for a, c in pairs if a.name not in gaps]
    try:
        step = None if gaps and reading.whole else reading.background.proof((condition, known))
    except InduceError:  # the proof depends on how the gaps are filled
        if not gaps:
            raise
        step = None
    return (step or Step(f"{condition}(X), however {' and '.join(gaps)} may be filled in"),)


class Reading:
    """A condition, with the attributes that it reads and the ways to fill their gaps."""

    def __init__(self, problem: Problem, condition: str) -> None:
        self.background: Background = background_of(problem)
        self.condition = condition
        _, names, self._words = self.background.reads(condition)
        self.columns = [
            i for i, a in enumerate(problem.given) if isinstance(names, str) or a.name in names
        ]
        self.attributes = [problem.given[i] for i in self.columns]
        # A rule that takes the list apart itself must find no gap in it.
        self.whole = [a.name for a in self.attributes] if names == "list" else []

    def completions(self, attribute: Attribute, unseen: bool = False) -> Term:
        """List the values that an unknown, or an unseen value, may be; or return "many"."""
        if attribute.numeric:
            low, high = attribute.low, attribute.high
            if attribute.kind == "real" or low is None or high is None:
                return "many"
            return (
                list(range(int(low), int(high) + 1)) if high - low < limits.COMPLETIONS else "many"
            )
        values = [] if unseen else list(attribute.values)
        if attribute.open:
            if self._words == "all":
                return "many"
            others = [word for word in self._words if word not in attribute.codes]
            # Two unseen values may be the same or differ.
            open_names = [a.name for a in self.attributes if a.open]
            values += [*others, UNSEEN, *([f"{UNSEEN} {attribute.name}"] * (len(open_names) > 1))]
            values += [
                value
                for other in self.attributes
                if other is not attribute
                for value in other.values[: limits.COMPLETIONS + 1]
                if value not in attribute.codes
            ]
        return list(dict.fromkeys(values)) if len(values) <= limits.COMPLETIONS else "many"

    def truths(self, columns: list[Column], count: int, about: Callable[[int], str]) -> Truths:
        """Decide rows, given as a column for each attribute that is read."""
        pairs = list(zip(self.attributes, columns, strict=True))
        gaps = np.array([_gaps(a, column) for a, column in pairs], np.bool_).reshape(-1, count)
        table: list[Term] = []

        def whole(rows: Indices) -> tuple[Term, ...]:
            lists = [("-", a.name, _listed(a, column[rows])) for a, column in pairs]
            return ("decide", self.condition, lists, len(rows))

        def case(row: int) -> Term:
            known, missing = [], []
            for i, (a, column) in enumerate(pairs):
                if gaps[i, row]:
                    missing.append(2 * i + int(column[row] >= 0))
                else:
                    known.append(("=", a.name, _value(a, column.item(row))))
            return ("case", known, missing)

        def partial(rows: Indices) -> tuple[Term, ...]:
            for a in self.attributes[len(table) // 2 :]:
                table.extend(encode(("-", a.name, self.completions(a, u))) for u in (False, True))
            cases = list(map(case, rows.tolist()))
            return ("decide_gaps", self.condition, self.whole, table, limits.COMPLETIONS, cases)

        truths, gappy = np.empty(count, np.int8), gaps.any(axis=0)
        for question, rows in ((whole, np.flatnonzero(~gappy)), (partial, np.flatnonzero(gappy))):
            size = max(1, _BATCH_CELLS // max(1, len(pairs)))
            while len(rows):  # Prolog answers for as many rows as it can in a short time
                batch = rows[:size]
                digits = self.background.run(
                    _FILE,
                    *question(batch),
                    about=lambda n: about(int(batch[n])),  # noqa: B023
                )
                codes = np.frombuffer(digits.encode(), np.int8) - ord("0")
                truths[rows[: len(codes)]] = np.where(codes > 1, UNKNOWN, codes)
                rows, size = rows[len(codes) :], min(size, 2 * len(codes))
        return truths


def _gaps(attribute: Attribute, column: Column) -> Flags:
    """Flag the cells that are unknown, or hold the unseen value."""
    unknown = attribute.unknown(column)
    return unknown if attribute.numeric else unknown | (column == len(attribute.values))


def _value(attribute: Attribute, cell: float) -> Term:
    """Return what `value/3` gives for a cell. A whole number is an integer."""
    if not attribute.numeric:
        return attribute.values[int(cell)]
    return int(cell) if cell.is_integer() and abs(cell) < limits.INTEGER else cell


def _listed(attribute: Attribute, column: Column) -> Term:
    """Return the `_value` of each cell, quickly."""
    if attribute.numeric:
        whole = (column == np.floor(column)) & (abs(column) < limits.INTEGER)
        cells = column.astype(np.int64 if whole.all() else object)
        cells[whole] = column[whole].astype(np.int64)
        return Encoded(repr(cells.tolist()))  # Python and Prolog spell finite numbers alike
    codes, which = np.unique(column, return_inverse=True)
    atoms = np.array([encode(attribute.values[code]) for code in codes.tolist()], object)
    return Encoded(f"[{','.join(atoms[which])}]")


def check_mentions(problem: Problem) -> None:
    """Raise for an attribute or a value in a rule that could never match."""
    background = background_of(problem)
    attributes = {attribute.name: attribute for attribute in problem.given}
    for at, name, *constants in background.run(_FILE, "mentions"):
        if type(name) is not str or name not in attributes:
            raise InduceError(
                f"`{name}` is not an attribute",
                background.place(at, str(name)),
                note=f"expected {one_of(attributes)}",
                help=did_you_mean(str(name), attributes) or _quote(name, list(attributes)),
            )
        for constant in constants:
            if (help := _mismatch(attributes[name], constant)) is not None:
                raise InduceError(
                    f"`{constant}` is not a value of attribute `{name}`",
                    background.place(at, str(constant)),
                    note=f"expected {one_of(attributes[name].values) or 'a number'}",
                    help=help,
                )


def _mismatch(attribute: Attribute, constant: Term) -> str | None:
    """Return advice if no value of the attribute can be this constant, or seems meant to be."""
    if attribute.numeric:
        return None if isinstance(constant, int | float) else ""
    if type(constant) is not str:
        return _quote(constant, attribute.values)
    if constant in attribute.codes:
        return None
    if constant in dict(attribute.groups):
        return "that is a group: list its values"
    close = did_you_mean(constant, attribute.values)
    if attribute.open:
        return f"{close} If not, declare the value under `attributes`" if close else None
    return close


def _quote(constant: Term, values: Sequence[str]) -> str:
    same = (v for v in values if NUMBER.fullmatch(v) and float(v) == constant)
    return f"a name or a nominal value is an atom: write `'{next(same, constant)}'`"
