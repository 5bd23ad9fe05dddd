"""The learners whose result is the whole version space."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from induce import bits, limits
from induce.errors import InduceError, LimitError
from induce.learners.result import Result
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
from induce.version_space.space import Count, Listing, Space, share_covering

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

    counter = None if problem.language.family == "custom" else open_space
    return VersionSpace(CandidateElimination(problem, counter), voters)


def list_then_eliminate(problem: Problem, voters: Voters = "all") -> "VersionSpace":
    """Find the version space by trying every hypothesis."""
    from induce.version_space.list_then_eliminate import ListThenEliminate

    return VersionSpace(ListThenEliminate(problem), voters)


class VersionSpace(Result):
    """Every hypothesis that fits the examples. Each part is worked out when first asked for."""

    view = "space"
    entailed = True

    def __init__(self, space: Space, voters: Voters = "all") -> None:
        if voters not in ("all", "boundaries"):
            raise InduceError(f"`voters` is `all` or `boundaries`, not `{voters}`")
        super().__init__(space.problem)
        self.space, self.voters = space, voters
        self.collapse = None if space.consistent() else Collapse(self.problem)
        self._listings: dict[tuple[End, int], Listing] = {}

    def __reduce__(self) -> tuple[object, ...]:
        # Solvers do not pickle, and every way to the space gives the same one.
        return version_space, (self.problem, self.voters)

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
            self._listings[end, limit] = listing
        return self._listings[end, limit]

    @cached_property
    def count(self) -> Count:
        if self.collapse:
            return Count() if self.problem.language.optional_terms else Count.of(0)
        try:
            return self.space.count()
        except LimitError:
            return Count(exact=False)

    @property
    def size(self) -> int | None:
        """The number of concepts. `count` says whether it is exact."""
        return self.count.size

    @property
    def conflict(self) -> list[int]:
        """If the space has collapsed, examples that no hypothesis fits, counted from 1."""
        return [row + 1 for row in self.collapse.conflict] if self.collapse else []

    @cached_property
    def mislabelled(self) -> list[int]:
        """The examples, counted from 1, that every member gets wrong under `tolerate`."""
        problem = self.problem
        if self.collapse or not problem.tolerate:
            return []
        rows = np.arange(len(problem.labels))
        if problem.language.family != "unbiased":  # any one member's errors are the suspects
            coverage = Coverage(problem, problem.examples)
            wrong = coverage.misclassified(self.space.member(), bits.pack(problem.positive))
            rows = rows[bits.unpack(wrong, len(rows))]
        verdicts = self.space.verdicts(problem.examples.take(rows))
        return [*(rows[verdicts == 1 - problem.labels[rows]] + 1).tolist()]

    @cached_property
    def explanations(self) -> Listing:
        """The shortest members. `complete` says that none is shorter than the first."""
        return Listing([], True) if self.collapse else self.space.shortest(EXPLANATIONS)

    def questions(self, count: int = 1, candidates: Rows | None = None) -> list[dict[str, Json]]:
        """Return the most informative instances to label next, as `induce next --json` does."""
        from induce.learners.questions import propose

        return propose(self, count, candidates).as_json()

    def trace(self) -> Iterator["TraceStep"]:
        """Yield S and G before the first example and after each, with every change."""
        from induce.learners.trace import trace

        return trace(self.problem)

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
            "assumption": assumption(self.problem),
        }
        if count.log2_interval:
            found["log2_size_interval"] = list(count.log2_interval)
        if self.problem.language.optional_terms:
            found["explanations"] = [member.as_json() for member in self.explanations.members]
        if self.problem.tolerate:
            found["mislabelled"] = self.mislabelled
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
        """A query with a fraction shows that columns of whole numbers were whole by chance."""
        return version_space(with_reals(self.problem), self.voters)

    def _votes(self, rows: Rows) -> Votes:
        if self.voters == "all":
            return self.space.votes(rows)
        specific, general = self.boundary("specific"), self.boundary("general")
        if not self.problem.language.of_conjunctions:
            raise InduceError(f"S and G cannot vote in `language {self.problem.language}`")
        if not (specific.complete and general.complete):
            raise LimitError("S and G are too large to vote", help="let all members vote")
        voters = [*dict.fromkeys(specific.members + general.members)]
        return Votes.exact(share_covering(Coverage(self.problem, rows), voters))

    def _explain(self, row: Rows) -> Explanation:
        from induce.learners.proofs import prove

        result = (
            self._over_reals if fractional(self.problem, row)[0] and not self.collapse else self
        )
        return prove(result.space, row, self._answers(row, True)[0])


def assumption(problem: Problem) -> str:
    """Say in one plain line what the verdicts rest on."""
    return problem.language.assumption(problem.tolerate)
