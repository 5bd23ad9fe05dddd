"""Cuts Prolog text into clauses, and parses the few that declare a bias.

Backgrounds and examples stay text, for Prolog to read.
"""

import re
from collections.abc import Iterator
from typing import Any

from induce import limits
from induce.errors import InduceError, Place
from induce.model.problem import Snippet
from induce.read.dsl.source import Source

# A declaration: a name or a number, `Variable`, or a tuple of a functor and its arguments.
# A list has the functor `[]`, and its tail, if it has one, is a last argument `("|", tail)`.
Tree = Any

_QUOTED = r"""'(?:[^'\\\n]|\\(?:x?[0-9a-fA-F]+\\|.))*+'|"(?:[^"\\]|\\.)*+\""""
_COMMENT = r"%[^\n]*+|/\*.*?\*/"
_CLAUSE = re.compile(
    rf"""(?:\s++|{_COMMENT})*+
    ((?:[^'"%/.0]++|\b0'(?:\\.|''|.)|{_QUOTED}|{_COMMENT}|\.\.|\.(?![\s%]|\Z|:-|(?<=\)\.)[a-z])|[^.])*+)
    (\.|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(
    rf"{_COMMENT}|({_QUOTED}|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|:-|\\\+|[<>=\\@:]+|\S)", re.DOTALL
)
_PREFIX = {":-": 1200, "?-": 1200, "\\+": 900, "not": 900, "+": 200, "-": 200, "#": 200}
_INFIX = {":-": 1200, ",": 1000, "|": 1000, "/": 400, "is": 700}


class Variable(str):
    """A name that starts with a capital or an underscore."""


def clauses(source: Source) -> Iterator[tuple[Snippet, int]]:
    """Yield each clause without its full stop, and the offset at which it starts."""
    text, lines, file, line, before = source.text, source.lines, source.file, 0, 0
    for found in _CLAUSE.finditer(text):
        if found[1] == "end_of_file":
            return
        if clause := found[1]:
            start = found.start(1)
            line, before = line + text.count("\n", before, start), start
            column = start - text.rfind("\n", 0, start)
            place = Place(file, line + 1, column, len(clause.partition("\n")[0]), lines[line])
            if not found[2]:
                raise InduceError("this clause has no end", place, help="add a full stop")
            yield Snippet(clause, place), start


def one_line(text: str) -> str:
    """Return a term's text without its comments and line breaks."""
    if not re.search(r"[\n%]|/\*", text):
        return text.strip()
    pieces = rf"(\b0'.|{_QUOTED})|(?:\s|{_COMMENT})+"
    return re.sub(pieces, lambda found: found[1] or " ", text, flags=re.DOTALL).strip()


def parsed(clause: Snippet) -> Tree:
    """Parse a declaration, or return None if it is of no form that one can have."""
    tokens = ["", *reversed([token for token in _TOKEN.findall(clause.text) if token])]
    try:
        tree = _term(tokens, 1200, 0)
    except (ValueError, IndexError):
        return None
    return tree if tokens == [""] else None


def parts(tree: Tree) -> list[Tree]:
    """Return the members of a conjunction, a tuple or a list."""
    found = []
    while isinstance(tree, tuple) and tree[0] == "," and len(tree) == 3:
        found.append(tree[1])
        tree = tree[2]
    is_list = isinstance(tree, tuple) and tree[0] == "[]"
    return [*found, *(tree[1:] if is_list else [tree])]


def _term(tokens: list[str], most: int, depth: int) -> Tree:
    if depth > limits.NESTING:
        raise ValueError
    left = _operand(tokens, depth)
    while tokens[-1] and _priority(tokens[-1]) <= most:
        name = tokens.pop()
        if name == "," and tokens[-1] == ")":  # clingo's tuple of one
            break
        left = (name, left, _term(tokens, _priority(name) - (name != ","), depth + 1))
    return left


def _priority(token: str) -> int:
    return _INFIX.get(token, 700 if token[0] in "<>=\\@" else 9999)


def _operand(tokens: list[str], depth: int) -> Tree:
    token = tokens.pop()
    if token == "(":
        inside = ("[]",) if tokens[-1] == ")" else _term(tokens, 1200, depth + 1)
        if tokens.pop() != ")":
            raise ValueError
        return inside
    if token == "[":
        return ("[]", *_arguments(tokens, "]", depth))
    if token in _PREFIX and tokens[-1] not in (",", ")", "/"):
        return (token, _term(tokens, _PREFIX[token], depth + 1))
    if token in (",", "|", ")", "]"):
        raise ValueError
    if token[0].isdigit():
        return int(token) if token.isdigit() else float(token)
    if token[0].isupper() or token[0] == "_":
        return Variable(token)
    name = token[1:-1] if token[0] in "'\"" else token
    if tokens[-1] != "(":
        return name
    tokens.pop()
    return (name, *_arguments(tokens, ")", depth))


def _arguments(tokens: list[str], closing: str, depth: int) -> Iterator[Tree]:
    while tokens[-1] != closing:
        yield _term(tokens, 999, depth + 1)
        if tokens[-1] == "|":
            yield (tokens.pop(), _term(tokens, 999, depth + 1))
        if tokens[-1] != closing and tokens.pop() != ",":
            raise ValueError
    tokens.pop()
