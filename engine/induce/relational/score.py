"""Which of two programs is better, and the best one so far.

By default that is the one with the shorter description: of its literals, and of the examples that
it gets wrong (Rissanen 1978; Hocquette and others 2024).
"""

import math
from typing import NamedTuple

from induce.relational.effort import Effort
from induce.relational.program import Program, size

LITERAL_BITS = 3.0
_ERROR_BITS = 3.0  # the least that one more error costs, up to a third of the examples
_FEW = 80  # bits, shared among the examples, that each error costs besides
_UNFIT = 1e9  # added where there are more errors than `tolerate` allows


class ProgramScore:
    """The cost of a program, in bits, on so many positive and negative examples."""

    def __init__(self, positives: int, negatives: int, tolerate: int | None) -> None:
        self.positives, self.negatives, self.tolerate = positives, negatives, tolerate
        # What covering a negative example may be worth in positive ones. The search tries each.
        self.weights: tuple[float, ...] = (math.inf, 3.0, 1.0)
        # About how many examples a literal must put right, to pay for itself.
        self.price = LITERAL_BITS / (LITERAL_BITS + _FEW / max(1, positives + negatives))

    def cost(self, literals: int, missed: int, false: int) -> float:
        if self.tolerate is None:
            return self.bits(literals, missed, false)
        if missed + false <= self.tolerate:
            return literals + (missed + false) / (self.tolerate + 1)
        return _UNFIT + self.bits(literals, missed, false)

    def bits(self, literals: int, missed: int, false: int) -> float:
        return LITERAL_BITS * literals + self._exceptions(missed + false)

    def fits(self, missed: int, false: int) -> bool:
        return missed + false <= (self.tolerate or 0)

    def longest(self, cost: float) -> float:
        """Return the most literals that a program which fits may have, and cost less than this."""
        if self.tolerate is None:
            return math.ceil(cost / LITERAL_BITS) - 1
        return math.inf if cost >= _UNFIT else int(cost) - 1

    def _exceptions(self, errors: int) -> float:
        """Return the bits that say which examples are wrong.

        To say that any is wrong costs extra, and the more so the fewer they are: a handful of
        examples cannot show that a label is noise.
        """
        count = self.positives + self.negatives
        if not errors:
            return 0
        rare = min(errors, count / 2**_ERROR_BITS)
        chance = max(0, errors - count / 3)  # so many that a clause removes some by luck
        which = rare * math.log2(math.e * count / rare) + (errors - rare - chance) * _ERROR_BITS
        which += chance
        return 9 + which + (200 + _FEW * errors) / count


class PositiveScore(ProgramScore):
    """The cost where all examples are positive (Muggleton 1996).

    The more atoms a program proves, the more bits it takes to say which were seen. Random atoms
    stand in for the negative examples, and show how many those are, out of `space`.
    """

    def __init__(self, positives: int, random: int, tolerate: int | None, space: int) -> None:
        super().__init__(positives, random, tolerate)
        self._space = space
        self.weights = (math.inf, *(k * positives / max(1, random) for k in (8, 2)))

    def cost(self, literals: int, missed: int, false: int) -> float:
        unfit = self.tolerate is not None and missed > self.tolerate
        return _UNFIT * unfit + self.bits(literals, missed, false)

    def bits(self, literals: int, missed: int, false: int) -> float:
        seen = self.positives - missed
        proved = seen + false * (self._space - self.positives) / max(1, self.negatives)
        choices = seen * math.log2(max(1, proved / self.positives))
        exceptions = missed * math.log2(self._space / self.positives) + self._exceptions(missed)
        return LITERAL_BITS * literals + choices + exceptions

    def fits(self, missed: int, false: int) -> bool:
        return missed <= (self.tolerate or 0)

    def longest(self, cost: float) -> float:
        return math.inf if cost >= _UNFIT else math.ceil(cost / LITERAL_BITS) - 1


class Fit(NamedTuple):
    """A program, its cost, and how many positive and negative examples it gets wrong."""

    cost: float
    program: Program
    missed: int
    false: int


class Best:
    """The programs that have been the best so far, the last of them the best of all."""

    def __init__(self, score: ProgramScore, effort: Effort, max_clauses: int) -> None:
        self.score, self._effort, self.max_clauses = score, effort, max_clauses
        self.history = [Fit(score.cost(0, score.positives, 0), (), score.positives, 0)]
        self.found_at = effort.spent  # when the cost last fell by more than a little

    @property
    def fit(self) -> Fit:
        return self.history[-1]

    @property
    def fits(self) -> bool:
        return self.score.fits(self.fit.missed, self.fit.false)

    @property
    def longest(self) -> float:
        """The most literals that a better program can have."""
        return self.score.longest(self.fit.cost)

    @property
    def compression(self) -> float:
        """The bits that the best program takes, as a share of those that the labels take alone."""
        _, program, missed, false = self.fit
        score = self.score
        trivial = min(score.bits(0, score.positives, 0), score.bits(1, 0, score.negatives))
        return score.bits(size(program), missed, false) / max(trivial, 1)

    def offer(self, program: Program, missed: int, false: int) -> None:
        fit = Fit(self.score.cost(size(program), missed, false), program, missed, false)
        if fit.cost < self.fit.cost and len(program) <= self.max_clauses:
            before = self.compression
            self.history.append(fit)
            if not 0.97 * before < self.compression <= before:
                self.found_at = self._effort.spent
