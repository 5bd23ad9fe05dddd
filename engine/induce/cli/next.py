"""`induce next`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.cli.candidates import add_candidates, check_batch, read_candidates
from induce.documents.questions import describe_questions, settled
from induce.documents.report import heading, learned, notices
from induce.errors import InduceError
from induce.learners.questions import propose
from induce.registry import learn
from induce.runs.settings import only_settings


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add = parser.add_argument
    add("--count", type=shared.count, default=1, metavar="N", help="propose a batch of N")
    add_candidates(parser)


def run(options: Namespace) -> None:
    if not options.count:
        raise InduceError("`--count` is at least 1")
    check_batch(options.count)
    problem, candidates = read_candidates(only_settings(shared.read_problem(options)), options)
    result = learn(problem)
    proposal = propose(result, options.count, candidates)
    for text in notices(result) if proposal.questions else ():
        shared.notice(text)
    if options.json:
        status = {"status": result.status} if result.collapsed or not result.results else {}
        shared.print_json(status | {"questions": proposal.as_json()})
        return
    shared.print_document(heading(result.problem))
    if proposal.questions:
        shared.print_document(describe_questions(result, proposal))
    else:
        among = (
            f"among the rows of {options.table} that can be asked about" if options.table else ""
        )
        shared.print_document(learned(result), settled(result, among))
