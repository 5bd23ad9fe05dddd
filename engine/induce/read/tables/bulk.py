"""Large delimited files, streamed by Arrow into small codes."""

import io
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from induce.progress import progress
from induce.read.tables.arrow import encoded_words, text_cells
from induce.read.tables.cells import Cells, Table, Words, check_size
from induce.read.tables.records import Layout

BLOCK_BYTES = 2**22
_FEW = pa.dictionary(pa.int32(), pa.string())


def read_bulk(layout: Layout, stream: BinaryIO, encoding: str | None) -> Table | None:
    """Read the rows of data, or return None if they need the slower and more forgiving reader."""
    sample = [layout.fitted(*record) for record in layout.body]
    kinds = [
        pa.string() if len(set(texts)) > max(12, len(texts) // 4) else _FEW
        for texts in zip(*sample, strict=True)
    ]
    try:
        columns = _columns(layout, stream, encoding, kinds)
    except (pa.ArrowInvalid, UnicodeError):
        return None
    if columns is None:
        return None
    lines = np.arange(len(columns[0]), dtype=np.int32) + layout.body[0][0]
    for column in columns:
        if isinstance(column, Words) and _irregular(column):
            return None
    return layout.table(columns, lines)


def _columns(
    layout: Layout, stream: BinaryIO, encoding: str | None, kinds: list[Any]
) -> list[Cells] | None:
    start, first = layout.body[0]
    if len(first) < layout.width:
        return None
    names = [str(i) for i in range(len(first))]
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    block = max(BLOCK_BYTES, BLOCK_BYTES // 1024 * layout.width)
    source = pa.OSFile(layout.path) if hasattr(stream, "name") else pa.BufferReader(stream.read())
    reader = csv.open_csv(
        source,
        csv.ReadOptions(
            block_size=block, skip_rows=start - 1, column_names=names, encoding=encoding or "utf8"
        ),
        csv.ParseOptions(
            delimiter=layout.separator, newlines_in_values=True, ignore_empty_lines=False
        ),
        csv.ConvertOptions(
            column_types=dict(zip(names, kinds + [_FEW] * len(first), strict=False))
        ),
    )
    parts: list[list[Any]] = [[] for _ in kinds]
    rows = 0
    with source, reader, progress("reading", -(-size // block)) as advance:
        for batch in reader:
            check_size(f"`{layout.path}`", rows := rows + len(batch), layout.width)
            arrays = batch.columns
            if any("".join(encoded_words(extra).texts).strip() for extra in arrays[len(kinds) :]):
                return None
            for part, kind, array in zip(parts, kinds, arrays, strict=False):
                part.append(encoded_words(array) if kind is _FEW else array)
            advance(1)
    columns: list[Cells] = []
    for part, kind in zip(parts, kinds, strict=True):
        if kind is _FEW:
            columns.append(Words.joined(part))
        else:
            columns.append(text_cells(pa.chunked_array(part, kind), layout.decimal_comma))
        part.clear()
    return columns


def _irregular(column: Words) -> bool:
    """Say whether a cell spans lines, or has padding before a quote, which Arrow leaves in."""
    text = "\0" + "\0".join(column.texts)
    padded = ' "' in text and any(t[:1] == " " and t.lstrip()[:1] == '"' for t in column.texts)
    return padded or "\n" in text or "\r" in text
