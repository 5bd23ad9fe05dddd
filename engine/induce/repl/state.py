"""The problem that a session holds, and what is learned from it."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from induce import limits
from induce.documents.report import heading, report
from induce.documents.style import Style
from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.learners.result import Result, on_rows
from induce.logic import bridge, conditions
from induce.logic.background import Background, Key, background_of
from induce.logic.order import End
from induce.logic.standalone import standalone_name
from induce.logic.terms import Encoded, Term, Text
from induce.model import instances
from induce.model.answers import VERDICTS, Answer
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows
from induce.registry import DEFAULT, learn
from induce.relational.prover import Prover
from induce.relational.result import LearnedProgram, bottom_clause
from induce.repl import membership
from induce.repl.terms import hypothesis_term, instance_from, instance_term, knowing, shown
from induce.version_space.space import Space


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
    def predicates(self) -> set[Key]:
        """Those that can be called by name. Only invented ones have to wait for the learner."""
        problem = self.problem
        if not isinstance(problem, RelationalProblem):
            return set(background_of(problem).predicates if problem.background else ())
        background = self.background if problem.bias.invention else background_of(problem)
        return {*background.predicates, problem.target}
