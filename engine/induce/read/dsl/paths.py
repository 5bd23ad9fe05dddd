"""Opens a `.concept` file, and the files that it names.

A stranger's file chooses those names, and what is read can end up in a message or an exported
page. So, wherever links lead, it may name only what is plainly a table or Prolog, and not hidden.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from induce import limits
from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.read.dsl.source import QUOTES, Source

if TYPE_CHECKING:  # Popper's and Aleph's files are read without Lark
    from lark import Token

TABLES = (".csv", ".tsv", ".tab", ".arff", ".parquet", ".xlsx")
PROLOG = (".pl", ".pro", ".prolog")
_VAGUE = (".txt", ".data", ".dat")  # these could hold anything: only in the file's own folder


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            content = stream.read(limits.CONCEPT_BYTES + 1)
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None
    check_size(f"`{path}`", len(content))
    return content


def check_size(what: str, size: int) -> None:
    if size > limits.CONCEPT_BYTES:
        raise LimitError(f"{what} is larger than {limits.CONCEPT_BYTES // 2**20} MiB")


def decoded(path: str, content: bytes, encoding: str | None) -> str:
    try:
        return content.decode(encoding or "utf-8-sig")
    except LookupError:
        help = "try utf-8, utf-16 or cp1252"
        raise InduceError(f"`{encoding}` is not a text encoding", help=help) from None
    except ValueError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InduceError(
            f"`{path}` is not {encoding or 'UTF-8'} text",
            Place(path, line),
            help="save it as UTF-8, or name its encoding: `--encoding cp1252`, `--encoding utf-16`",
        ) from None


def named_file(source: Source, folder: str, token: Token, suffixes: Collection[str]) -> str:
    """Return the path after `from`, if it may be read. A backslash in it separates folders."""
    name = (token[1:-1] if token.startswith(QUOTES) else token).replace("\\", "/")
    path = os.path.join(folder, name)
    try:
        home, target = Path(os.path.realpath(folder or ".")), Path(os.path.realpath(path))
        inside = target.is_relative_to(home)
        shown = f"`{name}` leads to `{target}`, which" if os.path.islink(path) else f"`{name}`"
        if target.suffix.lower() not in (*suffixes, *(_VAGUE if inside else ())):
            kind = "a table" if suffixes == TABLES else "a Prolog file"
            help = f"so that no other file can be read this way, it must end in {one_of(suffixes)}"
            raise source.error(token, f"{shown} is not named like {kind}", help=help)
        steps = Path(os.path.relpath(target, home)).parts
        if any(step.startswith(".") and step != ".." for step in steps):
            help = "a `.concept` file may not read hidden files or folders; copy it beside this one"
            raise source.error(token, f"{shown} is hidden", help=help)
        if not stat.S_ISREG(target.stat().st_mode):
            raise source.error(token, f"{shown} is not a regular file")
    except (OSError, ValueError) as error:
        raise _unreadable(path, error).at(source.place(token)) from None
    if not inside:
        source.notices.append(f"`{source.file}` reads `{target}`, outside its own folder")
    return path


def _unreadable(path: str, error: Exception) -> InduceError:
    folder, name = os.path.split(path)
    help = ""
    if isinstance(error, FileNotFoundError) and os.access(folder or ".", os.R_OK):
        suffix = os.path.splitext(name)[1]
        help = did_you_mean(
            name, sorted(n for n in os.listdir(folder or ".") if n.endswith(suffix))
        )
    return InduceError(f"cannot read `{path}`: {getattr(error, 'strerror', error)}", help=help)
