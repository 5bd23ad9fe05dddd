"""A language and some examples as one formula, whose models are the hypotheses that fit.

Prolog says how "covers" reads over a hypothesis's conjunctions; this only translates it.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from induce.budget import Budget
from induce.domains import domains_of
from induce.domains.base import Literals, Unconstrained
from induce.logic.completions import complete
from induce.logic.coverage import cover_formula, translate
from induce.logic.order import End, Order
from induce.logic.solver import TRUE, Solver
from induce.model.hypotheses import Hypothesis
from induce.model.rows import Indices, Rows

_CELL = 10  # steps that it is worth to encode one cell for one term

Completion = dict[int, list[int]]  # by column: a literal for each of the attribute's points


class Encoding:
    """Holds the examples numbered `chosen`, and can be asked about the rows of `queries`.

    If the examples are `optional`, each counts only while its literal in `present` is assumed.
    """

    def __init__(
        self,
        order: Order,
        chosen: Indices,
        queries: Rows | None,
        budget: Budget,
        optional: bool = False,
    ) -> None:
        problem = self.problem = order.problem
        language, self.width = problem.language, len(problem.attributes)
        self.order, self.chosen, self.solver = order, chosen, Solver(budget)
        self.formula = cover_formula(language.shape)
        solver, examples = self.solver, complete(problem, problem.examples.take(chosen))
        count = language.conjunctions
        budget.spend(_CELL * count * len(problem.layout) * (len(examples.rows) + 30))
        rows = examples.rows + queries if queries else examples.rows
        # Ends may cut the span between two numbers into this many parts. That matters only to
        # missing values.
        missing = any(c.dtype.kind == "f" and np.isnan(c).any() for c in rows.columns)
        between = 2 * count + 1 if missing else 1
        # Most attributes of a wide table vary too much among the positives to be constrained.
        binding = language.single and not optional
        positives = problem.examples.take(chosen[problem.positive[chosen] & binding])
        self.variables = [
            Unconstrained(order, at)
            if domain.is_free(positives.columns[at])
            else domain.variables([*rows.columns[at :: self.width]], between)
            for at, domain in enumerate(domains_of(order))
        ]
        self.constrained = {
            at: each
            for at, each in enumerate(self.variables)
            if not isinstance(each, Unconstrained)
        }
        self.on = solver.fresh(count) if language.optional_terms else [solver.variable()] * count
        self.constraints = [[each.add(solver, on) for each in self.variables] for on in self.on]
        self.conditions = [
            [self._condition(on, constraint) for constraint in constraints]
            for on, constraints in zip(self.on, self.constraints, strict=True)
        ]
        if language.max is not None:
            for conditions in self.conditions:
                solver.at_most(conditions, language.max)
        right = [
            self._fits(examples.of(row), positive)
            for row, positive in enumerate(problem.positive[chosen])
        ]
        self.present = solver.fresh(len(right) * optional)
        if optional:
            right = [solver.some([-p, r]) for p, r in zip(self.present, right, strict=True)]
        solver.at_most([-literal for literal in right], problem.tolerate)

    def _fits(self, completions: list[list[float]], positive: bool) -> int:
        """Return a literal that says: one of the rows that stand for an example gets its label."""
        ways = [*map(self.includes if positive else self.excludes, completions)]
        return self.solver.some(ways) if ways[1:] else ways[0]

    def includes(self, cells: Sequence[float], completion: Completion | None = None) -> int:
        """Return a literal that says: the hypothesis covers some completion of a row."""
        solver, gates = self.solver, {}

        def meets(term: int, part: int) -> int:
            if (term, part) not in gates:
                needs = [self.on[term]]
                for column, constraint, point in self._cells(term, part, cells):
                    admits = self.variables[column % self.width].admits
                    if point is not None:
                        needs += admits(constraint, point)
                    elif completion:
                        for point, taken in enumerate(completion[column]):
                            needs += [solver.some([-taken, a]) for a in admits(constraint, point)]
                gates[term, part] = solver.every(needs)
            return gates[term, part]

        return translate(self.formula, meets, solver.every, solver.some)

    def excludes(self, cells: Sequence[float], completion: Completion | None = None) -> int:
        """Return a literal that says: the hypothesis leaves out some completion of a row."""
        solver, gates = self.solver, {}
        completion = {} if completion is None else completion

        def misses(term: int, part: int) -> int:
            if (term, part) not in gates:
                ways = [-self.on[term]]
                for column, constraint, point in self._cells(term, part, cells):
                    admits = self.variables[column % self.width].admits
                    if point is not None:
                        ways += [-literal for literal in admits(constraint, point)]
                    elif len(self.on) == 1 and column not in completion:
                        ways += [-literal for literal in constraint.free]
                    else:  # all the conjunctions have to miss the same completion
                        if column not in completion:
                            completion[column] = self.choice(column)
                        ways.append(solver.some(-literal for literal in constraint.free))
                        for point, taken in enumerate(completion[column]):
                            solver.add(
                                [-ways[-1], -taken, *(-a for a in admits(constraint, point))]
                            )
                gates[term, part] = solver.some(ways)
            return gates[term, part]

        return translate(self.formula, misses, solver.some, solver.every)

    def choice(self, column: int) -> list[int]:
        """Return literals that pick one of a column's points."""
        literals = self.solver.fresh(len(self.variables[column % self.width].cells))
        self.solver.add(literals)
        self.solver.at_most(literals, 1)
        return literals

    def hypothesis(self, tight: bool = False) -> Hypothesis:
        """Read the solver's last model."""
        terms = [
            self.order.conjunction(
                {
                    at: self.variables[at].constraint(self.solver, s, tight)
                    for at, s in enumerate(constraints)
                }
            )
            for on, constraints in zip(self.on, self.constraints, strict=True)
            if self.solver.holds(on)
        ]
        return self.problem.language.assemble(terms)

    def extremes(self, end: End, within: Sequence[Sequence[int]] = ((),)) -> Iterator[bool]:
        """Put the solver at each model whose conjunctions cannot go further toward an end.

        `within` gives sets of assumptions to exhaust in turn. What is yielded says whether the
        model is one concept, rather than a point that stands for many.
        """
        solver, sign = self.solver, 1 if end == "general" else -1
        toward = [
            [sign * wide for constraint in constraints for wide in constraint.wide]
            for constraints in self.constraints
        ]
        flat, unlisted = [literal for term in toward for literal in term], solver.variable()
        for assumptions in within:
            while solver.solve([unlisted, *assumptions]):
                self.push(flat, [unlisted])
                short = [[i for i, x in enumerate(term) if not solver.holds(x)] for term in toward]
                for terms in permutations(toward) if len(toward) <= 5 else [toward]:
                    beyond = (
                        term[i] for term, ways in zip(terms, short, strict=True) for i in ways
                    )
                    solver.add([-unlisted, *beyond])
                yield all(
                    each.is_concept(solver, constraint, end)
                    for on, constraints in zip(self.on, self.constraints, strict=True)
                    for each, constraint in zip(self.variables, constraints, strict=True)
                    if solver.holds(on)
                )

    def push(self, literals: list[int], assumptions: list[int]) -> None:
        """From the last model, move to one where as many of `literals` hold as can be added."""
        solver = self.solver
        while True:
            solver.prefer(literals)
            held = [literal for literal in literals if solver.holds(literal)]
            more = solver.some(set(literals).difference(held))
            moved = solver.solve([*assumptions, more, *held])
            solver.add([-more])
            if not moved:
                return

    def _condition(self, on: int, constraint: Literals) -> int:
        """Return a literal that holds unless a constraint is `any`."""
        condition = self.solver.variable()
        for free in constraint.free:
            if free != TRUE:
                self.solver.add([-on, free, condition])
        return condition

    def _cells(
        self, term: int, part: int, cells: Sequence[float]
    ) -> Iterator[tuple[int, Literals, int | None]]:
        for at, each in self.constrained.items():
            column = part * self.width + at
            yield column, self.constraints[term][at], each.point(cells[column])
