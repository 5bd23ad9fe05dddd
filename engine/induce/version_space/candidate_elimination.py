"""Candidate elimination, as in Mitchell (1997), table 2.5, over any language's subroutines."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from induce import bits
from induce.errors import InduceError
from induce.logic.coverage import MAY, MUST, Coverage
from induce.logic.order import End
from induce.logic.subroutines import RowCells
from induce.logic.terms import Term
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.operators import Example, Operators, examples_of
from induce.version_space.space import Count, Listing, Space, Verdicts, verdicts_between

Boundaries = tuple[list[Term], list[Term]]

_RUN = 12  # examples before the first look at the rest


def candidate_elimination(examples: Iterable[Example], H: Operators) -> Iterator[Boundaries]:
    """Yield S and G at the start and after each example, until the version space collapses."""
    S, G = H.initial("specific"), H.initial("general")
    yield S, G
    for d in examples:
        if d.is_positive:
            G = H.consistent(G, d)
            S, too_specific = H.partition(S, d)
            new = (h for s in too_specific for h in H.below(H.minimal_generalizations(s, d), G))
            S = H.extremes("specific", S, new)
        else:
            S = H.consistent(S, d)
            G, too_general = H.partition(G, d)
            new = (h for g in too_general for h in H.above(H.minimal_specializations(g, d), S))
            G = H.extremes("general", G, new)
        if not (S and G):
            yield [], []
            return
        yield S, G


def refuse_tolerance(problem: Problem) -> None:
    if problem.tolerate:
        raise InduceError(
            "candidate elimination cannot tolerate wrong labels",
            note="with `tolerate`, not everything between S and G fits",
            help="use the learner `version-space`, without `--trace`",
        )


class CandidateElimination(Space):
    """The space between the S and G that candidate elimination ends with.

    `counter` makes a space that can count the same members, where the language has one.
    """

    def __init__(self, problem: Problem, counter: Callable[[Problem], Space] | None) -> None:
        super().__init__(problem)
        self._counter = counter
        self._operators = Operators(self.order)
        self.language = self._operators.language
        refuse_tolerance(problem)
        # Repeats change nothing, and a positive with no missing value keeps S small.
        first = np.sort(Rows((problem.labels, *problem.examples.columns)).distinct()[0])
        pairs = zip(problem.layout, problem.examples.take(first).columns, strict=True)
        missing = np.sum([attribute.unknown(column) for attribute, column in pairs], axis=0)
        order = first[np.lexsort((missing, ~problem.positive[first]))]
        with progress("examples", len(order)) as advance:
            examples = examples_of(problem, self._informative(order, advance))
            for S, G in candidate_elimination(examples, self._operators):
                self.terms: dict[End, list[Term]] = {"specific": S, "general": G}

    def _informative(self, rows: Indices, advance: Callable[[int], None]) -> Iterator[int]:
        """Yield examples in turn, but not those that S and G are already seen to get right."""
        run = _RUN
        while len(rows):
            for row in rows[:run].tolist():
                yield row
                advance(1)
            rows, run = rows[run:], run + run // 4
            members = self.terms["specific"] + self.terms["general"]
            if self._counter and len(rows) > _RUN + len(members):
                rest, wrong = self.problem.take(rows), 0
                coverage, positive = Coverage(rest, rest.examples), bits.pack(rest.positive)
                for member in members:
                    wrong |= coverage.misclassified(self.language.hypothesis(member), positive)
                advance(len(rows) - wrong.bit_count())
                rows = rows[bits.unpack(wrong, len(rows))]

    def consistent(self) -> bool:
        return all(self.terms.values())

    def converged(self) -> bool:
        specific, general = self._members["specific"], self._members["general"]
        if len(specific) > 1 or len(general) > 1:
            return False
        if self._counter:
            return self.order.more_general(specific[0], general[0])
        return all(self.language.equal_hypotheses([*zip(*self.terms.values(), strict=True)]))

    def verdicts(self, rows: Rows) -> Verdicts:
        if self._counter:
            members = self._members
            coverage = Coverage(self.problem, rows)
            return verdicts_between(coverage, members["specific"], members["general"])
        first, kind = rows.distinct()
        return np.array([self._verdict(rows.cells(row)) for row in first], np.int8)[kind]

    def _verdict(self, instance: RowCells) -> int:
        if all(self.language.match(self.terms["specific"], instance, MUST)):
            return POSITIVE
        return DOUBT if any(self.language.match(self.terms["general"], instance, MAY)) else NEGATIVE

    def bounds(self, end: End, limit: int) -> Listing:
        return self._listing(self._members[end], limit)

    def count(self) -> Count:
        if self._counted:
            return self._counted.count()
        return Count.of(1) if self.converged() else Count()

    def votes(self, rows: Rows) -> Votes:
        return self._counted.votes(rows) if self._counted else Votes.none(len(rows))

    @cached_property
    def _counted(self) -> Space | None:
        return self._counter(self.problem) if self._counter else None

    @cached_property
    def _members(self) -> dict[End, list[Hypothesis]]:
        return {end: self._operators.concepts(end, terms) for end, terms in self.terms.items()}
