"""The problem that a session holds, and what is learned from it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from induce.errors import InduceError
from induce.learners.result import Result
from induce.logic.background import Background, Indicator, background_of
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.registry import DEFAULT, learn
from induce.relational.result import LearnedProgram


class State:
    """A problem, and what is learned from it once that is asked for."""

    def __init__(self, problem: Problem, options: Mapping[str, Any]) -> None:
        self.problem, self.options = problem, options
        self.relational = isinstance(problem, RelationalProblem)

    @cached_property
    def result(self) -> Result:
        return learn(self.problem, **self.options)

    @cached_property
    def spaces(self) -> Result:
        """The version space, or one for each class, whichever learner classifies."""
        return (
            self.result if self.options.get("learner", DEFAULT) == DEFAULT else learn(self.problem)
        )

    @cached_property
    def background(self) -> Background:
        """The user's clauses, and those learned in `language clauses`."""
        return background_of(self.program.whole if self.relational else self.problem)

    @property
    def program(self) -> LearnedProgram:
        if not isinstance(self.result, LearnedProgram):
            raise InduceError("this is for `language clauses`, whose examples are atoms")
        return self.result

    @property
    def predicates(self) -> set[Indicator]:
        """Those that can be called by name. Only invented ones have to wait for the learner."""
        problem = self.problem
        if not isinstance(problem, RelationalProblem):
            return set(background_of(problem).predicates if problem.background else ())
        background = self.background if problem.bias.invention else background_of(problem)
        return {*background.predicates, problem.target}
