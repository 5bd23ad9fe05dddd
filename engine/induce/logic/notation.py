"""The model's domains, instances and hypotheses as the terms of `prolog/`, and back."""

import math
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from induce import limits
from induce.errors import LimitError
from induce.logic.terms import Encoded, Term, encode
from induce.model.attributes import UNKNOWN, Attribute
from induce.model.hypotheses import (
    NOTHING,
    Conjunction,
    Constraint,
    Disjunction,
    Hypothesis,
    Is,
    Not,
    Objects,
    OneOf,
    Range,
)
from induce.model.problem import Language, Problem

UNSEEN = ("other", "value")

_texts: WeakKeyDictionary[Attribute, dict[bool, Encoded]] = WeakKeyDictionary()


def domain_term(
    attribute: Attribute, sets: bool = False, extent: tuple[float, float] = (0, 0)
) -> Term:
    """Return an attribute's domain. `extent` is the examples' range, for a number without one."""
    if attribute.numeric:
        if attribute.low is None or attribute.high is None:
            return (attribute.kind, *(("past", attribute.number(end)) for end in extent))
        ends = attribute.low, attribute.high
        return (attribute.kind, *(("at", attribute.number(end)) for end in ends))
    if attribute.kind == "condition":
        return "condition"
    values = [*attribute.values, *[UNSEEN] * attribute.open]
    if attribute.kind == "nominal" and not sets:
        groups = sorted(attribute.groups, key=lambda group: len(group[1]))
        return ("nominal", values, [("-", name, list(leaves)) for name, leaves in groups])
    if len(attribute.values) > limits.ORDERED_VALUES:
        raise LimitError(
            f"attribute `{attribute.name}` has {len(attribute.values):,} values",
            note=f"sets and orders take at most {limits.ORDERED_VALUES:,}",
        )
    return ("ordered" if attribute.kind == "ordered" else "sets", values)


def domain_text(attribute: Attribute, sets: bool = False) -> Encoded:
    """Return `domain_term` encoded, once for as long as the attribute lives."""
    texts = _texts.setdefault(attribute, {})
    if sets not in texts:
        texts[sets] = encode(domain_term(attribute, sets))
    return texts[sets]


def extent(problem: Problem, position: int) -> tuple[float, float]:
    """Return a numeric attribute's declared range, or else the range of its examples."""
    attribute = problem.attributes[position]
    if attribute.low is not None and attribute.high is not None:
        return attribute.low, attribute.high
    columns = problem.examples.columns[position :: len(problem.attributes)]
    low = min(float(np.fmin.reduce(column, initial=math.inf)) for column in columns)
    high = max(float(np.fmax.reduce(column, initial=-math.inf)) for column in columns)
    return (low, high) if low <= high else (0.0, 0.0)


def shape_term(language: Language) -> Term:
    """Return how a language puts conjunctions together."""
    shapes = {"dnf": ("dnf", language.terms), "objects": ("objects", language.count)}
    return shapes.get(language.family, "conjunctive")


def value_term(attribute: Attribute, cell: float) -> Term:
    if attribute.numeric:
        return attribute.decode(cell)
    if cell == UNKNOWN:
        return None
    return attribute.values[int(cell)] if cell < len(attribute.values) else UNSEEN


def instance_term(attributes: Sequence[Attribute], cells: Sequence[float], objects: bool) -> Term:
    """Return a row as a list of values, or as `objects` of such lists."""
    parts = [
        [value_term(a, cell) for a, cell in zip(attributes, cells[start:], strict=False)]
        for start in range(0, len(cells), len(attributes))
    ]
    return ("objects", parts) if objects else parts[0]


def constraint_term(attribute: Attribute, constraint: Constraint | None) -> Term:
    match constraint:
        case None:
            return "any"
        case Is(name):
            return ("eq" if name in attribute.codes else "group", name)
        case OneOf(names):
            return ("one_of", list(names))
        case Not(inner):
            return ("not", constraint_term(attribute, inner))
    ends = (constraint.low, constraint.low_open), (constraint.high, constraint.high_open)
    return ("range", *(_end_term(attribute, end, is_open) for end, is_open in ends))


def _end_term(attribute: Attribute, end: float | str | None, is_open: bool) -> Term:
    if end is None:
        return "none"
    return ("open" if is_open else "closed", end if isinstance(end, str) else attribute.number(end))


def constraint_from(term: Term) -> Constraint | None:
    """Read a constraint; `any` is None."""
    match term:
        case ("eq" | "group", name):
            return Is(name)
        case ("one_of", names):
            return OneOf(tuple(names))
        case ("not", ("one_of", names)):
            return Not(OneOf(tuple(names)))
        case ("not", (_, name)):
            return Not(Is(name))
        case ("range", low, high):
            ends = (None if end == "none" else end[1] for end in (low, high))
            return Range(next(ends), next(ends), low[0] == "open", high[0] == "open")
    return None


def hypothesis_term(attributes: Sequence[Attribute], hypothesis: Hypothesis) -> Term:
    if isinstance(hypothesis, Conjunction):
        chosen = {a.name: constraint for a, constraint in hypothesis.conditions}
        return ("all", [constraint_term(a, chosen.get(a.name)) for a in attributes])
    terms = [hypothesis_term(attributes, term) for term in hypothesis.terms]
    if not terms:
        return "bottom"
    return ("objects" if isinstance(hypothesis, Objects) else "or", terms)


def conjunction_from(attributes: Sequence[Attribute], constraints: Sequence[Term]) -> Conjunction:
    pairs = zip(attributes, map(constraint_from, constraints), strict=True)
    return Conjunction(tuple((a, constraint) for a, constraint in pairs if constraint))


def hypothesis_from(attributes: Sequence[Attribute], term: Term) -> Hypothesis:
    match term:
        case ("all", constraints):
            return conjunction_from(attributes, constraints)
        case (functor, parts):
            terms = (conjunction_from(attributes, p[1]) for p in parts if p != "bottom")
            if functor == "objects":
                return Objects(tuple(sorted(terms, key=str)))
            return Disjunction(tuple(sorted(set(terms), key=str)))
    return NOTHING
