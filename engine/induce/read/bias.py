"""Another language or tolerance for a problem that has been read."""

from dataclasses import replace
from numbers import Integral

from induce.errors import InduceError
from induce.model.problem import Problem


def with_bias(problem: Problem, language: str | None, tolerate: object) -> Problem:
    """Return the problem with those of `language` and `tolerate` that are not None."""
    if language is not None:
        from induce.read.concept import with_language

        problem = with_language(problem, str(language))
    if tolerate is None:
        return problem
    if not isinstance(tolerate, Integral) or int(tolerate) < 0:
        raise InduceError(f"`tolerate` takes a number of examples, not `{tolerate}`")
    return problem if tolerate == problem.tolerate else replace(problem, tolerate=int(tolerate))
