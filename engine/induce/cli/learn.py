"""`induce learn`."""

from argparse import ArgumentParser, Namespace
from itertools import chain, takewhile

from induce import limits
from induce.cli import options as shared
from induce.documents.blocks import BLANK, Document, Paragraph
from induce.documents.collapse import advice
from induce.documents.report import described, heading, queries, report
from induce.errors import InduceError
from induce.learners.result import SHOWN, Result
from induce.model.problem import Problem
from induce.registry import learn

_BRIEF = 3  # members in a list, where rules follow
_PREDICTIONS = "So here are short rules instead. Their answers are predictions, and may be wrong."
_TRACED = ("version-space", "candidate-elimination", "find-s")


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_learner(parser)
    shared.add_json(parser)
    parser.add_argument("--trace", action="store_true", help="show S and G after each example")
    parser.add_argument(
        "--limit",
        type=shared.count,
        metavar="N",
        help=f"list at most N members (default: {SHOWN}, or {limits.LISTED:,} with --json)",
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
    result = learn(problem, **shared.learning_options(options))
    if options.json:
        content = result.as_dict(limit)
        shared.print_json(content | {"trace": [s.as_json() for s in steps]} if steps else content)
        return result.interrupted
    shared.print_document(heading(problem))
    if steps:
        from induce.documents.trace import trace_steps

        shared.print_document(trace_steps(problem, steps, limit, "S" if find_s else "SG"))
    if _needs_rules(result):
        shared.print_document(_with_rules(result, _BRIEF if options.limit is None else limit))
    else:
        shared.print_document(report(result, limit))
    return result.interrupted


def _needs_rules(result: Result) -> bool:
    """Tell whether a table has been learned exactly, and that has come to nothing."""
    exact = result.entailed and result.problem.origin.table is not None
    return exact and (result.collapsed or bool(result.needing_unseen))


def _with_rules(result: Result, limit: int) -> Document:
    """Say that nothing fits, and go on to short rules."""
    from induce.comparison.estimate import describe_estimate, estimate

    yield from described(result, limit)
    problem = result.problem
    if not problem.language.flat:
        yield from chain(advice(result), queries(result))
        return
    yield from (BLANK, Paragraph(_PREDICTIONS))
    rules = learn(problem, "rules")
    yield from (BLANK, *takewhile(lambda block: block is not BLANK, described(rules)), BLANK)
    yield from describe_estimate(problem, estimate(problem, "rules"))
    yield from chain(queries(rules), advice(result, rules_shown=True))


def _check_traceable(problem: Problem, learner: str) -> None:
    if learner not in _TRACED or problem.language.family == "clauses":
        raise InduceError(
            "only candidate elimination and Find-S have a trace", help="leave out `--trace`"
        )
    if problem.multiclass:
        raise InduceError("a trace follows one concept", help="choose a class with `--positive`")
