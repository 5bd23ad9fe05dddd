"""`induce diagnose`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.cli import running
from induce.cli.candidates import add_candidates, check_batch, read_candidates
from induce.diagnosis.investigation import Investigation
from induce.documents.report import heading, report
from induce.model.outcomes import as_runs
from induce.runs.settings import spelled
from induce.runs.store import Store


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    add_candidates(parser)
    running.add_running(parser)
    add = parser.add_argument
    add("--next", type=shared.count, default=1, metavar="N", help="propose N runs (default: 1)")
    add("--limit", type=shared.count, default=300, metavar="N", help="make at most N runs (300)")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--json", action="store_true", help="print one JSON object")
    output("--as-matrix", action="store_true", help="print the next runs for GitHub Actions")


def run(options: Namespace) -> None:
    check_batch(options.next)
    problem = shared.read_problem(options, of_runs=True)
    store = Store(problem, options.encoding)
    problem, candidates = read_candidates(as_runs(problem), options)
    skipped = running.remembered_skips(problem, store) if problem.given else None
    investigation = Investigation(problem, options.strength, candidates, skipped)
    if runner := running.runner_for(problem, store, options):
        store.prepare(problem)
        try:
            running.investigate(runner, investigation, options.limit)
        except KeyboardInterrupt:
            shared.notice("interrupted; run the same command again to go on")
            raise
        finally:
            running.say_saved(store, runner, "run")
    result = investigation.diagnosis(options.next)
    result.ran = runner.ran if runner else 0
    if options.as_matrix:
        from induce.read.ci.actions import matrix_json

        shared.print_json(matrix_json(spelled(problem, run.row) for run in result.questions))
    elif options.json:
        shared.print_json(result.as_dict())
    else:
        shared.print_document(() if runner else heading(problem), report(result))
