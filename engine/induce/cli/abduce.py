"""`induce abduce`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.blocks import Document, Lines, Paragraph, Span
from induce.logic.abduction import abduce
from induce.words import plural


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .concept file with `abducibles`")
    parser.add_argument("goal", metavar="GOAL", help='a Prolog goal, such as "dark(hall)"')
    shared.add_json(parser)


def run(options: Namespace) -> None:
    found = abduce(shared.read_problem(options), options.goal)
    for atom in found.unexplored:
        shared.notice(
            f"`{atom}` has a variable under a negation or a collection, so nothing was assumed"
            " there; an explanation that needs such an assumption is missing"
        )
    if options.json:
        shared.print_json(found.as_dict())
    else:
        shared.print_document(_describe(found.goal, found.explanations))


def _describe(goal: str, explanations: list[list[str]]) -> Document:
    title = Span(goal, "title")
    if explanations == [[]]:
        yield Paragraph(title, " holds with nothing assumed")
    elif not explanations:
        yield Paragraph(title, ": no possible set of assumptions proves it")
    else:
        yield Paragraph(title, f": {plural(len(explanations), 'minimal explanation')}")
        yield Lines(map(", ".join, explanations), "rule")
