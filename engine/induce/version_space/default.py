"""Chooses the quickest exact way to a problem's version space."""

from induce import limits
from induce.logic.order import Order
from induce.model.problem import Problem
from induce.version_space.hirsh import Hirsh, most_specific
from induce.version_space.space import Space


def open_space(problem: Problem, budget: int = limits.SOLVER_STEPS) -> Space:
    """Return a problem's version space. `budget` bounds each question to the SAT solver."""
    language = problem.language
    if language.family == "unbiased":
        from induce.version_space.unbiased import Unbiased

        return Unbiased(problem)
    if language.family == "custom":
        from induce.version_space.candidate_elimination import CandidateElimination

        return CandidateElimination(problem, None)
    if language.single and not problem.tolerate:
        order = Order(problem)
        found = most_specific(order)
        if len(found) == len(problem.attributes):
            hirsh = Hirsh(order, found)
            if (
                language.max is None
                or len(hirsh.specific) <= language.max
                or not hirsh.consistent()
            ):
                return hirsh
    from induce.version_space.sat.space import SatVersionSpace

    return SatVersionSpace(problem, budget=budget)
