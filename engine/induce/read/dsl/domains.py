"""Turns the lines of `attributes` into attributes."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from lark import Token

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.attributes import Attribute
from induce.model.kinds import KINDS, Nominal, Ordered
from induce.read.dsl.numbers import Spellings
from induce.read.dsl.source import ParseTree, Source

OPEN_MARKS = ("...", "…")
RANGE = re.compile(r"[-+]?\d+(\.\d+)?\.\.[-+]?\d+(\.\d+)?")


def read_attributes(source: Source, nodes: list[ParseTree]) -> tuple[Attribute, ...]:
    source.distinct((node.children[0] for node in nodes), "attribute")
    attributes = []
    for node in nodes:
        name, domain = node.children
        with source.reporting():
            read = _numeric if domain.data == "numeric" else _named
            attributes.append(read(source, source.word(name), domain))
    return tuple(attributes)


def _named(source: Source, name: str, domain: ParseTree) -> Attribute:
    """Read a nominal or ordered domain, with its groups."""
    members = list(domain.children)
    ordered = domain.data == "ordered"
    is_open = not ordered and members[-1] in OPEN_MARKS
    values: list[str] = []
    groups: list[tuple[str, tuple[str, ...]]] = []

    def walk(members: list[Token | ParseTree]) -> Iterator[Token]:
        """Fill `values` and `groups`, and yield every name."""
        for member in members:
            if isinstance(member, Token):
                values.append(_member(source, member))
                yield member
                continue
            head, *inner = member.children
            place, start = len(groups), len(values)
            groups.append(("", ()))  # a group comes before those inside it
            yield head
            yield from walk(inner)
            groups[place] = _member(source, head), tuple(values[start:])

    source.distinct(walk(members[:-1] if is_open else members), "value")
    first = next(domain.scan_values(lambda _: True))
    limit = limits.ORDERED_VALUES if ordered else limits.VALUES
    if len(values) > limit:
        message = f"attribute `{name}` has {len(values):,} values"
        raise LimitError(message, source.place(first), f"at most {limit:,} are allowed")
    if members == [first] and RANGE.fullmatch(first):
        help = f"write `integer {first}` or `real {first}`"
        raise source.error(first, "a range needs its kind of number", help=help)
    if first.startswith("[") and "]" not in first and values and values[-1].endswith("]"):
        raise source.error(first, "a list of values takes no brackets", help="delete `[` and `]`")
    return (Ordered if ordered else Nominal)(name, tuple(values), tuple(groups), is_open)


def _member(source: Source, token: Token) -> str:
    if token == "?":
        help = 'examples may use it undeclared; write `"?"` for a value spelled that way'
        raise source.error(token, "`?` stands for an unknown value", help=help)
    if token in OPEN_MARKS:
        message = "`...` can only end a list of unordered values, outside every group"
        raise source.error(token, message, help="as in `os: linux, mac, ...`")
    return source.word(token)


def _numeric(source: Source, name: str, domain: ParseTree) -> Attribute:
    word, *ends = domain.children
    attribute = KINDS[word.lower()](name)
    if not ends:
        return attribute
    texts = [end.replace("−", "-") for end in ends]
    low, high = numbers = [float(text) + 0.0 for text in texts]
    try:
        attribute = attribute.ranged(low, high)
    except InduceError as error:
        raise error.at(source.place(ends[0])) from None
    whole = attribute.whole
    for end, number in zip(ends, numbers, strict=True):
        if abs(number) >= (limits.INTEGER if whole else math.inf):
            help = "integers stay below 2^53; make the attribute real" if whole else ""
            raise LimitError("this number is too large", source.place(end), help=help)
        if whole and number % 1:
            help = f"write `real {ends[0]}..{ends[1]}`"
            raise source.error(end, f"`{end}` is not a whole number", help=help)
    if low > high or (low == high and not whole):
        help = f"write `{ends[1]}..{ends[0]}`" if low > high else "widen it, or leave it out"
        problem = "is empty" if low > high else "has no width"
        raise source.error(ends[0], f"the range of attribute `{name}` {problem}", help=help)
    return replace(attribute, spelling=Spellings(",".join(texts), np.array(numbers)))
