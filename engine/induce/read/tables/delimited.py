"""CSV, TSV and their kin.

Python's `csv` reads the first rows, small files and irregular ones; Arrow reads the bulk.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import BinaryIO, TextIO

from induce.errors import InduceError, LimitError, Place
from induce.read.tables.cells import Table
from induce.read.tables.header import Hints
from induce.read.tables.records import Record, layout_of

SMALL_BYTES = 400_000  # up to here, reading takes less time than importing Arrow
_END = "\0"  # a line that follows the file's last, to show whether a quote was left open


def read_delimited(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    """Read delimited text from a stream that can seek."""
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    with decoded(path, stream, encoding) as text:
        separator = _separator(path, list(islice(text, 60)))
        text.seek(0)
        layout = layout_of(path, _records(path, text, separator), hints, separator)

        def slowly(start: int) -> Table:
            text.seek(0)
            return layout.gather(_records(path, islice(text, start - 1, None), separator, start))

        if not layout.body:
            return layout.gather([])
        if size <= SMALL_BYTES or separator == " " or not separator.isascii():
            return slowly(layout.body[0][0])
        from induce.read.tables.bulk import read_bulk

        text.seek(0)
        return read_bulk(layout, text, size, slowly)


@contextmanager
def decoded(path: str, stream: BinaryIO, encoding: str | None) -> Iterator[TextIO]:
    """Read a stream as text, and say which line is not in the encoding."""
    name = "utf-8-sig" if (encoding or "utf8").lower().replace("-", "") == "utf8" else encoding
    try:
        text = io.TextIOWrapper(stream, name, newline="")
    except LookupError:
        raise InduceError(
            f"`{encoding}` is not an encoding", help="try `utf-8`, `cp1252` or `utf-16`"
        ) from None
    try:
        yield text
    except UnicodeError:
        stream.seek(0)
        try:
            str(stream.read(), name or "")
            line = 1
        except UnicodeDecodeError as error:
            before = str(error.object[: error.start], name or "", "replace")
            line = len(re.findall(r"\r\n?|\n", before)) + 1
        raise _not_text(path, line, encoding) from None
    finally:
        text.close()


def _not_text(path: str, line: int, encoding: str | None = None) -> InduceError:
    return InduceError(
        f"this line is not {encoding or 'UTF-8'} text",
        Place(path, line),
        help="save the file as UTF-8, or name its encoding, as in"
        " `--encoding cp1252` or `--encoding utf-16`"
        + "; unpack a compressed file, and end a workbook's name in .xlsx"
        * (line == 1),
    )


def _records(path: str, lines: Iterable[str], separator: str, start: int = 1) -> Iterator[Record]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = start
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise InduceError(
                        'a quote (") in this row is never closed',
                        Place(path, line),
                        help='write a quote inside a quoted value twice: "5"" disk"',
                    )
                return
            yield line, cells
            line = start + reader.line_num
    except csv.Error:
        raise LimitError(
            f"a cell is longer than {csv.field_size_limit():,} characters, which is the limit",
            Place(path, line),
            help='is a quote (") left open?',
        ) from None


def _separator(path: str, lines: list[str]) -> str:
    """Choose the separator that gives the most rows the same number of cells."""
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise _not_text(path, number)
    if lines and (named := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', lines[0])):
        return named[1]

    def shape(separator: str, lines: Iterable[str]) -> tuple[int, int]:
        try:
            widths = Counter(
                map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True))
            )
        except csv.Error:
            return 0, 0
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    shapes = {s: shape(s, lines) for s in "\t;|," if any(s in line for line in lines)}
    if len(shapes) > 1 and "," in shapes:  # commas between digits do not win a tie
        shapes[","] = shapes[","][0], shape(",", (re.sub(r"\d,\d", "", s) for s in lines))[1]
    best = max(shapes, key=shapes.__getitem__, default=None)
    if best is not None and shapes[best][0]:
        return best
    return "," if path.lower().endswith((".csv", ".tsv")) else " "
