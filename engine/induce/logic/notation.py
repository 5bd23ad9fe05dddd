"""The model's domains, instances and hypotheses as the terms of `prolog/`, and back."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from induce.logic.terms import Encoded, Term, encode
from induce.model.attributes import Attribute, Extent
from induce.model.hypotheses import (
    NOTHING,
    Combination,
    Conjunction,
    Constraint,
    Hypothesis,
    Is,
    Not,
    OneOf,
    Range,
)
from induce.model.languages import Language

_texts: WeakKeyDictionary[Attribute, dict[tuple[bool, Extent], Encoded]] = WeakKeyDictionary()


def domain_text(attribute: Attribute, sets: bool = False, extent: Extent = (0, 0)) -> Encoded:
    """Return an attribute's domain encoded, once for as long as the attribute lives."""
    texts = _texts.setdefault(attribute, {})
    key = sets, extent
    if key not in texts:
        texts[key] = encode(attribute.domain_term(*key))
    return texts[key]


def instance_term(
    language: Language, attributes: Sequence[Attribute], cells: Sequence[float]
) -> Term:
    """Return a row, which has a cell for each of `attributes` in each of its objects."""
    objects = [
        [a.value_term(cell) for a, cell in zip(attributes, cells[start:], strict=False)]
        for start in range(0, len(cells), len(attributes))
    ]
    return language.instance_term(objects)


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
    if not isinstance(hypothesis, Combination) or not hypothesis.terms:
        return "bottom"
    return (hypothesis.functor, [hypothesis_term(attributes, term) for term in hypothesis.terms])


def conjunction_from(attributes: Sequence[Attribute], constraints: Sequence[Term]) -> Conjunction:
    pairs = zip(attributes, map(constraint_from, constraints), strict=True)
    return Conjunction(tuple((a, constraint) for a, constraint in pairs if constraint))


def hypothesis_from(attributes: Sequence[Attribute], term: Term) -> Hypothesis:
    match term:
        case ("all", constraints):
            return conjunction_from(attributes, constraints)
        case (functor, parts):
            terms = (conjunction_from(attributes, p[1]) for p in parts if p != "bottom")
            return next(c for c in Combination.__subclasses__() if c.functor == functor).of(terms)
    return NOTHING
