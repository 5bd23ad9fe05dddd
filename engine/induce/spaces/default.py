"""Chooses the quickest exact way to a problem's version space."""

from induce import limits
from induce.logic.order import Order
from induce.model.problem import Problem
from induce.spaces.hirsh import Hirsh, floors
from induce.spaces.space import Space


def open_space(problem: Problem, budget: int = limits.SOLVER_STEPS) -> Space:
    """Return a problem's version space. `budget` bounds each question to the SAT solver."""
    language = problem.language
    if language.family == "unbiased":
        from induce.spaces.unbiased import Unbiased

        return Unbiased(problem)
    if language.family == "custom":
        from induce.spaces.textbook import Textbook

        return Textbook(problem, None)
    if language.family == "conjunctive" and not problem.tolerate:
        order = Order(problem)
        found = floors(order)
        if len(found) == len(problem.attributes):
            hirsh = Hirsh(order, found)
            if language.max is None or len(hirsh.specific) <= language.max or not hirsh.fits():
                return hirsh
    from induce.spaces.solved import Solved

    return Solved(problem, budget=budget)
