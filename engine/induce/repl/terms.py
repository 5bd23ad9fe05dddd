"""Instances and hypotheses as users write them in Prolog. `docs/repl.md` lists the forms."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from induce.errors import InduceError, did_you_mean, one_of
from induce.logic import bridge
from induce.logic.terms import Encoded, Term
from induce.model.attributes import Attribute
from induce.model.hypotheses import (
    NOTHING,
    Conjunction,
    Constraint,
    Disjunction,
    Hypothesis,
    Is,
    Json,
    Not,
    Objects,
    OneOf,
    Opaque,
    Range,
)
from induce.model.instances import Instance, widened
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem

_COMPARISONS = (">=", ">", "=<", "<=", "<")


def shown(term: Term) -> str:
    return str(bridge.call("writing", "texts", [term])[0])


def instance_term(instance: Json) -> Term:
    """Write an instance that is given as JSON."""
    if isinstance(instance, list):
        return [*map(instance_term, instance)]
    return [("=", name, value) for name, value in instance.items()]


def instance_from(problem: Problem, term: Term) -> Instance:
    if isinstance(problem, RelationalProblem):
        return shown(term)
    if not problem.language.nested:
        return _object_from(problem, term)
    if not isinstance(term, list) or not all(isinstance(part, list) for part in term):
        raise InduceError(f"an instance is a list of {problem.language.count} objects, each a list")
    return [_object_from(problem, part) for part in term]


def knowing(problem: Problem, *terms: Term) -> Problem:
    """Return the problem with a place for each version or date that some terms name."""
    for term in terms if any(a.textual for a in problem.attributes) else ():
        if isinstance(term, tuple) and len(term) == 3 and term[0] in ("=", *_COMPARISONS):
            if isinstance(term[2], str) and (attribute := _attribute(problem, term[1])).textual:
                objects = [{attribute.name: term[2]}] * problem.language.count
                problem = widened(problem, problem.language.join(objects))
        elif isinstance(term, tuple | list):
            problem = knowing(problem, *term)
    return problem


def _object_from(problem: Problem, term: Term) -> dict[str, Any]:
    if term is None:
        raise InduceError("the instance has to be given, as a list of Attribute=Value")
    values: dict[str, Any] = {}
    for pair in term if isinstance(term, list) else [None]:
        if not (isinstance(pair, tuple) and pair[0] == "=" and len(pair) == 3):
            raise InduceError(f"an instance is a list of Attribute=Value, not `{shown(term)}`")
        attribute = _attribute(problem, pair[1])
        if attribute.name in values:
            raise InduceError(f"attribute `{attribute.name}` is given twice")
        values[attribute.name] = None if pair[2] is None else _value(attribute, pair[2])
    return values


def _attribute(problem: Problem, name: Term) -> Attribute:
    name = str(name) if isinstance(name, str | int) else shown(name)
    if name in problem.positions:
        return problem.attributes[problem.positions[name]]
    for attribute in problem.attributes:
        if attribute.name.casefold() == name.casefold():
            return attribute
    raise InduceError(
        f"`{name}` is not an attribute",
        note=f"expected {one_of(problem.positions)}",
        help="a name with a capital needs single quotes"
        if name.startswith("_")
        else did_you_mean(name, problem.positions),
    )


def _value(attribute: Attribute, term: Term) -> str | int | float:
    if isinstance(term, float) and (attribute.textual or not attribute.numeric):
        names = getattr(attribute, "known", attribute.values)
        meant = [v for v in names if v.rstrip("0") == repr(term).rstrip("0")]
        example = shown(("=", attribute.name, meant[0] if meant else repr(term)))
        raise InduceError(
            f"the values of `{attribute.name}` are atoms, and `{term}` is a number",
            help=f"write it in quotes, as in `{example}`",
        )
    if not isinstance(term, str | int | float):
        raise InduceError(
            f"`{shown(term)}` is not a value of attribute `{attribute.name}`",
            help="a value that is not a plain word needs single quotes",
        )
    return term


def hypothesis_term(hypothesis: Hypothesis) -> Term:
    match hypothesis:
        case Conjunction(conditions):
            return [term for condition in conditions for term in _condition_terms(*condition)]
        case Opaque(text, None):  # written by Prolog
            return Encoded(text)
        case Opaque(_, {"not": instances}):
            return ("all_but", instance_term(instances))
        case Opaque(_, instances):
            return ("only", instance_term(instances))
    terms = [*map(hypothesis_term, hypothesis.terms)]
    if isinstance(hypothesis, Objects):
        return (Objects.functor, terms)
    return ("or", terms) if terms else "nothing"


def _condition_terms(attribute: Attribute, constraint: Constraint) -> Iterator[Term]:
    written = attribute.json
    constraint = constraint.named(attribute) if isinstance(constraint, Range) else constraint
    match constraint:
        case Is(name):
            yield ("=", attribute.name, name)
        case OneOf(names):
            yield ("=", attribute.name, names[0] if len(names) == 1 else [*names])
        case Not(inner):
            yield from (("\\=", *term[1:]) for term in _condition_terms(attribute, inner))
        case Range(low, high) if low is not None and low == high:
            yield ("=", attribute.name, written(low))
        case Range(low, high, low_open, high_open):
            if low is not None:
                yield (">" if low_open else ">=", attribute.name, written(low))
            if high is not None:
                yield ("<" if high_open else "=<", attribute.name, written(high))


def hypothesis_from(problem: Problem, term: Term) -> Hypothesis:
    count = problem.language.count
    if term in ("nothing", ("or", [])):
        return NOTHING
    if problem.language.nested:
        match term:
            case (Objects.functor, list(parts)) if isinstance(term, tuple) and len(parts) == count:
                return Objects(tuple(_conjunction_from(problem, part) for part in parts))
        raise InduceError(f"a hypothesis is `nothing` or objects(List), with {count} conjunctions")
    match term:
        case ("or" | "only", parts) if isinstance(term, tuple):
            if not isinstance(parts, list):
                raise InduceError(f"expected a list, not `{shown(parts)}`")
            return Disjunction(tuple(_conjunction_from(problem, part) for part in parts))
    return _conjunction_from(problem, term)


def _conjunction_from(problem: Problem, term: Term) -> Conjunction:
    found: dict[Attribute, Constraint] = {}
    for test in term if isinstance(term, list) else [None]:
        if not (
            isinstance(test, tuple) and len(test) == 3 and test[0] in ("=", "\\=", *_COMPARISONS)
        ):
            raise InduceError(
                f"`{shown(term)}` is not a conjunction",
                note="expected a list such as `[sky=sunny, age>=18]`",
            )
        attribute = _attribute(problem, test[1])
        found[attribute] = _constraint(attribute, test[0], test[2], found.get(attribute))
    return Conjunction(tuple((a, found[a]) for a in problem.attributes if a in found))


def _constraint(attribute: Attribute, sign: str, term: Term, old: Constraint | None) -> Constraint:
    if sign in _COMPARISONS and attribute.ordered and isinstance(span := old or Range(), Range):
        lower, strict = sign[0] == ">", "=" not in sign
        if (span.low if lower else span.high) is None:
            if strict and not attribute.numeric:
                raise InduceError(f"the ends of `{attribute.name}` are written with `>=` and `<=`")
            end = _end(attribute, term)
            if lower:
                return replace(span, low=end, low_open=strict)
            return replace(span, high=end, high_open=strict)
    if old is not None:
        raise InduceError(f"attribute `{attribute.name}` has more than one constraint")
    if sign in _COMPARISONS:
        raise InduceError(f"the values of `{attribute.name}` have no order")
    if attribute.ordered and sign == "=" and not isinstance(term, list):
        return Range(point := _end(attribute, term), point)
    if attribute.numeric:
        raise InduceError(f"a constraint on `{attribute.name}` is one value or an interval")
    named: Is | OneOf
    if isinstance(term, list):
        named = OneOf(tuple(str(_end(attribute, value)) for value in term))
    else:
        group = isinstance(term, str) and term in dict(attribute.groups)
        named = Is(str(term if group else _end(attribute, term)))
    return named if sign == "=" else Not(named)


def _end(attribute: Attribute, term: Term) -> float | str:
    """Return a value that a constraint names."""
    cell = replace(attribute, open=False).encode(_value(attribute, term))
    if attribute.decode(cell) is None:
        raise InduceError(f"leave `{attribute.name}` out of a hypothesis that allows any value")
    return attribute.end(cell)
