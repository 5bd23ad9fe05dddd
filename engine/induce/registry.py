"""The learners by name."""

from importlib import import_module
from inspect import signature
from typing import Any

from induce.errors import InduceError, did_you_mean, one_of
from induce.learners.result import Result
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem

DEFAULT = "version-space"

# Each is a function from a problem and its own options to a result, imported when first used.
LEARNERS = {
    "version-space": "learners.version_space:version_space",
    "candidate-elimination": "learners.version_space:candidate_elimination",
    "list-then-eliminate": "learners.version_space:list_then_eliminate",
    "enumeration": "learners.single:enumeration",
    "find-s": "learners.single:find_s",
    "simplest": "learners.single:simplest",
    "best-fit": "rules.best_fit:best_fit",
    "rote": "learners.rote:rote",
    "rules": "rules.learner:rules",
    "causes": "diagnosis.api:causes",
}
CLAUSES = "clauses"  # the one learner whose examples are atoms
_EVERY = LEARNERS | {CLAUSES: "relational.learner:clauses"}
NAMES = tuple(_EVERY)
_TAKES_CLASSES = ("rules", "causes")


def learn(problem: Problem, learner: str = DEFAULT, **options: Any) -> Result:
    """Run a learner on a problem. Several classes are learned one against the rest."""
    if not isinstance(problem, Problem):
        raise InduceError("`learn` takes a problem", help="make one with `load` or `from_data`")
    if learner not in NAMES:
        raise InduceError(
            f"there is no learner `{learner}`",
            note=f"expected {one_of(NAMES, most=len(NAMES))}",
            help=did_you_mean(learner, NAMES),
        )
    relational = isinstance(problem, RelationalProblem)
    learner = CLAUSES if relational and learner == DEFAULT else learner
    if relational != (learner == CLAUSES):
        raise InduceError(
            f"`{learner}` cannot learn in `language {problem.language}`",
            help="use `clauses`" if relational else "it learns from atoms; for rows, use `rules`",
        )
    if not relational and not problem.attributes:
        raise InduceError(
            f"`{problem.name}` has no attributes to learn from",
            help="add an `attributes` block, or `examples from` a table",
        )
    if problem.weights is not None and not problem.weights.all():
        problem = problem.take(problem.weights > 0)
    module, name = _EVERY[learner].split(":")
    function = getattr(import_module(f"induce.{module}"), name)
    one_each = problem.multiclass and learner not in _TAKES_CLASSES
    threshold = options.pop("threshold", 0.0) if one_each else 0.0
    for option in options:
        if option not in signature(function).parameters:
            raise InduceError(f"the learner `{learner}` has no option `{option}`")
    result: Result
    if one_each:
        from induce.learners.classes import one_against_rest

        result = one_against_rest(problem, lambda one: function(one, **options), threshold)
    else:
        result = function(problem, **options)
    result.confirm()
    return result
