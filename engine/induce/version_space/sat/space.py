"""The version space of any language made of conjunctions, with any tolerance, by SAT."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

import numpy as np

from induce import limits
from induce.domains import Specific, constraint_chains
from induce.domains.base import Floats
from induce.errors import LimitError
from induce.logic.coverage import Coverage
from induce.logic.order import End
from induce.model.answers import Votes
from induce.model.hypotheses import NOTHING, Hypothesis
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.version_space.counting.counter import ModelCounter
from induce.version_space.counting.formulas import Formulas
from induce.version_space.sat.disagreement import disagreement, specific_member
from induce.version_space.sat.encoding import Encoding
from induce.version_space.sat.guided import GuidedSolver
from induce.version_space.sat.shortest import shortest
from induce.version_space.sat.verdicts import verdicts
from induce.version_space.space import Count, Listing, Space, Verdicts, share_covering
from induce.version_space.specific import most_specific

_SHAPES = 300  # candidates for S or G that are compared, where a hypothesis has several terms
_COMMITTEE = 64
_SMALL = 5_000  # instances, up to which S and G of `dnf` are sought


class SatVersionSpace(Space):
    """`seed` numbers examples that are known to matter. `budget` is the steps for each question."""

    def __init__(
        self, problem: Problem, seed: Indices | None = None, budget: int = limits.SOLVER_STEPS
    ) -> None:
        super().__init__(problem)
        self.guided = GuidedSolver(self.order, seed, budget)
        self.single = problem.language.single

    def consistent(self) -> bool:
        return self._member is not None

    def member(self) -> Hypothesis:
        assert self._member is not None
        return self._member

    @cached_property
    def _member(self) -> Hypothesis | None:
        if self._nothing_fits:
            return NOTHING
        language = self.problem.language
        several = language.optional_terms and language.terms > 1
        if self.guided.is_lazy and several and (lean := self._leaner()):
            return lean[0]
        return self.guided.ask(lambda e: self.guided.checked(e) if e.solver.solve() else None)

    def _leaner(self) -> list[Hypothesis]:
        """Return a member with a term to spare, if a short search finds one."""
        problem, language = self.problem, self.problem.language
        constraints = most_specific(self.order)
        term = self.order.conjunction(constraints)
        errors = self.guided.coverage.misclassified(term, self.guided.positive).bit_count()
        if errors <= problem.tolerate and len(term) <= (language.max or len(term)):
            return [language.assemble([term])]
        if language.terms == 2 and not problem.tolerate and not language.max:
            return []
        fewer = replace(problem, language=replace(language, terms=language.terms - 1))
        with suppress(LimitError):
            space = SatVersionSpace(fewer, budget=limits.OPTIONAL_STEPS)
            return [space.member()] if space.consistent() else []
        return []

    @property
    def _nothing_fits(self) -> bool:
        return self.guided.positive.bit_count() <= self.problem.tolerate

    def converged(self) -> bool:
        return self._converged

    @cached_property
    def _converged(self) -> bool:
        return disagreement(self.guided, None) is None

    def doubtful(self, acceptable: Callable[[Rows], bool]) -> Rows | None:
        met: list[Rows] = []

        def noted(row: Rows) -> bool:
            met.append(row)
            return acceptable(row)

        found = disagreement(self.guided, noted)
        # The solver tries one value for many, and the background may tell those apart.
        if found is None and met and self.guided.sampled and self.problem.background:
            return super().doubtful(acceptable)
        return found

    def suspects(self) -> Indices:
        self.consistent()
        return self.guided.core()

    def verdicts(self, rows: Rows) -> Verdicts:
        return verdicts(self.guided, self.member(), rows)

    def bounds(self, end: End, limit: int) -> Listing:
        if end == "specific" and self._nothing_fits:
            return self._listing([NOTHING], limit)
        if self.single:
            found, complete = self._extremes(end, limit + 1)
            return self._listing(found, limit, complete)
        if self.converged():
            return self._listing(self.shortest(1).members, limit)
        sizes = (a.cardinality or 16 for a in self.problem.attributes)
        if self.problem.language.optional_terms and math.prod(sizes) > _SMALL:
            return Listing([], False)
        # Terms that cannot move one by one may still move together, so compare them all.
        found, complete = self._extremes(end, _SHAPES)
        if not complete:
            return Listing([], False)
        return self._listing(self.order.extremes(end, self.order.ranked(found)), limit)

    def _extremes(self, end: End, most: int) -> tuple[list[Hypothesis], bool]:
        """Return up to `most` members whose terms go no further, and whether these are all."""
        found: list[Hypothesis] = []

        def search(encoding: Encoding) -> bool:
            sizes = (1, 2, 3) if self.single and end == "general" else ()  # the short ones first
            within = [encoding.solver.bounded(encoding.conditions[0], size) for size in sizes]
            complete, members = True, []
            for definite in islice(encoding.extremes(end, [*within, []]), most):
                members.append(self.guided.checked(encoding, tight=end == "specific"))
                complete &= definite
                if len(members) >= len(found):  # a search may start again, and then run out
                    found[:] = members
            return complete and len(members) < most

        try:
            return found, self.guided.ask(search, optional=True)
        except LimitError:
            return found, False

    def most_specific(self) -> Hypothesis:
        return specific_member(self.guided)

    def shortest(self, limit: int, tied: bool = False) -> Listing:
        if self._nothing_fits and self.problem.positive.sum() * 2 <= len(self.problem.labels):
            return Listing([NOTHING], True)
        return shortest(self.guided, limit, tied)

    def count(self) -> Count:
        if not self.problem.language.countable or self.problem.has_reals:
            return Count()
        counter = self._counter
        if isinstance(counter, Formulas):
            return Count.of(counter.total)
        count = counter.count() if counter else Count(exact=False)
        return Count.of(1) if not count.exact and self.converged() else count

    def votes(self, rows: Rows) -> Votes:
        return self._counter.votes(rows) if self._counter else Votes.none(len(rows))

    def ranking_votes(self, rows: Rows) -> Floats:
        counter = self._counter
        if isinstance(counter, Formulas) and not counter.single(rows).all():
            return share_covering(Coverage(self.problem, rows), self.committee())
        return super().ranking_votes(rows)

    def committee(self) -> list[Hypothesis]:
        return self._committee

    @cached_property
    def _committee(self) -> list[Hypothesis]:
        return self.guided.ask(lambda encoding: [*self._scattered(encoding)])

    def _scattered(self, encoding: Encoding) -> Iterator[Hypothesis]:
        """Yield members from all over the space."""
        solver, chance = encoding.solver, random.Random(0)
        literals = [x for each in chain(*encoding.constraints) for x in each.choices or each.wide]
        for _ in range(_COMMITTEE):
            assumed = chance.sample(literals, min(len(literals), 3 * len(encoding.on)))
            assumed = [x if chance.random() < 0.5 else -x for x in assumed]
            solver.prefer([*encoding.on, *(x if chance.random() < 0.5 else -x for x in literals)])
            while not solver.solve(assumed):
                assumed.remove(min(solver.core(), key=assumed.index))
            yield self.guided.checked(encoding)

    @cached_property
    def _counter(self) -> ModelCounter | Formulas | None:
        problem = self.problem
        with suppress(LimitError):
            if not self.single:
                return Formulas(self.order)
            found = constraint_chains(self.order, problem.examples, self._specific())
            return ModelCounter(problem, found, problem.examples, problem.positive)
        return None

    def _specific(self) -> Specific:
        """Return, for intervals, what every member admits: all but the outermost positives."""
        problem, spare, cells = self.problem, self.problem.tolerate, {}
        for at, attribute in enumerate(problem.attributes):
            if attribute.ordered:
                column = problem.examples.columns[at]
                known = np.sort(column[problem.positive & ~attribute.unknown(column)])
                if len(known) > 2 * spare:
                    cells[at] = known[[spare, -1 - spare]].tolist()
        return self.order.tightest(cells)
