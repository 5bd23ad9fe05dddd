"""`induce explain`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.blocks import BLANK, Paragraph
from induce.documents.report import notices
from induce.read.concept import parse_instance
from induce.registry import learn


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    parser.add_argument("row", metavar="ROW", help='"sunny, warm, ?" or "sky=sunny, air=warm"')
    shared.add_learner(parser)
    shared.add_json(parser)


def run(options: Namespace) -> None:
    problem = shared.read_problem(options)
    instance = parse_instance(problem, options.row)
    result = learn(problem, **shared.learning_options(options))
    for text in notices(result):
        shared.notice(text)
    explanation = result.explain(instance)
    if options.json:
        shared.print_json(explanation.as_dict())
        return
    first, *rest = str(explanation).split("\n")
    blocks = [Paragraph(first, role=explanation.answer.verdict or "title"), *map(Paragraph, rest)]
    footer = [BLANK, Paragraph(f"All this holds {result.assumption}.", role="faint")]
    shared.print_document(
        blocks, footer * bool(result.entailed and result.assumption and not result.collapsed)
    )
