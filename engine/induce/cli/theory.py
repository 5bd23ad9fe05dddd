"""`induce theory`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.blocks import BLANK
from induce.documents.report import heading
from induce.learning_theory.summary import DELTA, EPSILON, theory
from induce.learning_theory.words import describe, describe_shattering
from induce.read.concept import parse_instance


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add = parser.add_argument
    add("--epsilon", type=float, default=EPSILON, metavar="E", help="the error (default: 0.1)")
    add("--delta", type=float, default=DELTA, metavar="D", help="the risk of more (default: 0.05)")
    add("--shatter", nargs="*", metavar="ROW", help="are these rows, or the examples, shattered?")


def run(options: Namespace) -> None:
    problem = shared.read_problem(options)
    found, shattering = theory(problem, options.epsilon, options.delta), None
    if options.shatter is not None:
        shattering = found.shatters([parse_instance(problem, x) for x in options.shatter] or None)
    if options.json:
        extra = {"shatter": shattering._asdict()} if shattering else {}
        shared.print_json(found.as_dict() | extra)
        return
    shared.print_document(heading(problem), describe(found))
    if shattering:
        noun = "point" if options.shatter else "example"
        shared.print_document([BLANK], describe_shattering(shattering, noun))
