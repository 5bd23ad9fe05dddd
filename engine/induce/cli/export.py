"""`induce export`."""

import sys
from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.report import notices
from induce.export import sql_text
from induce.export.formats import FORMATS, export_text
from induce.files import check_output, replacing
from induce.model.problem import Problem
from induce.registry import learn

# Words that pandas, among others, loads as NULL. No expression can tell that it has.
_NULLS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan", "None")


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    parser.add_argument("--to", required=True, choices=FORMATS, help="what to write")
    parser.add_argument("-o", "--output", metavar="OUT", help="write to a file")
    shared.add_learner(parser)


def run(options: Namespace) -> int:
    problem, path = shared.read_problem(options), options.output
    if path:
        check_output(path, problem.inputs)
    result = None if options.to == "concept" else learn(problem, **shared.learning_options(options))
    for text in notices(result) if result else ():
        shared.notice(text)
    content = export_text(result or problem, options.to).encode()
    if options.to == "sql":
        _mention_nulls(problem, content.decode())
    if path:
        with replacing(path, problem.inputs) as stream:
            stream.write(content)
    else:
        sys.stdout.buffer.write(content)
    return result.interrupted if result else 0


def _mention_nulls(problem: Problem, expression: str) -> None:
    for attribute in problem.given:
        words = [word for word in _NULLS if word in attribute.codes]
        if words and sql_text.text(words[0]) in expression:
            shared.notice(
                f"`{words[0]}` is a value of `{attribute.name}`, but some loaders store it as NULL,"
                " which is unknown; in pandas, read it with `keep_default_na=False, na_values=['']`"
            )
