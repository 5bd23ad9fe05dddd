"""Tables as CSV that a spreadsheet opens safely."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from induce.read.tables.cells import Cells, Numbers, Times, Words
from induce.read.tables.numbers import is_number

_FORMULA = re.compile(r"\s*[=@]|\s*[-+]\s*\S")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^ ')
_BLOCK_CELLS = 2**20
_MOST_COMBINATIONS = 4_096


def field(text: str, separator: str = ",") -> str:
    """Write a cell. One that a spreadsheet would run gets an apostrophe, which `tidy` drops."""
    if _FORMULA.match(text) and not is_number(text.strip()):
        text = f"'{text}"
    return quoted_field(text, separator)


def quoted_field(text: str, separator: str) -> str:
    """Write a cell as it is, in quotes if it needs them."""
    special = text.replace(",", "") if separator != "," and is_number(text) else text
    if separator in text or _NEEDS_QUOTES.search(special):
        return '"' + text.replace('"', '""') + '"'
    return text


def csv_blocks(header: Sequence[str], columns: Sequence[Cells]) -> Iterator[bytes]:
    """Yield a table as UTF-8 CSV, a block of rows at a time."""
    yield (",".join(map(field, header)) + "\n").encode()
    count = len(columns[0])
    columns = [cells.words() if isinstance(cells, Times) else cells for cells in columns]
    parts: list[Words | list[Numbers]] = []
    for numeric, run in groupby(columns, lambda cells: isinstance(cells, Numbers)):
        if numeric:
            parts.append([cells for cells in run if isinstance(cells, Numbers)])
        else:
            parts += _combined([cells.words() for cells in run], count)
    ends = [*"," * (len(parts) - 1), "\n"]
    pieces = [
        np.array([(text + end).encode() for text in getattr(part, "texts", ())], object)
        for part, end in zip(parts, ends, strict=True)
    ]
    step = max(1, _BLOCK_CELLS // len(columns))
    for start in range(0, count, step):
        rows = slice(start, min(start + step, count))
        block = np.empty((rows.stop - start, len(parts)), object)
        for i, (part, texts, end) in enumerate(zip(parts, pieces, ends, strict=True)):
            if isinstance(part, Words):
                block[:, i] = texts.take(part.codes[rows])
            else:
                from induce.read.tables.arrow import joined_numbers

                block[:, i] = joined_numbers(part, rows, end)
        yield b"".join(block.ravel().tolist())


def _combined(columns: Sequence[Words], count: int) -> list[Words]:
    """Write each spelling once, and join neighbours that have few, so a row has few pieces."""
    most = min(_MOST_COMBINATIONS, count // 16)
    parts: list[Words] = []
    for column in columns:
        texts = list(map(field, column.texts))
        if parts and len(parts[-1].texts) * len(texts) <= most:
            left = parts.pop()
            codes = left.codes.astype(np.int16) * len(texts) + column.codes
            parts.append(Words([f"{a},{b}" for a in left.texts for b in texts], codes))
        else:
            parts.append(Words(texts, column.codes))
    return parts
