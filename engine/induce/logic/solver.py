"""A SAT solver with a budget, and gates to build formulas from."""

from collections.abc import Iterable, Sequence

from induce.budget import Budget

TRUE = 1  # a literal; its negation is false

_SLICE = 500_000  # steps between two chances for Ctrl-C
_CONFLICT = 400  # steps that a conflict is worth
_LONG = 1_000  # literals of a bound


class Solver:
    """A step of `budget` is about one propagation. A gate's literal implies its formula."""

    def __init__(self, budget: Budget) -> None:
        from pysat.solvers import Minicard  # the Glucose solvers overrun their budgets

        self.budget, self.variables, self._steps = budget, TRUE, 0
        self._solver = Minicard(bootstrap_with=[[TRUE]])
        self.add, self.prefer = self._solver.add_clause, self._solver.set_phases
        self._model: list[int] = []
        self._weight = 1  # steps that a propagation is worth: a long bound slows each one

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def fresh(self, count: int) -> list[int]:
        self.variables += count
        return list(range(self.variables - count + 1, self.variables + 1))

    def every(self, literals: Iterable[int]) -> int:
        gate = self.variable()
        for literal in literals:
            self.add([-gate, literal])
        return gate

    def some(self, literals: Iterable[int]) -> int:
        gate = self.variable()
        self.add([-gate, *literals])
        return gate

    def at_most(self, literals: Sequence[int], bound: int) -> None:
        if not bound:
            for literal in literals:
                self.add([-literal])
        elif len(literals) > bound:
            self._solver.add_atmost(list(literals), bound)

    def bounded(self, literals: Sequence[int], bound: int) -> list[int]:
        """Return assumptions under which at most `bound` of some literals hold."""
        padding = self.fresh(max(0, len(literals) - bound))
        self.at_most([*literals, *padding], len(literals))
        self._weight += len(literals) // _LONG
        return padding

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        answer = None
        while answer is None:
            self._solver.conf_budget(1 + _SLICE // _CONFLICT // self._weight)
            self._solver.prop_budget(_SLICE // self._weight + self.variables)
            answer = self._solver.solve_limited(list(assumptions), expect_interrupt=True)
            counts = self._solver.accum_stats()
            steps = counts["propagations"] + _CONFLICT * counts["conflicts"]
            self._steps, before = steps, self._steps
            self.budget.spend((steps - before) * self._weight + self.variables)
        self._model = self._solver.get_model() if answer else self._model
        return bool(answer)

    def once(self, literal: int) -> bool:
        """Solve assuming a gate, and then rule that gate out for good."""
        answer = self.solve([literal])
        self.add([-literal])
        return answer

    def holds(self, literal: int) -> bool:
        """Tell whether a literal is true in the last model."""
        variable = abs(literal)
        return (variable <= len(self._model) and self._model[variable - 1] > 0) == (literal > 0)

    def core(self) -> set[int]:
        """Return assumptions that explain the last failure."""
        return set(self._solver.get_core() or ())
