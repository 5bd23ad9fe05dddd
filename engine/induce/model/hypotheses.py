"""Hypotheses as data, and how they are written. What they mean is in `prolog/coverage.pl`."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from induce.model.attributes import Attribute
from induce.stored import Stored

Json = Any


@dataclass(frozen=True, slots=True)
class Is:
    """One value, or one group of a taxonomy."""

    name: str


@dataclass(frozen=True, slots=True)
class OneOf:
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Not:
    constraint: Is | OneOf


@dataclass(frozen=True, slots=True)
class Range:
    """An interval of numbers or of ordered values. An end that is None is not there."""

    low: float | str | None = None
    high: float | str | None = None
    low_open: bool = False
    high_open: bool = False

    def named(self, attribute: Attribute) -> "Range":
        """Return the same interval with ends that an attribute can spell."""
        low, high, low_open, high_open = self.low, self.high, self.low_open, self.high_open
        if low == high or isinstance(low, str) or isinstance(high, str):
            return self
        if low is not None and (near := attribute.nameable(low, False, low_open)) != low:
            low, low_open = near, near < low
        if high is not None and (near := attribute.nameable(high, True, high_open)) != high:
            high, high_open = near, near > high
        return Range(low, high, low_open, high_open)


Constraint = Is | OneOf | Not | Range
Condition = tuple[Attribute, Constraint]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Conjunction(Mapping[str, Json]):
    """At most one condition for each attribute, in the attributes' order.

    It reads and compares as the mapping that `--json` prints.
    """

    conditions: tuple[Condition, ...] = ()

    functor: ClassVar[str] = "all"

    @property
    def terms(self) -> tuple["Conjunction", ...]:
        return (self,)

    def as_json(self) -> Json:
        return {a.name: _constraint_json(a, constraint) for a, constraint in self.conditions}

    def __getitem__(self, name: str) -> Json:
        return self.as_json()[name]

    def __iter__(self) -> Iterator[str]:
        return (attribute.name for attribute, _ in self.conditions)

    def __len__(self) -> int:
        return len(self.conditions)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Conjunction):
            return self.conditions == other.conditions
        return bool(self.as_json() == other)

    def __hash__(self) -> int:
        return hash(self.conditions)

    def __repr__(self) -> str:
        return " and ".join(condition_text(*c) for c in self.conditions) or "anything"


@dataclass(frozen=True, repr=False)
class Combination(Stored):
    """Several conjunctions in no order. The `functor` of a subclass names its coverage formula."""

    terms: tuple[Conjunction, ...]

    functor: ClassVar[str]
    connective: ClassVar[str]  # the word that stands between two of its conjunctions

    @classmethod
    def of(cls, terms: Iterable[Conjunction]) -> Self:
        """Return the one spelling of some conjunctions."""
        return cls(tuple(sorted(terms, key=str)))

    def as_json(self) -> Json:
        return [term.as_json() for term in self.terms] or None

    def __repr__(self) -> str:
        several = len(self.terms) > 1
        parts = (f"({term})" if several and len(term) > 1 else f"{term}" for term in self.terms)
        return f" {self.connective} ".join(parts) or "nothing"


class Disjunction(Combination):
    """A `dnf` hypothesis. With no terms it is the empty concept of every language."""

    functor = connective = "or"

    @classmethod
    def of(cls, terms: Iterable[Conjunction]) -> Self:
        return super().of(set(terms))


class Objects(Combination):
    """One conjunction for each object."""

    functor = "objects"
    connective = "with"

    def __repr__(self) -> str:
        return " ".join(f"({term})" for term in self.terms)


@dataclass(frozen=True, slots=True, repr=False)
class Opaque:
    """A hypothesis that is not made of conditions, as in `custom` and `unbiased`."""

    text: str
    content: Json = None  # what JSON shows, if not the text
    terms: tuple[Conjunction, ...] = ()

    def as_json(self) -> Json:
        return self.text if self.content is None else self.content

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text


Hypothesis = Conjunction | Combination | Opaque

ANYTHING = Conjunction()
NOTHING = Disjunction(())


def length(hypothesis: Hypothesis) -> int:
    """Count a hypothesis's conditions."""
    return sum(map(len, hypothesis.terms))


def quoted(name: str) -> str:
    """Quote a name or value if it could be taken for syntax."""
    plain = re.fullmatch(r'[^\s,"“”„(){}#\x00-\x1f\x7f-\x9f\u200b\ufeff]+', name) and name != "?"
    return name if plain else json.dumps(name, ensure_ascii=False)


def condition_text(attribute: Attribute, constraint: Constraint) -> str:
    """Write a condition as in `sky = sunny`, `os not in {mac, bsd}` or `3 <= x < 8`."""
    name = quoted(attribute.name)
    if isinstance(constraint, Range):
        return _range_text(name, attribute, constraint.named(attribute))
    negated = isinstance(constraint, Not)
    named = constraint.constraint if isinstance(constraint, Not) else constraint
    names = (named.name,) if isinstance(named, Is) else named.names
    if not attribute.given:
        return name if (names == ("true",)) != negated else f"not {name}"
    if len(names) == 1:
        return f"{name} {'!=' if negated else '='} {quoted(names[0])}"
    return f"{name} {'not in' if negated else 'in'} {{{', '.join(map(quoted, names))}}}"


def _range_text(name: str, attribute: Attribute, span: Range) -> str:
    low, high = (quoted(attribute.spell(end)) for end in (span.low, span.high))
    if span.low == span.high and not (span.low_open or span.high_open):
        return f"{name} = {low}"
    if span.high is None:
        return f"{name} {'>' if span.low_open else '>='} {low}"
    upper = f"{name} {'<' if span.high_open else '<='} {high}"
    return upper if span.low is None else f"{low} {'<' if span.low_open else '<='} {upper}"


def _constraint_json(attribute: Attribute, constraint: Constraint) -> Json:
    match constraint:
        case Is(name):
            return name
        case OneOf(names):
            return list(names)
        case Not(inner):
            return {"not": _constraint_json(attribute, inner)}
    constraint = constraint.named(attribute)
    ends = {"min": constraint.low, "max": constraint.high}
    strict = {"min_open": constraint.low_open, "max_open": constraint.high_open}
    return {key: attribute.json(end) for key, end in ends.items() if end is not None} | {
        key: True for key, is_open in strict.items() if is_open
    }
