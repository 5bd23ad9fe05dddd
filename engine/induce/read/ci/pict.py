"""Reads a PICT model. Each constraint becomes the combinations that break it."""

import operator
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, reduce
from itertools import combinations
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from induce import files, limits
from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.model.attributes import NUMBER
from induce.read.ci.model import UNSET, Assignment, Model, check_combinations

_RELATIONS: dict[str, Callable[..., bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@cache
def _parser() -> Lark:
    return Lark.open(str(files.folder("grammar") / "pict.lark"), parser="lalr", start="model")


def read_pict(path: str, text: str) -> Model:
    reader = _Reader(path, re.sub(r"\r\n?", "\n", text))
    try:
        return reader.model()
    except RecursionError:
        raise LimitError(f"a constraint of `{path}` is nested too deeply") from None


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.names: dict[str, str] = {}  # by their folded spelling
        self.values: dict[str, dict[str, bool]] = {}  # whether each is marked `~`, out of range

    def model(self) -> Model:
        try:
            tree: Any = _parser().parse(self.text)
        except UnexpectedInput as error:
            raise InduceError(
                "this is not valid in a PICT model",
                self._place(error.line, error.column),
                help='write `Name: a, b`, and then constraints such as `IF [Name] = "a" THEN ...;`',
            ) from None
        forbidden: list[Assignment] = []
        for node in tree.children:
            if node.data == "parameter":
                self._declare(*node.children)
            elif node.data == "invariant":
                forbidden += self._where(node.children[0], False)
            elif node.data == "conditional":
                condition, *branches = node.children
                for holds, branch in zip((True, False), branches, strict=False):
                    forbidden += _both(self._where(condition, holds), self._where(branch, False))
            check_combinations(len(forbidden), "the constraints forbid")
        marked = [c for name in self.values for c in self._having(name, self.values[name].get)]
        check_combinations(len(marked) ** 2 // 2, "the values marked `~` forbid")
        forbidden += [{**one, **other} for one, other in combinations(marked, 2)]
        return Model({name: list(values) for name, values in self.values.items()}, forbidden)

    def _declare(self, head: Token, listed: str = "") -> None:
        name, values = head[:-1].strip(), dict[str, bool]()
        if name.casefold() in self.names:
            raise self._error(head, f"parameter `{name}` is declared twice")
        if not listed.strip():
            raise self._error(head, f"parameter `{name}` has no values")
        for item in listed.strip().removesuffix(",").split(","):
            value = re.sub(r"\(\d+\)$", "", item.strip()).partition("|")[0].strip()
            if value[:1] + value[-1:] == "<>" and value[1:-1].casefold() in self.names:
                values |= self.values[self.names[value[1:-1].casefold()]]
            else:
                values[value.removeprefix("~").strip() or UNSET] = value.startswith("~")
            if len(values) > limits.ORDERED_VALUES:
                raise LimitError(f"`{name}` has more than {limits.ORDERED_VALUES:,} values")
        self.names[name.casefold()], self.values[name] = name, values

    def _where(self, node: Tree[Token], truth: bool) -> list[Assignment]:
        """Return the combinations in which a predicate is true, or those in which it is false."""
        parts: list[Any] = node.children
        if node.data == "negation":
            return self._where(parts[0], not truth)
        if node.data in ("any", "all"):
            each = [self._where(part, truth) for part in parts]
            if (node.data == "any") == truth:
                return [combination for some in each for combination in some]
            return reduce(_both, each)
        if node.data == "sign":
            return self._signed(parts[0], truth)
        name = self._name(parts[0], parts[0][1:-1])
        key = self._key(name)
        if node.data == "like":
            pattern = _unquoted(parts[2]).casefold().replace("[", "[[]")
            truth ^= parts[1] is not None
            return self._having(name, lambda v: fnmatchcase(_text(v), pattern) == truth)
        if node.data == "membership":
            listed = {self._constant(name, token) for token in parts[2:]}
            truth ^= parts[1] is not None
            return self._having(name, lambda v: (key(v) in listed) == truth)

        def related(right: object) -> list[Assignment]:
            return self._having(name, lambda v: _RELATIONS[parts[1]](key(v), right) == truth)

        if parts[2].type != "NAME":
            return related(self._constant(name, parts[2]))
        other = self._name(parts[2], parts[2][1:-1])
        if self._key(other) is not key:
            raise self._error(parts[2], f"only one of `{name}` and `{other}` holds numbers")
        return [
            combination
            for value in self.values[other]
            for combination in _both(related(key(value)), [{other: frozenset([value])}])
        ]

    def _signed(self, token: Token, truth: bool) -> list[Assignment]:
        """With no parameter, `IsNegative()` speaks of any and `IsPositive()` of all."""
        negative = token.lower().startswith("isnegative") == truth
        named = token[token.index("(") + 1 : -1].strip(" []")
        each = [
            self._having(name, {v: m == negative for v, m in self.values[name].items()}.get)
            for name in ([self._name(token, named)] if named else self.values)
        ]
        return [c for some in each for c in some] if negative else reduce(_both, each)

    def _having(self, name: str, test: Callable[[str], object]) -> list[Assignment]:
        values = frozenset(filter(test, self.values[name]))
        return [{name: values}] if values else []

    def _key(self, name: str) -> Callable[[str], object]:
        """Return what makes a parameter's values comparable: as numbers, if they all are."""
        return float if all(map(NUMBER.fullmatch, self.values[name])) else _text

    def _constant(self, name: str, token: Token) -> object:
        if self._key(name) is not float:
            return _unquoted(token).casefold()
        if not NUMBER.fullmatch(_unquoted(token)):
            raise self._error(token, f"`{name}` holds numbers, and {token} is none")
        return float(_unquoted(token))

    def _name(self, token: Token, name: str) -> str:
        if (found := self.names.get(name.strip().casefold())) is None:
            note, help = f"expected {one_of(self.values)}", did_you_mean(name, self.values)
            raise self._error(token, f"`{name}` is not a parameter", note, help)
        return found

    def _error(self, token: Token, message: str, note: str = "", help: str = "") -> InduceError:
        place = self._place(token.line or 1, token.column or 1, len(token))
        return InduceError(message, place, note, help)

    def _place(self, line: int, column: int, length: int = 1) -> Place:
        return Place(self.path, line, column, length, self.text.split("\n")[line - 1])


def _both(some: list[Assignment], others: list[Assignment]) -> list[Assignment]:
    """Return the combinations that are in both of two unions."""
    check_combinations(len(some) * len(others), "a constraint takes")
    met = (
        {**one, **other, **{name: one[name] & other[name] for name in one.keys() & other.keys()}}
        for one in some
        for other in others
    )
    return list({frozenset(c.items()): c for c in met if all(c.values())}.values())


def _text(value: str) -> str:
    return "" if value == UNSET else value.casefold()


def _unquoted(token: Token) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.type == "STRING" else str(token)
