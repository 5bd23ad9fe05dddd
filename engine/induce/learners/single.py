"""Learners that pick a hypothesis instead of keeping them all."""

from dataclasses import replace
from itertools import islice

from induce import limits
from induce.errors import InduceError
from induce.learners.single_hypothesis import MostSpecific, SingleHypothesis
from induce.logic.order import Order
from induce.model.problem import Problem
from induce.version_space.default import open_space
from induce.version_space.find_s import find_s as find_s_loop
from induce.version_space.find_s import spanning_examples
from induce.version_space.operators import Operators


def find_s(problem: Problem) -> SingleHypothesis:
    """Return the most specific hypotheses that cover every positive example.

    Where there may be several, they are the S of the positives alone. The result checks the
    negatives afterwards.
    """
    _refuse_opaque(problem, "find-s")
    positives = replace(problem.take(problem.positive), tolerate=0)
    language = problem.language
    plain = language.single and language.max is None and not problem.condition_places
    if plain and (examples := [*spanning_examples(positives)]):
        H = Operators(Order(positives))
        return MostSpecific(problem, (H.language.hypothesis(find_s_loop(examples, H)),))
    space = open_space(positives)
    members, complete = space.boundary("specific", limits.LISTED)
    return MostSpecific(problem, tuple(members or [space.most_specific()]), complete)


def enumeration(problem: Problem) -> SingleHypothesis:
    """Return the first hypothesis that fits, trying short ones first (Gold 1967)."""
    from induce.version_space.list_then_eliminate import consistent

    first = islice(consistent(Order(problem), stop_early=True), 1)
    return SingleHypothesis(problem, tuple(first), "first hypothesis that fits")


def simplest(problem: Problem) -> SingleHypothesis:
    """Return the members of the version space that have the fewest conditions."""
    _refuse_opaque(problem, "simplest")
    space = open_space(problem)
    tied, exact = space.shortest(limits.LISTED, tied=True) if space.consistent() else ([], True)
    return SingleHypothesis(problem, tuple(tied), "simplest hypothesis that fits", exact)


def _refuse_opaque(problem: Problem, learner: str) -> None:
    if not problem.language.of_conjunctions:
        raise InduceError(
            f"`{learner}` needs a language of conditions, not `{problem.language}`",
            help="use the learner `version-space`, whose S is the most specific hypothesis",
        )
