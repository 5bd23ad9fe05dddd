"""The learners whose result is the whole version space."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from induce import bits, limits
from induce.errors import InduceError, LimitError
from induce.learners import decision_builders as build
from induce.learners.decision_list import DecisionList
from induce.learners.missing import InLanguage, needing_unseen, seen_values_only
from induce.learners.result import SHOWN, Part, hypothesis_parts, length_of
from induce.logic.confirm import confirm, confirm_instances, confirm_order
from induce.logic.coverage import Coverage
from induce.logic.order import End
from induce.model.answers import DOUBT, Answers, Votes
from induce.model.explanations import Explanation
from induce.model.hypotheses import Hypothesis, Json
from induce.model.instances import fractional, with_reals
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.conflicts import Collapse
from induce.version_space.default import open_space
from induce.version_space.hirsh import Hirsh
from induce.version_space.space import Count, Listing, Space, share_covering
from induce.words import numbered

if TYPE_CHECKING:
    from induce.learners.trace import TraceStep

Status = Literal["converged", "open", "collapsed"]
Voters = Literal["all", "boundaries"]

EXPLANATIONS = 5  # the shortest members that are listed for `dnf`


def version_space(problem: Problem, voters: Voters = "all") -> "VersionSpace":
    """Find the version space in the quickest exact way for its language."""
    return VersionSpace(open_space(problem), voters)


def candidate_elimination(problem: Problem, voters: Voters = "all") -> "VersionSpace":
    """Find the version space by moving S and G past each example."""
    from induce.version_space.candidate_elimination import CandidateElimination

    counter = None if problem.language.method == "subroutines" else open_space
    return VersionSpace(CandidateElimination(problem, counter), voters)


def list_then_eliminate(problem: Problem, voters: Voters = "all") -> "VersionSpace":
    """Find the version space by trying every hypothesis."""
    from induce.version_space.list_then_eliminate import ListThenEliminate

    return VersionSpace(ListThenEliminate(problem), voters)


class VersionSpace(InLanguage):
    """Every hypothesis that fits the examples. Each part is worked out when first asked for."""

    view = "space"
    entailed = True
    itemised = False
    traced = "SG"

    def __init__(self, space: Space, voters: Voters = "all") -> None:
        if voters not in ("all", "boundaries"):
            raise InduceError(f"`voters` is `all` or `boundaries`, not `{voters}`")
        super().__init__(space.problem)
        self.space, self.voters = space, voters
        self.collapse = None if space.consistent() else Collapse(self.problem)
        self._listings: dict[tuple[End, int], Listing] = {}

    # Solvers do not pickle, and every way to the space gives the same one.
    restored = staticmethod(version_space)

    @cached_property
    def needing_unseen(self) -> list[int]:
        if self.collapse or not (closed := seen_values_only(self.problem)):
            return []
        rows = needing_unseen(self.problem, closed, self._member())
        return rows if rows and not open_space(closed).consistent() else []

    def _member(self) -> Hypothesis:
        return self.space.specific if isinstance(self.space, Hirsh) else self.space.member()

    @cached_property
    def status(self) -> Status:
        return "collapsed" if self.collapse else "converged" if self.space.converged() else "open"

    @property
    def S(self) -> list[Hypothesis]:
        """The most specific members, up to the default limit. See `boundary` for more."""
        return self.boundary("specific").members

    @property
    def G(self) -> list[Hypothesis]:
        """The most general members, up to the default limit. See `boundary` for more."""
        return self.boundary("general").members

    def boundary(self, end: End, limit: int = limits.LISTED) -> Listing:
        """List up to `limit` of the most `specific` or `general` members."""
        if (end, limit) not in self._listings:
            listing = Listing([], True) if self.collapse else self.space.boundary(end, limit)
            self._listings[end, limit] = self._confirmed(listing)
            specific, general = (self._listings.get((x, limit)) for x in get_args(End))
            if specific and general and (general.complete or specific == (specific[0][:1], True)):
                confirm_order(self.problem, specific.members, general.members)
        return self._listings[end, limit]

    @cached_property
    def count(self) -> Count:
        if self.collapse:
            return Count.of(0) if self.problem.language.countable else Count()
        try:
            return self.space.count()
        except LimitError:
            return Count(exact=False)

    @property
    def size(self) -> int | None:
        """The number of concepts. `count` says whether it is exact."""
        return self.count.size

    @cached_property
    def misclassified(self) -> list[int]:
        """The examples, counted from 1, that every member gets wrong under `tolerate`."""
        problem = self.problem
        if self.collapse or not problem.tolerate:
            return []
        rows = np.arange(len(problem.labels))
        if problem.language.method != "instances":  # any one member's errors are the suspects
            coverage = Coverage(problem, problem.examples)
            wrong = coverage.misclassified(self.space.member(), bits.pack(problem.positive))
            rows = rows[bits.unpack(wrong, len(rows))]
        verdicts = self.space.verdicts(problem.examples.take(rows))
        return [*(rows[verdicts == 1 - problem.labels[rows]] + 1).tolist()]

    @cached_property
    def explanations(self) -> Listing:
        """The shortest members. `complete` says that none is shorter than the first."""
        if self.collapse:
            return Listing([], True)
        return self._confirmed(self.space.shortest(EXPLANATIONS))

    def questions(self, count: int = 1, candidates: Rows | None = None) -> list[dict[str, Json]]:
        """Return the most informative instances to label next, as `induce next --json` does."""
        from induce.learners.questions import propose

        return propose(self, count, candidates).as_json()

    def trace(self) -> Iterator["TraceStep"]:
        """Yield S and G before the first example and after each, with every change."""
        from induce.learners.trace import trace

        return trace(self.problem)

    @property
    def length(self) -> int | None:
        return None if self.collapse else length_of([self.space.member()])

    def version_spaces(self) -> dict[str, Space | None]:
        return {"": None if self.collapse else self.space}

    def confirm(self) -> None:
        """Have Prolog check one member. The others are checked when they are listed."""
        if self.collapse or not self.problem.language.of_conjunctions:
            confirm_instances(self.problem)
        else:
            confirm(self.problem, [self._member()])

    def _confirmed(self, listing: Listing) -> Listing:
        """Have Prolog check each member or, of a list past the default limit, a sample."""
        count = len(listing.members)
        step = 1 if count <= limits.LISTED else count // SHOWN
        confirm(self.problem, listing.members[:SHOWN], self.problem.tolerate)
        confirm(self.problem, listing.members[SHOWN::step])
        return listing

    def _bounds(self, end: End, limit: int) -> Listing:
        """Return S, or G with the other members that are needed to tell what is negative."""
        listing = self.boundary(end, limit)
        if end == "specific" or listing.complete or len(listing.members) == limit:
            return listing
        return self._confirmed(self.space.bounds(end, limit))

    def deciding(self) -> Listing:
        specific, general = (self._bounds(end, limits.LISTED) for end in get_args(End))
        return Listing(specific.members + general.members, specific.complete and general.complete)

    def outlines(self, limit: int) -> dict[str, Listing]:
        if self.problem.language.single:
            return {"S": self.boundary("specific", limit), "G": self.boundary("general", limit)}
        if self.problem.language.optional_terms:  # several formulas would be a tangle
            specific = self.boundary("specific", 2)
            return {"S": specific} if specific.complete and len(specific.members) == 1 else {}
        return {}

    def sole(self) -> Hypothesis | None:
        plain = self.problem.language.of_conjunctions
        return self.space.member() if self.status == "converged" and plain else None

    def decisions(self) -> DecisionList:
        """With one conjunction, export the space over the reals: it also answers for fractions."""
        reals = with_reals(self.problem)
        if self.collapse:
            return DecisionList([], DOUBT)
        same = reals.attributes == self.problem.attributes
        if isinstance(self.space, Hirsh) and not same:
            return self._over_reals.decisions()
        found = build.of_space(self, self.space, self._bounds)
        return found._replace(fractions=same or reals.language.method == "instances")

    def _parts(self) -> Iterator[Part]:
        if self.collapse:
            rows = np.array(self.conflict, np.intp)
            yield Part("conflict", numbered(self.conflict), rows, rows[:0], None)
        elif self.problem.language.optional_terms:
            yield from hypothesis_parts(self.problem, self.explanations.members)
        elif self.problem.language.of_conjunctions:
            specific, general = (self.boundary(end, SHOWN).members for end in get_args(End))
            yield from hypothesis_parts(self.problem, dict.fromkeys(specific + general))

    def headline(self) -> str:
        size = self.size if self.status == "open" and self.count.exact else None
        return self.status + (f", {size:,} concepts" if size else "")

    def summary(self, limit: int = limits.LISTED) -> dict[str, Json]:
        specific, general = self.boundary("specific", limit), self.boundary("general", limit)
        count = self.count
        found = {
            "status": self.status,
            "size": count.size,
            "log2_size": count.log2,
            "exact": count.exact,
            "S": self.space.boundary_json(specific),
            "G": self.space.boundary_json(general),
            "complete": specific.complete and general.complete,
            "conflict": self.conflict,
            "assumption": self.assumption,
        }
        if self.unchecked:
            found["unchecked"] = self.unchecked
        if count.log2_interval:
            found["log2_size_interval"] = list(count.log2_interval)
        if self.problem.language.optional_terms:
            found["explanations"] = [member.as_json() for member in self.explanations.members]
        if self.problem.tolerate:
            found["mislabelled"] = self.misclassified
        if self.collapse:
            found["diagnosis"] = {
                "cause": "contradiction" if self.collapse.contradictory else "language",
                "repairs": [row + 1 for row in self.collapse.repairs],
                "tolerate": self.collapse.tolerate,
                "terms": self.collapse.terms,
            }
        return found

    def as_dict(self, limit: int = limits.LISTED) -> dict[str, Json]:
        found = super().as_dict(limit)
        found["exact"] &= not any("estimated" in query for query in found["queries"])
        return found

    def _answers(self, rows: Rows, votes: bool) -> Answers:
        if self.collapse:
            return Answers(np.full(len(rows), DOUBT), Votes.none(len(rows)))
        if (between := fractional(self.problem, rows)).any():
            mixed = Answers(np.zeros(len(rows), np.int8), Votes.none(len(rows)))
            for some, result in ((between, self._over_reals), (~between, self)):
                answers = result._answers(rows.take(some), votes)
                mixed.labels[some] = answers.labels
                mixed.votes.put(some, answers.votes)
            return mixed
        verdicts = self.space.verdicts(rows)
        doubt = verdicts == DOUBT
        found = Votes.exact(np.where(doubt, math.nan, verdicts))
        if votes and doubt.any():
            found.put(doubt, self._votes(rows.take(doubt)))
        return Answers(verdicts, found)

    @cached_property
    def _over_reals(self) -> "VersionSpace":
        """The same result with reals for the integers that have no range, to classify 2.5."""
        return version_space(with_reals(self.problem), self.voters)

    def _votes(self, rows: Rows) -> Votes:
        if self.voters == "all":
            return self.space.votes(rows)
        specific, general = self.boundary("specific"), self.boundary("general")
        if not self.problem.language.of_conjunctions:
            raise InduceError(f"S and G cannot vote in `language {self.problem.language}`")
        if not (specific.complete and general.complete):
            raise LimitError(
                "S and G cannot vote, since they cannot be listed", help="let all members vote"
            )
        voters = [*dict.fromkeys(specific.members + general.members)]
        return Votes.exact(share_covering(Coverage(self.problem, rows), voters))

    def _explain(self, row: Rows) -> Explanation:
        from induce.learners.proofs import prove

        result = (
            self._over_reals if fractional(self.problem, row)[0] and not self.collapse else self
        )
        return prove(result.space, row, self._answers(row, True)[0])
