"""Negative examples as clauses, where S is one conjunction.

A negative's *clause* is the loosest conditions above S that reject it. Every member implies one of
them, so an instance that they all reject is negative too.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from induce import bits
from induce.bits import Flags
from induce.domains import domain_of
from induce.domains.interval import NumericDomain
from induce.logic.coverage import MUST, Coverage, Missing, end_test
from induce.logic.order import Order
from induce.model.attributes import Column
from induce.model.hypotheses import Constraint, Range

Conditions = list[tuple[int, Constraint]]

_CLAUSE_BITS = 2**31  # rows times clauses, spent on dropping the negatives that others imply
_BLOCK = 2**17  # rows times clauses that are set against each other at once
_FEW_ROWS = 2**14  # up to which that is quicker for numbers than a bit set for each condition


class NegativeClauses:
    """Clauses go by the numbers of their examples. `specific` is S, for what it constrains."""

    def __init__(
        self, order: Order, specific: Mapping[int, Constraint], coverage: Coverage
    ) -> None:
        self.order, self.problem, self.specific = order, order.problem, specific
        self.domains = {at: domain_of(order, at) for at in specific}
        self._coverage = coverage
        self._known: dict[tuple[int, float | None], list[Constraint]] = {}

    @property
    def kept(self) -> list[int]:
        """The negatives whose clauses imply those of all the others, except `unreduced`."""
        return self._reduction[0]

    @property
    def unreduced(self) -> int:
        """The negatives that the budget did not reach, as a bit set."""
        return self._reduction[1]

    @cached_property
    def distance(self) -> Column:
        """For each example, the number of attributes on which S rejects it."""
        count = len(self.problem.labels)
        found = np.zeros(count, np.int16)
        for at, constraint in self.specific.items():
            found += ~bits.unpack(self._coverage.admitted(at, constraint, MUST), count)
        return found

    def conditions(self, row: int, positions: Sequence[int] | None = None) -> Conditions:
        """Return a negative's clause, or the part of it that is on some attributes."""
        columns, known = self.problem.examples.columns, self._known
        chosen = self.specific if positions is None else positions
        cells = {at: columns[at].item(row) for at in chosen}
        keys = [(at, cell if cell == cell else None) for at, cell in cells.items()]
        for at, key in keys:
            if (at, key) not in known:
                found = self.domains[at].against(self.specific[at], cells[at])
                if found is not None:
                    known[at, key] = found
        if new := [key for key in keys if key not in known]:
            cases = [(at, self.specific[at], cells[at]) for at, _ in new]
            known.update(zip(new, self.order.specializations(cases), strict=True))
        return [(key[0], condition) for key in keys for condition in known[key]]

    def rejected(self, negatives: list[int], coverage: Coverage, missing: Missing) -> Iterator[int]:
        """Yield, for each of some clauses, the rows that all its conditions reject."""
        count = len(coverage.rows)
        numbers = self._complete_numbers if count <= _FEW_ROWS else {}
        others = [at for at in self.specific if at not in numbers]
        step = 1 + _BLOCK // (count + 1)
        for some in (negatives[i : i + step] for i in range(0, len(negatives), step)):
            table = np.zeros((len(some), count if numbers else 0), np.bool_)
            for at, (domain, span) in numbers.items():
                cells = self.problem.examples.columns[at][some]
                _admit(table, domain, span, cells, coverage.rows.columns[at], missing)
            for row, admitted in zip(some, bits.pack_each(table), strict=True):
                for at, constraint in self.conditions(row, others):
                    admitted |= coverage.admitted(at, constraint, missing)
                yield coverage.everything ^ admitted

    @cached_property
    def _complete_numbers(self) -> dict[int, tuple[NumericDomain, Range]]:
        """The numeric attributes that no example leaves unknown, each with its interval in S."""
        columns = self.problem.examples.columns
        return {
            at: (domain, span)
            for at, domain in self.domains.items()
            if isinstance(domain, NumericDomain)
            and isinstance(span := self.specific[at], Range)
            and not domain.attribute.unknown(columns[at]).any()
        }

    @cached_property
    def _reduction(self) -> tuple[list[int], int]:
        count, alive = len(self.problem.labels), bits.pack(~self.problem.positive)
        kept, chance = 0, random.Random(0)
        budget = _CLAUSE_BITS // (count + 100_000)
        most = 1 + _BLOCK // (count + 1) if count <= _FEW_ROWS and self._complete_numbers else 1
        for near in range(1, len(self.specific) + 1):  # the nearest misses imply the most
            group = alive and bits.pack(self.distance == near)
            while group := group & alive:
                if budget <= 0:
                    return [*bits.members(kept)], alive
                start = chance.randrange(group.bit_length())  # sorted input is no worst case
                rows = [start + i for i in islice(bits.members(group >> start), min(most, budget))]
                if count < most <= budget:  # a small table is one block
                    rows = sorted(bits.members(alive), key=self.distance.item)
                each = self.rejected(rows, self._coverage, MUST)
                for row, rejected in zip(rows, each, strict=True):
                    if alive >> row & 1:
                        implied, budget = rejected | 1 << row, budget - 1
                        alive, kept = alive & ~implied, kept & ~implied | 1 << row
        return [*bits.members(kept)], 0


def _admit(
    flags: Flags,
    domain: NumericDomain,
    span: Range,
    negatives: Column,
    column: Column,
    missing: Missing,
) -> None:
    """Flag, for each negative outside `span`, the cells that `domain.against` it would admit."""
    scale = domain.scale
    sides: dict[Literal["low", "high"], Flags] = {
        "low": negatives < scale.place(span.low, -math.inf),
        "high": negatives > scale.place(span.high, math.inf),
    }
    for (side, outside), inward in zip(sides.items(), (1, -1), strict=True):
        if not outside.any():
            continue
        test = end_test(side, not scale.whole)
        inside = test.admits(column, negatives[outside, None] + inward * scale.whole)
        if test.must if missing == MUST else test.may:
            inside |= np.isnan(column)
        flags[outside] |= inside
