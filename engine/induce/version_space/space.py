"""The protocol that every way to a version space follows."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits, limits
from induce.domains import domains_of
from induce.errors import LimitError
from induce.logic.conditions import derive, possible
from induce.logic.coverage import MAY, MUST, Coverage
from induce.logic.order import End, Order
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Hypothesis, Json, Range, length
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows

Verdicts = NDArray[np.integer[Any]]


class Listing(NamedTuple):
    """Some hypotheses, and whether they are all that there are."""

    members: list[Hypothesis]
    complete: bool


class Count(NamedTuple):
    """The number of concepts in a space. `size` is None if it is infinite, vast or unknown."""

    size: int | None = None
    log2: float | None = None
    exact: bool = True
    log2_interval: tuple[float, float] | None = None  # 95% confidence, for an estimate

    @classmethod
    def of(cls, size: int) -> "Count":
        return cls(
            size if size < 10**limits.SIZE_DIGITS else None, math.log2(size) if size else None
        )


class Space(ABC):
    """The hypotheses of a problem's language that fit its examples.

    Everything but `consistent` and `suspects` may take it that some hypothesis does.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.order = problem, Order(problem)

    @abstractmethod
    def consistent(self) -> bool:
        """Tell whether any hypothesis fits."""

    @abstractmethod
    def converged(self) -> bool:
        """Tell whether all that fit are one concept."""

    @abstractmethod
    def verdicts(self, rows: Rows) -> Verdicts:
        """Return each row's exact verdict."""

    @abstractmethod
    def bounds(self, end: End, limit: int) -> Listing:
        """List the members that decide verdicts: S, or G and stand-ins for its endless chains."""

    @abstractmethod
    def count(self) -> Count:
        """Count the members."""

    @abstractmethod
    def votes(self, rows: Rows) -> Votes:
        """Return the share of the members that cover each row in all its completions.

        A row's vote depends on no other row, in this call or an earlier one.
        """

    def boundary(self, end: End, limit: int) -> Listing:
        """List the most specific members, S, or the most general, G."""
        members, complete = self.bounds(end, limit)
        if end == "specific":
            return Listing(members, complete)
        maximal = [member for member in members if not self._stands_in(member)]
        return Listing(maximal, complete and len(maximal) == len(members))

    def _stands_in(self, member: Hypothesis) -> bool:
        """Tell whether a general member ends at the last example of a number that has no range.

        It does so to leave out some completion of a negative. An end further out does that too,
        and so on for ever, so none of these members is maximal.
        """
        return any(
            (span.low == self._edges[attribute.name][0] and not span.low_open)
            or (span.high == self._edges[attribute.name][1] and not span.high_open)
            for term in member.terms
            for attribute, span in term.conditions
            if isinstance(span, Range) and attribute.name in self._edges
        )

    @cached_property
    def _edges(self) -> dict[str, list[float | str]]:
        problem, width = self.problem, len(self.problem.attributes)
        return {
            a.name: [a.end(cell) for cell in problem.extent(at)]
            for at, a in enumerate(problem.attributes)
            if a.ordered
            and not a.bounded
            and any(a.unknown(column).any() for column in problem.examples.columns[at::width])
        }

    def member(self) -> Hypothesis:
        """Return one member."""
        return self.bounds("general", 1).members[0]

    def most_specific(self) -> Hypothesis:
        """Return one member of S, also where S is too large to list."""
        return self.boundary("specific", 1).members[0]

    def committee(self) -> list[Hypothesis]:
        """Return varied members, or none. They are no even sample, so they give no vote."""
        return []

    def ranking_votes(self, rows: Rows) -> NDArray[np.float64]:
        """Return votes that are only for ranking many questions: a committee's if need be."""
        shares = self.votes(rows).share
        if np.isnan(shares).any() and (members := self.committee()):
            return share_covering(Coverage(self.problem, rows), members)
        return shares

    def shortest(self, limit: int, tied: bool = False) -> Listing:
        """List members with few conditions; `complete` says that none has fewer than the first.

        With `tied`, list only those that have as few as the first.
        """
        members, complete = self.bounds("general", limits.LISTED)
        members = [h for h in members if not tied or length(h) == length(members[0])]
        return Listing(members[:limit], complete)

    def doubtful(self, acceptable: Callable[[Rows], bool]) -> Rows | None:
        """Search exactly for an acceptable instance in doubt, of values that can be asked about."""
        problem, choices = self.problem, []
        for domain in domains_of(self.order)[: len(problem.given)]:
            own = domain.choices()
            cells = domain.attribute.cells  # the last one of an open domain has no name
            choices.append(cells[: len(cells) - domain.attribute.open] if own is None else own)
        choices *= problem.language.count
        finite = math.prod(map(len, choices)) <= limits.ENUMERATED
        instances = product(*choices) if finite else iter(())
        while some := [*islice(instances, 500)]:
            rows = allowed(problem, some)
            for row in np.flatnonzero(self.verdicts(rows) == DOUBT).tolist():
                if acceptable(rows.take([row])):
                    return rows.take([row])
        if not finite:
            raise LimitError(
                "there are too many instances to search them all for one in doubt",
                help="give some to choose from with `--from TABLE`",
            )
        return None

    def suspects(self) -> Indices:
        """Return examples, few if possible, that no hypothesis of a collapsed space fits."""
        return np.arange(len(self.problem.labels))

    def boundary_json(self, listing: Listing) -> Json:
        return [member.as_json() for member in listing.members]

    def _listing(self, members: Iterable[Hypothesis], limit: int, complete: bool = True) -> Listing:
        ranked = self.order.ranked(members)
        return Listing(ranked[:limit], complete and len(ranked) <= limit)


def allowed(problem: Problem, instances: Sequence[Sequence[float]]) -> Rows:
    """Return those of some instances that the background allows, with its conditions."""
    rows = Rows.of(problem.given * problem.language.count, instances)
    return permitted(problem, rows)


def permitted(problem: Problem, rows: Rows) -> Rows:
    """Return the rows that are neither forbidden nor impossible, with their conditions."""
    kept = possible(problem, rows)
    for combination in problem.forbidden:
        met = np.ones(len(rows), np.bool_)
        for name, values in combination.items():
            at = problem.positions[name]
            met &= np.isin(rows.columns[at], [*map(problem.attributes[at].encode, values)])
        kept = kept & ~met
    return derive(problem, rows.take(kept))


def verdicts_from(positive: int, covered: int, count: int) -> Verdicts:
    """Turn the rows that every member covers, and those that some member may, into verdicts."""
    verdicts = np.full(count, NEGATIVE, np.int8)
    verdicts[bits.unpack(covered, count)] = DOUBT
    verdicts[bits.unpack(positive, count)] = POSITIVE
    return verdicts


def verdicts_between(
    coverage: Coverage, specific: Iterable[Hypothesis], general: Iterable[Hypothesis]
) -> Verdicts:
    """Positive if all of S covers a row, negative if none of G does (Mitchell 1997, 2.6.3)."""
    positive, covered = coverage.everything, 0
    for member in specific:
        positive &= coverage.covered(member, MUST)
    for member in general:
        covered |= coverage.covered(member, MAY)
    return verdicts_from(positive, covered, len(coverage.rows))


def share_covering(coverage: Coverage, members: list[Hypothesis]) -> NDArray[np.float64]:
    """Return the share of some members that cover each row."""
    tally = np.zeros(len(coverage.rows))
    for member in members:
        tally += coverage.flags(member, MUST)
    return tally / len(members)
