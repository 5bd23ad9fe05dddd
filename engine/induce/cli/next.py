"""`induce next`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.questions import proposal_lines, settled_lines
from induce.documents.report import heading
from induce.documents.style import Style
from induce.errors import InduceError, LimitError
from induce.learners.questions import propose
from induce.learners.version_space import VersionSpace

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
    result, style = shared.learned(options), Style.of_output()
    proposal = propose(result, options.count, shared.read_candidates(result.problem, options))
    if options.json:
        status = {"status": result.status} if isinstance(result, VersionSpace) else {}
        shared.print_json(status | {"questions": proposal.as_json()})
        return
    shared.print_lines(heading(result.problem, style))
    if proposal.questions:
        shared.print_lines(proposal_lines(result, proposal, style))
    else:
        among = (
            f"among the rows of {options.table} that can be asked about" if options.table else ""
        )
        shared.print_lines(settled_lines(result, style, among))
