"""`induce theory`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.report import heading
from induce.documents.style import Style
from induce.learning_theory.summary import DELTA, EPSILON, theory
from induce.learning_theory.words import lines, shattering_lines
from induce.read.concept import parse_instance


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_json(parser)
    add = parser.add_argument
    add("--epsilon", type=float, default=EPSILON, metavar="E", help="the error (default: 0.1)")
    add("--delta", type=float, default=DELTA, metavar="D", help="the risk of more (default: 0.05)")
    add("--shatter", nargs="*", metavar="ROW", help="are these rows, or the examples, shattered?")


def run(options: Namespace) -> None:
    problem, style = shared.read_problem(options), Style.of_output()
    found, shattering = theory(problem, options.epsilon, options.delta), None
    if options.shatter is not None:
        shattering = found.shatters([parse_instance(problem, x) for x in options.shatter] or None)
    if options.json:
        extra = {"shatter": shattering._asdict()} if shattering else {}
        shared.print_json(found.as_dict() | extra)
        return
    shared.print_lines([*heading(problem, style), *lines(found, style)])
    if shattering:
        noun = "point" if options.shatter else "example"
        shared.print_lines(["", *shattering_lines(shattering, noun, style)])
