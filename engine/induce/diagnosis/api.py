"""A whole diagnosis in one call."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from induce.diagnosis.investigation import Investigation, Outcome, whole
from induce.diagnosis.result import Diagnosis
from induce.errors import InduceError
from induce.learners.classes import one_against_rest
from induce.learners.result import RowResult
from induce.model.instances import Instance, encode, widened
from induce.model.outcomes import as_runs
from induce.model.problem import Problem
from induce.model.rows import Rows


def diagnose(
    problem: Problem,
    run: Callable[[Mapping[str, Any]], Outcome] | None = None,
    *,
    strength: int = 3,
    limit: int = 300,
    next: int = 1,
    candidates: Rows | Iterable[Instance] | None = None,
    skipped: Rows | None = None,
) -> Diagnosis:
    """Name every cause of failure in a problem's examples, and the `next` runs to try.

    `run` makes up to `limit` more runs. It takes a mapping from setting to value, and returns True
    for a failure, False for a pass, a string for a failure of that kind, or None to skip.
    If there are `candidates`, only they can be run.
    """
    whole("limit", limit)
    whole("next", next)
    if run is not None and not callable(run):
        raise InduceError("`run` takes a function, which makes one run")
    if candidates is not None and not isinstance(candidates, Rows):
        instances = [*candidates]
        for instance in instances:
            problem = widened(problem, instance)
        candidates = encode(problem, instances)
    investigation = Investigation(problem, strength, candidates, skipped)
    while run is not None and investigation.ran < limit and (runs := investigation.ask()):
        investigation.tell(runs[0], run(dict(runs[0].instance)))
    return investigation.diagnosis(next)


def causes(problem: Problem, strength: int = 3) -> RowResult:
    """The learner. Classes that are no outcomes of runs get their causes one by one."""
    if as_runs(problem).multiclass:
        return one_against_rest(problem, lambda one: diagnose(one, strength=strength), 0.0)
    return diagnose(problem, strength=strength)
