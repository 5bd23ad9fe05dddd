"""Coverage of whole columns, from what Prolog says of single values.

Prolog is asked once about each distinct case, and array code looks the answers up. For words the
cases are the values. For numbers they are the three places beside an end: below, at and above it.
A missing value is one more case, with two answers: `MAY`, if some completion is admitted, and
`MUST`, if every completion is.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, reduce
from operator import and_, or_
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from induce import bits
from induce.bits import Flags
from induce.logic import bridge, notation
from induce.logic.completions import complete, undecided
from induce.logic.terms import Encoded, Term
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Combination, Conjunction, Constraint, Hypothesis, Range
from induce.model.kinds import Integer, Real
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

Missing = Literal["may", "must"]
MAY: Missing = "may"
MUST: Missing = "must"
T = TypeVar("T")


class Admitted(NamedTuple):
    """The codes that a constraint admits, and how it takes a missing value."""

    codes: Indices
    may: bool
    must: bool

    def table(self, attribute: Attribute, missing: Missing) -> Flags:
        """Return a flag for each code. The last one is for missing, so that -1 finds it."""
        table = np.zeros(attribute.cardinality + 1, np.bool_)
        table[self.codes] = True
        table[-1] = self.may if missing == MAY else self.must
        return table


@lru_cache(maxsize=1024)
def _known_codes(domain: Encoded) -> dict[Constraint | None, Admitted]:
    return {}


def admitted_codes(
    attribute: Attribute, constraints: Sequence[Constraint | None]
) -> list[Admitted]:
    """Ask Prolog, in one call, what constraints on words admit. None is the constraint `any`."""
    domain = notation.domain_text(attribute)
    known = _known_codes(domain)
    if new := [constraint for constraint in constraints if constraint not in known]:
        terms = [notation.constraint_term(attribute, constraint) for constraint in new]
        answers = bridge.call("batches", "admitted_each", domain, terms)
        for constraint, (_, values, may, must) in zip(new, answers, strict=True):
            codes = [attribute.codes.get(value, len(attribute.values)) for value in values]
            known[constraint] = Admitted(np.array(codes, np.intp), may == "true", must == "true")
    return [known[constraint] for constraint in constraints]


_COMPARISONS: dict[tuple[bool, ...], Callable[..., Any]] = {
    (False, False, False): lambda column, _: column != column,
    (False, False, True): np.greater,
    (False, True, False): np.equal,
    (False, True, True): np.greater_equal,
    (True, False, False): np.less,
    (True, False, True): np.not_equal,
    (True, True, False): np.less_equal,
    (True, True, True): lambda column, _: column == column,
}


class EndTest(NamedTuple):
    """How one end of an interval takes numbers: `admits(numbers, end)` flags them."""

    admits: Callable[..., Any]
    may: bool
    must: bool


@cache
def end_test(side: Literal["low", "high"], is_open: bool, dense: bool = True) -> EndTest:
    """Ask Prolog whether an end admits numbers below, at and above it, and a missing one."""
    domain = (Real if dense else Integer)("").domain_term()
    answer = bridge.call("batches", "end_test", domain, side, "open" if is_open else "closed")
    below, at, above, may, must = (flag == "true" for flag in answer)
    return EndTest(_COMPARISONS[below, at, above], may, must)


def admitted(
    attribute: Attribute, constraint: Constraint | None, column: Column, missing: Missing
) -> Flags:
    """Flag the cells of a column that a constraint admits."""
    if not attribute.numeric:
        return looked_up(
            admitted_codes(attribute, [constraint])[0].table(attribute, missing), column
        )
    flags = np.ones(len(column), np.bool_)
    if isinstance(constraint, Range):
        for end, test in (
            (constraint.low, end_test("low", constraint.low_open, attribute.dense)),
            (constraint.high, end_test("high", constraint.high_open, attribute.dense)),
        ):
            if end is not None:
                inside = test.admits(column, end)
                if test.may if missing == MAY else test.must:
                    inside |= np.isnan(column)
                flags &= inside
    return flags


def admitted_each(
    attribute: Attribute, constraints: Sequence[Constraint | None], column: Column, missing: Missing
) -> Flags:
    """Flag, for each of some constraints, the cells that it admits."""
    if not attribute.numeric:
        admitted_codes(attribute, constraints)  # all in one call
        return np.array([admitted(attribute, each, column, missing) for each in constraints])
    # Ends of one sort differ only in their place, so Prolog's answer for one serves them all.
    sorts: dict[tuple[Literal["low", "high"], bool], dict[int, Any]] = defaultdict(dict)
    for row, span in enumerate(constraints):
        if isinstance(span, Range) and span.low is not None:
            sorts["low", span.low_open][row] = span.low
        if isinstance(span, Range) and span.high is not None:
            sorts["high", span.high_open][row] = span.high
    flags = np.ones((len(constraints), len(column)), np.bool_)
    for sort, ends in sorts.items():
        test = end_test(*sort)
        inside = test.admits(column, np.array([*ends.values()], np.float64)[:, None])
        if test.must if missing == MUST else test.may:
            inside |= np.isnan(column)
        flags[[*ends]] &= inside
    return flags


def looked_up(table: Column, codes: Column) -> Column:
    """Return `table[codes]`, several times faster when both are bytes."""
    if codes.itemsize == 1 and table.itemsize == 1 and len(codes) > 4096:
        page = table.tobytes().ljust(255, b"\0") + table[-1:].tobytes()
        return np.frombuffer(bytearray(codes.tobytes()).translate(page), table.dtype)
    return table[codes]


@cache
def cover_formula(shape: Term) -> Term:
    """Ask Prolog how "covers" reads for a shape: `or` and `and` over `meets(Term, Object)`."""
    return bridge.call("coverage", "formula", shape)


def translate(
    formula: Term,
    meets: Callable[[int, int], T],
    every: Callable[[list[T]], T] = lambda parts: reduce(and_, parts),
    some: Callable[[list[T]], T] = lambda parts: reduce(or_, parts),
) -> T:
    """Translate a cover formula: by default into operations on sets of rows."""
    if formula[0] == "meets":
        return meets(formula[1], formula[2])
    parts = [translate(part, meets, every, some) for part in formula[1]]
    return every(parts) if formula[0] == "and" else some(parts)


class Coverage:
    """Which of some rows each hypothesis covers, as bit sets."""

    def __init__(self, problem: Problem, rows: Rows) -> None:
        self.problem, self.rows, self.everything = problem, rows, bits.full(len(rows))
        self._admitted: dict[tuple[int, Constraint, Missing], int] = {}
        self._room = 2**31 // (len(rows) + 1024)

    def admitted(self, column: int, constraint: Constraint, missing: Missing) -> int:
        """Return the rows whose cell in a column a constraint admits."""
        key = column, constraint, missing
        if key not in self._admitted:
            if len(self._admitted) > self._room:
                self._admitted.clear()
            attribute = self.problem.attributes[column % len(self.problem.attributes)]
            flags = admitted(attribute, constraint, self.rows.columns[column], missing)
            self._admitted[key] = bits.pack(flags)
        return self._admitted[key]

    def covered(self, hypothesis: Hypothesis, missing: Missing, among: int | None = None) -> int:
        """Return the rows covered for some completion of their values (`MAY`) or all (`MUST`)."""
        among = self.everything if among is None else among
        if not (self.problem.condition_places and self._undecided & among):
            return self._separately(hypothesis, missing, among)
        completed, originals = self._completed
        each = completed._separately(hypothesis, missing, completed.everything)
        others = self._separately(hypothesis, missing, among & ~self._undecided)
        return others | originals(each, missing) & among

    @cached_property
    def _undecided(self) -> int:
        return bits.pack(undecided(self.problem, self.rows))

    @cached_property
    def _completed(self) -> tuple["Coverage", Callable[[int, Missing], int]]:
        """The completions of the undecided rows, and the way from a set of them back to rows."""
        chosen = bits.unpack(self._undecided, len(self.rows))
        completions = complete(self.problem, self.rows.take(chosen))

        @lru_cache(maxsize=64)
        def originals(covered: int, missing: Missing) -> int:
            combine, flags = (
                completions.some if missing == MAY else completions.every,
                chosen.copy(),
            )
            flags[chosen] = combine(bits.unpack(covered, len(completions.rows)))
            return bits.pack(flags)

        return Coverage(self.problem, completions.rows), originals

    def _separately(self, hypothesis: Hypothesis, missing: Missing, among: int) -> int:
        """As `covered`, but take an undecided background condition for any missing value."""
        if isinstance(hypothesis, Conjunction):
            return self._meets(hypothesis, 0, missing) & among
        if not isinstance(hypothesis, Combination) or not hypothesis.terms:
            return 0
        covered = self._by_terms(hypothesis, missing) & among
        # Terms may cover all the completions between them, although no one term does.
        if missing == MUST and (unsure := self._by_terms(hypothesis, MAY) & among & ~covered):
            covered |= self._jointly(hypothesis, unsure)
        return covered

    def flags(self, hypothesis: Hypothesis, missing: Missing) -> Flags:
        return bits.unpack(self.covered(hypothesis, missing), len(self.rows))

    def misclassified(self, hypothesis: Hypothesis, positive: int) -> int:
        """Return the rows that a hypothesis gets wrong in every completion."""
        missed = positive & ~self.covered(hypothesis, MAY)
        return missed | self.covered(hypothesis, MUST, self.everything & ~positive)

    def _meets(self, term: Conjunction, part: int, missing: Missing) -> int:
        offset, positions = part * len(self.problem.attributes), self.problem.positions
        rows = self.everything
        for attribute, constraint in term.conditions:
            rows &= self.admitted(offset + positions[attribute.name], constraint, missing)
        return rows

    def _by_terms(self, hypothesis: Combination, missing: Missing) -> int:
        terms = hypothesis.terms
        shape = hypothesis.functor, len(terms)
        return translate(cover_formula(shape), lambda t, part: self._meets(terms[t], part, missing))

    def _jointly(self, hypothesis: Hypothesis, unsure: int) -> int:
        """Ask Prolog in which of some rows the terms cover every completion between them."""
        flags = bits.unpack(unsure, len(self.rows))
        [covered] = covers_each(self.problem, [hypothesis], self.rows.take(flags), MUST)
        flags[flags.copy()] = covered
        return bits.pack(flags)


def covers_each(
    problem: Problem, hypotheses: Sequence[Hypothesis], rows: Rows, missing: Missing
) -> Flags:
    """Put each row to `covers/3` itself, and flag for each hypothesis those that it covers."""
    completions = complete(problem, rows)
    rows = completions.rows
    # Only the attributes that the hypotheses speak of tell two rows apart.
    names = {name for hypothesis in hypotheses for term in hypothesis.terms for name in term}
    spoken = [a for a in problem.attributes if a.name in names] or [problem.attributes[0]]
    names, pairs = {a.name for a in spoken}, zip(problem.layout, rows.columns, strict=True)
    rows = Rows(tuple(column for a, column in pairs if a.name in names))
    first, same = rows.distinct()
    digits = bridge.call(
        "batches",
        "covers_each",
        missing,
        [notation.domain_text(a) for a in spoken],
        [notation.hypothesis_term(spoken, hypothesis) for hypothesis in hypotheses],
        [notation.instance_term(problem.language, spoken, rows.cells(i)) for i in first],
    )
    flags: Flags = np.frombuffer(digits.encode(), np.uint8) == ord("1")
    combine = completions.some if missing == MAY else completions.every
    return combine(flags.reshape(len(hypotheses), len(first))[:, same])
