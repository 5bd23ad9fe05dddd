"""Finds the table among the rows of a text file or a worksheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

import numpy as np

from induce.errors import InduceError, Place
from induce.model.attributes import Column
from induce.read.tables.cells import Cells, Declared, Role, Table, Words, check_size
from induce.read.tables.header import Hints, are_units, is_header
from induce.read.tables.numbers import bare, is_number, writes_decimal_commas
from induce.read.tables.orange import orange_header
from induce.words import plural

Record = tuple[int, list[str]]  # a row's first line, and its cells

_SAMPLE_ROWS, _SAMPLE_CELLS = 1_000, 100_000
_BLOCK_CELLS = 100_000
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Where a table starts and what shape it has, going by its first rows."""

    path: str
    separator: str
    header: list[str] | None
    width: int
    body: list[Record]  # the first rows of data
    notices: tuple[str, ...]
    decimal_comma: bool | None
    declared: Mapping[int, Declared] = field(default_factory=dict)
    roles: Mapping[int, Role] = field(default_factory=dict)
    typed: bool = False  # the format says what each row is, so none is taken for anything else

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
        table = replace(table, declared=self.declared, roles=self.roles)
        table = table.without_rows([""] * self.width)
        if self.typed:
            return table
        notices, count = self.notices, len(table)
        if self.header and any(len(name) > 1 and not is_number(name) for name in self.header):
            table = table.without_rows(self.header)
        if len(table) < count:
            notices += ("the header is repeated among the rows; the repeats are left out",)
        if _is_total(table):
            table = replace(table.take(np.arange(len(table)) < len(table) - 1), totals=True)
            notices += ("the last row holds totals, so it is left out",)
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
    if hints.header is not False and (found := orange_header(path, sample)):
        names, body = sample[0][1], [row for row in sample if row[0] > sample[0][0] + 2]
        return Layout(path, separator, names, len(names), body, (), False, *found, typed=True)
    if hints.header is not False and _have_row_names(sample, separator):
        (line, names), *body = sample
        layout = _from_row(path, separator, [(line, ["", *names]), *body], Hints(header=True))
        notice = "each row starts with its name, which is left out"
        return replace(layout, roles={0: "ignored"}, notices=(notice, *layout.notices))
    start = _titles(sample)
    layout = _from_row(path, separator, sample[start:], hints)
    if layout.header is None and start:  # the row above may be a sparse one, or a short one
        line, cells = sample[start - 1]
        if line + 1 == sample[start][0] and _filled(cells) > 1 and cells[0][:1] != "#":
            layout.fitted(line, cells)
            layout = _from_row(path, separator, sample[(start := start - 1) :], hints)
    if titles := [cells for _, cells in sample[:start] if not cells[0].startswith("sep=")]:
        title = next(cell.strip() for cell in titles[0] if cell.strip())[:60]
        notice = f"the table starts on line {sample[start][0]}, below `{title}`"
        layout = replace(layout, notices=(notice, *layout.notices))
    return layout


def _from_row(path: str, separator: str, sample: list[Record], hints: Hints) -> Layout:
    """Return the layout of a table whose first row, be it a header or not, starts the sample."""
    (line, first), *rest = sample
    commas = writes_decimal_commas((cell for _, row in sample for cell in row), separator)
    layout = Layout(path, separator, first, len(first), rest, (), commas)
    longer = [_extent(cells) for _, cells in rest if _extent(cells) > len(first)]
    if 2 * len(longer) > len(rest) > 1:
        raise _ragged(path, separator, sample[0], max(longer))
    rows = [layout.fitted(*record) for record in rest]
    if hints.header is not False and len(rows) > 2 and are_units(rows[0], rows[1:]):
        notice = f"line {rest[0][0]} holds units, so it is left out"
        layout, rows = replace(layout, body=rest[1:], notices=(notice,)), rows[1:]
    named = is_header(first, rows, hints)
    if named is None:
        raise InduceError(
            "cannot tell whether this row names the columns or is an example",
            Place(path, line, source=(separator or ", ").join(first)),
            help="say which with `--header` or `--no-header`",
        )
    return layout if named else replace(layout, header=None, body=sample, notices=())


def _have_row_names(sample: Sequence[Record], separator: str) -> bool:
    """Say whether each row starts with a name of its own that the header skips, as R writes."""
    (_, header), *rest = sample
    names = {cells[0] for _, cells in rest}
    return (
        len(names) == len(rest) > 1
        and _filled(header) == len(header) > 1
        and all(len(cells) == len(header) + 1 for _, cells in rest)
        and any(cells[-1].strip() for _, cells in rest)
        and (separator in (" ", "\t") or names == set(map(str, range(1, len(rest) + 1))))
        and not header[0].startswith("#")
        and not any(map(is_number, header))
        and is_header(header, [cells[1:] for _, cells in rest], Hints()) is True
        and is_header(rest[0][1], [cells for _, cells in rest[1:]], Hints()) is not True
    )


def _titles(sample: Sequence[Record]) -> int:
    """Count the rows that stand above the table: comments, and rows that fill little of it."""
    extents = Counter(_extent(cells) for _, cells in sample)
    width = max(extents, key=lambda extent: (extent > 1, extents[extent], extent))
    for start, ((line, cells), (next_line, next_cells)) in enumerate(pairwise(sample)):
        filled, short = _filled(cells), _extent(cells) < width
        comment = cells[0].startswith("#") and (short or len(cells) > len(sample[-1][1]))
        sparse = 2 * filled <= width and (short or _filled(next_cells) == width > 2)
        if not (comment or sparse or (short and next_line > line + 1 and filled < width - 1)):
            return start
    return len(sample) - 1


def _is_total(table: Table) -> bool:
    """Say whether the last row adds up the others: it says so, and has numbers or nothing else."""
    first, *others = table.columns
    if len(table) < 3 or not isinstance(first, Words) or not others:
        return False
    cells = [c.texts[c.codes[-1]].strip() for c in others if isinstance(c, Words)]
    return (
        bool(_TOTAL.fullmatch(first.texts[first.codes[-1]].strip()))
        and all(not cell or is_number(bare(cell)) for cell in cells)
        and np.count_nonzero(first.codes == first.codes[-1]) == 1
    )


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
        f"this row has {plural(len(cells), 'cell')}, but the table has {plural(width, 'column')}",
        Place(path, line, source=separator.join(cells).splitlines()[0]),
        help=advice,
    )
