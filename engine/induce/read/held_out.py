"""Labelled examples on which to score what was learned from others, in that problem's codes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from induce.errors import InduceError, one_of
from induce.model import instances
from induce.model.answers import NEGATIVE, POSITIVE
from induce.model.outcomes import outcome
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows
from induce.read.atoms import labelled_atoms
from induce.read.declarations import clauses
from induce.read.dsl.paths import TABLES
from induce.read.prolog_files import open_source
from induce.read.tables.cells import Table, Words
from induce.read.tables.columns import ColumnReader
from induce.read.tables.instances import open_instances
from induce.read.tables.labels import OPPOSITES
from induce.words import plural

_LEFT_OUT = -1


class HeldOut(NamedTuple):
    """`problem` holds the examples. Its classes end with the labels that were never learned."""

    problem: Problem
    notices: Sequence[str] = ()


def from_file(problem: Problem, path: str, header: bool | None, encoding: str | None) -> HeldOut:
    """Read a labelled table or, for a relational problem, a file of examples."""
    if isinstance(problem, RelationalProblem):
        return _with_atoms(problem, *_atoms(path, encoding))
    table, positions, rows, notices = open_instances(problem, path, header, encoding)
    _check_any(len(rows))
    words = _words(ColumnReader(table, _label_column(problem, table, positions), notices))
    return _with_rows(problem, rows, words, notices)


def from_problem(problem: Problem, other: Problem) -> HeldOut:
    """Take the examples of another problem about the same things."""
    if other.language.example != problem.language.example:
        raise InduceError(
            f"the examples of `{other.name}` do not suit `{problem.name}`",
            note=f"each is {other.language.example}, and should be {problem.language.example}",
        )
    if isinstance(problem, RelationalProblem) and isinstance(other, RelationalProblem):
        return _with_atoms(problem, other.atoms, other.labels.tolist())
    for name in sorted({a.name for a in problem.given} - other.positions.keys()):
        raise InduceError(f"`{other.name}` has no attribute `{name}`")
    if problem.language.nested:
        count = range(len(other.labels))
        found = (instances.instance_json(other, other.examples, row) for row in count)
        rows = instances.encode(problem, found)
    else:
        rows = Rows(tuple(_recoded(other, problem, a.name) for a in problem.given))
    if other.classes == Problem.classes and not problem.multiclass:
        other = replace(other, classes=problem.classes)
    return _with_rows(problem, rows, Words(list(other.classes), other.labels), [])


def from_data(problem: Problem, instances: Any, labels: Any) -> HeldOut:
    """Take a frame, an array or a list of instances, and their labels."""
    from induce.read.frames import beside, frame_rows

    notices: list[str] = []
    rows = frame_rows(problem, instances)
    return _with_rows(problem, rows, _words(beside("label", labels, len(rows), notices)), notices)


def _recoded(other: Problem, problem: Problem, name: str) -> Any:
    old, new = other.attributes[other.positions[name]], problem.attributes[problem.positions[name]]
    cells, kinds = np.unique(other.examples.columns[other.positions[name]], return_inverse=True)
    return np.array([new.encode(old.decode(cell)) for cell in cells.tolist()], new.dtype)[kinds]


def _atoms(path: str, encoding: str | None) -> tuple[list[Snippet], list[int]]:
    """Read `pos(…)` and `neg(…)` facts, or Aleph's `NAME.f` with the `NAME.n` beside it."""
    if path.lower().endswith(TABLES):
        help = "write the examples as facts: `pos(f(a)).` and `neg(f(b)).`"
        raise InduceError(f"`{path}` is a table, and these examples are atoms", help=help)
    if Path(path).suffix not in (".f", ".n"):
        source = open_source(path, encoding)
        found = labelled_atoms(source, source)
        source.check()
        return found
    files = {POSITIVE: f"{path[:-1]}f", NEGATIVE: f"{path[:-1]}n"}
    pairs = [
        (atom, label)
        for label, file in files.items()
        if file == path or os.path.exists(file)
        for atom, _ in clauses(open_source(file, encoding))
    ]
    return [atom for atom, _ in pairs], [label for _, label in pairs]


def _with_atoms(problem: RelationalProblem, atoms: Sequence[Snippet], labels: list[int]) -> HeldOut:
    _check_any(len(atoms))
    return HeldOut(replace(problem, atoms=(*atoms,), labels=np.array(labels, np.int8), lines=None))


def _with_rows(problem: Problem, rows: Rows, words: Words, notices: list[str]) -> HeldOut:
    classes = list(problem.classes)
    codes = [_class_of(problem, text) for text in words.texts]
    new = [text for text, code in zip(words.texts, codes, strict=True) if code is None]
    if new and all(code in (None, _LEFT_OUT) for code in codes):
        message = f"no label to test on is a class of `{problem.name}`"
        raise InduceError(message, note=f"expected {one_of(classes)}, not {one_of(new)}")
    if new and not problem.multiclass and (rest := _rest(problem)) is not None:
        notices.append(f"a row to test on that is {one_of(new)} counts as `{classes[rest]}`")
        codes = [rest if code is None else code for code in codes]
    elif new:
        notices.append(f"no example is {one_of(new)}, so a row with such a label is never right")
        classes += new
    pairs = zip(words.texts, codes, strict=True)
    labels = words.spread([classes.index(text) if c is None else c for text, c in pairs], np.intp)
    kept = labels != _LEFT_OUT
    _check_any(int(kept.sum()))
    if count := len(kept) - int(kept.sum()):
        notices.append(f"the test leaves out {plural(count, 'row')} without a label or a result")
    bare = replace(problem, weights=None, lines=None, messages=None, classes=tuple(classes))
    return HeldOut(replace(bare, examples=rows.take(kept), labels=labels[kept]), notices)


def _check_any(count: int) -> None:
    if not count:
        raise InduceError("there is no labelled example to test on")


def _words(reader: ColumnReader) -> Words:
    label, codes = reader.label()
    return Words([*label.values, ""], codes)  # a missing label has the code -1


def _label_column(problem: Problem, table: Table, used: Sequence[int]) -> int:
    """Return the column named as the examples' label was, or else the last that holds a class."""
    free = [i for i in range(len(table.columns)) if i not in used and not table.is_empty(i)]
    options, columns = problem.origin.table, problem.origin.columns
    label = (options or {}).get("label", columns[-1] if options is not None else None)
    if label not in columns and str(label).isdecimal():
        label = columns[int(label or 0) - 1]
    if label is not None:
        if (position := table.find(label)) is not None and position in free:
            return position
        free = [i for i in free if not (table.header and table.names[i] in columns)]

    def known(position: int) -> float:
        words = _words(ColumnReader(table, position, []))
        flags = [_class_of(problem, text, named=True) is not None for text in words.texts]
        return float(words.spread(flags, np.bool_).mean())

    if (best := max(reversed(free), key=known, default=None)) is None or not known(best):
        help = "to answer for rows without labels, use `induce classify`"
        note = f"expected one with {one_of(problem.classes)}"
        raise InduceError(f"{table.title} has no column of labels", note=note, help=help)
    return best


def _class_of(problem: Problem, text: str, named: bool = False) -> int | None:
    """Return the class that a label stands for. With `named`, being the rest is not enough."""
    if text in problem.classes:
        return problem.classes.index(text)
    names, word = [name.casefold() for name in problem.classes], text.casefold()
    kinds = [outcome(name.removeprefix("not ")) for name in names]
    if word in names:
        return names.index(word)
    if not text or (outcome(text) == "skip" and any(kinds)):
        return None if named else _LEFT_OUT
    for side in () if problem.multiclass else (0, 1):
        spellings = [pair[side] for pair in OPPOSITES]
        for label, name in enumerate(names):
            if word in spellings and name in spellings:
                return label
    if outcome(text) and outcome(text) in map(outcome, names):
        return [*map(outcome, names)].index(outcome(text))
    if problem.multiclass:
        return None
    if outcome(text) and "pass" in kinds and kinds[0] != kinds[1] and all(kinds):
        return 1 - kinds.index("pass")  # errors and time-outs are failures
    rest = [i for i in (0, 1) if names[i] == f"not {names[1 - i]}"]
    return rest[0] if rest and not named else None


def _rest(problem: Problem) -> int | None:
    """Return the class that takes every other label, where the user named the one that does not."""
    options = problem.origin.table or {}
    if ("positive" in options) == ("negative" in options):
        return None
    return NEGATIVE if "positive" in options else POSITIVE
