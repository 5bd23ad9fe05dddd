"""`induce export`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.errors import InduceError
from induce.export.formats import FORMATS, export_text
from induce.files import replacing
from induce.learners.registry import learn


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    parser.add_argument("--to", required=True, choices=FORMATS, help="what to write")
    parser.add_argument("-o", "--output", metavar="OUT", help="write to a file")
    shared.add_learner(parser)


def run(options: Namespace) -> int:
    problem, path = shared.read_problem(options), options.output
    sources = {problem.origin.path, problem.origin.examples_path}
    sources |= {snippet.place.file for snippet in problem.background}
    if path and os.path.isfile(path) and any(s and os.path.samefile(path, s) for s in sources):
        raise InduceError(f"`{path}` is what was learned from", help="name another file after `-o`")
    result = None if options.to == "concept" else learn(problem, **shared.learning_options(options))
    if getattr(result, "status", None) == "collapsed":
        shared.notice("no hypothesis fits, so every verdict is doubt; `induce learn` shows why")
    content = export_text(result or problem, options.to).encode()
    if path:
        with replacing(path) as stream:
            stream.write(content)
    else:
        sys.stdout.buffer.write(content)
    return result.interrupted if result else 0
