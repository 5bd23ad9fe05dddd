"""What a comparison needs of a learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from induce.model.problem import Problem
from induce.model.rows import Indices


class Trained(NamedTuple):
    """`test` returns a class for each example of a problem, and flags those that are no guess."""

    test: Callable[[Problem], tuple[Indices, np.ndarray]]
    size: Callable[[], int | None]
    collapsed: bool = False


class LearnerAdapter(ABC):
    @abstractmethod
    def check(self, problem: Problem) -> None:
        """Refuse a mistake in the options before any fold is run."""

    @abstractmethod
    def train(self, problem: Problem, seed: int) -> Trained: ...
