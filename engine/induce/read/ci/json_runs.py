"""Tables in JSON and JSON Lines: an object for each row."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, BinaryIO

import numpy as np

from induce import limits
from induce.errors import InduceError, LimitError, Place
from induce.model.attributes import NUMBER
from induce.model.outcomes import are_outcomes
from induce.model.values import as_text
from induce.read.ci.job_names import are_jobs, job_rows
from induce.read.ci.parameters import as_settings
from induce.read.tables.cells import Table, Words, check_size
from induce.read.tables.delimited import decoded

Keys = tuple[str, ...]  # that lead to a value, through nested objects


class _Number(str):
    """A number keeps its spelling, so that its meaning is decided as in any other table."""


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)
_VALUE = re.compile(r"\S")
_VAGUE = ("name", "type", "kind", "class", "code", "version", "value")  # without the key above
_SHAPE = 'give an object for each row, as in {"os": "linux", "result": "pass"}'


def read_json(path: str, stream: BinaryIO, encoding: str | None) -> Table:
    """Read a list of objects, an object that holds one such list, or objects one after another."""
    check_length(path, stream)
    with decoded(path, stream, encoding) as source:
        text = source.read()
    try:
        found = list(_documents(path, text))
        lines, rows = [line for line, _ in found], [row for _, row in found]
        if len(rows) == 1 and (listed := _listed(rows[0])) is not None:
            lines, rows = [], listed
        elif all(isinstance(row, dict) and isinstance(row.get("jobs"), list) for row in rows):
            lines, rows = [], [job for row in rows for job in row["jobs"]]
        for number, row in enumerate(rows):
            if not isinstance(row, dict):
                place = Place(path, lines[number]) if lines else None
                raise InduceError(f"row {number + 1} of `{path}` is no object", place, help=_SHAPE)
        if rows and are_jobs(rows):
            return _table_of_jobs(path, job_rows(rows), lines)
        flat = [dict(_flattened(row)) for row in rows]
    except RecursionError:
        raise LimitError(f"`{path}` is nested too deeply") from None
    names = _column_names(flat)
    if not names:
        raise InduceError(f"`{path}` has no rows", help=_SHAPE)
    return table_of(path, names, flat, lines)


def _table_of_jobs(path: str, rows: Sequence[Mapping[str, Any]], lines: Sequence[int]) -> Table:
    """The first column, of names, is no setting, but a workflow can tell the settings from it."""
    last = ("message", "conclusion")
    names = {name: name for name in (*(n for row in rows for n in row if n not in last), *last)}
    if len({row["job"] for row in rows}) == 1 and "parameter1" in names:
        del names["job"]
    table = table_of(path, names, rows, lines)
    table = replace(table, roles={0: "ignored", table.position("message"): "message"})
    return as_settings(table, names.keys() - {"name", *last})


def json_line(path: str, encoding: str | None, values: Mapping[str, str]) -> str:
    """Write one more row for a file of JSON Lines, nested and typed as its other rows are."""
    with open(path, "rb") as stream, decoded(path, stream, encoding) as source:
        text = source.read()
    rows = [dict(_flattened(row)) for _, row in _documents(path, text)]
    line: dict[str, Any] = {}
    for keys, name in _column_names(rows).items():
        if name in values:
            held = {_text(row[keys]): row[keys] for row in rows if keys in row}
            numbers = NUMBER.fullmatch(values[name]) and all(
                isinstance(v, _Number) for v in held.values()
            )
            inner = reduce(lambda outer, key: outer.setdefault(key, {}), keys[:-1], line)
            inner[keys[-1]] = held.get(
                values[name], _Number(values[name]) if numbers else values[name]
            )
    return _written(line)


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(k)}: {_written(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_written, value)) + "]"
    return str(value) if isinstance(value, _Number) else json.dumps(value)


def check_length(path: str, stream: BinaryIO) -> None:
    if stream.seek(0, io.SEEK_END) > limits.NESTED_TABLE_BYTES:
        most = limits.NESTED_TABLE_BYTES // 2**20
        raise LimitError(f"`{path}` is over {most} MiB, the limit", help="use CSV or Parquet")
    stream.seek(0)


def table_of(
    path: str, names: Mapping[Any, str], rows: Sequence[Mapping[Any, Any]], lines: Sequence[int]
) -> Table:
    """Return the table of some mappings. Keys come in no order, so the outcomes are put last."""
    check_size(f"`{path}`", len(rows), len(names))
    columns = {name: Words.of([_text(row.get(key)) for row in rows]) for key, name in names.items()}
    outcomes = [name for name, words in columns.items() if are_outcomes(filter(None, words.texts))]
    if len(outcomes) == 1:
        columns[outcomes[0]] = columns.pop(outcomes[0])
    return Table(path, list(columns), list(columns.values()), np.array(lines) if lines else None)


def _flattened(row: Mapping[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, (*above, key))
        else:
            yield (*above, key), value


def _column_names(rows: Sequence[Mapping[Keys, Any]]) -> dict[Keys, str]:
    """Name each column by the end of its keys, or by all where that would not tell it apart."""
    every = dict.fromkeys(keys for row in rows for keys in row)
    objects = {keys[:end] for keys in every for end in range(1, len(keys))}
    for keys in objects & every.keys():  # `"error": null`, where other rows have an object
        if all(row.get(keys) is None for row in rows):
            del every[keys]
    ends = {keys: ".".join(keys[-1 - (keys[-1].casefold() in _VAGUE) :]) for keys in every}
    uses = Counter(map(str.casefold, ends.values()))
    return {k: end if uses[end.casefold()] == 1 else ".".join(k) for k, end in ends.items()}


def _documents(path: str, text: str) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value of a text, with its line."""
    start, line = 0, 1
    while found := _VALUE.search(text, start):
        at = found.start()
        try:
            value, end = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            source = text.split("\n", error.lineno)[error.lineno - 1].rstrip("\r")
            place = Place(path, error.lineno, error.colno, source=source)
            raise InduceError("this is not valid JSON", place, error.msg.lower()) from None
        line += text.count("\n", start, at)
        yield line, value
        start, line = end, line + text.count("\n", at, end)


def _listed(document: Any) -> list[Any] | None:
    """Return the rows of a document that is a list, or has one list of objects."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    lists = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return lists[0] if len(lists) == 1 else None


def _text(value: Any) -> str:
    if not isinstance(value, list):
        return as_text(value)
    return " ".join(part if isinstance(part, str) else _written(part) for part in value)
