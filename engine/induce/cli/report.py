"""`induce report`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from induce import pictures
from induce.cli import options as shared
from induce.errors import InduceError, printable
from induce.files import check_output
from induce.pictures.picture import FORMATS, need_matplotlib
from induce.registry import learn
from induce.words import plural

_FIGURE = re.compile(rf"(step-\d+|lattice(?:-\d+)?|plane|coverage)\.(?:{'|'.join(FORMATS)})")


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    shared.add_learner(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="PAGE", help="write the page here, not to standard output")
    add("--figures", metavar="DIR", help="write every figure, and each step, into a folder")
    add("--format", choices=FORMATS, help="of those figures (default: svg)")


def run(options: Namespace) -> int:
    to_output = not (options.output or options.figures)
    if to_output and sys.stdout.isatty():
        raise InduceError("the page needs a file to go to", help="add `-o page.html`")
    if options.format and not options.figures:
        raise InduceError("`--format` is for the figures", help="add `--figures DIR`")
    need_matplotlib()
    problem = shared.read_problem(options)
    if options.output:
        check_output(options.output, problem.inputs)
        _check_name(options.output)
    result = learn(problem, **shared.learning_options(options))
    page = pictures.page(result)
    if to_output:
        print(page.html, end="")
    if options.output:
        page.save(options.output)
        print(f"Wrote {printable(options.output)}", file=sys.stderr)
    if options.figures:
        _save(page.figures, options.figures, options.format or "svg")
    return result.interrupted


def _check_name(output: str) -> None:
    """Keep a slip of the hand from replacing data with a page."""
    suffix = Path(output).suffix.lower()
    if os.path.isfile(output) and suffix not in ("", ".htm", ".html"):
        raise InduceError(f"the page would replace `{output}`", help="name an `.html` file")
    if suffix[1:] in FORMATS:
        raise InduceError(
            f"the page is HTML, so it cannot be `{output}`",
            help=f"for the figures, use `--figures DIR --format {suffix[1:]}`",
        )


def _save(figures: dict[str, pictures.Picture], folder: str, kind: str) -> None:
    if not figures:
        shared.notice("this result has no figures")
        return
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InduceError(f"cannot make the folder `{folder}`: {error.strerror}") from None
    for name, picture in figures.items():
        picture.save(Path(folder, f"{name}.{kind}"))
    print(f"Wrote {plural(len(figures), 'figure')} to {printable(folder)}", file=sys.stderr)
    names = (_FIGURE.fullmatch(name) for name in sorted(os.listdir(folder)))
    if old := [found[0] for found in names if found and found[1] not in figures]:
        which = ", ".join(f"`{name}`" for name in old[:3]) + ", ..." * (len(old) > 3)
        shared.notice(f"`{folder}` still holds {plural(len(old), 'earlier figure')}: {which}")
