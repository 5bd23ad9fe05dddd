"""Exact questions about all the examples, put to a solver that holds only those it needs.

A table may have a million rows, yet a few hundred decide the answer. The solver's hypothesis is
checked against every row by array code; if it fails, some failures join the solver's examples
and the question starts again.
"""

import random
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from induce import bits, limits
from induce.budget import Budget
from induce.domains import domains_of
from induce.errors import LimitError
from induce.logic.coverage import Coverage
from induce.logic.order import Order
from induce.model.hypotheses import Hypothesis
from induce.model.rows import Indices, Rows
from induce.version_space.sat.encoding import Encoding

T = TypeVar("T")

_FIRST_CELLS = 10_000  # of the examples that the solver starts with
_FEWEST = 30  # examples that join it at a time
_SORTED = 50_000  # rows up to which the examples are put in an order of their own
_REFUSAL = LimitError(
    "the exact answer needs more search than the limit allows",
    help="try fewer `terms`, a smaller `tolerate`, or `--learner rules`",
)


class _Refuted(Exception):
    """The solver's hypothesis fails on examples that the solver has not seen."""


class GuidedSolver:
    """A counterexample-guided solver. `seed` numbers the examples that it starts with."""

    def __init__(self, order: Order, seed: Indices | None, budget: int) -> None:
        self.order, self.problem = order, order.problem
        self._seed, self._steps, self.budget = seed, budget, Budget(0, _REFUSAL)
        self.coverage = Coverage(self.problem, self.problem.examples)
        self.positive = bits.pack(self.problem.positive)
        self._random = random.Random(0)
        self._chosen = np.zeros(len(self.problem.labels), np.bool_)
        if seed is None:
            self._choose(self._ranking, max(_FEWEST, _FIRST_CELLS // len(self.problem.layout)))
            if self.problem.language.single:  # positives rule most constraints out
                self._choose(self._ranking[self.problem.positive[self._ranking]], _FEWEST)
        else:
            self._chosen[seed] = True
        self._encoding: Encoding | None = None

    def restarted(self) -> "GuidedSolver":
        """Return a solver for the same problem, which earlier questions have taught nothing."""
        return GuidedSolver(self.order, self._seed, self._steps)

    @cached_property
    def sampled(self) -> bool:
        """Whether, for some attribute, the solver has only the values that it is asked about."""
        return any(domain.sampled for domain in domains_of(self.order))

    @property
    def is_lazy(self) -> bool:
        """Whether there are examples that the solver has not seen."""
        return not self._chosen.all()

    def ask(
        self, question: Callable[[Encoding], T], queries: Rows | None = None, optional: bool = False
    ) -> T:
        """Answer a question, which must pass every hypothesis that it relies on to `checked`.

        An `optional` question has a smaller budget.
        """
        steps = min(self._steps, limits.OPTIONAL_STEPS) if optional else self._steps
        if not self.sampled:
            queries = None  # the variables are the same for all
        self.budget.allow(steps)
        with self.budget.shown("search"):
            while True:
                encoding = self._encoding if queries is None else None
                if encoding is None:
                    chosen = self._ranking[self._chosen[self._ranking]]
                    encoding = Encoding(self.order, chosen, queries, self.budget)
                    self._encoding = encoding if queries is None else self._encoding
                try:
                    return question(encoding)
                except _Refuted:
                    self._encoding = None

    def checked(self, encoding: Encoding, tight: bool = False) -> Hypothesis:
        """Return the solver's last hypothesis, once it is known to fit all the examples."""
        hypothesis = encoding.hypothesis(tight)
        if self.is_lazy:
            misclassified = self.coverage.misclassified(hypothesis, self.positive)
            if misclassified.bit_count() > self.problem.tolerate:
                new = bits.unpack(misclassified, len(self._chosen)) & ~self._chosen
                if not new.any():
                    raise AssertionError(f"the solver and Prolog disagree on {hypothesis}")
                self._choose(self._ranking[new[self._ranking]], _FEWEST + len(encoding.chosen) // 4)
                raise _Refuted
        return hypothesis

    def core(self) -> Indices:
        """Return examples that no hypothesis fits, once the solver has found that none does."""
        chosen = np.flatnonzero(self._chosen)
        self.budget.allow(self._steps)
        with self.budget.shown("search"):
            for _ in range(3):  # a core often shrinks when it is solved on its own
                encoding = Encoding(self.order, chosen, None, self.budget, optional=True)
                encoding.solver.solve(encoding.present)
                chosen = chosen[np.isin(encoding.present, [*encoding.solver.core()])]
        return chosen

    def _choose(self, rows: Indices, count: int) -> None:
        self._chosen[rows[self._random.sample(range(len(rows)), min(count, len(rows)))]] = True

    @cached_property
    def _ranking(self) -> Indices:
        """The examples in an order that, for all but large tables, is not the user's."""
        examples, labels = self.problem.examples, self.problem.labels
        if len(labels) > _SORTED:
            return np.arange(len(labels))
        return np.argsort(Rows((labels, *examples.columns)).distinct()[1], kind="stable")
