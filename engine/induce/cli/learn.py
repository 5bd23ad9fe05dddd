"""`induce learn`."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING, Any

from induce import limits
from induce.cli import options as shared
from induce.documents.blocks import BLANK, Document
from induce.documents.collapse import advice
from induce.documents.estimate import describe_estimate, estimate
from induce.documents.fallback import briefly, describe_rules, rules_instead
from induce.documents.report import described, heading, queries, report
from induce.errors import InduceError
from induce.learners.result import SHOWN, Result
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.registry import CLAUSES, learn

if TYPE_CHECKING:
    from induce.comparison.confusion import Confusion
    from induce.rules.result import RuleList

_QUERIES = 5  # rows without a label that are answered below the rules
_TRACED = ("version-space", "candidate-elimination", "find-s")


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_learner(parser)
    shared.add_json(parser)
    parser.add_argument("--test", metavar="OTHER", help="score on other labelled examples")
    parser.add_argument("--trace", action="store_true", help="show S and G after each example")
    parser.add_argument(
        "--limit",
        type=shared.count,
        metavar="N",
        help=f"list at most N members (default: {SHOWN}, or {limits.LISTED:,} with --json);"
        " on a table that nothing fits, also say why in full",
    )


def run(options: Namespace) -> int:
    problem = shared.read_problem(options)
    default = limits.LISTED if options.json else SHOWN
    limit = default if options.limit is None else options.limit
    steps, find_s = None, options.learner == "find-s"
    if options.trace:
        from induce.learners.trace import trace

        _check_traceable(problem, options.learner)
        steps = trace(problem, positives_only=find_s)
    test = _Test(problem, options) if options.test else None
    result = learn(problem, **shared.learning_options(options))
    if options.json:
        content = result.as_dict(limit) | ({"trace": [s.as_json() for s in steps]} if steps else {})
        shared.print_json(content | ({"test": test.as_dict(result)} if test else {}))
        return result.interrupted
    shared.print_document(heading(problem))
    if steps:
        from induce.documents.trace import trace_steps

        shared.print_document(trace_steps(problem, steps, limit, "S" if find_s else "SG"))
    if rules := rules_instead(result):
        shared.print_document(_with_rules(result, rules, options.limit, test))
    else:
        shared.print_document(report(result, limit), test.describe(result) if test else ())
    return result.interrupted


class _Test:
    """The examples of `--test`, read at once, so that a mistake need not wait for the search."""

    def __init__(self, problem: Problem, options: Namespace) -> None:
        from induce.comparison.confusion import read_test

        self._problem, self._path = problem, options.test
        self._learner = CLAUSES if isinstance(problem, RelationalProblem) else options.learner
        self._read = partial(
            read_test, test=options.test, header=options.header, encoding=options.encoding
        )
        self._examples = self._read(problem)

    def as_dict(self, result: Result) -> dict[str, Any]:
        """Score what the report would predict with, and name its learner."""
        learner = self._learner
        if rules := rules_instead(result):
            result, learner = rules, "rules"
        return self._scored(result).as_dict() | {"learner": learner}

    def describe(self, result: Result, title: str = "Test") -> Document:
        yield BLANK
        yield from self._scored(result).describe(f"{title} on {self._path}")

    def _scored(self, result: Result) -> "Confusion":
        from induce.comparison.confusion import Confusion

        examples = self._examples if result.problem is self._problem else self._read(result.problem)
        for text in examples.notices:
            shared.notice(text)
        return Confusion(result, examples)


def _with_rules(
    result: Result, rules: "RuleList", limit: int | None, test: _Test | None
) -> Document:
    """Say that nothing fits, briefly unless there is a `limit`, and go on to short rules."""
    yield from briefly(result) if limit is None else described(result, limit)
    yield from (BLANK, *describe_rules(rules))
    if test:
        yield from test.describe(rules, "Test of the rules")
    else:
        yield from (BLANK, *describe_estimate(rules.problem, estimate(rules.problem, "rules")))
    yield from queries(rules, _QUERIES if limit is None else limit)
    yield from advice(result, rules)


def _check_traceable(problem: Problem, learner: str) -> None:
    if learner not in _TRACED or isinstance(problem, RelationalProblem):
        raise InduceError(
            "only candidate elimination and Find-S have a trace", help="leave out `--trace`"
        )
    if problem.multiclass:
        raise InduceError("a trace follows one concept", help="choose a class with `--positive`")
