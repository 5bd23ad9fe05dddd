"""Questions to Prolog about a language's constraints and their order of generality."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from induce.logic import bridge, notation
from induce.logic.terms import Encoded, Term
from induce.model.hypotheses import Conjunction, Constraint, Hypothesis
from induce.model.problem import Problem

End = Literal["specific", "general"]


class Order:
    """Attributes go by position, values by cell, and None is the constraint `any`."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.attributes = problem, problem.attributes
        self._domains: dict[int, Encoded] = {}

    @cached_property
    def domains(self) -> list[Encoded]:
        return [self._domain(at) for at in range(len(self.attributes))]

    @cached_property
    def without_sets(self) -> "Order":
        """The same questions, where a condition on words names one value or one group."""
        return Order(replace(self.problem, language=replace(self.problem.language, sets=False)))

    def tightest(self, cells: Mapping[int, Sequence[float]]) -> dict[int, Constraint | None]:
        """Return for each attribute the most specific constraint that admits some known cells."""
        pairs = [
            ("-", self._domain(at, some), [self._value(at, cell) for cell in some])
            for at, some in cells.items()
        ]
        answers = bridge.call_each("constraints", "tightest_each", pairs)
        return dict(zip(cells, map(notation.constraint_from, answers), strict=True))

    def chains(self, starts: Mapping[int, Constraint]) -> dict[int, list[Constraint | None]]:
        """Return for nominal attributes the ever more general constraints from a start up."""
        pairs = [("-", self._domain(at), self._term(at, start)) for at, start in starts.items()]
        answers = bridge.call_each("constraints", "chain_each", pairs)
        return dict(zip(starts, map(_constraints, answers), strict=True))

    def specializations(
        self, cases: Sequence[tuple[int, Constraint, float]]
    ) -> list[list[Constraint]]:
        """Return for each attribute, constraint and cell the weakest constraints that admit all
        that the first does, and still reject the cell."""
        terms = [
            ("case", self._domain(at), self._term(at, start), self._value(at, cell))
            for at, start, cell in cases
        ]
        answers = bridge.call_each("constraints", "specializations_each", terms)
        return [[*filter(None, _constraints(some))] for some in answers]

    def constraints(self, positions: Sequence[int]) -> list[list[Constraint | None]]:
        """Return all the constraints on each of some finite attributes."""
        domains = [self._domain(at) for at in positions]
        return [*map(_constraints, bridge.call_each("constraints", "constraints_each", domains))]

    def extremes(self, end: End, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
        """Keep the most general or specific hypotheses, and the first of any that are equal."""
        terms = [notation.hypothesis_term(self.attributes, h) for h in hypotheses]
        kept: list[Term] = []
        start = 0
        while start < len(terms):  # in short calls, since Ctrl-C waits for Prolog
            stop = start + 1 + 100_000 // (len(kept) * len(self.attributes) + 500)
            kept = bridge.call("generality", "extremes", end, self.domains, kept, terms[start:stop])
            start = stop
        return [notation.hypothesis_from(self.attributes, term) for term in kept]

    def more_general(self, general: Hypothesis, specific: Hypothesis) -> bool:
        terms = [notation.hypothesis_term(self.attributes, h) for h in (general, specific)]
        return bool(
            bridge.call("batches", "truth", ("more_general", self.domains, *terms)) == "true"
        )

    def conjunction(self, constraints: Mapping[int, Constraint | None]) -> Conjunction:
        """Put constraints together, in the attributes' order."""
        chosen = ((self.attributes[at], constraints[at]) for at in sorted(constraints))
        return Conjunction(tuple((a, constraint) for a, constraint in chosen if constraint))

    def ranked(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        """Sort hypotheses for showing: the fewest conditions first, then by attribute."""
        positions = self.problem.positions

        def rank(hypothesis: Hypothesis) -> tuple[int, list[int], str]:
            used = [positions[name] for term in hypothesis.terms for name in term]
            return len(used), used, str(hypothesis)

        return sorted(hypotheses, key=rank)

    def _domain(self, at: int, cells: Sequence[float] = ()) -> Encoded:
        """Return an attribute's domain or, given cells, as much of it as bears on those."""
        if at in self._domains:
            return self._domains[at]
        attribute, sets = self.attributes[at], self.problem.language.sets
        if cells and not sets and (narrow := attribute.narrowed(cells)) is not attribute:
            return notation.domain_text(narrow)
        text = notation.domain_text(attribute, sets, self.problem.extent(at))
        return self._domains.setdefault(at, text)

    def _term(self, at: int, constraint: Constraint) -> Term:
        return notation.constraint_term(self.attributes[at], constraint)

    def _value(self, at: int, cell: float) -> Term:
        return self.attributes[at].value_term(cell)


def _constraints(terms: list[Term]) -> list[Constraint | None]:
    return [notation.constraint_from(term) for term in terms]
