"""What the subcommands share: reading the problem, choosing the learner, printing."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from itertools import chain
from typing import Any

from induce import api, registry
from induce.documents.blocks import Block
from induce.documents.style import Style
from induce.errors import printable
from induce.learners.result import Result
from induce.model.outcomes import as_runs
from induce.model.problem import Problem

_READING = "language tolerate label positive negative weight"
_READING += " ignore nominal numeric header separator dates encoding runs workflow_job"
_LEARNING = "voters threshold penalty negation class_weight time_limit"


def count(text: str) -> int:
    """An argument that is a whole number, zero or more."""
    if not (text.isascii() and text.isdigit()):
        raise ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def add_problem(parser: ArgumentParser) -> None:
    """Add FILE and the options that say how to read it."""
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a .concept file, a table, a CI file, or a problem of Popper or Aleph",
    )
    add = parser.add_argument_group("the bias").add_argument
    add("--language", help='such as "conjunctive sets" or "dnf terms=2"')
    add("--tolerate", type=count, metavar="N", help="allow N misclassified examples")
    add = parser.add_argument_group("reading a table").add_argument
    add("--label", metavar="COLUMN", help="the column to learn (default: usually the last)")
    add("--positive", metavar="VALUE", help="the label of the positive examples")
    add("--negative", metavar="VALUE", help="or that of the negative ones, such as the passes")
    add("--weight", metavar="COLUMN", help="the column that says how much each row counts")
    add("--ignore", metavar="COLUMN", action="append", help="leave a column out")
    add("--nominal", metavar="COLUMN", action="append", help="read a column as words")
    add("--numeric", metavar="COLUMN", action="append", help="read a column as numbers")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--separator", metavar="CHAR", help="what stands between cells: a character, tab or space")
    add("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2026")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: utf-8)")
    add = parser.add_argument_group("reading an Actions workflow or a PICT model").add_argument
    add("--runs", metavar="TABLE", help="the runs so far (default: FILE.induce/runs.csv)")
    add("--workflow-job", metavar="NAME", help="the job whose matrix to read")


def add_learner(parser: ArgumentParser) -> None:
    """Add `--learner` and the learners' own options."""
    add = parser.add_argument_group("the learner").add_argument
    add("--learner", default=registry.DEFAULT, metavar="NAME", help=", ".join(registry.NAMES))
    add("--voters", choices=["all", "boundaries"], help="let all members vote, or only S and G")
    add("--threshold", type=float, metavar="SHARE", help="classes: doubt below this confidence")
    add("--penalty", type=float, help="rules: errors that a condition must save; 0 fits every row")
    add("--no-negation", dest="negation", action="store_false", default=None, help="rules: no !=")
    add("--class-weight", metavar="WEIGHTS", help="rules: balanced, none, or as in yes=5,no=1")
    add("--time-limit", type=float, metavar="SECONDS", help="clauses: stop with the best so far")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def reading_options(options: Namespace) -> dict[str, Any]:
    """Return the keywords for `induce.load` that the user gave."""
    return _given(options, _READING)


def learning_options(options: Namespace) -> dict[str, Any]:
    """Return the keywords for `induce.learn` that the user gave."""
    return _given(options, f"learner {_LEARNING}")


def read_problem(options: Namespace, of_runs: bool = False) -> Problem:
    """Load FILE, and tell the user what was noticed on the way."""
    problem = api.load(options.file, **reading_options(options))
    for text in (as_runs(problem) if of_runs else problem).origin.notices:
        notice(text)
    return problem


def learned(options: Namespace) -> Result:
    """Load FILE and run the chosen learner on it."""
    return registry.learn(read_problem(options), **learning_options(options))


def notice(text: str) -> None:
    print(f"notice: {printable(text)}", file=sys.stderr)


def print_document(*documents: Iterable[Block]) -> None:
    for line in Style.of_output().lines(chain(*documents)):
        print(line)


def print_json(content: object) -> None:
    print(json.dumps(content, ensure_ascii=False, allow_nan=False))


def _given(options: Namespace, names: str) -> dict[str, Any]:
    values = {name: getattr(options, name, None) for name in names.split()}
    return {name: value for name, value in values.items() if value is not None}
