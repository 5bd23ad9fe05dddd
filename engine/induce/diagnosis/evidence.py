"""All that is known so far: the runs, the skips, and the causes of each."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from induce import limits
from induce.diagnosis.kinds import by_kind
from induce.diagnosis.possible import Constrained, Listed, Possible
from induce.diagnosis.rivals import Explanations
from induce.diagnosis.search import Causes, causes_of, exact_causes
from induce.diagnosis.settings import FEW, Conditions, Levels, Settings, avoids, level_set
from induce.diagnosis.table import RunTable
from induce.errors import InduceError, did_you_mean
from induce.logic.conditions import derive, possible
from induce.model.outcomes import as_runs
from induce.model.problem import Problem
from induce.model.rows import Rows

_PAIRED = 300  # values, among whose pairs the avoided ones are sought
_EXPECTED = 5  # runs that chance would have given a pair, for its absence to count


class Evidence:
    """`table` has the runs that failed or passed. In `skips`, a skipped run counts as a failure."""

    def __init__(self, problem: Problem, candidates: Rows | None, skipped: Rows | None) -> None:
        self.problem = problem = _checked(problem)
        none = Rows.of(problem.given, [])
        skipped = sum((rows for rows in (problem.skipped, skipped) if rows), none)
        self.problem = replace(problem, skipped=skipped)
        self.listed = candidates is not None or problem.origin.listed
        if candidates is None and problem.attributes != problem.given:
            candidates = _every_run(problem)
        more = [skipped, none if candidates is None else candidates]
        self.settings = Settings(problem, more, derived=candidates is not None)
        self.possible = self._possible(candidates)
        self.table = RunTable(
            self.settings, self.settings.levels(problem.examples), problem.positive
        )
        self.skipped = self._levels(skipped)
        self.causes, self.invalid = self._causes(()), self._invalid(())
        self._current = True  # they have been sought since the last run

    def add(self, levels: Levels, failed: bool | None, message: str, rethink: bool) -> None:
        """Add a run, which None marks as skipped. Unless told to `rethink`, keep the causes as
        long as they foresee the outcomes."""
        row, runs = self.settings.rows(levels[None]), levels[None]
        self.__dict__.pop("skips", None)
        if failed is None:
            self.skipped = np.vstack([self.skipped, runs])
            self.problem = replace(self.problem, skipped=self.problem.skipped + row)
        else:
            self.problem = self.problem.plus(derive(self.problem, row), int(failed), message)
            levels = np.vstack([self.table.levels, runs])
            self.table = RunTable(self.settings, levels, self.problem.positive)
            if rethink or message or failed == avoids(self.causes, runs)[0]:
                self.causes = self._causes(self.causes)
        if (failed is None) == avoids(self.invalid, runs)[0]:
            self.invalid = self._invalid(self.invalid)
        self._current = False

    def rethink(self) -> None:
        """Look for causes that explain all the runs better, also those that were foreseen."""
        if not self._current:
            self.causes, self.invalid = self._causes(self.causes), self._invalid(self.invalid)
        self._current = True

    @cached_property
    def skips(self) -> RunTable:
        levels = np.vstack([self.table.levels, self.skipped])
        return RunTable(self.settings, levels, np.arange(len(levels)) >= self.table.size)

    def _causes(self, earlier: Causes) -> Causes:
        causes, messages = causes_of(self.table, earlier), self.problem.messages
        return causes if messages is None else by_kind(self.table, causes, messages)

    def _invalid(self, earlier: Causes) -> Causes:
        """Return terms that cover the skipped runs, and none that ran."""
        return exact_causes(self.skips, earlier) if len(self.skipped) else ()

    def explanations(self, cause: Conditions) -> Explanations:
        return Explanations(self.table, cause, self.causes)

    def familiar(self) -> Possible | None:
        """Return the possible runs without the pairs of values that the table seems to avoid, if
        there are such. Those are likely to be invalid, so they are the last to be proposed."""
        table, random = self.table, self.possible.random
        few = [setting for setting in self.settings.varying if setting.size <= FEW]
        if not isinstance(self.possible, Constrained) or sum(s.size for s in few) > _PAIRED:
            return None
        values = [setting.condition(1 << level) for setting in few for level in range(setting.size)]
        counts = {value: table.admitted(value).bit_count() for value in values}
        avoided = [
            (one, other)
            for one, other in combinations(values, 2)
            if one.setting is not other.setting
            and counts[one] * counts[other] > _EXPECTED * table.size
            and not table.covered((one, other))
        ]
        forbidden = [*self.possible.forbidden, *avoided]
        return Constrained(self.settings, random, forbidden) if avoided else None

    def _levels(self, rows: Rows) -> Levels:
        derived = any(not setting.attribute.given for setting in self.settings)
        return self.settings.levels(derive(self.problem, rows) if derived and rows else rows)

    def _possible(self, candidates: Rows | None) -> Possible:
        random, forbidden = np.random.default_rng(0), [*self._forbidden()]
        if candidates is None and self.listed:
            return Listed(self.settings, random, self.settings.levels(self.problem.examples))
        if candidates is None:
            return Constrained(self.settings, random, forbidden)
        levels = self._levels(candidates.take(possible(self.problem, candidates)))
        levels = levels[(levels >= 0).all(axis=1) & avoids(forbidden, levels)]
        return Listed(self.settings, random, levels)

    def _forbidden(self) -> Iterator[Conditions]:
        """Yield the problem's forbidden combinations, but for those that no run can have."""
        by_name = {setting.attribute.name: setting for setting in self.settings}
        for combination in self.problem.forbidden:
            for name in combination.keys() - self.problem.positions.keys():
                raise InduceError(
                    f"a forbidden combination names `{name}`, which is not an attribute",
                    help=did_you_mean(name, by_name),
                )
            if not combination.keys() <= by_name.keys():
                continue
            terms: list[list[tuple[int, int]]] = [[]]
            for name, values in combination.items():
                setting = by_name[name]
                cells = np.array([setting.attribute.encode(value) for value in values])
                pieces = [*setting.pieces(level_set(setting, setting.levels_of(cells)))]
                terms = [[*term, (setting.index, piece)] for term in terms for piece in pieces]
            yield from (t for t in map(self.settings.term, terms) if t is not None)


def _checked(problem: Problem) -> Problem:
    if not isinstance(problem, Problem):
        raise InduceError("`diagnose` takes a problem", help="make one with `load` or `from_data`")
    if not problem.given or problem.language.nested:
        raise InduceError("a diagnosis needs runs that are rows of settings")
    problem = as_runs(problem)
    if problem.multiclass:
        raise InduceError(
            f"it is not clear which of the labels of `{problem.name}` mean failure",
            help="name the failures with `--positive`, or the passes with `--negative`",
        )
    if not problem.examples.columns:
        return replace(problem, examples=Rows.of(problem.attributes, []))
    return problem


def _every_run(problem: Problem) -> Rows | None:
    """List all the runs if they are few, so that the background can be asked about each."""
    settings = Settings(problem, [], derived=False)
    if math.prod(settings.sizes.tolist()) > limits.DERIVED_RUNS:
        return None
    return settings.rows(np.indices(settings.sizes.tolist(), np.int32).reshape(len(settings), -1).T)
