"""Finds the table among the rows of a text file or a worksheet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from induce.errors import InduceError, Place
from induce.model.attributes import Column
from induce.read.tables.cells import Cells, Table, Words, check_size
from induce.read.tables.header import Hints, is_header
from induce.read.tables.numbers import is_number, writes_decimal_commas

Record = tuple[int, list[str]]  # a row's first line, and its cells

_SAMPLE_ROWS, _SAMPLE_CELLS = 1_000, 100_000
_BLOCK_CELLS = 100_000


@dataclass(frozen=True)
class Layout:
    """Where a table starts and what shape it has, judged from its first rows."""

    path: str
    separator: str
    header: list[str] | None
    width: int
    body: list[Record]  # the first rows of data
    notices: tuple[str, ...]
    decimal_comma: bool

    def fitted(self, line: int, cells: list[str]) -> list[str]:
        """Return a row with one cell for each column. Only empty ones are added or dropped."""
        needed = _extent(self.header) if self.header else self.width
        if _extent(cells) > self.width or (len(cells) < needed and _extent(cells)):
            raise _ragged(self.path, self.separator, (line, cells), self.width)
        return cells[: self.width] + [""] * (self.width - len(cells))

    def gather(self, records: Iterable[Record]) -> Table:
        """Read the rows of data, a block at a time."""
        records, lines, count = iter(records), [np.empty(0, np.int32)], 0
        parts: list[list[Words]] = [[] for _ in range(self.width)]
        while block := list(islice(records, max(200, _BLOCK_CELLS // self.width))):
            check_size(f"`{self.path}`", count := count + len(block), self.width)
            rows = [row if len(row) == self.width else self.fitted(n, row) for n, row in block]
            lines.append(np.array([line for line, _ in block], np.int32))
            for part, texts in zip(parts, zip(*rows, strict=True), strict=True):
                part.append(Words.of(texts))
        return self.table([Words.joined(part) for part in parts], np.concatenate(lines))

    def table(self, columns: Sequence[Cells], lines: Column) -> Table:
        """Return the table that has these columns, without empty rows and repeated headers."""
        table = Table(self.path, self.header, columns, lines, self.separator, self.decimal_comma)
        table = table.without_rows([""] * self.width)
        notices, count = self.notices, len(table)
        if self.header and any(len(name) > 1 and not is_number(name) for name in self.header):
            table = table.without_rows(self.header)
        if len(table) < count:
            notices += ("the header is repeated among the rows; the repeats are left out",)
        return replace(table, notices=tuple(dict.fromkeys(notices)))


def layout_of(path: str, records: Iterator[Record], hints: Hints, separator: str = "") -> Layout:
    """Take the first rows from `records`, and tell titles, header and data apart."""
    sample, size = [], 0
    for record in records:
        if _extent(record[1]):
            check_size(f"`{path}`", 1, len(record[1]))
            sample.append(record)
            size += len(record[1])
        if len(sample) >= _SAMPLE_ROWS or (size >= _SAMPLE_CELLS and len(sample) >= 30):
            break
    if not sample:
        raise InduceError(f"`{path}` is empty")
    start = _titles(sample)
    (line, first), rest = sample[start], sample[start + 1 :]
    commas = writes_decimal_commas(cell for _, row in sample[start:] for cell in row)
    layout = Layout(path, separator, first, len(first), rest, (), commas and separator != "\t")
    named = is_header(first, [layout.fitted(*record) for record in rest], hints)
    if named is None:
        raise InduceError(
            "cannot tell whether this row names the columns or is an example",
            Place(path, line, source=(separator or ", ").join(first)),
            help="say which with `--header` or `--no-header`",
        )
    if not named:
        if start and sample[start - 1][0] == line - 1 and _filled(sample[start - 1][1]) > 1:
            raise _ragged(path, separator, sample[start - 1], len(first))
        layout = replace(layout, header=None, body=sample[start:])
    titles = [cells for _, cells in sample[:start] if not cells[0].startswith("sep=")]
    if titles:
        title = next(cell.strip() for cell in titles[0] if cell.strip())[:60]
        layout = replace(layout, notices=(f"the table starts on line {line}, below `{title}`",))
    return layout


def _titles(sample: Sequence[Record]) -> int:
    """Count the rows that stand above the table: they fill few of its columns."""
    extents = Counter(_extent(cells) for _, cells in sample)
    width = max(extents, key=lambda extent: (extent > 1, extents[extent], extent))
    for start, (line, cells) in enumerate(sample[:-1]):
        set_apart = sample[start + 1][0] > line + 1
        few = _filled(cells) == 1 or 2 * _filled(cells) <= width or set_apart
        if _extent(cells) >= width or not (few or cells[0].startswith("#")):
            return start
    return len(sample) - 1


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _extent(cells: Sequence[str]) -> int:
    """Count the cells up to the last that is not empty."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def _ragged(path: str, separator: str, record: Record, width: int) -> InduceError:
    line, cells = record
    advice = "give every row a cell for each column, with `?` for an unknown value"
    if any("\n" in cell or "\r" in cell for cell in cells):
        advice = 'a quote (") that opens a cell here closes on a later line'
    elif len(cells) > width:
        advice = f"name every column, and put quotes around a value that holds `{separator}`"
    return InduceError(
        f"this row has {len(cells):,} cell{'s' * (len(cells) != 1)},"
        f" but the table has {width:,} column{'s' * (width != 1)}",
        Place(path, line, source=separator.join(cells).splitlines()[0]),
        help=advice,
    )
