"""Version spaces for problems with background conditions, which missing values may leave undecided.

The fast methods complete each column by itself. They are exact on the rows that
`logic/completions.py` puts in the place of such an instance.
"""

from contextlib import suppress
from functools import cached_property

import numpy as np

from induce.errors import LimitError
from induce.logic.completions import complete, unchecked, undecided
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.hirsh import Hirsh
from induce.version_space.list_then_eliminate import ListThenEliminate
from induce.version_space.sat.space import SatVersionSpace
from induce.version_space.space import Count, Space, Verdicts


def joint_examples(problem: Problem) -> Rows:
    """Return the examples whose fit depends on how their conditions and values go together.

    One conjunction covers every completion just if each of its constraints does, so there a
    negative example counts only if its completions cannot be tried.
    """
    flags = undecided(problem, problem.examples)
    if problem.language.single and (flags & ~problem.positive).any():
        flags &= problem.positive | unchecked(problem)
    return problem.examples.take(flags)


def _joint_verdicts(space: Space, method: type[Space], rows: Rows) -> Verdicts:
    """Return the verdict that all of a row's completions get from a method, or else doubt."""
    completions = complete(space.problem, rows)
    each = method.verdicts(space, completions.rows)
    labels = [POSITIVE, NEGATIVE]
    return np.select([completions.every(each == x) for x in labels], labels, DOUBT).astype(np.int8)


class JointHirsh(Hirsh):
    """Only for problems without `joint_examples`, since S has to be one conjunction."""

    def verdicts(self, rows: Rows) -> Verdicts:
        return _joint_verdicts(self, Hirsh, rows)


class JointSatVersionSpace(SatVersionSpace):
    """Where the counters would be wrong, it lists the conjunctions, or does not count or vote."""

    def verdicts(self, rows: Rows) -> Verdicts:
        return _joint_verdicts(self, SatVersionSpace, rows)

    def count(self) -> Count:
        if not self._joint or not self.problem.language.countable or self.problem.has_reals:
            return super().count()
        if self._listed:
            return self._listed.count()
        sole = self.converged() and not unchecked(self.problem).any()
        return Count.of(1) if sole else Count(exact=False)

    def votes(self, rows: Rows) -> Votes:
        joint = np.full(len(rows), self._joint)
        if not self.problem.language.single:
            joint |= undecided(self.problem, rows)
        votes = Votes.none(len(rows))
        if not joint.all():
            votes.put(~joint, super().votes(rows.take(~joint)))
        if joint.any() and self._listed:
            votes.put(joint, self._listed.votes(rows.take(joint)))
        return votes

    def committee(self) -> list[Hypothesis]:
        return [] if self._joint else super().committee()

    @cached_property
    def _joint(self) -> bool:
        return bool(joint_examples(self.problem))

    @cached_property
    def _listed(self) -> ListThenEliminate | None:
        problem = self.problem
        completed = complete(problem, joint_examples(problem)).rows
        if problem.language.single and not undecided(problem, completed).any():
            with suppress(LimitError):
                return ListThenEliminate(problem)
        return None
