"""Asks Prolog whether a condition holds: once for all rows that agree on what it reads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, did_you_mean, one_of
from induce.logic.background import Background, background_of
from induce.logic.terms import Encoded, Term, encode
from induce.model.attributes import NUMBER, UNKNOWN, UNSEEN, Attribute, Column
from induce.model.explanations import Step
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.model.rows import Rows

_FILE = "background_conditions"
_BATCH = 20_000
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
    cells = [_terms(problem.given[i], row.columns[i])[0] for i in reading.columns]
    pairs = list(zip(reading.attributes, cells, strict=True))
    known = [("=", a.name, cell) for a, cell in pairs if cell is not None]
    try:
        step = reading.background.proof((condition, known))
    except InduceError:  # the proof depends on how the gaps are filled
        if len(known) == len(pairs):
            raise
        step = None
    gaps = ", ".join(a.name for a, cell in pairs if cell is None)
    return (step or Step(f"{condition}(X), whatever the value of {gaps}"),)


class Reading:
    """A condition, with the attributes that it reads and the ways to fill their gaps."""

    def __init__(self, problem: Problem, condition: str) -> None:
        self.background: Background = background_of(problem)
        self.condition = condition
        _, names, self._words = self.background.run(_FILE, "reads", condition)
        self.columns = [
            i for i, a in enumerate(problem.given) if isinstance(names, str) or a.name in names
        ]
        self.attributes = [problem.given[i] for i in self.columns]
        # A rule that takes the list apart itself must find no gap in it.
        self.whole = [a.name for a in self.attributes] if names == "list" else []

    def fillings(self, attribute: Attribute, unseen: bool = False) -> Term:
        """List the values that an unknown, or an unseen value, may be; or return "many"."""
        if attribute.numeric:
            low, high = attribute.low, attribute.high
            if attribute.kind == "real" or low is None or high is None:
                return "many"
            return list(range(int(low), int(high) + 1)) if high - low < limits.FILLINGS else "many"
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
                for value in other.values[: limits.FILLINGS + 1]
                if value not in attribute.codes
            ]
        return list(dict.fromkeys(values)) if len(values) <= limits.FILLINGS else "many"

    def truths(self, columns: list[Column], count: int, about: Callable[[int], str]) -> Truths:
        """Decide rows, given as a column for each attribute that is read."""
        cells = [_terms(a, column) for a, column in zip(self.attributes, columns, strict=True)]
        rows = list(zip(*cells, strict=True)) if cells else [()] * count
        gappy = np.array([None in row for row in rows])
        truths = np.full(count, UNKNOWN, np.int8)
        names = [attribute.name for attribute in self.attributes]

        whole = np.flatnonzero(~gappy)
        items: list[Term] = [Encoded(f"[{','.join(rows[i])}]") for i in whole.tolist()]
        truths[whole] = self._ask("decide", [names], items, lambda n: about(whole[n]))

        partial = np.flatnonzero(gappy)
        if len(partial):
            table = [
                ("-", a.name, self.fillings(a, unseen))
                for a in self.attributes
                for unseen in (False, True)
            ]
            cases = []
            for i in partial.tolist():
                known = [("=", n, c) for n, c in zip(names, rows[i], strict=True) if c is not None]
                gaps = [2 * j + int(columns[j][i] >= 0) for j, c in enumerate(rows[i]) if c is None]
                cases.append(("case", known, gaps))
            arguments = [self.whole, encode(table), limits.FILLINGS]
            truths[partial] = self._ask(
                "decide_gaps", arguments, cases, lambda n: about(partial[n])
            )
        return truths

    def _ask(
        self, predicate: str, arguments: list[Term], items: list[Term], about: Callable[[int], str]
    ) -> Truths:
        digits, size = "", _BATCH
        while len(digits) < len(items):
            batch = items[len(digits) : len(digits) + size]
            found = self.background.run(
                _FILE,
                predicate,
                self.condition,
                *arguments,
                batch,
                about=lambda case: about(len(digits) + case),  # noqa: B023
            )
            digits, size = digits + found, min(_BATCH, 2 * len(found))
        codes = np.frombuffer(digits.encode(), np.int8) - ord("0")
        return np.where(codes > 1, UNKNOWN, codes).astype(np.int8)


def _terms(attribute: Attribute, column: Column) -> Sequence[Any]:
    """Encode each cell, with None for a gap. A whole number is an integer."""
    distinct, which = np.unique(column, return_inverse=True)
    if attribute.numeric:
        terms = [
            None if x != x else encode(int(x) if x.is_integer() and abs(x) < limits.INTEGER else x)
            for x in distinct.tolist()
        ]
    else:
        values = attribute.values
        terms = [encode(values[c]) if 0 <= c < len(values) else None for c in distinct.tolist()]
    return [terms[i] for i in which.tolist()]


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
