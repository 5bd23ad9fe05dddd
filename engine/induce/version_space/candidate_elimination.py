"""Candidate elimination, as in Mitchell (1997), table 2.5, over any language's subroutines."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from typing import Literal, NamedTuple

import numpy as np

from induce import bits, limits
from induce.errors import InduceError, LimitError
from induce.logic.completions import complete
from induce.logic.coverage import MAY, MUST, Coverage
from induce.logic.order import End, Order
from induce.logic.subroutines import BuiltIn, Cells, Subroutines
from induce.logic.terms import Term
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.space import Count, Listing, Space, Verdicts, verdicts_between

Cause = Literal["misclassifies", "replaced", "added", "unsupported", "redundant"]
Boundaries = dict[End, list[Term]]

_PAIRS = 500  # compared in one call
_RUN = 12  # examples before the first look at the rest
_OTHER: dict[End, End] = {"specific": "general", "general": "specific"}


class Change(NamedTuple):
    """What one example did to one hypothesis.

    It left its boundary (`misclassifies`, or `replaced` by moved copies), entered it (`added`), or
    was turned away: it lies past the other boundary (`unsupported`), or another member goes
    further (`redundant`). Moved copies follow the member that they replace.
    """

    end: End
    cause: Cause
    hypothesis: Term


class Stage(NamedTuple):
    """The boundaries after an example; before the first, `example` is None."""

    example: int | None
    boundaries: Boundaries
    changes: list[Change]


def stages(problem: Problem, language: Subroutines, order: Iterable[int]) -> Iterator[Stage]:
    """Take the examples in some order, until they end or the space collapses."""
    if problem.tolerate:
        raise InduceError(
            "candidate elimination cannot tolerate wrong labels",
            note="with `tolerate`, not everything between S and G fits",
            help="use the learner `version-space`, without `--trace`",
        )
    boundaries = {end: language.initialize(end) for end in _OTHER}
    # Each comparison of two members reads all the attributes and their values.
    most = math.isqrt(
        limits.BOUNDARY // max(25, sum(1 + len(a.values) // 8 for a in problem.layout))
    )
    completions = complete(problem, problem.examples)
    yield Stage(None, boundaries, [])
    for row in order:
        instances, positive = completions.of(row), bool(problem.positive[row])
        boundaries, changes = eliminate(language, boundaries, instances, positive, most)
        yield Stage(row, boundaries, changes)
        if not all(boundaries.values()):
            return


def eliminate(
    language: Subroutines,
    boundaries: Boundaries,
    instances: Sequence[Cells],
    positive: bool,
    most: int,
) -> tuple[Boundaries, list[Change]]:
    """A positive example prunes G and generalises S. A negative one does the mirror image.

    The example is any one of `instances`: see `logic/completions.py`.
    """
    moving: End = "specific" if positive else "general"
    pruned = _OTHER[moving]
    move = language.generalize_to if positive else language.specialize_against

    def split(end: End) -> tuple[list[Term], list[Term]]:
        each = (language.match(boundaries[end], x, MAY if positive else MUST) for x in instances)
        matches = map(any if positive else all, zip(*each, strict=True))
        pairs = [*zip(boundaries[end], matches, strict=True)]
        return [h for h, m in pairs if m == positive], [h for h, m in pairs if m != positive]

    def inward(pairs: list[tuple[Term, Term]]) -> list[bool]:
        """Tell whether each first lies at or past its second, seen from the moving end."""
        return language.more_general(pairs if positive else [(b, a) for a, b in pairs])

    def supported(moved: list[Term]) -> Iterator[bool]:
        """Tell whether each stops short of some member of the far boundary."""
        step = 1 + _PAIRS // (1 + len(far))
        for some in (moved[start : start + step] for start in range(0, len(moved), step)):
            flags = inward([(bound, h) for h in some for bound in far])
            yield from (any(flags[i * len(far) : (i + 1) * len(far)]) for i in range(len(some)))

    far, dropped = split(pruned)
    near, wrong = split(moving)
    changes = [Change(pruned, "misclassifies", h) for h in dropped]
    added: list[int] = []  # places in `changes`
    for old in wrong:
        changes.append(Change(moving, "replaced", old))
        moved = [*dict.fromkeys(h for instance in instances for h in move(old, instance))]
        for h, has_support in zip(moved, supported(moved), strict=True):
            new = [changes[place].hypothesis for place in added]
            if not has_support:
                changes.append(Change(moving, "unsupported", h))
            elif any(inward([(h, other) for other in near + new])):
                if not any(language.equal_hypotheses([(h, other) for other in near + new])):
                    changes.append(Change(moving, "redundant", h))
            else:
                for place in [*compress(added, inward([(other, h) for other in new]))]:
                    changes[place] = changes[place]._replace(cause="redundant")
                    added.remove(place)
                added.append(len(changes))
                changes.append(Change(moving, "added", h))
            if len(near) + len(added) > most:
                raise LimitError(
                    f"{'S' if positive else 'G'} has grown past {most:,} members",
                    help="the learner `version-space` never needs them all",
                )
    near += [changes[place].hypothesis for place in added]
    return {moving: near, pruned: far if near else []}, changes


class CandidateElimination(Space):
    """The space between the S and G that candidate elimination ends with.

    `counter` makes a space that can count the same members, where the language has one.
    """

    def __init__(self, problem: Problem, counter: Callable[[Problem], Space] | None) -> None:
        super().__init__(problem)
        self._counter = counter
        self.language = subroutines(self.order)
        # Repeats change nothing, and a positive with no gaps keeps S small.
        first = np.sort(Rows((problem.labels, *problem.examples.columns)).distinct()[0])
        pairs = zip(problem.layout, problem.examples.take(first).columns, strict=True)
        gaps = np.sum([attribute.unknown(column) for attribute, column in pairs], axis=0)
        order = first[np.lexsort((gaps, ~problem.positive[first]))]
        with progress("examples", len(order)) as advance:
            for stage in stages(problem, self.language, self._telling(order, advance)):
                self.terms = stage.boundaries

    def _telling(self, rows: Indices, advance: Callable[[int], None]) -> Iterator[int]:
        """Yield examples in turn, but not those that S and G are already seen to get right."""
        run = _RUN
        while len(rows):
            for row in rows[:run].tolist():
                yield row
                advance(1)
            rows, run = rows[run:], run + run // 4
            members = [*chain(*self.terms.values())]
            if self._counter and len(rows) > _RUN + len(members):
                rest, wrong = self.problem.take(rows), 0
                coverage, positive = Coverage(rest, rest.examples), bits.pack(rest.positive)
                for member in members:
                    wrong |= coverage.misclassified(self.language.hypothesis(member), positive)
                advance(len(rows) - wrong.bit_count())
                rows = rows[bits.unpack(wrong, len(rows))]

    def consistent(self) -> bool:
        return all(self.terms.values())

    def converged(self) -> bool:
        specific, general = self._members["specific"], self._members["general"]
        if len(specific) > 1 or len(general) > 1:
            return False
        if self._counter:
            return self.order.more_general(specific[0], general[0])
        return all(self.language.equal_hypotheses([*zip(*self.terms.values(), strict=True)]))

    def verdicts(self, rows: Rows) -> Verdicts:
        if self._counter:
            members = self._members
            coverage = Coverage(self.problem, rows)
            return verdicts_between(coverage, members["specific"], members["general"])
        first, kind = rows.distinct()
        return np.array([self._verdict(rows.cells(row)) for row in first], np.int8)[kind]

    def _verdict(self, instance: Cells) -> int:
        if all(self.language.match(self.terms["specific"], instance, MUST)):
            return POSITIVE
        return DOUBT if any(self.language.match(self.terms["general"], instance, MAY)) else NEGATIVE

    def boundary(self, end: End, limit: int) -> Listing:
        return self._listing(self._members[end], limit)

    def count(self) -> Count:
        if self._twin:
            return self._twin.count()
        return Count.of(1) if self.converged() else Count()

    def votes(self, rows: Rows) -> Votes:
        return self._twin.votes(rows) if self._twin else Votes.none(len(rows))

    @cached_property
    def _twin(self) -> Space | None:
        return self._counter(self.problem) if self._counter else None

    @cached_property
    def _members(self) -> dict[End, list[Hypothesis]]:
        return concepts(self.order, self.language, self.terms)


def concepts(order: Order, language: Subroutines, terms: Boundaries) -> dict[End, list[Hypothesis]]:
    """Return S and G. The loop compares formulas term by term, which may keep more than these."""
    members = {end: order.ranked({*map(language.hypothesis, terms[end])}) for end in terms}
    if not order.problem.language.combination:
        return members
    return {end: order.ranked(order.extremes(end, some)) for end, some in members.items()}


def subroutines(order: Order) -> Subroutines:
    """Return the seven subroutines of a problem's language."""
    family = order.problem.language.family
    if family == "unbiased":
        raise InduceError(
            "candidate elimination does not take `language unbiased`",
            note="there S is just the positives, and G everything but the negatives",
            help="use the learner `version-space`, whose trace needs `tolerate 0`",
        )
    if family == "custom":
        from induce.logic.custom import Custom

        return Custom(order.problem)
    return BuiltIn(order)
