"""A classifier as one SQL `CASE` expression. NULL is an unknown value.

Negation is pushed down to the comparisons, so a comparison with NULL only ever counts as false.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from induce.errors import InduceError
from induce.export import sql_text as sql
from induce.export.sql_lines import LINES, Line
from induce.export.sql_text import Sql
from induce.export.sql_words import WordColumn
from induce.export.uncovered import Band, Box, Way, uncovered
from induce.learners.decision_builders import caveat
from induce.learners.decision_list import Always, Cell, Covers, Every, Fails, Some, Test
from induce.learners.result import Result, on_rows
from induce.logic.confirm import confirm_total
from induce.logic.coverage import (
    MAY,
    MUST,
    Missing,
    admitted,
    admitted_codes,
    cover_formula,
    end_test,
    translate,
)
from induce.model.answers import DOUBT, VERDICTS
from induce.model.attributes import UNKNOWN
from induce.model.hypotheses import Conjunction, Constraint, Hypothesis, Opaque, Range
from induce.model.languages import Conjunctive
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem

_CONFIRMED = 20
_OPERATORS: dict[object, tuple[str, str]] = {  # each with its negation
    np.greater: (">", "<="),
    np.greater_equal: (">=", "<"),
    np.less: ("<", ">="),
    np.less_equal: ("<=", ">"),
}


def sql_expression(result: Result) -> str:
    """Return an expression that gives a result's answer for each row of a table."""
    problem = result.problem
    if isinstance(problem, RelationalProblem):
        raise InduceError("`language clauses` has no SQL form", help="export it to `prolog`")
    cases, default, fractions = on_rows(result).decisions()
    writer = _Writer(problem)

    def answer(label: int) -> str:
        if not problem.multiclass:
            return sql.text(VERDICTS[label])
        return "NULL" if label == DOUBT else sql.text(problem.classes[label])

    tests = [(writer.test(test, True), answer(label)) for test, label in cases]
    branches = [pair for pair in (*writer.guards(fractions), *tests) if pair[0] != sql.FALSE]
    lines = [f"CASE /* {caveat(result)} */"]
    for test, value in branches or [(sql.FALSE, answer(default))]:
        lines.append(f"  WHEN {sql.written(test)} THEN {value}")
    return "\n".join([*lines, f"  ELSE {answer(default)}", "END\n"])


class _Writer:
    """Writes a decision list's tests, or their negations, and notes the columns they read."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.layout, self.width = problem, problem.layout, len(problem.attributes)
        self.read: set[int] = set()
        self._joint = itertools.count()  # the hypotheses that have come to `_uncovered`
        self._condition = cache(self._tabulated)
        self._line = cache(self._line_of)
        self._words = cache(lambda column: WordColumn(self.layout[column], self._name(column)))

    def test(self, test: Test, truth: bool) -> Sql:
        match test:
            case Fails(inner):
                return self.test(inner, not truth)
            case Always(inner):
                if self.problem.condition_places:
                    from induce.export.completed import by_cases

                    inner = by_cases(self.problem, inner)
                return self.test(inner, truth)
            case Every(parts):
                return sql.joined(truth, [self.test(part, truth) for part in parts])
            case Some(parts):
                return sql.joined(not truth, [self.test(part, truth) for part in parts])
            case Covers(hypothesis, missing):
                return self._covers(hypothesis, missing, truth)
        return self._among(test.column, test.cells, truth)

    def guards(self, fractions: bool) -> Iterator[tuple[Sql, str]]:
        """Yield for each column a test for values that must get no verdict, and what they get."""
        seen: dict[bytes, str] = {}
        for column, attribute in enumerate(self.layout):
            bounded = attribute.bounded
            whole = attribute.whole and (bounded or not fractions)
            if attribute.given and (bounded or whole or column in self.read):
                name = self._name(column)
                if (twin := seen.setdefault(name.encode().lower(), name)) != name:
                    raise InduceError(f"SQLite cannot tell column `{twin}` from `{name}`")
                if attribute.numeric:
                    test = self._line(column).invalid(whole)
                else:
                    test = self._words(column).invalid()
                yield test, sql.text(f"invalid {name}")

    def _line_of(self, column: int) -> Line:
        return LINES.get(self.layout[column].kind, Line)(self.layout[column], self._name(column))

    def _name(self, column: int) -> str:
        number = f"_{column // self.width + 1}" * (self.problem.language.nested)
        return self.layout[column].name + number

    def _covers(self, hypothesis: Hypothesis, missing: Missing, truth: bool) -> Sql:
        if isinstance(hypothesis, Opaque) or not hypothesis.terms:
            return sql.joined(not truth, [])
        shape = hypothesis.functor, len(hypothesis.terms)
        ways: list[Way] = translate(
            cover_formula(shape),
            lambda term, part: [self._placed(hypothesis.terms[term], part)],
            every=lambda parts: [[*itertools.chain(*way)] for way in itertools.product(*parts)],
            some=lambda parts: [way for part in parts for way in part],
        )
        boxes = self._uncovered(hypothesis, ways) if missing == MUST and len(ways) > 1 else None
        if boxes is None:
            parts = ([self._admits(*pair, missing, truth) for pair in way] for way in ways)
            return sql.joined(not truth, [sql.joined(truth, part) for part in parts])
        # Terms may cover every completion between them. They do if none lies outside them all.
        parts = ([self._in(*pair, not truth) for pair in box.items()] for box in boxes)
        return sql.joined(truth, [sql.joined(not truth, part) for part in parts])

    def _uncovered(self, hypothesis: Hypothesis, ways: list[Way]) -> list[Box] | None:
        """Return the boxes that a hypothesis leaves out. Prolog checks the first few."""
        boxes = uncovered(self.layout, ways)
        if next(self._joint) < _CONFIRMED:
            possible = (
                all(any(band.inhabited for band in side) for side in box.values())
                for box in boxes or ()
            )
            total = [] in ways if boxes is None else not any(possible)
            confirm_total(self.problem, hypothesis, total)
        return boxes

    def _placed(self, term: Conjunction, part: int) -> Way:
        positions = self.problem.positions
        return [(part * self.width + positions[a.name], c) for a, c in term.conditions]

    def _admits(self, column: int, constraint: Constraint, missing: Missing, truth: bool) -> Sql:
        attribute = self.layout[column]
        if attribute.numeric and isinstance(constraint, Range):
            unknown = admitted(attribute, constraint, np.array([np.nan]), missing)[0]
            return self._within(column, constraint, bool(unknown), truth)
        found = admitted_codes(attribute, [constraint])[0]
        unknown = found.may if missing == MAY else found.must
        return self._among(column, (*found.codes.tolist(), *[None] * unknown), truth)

    def _in(self, column: int, bands: list[Band], truth: bool) -> Sql:
        """Write that a cell lies in one of some bands or, if unknown, could."""
        spans = [band for band in bands if isinstance(band.where, Range)]
        if not spans:
            return self._among(column, (*(int(band.sample) for band in bands), None), truth)
        parts = [self._within(column, b.where, b.inhabited, truth) for b in spans if b.where]
        return sql.joined(not truth, parts)

    def _within(self, column: int, span: Range, unknown: bool, truth: bool) -> Sql:
        line, parts, span = self._line(column), [], span.named(self.layout[column])
        dense = self.layout[column].dense
        for end, test in (
            (span.low, end_test("low", span.low_open, dense)),
            (span.high, end_test("high", span.high_open, dense)),
        ):
            if end is not None:
                operator = _OPERATORS[test.admits][not truth]
                parts.append(f"{line.operand} {operator} {line.literal(float(end))}")
        return self._or_null(column, sql.joined(truth, parts), unknown == truth)

    def _among(self, column: int, cells: Iterable[Cell], truth: bool) -> Sql:
        attribute, cells = self.layout[column], set(cells)
        if not attribute.given:
            return self._condition(column, frozenset(cells), truth)
        known = sorted(x for x in cells if x is not None)
        if attribute.numeric:
            line = self._line(column)
            test = sql.among(line.operand, [*map(line.literal, known)], truth)
        else:
            # Name the fewer values; the unseen value has no name.
            unseen, count = len(attribute.values), attribute.cardinality
            flip = unseen in cells if attribute.open else 2 * len(known) > count
            codes = [code for code in range(count) if code not in cells] if flip else known
            test = self._words(column).among([*map(int, codes)], truth != flip)
        return self._or_null(column, test, (None in cells) == truth)

    def _or_null(self, column: int, known: Sql, null: bool) -> Sql:
        self.read.add(column)
        name = sql.name(self._name(column))
        if null:
            return sql.joined(False, [known, f"{name} IS NULL"])
        return f"{name} IS NOT NULL" if known == sql.TRUE else known

    def _tabulated(self, column: int, cells: frozenset[Cell], truth: bool) -> Sql:
        """Write a background condition as the values that decide it."""
        from induce.export.completed import condition_table
        from induce.logic.decide import Reading, decide

        single, name = replace(self.problem, language=Conjunctive()), self.layout[column].name
        first, read = column - column % self.width, Reading(single, name).columns
        product, rows = condition_table(single, name, read, missing=True, first=first)
        truths = decide(single, name, rows)[0]
        flags = np.isin(truths, [UNKNOWN if cell is None else cell for cell in cells])
        return self.test(product.test(flags == truth), True)
