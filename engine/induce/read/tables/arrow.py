"""Arrow arrays as cells."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from induce import limits
from induce.model.values import NO_NUMBER, as_text
from induce.read.tables.buffers import encoded, from_numpy, from_texts, texts_and_codes, to_numpy
from induce.read.tables.cells import Cells, Numbers, Words

_TEXT = (pa.string().id, pa.large_string().id)
_NOT_A_TIME = np.iinfo(np.int64).min
# pandas counts these periods from 1970, as NumPy does.
_PERIODS = {"Y-DEC": "Y", "Q-DEC": "3M", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}


def words_of(array: Any) -> Words:
    """Return any column as words, empty for null."""
    if not pa.types.is_dictionary(array.type):
        return Words(*texts_and_codes(encoded(array)))
    if isinstance(array, pa.ChunkedArray):
        return Words.joined([words_of(chunk) for chunk in array.chunks])
    return Words(*texts_and_codes(array)).take(slice(None))  # it may list values that no row holds


def typed_cells(array: Any, metadata: dict[bytes, bytes] | None = None) -> Cells:
    """Return a column of any type. `metadata` is that of its field, if it has one."""
    kind = array.type
    if kind.id in _TEXT or pa.types.is_dictionary(kind):
        return words_of(array)
    if unit := _time_unit(kind, metadata or {}):
        counts = array.cast(getattr(kind, "storage_type", kind))
        counts = counts.cast(pa.int32() if counts.type.bit_width == 32 else pa.int64())
        return Numbers.of(to_numpy(counts, np.int64, _NOT_A_TIME).view(unit))
    if pa.types.is_decimal(kind):
        texts = array.cast(pa.large_string())
        return text_numbers(texts, decimal_comma=False) or words_of(texts)
    if pa.types.is_floating(kind):
        return Numbers.of(to_numpy(array, kind.to_pandas_dtype(), np.nan))
    if pa.types.is_integer(kind) and not array.null_count:
        return Numbers(to_numpy(array, kind.to_pandas_dtype(), 0))
    if pa.types.is_integer(kind):
        values = to_numpy(array, np.float64, np.nan)
        return words_of(array) if (np.abs(values) >= limits.INTEGER).any() else Numbers(values)
    if pa.types.is_boolean(kind):
        return replace(words_of(array), typed=True)
    if pa.types.is_string_view(kind):
        return words_of(array.cast(pa.large_string()))
    return Words.of(list(map(as_text, array.to_pylist())))


def _time_unit(kind: Any, metadata: dict[bytes, bytes]) -> str | None:
    """Return NumPy's type for the counts that a column of times, periods or durations holds."""
    if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        return f"{'M' if pa.types.is_timestamp(kind) else 'm'}8[{kind.unit}]"
    if pa.types.is_date(kind):
        return "M8[D]" if kind.bit_width == 32 else "M8[ms]"
    period = getattr(kind, "freq", None)
    if metadata.get(b"ARROW:extension:name") == b"pandas.period":  # pandas is not imported
        period = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    return f"M8[{_PERIODS[period]}]" if period in _PERIODS else None


def text_numbers(texts: Any, decimal_comma: bool | None) -> Numbers | None:
    """Return a column of text as numbers, if they plainly are.

    Arrow reads more spellings of infinity and NaN than `numbers.py`, which has to decide on those.
    """
    if decimal_comma is None:
        return None
    for reading in (_padded,) if decimal_comma else (_bare, _padded):
        try:
            floats = reading(texts, decimal_comma).cast(pa.float64())
        except pa.ArrowInvalid:
            continue
        values = to_numpy(floats, np.float64, np.nan)
        if np.count_nonzero(np.isfinite(values)) + floats.null_count == len(values):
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
        missing = pc.is_in(pc.ascii_lower(texts), from_texts(sorted(NO_NUMBER)).cast(texts.type))
        return pc.if_else(missing, pa.nulls(1, texts.type)[0], texts)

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
