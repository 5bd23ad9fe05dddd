"""The conjunctions of a language as choices of one step on each of several ladders.

A ladder is a run of ever tighter constraints on one attribute: one end of an interval, or a single
value, group or excluded value. Step 0 asks nothing. Steps that cannot be the best are left out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from induce.budget import Budget
from induce.logic import bridge, notation
from induce.logic.coverage import MAY, MUST, Coverage, admitted, rulings
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Conjunction, Constraint, Is, Not, OneOf, Range
from induce.model.problem import Problem


class Rung(NamedTuple):
    """A step, with the positives that it may cover and the negatives that it must."""

    constraint: Constraint
    positives: int
    negatives: int


class Ladder(dict[int, Rung]):
    """Its steps, from 1 to `height`, are worked out when first used."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __init__(
        self, owner: "Ladders", position: int, height: int, constraint: Callable[[int], Constraint]
    ) -> None:
        self.owner, self.position, self.height, self.constraint = (
            owner,
            position,
            height,
            constraint,
        )

    def __missing__(self, step: int) -> Rung:
        self[step] = rung = self.owner.rung(self.position, self.constraint(step - 1))
        return rung


class Ladders:
    """All the ladders of a problem with one concept."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.positives = Coverage(problem, problem.examples.take(problem.positive))
        self.negatives = Coverage(problem, problem.examples.take(~problem.positive))
        self.step = 400 + len(problem.labels) // 32  # the work of one operation on a set of rows
        # Where a positive has a gap, values of which a constraint has to admit one.
        self._witnesses: dict[int, Column] = {}

    def __iter__(self) -> Iterator[Ladder]:
        for position, attribute in enumerate(self.problem.attributes):
            if not self.budget.exhausted:
                yield from (self._ends if attribute.numeric else self._words)(position, attribute)

    def rung(self, position: int, constraint: Constraint) -> Rung:
        values = len(self.problem.attributes[position].values)
        self.budget.spend(30_000 + 2 * len(self.problem.labels) + values)
        positives = self.positives.admitted(position, constraint, MAY)
        return Rung(constraint, positives, self.negatives.admitted(position, constraint, MUST))

    def satisfiable(self, steps: Iterable[tuple[Ladder, int]], position: int) -> bool:
        """Say whether the steps on an attribute leave a value to fill a positive's gap with."""
        if position not in self._witnesses:
            return True
        constraints = [
            ladder[step].constraint for ladder, step in steps if ladder.position == position
        ]
        witnesses = self._witnesses[position]
        self.budget.spend(len(constraints) * (5_000 + len(witnesses)))
        return len(_admitted_by_all(self.problem.attributes[position], constraints, witnesses)) > 0

    def conjunction(self, steps: Iterable[tuple[Ladder, int]]) -> Conjunction:
        """Return the conjunction that takes one step on each of some ladders."""
        chosen: dict[int, list[Constraint]] = {}
        for ladder, step in steps:
            chosen.setdefault(ladder.position, []).append(ladder[step].constraint)
        attributes = self.problem.attributes
        return Conjunction(
            tuple((attributes[i], self._joined(attributes[i], chosen[i])) for i in sorted(chosen))
        )

    def canonical(self, conjunction: Conjunction) -> Conjunction:
        """Spell a conjunction as the problem's language does."""
        return Conjunction(
            tuple(
                (
                    a,
                    self._joined(a, [c])
                    if self.problem.language.sets or a.kind == "ordered"
                    else c,
                )
                for a, c in conjunction.conditions
            )
        )

    def _joined(self, attribute: Attribute, constraints: Sequence[Constraint]) -> Constraint:
        if attribute.numeric:
            first, last = (c for c in (constraints[0], constraints[-1]) if isinstance(c, Range))
            lower, upper = (first, last) if first.low is not None else (last, first)
            return Range(lower.low, upper.high, lower.low_open, upper.high_open)
        codes = _admitted_by_all(attribute, constraints, np.arange(attribute.cardinality))
        domain = attribute.domain_term(self.problem.language.sets)
        values = [attribute.value_term(code) for code in codes.tolist()]
        joined = notation.constraint_from(bridge.call("constraints", "tightest", domain, values))
        assert joined is not None
        return joined

    def _ends(self, position: int, attribute: Attribute) -> Iterator[Ladder]:
        """An interval may as well end at the values of positives, unless it covers only gaps."""
        cells = self.positives.rows.columns[position]
        points = np.unique(cells[~attribute.unknown(cells)])
        if attribute.unknown(cells).any():
            spare = _spare(attribute, self.negatives.rows.columns[position])
            self._witnesses[position] = points = np.union1d(points, spare)
        self.budget.spend(30 * len(cells))
        lows, highs = points[points != attribute.low], points[points != attribute.high][::-1]
        yield Ladder(self, position, len(lows), lambda i: Range(low=lows.item(i)))
        yield Ladder(self, position, len(highs), lambda i: Range(high=highs.item(i)))

    def _words(self, position: int, attribute: Attribute) -> Iterator[Ladder]:
        cells, values = self.positives.rows.columns[position], attribute.values
        if gaps := attribute.unknown(cells).any():
            self._witnesses[position] = np.arange(attribute.cardinality)
        runs: list[list[Constraint]]
        if attribute.kind == "ordered":
            runs = [[Range(low=v) for v in values[1:]], [Range(high=v) for v in values[-2::-1]]]
        elif attribute.kind == "nominal" and self.problem.language.sets:
            runs = [[Not(Is(value))] for value in sorted(values) if attribute.cardinality > 1]
            runs += [[OneOf(values)]] if attribute.open and values else []
        else:
            self.budget.spend(20_000 * len(values))
            if self.budget.exhausted:
                return
            terms = bridge.call("constraints", "constraints_each", [attribute.domain_term()])[0]
            useless = (
                set() if gaps else set(values) - {attribute.decode(c) for c in np.unique(cells)}
            )
            named = [c for c in map(notation.constraint_from, terms) if c]
            runs = [
                [c]
                for c in sorted(named, key=repr)
                if not (isinstance(c, Is) and c.name in useless)
            ]
        rulings(attribute, [constraint for run in runs for constraint in run])
        yield from (Ladder(self, position, len(run), run.__getitem__) for run in runs)


def _admitted_by_all(
    attribute: Attribute, constraints: Iterable[Constraint], cells: Column
) -> Column:
    for constraint in constraints:
        cells = cells[admitted(attribute, constraint, cells, MUST)]
    return cells


def _spare(attribute: Attribute, negatives: Column) -> Column:
    """Return a number of the domain that no negative has or, if there is none, all its numbers."""
    taken = np.unique(negatives[~attribute.unknown(negatives)])
    if attribute.low is None or attribute.high is None:
        top = taken.max(initial=0)
        return np.array([max(top + 1, np.nextafter(top, np.inf))])
    ends = np.union1d(taken, [attribute.low, attribute.high])
    middles = ends[:-1] / 2 + ends[1:] / 2
    tried = np.union1d(ends, np.floor(middles) if attribute.whole else middles)
    free = np.setdiff1d(tried, taken)
    return free[:1] if len(free) else tried
