"""Conjunctions at any scale: keep S and the negatives, and never wait for G (Hirsh 1992).

Every member is at least as general as S, and meets the clause of each negative (`clauses.py`).
G is the clauses' minimal hitting sets.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from induce import bits
from induce.domains import Specific, constraint_chains
from induce.domains.base import ConstraintChain
from induce.errors import LimitError
from induce.logic.coverage import MAY, MUST, Coverage
from induce.logic.order import End, Order
from induce.model.answers import Votes
from induce.model.hypotheses import Conjunction, Constraint, Disjunction, Hypothesis
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.clauses import Conditions, NegativeClauses
from induce.version_space.counting.counter import ModelCounter
from induce.version_space.hitting import Vertex, shortest_first
from induce.version_space.space import Count, Listing, Space, Verdicts, verdicts_from

if TYPE_CHECKING:
    from induce.version_space.sat.space import SatVersionSpace


class Hirsh(Space):
    """The space of `language conjunctive` when S is one conjunction, given as `constraints`."""

    def __init__(self, order: Order, constraints: Specific) -> None:
        self.problem, self.order, self.constraints = order.problem, order, constraints
        self.specific = order.conjunction(constraints)
        self._narrow = {at: least for at, least in constraints.items() if least}
        self._coverage = Coverage(self.problem, self.problem.examples)
        self._negatives = bits.pack(~self.problem.positive)

    def consistent(self) -> bool:
        return not self._coverage.covered(self.specific, MUST) & self._negatives

    def converged(self) -> bool:
        if self._clauses.unreduced:
            return self._sat.converged()
        # Only a negative that one condition alone rejects can hold an end of S in place.
        held: dict[int, list[Constraint]] = {}
        near = (row for row in self._clauses.kept if self._clauses.distance[row] == 1)
        for clause in map(self._clauses.conditions, near):
            if len(clause) == 1:
                held.setdefault(clause[0][0], []).append(clause[0][1])
        if held.keys() != self._narrow.keys():
            return False
        general = self._meet(held)  # `x < b` is `x <= a` if no number lies between them
        return general == self.specific or self.order.more_general(self.specific, general)

    def verdicts(self, rows: Rows) -> Verdicts:
        coverage = Coverage(self.problem, rows)
        positive = coverage.covered(self.specific, MUST)
        possible = coverage.everything
        for rejected in self._clauses.rejected(self._clauses.kept, coverage, MAY):
            possible &= ~rejected
        if self._clauses.unreduced:
            possible &= ~self._ruled_out(rows, possible & ~positive)
        return verdicts_from(positive, possible, len(rows))

    def bounds(self, end: End, limit: int) -> Listing:
        if end == "specific":
            return self._listing([self.specific], limit)
        conditions: Conditions = []
        tables = [np.zeros((2, 0, len(self._kept)), np.bool_)]
        for chain in self._chains:
            rejects = ~chain.admits(self._kept.columns[chain.position], MUST)
            alone = rejects[:-1] & ~rejects[1:]
            needed = np.flatnonzero(alone.any(axis=1)).tolist()
            options = {step: option for step in needed if (option := chain.options[step])}
            conditions += [(chain.position, option) for option in options.values()]
            tables.append(np.stack([rejects[[*options]], alone[[*options]]]))
        hits, only = np.concatenate(tables, axis=1)
        edges = {edge: i for i, edge in enumerate(bits.pack_each(hits.T))}
        ranked = sorted(edges, key=lambda edge: (edge.bit_count(), edge))
        order = [edges[edge] for edge in ranked]
        vertices = [*map(Vertex, *(bits.pack_each(t.take(order, axis=1)) for t in (hits, only)))]
        found, complete = shortest_first(vertices, ranked, limit)
        members = sorted(map(self._joiner(conditions), sorted(found)), key=len)
        return Listing([*members], complete)

    def count(self) -> Count:
        return Count() if self.problem.has_reals else self._counter.count()

    def votes(self, rows: Rows) -> Votes:
        try:
            return self._counter.votes(rows)
        except LimitError:
            return Votes.none(len(rows))

    def member(self) -> Hypothesis:
        return self.specific

    def committee(self) -> list[Hypothesis]:
        return self._sat.committee()

    def shortest(self, limit: int, tied: bool = False) -> Listing:
        return self._sat.shortest(limit, tied)

    def doubtful(self, acceptable: Callable[[Rows], bool]) -> Rows | None:
        return self._sat.doubtful(acceptable)

    def suspects(self) -> Indices:
        culprit = bits.lowest(self._coverage.covered(self.specific, MUST) & self._negatives)
        return np.union1d(self._extreme_positives(), [culprit])

    def clauses(self, limit: int) -> list[Disjunction] | None:
        """Return the clauses, if not too many. A negative instance meets no term of some clause."""
        count, attributes = len(self.problem.labels), self.problem.attributes
        rows = [
            *self._clauses.kept,
            *np.flatnonzero(bits.unpack(self._clauses.unreduced, count)).tolist(),
        ]
        if len(rows) > limit:
            return None
        found = {
            Disjunction(
                tuple(Conjunction(((attributes[at], condition),)) for at, condition in clause)
            )
            for clause in map(self._clauses.conditions, rows)
        }
        return sorted(found, key=lambda clause: (len(clause.terms), str(clause)))

    def _extreme_positives(self) -> Indices:
        """Return a few positives that have the same S as all of them."""
        positives, found = np.flatnonzero(self.problem.positive), []
        for attribute, column in zip(
            self.problem.attributes, self.problem.examples.columns, strict=True
        ):
            cells = column[positives]
            spanning = attribute.spanning(cells)
            # Without groups or sets, the outermost values say it all.
            if not (attribute.groups or self.problem.language.sets):
                spanning = [*spanning[:1], *spanning[-1:]]
            found.append(positives[[int((cells == cell).argmax()) for cell in spanning]])
        return np.unique(np.concatenate(found))

    @cached_property
    def _sat(self) -> "SatVersionSpace":
        from induce.version_space.sat.space import SatVersionSpace

        return SatVersionSpace(
            self.problem, np.union1d(self._extreme_positives(), self._clauses.kept).astype(int)
        )

    @cached_property
    def _clauses(self) -> NegativeClauses:
        return NegativeClauses(self.order, self._narrow, self._coverage)

    def _ruled_out(self, rows: Rows, unsure: int) -> int:
        """Return those of some rows whose least generalisation with S covers a negative."""
        flags, positives = bits.unpack(unsure, len(rows)), self.problem.positive
        columns, attributes = self.problem.examples.columns, self.problem.attributes
        spans = {at: attributes[at].spanning(columns[at][positives]) for at in self._narrow}
        cases = Rows(tuple(rows.columns[at] for at in spans)).take(flags)
        first, kind = cases.distinct()
        out = []
        with progress("verdicts", len(first)) as advance:
            for row in first:
                cells = {
                    at: [*span, *attributes[at].spanning(column[row : row + 1])]
                    for (at, span), column in zip(spans.items(), cases.columns, strict=True)
                }
                least = self.order.conjunction(self.order.tightest(cells))
                out.append(bool(self._coverage.covered(least, MUST) & self._clauses.unreduced))
                advance(1)
        flags[flags.copy()] = np.array(out, bool)[kind]
        return bits.pack(flags)

    @cached_property
    def _kept(self) -> Rows:
        flags = bits.unpack(self._clauses.unreduced, len(self.problem.labels))
        flags[self._clauses.kept] = True
        return self.problem.examples.take(flags)

    @cached_property
    def _chains(self) -> list[ConstraintChain]:
        return constraint_chains(self.order, self._kept, self.constraints)

    @cached_property
    def _counter(self) -> ModelCounter:
        return ModelCounter(self.problem, self._chains, self._kept, np.zeros(len(self._kept), bool))

    def _joiner(self, conditions: Conditions) -> Callable[[tuple[int, ...]], Conjunction]:
        """Return a function from numbers of `conditions`, in order, to their conjunction."""
        pairs = [(self.problem.attributes[at], constraint) for at, constraint in conditions]
        sets = self.problem.language.sets

        def joined(chosen: tuple[int, ...]) -> Conjunction:
            if not sets and len({conditions[i][0] for i in chosen}) == len(chosen):
                return Conjunction(tuple([pairs[i] for i in chosen]))
            grouped: dict[int, list[Constraint]] = {}
            for i in chosen:
                grouped.setdefault(conditions[i][0], []).append(conditions[i][1])
            return self._meet(grouped)

        return joined

    def _meet(self, conditions: dict[int, list[Constraint]]) -> Conjunction:
        """Join the conditions on each attribute: the two ends of an interval, or sets of values."""
        met: dict[int, Constraint | None] = {}
        for at, some in conditions.items():
            domain = self._clauses.domains[at]
            met[at] = domain.canonical(domain.meet(some))
        return self.order.conjunction(met)
