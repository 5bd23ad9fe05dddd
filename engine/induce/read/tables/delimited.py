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
        lines = list(islice(text, 60))
        separator = _separator(path, lines, hints.separator)
        quote = _quote(lines, separator)
        text.seek(0)
        layout = layout_of(path, _records(path, text, separator, quote), hints, separator)

        def slowly(start: int) -> Table:
            text.seek(0)
            rest = islice(text, start - 1, None)
            return layout.gather(_records(path, rest, separator, quote, start))

        if not layout.body:
            return layout.gather([])
        if size <= SMALL_BYTES or separator == " " or quote != '"' or not separator.isascii():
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


def _records(
    path: str, lines: Iterable[str], separator: str, quote: str, start: int = 1
) -> Iterator[Record]:
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(
        chain(lines, [_END]), delimiter=separator, quotechar=quote, skipinitialspace=True
    )
    line = start
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise InduceError(
                        f"a quote ({quote}) in this row is never closed",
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


def _quote(lines: list[str], separator: str) -> str:
    """Choose the single quote if some cells are in it, and no other opens with any quote."""
    text, edge = "".join(lines), rf"[^\r\n{re.escape(separator)}]"
    if "'" not in text:
        return '"'
    rest, count = re.subn(rf"(?<!{edge}) *'(?:[^'\r\n]|'')*' *(?!{edge})", "", text)
    return "'" if count and not re.search(rf"(?<!{edge}) *['\"]", rest) else '"'


def _separator(path: str, lines: list[str], given: str | None) -> str:
    """Choose the separator that gives the greatest share of rows the same number of cells."""
    for number, line in enumerate(lines, 1):
        if "\0" in line:
            raise _not_text(path, number)
    if given is not None:
        given = {"tab": "\t", "\\t": "\t", "space": " "}.get(given.lower(), given)
        if len(given) != 1 or given in '"\r\n\0':
            raise InduceError(
                f"`{given}` cannot separate columns", help="give one character, `tab` or `space`"
            )
        return given
    if lines and (named := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', lines[0])):
        return named[1]

    def shape(separator: str, lines: Iterable[str]) -> tuple[float, int]:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0, 0
        cut_short = len(rows) > 1 and "\n" in "".join(rows[-1])  # perhaps inside a quoted cell
        widths = Counter(map(len, rows[:-1] if cut_short else rows))
        shares = ((rows / (widths.total() - widths[0]), n) for n, rows in widths.items() if n > 1)
        return max(shares, default=(0, 0))

    shapes = {s: shape(s, lines) for s in "\t;|," if any(s in line for line in lines)}
    if len(shapes) > 1 and "," in shapes:  # commas between digits do not win a tie
        shapes[","] = shapes[","][0], shape(",", (re.sub(r"\d,\d", "", s) for s in lines))[1]
    best = max(shapes, key=shapes.__getitem__, default=None)
    if best is not None and shapes[best][0]:
        return best
    return "," if path.lower().endswith((".csv", ".tsv")) else " "
