"""Large delimited files: Arrow turns blocks of lines into small codes, several at a time."""

import csv as python_csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from induce.progress import progress
from induce.read.tables.arrow import text_numbers, words_of
from induce.read.tables.buffers import from_numpy, from_texts, texts_and_codes
from induce.read.tables.cells import Cells, Numbers, Table, Words, check_size
from induce.read.tables.records import Layout

BLOCK_CHARACTERS = 2**21
_WORKERS = 4
_FEW = pa.dictionary(pa.int32(), pa.string())

_Part = Any  # one column of a block: `Cells`, or an Arrow array of many words


def read_bulk(layout: Layout, text: TextIO, size: int, slowly: Callable[[int], Table]) -> Table:
    """Read the rows of data. From the first irregular block on, `slowly` reads them."""
    start = line = layout.body[0][0]
    parts: list[list[_Part]] = [[] for _ in range(layout.width)]
    rest = None
    for block in _blocks(layout, text, size):
        if block is None:
            rest = slowly(line)
            block = list(rest.columns)
        else:
            line += len(block[0])
            check_size(f"`{layout.path}`", line - start, layout.width)
        for column, part in zip(parts, block, strict=True):
            column.append(part)
    lines = np.arange(start, line, dtype=np.int32)
    if rest is not None and rest.lines is not None:
        lines = np.concatenate([lines, rest.lines])
        layout = replace(layout, notices=rest.notices)
    parts.reverse()  # each column's parts are let go as soon as they are joined
    return layout.table([_joined(parts.pop(), layout) for _ in range(layout.width)], lines)


def _blocks(layout: Layout, text: TextIO, size: int) -> Iterator[list[_Part] | None]:
    """Yield each block's columns in order. None stands for an irregular block, and is the last."""
    sample = [layout.fitted(*record) for record in layout.body]
    kinds = [
        pa.string() if len(set(texts)) > max(12, len(texts) // 4) else _FEW
        for texts in zip(*sample, strict=True)
    ]
    length = BLOCK_CHARACTERS * min(1 + layout.width // 200, 10)
    workers = min(_WORKERS, pa.cpu_count())
    deque(islice(text, layout.body[0][0] - 1), maxlen=0)
    pending: deque[Future[list[_Part] | None]] = deque()
    pool = ThreadPoolExecutor(workers)
    with ExitStack() as stack, progress("reading", size // length + 1) as advance:
        stack.callback(pool.shutdown, cancel_futures=True)
        while True:
            while len(pending) <= workers and (lines := text.read(length)):
                pending.append(pool.submit(_parsed, lines + text.readline(), layout, kinds))
            if not pending:
                return
            yield (block := pending.popleft().result())
            if block is None:
                return
            advance(1)


def _parsed(lines: str, layout: Layout, kinds: list[Any]) -> list[_Part] | None:
    """Return a block's columns, unless Arrow would read it otherwise than Python's `csv`."""
    spare = len(layout.body[0][1]) - len(kinds)  # separators at the end of every line
    if spare < 0 or lines.startswith("\ufeff"):
        return None
    types = {str(i): kind for i, kind in enumerate([*kinds, *[_FEW] * spare])}
    data = lines.encode()
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=list(types)),
            csv.ParseOptions(delimiter=layout.separator, ignore_empty_lines=False),
            csv.ConvertOptions(check_utf8=False, column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    if '"' in lines and not _plainly_quoted(lines, layout.separator, len(table)):
        return None
    parts: list[_Part] = []
    for kind, column in zip(types.values(), table.columns, strict=True):
        if kind is _FEW:
            parts.append(Words.joined([Words(*texts_and_codes(c)) for c in column.chunks]))
        else:
            parts.append(text_numbers(column, layout.decimal_comma) or column)
    if any(text.strip() for part in parts[len(kinds) :] for text in part.texts):
        return None
    return parts[: len(kinds)]


def _plainly_quoted(lines: str, separator: str, rows: int) -> bool:
    """Say whether every quoted cell stays on its line, and has no padding before its quote."""
    padded = ' "' in lines and re.search(rf'(?<![^\r\n{re.escape(separator)}]) +"', lines)
    lines = lines.removesuffix("\n").removesuffix("\r")
    breaks = lines.count("\n") + ("\r" in lines and lines.count("\r") - lines.count("\r\n"))
    last = lines[max(lines.rfind("\n"), lines.rfind("\r")) + 1 :]
    try:
        list(python_csv.reader([last], delimiter=separator, strict=True))
    except python_csv.Error:
        return False
    return not padded and breaks + 1 == rows


def _joined(parts: Sequence[_Part], layout: Layout) -> Cells:
    if all(isinstance(part, Words) for part in parts):
        return Words.joined(parts)
    texts = pa.chunked_array([c for part in parts for c in _texts(part).chunks], pa.string())
    if all(isinstance(part, Numbers) for part in parts):
        return Numbers(np.concatenate([part.values for part in parts]), texts)
    return text_numbers(texts, layout.decimal_comma) or words_of(texts)


def _texts(part: _Part) -> Any:
    if isinstance(part, Words):
        return pa.chunked_array([from_texts(part.texts).take(from_numpy(part.codes))]).cast(
            "string"
        )
    return part.texts if isinstance(part, Numbers) else part
