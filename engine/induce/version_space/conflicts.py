"""Why a space has collapsed, and what would repair it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from induce import limits
from induce.errors import LimitError
from induce.model.hypotheses import Hypothesis
from induce.model.instances import identities
from induce.model.languages import Dnf
from induce.model.problem import Problem
from induce.model.rows import Indices
from induce.version_space.default import open_space

_TRIED = range(1, 5)  # more errors, or more terms, than the problem allows
_SAMPLE = 300  # examples


def minimal_conflict(
    problem: Problem, suspects: Iterable[int], given: Iterable[int] = ()
) -> list[int]:
    """Return suspects that, with the `given` examples, no hypothesis fits; none can be spared.

    This is QuickXplain (Junker 2004).
    """

    def needed(base: list[int], grown: bool, candidates: list[int]) -> list[int]:
        if grown and not open_space(problem.take(base)).consistent():
            return []
        if len(candidates) <= 1:
            return candidates
        first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
        late = needed(base + first, True, second)
        return needed(base + late, bool(late), first) + late

    base = list(given)
    return needed(base, bool(base), [int(row) for row in suspects if row not in base])


class Collapse:
    """The diagnosis of a problem that no hypothesis fits. Examples count from 0."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @cached_property
    def conflict(self) -> list[int]:
        """Examples that no hypothesis fits, although one does when any of them is left out."""
        if self.contradictory:
            return minimal_conflict(self.problem, self._contradictions)
        return minimal_conflict(self.problem, open_space(self.problem).suspects())

    @cached_property
    def contradictory(self) -> bool:
        """Whether the same instances have both labels too often for any language."""
        return len(self._contradictions) > 2 * self.problem.tolerate

    @cached_property
    def _contradictions(self) -> list[int]:
        """Pairs of complete examples that differ only in their label: as many as matter."""
        problem = self.problem
        kind = identities(problem, problem.examples)
        known = kind >= 0
        sides = [np.flatnonzero(known & (problem.positive == label)) for label in (True, False)]
        pairs: list[int] = []
        for row in sides[0][np.isin(kind[sides[0]], kind[sides[1]])][: 50 * (problem.tolerate + 1)]:
            twins = np.setdiff1d(sides[1][kind[sides[1]] == kind[row]], pairs)
            pairs += [int(row), int(twins[0])] if len(twins) else []
            if len(pairs) > 2 * problem.tolerate:
                break
        return sorted(pairs)

    @cached_property
    def forced(self) -> Hypothesis | None:
        """If there is one, the most specific conjunction that covers the conflict's positives."""
        problem = self.problem.take(self.conflict)
        if problem.tolerate or not problem.language.single:
            return None
        members, complete = open_space(problem.take(problem.positive)).boundary("specific", 1)
        return members[0] if complete and problem.positive.any() else None

    @cached_property
    def repairs(self) -> list[int]:
        """The examples whose removal alone would let some hypothesis fit."""
        everything = np.arange(len(self.problem.labels))

        def fits_without(rows: list[int]) -> bool:
            return _fits_quickly(self.problem.take(np.delete(everything, rows))) is True

        if not fits_without(self.conflict):
            return []
        return [row for row in self.conflict if fits_without([row])]

    @cached_property
    def tolerate(self) -> int | None:
        """The least `tolerate` that works, if a short search finds it."""
        problem = self.problem
        if problem.language.method == "subroutines":
            return None
        if self.repairs:
            return problem.tolerate + 1
        return _least(problem.tolerate, lambda n: replace(problem, tolerate=n))

    @cached_property
    def terms(self) -> int | None:
        """The least number of `dnf` terms that works, if a short search finds it."""
        problem, language = self.problem, self.problem.language
        if self.contradictory or not language.flat:
            return None
        return _least(language.terms, lambda n: _with_terms(problem, n))

    @cached_property
    def blend(self) -> int | None:
        """Fewer `terms` than that, yet more than now, that work with one more wrong label."""
        problem = replace(self.problem, tolerate=self.problem.tolerate + 1)
        most = self.terms or problem.language.terms + 3 * self.contradictory
        if self.repairs or not problem.language.flat:
            return None
        tried = range(problem.language.terms + 1, most)
        return next((n for n in tried if _fits_quickly(_with_terms(problem, n))), None)


def _with_terms(problem: Problem, terms: int) -> Problem:
    return replace(problem, language=Dnf(problem.language.sets, problem.language.max, terms))


def _least(start: int, relaxed: Callable[[int], Problem]) -> int | None:
    for more in _TRIED:
        fits = _fits_quickly(relaxed(start + more))
        if fits is not False:
            return start + more if fits else None
    return None


def _complete_sample(problem: Problem) -> Indices:
    """Return evenly spaced examples of each label, with no missing value: those cost the most."""
    pairs = zip(problem.layout, problem.examples.columns, strict=True)
    complete = ~np.any([attribute.unknown(column) for attribute, column in pairs], axis=0)
    sides = (np.flatnonzero(complete & flags) for flags in (problem.positive, ~problem.positive))
    return np.concatenate([rows[:: 1 + 2 * len(rows) // _SAMPLE] for rows in sides])


def _fits_quickly(problem: Problem) -> bool | None:
    """Tell whether a hypothesis fits, if a short search finds out. A sample often shows not."""
    with suppress(LimitError):
        if problem.language.optional_terms and len(problem.labels) > 2 * _SAMPLE:
            sample = problem.take(_complete_sample(problem))
            if not open_space(sample, limits.OPTIONAL_STEPS).consistent():
                return False
        return open_space(problem, limits.OPTIONAL_STEPS).consistent()
    return None
