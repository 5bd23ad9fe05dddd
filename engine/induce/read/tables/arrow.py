"""Arrow arrays as cells. Buffers cross by hand, because Arrow's own bridges import pandas."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from induce import limits
from induce.errors import InduceError
from induce.model.attributes import Column
from induce.read.tables.cells import Cells, Numbers, Words, as_text, code_type
from induce.read.tables.numbers import NO_NUMBER

_PIECE = 4_000  # strings at a time, so that they stay in the cache
_TEXT = (pa.string().id, pa.large_string().id)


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
        values[np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows] == 0] = (
            null
        )
    return values


def words_of(array: Any) -> Words:
    """Return any column as words, empty for null."""
    if isinstance(array, pa.ChunkedArray):
        if pa.types.is_dictionary(array.type):
            return Words.joined([words_of(chunk) for chunk in array.chunks])
        if array.num_chunks > 1:
            chunks = array.dictionary_encode().chunks  # they share one dictionary
            if chunks:
                indices = pa.concat_arrays([chunk.indices for chunk in chunks])
                return encoded_words(pa.DictionaryArray.from_arrays(indices, chunks[-1].dictionary))
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if pa.types.is_dictionary(array.type):  # it may list values that no row holds
        return encoded_words(array).take(slice(None))
    return encoded_words(array.dictionary_encode())


def encoded_words(array: Any) -> Words:
    """Return a dictionary-encoded array as words."""
    texts = array.dictionary.to_pylist()
    if not (texts and isinstance(texts[0], str)) or array.dictionary.null_count:
        texts = list(map(as_text, texts))
    if array.null_count and "" not in texts:
        texts.append("")
    null = texts.index("") if array.null_count else 0
    return Words(texts, to_numpy(array.indices, code_type(len(texts)), null))


def same_bytes(column: Column) -> tuple[Column, Column]:
    """Sort an array's items into kinds by their bytes. Return a row of each, and each row's."""
    buffers = [None, pa.py_buffer(column.tobytes())]
    kind = pa.int64() if column.itemsize == 8 else pa.binary(column.itemsize)
    encoded = pa.Array.from_buffers(kind, len(column), buffers).dictionary_encode()
    kinds = to_numpy(encoded.indices, np.intp, 0)
    rows = np.empty(len(encoded.dictionary), np.intp)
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
    words = words_of(pa.Array.from_buffers(pa.large_string(), len(column), buffers))
    return [text[:-1] for text in words.texts], words.codes


def typed_cells(name: str, array: Any) -> Cells:
    """Return a column of any type: numbers if it is typed so, else words."""
    kind = array.type
    if kind.id in _TEXT:
        return words_of(array)
    if pa.types.is_decimal(kind) or pa.types.is_float16(kind):
        texts = array.cast(pa.large_string())
        return text_numbers(texts, decimal_comma=False) or words_of(texts)
    if pa.types.is_floating(kind):
        return Numbers(to_numpy(array, kind.to_pandas_dtype(), np.nan))
    if pa.types.is_integer(kind) and not array.null_count:
        return Numbers(to_numpy(array, kind.to_pandas_dtype(), 0))
    if pa.types.is_integer(kind):
        values = to_numpy(array, np.float64, np.nan)
        return words_of(array) if (np.abs(values) >= limits.INTEGER).any() else Numbers(values)
    try:
        plain = pa.types.is_temporal(kind) or "binary" in str(kind) or "view" in str(kind)
        return words_of(array.cast(pa.large_string()) if plain else array)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, structures, raw bytes
        if not pa.types.is_nested(kind) and "binary" not in str(kind):
            raise InduceError(f"column `{name}` holds `{kind}`, which cannot be read") from None
        return Words.of(list(map(as_text, array.to_pylist())))


def text_numbers(texts: Any, decimal_comma: bool | None) -> Numbers | None:
    """Return a column of text as numbers, if they plainly are."""
    if decimal_comma is None:
        return None
    for reading in (_padded,) if decimal_comma else (_bare, _padded):
        try:
            values = to_numpy(reading(texts, decimal_comma).cast(pa.float64()), np.float64, np.nan)
        except pa.ArrowInvalid:
            continue
        if not np.isinf(values).any():
            return Numbers(values, texts)
    return None


def _bare(texts: Any, decimal_comma: bool) -> Any:
    texts.slice(0, 100).cast(pa.float64())  # a failure is slow to come from a whole column
    return texts


def _padded(texts: Any, decimal_comma: bool) -> Any:
    import pyarrow.compute as pc

    def plain(texts: Any) -> Any:
        texts = pc.utf8_trim_whitespace(texts)
        if decimal_comma:  # a point may separate thousands: leave that to the reading of words
            texts = pc.replace_substring(pc.replace_substring(texts, ".", "_"), ",", ".")
        gaps = pc.is_in(pc.ascii_lower(texts), from_texts(sorted(NO_NUMBER)).cast(texts.type))
        return pc.if_else(gaps, pa.nulls(1, texts.type)[0], texts)

    plain(texts.slice(0, 100)).cast(pa.float64())
    return plain(texts)


def joined_numbers(columns: Sequence[Numbers], rows: slice, end: str) -> list[bytes]:
    """Write some rows of neighbouring columns as CSV, each followed by `end`."""
    import pyarrow.compute as pc

    nothing, comma, quote, last = from_texts(["", ",", '"', end])
    pieces = []
    for column in columns:
        if column.texts is None:
            values = from_numpy(column.values[rows])
            texts = pc.if_else(pc.is_nan(values), nothing, values.cast(pa.large_string()))
        else:
            texts = column.texts[rows].cast(pa.large_string()).fill_null(nothing)
        if pc.any(pc.match_substring(texts, ",")).as_py():
            texts = pc.binary_join_element_wise(quote, texts, quote, nothing)
        pieces += [texts, comma]
    joined = pc.binary_join_element_wise(*pieces[:-1], last, nothing)
    return list(joined.cast(pa.large_binary()).to_pylist())
