"""The background's conditions as columns."""

import numpy as np

from induce.bits import Flags
from induce.model.explanations import Step
from induce.model.problem import Problem
from induce.model.rows import Rows


def derive(problem: Problem, rows: Rows) -> Rows:
    """Return rows with a column for each of the background's conditions."""
    if len(rows.columns) == len(problem.layout):
        return rows
    raise NotImplementedError


def possible(problem: Problem, rows: Rows) -> Flags:
    """Flag the rows that the background's `impossible/1` does not rule out."""
    return np.ones(len(rows), np.bool_)


def prepare(problem: Problem) -> Problem:
    """Check a freshly read problem's background, and add its conditions as attributes."""
    return problem


def derivation(problem: Problem, condition: str, row: Rows) -> tuple[Step, ...]:
    """Return the proof that a condition holds of one row."""
    return ()
