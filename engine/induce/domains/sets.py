"""Words under the option `sets`, where a constraint is any set of values."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

import numpy as np

from induce.domains.base import ConstraintChain, Domain, Literals, Variables
from induce.domains.nominal import NominalDomain
from induce.logic.coverage import admitted_codes
from induce.logic.order import Order
from induce.logic.solver import Solver
from induce.model.attributes import Column
from induce.model.hypotheses import Constraint, Is, Not, OneOf
from induce.model.rows import Rows

_TRIED_SIZE = 8  # of a set in a rule


class SetDomain(NominalDomain):
    def count(self, values: int) -> int:
        return (1 << values) - 1

    def shattered(self, values: int) -> tuple[int, int]:
        return values - 1, values

    def conditions(self, negation: bool) -> Iterator[Constraint]:
        """Add the sets of the values in which some class has its greatest shares."""
        yield from NominalDomain(self.order.without_sets, self.position).conditions(negation)
        codes, names = self.attribute.codes, self._telling()
        counts, found = self._class_counts()[[codes[name] for name in names]], set()
        for shares in (counts / (counts.sum(axis=1, keepdims=True) + 1)).T:
            ranked = [names[i] for i in np.argsort(-shares, kind="stable")]
            found |= {tuple(sorted(ranked[:n])) for n in range(2, min(_TRIED_SIZE + 1, len(names)))}
        for chosen in sorted(found, key=lambda chosen: (len(chosen), chosen)):
            yield OneOf(tuple(sorted(chosen, key=codes.__getitem__)))

    def specializations(self) -> Iterator[Sequence[Constraint]]:
        drops = self._drops if self.attribute.cardinality > 1 else []
        admitted_codes(self.attribute, drops)  # all in one call
        return ([drop] for drop in sorted(drops, key=repr))

    def weaker(self, constraint: Constraint) -> list[Constraint | None]:
        return Domain.weaker(self, constraint)

    def chains(self, rows: Rows, specific: Constraint | None) -> Iterator[ConstraintChain]:
        """Give each value a chain of its own, which drops it or keeps it."""
        at, attribute = self.position, self.attribute
        if attribute.cardinality == 1:
            yield ConstraintChain(at, attribute, [None], [1])
            return
        kept = set(admitted_codes(attribute, [specific])[0].codes.tolist()) if specific else set()
        for code, drop in enumerate(self._drops):
            if code not in kept:
                yield ConstraintChain(at, attribute, [drop, None], [1, 1], drops_value=not specific)

    @classmethod
    def chains_of(
        cls, domains: Sequence[Self], rows: Rows, specific: Mapping[int, Constraint | None]
    ) -> Iterator[ConstraintChain]:
        return (chain for d in domains for chain in d.chains(rows, specific.get(d.position)))

    @property
    def sampled(self) -> bool:
        return False

    def is_free(self, positives: Column) -> bool:
        """A set can hold any values, so it takes them all to rule the smaller sets out."""
        known = positives[~self.attribute.unknown(positives)]
        counts = np.bincount(known, minlength=self.attribute.cardinality)
        return bool(len(counts) > 1 and counts.min() > self.problem.tolerate)

    def variables(self, columns: list[Column], between: int) -> Variables:
        return _Variables(self.order, self.position)

    @property
    def _drops(self) -> list[Constraint]:
        """For each code, the constraint that admits all the others."""
        values = self.attribute.values
        return [*(Not(Is(value)) for value in values), *[OneOf(values)] * self.attribute.open]


class _Variables(Variables):
    """One variable for each value: whether the set has it."""

    def __init__(self, order: Order, position: int) -> None:
        super().__init__(order, position)
        self._spelled: dict[tuple[float, ...], Constraint | None] = {}

    def add(self, solver: Solver, on: int) -> Literals:
        wide = solver.fresh(len(self.cells))
        solver.add([-on, *wide])
        for literal in wide:
            solver.add([on, -literal])
        return Literals(wide, wide, [])

    def constraint(self, solver: Solver, literals: Literals, tight: bool) -> Constraint | None:
        kept = tuple(
            c for c, wide in zip(self.cells, literals.wide, strict=True) if solver.holds(wide)
        )
        if kept not in self._spelled:
            self._spelled[kept] = self.order.tightest({self.position: kept})[self.position]
        return self._spelled[kept]
