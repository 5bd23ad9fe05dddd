"""Files of atoms: labelled as Popper's `pos(…).` and `neg(…).`, or bare."""

import re
from collections.abc import Iterator

from induce.errors import InduceError
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE
from induce.model.problem import Snippet
from induce.read.declarations import clauses, one_line
from induce.read.dsl.source import Source

_EXAMPLE = re.compile(r"(pos|neg)\((.*)\)\s*", re.DOTALL)
_FULL_STOP = re.compile(r"\.\s*(%.*)?$", re.MULTILINE)


def labelled_atoms(source: Source, log: Source) -> tuple[list[Snippet], list[int]]:
    """Return the atoms inside `pos(…)` and `neg(…)`, and their labels. Mistakes go to `log`."""
    atoms, labels = [], []
    with log.reporting():
        for atom, label in _labelled(clause for clause, _ in clauses(source)):
            if label == DOUBT:
                help = "write each one as a fact: `pos(f(a)).` or `neg(f(b)).`"
                log.report(InduceError("this is not an example", atom.place, help=help))
            atoms.append(atom)
            labels.append(label)
    return atoms, labels


def any_atoms(source: Source) -> list[tuple[Snippet, int]]:
    """Return each atom with its label, or `DOUBT`. With no full stops, each line is an atom."""
    code = re.sub(r"(?m)^\s*%.*", "", source.text)
    if _FULL_STOP.search(code):
        return list(_labelled(clause for clause, _ in clauses(source)))
    lines = ((one_line(line), number) for number, line in enumerate(source.lines, 1))
    return list(_labelled(Snippet(text, source.span(number)) for text, number in lines if text))


def _labelled(found: Iterator[Snippet]) -> Iterator[tuple[Snippet, int]]:
    for text, place in found:
        text = one_line(text)
        if (example := _EXAMPLE.fullmatch(text)) and ":-" not in text.partition("'")[0]:
            yield Snippet(example[2], place), POSITIVE if example[1] == "pos" else NEGATIVE
        elif not text.startswith(":-"):
            yield Snippet(text, place), DOUBT
