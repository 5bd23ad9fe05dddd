"""`induce abduce`."""

from argparse import ArgumentParser, Namespace

from induce.cli import options as shared
from induce.documents.style import Style, plural
from induce.logic.abduction import abduce


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a .concept file with `abducibles`")
    parser.add_argument("goal", metavar="GOAL", help='a Prolog goal, such as "dark(hall)"')
    shared.add_json(parser)


def run(options: Namespace) -> None:
    found, style = abduce(shared.read_problem(options), options.goal), Style.of_output()
    for atom in found.unexplored:
        shared.notice(
            f"`{atom}` has a variable under a negation or a collection, so nothing was assumed"
            " there; an explanation that needs such an assumption is missing"
        )
    if options.json:
        shared.print_json(found.as_dict())
    elif found.explanations == [[]]:
        print(f"{style(found.goal, 'title')} holds with nothing assumed")
    elif not found.explanations:
        print(f"{style(found.goal, 'title')}: no possible set of assumptions proves it")
    else:
        count = plural(len(found.explanations), "minimal explanation")
        lines = (f"  {style(', '.join(atoms), 'rule')}" for atoms in found.explanations)
        shared.print_lines([f"{style(found.goal, 'title')}: {count}", *lines])
