"""`induce compare`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from induce.cli import options as shared
from induce.comparison.adapters import PEERS
from induce.comparison.running import FOLDS, USUAL, compare
from induce.documents.report import heading
from induce.errors import InduceError, one_of
from induce.files import check_output
from induce.pictures.picture import FORMATS, need_matplotlib

_PICTURES = [f".{kind}" for kind in FORMATS]


def arguments(parser: ArgumentParser) -> None:
    shared.add_problem(parser)
    add = parser.add_argument_group("the comparison").add_argument
    add(
        "--learners",
        metavar="A,B",
        help=f"induce's learners or {', '.join(PEERS)}; options follow a colon, as in"
        f" rules:penalty=2 (default: {','.join(USUAL)})",
    )
    add("--folds", type=shared.count, metavar="N", help=f"the number of folds (default: {FOLDS})")
    add("--repeats", type=shared.count, default=1, metavar="N", help="deal the folds N times")
    add("--seed", type=shared.count, default=0, metavar="N", help="for the folds (default: 0)")
    add("--curve", action="store_true", help="add learning curves")
    add("--sizes", type=sizes, metavar="M,N", help="add them, at these numbers of examples")
    add("--jobs", type=int, default=1, metavar="N", help="use N processes, or -1 for every core")
    add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument("--csv", action="store_true", help="print the scores as CSV")
    parser.add_argument("--plot", metavar="FILE", help=f"also draw to {', '.join(_PICTURES)}")


def sizes(text: str) -> list[int]:
    return [shared.count(part.strip()) for part in text.split(",")]


def run(options: Namespace) -> None:
    problem = shared.read_problem(options)
    if options.plot:
        check_output(options.plot, problem.inputs)
        _check_plot(Path(options.plot))
    comparison = compare(
        problem,
        options.learners,
        folds=options.folds,
        repeats=options.repeats,
        seed=options.seed,
        curve=options.sizes or options.curve,
        jobs=options.jobs,
        scheduler=options.scheduler,
    )
    try:
        if options.json:
            shared.print_json(comparison.as_dict())
        elif options.csv:
            sys.stdout.write(comparison.as_csv())
        else:
            shared.print_document(heading(problem), comparison.describe())
    finally:  # a reader such as `head` may have left
        if options.plot:
            comparison.picture().save(options.plot)


def _check_plot(path: Path) -> None:
    """Refuse now what would fail after all the work."""
    if path.suffix.lower() not in _PICTURES:
        raise InduceError(f"`{path}` is no name for a plot", help=f"end it in {one_of(_PICTURES)}")
    if not path.parent.is_dir():
        raise InduceError(f"cannot write `{path}`: there is no folder `{path.parent}`")
    need_matplotlib()
