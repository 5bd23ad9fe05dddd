"""`induce learn`."""

from argparse import ArgumentParser, Namespace

from induce import limits
from induce.cli import options as shared
from induce.documents.report import heading, report
from induce.errors import InduceError
from induce.learners.result import SHOWN
from induce.model.problem import Problem
from induce.registry import learn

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
    shared.print_document(report(result, limit))
    return result.interrupted


def _check_traceable(problem: Problem, learner: str) -> None:
    if learner not in _TRACED or problem.language.family == "clauses":
        raise InduceError(
            "only candidate elimination and Find-S have a trace", help="leave out `--trace`"
        )
    if problem.multiclass:
        raise InduceError("a trace follows one concept", help="choose a class with `--positive`")
