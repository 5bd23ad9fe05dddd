"""`induce next`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.questions import describe_questions, settled
from induce.documents.report import collapse_notice, heading, learned
from induce.errors import InduceError, LimitError
from induce.learners.questions import propose

_MOST = 1_000


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add = parser.add_argument
    add("--count", type=shared.count, default=1, metavar="N", help="propose a batch of N")
    add("--from", dest="table", metavar="TABLE", help="choose among the rows of a table")


def run(options: Namespace) -> None:
    if not options.count:
        raise InduceError("`--count` is at least 1")
    if options.count > _MOST:
        raise LimitError(f"a batch has at most {_MOST:,} questions")
    result = shared.learned(options)
    proposal = propose(result, options.count, shared.read_candidates(result.problem, options))
    if result.collapsed and proposal.questions:
        shared.notice(collapse_notice(result))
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
