"""Asks Prolog whether a condition holds: once for all rows that agree on what it reads."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError
from induce.logic.background import Background, background_of
from induce.logic.terms import Encoded, Term, encode
from induce.model.attributes import UNKNOWN, UNSEEN, Attribute, Column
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
    missing = [a.name for a, column in pairs if a.unnamed(column)[0]]
    known = [("=", a.name, a.argument(c.item(0))) for a, c in pairs if a.name not in missing]
    try:
        step = None if missing and reading.whole else reading.background.proof((condition, known))
    except InduceError:  # the proof depends on the missing values
        if not missing:
            raise
        step = None
    return (step or Step(f"{condition}(X), however {' and '.join(missing)} may be filled in"),)


class Reading:
    """A condition, with the attributes that it reads and the values that they may take."""

    def __init__(self, problem: Problem, condition: str) -> None:
        self.background: Background = background_of(problem)
        self.condition = condition
        _, names, self._words = self.background.reads(condition)
        self.columns = [
            i for i, a in enumerate(problem.given) if isinstance(names, str) or a.name in names
        ]
        self.attributes = [problem.given[i] for i in self.columns]
        # A rule that takes the list apart itself must find every attribute in it.
        self.whole = [a.name for a in self.attributes] if names == "list" else []

    def completions(self, attribute: Attribute, unseen: bool = False) -> Term:
        """List the values that an unknown, or an unseen value, may be; or return "many"."""
        if not attribute.open:
            few = 0 < len(attribute.cells) <= limits.COMPLETIONS
            return [*map(attribute.argument, attribute.cells)] if few else "many"
        if self._words == "all":
            return "many"
        values = [] if unseen else list(attribute.values)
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
        missing = np.array([a.unnamed(column) for a, column in pairs], np.bool_).reshape(-1, count)
        table: list[Term] = []

        def whole(rows: Indices) -> tuple[Term, ...]:
            lists = [("-", a.name, _listed(a, column[rows])) for a, column in pairs]
            return ("decide", self.condition, lists, len(rows))

        def case(row: int) -> Term:
            known, positions = [], []
            for i, (a, column) in enumerate(pairs):
                if missing[i, row]:
                    positions.append(2 * i + int(column[row] >= 0))  # in `table`: missing, unseen
                else:
                    known.append(("=", a.name, a.argument(column.item(row))))
            return ("case", known, positions)

        def partial(rows: Indices) -> tuple[Term, ...]:
            for a in self.attributes[len(table) // 2 :]:
                table.extend(encode(("-", a.name, self.completions(a, u))) for u in (False, True))
            cases = list(map(case, rows.tolist()))
            return (
                "decide_incomplete",
                self.condition,
                self.whole,
                table,
                limits.COMPLETIONS,
                cases,
            )

        truths, incomplete = np.empty(count, np.int8), missing.any(axis=0)
        for question, rows in (
            (whole, np.flatnonzero(~incomplete)),
            (partial, np.flatnonzero(incomplete)),
        ):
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


def _listed(attribute: Attribute, column: Column) -> Term:
    """Return `attribute.argument` of each cell, quickly."""
    if not isinstance(attribute.argument(column.item(0)), str):
        whole = (column == np.floor(column)) & (abs(column) < limits.INTEGER)
        cells = column.astype(np.int64 if whole.all() else object)
        cells[whole] = column[whole].astype(np.int64)
        return Encoded(repr(cells.tolist()))  # Python and Prolog spell finite numbers alike
    codes, which = np.unique(column, return_inverse=True)
    atoms = np.array([encode(attribute.argument(code)) for code in codes.tolist()], object)
    return Encoded(f"[{','.join(atoms[which])}]")
