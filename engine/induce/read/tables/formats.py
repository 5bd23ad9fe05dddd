"""Opens a table of any format. One that its suffix does not name is delimited text."""

import io
import os
import stat
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import Any, BinaryIO

from induce import limits
from induce.errors import InduceError, LimitError
from induce.extras import needing
from induce.model.values import as_text
from induce.read.tables.arff import is_arff, read_arff
from induce.read.tables.cells import Table, check_size
from induce.read.tables.delimited import read_delimited
from induce.read.tables.header import Hints
from induce.read.tables.records import Record, layout_of


def read_table(path: str, encoding: str | None, hints: Hints) -> Table:
    """Read a file's cells."""
    reader = _READERS.get(os.path.splitext(path)[1].lower())
    try:
        with _opened(path) as stream:
            if stream.seek(0, io.SEEK_END) > limits.TABLE_BYTES:
                raise LimitError(f"`{path}` is over {limits.TABLE_BYTES // 2**30} GiB, the limit")
            stream.seek(0)
            reader = reader or (read_arff if is_arff(stream) else read_delimited)
            return reader(path, stream, encoding, hints)
    except OSError as error:
        raise InduceError(f"cannot read `{path}`: {error.strerror or error}") from None


def is_delimited(path: str) -> bool:
    """Say whether a file, which need not exist yet, is read as delimited text."""
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as stream:
            if is_arff(stream):
                return False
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
    from induce.read.tables.parquet import read_parquet

    return read_parquet(path, stream)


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


def _json(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    from induce.read.ci.json_runs import read_json

    return replace(read_json(path, stream, encoding), closed=not path.lower().endswith(JSON_LINES))


def _junit(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    from induce.read.ci.junit import read_junit

    return replace(read_junit(path, stream, encoding), closed=True)


JSON_LINES = (".jsonl", ".ndjson")
_READERS = {
    ".xml": _junit,
    **dict.fromkeys((".json", *JSON_LINES), _json),
    ".parquet": _parquet,
    ".pq": _parquet,
    ".arff": read_arff,
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _workbook),
}
