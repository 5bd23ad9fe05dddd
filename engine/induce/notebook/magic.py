"""The `%%concept` cell, which holds the text of a `.concept` file."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from typing import Any, NoReturn

from induce import api, registry
from induce.documents.blocks import Document
from induce.documents.report import heading, report
from induce.documents.style import Style
from induce.documents.trace import trace_steps
from induce.errors import InduceError, printable
from induce.learners.result import SHOWN, Result
from induce.learners.trace import trace
from induce.notebook.display import html

_USAGE = "%%concept [NAME] [--learner NAME] [--language TEXT] [--tolerate N] [--trace]"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InduceError(message, help=f"the cell's first line is `{_USAGE}`")


def register(shell: Any) -> None:
    """Add `%%concept` to an IPython shell."""

    def concept(line: str, cell: str) -> None:
        """Learn from the cell, which is written as a `.concept` file, and show the report.

        %%concept [NAME] [--learner NAME] [--language TEXT] [--tolerate N] [--trace]

        The result is kept in the variable NAME. The options are those of `induce learn`.
        """
        try:
            options = _options(line)
            result = _learned(cell, options)
            blocks = [*_report(result, options.trace)]
        except InduceError as error:
            # IPython prints these lines in place of a traceback.
            vars(error)["_render_traceback_"] = str(error).splitlines
            raise
        if options.name:
            shell.push({options.name: result})
        forms = {"text/plain": Style().text(blocks), "text/html": html(blocks)}
        shell.display_pub.publish({kind: text for kind, text in forms.items() if text})

    shell.register_magic_function(concept, "cell")


def _options(line: str) -> Namespace:
    parser = _Parser(add_help=False)
    parser.add_argument("name", nargs="?")
    parser.add_argument("--learner", default=registry.DEFAULT)
    parser.add_argument("--language")
    parser.add_argument("--tolerate", type=int)
    parser.add_argument("--trace", action="store_true")
    try:
        options = parser.parse_args(shlex.split(line, comments=True))
    except ValueError:
        parser.error("a quotation mark is not closed")
    if options.name and not options.name.isidentifier():
        parser.error(f"`{options.name}` cannot be the name of a variable")
    return options


def _learned(cell: str, options: Namespace) -> Result:
    # With a line in place of `%%concept`, errors give the line numbers that the editor shows.
    problem = api.parse(f"\n{cell}", language=options.language, tolerate=options.tolerate)
    for notice in problem.origin.notices:
        print(f"notice: {printable(notice)}", file=sys.stderr)
    return registry.learn(problem, options.learner)


def _report(result: Result, traced: bool) -> Document:
    problem = result.problem
    yield from heading(problem)
    if traced:
        if not result.traced:
            raise InduceError("only a version space and Find-S have a trace, for one concept")
        steps = trace(problem, positives_only=result.traced == "S")
        yield from trace_steps(problem, steps, SHOWN, result.traced)
    yield from report(result)
