"""Exact counts where a hypothesis has several terms: `dnf` and `objects`.

A diagram sorts all conjunctions into classes by the examples' objects that they cover. A
hypothesis is then a multiset of conjunctions, so each has one spelling; in `dnf` a term may be
the empty conjunction. Past the budget there is no size and no vote: members lie in separate groups
of very unequal size, and no quick sample of them has an honest interval.
"""

import math
from contextlib import suppress
from functools import cached_property
from itertools import combinations_with_replacement, pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.domains import constraint_chains
from induce.domains.base import Floats
from induce.domains.interval_chains import NEGLIGIBLE
from induce.errors import LimitError
from induce.logic.coverage import cover_formula, translate
from induce.logic.order import Order
from induce.model.answers import Votes
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.counting.counter import layers_of
from induce.version_space.counting.diagram import DecisionDiagram, Requirements

_TOO_MANY = "there are too many hypotheses to count one by one"
_WORDS = 2**21
_COMPLETIONS = 256


class Formulas:
    """The members of a version space, as choices of one class of conjunctions for each term.

    The classes tell apart the examples and, if there is one, the completions of a `query`.
    """

    def __init__(self, order: Order, query: Rows | None = None) -> None:
        problem, self.order = order.problem, order
        language, count = problem.language, len(problem.labels)
        if count > 2_000:
            raise LimitError(_TOO_MANY)
        # An order of the examples' own, so that the user's changes no rounding.
        by_name = [
            column
            for _, column in sorted(
                zip(problem.layout, problem.examples.columns, strict=True),
                key=lambda pair: pair[0].name,
            )
        ]
        problem = problem.take(np.argsort(Rows((problem.labels, *by_name)).distinct()[1]))
        positive = np.append(problem.positive, np.zeros(len(query or ()), bool))
        rows = problem.examples + query if query else problem.examples
        rows, owner = _completed(problem, rows, positive)
        meets, weights = self._classes(rows, positive[owner], owner)
        size = language.conjunctions
        if math.comb(len(meets) + size - 1, size) * (1 + len(rows) // 32) > limits.FORMULAS:
            raise LimitError(_TOO_MANY)
        picks: NDArray[Any] = np.fromiter(
            combinations_with_replacement(range(len(meets)), size), np.dtype((np.intp, (size,)))
        )
        formula = cover_formula(language.shape)
        covered = translate(formula, lambda term, part: meets[picks[:, term], part])
        if len(rows):
            starts = np.searchsorted(owner, range(len(positive)))
            covered = np.logical_and.reduceat(covered, starts, 1)
        fit = (covered[:, :count] != problem.positive).sum(axis=1) <= problem.tolerate
        self._picks = picks = picks[fit]
        # A class of n conjunctions that is picked r times gives n (n + 1) ... / r! multisets.
        self._ways, repeats = np.ones(len(picks), object), np.zeros(len(picks), object)
        self._choices = []  # for each term, the conjunctions in its class, without and with repeats
        for term in range(size):
            repeats = (repeats + 1) * (picks[:, term] == picks[:, term - 1]) if term else repeats
            own = weights[picks[:, term]]
            if problem.has_reals:
                self._choices.append((own, own))
                self._ways = self._ways * own / (repeats + 1)
            else:
                self._choices.append((own, own + repeats))
                self._ways = self._ways * (own + repeats) // (repeats + 1)
        nothing_fits = int(problem.positive.sum()) <= problem.tolerate
        empty = nothing_fits and not problem.has_reals and not language.optional_terms
        self.total = self._ways.sum() + empty
        if not self.total:
            raise LimitError("the members have no volume")
        self._vote = self._ways[covered[fit, count:].all(axis=1)].sum() / self.total

    def votes(self, rows: Rows) -> Votes:
        """Return each row's exact vote, or none where it cannot be counted."""
        first, kind = rows.distinct()
        rows, shares = rows.take(first), np.full(len(first), np.nan)
        single = self.single(rows)
        with progress("votes", len(rows)) as advance:
            step = 1 + 2**20 // max(len(self._picks), *(e.size for e in self._diagram.edges), 1)
            places = np.flatnonzero(single)
            for some in (places[i : i + step] for i in range(0, len(places), step)):
                shares[some] = self._some_term_covers(rows.take(some))
                advance(len(some))
            for row in np.flatnonzero(~single).tolist():
                with suppress(LimitError):
                    shares[row] = Formulas(self.order, rows.take([row]))._vote
                advance(1)
        if self.order.problem.has_reals:
            shares[shares < NEGLIGIBLE * 1e6] = 0
        return Votes.exact(shares[kind])

    def single(self, rows: Rows) -> Flags:
        """Flag the complete rows, if any one term can cover them. Others need a count each."""
        problem = self.order.problem
        missing = [a.unknown(c) for a, c in zip(problem.layout, rows.columns, strict=True)]
        union = problem.language.optional_terms or problem.language.conjunctions == 1
        return np.asarray(~np.any(missing, axis=0) & union)

    def _classes(self, rows: Rows, positive: Flags, owner: Indices) -> tuple[Flags, NDArray[Any]]:
        """Return which objects of which rows each class of conjunctions covers, and its weight."""
        problem = self.order.problem
        language, width = problem.language, len(problem.attributes)
        objects = Rows(tuple(np.concatenate(rows.columns[at::width]) for at in range(width)))
        self._chains = sorted(
            constraint_chains(self.order, objects, {}), key=lambda chain: chain.attribute.name
        )
        layers = layers_of(self._chains, objects, np.tile(positive, language.count))
        barred = np.arange(layers[0].admits.shape[1] if layers else len(objects)) >= len(objects)
        strict = problem.tolerate == 0
        if language.optional_terms and strict:  # no term may cover a complete negative
            complete = np.bincount(owner, minlength=1)[owner] == 1
            barred[: len(rows)] = complete & ~positive & (owner < len(problem.labels))
        self._diagram = DecisionDiagram(
            layers, Requirements(barred & False, barred, 0, language.max), _WORDS
        )
        self._reach = self._diagram.reach()
        ends = np.ascontiguousarray(self._diagram.ends.T).view(np.uint8)
        meets = np.unpackbits(ends, axis=1, bitorder="little")[:, : len(objects)].astype(bool)
        meets, weights = meets.reshape(len(meets), language.count, len(rows)), self._reach[-1]
        if language.optional_terms:  # the last class is the empty term, which has no volume
            nothing = np.zeros((1, 1, len(rows)), bool)
            return np.vstack([meets, nothing]), np.append(weights, int(not problem.has_reals))
        # Without tolerance, a term that has an object to itself covers one in every positive.
        strict &= language.terms == 1
        useful = np.asarray(meets[:, :, positive].any(axis=1)).all(axis=1) | (not strict)
        return meets[useful], weights[useful]

    def _some_term_covers(self, rows: Rows) -> Floats:
        """Return the share of the members that have a term that covers each row."""
        covering = np.ones((len(self._reach[0]), len(rows)))  # of the weight that reaches a state
        for chain, (option, source, target, flow, size) in zip(
            self._chains, self._flows, strict=True
        ):
            weights = np.array([weight or 1 for weight in chain.weights], np.float64)
            admitted = chain.shares(rows.columns[chain.position]) / weights[:, None]
            moved = covering[source] * admitted[option] * flow[:, None]
            covering = np.zeros((size, len(rows)))
            np.add.at(covering, target, moved)
        covering = np.vstack([covering, np.zeros(len(rows))])
        hit = np.zeros((len(self._picks), len(rows)))
        for picked, fresh in zip(self._picks.T, self._fresh, strict=True):
            hit += (1 - hit) * covering[picked] * fresh[:, None]
        shares: Floats = (hit * self._shares[:, None]).cumsum(axis=0)[-1]  # in a fixed order
        return np.array([float(f"{share:.13g}") for share in shares])  # so that a tie is a tie

    @cached_property
    def _shares(self) -> Floats:
        return _ratios(self._ways, self.total)

    @cached_property
    def _fresh(self) -> list[Floats]:
        return [_ratios(*pair) for pair in self._choices]

    @cached_property
    def _flows(self) -> list[tuple[Indices, Indices, NDArray[np.int32], Floats, int]]:
        """For each layer's live edges: option, source, target, share of the target's weight."""
        found = []
        steps = zip(self._chains, self._diagram.edges, pairwise(self._reach), strict=True)
        for chain, edges, (before, after) in steps:
            option, source = np.nonzero(edges >= 0)
            target = edges[option, source]
            carried = np.array(chain.weights, object)[option] * before[source]
            found.append((option, source, target, _ratios(carried, after[target]), len(after)))
        return found


def _ratios(parts: NDArray[Any], wholes: Any) -> Floats:
    """Divide Python numbers, which may be too large for floats. 0 over 0 is 0."""
    ratios: Floats = (parts / (wholes + (wholes == 0))).astype(np.float64)
    return ratios


def _completed(problem: Problem, rows: Rows, positive: Flags) -> tuple[Rows, Indices]:
    """Replace each row that is not positive by its completions; also return whose each one is."""
    found: list[tuple[float, ...]] = []
    owner: list[int] = []
    for row in range(len(rows)):
        pairs = zip(problem.layout, rows.cells(row), strict=True)
        choices = [[cell] if positive[row] else a.completions(cell) for a, cell in pairs]
        if not 0 < math.prod(map(len, choices)) <= _COMPLETIONS:
            raise LimitError(_TOO_MANY)
        found += product(*choices)
        owner += [row] * (len(found) - len(owner))
    return Rows.of(problem.layout, found), np.array(owner, np.intp)
