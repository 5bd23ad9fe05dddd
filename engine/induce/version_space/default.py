"""Chooses the quickest exact way to a problem's version space."""

from induce import limits
from induce.logic.order import Order
from induce.model.problem import Problem
from induce.version_space.hirsh import Hirsh
from induce.version_space.space import Space
from induce.version_space.specific import most_specific


def open_space(problem: Problem, budget: int = limits.SOLVER_STEPS) -> Space:
    """Return a problem's version space. `budget` bounds each question to the SAT solver."""
    language = problem.language
    if language.method == "instances":
        from induce.version_space.unbiased import UnbiasedVersionSpace

        return UnbiasedVersionSpace(problem)
    if language.method == "subroutines":
        from induce.version_space.candidate_elimination import CandidateElimination

        return CandidateElimination(problem, None)
    if problem.condition_places:
        from induce.version_space import joint

        hirsh = None if joint.joint_examples(problem) else _hirsh(problem, joint.JointHirsh)
        return hirsh or joint.JointSatVersionSpace(problem, budget=budget)
    if hirsh := _hirsh(problem, Hirsh):
        return hirsh
    from induce.version_space.sat.space import SatVersionSpace

    return SatVersionSpace(problem, budget=budget)


def _hirsh(problem: Problem, space: type[Hirsh]) -> Hirsh | None:
    """Return the version space as S and the negative examples, if S is one conjunction."""
    language = problem.language
    if language.single and not problem.tolerate:
        order = Order(problem)
        found = most_specific(order)
        if len(found) == len(problem.attributes):
            hirsh = space(order, found)
            if (
                language.max is None
                or len(hirsh.specific) <= language.max
                or not hirsh.consistent()
            ):
                return hirsh
    return None
