"""`induce ask`: question, answer, save, and again, until nothing is left to ask."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from induce import api
from induce.cli import options as shared
from induce.cli import running
from induce.cli.candidates import add_candidates, read_candidates
from induce.cli.teachers import Person, Quit
from induce.diagnosis.investigation import Investigation
from induce.diagnosis.result import Diagnosis
from induce.documents.blocks import BLANK, Document, Paragraph
from induce.documents.causes import ruled_out
from induce.documents.questions import question_text, settled
from induce.documents.report import heading, learned, report
from induce.errors import LimitError
from induce.learners.result import on_rows
from induce.logic.conditions import derive
from induce.model.outcomes import as_runs
from induce.model.rows import Rows
from induce.runs.halving import Halving
from induce.runs.runner import Runner, say
from induce.runs.settings import only_settings
from induce.runs.store import Store
from induce.words import plural


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add_candidates(parser)
    running.add_running(parser)
    add = parser.add_argument
    add("--limit", type=shared.count, default=200, metavar="N", help="stop after N questions (200)")


def run(options: Namespace) -> None:
    problem = shared.read_problem(options, of_runs=options.run is not None)
    store = Store(problem, options.encoding)
    problem = problem if options.run is None else as_runs(problem)
    store.prepare(problem)
    problem, candidates = read_candidates(only_settings(problem), options)
    runner, diagnosis = running.runner_for(problem, store, options), None
    skipped = running.remembered_skips(problem, store) if runner else Rows.of(problem.layout, [])
    halving = Halving(problem, candidates, derive(problem, skipped), options.limit)
    if runner:
        diagnosis = _ask_command(halving, runner, options.strength)
    else:
        _ask_person(halving, store)
    running.say_saved(store, runner, "answer")
    skips = len(halving.skipped) - len(skipped)
    if options.json:
        counts = {"asked": store.saved, "skipped": skips, "ran": runner.ran if runner else 0}
        tested = diagnosis.summary() if diagnosis else {}
        shared.print_json(tested | halving.result.as_dict() | counts)
    else:
        saved = api.load(options.file, **shared.reading_options(options))
        shared.print_document(heading(saved), _described(halving, diagnosis))
    if not (halving.settled or halving.left or diagnosis):
        raise LimitError(
            f"there is still doubt after {plural(options.limit, 'question')}",
            help="run the same command again to go on, or raise `--limit`",
        )


def _ask_person(halving: Halving, store: Store) -> None:
    person = Person(halving.problem)
    with suppress(Quit):
        while batch := halving.ask(1):
            problem, asked = halving.problem, batch[0]
            label = person.label(f"{question_text(problem, asked.question)}; {asked.purpose}")
            if label is not None:
                store.add(problem, asked.row, label)
            halving.label(asked, label)


def _ask_command(halving: Halving, runner: Runner, strength: int) -> Diagnosis | None:
    """Narrow the version space, then look for failures that its concept does not explain."""
    halving.positive = "fail"
    if halving.problem.positive.any() or not strength:  # a sweep finds a first failure sooner
        runner.follow(halving, sys.maxsize)
        if not (strength and halving.settled):
            return None
        if _concept(halving):
            say(f"the concept, {halving.result.assumption}: {_concept(halving)}")
        say("testing the assumption; `--strength 0` would stop here")

    def investigation() -> Investigation:
        return Investigation(halving.problem, strength, halving.candidates, halving.skipped)

    testing, saved, skips = investigation(), runner.store.saved, len(runner.skipped)
    running.investigate(runner, testing, runner.ran + halving.left, [_concept(halving)])
    diagnosis, skipped = testing.diagnosis(), runner.skipped.take(slice(skips, None))
    halving.problem = diagnosis.problem
    halving.skipped += derive(halving.problem, skipped)
    halving.left = max(0, halving.left - (runner.store.saved - saved) - len(skipped))
    runner.follow(halving, sys.maxsize)
    return diagnosis if halving.problem is diagnosis.problem else investigation().diagnosis()


def _concept(halving: Halving) -> str:
    return str(on_rows(halving.result).sole() or "")


def _described(halving: Halving, diagnosis: Diagnosis | None) -> Document:
    result = halving.result
    if diagnosis and result.collapsed:
        yield from (Paragraph(f"No concept fits, {result.assumption}."), BLANK)
        yield from learned(diagnosis)
    elif diagnosis:
        yield from (*learned(result), BLANK, Paragraph(ruled_out(diagnosis)))
    elif halving.settled:
        restricted = halving.candidates is not None or len(halving.skipped)
        yield from learned(result)
        yield from settled(result, "among the instances that can be tried" if restricted else "")
    else:
        yield from report(result)
