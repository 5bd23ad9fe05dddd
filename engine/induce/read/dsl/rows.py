"""Cuts the lines of `examples` and `queries` into cells, or into Prolog atoms.

The parser takes some 100 µs for a row, so rows of the usual shape are cut all at once, by their
commas. Every other row goes to the parser, which reads it or says what is wrong.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import compress, count

import numpy as np
from lark import Token
from numpy.typing import NDArray

from induce.errors import InduceError, one_of
from induce.model.problem import Problem, Snippet
from induce.read.dsl.source import Node, Source
from induce.read.dsl.syntax import parse_line

_BATCH = 10_000  # cells that are cut at a time, so that they stay in the cache
_GAP = r"[^\S\n]*+"
_SIGN = r"\+|[-−–—](?!\.?[0-9])"
_LABELS = {"example": f"({_SIGN})", "class_example": r"([^:,\n]*+):", "query": "()"}
_CURLY = "|".join(f'{quote}[^“”„"\\n]*+[“”]' for quote in "“”„")  # searched faster than a set
_QUOTE_OR_COMMENT = re.compile(rf'("(?:[^"\\\n]++|\\.)*+"?|{_CURLY}|#.*)')
_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in ",:()"}
_ATOM = r"""((?:[^\s#'"]++|0'.|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\s++(?=[^#]))*+)"""


def inside(block: Token) -> tuple[int, str]:
    """Return the line of a block's `{`, and the text between its braces, in the same columns."""
    start = block.index("{")
    before = block[:start]
    column = start - before.rindex("\n") if "\n" in before else start + (block.column or 1)
    return (block.line or 1) + before.count("\n"), " " * column + block[start + 1 : -1]


class Words:
    """A column of unread words, each distinct one held once."""

    def __init__(self) -> None:
        self.distinct: dict[str, int] = defaultdict(count().__next__)
        self._kinds = [np.zeros(0, np.int32)]

    def extend(self, words: Sequence[str]) -> None:
        self._kinds.append(np.fromiter(map(self.distinct.__getitem__, words), np.int32, len(words)))

    def kinds(self) -> NDArray[np.int32]:
        """Return each row's position in `distinct`."""
        return np.concatenate(self._kinds)


class Cells:
    """The rows of some blocks, unread. Numbers seldom repeat, so their columns stay text."""

    def __init__(self, source: Source, problem: Problem, rule: str, blocks: list[Token]) -> None:
        self.source, self.problem, self.rule = source, problem, rule
        self._blocks = [inside(block) for block in blocks]
        self._lines: list[int] = []
        self.labels = Words()
        rows = [row for first, text in self._blocks for row in self._cut(first, text)]
        self.lines = np.array(self._lines, np.int64)

        width = len(problem.layout)
        self.words = [Words() for _ in range(width)]
        numbers: dict[int, list[str]] = {
            i: [] for i, a in enumerate(problem.layout) if a.numeric and not a.textual
        }
        step = max(100, _BATCH // width)
        for start in range(0, len(rows), step):
            cells = ",".join(rows[start : start + step]).split(",")
            for column, words in enumerate(self.words):
                if column in numbers:
                    numbers[column].append(",".join(cells[column::width]).replace("−", "-"))
                else:
                    words.extend(cells[column::width])
        self.numbers = {column: ",".join(pieces) for column, pieces in numbers.items()}

    def blame(self, row: int, column: int | None, error: InduceError) -> None:
        """Report an error about a cell, or a label; unless the row is not even well formed."""
        with self.source.reporting(once=True):
            label, cells = self._parse(int(self.lines[row]))
            raise error.at(self.source.place(label[0] if column is None else cells[column]))

    def _cut(self, first: int, text: str) -> Iterator[str]:
        """Return the values of each row, with commas between them and nowhere else."""
        if any(sign in text for sign in '#"“”„'):
            pieces = _QUOTE_OR_COMMENT.split(text)
            pieces[1::2] = map(cache(_tame), pieces[1::2])
            text = "".join(pieces)
        pieces = self._shape().split(text)
        labels, rows, others = pieces[1::4], pieces[2::4], pieces[3::4]
        rows = [row or "" for row in rows]
        if self.problem.language.nested:
            rows = re.sub(r"\)[^(\n]*+\(", ",", "\n".join(rows)).split("\n")
            rows = [row[1:-1] for row in rows]
        commas = len(self.problem.layout) - 1
        for i in [i for i, row in enumerate(rows) if row.count(",") != commas or others[i]]:
            shorter, _, last = rows[i].rpartition(",")
            if shorter and not last.strip() and shorter.count(",") == commas:
                rows[i] = shorter
            elif rows[i] or others[i]:
                rows[i] = ""
                with self.source.reporting(once=True):
                    label, cells = self._parse(first + i)
                    labels[i], rows[i] = "".join(map(_tame, label)), ",".join(map(_tame, cells))
        self.labels.extend(list(compress(labels, rows)))
        self._lines += compress(count(first), rows)
        return filter(None, rows)

    def _shape(self) -> re.Pattern[str]:
        """Match any line: its label and values if it has the usual shape, else all of it."""
        row = r"(\S.*)"
        if self.problem.language.nested:
            commas, more = len(self.problem.attributes) - 1, self.problem.language.count - 1
            part = rf"\([^,()\n]++(?:,[^,()\n]*+){{{commas}}}\)"
            row = rf"({part}(?:{_GAP},?{_GAP}{part}){{{more}}}){_GAP}$"
        return re.compile(rf"^{_GAP}(?:{_LABELS[self.rule]}{_GAP}{row}|(.*))", re.MULTILINE)

    @cached_property
    def _texts(self) -> dict[int, str]:
        """What each line holds between the braces."""
        return {
            n: row for first, text in self._blocks for n, row in enumerate(text.split("\n"), first)
        }

    def _parse(self, line: int) -> tuple[list[Token], list[Token]]:
        """Parse one line, and return its label (if any) and its values."""
        tree = parse_line(self.source, self.rule, self._texts[line], line)
        label = [child for child in tree.children if isinstance(child, Token)]
        return label, row_values(self.source, self.problem, tree)


def row_values(source: Source, problem: Problem, row: Node) -> list[Token]:
    """Return the values of a parsed row, if there is one for each attribute of each object."""
    parts = row_objects(source, problem, row)
    names = [attribute.name for attribute in problem.given]
    for part in parts:
        if len(part) == len(names):
            continue
        message = f"expected {_some(len(names), 'value')}, found {len(part)}"
        text = source.place(part[0]).source
        if len(part) < len(names):
            note = f"no value follows for {one_of(names[len(part) :], 4)}"
            help = "write `?` for an unknown value"
            if re.search("[;|，、]", text):
                help = "separate the values with `,`"
            raise source.error(part[-1], message, note, help)
        help = "quote a value that holds a comma, or declare the missing attribute"
        if re.search(r"\d,\d", text) and any(a.numeric for a in problem.given):
            help = "a number cannot hold a comma: write 2.5, or 1000"
        raise source.error(part[len(names)], message, f"the last attribute is `{names[-1]}`", help)
    return [value for part in parts for value in part]


def row_objects(source: Source, problem: Problem, row: Node) -> list[list[Token]]:
    """Return the words of each object in a parsed row, if it has as many as the language says."""
    parts = [child.children for child in row.children if not isinstance(child, Token)]
    first = source.place(parts[0][0])
    bracketed = first.source[: first.column - 1].rstrip().endswith("(")
    wanted = problem.language.count
    if not problem.language.nested:
        if bracketed:
            help = "leave them out"
            if len(parts) > 1:
                help = f"declare `language objects count={len(parts)}`"
            raise InduceError("parentheses are only for objects", first, help=help)
    elif len(parts) != wanted or not bracketed:
        found = f", found {len(parts)}" if bracketed else " in parentheses"
        help = "an instance reads `(large, red) (small, blue)`"
        raise source.error(parts[-1][0], f"expected {_some(wanted, 'object')}{found}", help=help)
    return parts


def atoms(source: Source, blocks: Sequence[Token], labelled: bool) -> Iterator[tuple[str, Snippet]]:
    """Yield the sign and the unread atom on each line of `language clauses`."""
    shape = re.compile(rf"\s*+({_SIGN if labelled else ''})?\s*+{_ATOM}")
    for first, text in map(inside, blocks):
        for line, row in enumerate(text.split("\n"), first):
            match = shape.match(row)
            assert match is not None
            sign, atom = match[1] or "", match[2].removesuffix(".").rstrip()
            if not (sign or atom):
                continue
            place = source.span(line, match.start(2) + 1, len(atom))
            if atom and (sign or not labelled):
                yield sign, Snippet(atom, place)
            else:
                help = "an example reads `+ eastbound(t1)` or `- eastbound(t6)`"
                lack = "atom" if sign else "label"
                source.report(InduceError(f"this example has no {lack}", place, help=help))


def _tame(word: str) -> str:
    """Drop a comment, and write a quoted word so that it holds none of the signs that cut rows."""
    if word[0] in "“”„":
        word = '"' + word[1:-1].replace("\\", "\\\\") + '"'
    return word.translate(_ESCAPES) if word[0] == '"' else "" if word[0] == "#" else word


def _some(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
