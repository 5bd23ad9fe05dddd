"""Words, where a constraint is one value, a group of a taxonomy or `any`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from induce.domains.base import ConstraintChain, Domain, Literals, Variables, afford
from induce.logic.coverage import MUST, admitted_codes
from induce.logic.order import End
from induce.logic.solver import Solver
from induce.model.answers import POSITIVE
from induce.model.attributes import Column
from induce.model.hypotheses import Constraint, Is, Not, OneOf
from induce.model.rows import Rows

TRIED_VALUES = 128  # in rules: those that say most about the class
_NEGATED = 32  # of those: the commonest
_NEGATED_DOMAIN = 2048  # the most values among which `!=` is tried
_SOLVER_VALUES = 1_000  # more are not all given to the solver


class NominalDomain(Domain):
    @cached_property
    def constraints(self) -> list[Constraint | None]:
        """All of them, the most specific first."""
        return self.order.constraints([self.position])[0]

    def count(self, values: int) -> int:
        listed = self.attribute.groups or not self.attribute.given
        every = len(self.constraints) if listed else self.attribute.cardinality + 1
        return min(every, 2 * values - 1)

    def shattered(self, values: int) -> tuple[int, int]:
        return min(values - 1, 1), min(values, 2)

    def conditions(self, negation: bool) -> Iterator[Constraint]:
        attribute, names = self.attribute, self._telling()
        listed = self.constraints if attribute.groups else []
        groups = [c for c in listed if isinstance(c, Is) and c.name not in attribute.codes]
        yield from [*map(Is, names), *groups]
        if negation and attribute.cardinality <= _NEGATED_DOMAIN and len(names) > 2:
            counts = self._class_counts().sum(axis=1).tolist()
            common = sorted(names, key=lambda name: -counts[attribute.codes[name]])[:_NEGATED]
            yield from map(Not, [*map(Is, sorted(common)), *groups])

    def specializations(self) -> Iterator[Sequence[Constraint]]:
        every = sorted(filter(None, self.constraints), key=repr)
        seen = self._class_counts()[:, POSITIVE] > 0
        each = zip(every, admitted_codes(self.attribute, every), strict=True)
        return ([constraint] for constraint, admitted in each if seen[admitted.codes].any())

    @property
    def partly_tried(self) -> bool:
        return len(self.attribute.values) > TRIED_VALUES

    def meet(self, constraints: Sequence[Constraint]) -> Constraint:
        attribute = self.attribute
        each = [some.table(attribute, MUST) for some in admitted_codes(attribute, constraints)]
        shared = np.logical_and.reduce(each)
        for constraint, table in zip(constraints, each, strict=True):
            if np.array_equal(table, shared):
                return constraint
        flags = list(zip(attribute.values, shared.tolist(), strict=False))
        inside, unseen = tuple(name for name, flag in flags if flag), attribute.open and shared[-2]
        if not unseen and len(inside) == 1:
            return Is(inside[0])
        if not unseen and any(isinstance(constraint, OneOf) for constraint in constraints):
            return OneOf(inside)
        return Not(OneOf(tuple(name for name, flag in flags if not flag)))

    def weaker(self, constraint: Constraint) -> list[Constraint | None]:
        return self.order.chains({self.position: constraint})[self.position]

    def chains(self, rows: Rows, specific: Constraint | None) -> Iterator[ConstraintChain]:
        return self.chains_of([self], rows, {self.position: specific})

    @classmethod
    def chains_of(
        cls, domains: Sequence[Self], rows: Rows, specific: Mapping[int, Constraint | None]
    ) -> Iterator[ConstraintChain]:
        """Give each domain one chain, with few calls to Prolog."""
        order, starts = domains[0].order, {d.position: specific.get(d.position) for d in domains}
        free = [at for at, start in starts.items() if start is None]
        afford(sum(order.attributes[at].cardinality ** 2 for at in free) // 8)
        options = order.chains({at: start for at, start in starts.items() if start})
        options.update(zip(free, order.constraints(free), strict=True))
        for at, some in options.items():
            yield ConstraintChain(at, order.attributes[at], some, [1] * len(some))

    @property
    def sampled(self) -> bool:
        return self.attribute.cardinality > _SOLVER_VALUES and not self.attribute.groups

    def is_free(self, positives: Column) -> bool:
        if self.attribute.groups or self.sampled or len(positives) <= self.problem.tolerate + 1:
            return False
        counts = np.bincount(positives[~self.attribute.unknown(positives)], minlength=1)
        return bool(counts.sum() - counts.max() > self.problem.tolerate)

    def variables(self, columns: list[Column], between: int) -> Variables:
        return _Variables(self, columns)

    def _class_counts(self) -> NDArray[np.intp]:
        """Count the examples of each class that have each value."""
        problem, codes = self.problem, self.attribute.cardinality
        classes, column = len(problem.classes), problem.examples.columns[self.position]
        cells = (column.astype(np.intp) + 1) * classes + problem.labels
        return np.bincount(cells, minlength=(codes + 1) * classes).reshape(-1, classes)[1:]

    def _telling(self) -> list[str]:
        """Return the values in order of spelling; of very many, those furthest from chance."""
        problem, attribute = self.problem, self.attribute
        if not self.partly_tried:
            return sorted(attribute.values)
        column = problem.examples.columns[self.position].astype(np.intp) + 1
        classes = len(problem.classes)
        pairs, counts = np.unique(column * classes + problem.labels, return_counts=True)
        codes, labels = np.divmod(pairs, classes)
        expected = np.bincount(column)[codes] * np.bincount(problem.labels)[labels] / len(column)
        surprise = np.zeros(attribute.cardinality + 1)
        np.maximum.at(surprise, codes, (counts - expected) / np.sqrt(expected + 1))
        ranked = sorted(zip((-surprise[1:]).tolist(), attribute.values, strict=False))
        return sorted(name for _, name in ranked[:TRIED_VALUES])


class ConditionDomain(NominalDomain):
    """A background condition, which a hypothesis may require. Only a rule may deny it."""

    def conditions(self, negation: bool) -> Iterator[Constraint]:
        yield Is("true")
        if negation:
            yield Not(Is("true"))


class _Variables(Variables):
    """One of the constraints that Prolog lists: a value, a group or `any`.

    Of very many values, those that no row has are alike, and a few stand for them all.
    """

    def __init__(self, domain: NominalDomain, columns: list[Column]) -> None:
        order, position = domain.order, domain.position
        super().__init__(order, position)
        kept, self.stand_ins = np.ones(len(self.cells), np.bool_), set[float]()
        if domain.sampled:
            language = order.problem.language
            kept = np.isin(self.cells, np.concatenate(columns))
            others, enough = np.flatnonzero(~kept), 2 * language.conjunctions + 1
            kept[others[:enough]] = True
            self.stand_ins = {*others[:enough].tolist()} if len(others) > enough else set()
        self.cells = [*np.flatnonzero(kept).tolist()]
        options = order.constraints([position])[0]
        admitted, places = admitted_codes(self.attribute, options), kept.cumsum() - 1
        self.options: dict[Constraint | None, list[int]] = {
            option: places[some.codes[kept[some.codes]]].tolist()
            for option, some in zip(options, admitted, strict=True)
            if option is None or kept[some.codes[0]]
        }

    def add(self, solver: Solver, on: int) -> Literals:
        solver.budget.spend(50 * len(self.cells))
        choices, wide = solver.fresh(len(self.options)), solver.fresh(len(self.cells))
        solver.add([-on, *choices])
        solver.at_most([-on, *choices], 1)
        reasons = [[-literal] for literal in wide]
        for choice, points in zip(choices, self.options.values(), strict=True):
            for point in points:
                solver.add([-choice, wide[point]])
                reasons[point].append(choice)
        for clause in reasons:
            solver.add(clause)
        return Literals(wide, [choices[[*self.options].index(None)]], choices)

    def is_concept(self, solver: Solver, literals: Literals, end: End) -> bool:
        held = (solver.holds(literals.wide[self.points[cell]]) for cell in self.stand_ins)
        return solver.holds(literals.free[0]) or not any(held)

    def constraint(self, solver: Solver, literals: Literals, tight: bool) -> Constraint | None:
        pairs = zip(self.options, literals.choices, strict=True)
        return next(option for option, choice in pairs if solver.holds(choice))
