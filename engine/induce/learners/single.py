"""Learners that pick a hypothesis instead of keeping them all."""

from dataclasses import replace
from itertools import islice

from induce import limits
from induce.errors import InduceError, LimitError
from induce.learners.chosen import MostSpecific, SingleHypothesis
from induce.learners.result import SHOWN
from induce.logic.order import Order
from induce.model.hypotheses import Hypothesis, length
from induce.model.problem import Problem
from induce.version_space.default import open_space


def find_s(problem: Problem) -> SingleHypothesis:
    """Return the most specific hypotheses that cover every positive example.

    Mitchell (1997), section 2.4: this is S when the negatives are ignored. The result checks
    them afterwards; if it covers one, no hypothesis fits.
    """
    _refuse_opaque(problem, "find-s")
    space = open_space(replace(problem.take(problem.positive), tolerate=0))
    members, complete = space.boundary("specific", limits.LISTED)
    if not members:
        raise LimitError("the most specific hypotheses are too many to find", help="try `simplest`")
    return MostSpecific(problem, tuple(members), complete)


def enumeration(problem: Problem) -> SingleHypothesis:
    """Return the first hypothesis that fits, trying short ones first (Gold 1967)."""
    from induce.version_space.list_then_eliminate import consistent

    first = islice(consistent(Order(problem), stop_early=True), 1)
    return SingleHypothesis(problem, tuple(first), "first hypothesis that fits")


def simplest(problem: Problem) -> SingleHypothesis:
    """Return the members of the version space that have the fewest conditions."""
    _refuse_opaque(problem, "simplest")
    space, tied, exact = open_space(problem), list[Hypothesis](), True
    for limit in (2, SHOWN, limits.LISTED) if space.consistent() else ():
        members, exact = space.shortest(limit)
        fewest = min(map(length, members))
        tied = [member for member in members if length(member) == fewest]
        if len(tied) < limit:
            break
    return SingleHypothesis(problem, tuple(tied), "simplest hypothesis that fits", exact)


def _refuse_opaque(problem: Problem, learner: str) -> None:
    if not problem.language.of_conjunctions:
        raise InduceError(
            f"`{learner}` needs a language of conditions, not `{problem.language}`",
            help="use the learner `version-space`, whose S is the most specific hypothesis",
        )
