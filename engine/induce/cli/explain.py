"""`induce explain`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.style import Style
from induce.learners.version_space import assumption
from induce.read.concept import parse_instance
from induce.registry import learn


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    parser.add_argument("row", metavar="ROW", help='"sunny, warm, ?" or "sky=sunny, air=warm"')
    shared.add_learner(parser)
    shared.add_json(parser)


def run(options: Namespace) -> None:
    problem, style = shared.read_problem(options), Style.of_output()
    instance = parse_instance(problem, options.row)
    result = learn(problem, **shared.learning_options(options))
    explanation = result.explain(instance)
    if options.json:
        shared.print_json(explanation.as_dict())
        return
    first, *rest = str(explanation).split("\n")
    shared.print_lines([style(first, explanation.answer.verdict or "title"), *rest])
    if result.entailed and not problem.class_languages:
        shared.print_lines(["", style(f"All this holds {assumption(problem)}.", "faint")])
