"""Members drawn about evenly, for votes that cannot be counted.

Each of several random walks starts at a member and changes one constraint at a time. A change
is proposed as often as its reverse, and kept if the hypothesis still fits (Metropolis).
"""

import math
import random
from collections.abc import Callable
from functools import cache, reduce
from operator import and_

import numpy as np

from induce.logic.coverage import MAY, MUST, Coverage, cover_formula, rulings, translate
from induce.model.answers import Votes
from induce.model.hypotheses import NOTHING, Constraint, Hypothesis, Range
from induce.model.rows import Rows
from induce.version_space.sat.guided import GuidedSolver
from induce.version_space.scales import Scale
from induce.version_space.space import share_covering

CHAINS = 24
_DRAWS = 8  # from each chain, after as many more to forget its start
_STEPS = 100  # between two draws, at most

Move = Callable[[Constraint | None], Constraint | None]
Term = list[Constraint | None]


class Sampler:
    def __init__(self, guided: GuidedSolver, starts: list[Hypothesis]) -> None:
        self.guided, self.problem, self._random = guided, guided.problem, random.Random(0)
        self._moves = [self._mover(at) for at in range(len(self.problem.attributes))]
        self._formula = cover_formula(self.problem.language.shape)
        self.chains = [self._walk(start) for start in starts]
        self.members = [member for chain in self.chains for member in chain]

    def votes(self, rows: Rows) -> Votes:
        """Estimate votes. The interval is Wilson's, widened where the chains disagree."""
        coverage = Coverage(self.problem, rows)
        total, squares = np.zeros(len(rows)), np.zeros(len(rows))
        for chain in self.chains:
            share = share_covering(coverage, chain)
            total, squares = total + share, squares + share**2
        chains = len(self.chains)
        mean = total / chains
        spread = np.maximum(squares / chains - mean**2, 1e-12) / (chains - 1)
        worth = np.clip(mean * (1 - mean) / spread, chains, len(self.members))
        z = 1.96**2 / worth
        middle = (mean + z / 2) / (1 + z)
        margin = np.sqrt(z * mean * (1 - mean) + z**2 / 4) / (1 + z)
        return Votes(mean, np.clip(middle - margin, 0, mean), np.clip(middle + margin, mean, 1))

    def _walk(self, start: Hypothesis) -> list[Hypothesis]:
        problem, guided = self.problem, self.guided
        if not start.terms:
            return [NOTHING] * _DRAWS
        size = problem.language.conjunctions
        terms = [[dict(t.conditions).get(a) for a in problem.attributes] for t in start.terms]
        terms, drawn = (terms * size)[:size], [start]
        steps = min(_STEPS, 10 + 4 * size * len(problem.attributes))
        for _ in range(2 * _DRAWS):
            moved = self._stroll(terms, max(4, steps // (1 + len(problem.labels) // 5_000)))
            conjunctions = [guided.order.conjunction(dict(enumerate(term))) for term in moved]
            member = problem.language.assemble(conjunctions)
            # A stroll does not see terms cover the completions of a negative between them.
            if (
                guided.coverage.misclassified(member, guided.positive).bit_count()
                > problem.tolerate
            ):
                moved, member = terms, drawn[-1]
            terms = moved
            drawn.append(member)
        return drawn[-_DRAWS:]

    def _stroll(self, start: list[Term], steps: int) -> list[Term]:
        """Propose some changes, and keep each that leaves few enough errors."""
        problem, chance, terms = self.problem, self._random, [[*term] for term in start]
        most = problem.language.max or len(problem.attributes)
        # For each term and object, the examples that each constraint admits.
        admitted = [
            [
                [self._admitted(part, at, constraint) for at, constraint in enumerate(term)]
                for part in range(problem.language.count)
            ]
            for term in terms
        ]
        meets = [[reduce(and_, part) for part in term] for term in admitted]
        for _ in range(steps):
            t, at = chance.randrange(len(terms)), chance.randrange(len(problem.attributes))
            term, before = terms[t], meets[t]
            new = self._moves[at](term[at])
            if new == term[at] or (not term[at] and sum(map(bool, term)) >= most):
                continue
            changed = [
                [*sets[:at], self._admitted(part, at, new), *sets[at + 1 :]]
                for part, sets in enumerate(admitted[t])
            ]
            meets[t] = [reduce(and_, part) for part in changed]
            covered = translate(self._formula, lambda t, part: meets[t][part])
            if (covered ^ self.guided.positive).bit_count() <= problem.tolerate:
                term[at], admitted[t] = new, changed
            else:
                meets[t] = before
        return terms

    def _admitted(self, part: int, at: int, constraint: Constraint | None) -> int:
        coverage, positive = self.guided.coverage, self.guided.positive
        if constraint is None:
            return coverage.everything
        column = part * len(self._moves) + at
        may, must = (coverage.admitted(column, constraint, gaps) for gaps in (MAY, MUST))
        return may & positive | must

    def _mover(self, at: int) -> Move:
        order, chance, attribute = self.guided.order, self._random, self.problem.attributes[at]
        if scale := Scale.of(self.problem, at):
            return lambda old: _moved(scale, old, chance)
        if not (self.problem.language.sets and attribute.kind == "nominal"):
            options = order.constraints([at])[0]
            return lambda _: chance.choice(options)

        @cache
        def flipped(old: Constraint | None, code: int) -> Constraint | None:
            codes = {*rulings(attribute, [old])[0].codes.tolist()} ^ {code}
            return order.tightest({at: sorted(codes)})[at] if codes else old

        return lambda old: flipped(old, chance.randrange(attribute.cardinality))


def _moved(scale: Scale, old: Constraint | None, chance: random.Random) -> Constraint | None:
    """Shift one end of an interval, by a step of any order of magnitude."""
    span = old if isinstance(old, Range) else Range()
    spare = scale.whole and scale.endless
    least, greatest = scale.low - spare, scale.high + spare
    ends = [scale.place(span.low, least), scale.place(span.high, greatest)]
    strict, side = [span.low_open, span.high_open], chance.randrange(2)
    step = (greatest - least) * chance.choice((1, 1, 0.2, 0.02)) * chance.uniform(-1, 1)
    ends[side] += math.copysign(math.ceil(abs(step)), step) if scale.whole else step
    strict[side] = False
    if not least <= ends[0] <= ends[1] <= greatest or (ends[0] == ends[1] and any(strict)):
        return old
    missing = (span.low is None, span.high is None)
    for end, edge in enumerate((least, greatest)):
        if ends[end] == edge and not strict[end] and (scale.whole or missing[end]):
            ends[end] = math.inf if end else -math.inf
    return scale.interval(ends[0], ends[1], strict[0], strict[1])
