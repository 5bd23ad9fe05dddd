"""What `next`, `ask` and `diagnose` share: the runs that can be proposed."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.errors import LimitError, one_of
from induce.learners.questions import is_question
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.runs.settings import only_settings, recoded, settings_of, with_candidates

_BATCH = 1_000


def add_candidates(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="table", metavar="TABLE", help="only these rows can be run")


def check_batch(count: int) -> None:
    if count > _BATCH:
        raise LimitError(f"a batch has at most {_BATCH:,} questions")


def read_candidates(problem: Problem, options: Namespace) -> tuple[Problem, Rows | None]:
    """Read the table of `--from`, if there is one. The problem gains its new values."""
    if not options.table:
        if not problem.origin.listed:
            _mention_single_values(problem)
        return problem, None
    problem, rows = with_candidates(problem, options.table, options.encoding)
    settings = only_settings(problem)
    usable = is_question(settings, recoded(rows, problem.given, settings.given))
    if count := int((~usable).sum()):
        shared.notice(
            f"{count:,} of the rows of `{options.table}` lack a value, so they cannot be tried"
        )
    return problem, rows.take(usable)


def _mention_single_values(problem: Problem) -> None:
    """A table knows only the values that it holds, so a failure alone leaves nothing to vary."""
    pairs = zip(problem.given, problem.examples.columns, strict=False)
    fixed = [a for a, cells in pairs if not a.bounded and len(cells) and (cells == cells[0]).all()]
    if names := [a.name for a in fixed if a in settings_of(problem) and len(a.values) < 2]:
        shared.notice(
            f"no other value is known for {one_of(names)}; to try others, list the possible runs"
            " in a table for `--from TABLE`, or declare them in a .concept file"
            " (`induce export --to concept` drafts one)"
        )
