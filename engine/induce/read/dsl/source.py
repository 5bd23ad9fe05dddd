"""The text being read: places in it, what its words stand for, and the mistakes found so far."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from induce import limits
from induce.errors import InduceError, LimitError, Place, SeveralErrors

if TYPE_CHECKING:  # Popper's and Aleph's files are read without Lark
    from lark import Token

QUOTES = ('"', "“", "”", "„")


class ParseTree(Protocol):
    """A parse tree. The grammar's rule says which of its children are tokens."""

    data: str
    children: list[Any]

    def scan_values(self, wanted: Callable[[Token], bool], /) -> Iterator[Token]: ...


def unquoted(word: str) -> str:
    """Return the text that a word stands for. Straight quotes take the escapes of JSON."""
    if not word.startswith(QUOTES):
        return str(word)
    if "\\" not in word or word[0] != '"':
        return word[1:-1]
    try:
        text: str = json.loads(word, strict=False)
        text.encode()
    except ValueError:
        raise InduceError(
            "a backslash in these quotes starts no valid escape",
            help='write `\\\\` for a backslash and `\\"` for a quote',
        ) from None
    return text


def shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:60] + "…"


class Source:
    """One text. Independent mistakes are collected, so that they can be reported together."""

    def __init__(self, file: str, text: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.file, self.text = file, text.removeprefix("\ufeff")
        self.errors: list[InduceError] = []
        self.notices: list[str] = []
        self._seen = 0

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def span(self, line: int, column: int = 0, length: int = 1) -> Place:
        return Place(self.file, line, column, length, self.lines[line - 1])

    def place(self, token: Token) -> Place:
        """Return the place of a token; of its first line, if it has several."""
        return self.span(token.line or 1, token.column or 0, len(token.partition("\n")[0]))

    def error(self, token: Token, message: str, note: str = "", help: str = "") -> InduceError:
        return InduceError(message, self.place(token), note, help)

    def word(self, token: Token) -> str:
        try:
            return unquoted(token)
        except InduceError as error:
            raise error.at(self.place(token)) from None

    def count(self, token: Token) -> int:
        if len(token) > 15:
            raise LimitError(f"`{shortened(token)}` is too large", self.place(token))
        return int(token)

    def distinct(self, tokens: Iterable[Token], what: str) -> dict[str, Token]:
        """Return tokens by the words they stand for, and report each word that comes twice."""
        found: dict[str, Token] = {}
        for token in tokens:
            first = found.setdefault(word := self.word(token), token)
            if first is not token:
                note = "" if first.line == token.line else f"first declared on line {first.line}"
                self.report(self.error(token, f"{what} `{word}` is declared twice", note))
        return found

    def report(self, error: InduceError, once: bool = False) -> None:
        """Keep a mistake for later. Reading stops once there are many.

        `once` is for rows: one fault, such as a missing attribute, can show in every one.
        """
        if not (once and any(error.message == earlier.message for earlier in self.errors)):
            self.errors.append(error)
        self._seen += 1
        if len(self.errors) >= limits.REPORTED_ERRORS or self._seen >= 10 * limits.REPORTED_ERRORS:
            self.check()

    @contextmanager
    def reporting(self, once: bool = False) -> Iterator[None]:
        """Keep a mistake that is raised inside, and go on."""
        try:
            yield
        except (LimitError, SeveralErrors):
            raise
        except InduceError as error:
            self.report(error, once)

    def check(self) -> None:
        """Raise the mistakes found so far, in the order of the text."""
        errors = sorted(self.errors, key=lambda error: error.place[:3] if error.place else ())
        if errors:
            raise errors[0] if len(errors) == 1 else SeveralErrors(errors) from None
