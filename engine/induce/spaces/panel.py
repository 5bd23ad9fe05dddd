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

from induce.logic import judge, notation
from induce.logic.judge import MAY, MUST, Coverage
from induce.model.answers import Votes
from induce.model.hypotheses import NOTHING, Constraint, Hypothesis, Range
from induce.model.rows import Rows
from induce.spaces.encoding import assembled
from induce.spaces.oracle import Oracle
from induce.spaces.scales import Scale
from induce.spaces.space import share_covering

CHAINS = 24
_DRAWS = 8  # from each chain, after as many more to forget its start
_STEPS = 2_400  # in each chain, on a small table

Move = Callable[[Constraint | None], Constraint | None]
Term = list[Constraint | None]


class Panel:
    def __init__(self, oracle: Oracle, starts: list[Hypothesis]) -> None:
        self.oracle, self.problem, self._random = oracle, oracle.problem, random.Random(0)
        self._moves = [self._mover(at) for at in range(len(self.problem.attributes))]
        self._formula = judge.cover_formula(notation.shape_term(self.problem.language))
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
        problem, chance = self.problem, self._random
        language, attributes = problem.language, problem.attributes
        if not start.terms:
            return [NOTHING] * _DRAWS
        size = max(language.terms, language.count)
        terms = [[dict(t.conditions).get(a) for a in attributes] for t in start.terms * size][:size]
        # For each term and object, the examples that each constraint admits.
        admitted = [
            [
                [self._admitted(part, at, c) for at, c in enumerate(t)]
                for part in range(language.count)
            ]
            for t in terms
        ]
        meets = [[reduce(and_, part) for part in term] for term in admitted]
        pairs = zip(problem.layout, problem.examples.columns, strict=True)
        joint = size > 1 and any((a.unknown(c) & ~problem.positive).any() for a, c in pairs)
        pause = max(4, _STEPS // (2 * _DRAWS) // (1 + len(problem.labels) // 5_000))
        drawn = []
        for step in range(1, 2 * _DRAWS * pause + 1):
            t, at = chance.randrange(size), chance.randrange(len(attributes))
            old, before = terms[t][at], (admitted[t], meets[t])
            new = terms[t][at] = self._moves[at](old)
            if new != old:
                admitted[t] = [
                    [*sets[:at], self._admitted(part, at, new), *sets[at + 1 :]]
                    for part, sets in enumerate(admitted[t])
                ]
                meets[t] = [reduce(and_, part) for part in admitted[t]]
                if not self._fits(terms, meets, joint):
                    terms[t][at], (admitted[t], meets[t]) = old, before
            if step % pause == 0:
                drawn.append(self._hypothesis(terms))
        return drawn[_DRAWS:]

    def _fits(self, terms: list[Term], meets: list[list[int]], joint: bool) -> bool:
        oracle, most = self.oracle, self.problem.language.max
        if most is not None and any(len(term) - term.count(None) > most for term in terms):
            return False
        misfits = judge.translate(self._formula, lambda t, part: meets[t][part]) ^ oracle.positive
        if joint and misfits.bit_count() <= self.problem.tolerate:
            misfits = oracle.coverage.misfits(self._hypothesis(terms), oracle.positive)
        return misfits.bit_count() <= self.problem.tolerate

    def _admitted(self, part: int, at: int, constraint: Constraint | None) -> int:
        coverage, positive = self.oracle.coverage, self.oracle.positive
        if constraint is None:
            return coverage.everything
        column = part * len(self._moves) + at
        may, must = (coverage.admitted(column, constraint, gaps) for gaps in (MAY, MUST))
        return may & positive | must

    def _hypothesis(self, terms: list[Term]) -> Hypothesis:
        conjunctions = [self.oracle.order.conjunction(dict(enumerate(term))) for term in terms]
        return assembled(self.problem.language.family, conjunctions)

    def _mover(self, at: int) -> Move:
        order, chance, attribute = self.oracle.order, self._random, self.problem.attributes[at]
        if scale := Scale.of(self.problem, at):
            return lambda old: _moved(scale, old, chance)
        if not (self.problem.language.sets and attribute.kind == "nominal"):
            options = order.constraints([at])[0]
            return lambda _: chance.choice(options)

        @cache
        def flipped(old: Constraint | None, code: int) -> Constraint | None:
            codes = {*judge.rulings(attribute, [old])[0].codes.tolist()} ^ {code}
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
