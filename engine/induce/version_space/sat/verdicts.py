"""Exact verdicts for many rows, from few questions to the solver.

Each row is tried against the members met so far. If they all agree on it, the solver looks for
one that does not. Either answer serves other rows too: a new member may put them in doubt, and a
proof that there is none often holds for a whole *box* of instances around the row.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from induce import bits
from induce.errors import LimitError
from induce.logic.coverage import MAY, MUST, Coverage, translate
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.hypotheses import Hypothesis
from induce.model.instances import identities
from induce.model.rows import Rows
from induce.progress import progress
from induce.version_space.sat.colouring import coloured
from induce.version_space.sat.encoding import Encoding
from induce.version_space.sat.guided import GuidedSolver
from induce.version_space.sat.spare_terms import can_add, can_remove, surrounded
from induce.version_space.space import Verdicts, verdicts_from

_BATCH = 300  # rows that one encoding is asked about
_IN_VIEW = 500_000  # rows that each answer is carried over to
_MANY = 30  # open rows for each column, from which boxes are worth seeking

Spans = dict[int, tuple[int, int]]  # by column, the first and the last point; the others are free


def verdicts(guided: GuidedSolver, member: Hypothesis, rows: Rows) -> Verdicts:
    """Return each row's verdict, given one member of the space."""
    first, kind = rows.distinct()
    rows = rows.take(first)
    coverage = Coverage(guided.problem, rows)
    found = verdicts_from(coverage.covered(member, MUST), coverage.covered(member, MAY), len(rows))
    left = np.flatnonzero((found != DOUBT) & ~_settled_by_examples(guided, rows))
    language = guided.problem.language
    spare = language.optional_terms and max(1, len(member.terms)) < language.terms
    spare &= not guided.problem.condition_places
    if spare and guided.is_lazy and (language.max or len(rows.columns)) >= len(rows.columns):
        for verdict, can_change in ((NEGATIVE, can_add), (POSITIVE, can_remove)):
            some = left[found[left] == verdict]
            found[some[can_change(guided, member, rows.take(some))]] = DOUBT
        for settle in (partial(surrounded, guided, member), partial(coloured, guided)):
            some = left[found[left] == POSITIVE]
            positive, doubt = settle(rows.take(some))
            found[some[doubt]] = DOUBT
            left = np.setdiff1d(left[found[left] != DOUBT], some[positive])
    credit = 0
    with progress("verdicts", len(left)) as advance:
        while len(left):
            some = left[:_IN_VIEW]
            search = _Search(guided, rows.take(some), found[some], credit)
            try:
                guided.ask(search.settle, rows.take(some[search.batch]))
            except LimitError:
                search.settle_alone()
            found[some[bits.unpack(search.doubted, len(some))]] = DOUBT
            left = np.append(some[bits.unpack(search.open, len(some))], left[_IN_VIEW:])
            credit = search.credit
            advance(len(some) - search.open.bit_count())
    return found[kind]


def _settled_by_examples(guided: GuidedSolver, rows: Rows) -> bits.Flags:
    """Flag the rows that are examples with no missing value, if every member gets those right."""
    problem = guided.problem
    if problem.tolerate or len(rows) * _BATCH < len(problem.labels):
        return np.zeros(len(rows), np.bool_)
    kinds = identities(problem, rows + problem.examples)
    return (kinds[: len(rows)] >= 0) & np.isin(kinds[: len(rows)], kinds[len(rows) :])


class _Search:
    """Looks for members that disagree with `guesses`, one member's verdicts on some rows.

    The solver is asked about the rows of `batch`, and each answer is applied to all that are still
    `open`. Widening a box takes many solver calls, so `credit` keeps them below the number of rows
    that have been settled.
    """

    def __init__(self, guided: GuidedSolver, rows: Rows, guesses: Verdicts, credit: int) -> None:
        self.guided, self.coverage, self.credit = guided, Coverage(guided.problem, rows), credit
        self.positive, self.open, self.doubted = bits.pack(guesses > 0), self.coverage.everything, 0
        self.batch = np.random.default_rng(0).permutation(len(rows))[:_BATCH].tolist()

    def settle(self, encoding: Encoding) -> None:
        solver, rows = encoding.solver, self.coverage.rows
        for row in self.batch:
            if not self.open >> row & 1:
                continue
            positive, cells = bool(self.positive >> row & 1), rows.cells(row)
            self.credit += 1
            if solver.once((encoding.excludes if positive else encoding.includes)(cells)):
                self._compare(self.guided.checked(encoding))
            elif self.credit > 0 and self.open.bit_count() > _MANY * len(cells):
                inside = self.open & self._inside(encoding, self._widest(encoding, cells, positive))
                self.open ^= inside
                self.credit += inside.bit_count()
            self.open &= ~(1 << row)

    def settle_alone(self) -> None:
        """Give the row at which the budget ran out a budget and a solver of its own."""
        row = next(row for row in self.batch if self.open >> row & 1)
        self.guided, self.batch, self.credit = self.guided.restarted(), [row], -1
        self.guided.ask(self.settle, self.coverage.rows.take([row]))

    def _compare(self, member: Hypothesis) -> None:
        missed = self.positive & ~self.coverage.covered(member, MUST)
        self.doubted |= missed | self.coverage.covered(member, MAY) & ~self.positive
        self.open &= ~self.doubted

    def _widest(self, encoding: Encoding, cells: Sequence[float], positive: bool) -> Spans:
        """Widen the box of a row whose verdict is proven, for as long as the proof holds."""
        variables = encoding.variables * encoding.problem.language.count
        points = (each.point(cell) for each, cell in zip(variables, cells, strict=True))
        box = {
            column: (point, point)
            for column, point in enumerate(points)
            if point is not None and column % encoding.width in encoding.constrained
        }

        def holds(wider: Spans) -> bool:
            self.credit -= 1
            return not encoding.solver.once(_counterexample(encoding, wider, positive))

        def furthest(column: int, ends: list[int], other: int) -> int:
            def fails(end: int) -> bool:
                return not holds(box | {column: (min(end, other), max(end, other))})

            if len(ends) == 1 or not fails(ends[-1]):
                return ends[-1]
            return ends[bisect_left(ends, True, 1, len(ends) - 1, key=fails) - 1]

        for column in [*box]:
            if holds(wider := {c: span for c, span in box.items() if c != column}):
                box = wider
        for column, (point, _) in [*box.items()]:
            landmarks = variables[column].landmarks
            low = furthest(column, [point, *(p for p in landmarks[::-1] if p < point)], point)
            box[column] = low, furthest(column, [point, *(p for p in landmarks if p > point)], low)
        return box

    def _inside(self, encoding: Encoding, box: Spans) -> int:
        rows = self.coverage.rows
        flags = np.ones(len(rows), np.bool_)
        for column, span in box.items():
            flags &= encoding.variables[column % encoding.width].within(rows.columns[column], *span)
        return bits.pack(flags)


def _counterexample(encoding: Encoding, box: Spans, positive: bool) -> int:
    """Return a literal that can hold if a hypothesis gives some of a box the other verdict."""
    solver = encoding.solver

    def gate(term: int, part: int) -> int:
        needs = [encoding.on[term]]
        for at, (each, constraint) in enumerate(
            zip(encoding.variables, encoding.constraints[term], strict=True)
        ):
            span = box.get(part * encoding.width + at)
            if positive:
                needs += (
                    [x for end in span for x in each.admits(constraint, end)]
                    if span
                    else constraint.free
                )
            elif span:
                needs += each.reaches(constraint, *span)
        return solver.some(-need for need in needs) if positive else solver.every(needs)

    ways = (solver.some, solver.every) if positive else (solver.every, solver.some)
    return translate(encoding.formula, gate, *ways)
