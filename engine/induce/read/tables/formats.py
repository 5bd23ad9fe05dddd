"""Opens a table of any format: Parquet, Excel and ARFF here, and all else as delimited text."""

import io
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import Any, BinaryIO, Literal

from induce import limits
from induce.errors import InduceError, LimitError, Place
from induce.extras import needing
from induce.model.attributes import Attribute
from induce.model.kinds import Nominal
from induce.read.tables.cells import Cells, Table, as_text, check_size
from induce.read.tables.delimited import decoded, read_delimited
from induce.read.tables.header import Hints
from induce.read.tables.orders import declared_order
from induce.read.tables.records import Layout, Record, layout_of


def read_table(path: str, encoding: str | None, hints: Hints) -> Table:
    """Read a file's cells."""
    reader = _READERS.get(os.path.splitext(path)[1].lower(), read_delimited)
    try:
        with _opened(path) as stream:
            if stream.seek(0, io.SEEK_END) > limits.TABLE_BYTES:
                raise LimitError(f"`{path}` is over {limits.TABLE_BYTES // 2**30} GiB, the limit")
            stream.seek(0)
            return reader(path, stream, encoding, hints)
    except OSError as error:
        raise InduceError(f"cannot read `{path}`: {error.strerror or error}") from None


def is_delimited(path: str) -> bool:
    return os.path.splitext(path)[1].lower() not in _READERS


def _opened(path: str) -> BinaryIO:
    mode = os.stat(path).st_mode if "\0" not in path else 0
    if stat.S_ISREG(mode):
        return open(path, "rb")
    if not stat.S_ISFIFO(mode):
        raise InduceError(f"cannot read `{path}`: it is not a file")
    with open(path, "rb") as pipe:
        return io.BytesIO(pipe.read())


def _parquet(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    import pyarrow as pa
    from pyarrow import parquet

    from induce.read.tables.arrow import typed_cells

    columns: list[Cells] = []
    declared: dict[int, Attribute | Literal["numeric"]] = {}
    try:
        file = parquet.ParquetFile(stream)
        check_size(f"`{path}`", file.metadata.num_rows, file.metadata.num_columns)
        texts = [f.name for f in file.schema_arrow if str(f.type) in ("string", "large_string")]
        file = parquet.ParquetFile(stream, metadata=file.metadata, read_dictionary=texts)
        # pandas stores its index last, though it stands first.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = [n for n in file.schema_arrow.names if not n.startswith("__index_level_")]
        names.sort(key=lambda name: name not in index)
        table = Table(path, names, [])
        for name in names:
            table.find(name)
        for position, name in enumerate(names):
            column = file.read([name]).column(0)
            if column.type == pa.float32():  # 0.1 is meant, not 0.10000000149011612
                column = column.cast(pa.string()).cast(pa.float64())
            columns.append(typed_cells(name, column))
            if order := declared_order(name, column):
                declared[position] = order
    except (pa.ArrowException, UnicodeError) as error:
        raise InduceError(f"cannot read `{path}` as Parquet", note=str(error)) from None
    return replace(table, columns=columns, declared=declared)


def _workbook(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    from multiprocessing.pool import ThreadPool

    with needing("xlsx", "reading a workbook"):
        calamine = import_module("python_calamine")
    try:
        with ThreadPool(1) as pool:  # so that Ctrl-C need not wait for the library
            sheet, count = pool.apply(_first_sheet, (calamine, path, stream))
    except calamine.CalamineError as error:
        raise InduceError(f"cannot read `{path}` as a workbook", note=str(error)) from None
    check_size(f"`{path}`", sheet.height, sheet.width)
    records = _sheet_records(sheet)
    layout = layout_of(path, records, hints)
    table = layout.gather(chain(layout.body, records))
    if count == 1:
        return table
    return replace(table, notices=(f"only sheet `{sheet.name}` is read", *table.notices))


def _first_sheet(calamine: Any, path: str, stream: BinaryIO) -> tuple[Any, int]:
    """Return the first visible sheet that is more than a note, and the number of visible ones."""
    book = calamine.CalamineWorkbook.from_filelike(stream)
    names = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
    notes = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=path[-4:].lower() != ".ods")
        if sheet.height > 1 and sheet.width > 1:
            return sheet, len(names)
        notes += [sheet] if sheet.width else []
    if not notes:
        raise InduceError(f"`{path}` is empty")
    return notes[0], len(names)


def _sheet_records(sheet: Any) -> Iterator[Record]:
    """Yield a sheet's rows. A cell that is merged downwards counts in each of its rows."""
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if 0 <= left - sheet.start[1] < sheet.width:
            merged.setdefault(top, []).append((left - sheet.start[1], bottom))
    spelled = lru_cache(2**16, typed=True)(as_text)
    spans: list[tuple[int, int, str]] = []
    for row, values in enumerate(sheet.iter_rows()):
        cells = list(map(spelled, values))
        spans = [span for span in spans if span[1] >= row]
        for column, _, text in spans:
            cells[column] = text
        spans += [(column, bottom, cells[column]) for column, bottom in merged.get(row, ())]
        yield row + 1, cells


_ARFF_TYPE = re.compile(r"""(?i)(@attribute\s+(?:'.*?'|".*?"|[^\s{]+))\s*(.*?)(?:\s+%[^'"}]*)?""")


_ARFF_ROW = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(\s+%.*)|\s*,\s*|\s*\t\s*""")


def _plain_arff(found: re.Match[str]) -> str:
    """Keep a quoted value, drop a comment, and write each separator as a comma."""
    return found[1] or ("" if found[2] else ",")


def _arff(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    with needing("arff", "reading ARFF"):
        arff = import_module("arff")
    with decoded(path, stream, encoding) as text:
        source = [content.strip() for content in text]
    sparse, line = any(content.startswith("{") for content in source), 1

    def lines(as_strings: bool) -> Iterator[str]:
        """Yield the file, with only the types that the library reads faithfully."""
        nonlocal line
        for line, content in enumerate(source, 1):  # noqa: B007
            if content.startswith("@") and (found := _ARFF_TYPE.fullmatch(content)):
                kind = "string" if found[2][:4].lower() == "date" else found[2]
                keep = not as_strings or (sparse and kind.startswith("{"))
                content = f"{found[1]} {kind if keep else 'string'}"
            if content.startswith("@"):
                yield content.replace("\t", " ", 1)
            elif "%" in content or "\t" in content:
                yield _ARFF_ROW.sub(_plain_arff, content)
            else:
                yield content

    try:
        attributes = arff.load(lines(as_strings=False), return_type=arff.DENSE_GEN)["attributes"]
        rows = arff.load(lines(as_strings=True), return_type=arff.DENSE_GEN)["data"]
        names = [name for name, _ in attributes]
        if not names:
            raise InduceError(f"`{path}` declares no ARFF attributes")
        layout = Layout(path, ",", names, len(names), [], (), decimal_comma=False)
        table = layout.gather((line, list(map(as_text, row))) for row in rows)
    except (arff.ArffException, ValueError, IndexError) as error:
        note = re.sub(r",? (at|in) line %d", "", getattr(error, "message", "")).rstrip(".")
        place = Place(path, line, source="".join(source[line - 1 : line]))
        raise InduceError("this line is not valid ARFF", place, note.split(":")[0]) from None
    declared: dict[int, Attribute | Literal["numeric"]] = {}
    for i, (name, kind) in enumerate(attributes):
        if isinstance(kind, list):
            declared[i] = Nominal(name, values=tuple(dict.fromkeys(filter(None, kind))))
        elif kind != "STRING":
            declared[i] = "numeric"
    return replace(table, declared=declared)


_READERS = {
    ".parquet": _parquet,
    ".pq": _parquet,
    ".arff": _arff,
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
}
