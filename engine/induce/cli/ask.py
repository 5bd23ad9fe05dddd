"""`induce ask`: question, answer, save, and again, until nothing is left to ask."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from induce import api
from induce.cli import options as shared
from induce.cli.teachers import Command, Person, Stopped
from induce.documents.questions import question_text, split_text
from induce.documents.questions import settled as nothing_left
from induce.documents.report import heading, learned, report
from induce.errors import InduceError, LimitError, ignoring, one_of
from induce.files import check_output
from induce.learners.questions import propose
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.registry import learn
from induce.words import plural


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add = parser.add_argument
    add("--run", metavar="COMMAND", help="a shell command that fails on positive instances")
    add("--from", dest="table", metavar="TABLE", help="ask only about the rows of a table")
    add("--limit", type=shared.count, default=200, metavar="N", help="stop after N questions (200)")


def run(options: Namespace) -> None:
    problem = shared.read_problem(options)
    save = _saver(problem, options)
    if not options.table:
        _check_settings(problem)
    teacher = Person(problem) if options.run is None else Command(problem, options.run)
    candidates = shared.read_candidates(problem, options)
    skipped, saved, settled = problem.examples.take([]), 0, False
    while True:
        result = learn(problem)
        questions = propose(result, 1, candidates, skipped).questions
        settled = not questions
        if settled or saved + len(skipped) >= options.limit:
            break
        question = questions[0]
        try:
            label = teacher.label(
                question.row, f"{question_text(problem, question)}; {split_text(question)}"
            )
        except Stopped:
            break
        if label is None:
            skipped += question.row
            continue
        save(problem, question.row, label)
        problem, saved = problem.plus(question.row, label), saved + 1
    print(f"{plural(saved, 'answer')} saved in {options.file}\n", file=sys.stderr)
    if options.json:
        shared.print_json(result.as_dict() | {"asked": saved, "skipped": len(skipped)})
    else:
        among = "among the instances that can be tried" if options.table or len(skipped) else ""
        shared.print_document(heading(api.load(options.file, **shared.reading_options(options))))
        shared.print_document(
            [*learned(result), *nothing_left(result, among)] if settled else report(result)
        )
    if not settled and saved + len(skipped) >= options.limit:
        raise LimitError(
            f"there is still doubt after {plural(options.limit, 'question')}",
            note="between two real numbers there is always another to ask about"
            * problem.has_reals,
            help="run the same command again to go on, or raise `--limit`",
        )


def _check_settings(problem: Problem) -> None:
    """A question picks a value for every attribute, so each has to be something to choose."""
    if records := problem.origin.records:
        raise InduceError(
            f"`ask` would have to make up values for {one_of(records)}",
            note="a column that differs in nearly every row, or is mostly empty, is no setting",
            help=f"add {ignoring(records)}, or keep a column with `--nominal`",
        )
    whole = [a.name for a in problem.given if a.whole_by_chance]
    if whole and problem.origin.table is not None:
        shared.notice(
            f"any whole number within the range of {one_of(whole)} may be tried;"
            " --nominal keeps a column to the values that it has"
        )


def _saver(problem: Problem, options: Namespace) -> Callable[[Problem, Rows, int], None]:
    """Return what adds an answer to the user's file, after checking that it can."""
    if problem.language.family == "clauses":
        raise InduceError("`ask` needs attributes, and `language clauses` has none")
    if problem.origin.table is None:
        from induce.export.concept import append_example

        check_output(options.file, ())

        return lambda now, row, label: append_example(
            options.file, now, row, label, options.encoding
        )
    from induce.read.table import append_row, check_appendable

    check_appendable(problem)
    return append_row
