"""Weka's ARFF, and KEEL's dialect of it. Each line is respelled into what liac-arff reads."""

import re
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import BinaryIO

from induce.errors import InduceError, Place
from induce.extras import needing
from induce.model.kinds import Nominal
from induce.model.values import as_text
from induce.read.tables.cells import Declared, Role, Table
from induce.read.tables.delimited import decoded
from induce.read.tables.header import Hints
from induce.read.tables.records import Layout

_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s")
_TYPE = re.compile(r"""(?i)(@attribute\s+(?:'.*?'|".*?"|[^\s{]+))\s*(.*?)(?:\s+%[^'"}]*)?""")
_KEEL = re.compile(r"(?i)@(input|output)s?\b(.*)")
_QUOTED = r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_DENSE = re.compile(rf"{_QUOTED}|(\s+%.*|<null>)|\s*,\s*|\s+")
_SPARSE = re.compile(rf"{_QUOTED}|(\s+%.*)|\s*,\s*")
_WEIGHT = re.compile(r"(.+?),? ?\{([^{}'\"]*)\}")


def is_arff(stream: BinaryIO) -> bool:
    start = stream.read(2**16)
    stream.seek(0)
    return bool(_START.match(start))


def read_arff(path: str, stream: BinaryIO, encoding: str | None, hints: Hints) -> Table:
    with needing("arff", "reading ARFF"):
        arff = import_module("arff")
    with decoded(path, stream, encoding) as text:
        source = [content.strip() for content in text]
    sparse = any(content.startswith("{") for content in source)
    weighted = any(_weighted(content) for content in source if "}" in content)
    line, weight = 1, ""

    def lines(as_strings: bool) -> Iterator[str]:
        nonlocal line, weight
        for line, content in enumerate(source, 1):  # noqa: B007
            if content.startswith("@"):
                yield _declaration(content, as_strings, sparse)
            else:
                found = _weighted(content) if weighted else None
                weight = found[2] if found else "1"
                yield found[1] if found else _row(content)

    try:
        attributes = arff.load(lines(as_strings=False), return_type=arff.DENSE_GEN)["attributes"]
        rows = arff.load(lines(as_strings=True), return_type=arff.DENSE_GEN)["data"]
        if not attributes:
            raise InduceError(f"`{path}` declares no ARFF attributes")
        names = [name for name, _ in attributes] + ["instance weight"] * weighted
        layout = Layout(path, ",", names, len(names), [], (), decimal_comma=False, typed=True)
        table = layout.gather((line, [*map(as_text, row), *[weight] * weighted]) for row in rows)
    except (arff.ArffException, ValueError, IndexError) as error:
        note = re.sub(r",? (at|in) line %d", "", getattr(error, "message", "")).rstrip(".")
        place = Place(path, line, source="".join(source[line - 1 : line]))
        raise InduceError("this line is not valid ARFF", place, note.split(":")[0]) from None
    declared: dict[int, Declared] = {}
    for i, (name, kind) in enumerate(attributes):
        if isinstance(kind, list):
            declared[i] = Nominal(name, values=tuple(dict.fromkeys(filter(None, kind))))
        elif kind != "STRING":
            declared[i] = "numeric"
    roles: dict[int, Role] = {len(attributes): "weight"} if weighted else {}
    for found in map(_KEEL.match, source[: len(source) - len(table)]):
        if found and found[1].lower() == "output" and found[2].strip() in names:
            roles[names.index(found[2].strip())] = "label"
    return replace(table, declared=declared, roles=roles)


def _declaration(line: str, as_strings: bool, sparse: bool) -> str:
    """Respell a line of the header. With `as_strings`, cells are left as the file spells them."""
    if _KEEL.match(line):
        return ""
    if found := _TYPE.fullmatch(line):
        kind = "string" if found[2][:4].lower() == "date" else found[2]
        if not kind.startswith("{"):
            kind = kind.partition("[")[0].strip()  # KEEL adds a range
        keep = not as_strings or (sparse and kind.startswith("{"))
        line = f"{found[1]} {kind if keep else 'string'}"
    return line.replace("\t", " ", 1)


def _row(line: str) -> str:
    """Keep quoted values, drop a comment, and write each separator as a comma."""
    if line.startswith("%") or not (" " in line or "\t" in line or "<" in line):
        return line
    pattern = _SPARSE if line.startswith("{") else _DENSE
    return pattern.sub(lambda found: found[1] or ("" if found[2] else ","), line)


def _weighted(line: str) -> re.Match[str] | None:
    """Split a row from the weight that follows it in braces."""
    return None if line.startswith(("@", "%")) else _WEIGHT.fullmatch(_row(line))
