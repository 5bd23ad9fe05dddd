"""Cuts the lines of `examples` and `queries` into cells, or into Prolog atoms.

The parser takes some 100 µs for a row, so it reads only one row of each *shape*, which is the
row's punctuation. That tells where the values stand in all the others. A row that turns out not to
be like it goes to the parser too, which reads it or says what is wrong.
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
from induce.read.dsl.source import QUOTES, ParseTree, Source
from induce.read.dsl.syntax import opening, parse_line, pattern, punctuation
from induce.words import plural

_BATCH = 10_000  # cells that are cut at a time, so that they stay in the cache


def inside(block: Token) -> tuple[int, str]:
    """Return the line of a block's `{`, and the text between its braces, in the same columns."""
    start = block.index("{")
    before = block[:start]
    column = start - before.rindex("\n") if "\n" in before else start + (block.column or 1)
    return (block.line or 1) + before.count("\n"), " " * column + block[start + 1 : -1]


class UnreadColumn:
    """A column of unread words, each distinct one held once."""

    def __init__(self) -> None:
        self.distinct: dict[str, int] = defaultdict(count().__next__)
        self._kinds = [np.zeros(0, np.int32)]

    def extend(self, words: Sequence[str]) -> None:
        self._kinds.append(np.fromiter(map(self.distinct.__getitem__, words), np.int32, len(words)))

    def kinds(self) -> NDArray[np.int32]:
        """Return each row's position in `distinct`."""
        return np.concatenate(self._kinds)


class UnreadRows:
    """The rows of some blocks. The columns of `plain` numbers seldom repeat, so they stay text."""

    def __init__(
        self, source: Source, problem: Problem, rule: str, blocks: list[Token], plain: list[int]
    ) -> None:
        self.source, self.problem, self.rule = source, problem, rule
        self._blocks = [inside(block) for block in blocks]
        self._lines: list[int] = []
        self._places: dict[bytes, list[bool]] = {}  # by shape: which pieces of a row are values
        self._plain: set[bytes] = set()  # shapes whose rows are values and commas already
        self.labels = UnreadColumn()
        rows = [row for first, text in self._blocks for row in self._cut(first, text)]
        self.lines = np.array(self._lines, np.int64)

        width = len(problem.layout)
        self.words = [UnreadColumn() for _ in range(width)]
        numbers: dict[int, list[str]] = {column: [] for column in plain}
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
        if any(sign in text for sign in (*QUOTES, "#")):
            pieces = re.split(f"({pattern('QUOTED')}|{pattern('COMMENT')})", text)
            pieces[1::2] = map(cache(_tame), pieces[1::2])
            text = "".join(pieces)
        label, *signs = opening(self.rule) or [""]
        gap = r"[^\S\n]*+"
        start = gap.join([f"({label})", *signs, ""])
        pieces = re.split(rf"(?m)^{gap}(?:{start}(\S.*)|(.*))", text)
        labels, rows, unlabelled = pieces[1::4], [row or "" for row in pieces[2::4]], pieces[3::4]
        shapes = _shapes(rows)
        for i, shape in enumerate(shapes):
            if shape in self._plain and rows[i]:
                continue
            if rows[i] and (values := self._like_earlier(shape, rows[i])):
                rows[i] = values
            elif rows[i] or unlabelled[i]:
                row, rows[i] = rows[i], ""
                with self.source.reporting(once=True):
                    named, cells = self._parse(first + i)
                    labels[i], rows[i] = "".join(map(_tame, named)), ",".join(map(_tame, cells))
                    self._learn(shape, row)
        self.labels.extend(list(compress(labels, rows)))
        self._lines += compress(count(first), rows)
        return filter(None, rows)

    def _learn(self, shape: bytes, row: str) -> None:
        """Note where the values stand in a row that the parser has accepted."""
        places = [bool(piece.strip()) for piece in _pieces(row)]
        if sum(places) == len(self.problem.layout):
            self._places[shape] = places
            if all(places) and not shape.strip(b","):
                self._plain.add(shape)

    def _like_earlier(self, shape: bytes, row: str) -> str:
        """Return a row's values, if they stand just where those of an accepted row do."""
        pieces = _pieces(row)
        places = [bool(piece.strip()) for piece in pieces]
        return ",".join(compress(pieces, places)) if places == self._places.get(shape) else ""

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


def row_values(source: Source, problem: Problem, row: ParseTree) -> list[Token]:
    """Return the values of a parsed row, if there is one for each attribute of each object."""
    parts = row_objects(source, problem, row)
    names = [attribute.name for attribute in problem.given]
    for part in parts:
        if len(part) == len(names):
            continue
        message = f"expected {plural(len(names), 'value')}, found {len(part)}"
        text = source.place(part[0]).source
        if len(part) < len(names):
            note = f"no value follows for {one_of(names[len(part) :], 4)}"
            help = "write `?` for an unknown value"
            if re.search("[;|，、]", text):
                help = "separate the values with `,`"
            raise source.error(part[-1], message, note, help)
        help = "quote a value that holds a comma, or declare the missing attribute"
        if re.search(r"\d,\d", text) and any(a.whole or a.dense for a in problem.given):
            help = "a number cannot hold a comma: write 2.5, or 1000"
        raise source.error(part[len(names)], message, f"the last attribute is `{names[-1]}`", help)
    return [value for part in parts for value in part]


def row_objects(source: Source, problem: Problem, row: ParseTree) -> list[list[Token]]:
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
        raise source.error(parts[-1][0], f"expected {plural(wanted, 'object')}{found}", help=help)
    return parts


def atoms(source: Source, blocks: Sequence[Token], labelled: bool) -> Iterator[tuple[str, Snippet]]:
    """Yield the sign and the unread atom on each line of `language clauses`."""
    label = pattern("SIGN") if labelled else ""
    shape = re.compile(rf"\s*+({label})?\s*+({pattern('ATOM')}|)")
    for first, text in map(inside, blocks):
        for line, row in enumerate(text.split("\n"), first):
            match = shape.match(row)
            assert match is not None
            sign, atom = match[1] or "", _whole(row, *match.span(2)).removesuffix(".").rstrip()
            if not (sign or atom):
                continue
            place = source.span(line, match.start(2) + 1, len(atom))
            if atom and (sign or not labelled):
                yield sign, Snippet(atom, place)
            else:
                help = "an example reads `+ eastbound(t1)` or `- eastbound(t6)`"
                lack = "atom" if sign else "label"
                source.report(InduceError(f"this example has no {lack}", place, help=help))


def _whole(row: str, start: int, end: int) -> str:
    """Return an atom that was cut at a `#`, which starts no comment inside its brackets."""
    while "#" in row[end:]:
        code = re.sub(r"""\b0'.|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""", "", row[start:end])
        if code.count("(") <= code.count(")"):
            break
        rest = re.compile(rf"(?:\s*+#)++(?:{pattern('ATOM')})?").match(row, end)
        end = rest.end() if rest else len(row)
    return row[start:end]


def _shapes(rows: list[str]) -> list[bytes]:
    """Return each row without all but its punctuation."""
    kept = f"{punctuation()}\n".encode()
    text = "\n".join(rows).encode(errors="replace")
    return text.translate(None, bytes(set(range(256)).difference(kept))).split(b"\n")


def _pieces(row: str) -> list[str]:
    """Cut a row at its punctuation."""
    for sign in punctuation():
        row = row.replace(sign, ",")
    return row.split(",")


def _tame(word: str) -> str:
    """Drop a comment, and write a quoted word so that it holds none of the signs that cut rows."""
    if word[0] in "“”„":
        word = '"' + word[1:-1].replace("\\", "\\\\") + '"'
    if word[0] != '"':
        return "" if word[0] == "#" else word
    return word.translate({ord(sign): f"\\u{ord(sign):04x}" for sign in punctuation()})
