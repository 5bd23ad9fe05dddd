"""Adds a file's own examples and queries to a problem."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from lark import Token
from numpy.typing import NDArray

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import NUMBER, Attribute, Column, folded
from induce.model.kinds import Nominal
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows
from induce.read.dsl.bias import class_label
from induce.read.dsl.numbers import Spellings, plain_numbers
from induce.read.dsl.rows import UnreadColumn, UnreadRows, atoms
from induce.read.dsl.source import Source, unquoted
from induce.read.dsl.syntax import is_a

_TYPES = ("int", "float", "double", "number", "numeric", "continuous")  # of other languages


def with_atoms(
    source: Source, problem: RelationalProblem, examples: list[Token], queries: list[Token]
) -> RelationalProblem:
    found = list(atoms(source, examples, labelled=True))
    return replace(
        problem,
        atoms=tuple(atom for _, atom in found),
        labels=np.array([sign == "+" for sign, _ in found], np.int8),
        lines=np.array([atom.place.line for _, atom in found], np.int64),
        query_atoms=tuple(atom for _, atom in atoms(source, queries, labelled=False)),
    )


def with_rows(
    source: Source, problem: Problem, examples: list[Token], queries: list[Token]
) -> Problem:
    """Add the rows of some blocks to those, if any, that came from a table."""
    plain = [i for i, a in enumerate(problem.layout) if a.numeric and not a.textual]
    rule = "class_example" if problem.multiclass else "example"
    given = UnreadRows(source, problem, rule, examples, plain)
    asked = UnreadRows(source, problem, "query", queries, plain)
    labels = _labels(problem, given)
    width, attributes = len(problem.attributes), []
    columns: dict[tuple[UnreadRows, int], Column] = {}
    earlier = list(problem.examples.columns)
    for position, attribute in enumerate(problem.attributes):
        own = range(position, len(problem.layout), width)
        if attribute.open:
            attribute = _widened(source, attribute, (given.words[column] for column in own))
        elif attribute.textual:
            old = attribute
            attribute = _having(old, [given.words[column] for column in own])
            earlier = [attribute.recoded(c, old) if i in own else c for i, c in enumerate(earlier)]
        parts = {(cells, i): _column(attribute, cells, i) for cells in (given, asked) for i in own}
        if position in given.numbers:
            text = ",".join(cells.numbers[i] for cells, i in parts if len(cells.lines))
            spelling = Spellings(text, np.concatenate([*parts.values()]), attribute.spelling)
            attribute = replace(attribute, spelling=spelling)
        elif attribute.textual and attribute.dense and not attribute.spelling:
            attribute = _with_spelling(attribute, [given.words[column] for column in own])
        attributes.append(attribute)
        columns |= parts
    source.check()

    layout = list(enumerate(attributes * problem.language.count))
    tabled = Rows(tuple(earlier[i].astype(a.dtype) for i, a in layout))
    lines = given.lines
    if len(tabled):  # lines count in the table, which does not hold the file's own examples
        lines = np.zeros(len(tabled) + len(labels), np.int64)
        lines[: len(tabled)] = 0 if problem.lines is None else problem.lines
    return replace(
        problem,
        attributes=tuple(attributes),
        examples=tabled + Rows(tuple(columns[given, i] for i, _ in layout)),
        labels=np.concatenate([problem.labels, labels]),
        weights=_extended(problem.weights, len(labels), 1.0),
        lines=lines,
        messages=_extended(problem.messages, len(labels), ""),
        queries=Rows(tuple(columns[asked, i] for i, _ in layout)),
        query_spellings={
            (row, i): text
            for i, attribute in layout
            for row, text in _unseen(attribute, asked.words[i], columns[asked, i])
        },
    )


def _unseen(attribute: Attribute, words: UnreadColumn, column: Column) -> Iterator[tuple[int, str]]:
    """Yield each row that holds a value outside the domain, and that value."""
    distinct, kinds = list(words.distinct), words.kinds()
    for row in np.flatnonzero(attribute.unseen(column)).tolist():
        yield row, unquoted(distinct[kinds[row]].strip())


def cell(attribute: Attribute, word: str) -> float:
    """Return the cell for a word as it is typed: only a bare `?` is unknown."""
    if word == "?":
        return attribute.missing
    text = unquoted(word)
    if text.strip() in ("", "?") and text not in attribute.codes:
        if attribute.open:
            return len(attribute.values)
        raise InduceError(
            f"`{word}` is not a value of attribute `{attribute.name}`",
            note=f"expected {attribute.expected}",
            help="write `?`, without quotes, for an unknown value",
        )
    code = attribute.encode(attribute.typed(text))
    if attribute.groups and code == len(attribute.values) and text in _group_names(attribute):
        return replace(attribute, open=False).encode(text)  # a group is never a new value
    return code


@lru_cache(maxsize=1)
def _group_names(attribute: Attribute) -> frozenset[str]:
    return frozenset(name for name, _ in attribute.groups)


def _checked_cell(attribute: Attribute, word: str) -> float:
    mistyped = len(attribute.values) == 1 and attribute.values[0].lower() in _TYPES
    if mistyped and not attribute.open and NUMBER.fullmatch(word):
        raise InduceError(
            f"attribute `{attribute.name}` has only the value `{attribute.values[0]}`",
            help=f"declare `{attribute.name}: integer` or `{attribute.name}: real`",
        )
    number = cell(attribute, _well_formed(word, "VALUE"))
    if attribute.whole and not attribute.textual and number % 1 > 0:
        raise InduceError(
            f"`{word}` is not a value of attribute `{attribute.name}`",
            note="expected a whole number",
            help=f"declare `{attribute.name}: real`",
        )
    return number


def _column(attribute: Attribute, cells: UnreadRows, column: int) -> Column:
    if column in cells.numbers and len(cells.lines):
        if (numbers := plain_numbers(attribute, cells.numbers[column])) is not None:
            return numbers
        cells.words[column].extend(cells.numbers[column].split(","))
    return _each_once(cells, column, partial(_checked_cell, attribute)).astype(attribute.dtype)


def _labels(problem: Problem, cells: UnreadRows) -> Column:
    classes = Nominal("class", values=problem.classes)

    def label(word: str) -> int:
        if problem.multiclass:
            return class_label(classes, unquoted(_well_formed(word, "NAME")))
        return word == "+"

    return _each_once(cells, None, label).astype(classes.dtype)


def _each_once(
    cells: UnreadRows, column: int | None, read: Callable[[str], float]
) -> NDArray[np.float64]:
    """Read each distinct word of a column, or of the labels. A mistake is reported once."""
    words = cells.labels if column is None else cells.words[column]
    kinds, meanings, refused = words.kinds(), np.zeros(len(words.distinct)), set()
    for i, word in enumerate(map(str.strip, words.distinct)):
        try:
            meanings[i] = 0 if word in refused else read(word)
        except InduceError as error:
            refused.add(word)
            cells.blame(int(np.argmax(kinds == i)), column, error)
    return meanings[kinds]


def _widened(source: Source, attribute: Attribute, columns: Iterable[UnreadColumn]) -> Attribute:
    """Add the examples' new values to an open domain, in sorted order."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for word in {word.strip() for column in columns for word in column.distinct}:
        with suppress(InduceError):  # reported when the column is read
            if cell(attribute, word) == len(attribute.values):
                spellings[folded(unquoted(word))].add(unquoted(word))
    new = sorted(max(same) for same in spellings.values())
    for same in sorted(sorted(same) for same in spellings.values() if len(same) > 1):
        others = " and ".join(f"`{text}`" for text in same[:-1])
        source.notices.append(f"attribute `{attribute.name}`: read {others} as `{same[-1]}`")
    if len(attribute.values) + len(new) > limits.VALUES:
        raise LimitError(f"attribute `{attribute.name}` has more than {limits.VALUES:,} values")
    return replace(attribute, values=(*attribute.values, *new))


def _having(attribute: Attribute, columns: Iterable[UnreadColumn]) -> Attribute:
    """Let an attribute learn from the examples' words what it needs to read them."""
    texts = set()
    for word in {word.strip() for column in columns for word in column.distinct}:
        with suppress(InduceError):  # reported when the column is read
            texts.add(unquoted(word).strip())
    return attribute.having(texts)


def _with_spelling(attribute: Attribute, columns: Iterable[UnreadColumn]) -> Attribute:
    from induce.read.tables.numbers import Spelling

    cells = {}
    for word in {word.strip() for column in columns for word in column.distinct}:
        with suppress(InduceError):
            cells[unquoted(word)] = cell(attribute, word)
    return replace(attribute, spelling=Spelling(np.array([*cells.values()]), [*cells]))


def _well_formed(word: str, name: str) -> str:
    if not is_a(name, word):
        raise InduceError(f"cannot read `{word}`")  # the parser will say why
    return word


def _extended(column: Column | None, count: int, cell: object) -> Column | None:
    return None if column is None else np.append(column, np.full(count, cell, column.dtype))
