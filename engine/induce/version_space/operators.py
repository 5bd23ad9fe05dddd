"""The steps that Find-S and candidate elimination are made of, over any language's subroutines.

Hypotheses are Prolog terms here, and come in lists, to keep the calls to Prolog few.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from induce import limits
from induce.errors import InduceError, LimitError
from induce.logic.completions import complete
from induce.logic.coverage import MAY, MUST
from induce.logic.order import End, Order
from induce.logic.subroutines import BuiltIn, RowCells, Subroutines
from induce.logic.terms import Term
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem

_PAIRS = 500  # compared in one call


class Example(NamedTuple):
    """A labelled instance. It is any one of `instances`: see `logic/completions.py`."""

    instances: Sequence[RowCells]
    is_positive: bool


def examples_of(problem: Problem, rows: Iterable[int]) -> Iterator[Example]:
    """Yield some of a problem's examples."""
    completions = complete(problem, problem.examples)
    for row in rows:
        yield Example(completions.of(row), bool(problem.positive[row]))


class Operators:
    def __init__(self, order: Order) -> None:
        self.order, self.language = order, subroutines(order)
        # Each comparison of two members reads all the attributes and their values.
        width = sum(1 + len(a.values) // 8 for a in order.problem.layout)
        self._most = math.isqrt(limits.BOUNDARY // max(25, width))

    def initial(self, end: End) -> list[Term]:
        """Return the most specific or the most general hypotheses of the language."""
        return self.language.initialize(end)

    def partition(self, hypotheses: list[Term], d: Example) -> tuple[list[Term], list[Term]]:
        """Return the hypotheses that are consistent with an example, and those that are not."""
        missing = MAY if d.is_positive else MUST
        each = [self.language.match(hypotheses, instance, missing) for instance in d.instances]
        right = [d.is_positive in matches for matches in zip(*each, strict=True)]
        return [*compress(hypotheses, right)], [*compress(hypotheses, (not r for r in right))]

    def consistent(self, hypotheses: list[Term], d: Example) -> list[Term]:
        return self.partition(hypotheses, d)[0]

    def minimal_generalizations(self, s: Term, d: Example) -> list[Term]:
        return [*dict.fromkeys(h for x in d.instances for h in self.language.generalize_to(s, x))]

    def minimal_specializations(self, g: Term, d: Example) -> list[Term]:
        found = (h for x in d.instances for h in self.language.specialize_against(g, x))
        return [*dict.fromkeys(found)]

    def below(self, hypotheses: list[Term], G: list[Term]) -> list[Term]:
        """Keep the hypotheses that some member of G is at least as general as."""
        return self._bounded("specific", hypotheses, G)

    def above(self, hypotheses: list[Term], S: list[Term]) -> list[Term]:
        """Keep the hypotheses that are at least as general as some member of S."""
        return self._bounded("general", hypotheses, S)

    def extremes(self, end: End, kept: list[Term], new: Iterable[Term]) -> list[Term]:
        """Add hypotheses to a boundary, but none that another goes as far as or further than."""
        added: list[Term] = []
        for h in new:
            if not any(self._further(end, [(other, h) for other in kept + added])):
                passed = self._further(end, [(h, other) for other in added])
                added = [*compress(added, (not flag for flag in passed)), h]
            if len(kept) + len(added) > self._most:
                raise LimitError(
                    f"{'S' if end == 'specific' else 'G'} has grown past {self._most:,} members",
                    help="the learner `version-space` never needs them all",
                )
        return kept + added

    def concepts(self, end: End, terms: list[Term]) -> list[Hypothesis]:
        """Return a boundary as users see it. Compared term by term, it may hold more than these."""
        order = self.order
        members = order.ranked({*map(self.language.hypothesis, terms)})
        several = order.problem.language.combination
        return order.ranked(order.extremes(end, members)) if several else members

    def _bounded(self, end: End, hypotheses: list[Term], other: list[Term]) -> list[Term]:
        count, found = len(other), []
        step = 1 + _PAIRS // (1 + count)
        for some in (hypotheses[i : i + step] for i in range(0, len(hypotheses), step)):
            flags = self._further(end, [(h, bound) for h in some for bound in other])
            found += [h for i, h in enumerate(some) if any(flags[i * count : (i + 1) * count])]
        return found

    def _further(self, end: End, pairs: list[tuple[Term, Term]]) -> list[bool]:
        """Tell for each pair whether the first goes at least as far toward an end."""
        return self.language.more_general(pairs if end == "general" else [(b, a) for a, b in pairs])


def subroutines(order: Order) -> Subroutines:
    """Return the seven subroutines of a problem's language."""
    method = order.problem.language.method
    if method == "instances":
        raise InduceError(
            "candidate elimination does not take `language unbiased`",
            note="there S is just the positives, and G everything but the negatives",
            help="use the learner `version-space`, whose trace needs `tolerate 0`",
        )
    if method == "subroutines":
        from induce.logic.custom import CustomSubroutines

        return CustomSubroutines(order.problem)
    return BuiltIn(order)
