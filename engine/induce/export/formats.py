"""The exports by name."""

from induce.errors import InduceError, one_of
from induce.learners.result import Result
from induce.model.problem import Problem
from induce.registry import learn

FORMATS = ("prolog", "sql", "concept")


def export_text(source: Result | Problem, to: str) -> str:
    """Return a result as a `prolog` or `sql` classifier, or a problem as a `concept` file.

    A problem that is given for a classifier is learned by the default learner.
    """
    if to not in FORMATS:
        raise InduceError(f"there is no export to `{to}`", note=f"expected {one_of(FORMATS)}")
    if to == "concept":
        from induce.export.concept import concept_text

        return concept_text(source if isinstance(source, Problem) else source.problem)
    result = learn(source) if isinstance(source, Problem) else source
    if to == "sql":
        from induce.export.sql import sql_expression

        return sql_expression(result)
    from induce.export.prolog import prolog_program

    return prolog_program(result)
