"""Between Arrow and NumPy. Buffers cross by hand, because Arrow's own bridges import pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from induce.model.attributes import Column
from induce.model.values import as_text

_PIECE = 4_000  # strings at a time, so that they stay in the cache


def from_numpy(values: Column) -> Any:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def from_texts(texts: Sequence[str]) -> Any:
    data = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, data)], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(data))]
    return pa.Array.from_buffers(pa.large_string(), len(data), buffers)


def to_numpy(array: Any, dtype: Any, null: float) -> Column:
    """Return an array of numbers as `dtype`, with `null` for its nulls."""
    if isinstance(array, pa.ChunkedArray):
        parts = [to_numpy(chunk, dtype, null) for chunk in array.chunks]
        return np.concatenate([np.empty(0, dtype), *parts])
    if not len(array):
        return np.empty(0, dtype)
    validity, data = array.buffers()
    rows = slice(array.offset, array.offset + len(array))
    values = np.frombuffer(data, array.type.to_pandas_dtype(), rows.stop)[rows].astype(dtype)
    if array.null_count:
        valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")
        values[valid[rows] == 0] = null
    return values


def encoded(array: Any) -> Any:
    """Return an array, whole or in chunks, as one dictionary-encoded array."""
    if not isinstance(array, pa.ChunkedArray):
        return array.dictionary_encode()
    if array.num_chunks == 1:
        return array.chunk(0).dictionary_encode()
    chunks = array.dictionary_encode().chunks  # they share one dictionary
    if len(chunks) <= 1:
        return chunks[0] if chunks else array.combine_chunks().dictionary_encode()
    indices = pa.concat_arrays([chunk.indices for chunk in chunks])
    return pa.DictionaryArray.from_arrays(indices, chunks[-1].dictionary)


def texts_and_codes(array: Any) -> tuple[list[str], Column]:
    """Return a dictionary-encoded array's values as text, empty for null, and each row's code."""
    texts = array.dictionary.to_pylist()
    if not (texts and isinstance(texts[0], str)) or array.dictionary.null_count:
        texts = list(map(as_text, texts))
    if array.null_count and "" not in texts:
        texts.append("")
    null = texts.index("") if array.null_count else 0
    return texts, to_numpy(array.indices, np.min_scalar_type(-len(texts) - 1), null)


def has_leading_zero(texts: Any) -> bool:
    """Say whether some text starts as `007` does. Most columns show by one byte that none does."""
    if not any(((x == ord("0")) | (x <= ord(" "))).any() for x in _bytes_at(texts, 0)):
        return False
    import pyarrow.compute as pc

    return bool(pc.any(pc.match_substring_regex(texts, r"^\s*0\d\d")).as_py())


def may_have_two_decimals(texts: Any) -> bool:
    marked = any(((x == ord(".")) | (x == ord(","))).any() for x in _bytes_at(texts, -3))
    return marked or any((x <= ord(" ")).any() for x in _bytes_at(texts, -1))


def _bytes_at(texts: Any, index: int) -> Iterator[Column]:
    """Yield, chunk by chunk, one byte of each text that has three or more."""
    for chunk in getattr(texts, "chunks", [texts]):
        _, offsets, data = chunk.buffers()
        if len(chunk) and data:
            width = np.int64 if pa.types.is_large_string(chunk.type) else np.int32
            bounds: Column = np.frombuffer(offsets, width, chunk.offset + len(chunk) + 1)
            bounds = bounds[chunk.offset :]
            ends = bounds[1:] if index < 0 else bounds[:-1]
            yield np.frombuffer(data, np.uint8).take(ends[np.diff(bounds) > 2] + index)


def same_bytes(column: Column) -> tuple[Column, Column]:
    """Sort an array's items into kinds by their bytes. Return a row of each, and each row's."""
    buffers = [None, pa.py_buffer(column.tobytes())]
    kind = pa.int64() if column.itemsize == 8 else pa.binary(column.itemsize)
    found = pa.Array.from_buffers(kind, len(column), buffers).dictionary_encode()
    kinds = to_numpy(found.indices, np.intp, 0)
    rows = np.empty(len(found.dictionary), np.intp)
    rows[kinds] = np.arange(len(kinds))
    return rows, kinds


def same_texts(column: Column) -> tuple[list[Any], Column]:
    """Return the distinct strings of an array, and each row's position among them.

    Joining reads every string once, in C. A value that is no string, or holds a NUL, raises.
    """
    pieces = (column[start : start + _PIECE].tolist() for start in range(0, len(column), _PIECE))
    data = np.frombuffer(b"".join("\0".join([*piece, ""]).encode() for piece in pieces), np.uint8)
    offsets = np.zeros(len(column) + 1, np.int64)
    np.add(np.flatnonzero(data == 0).reshape(len(column)), 1, out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    array = pa.Array.from_buffers(pa.large_string(), len(column), buffers)
    texts, codes = texts_and_codes(encoded(array))
    return [text[:-1] for text in texts], codes
