"""Which single conditions are worth trying on an attribute, and how several become one."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce.bits import Flags
from induce.logic import bridge
from induce.logic.coverage import MUST, end_ruling, rulings
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Constraint, Is, Not, OneOf, Range
from induce.model.problem import Problem

CUTS = 16  # thresholds on a number to start with; those that a rule uses are then moved freely
MOST_CUTS = 256  # where each of many classes takes a narrow stretch
VALUES = 128  # of a nominal attribute: those that say most about the class
NEGATED = 32  # of those: the commonest
NEGATED_DOMAIN = 2048  # the most values among which `!=` is tried
SET_SIZE = 8


class Cut(NamedTuple):
    """One side of a threshold on a number: `> at`, or else `<= at`."""

    at: float
    above: bool


Test = Constraint | Cut


def beside(column: Column, at: Any, above: bool) -> Flags:
    """Flag the numbers that a `Cut` admits, by Prolog's ruling. `at` may be a column of numbers."""
    ruling = end_ruling("low" if above else "high", above)
    flags: Flags = ruling.admits(column, at)
    return flags | np.isnan(column) if ruling.must else flags


def tables(attribute: Attribute, constraints: Sequence[Constraint]) -> list[Flags]:
    """Flag the codes that each constraint admits, by Prolog's ruling."""
    return [ruling.table(attribute, MUST) for ruling in rulings(attribute, constraints)]


def thresholds(column: Column, labels: Column, focus: Flags | None) -> tuple[Column, bool]:
    """Return values to cut at, and whether some are left out. Half lie among the `focus` rows."""
    ordered = np.sort(column)
    steps = (ordered[:-1] < ordered[1:]).nonzero()[0]
    cuts = CUTS if len(steps) <= CUTS else _resolution(column, ordered, labels)
    if len(steps) <= cuts:
        return ordered[steps], False
    ranks = steps[0] + (np.arange(cuts) + 0.5) / cuts * (steps[-1] - steps[0])
    if focus is not None and len(near := np.sort(column[focus & ~np.isnan(column)])):
        among = ordered.searchsorted(near[np.linspace(0, len(near) - 1, cuts // 2).astype(int)])
        ranks = np.concatenate([ranks[1::2], among, among[:1] - 1])
    return ordered[steps[sorted(set(steps[:-1].searchsorted(ranks).tolist()))]], True


def _resolution(column: Column, ordered: Column, labels: Column) -> int:
    """Return enough cuts for one to fall within the middle half of a typical class."""
    counts = np.bincount(labels)
    counts = counts[counts > 0]
    if len(counts) <= CUTS // 2:
        return CUTS
    by_class, starts = column[np.lexsort((column, labels))], counts.cumsum() - counts
    low = ordered.searchsorted(by_class[starts + counts // 4])
    high = ordered.searchsorted(by_class[starts + 3 * counts // 4], "right")
    return int(np.clip(len(column) / np.median(high - low), CUTS, MOST_CUTS))


def groups(attribute: Attribute) -> list[Is]:
    """Ask Prolog for the groups of a taxonomy that are concepts of their own."""
    if not attribute.groups:
        return []
    terms = bridge.call("constraints", "constraints_each", [attribute.domain_term()])[0]
    return [Is(term[1]) for term in terms if term[0] == "group"]


def on_words(problem: Problem, position: int, negated: Collection[str]) -> Iterator[Constraint]:
    """Yield the constraints to try on an attribute that is not numeric, the plainest first."""
    attribute = problem.attributes[position]
    negation = attribute.kind in negated
    if not attribute.given:
        yield Is("true")
        if negation:
            yield Not(Is("true"))
    elif attribute.kind == "ordered":
        yield from (Range(value, value) for value in attribute.values)
        yield from (Range(high=value) for value in attribute.values[:-1])
        yield from (Range(low=value) for value in attribute.values[1:])
    else:
        names = _telling(problem, position)
        grouped = groups(attribute)
        yield from [*map(Is, names), *grouped]
        if negation and attribute.cardinality <= NEGATED_DOMAIN and len(names) > 2:
            counts = _class_counts(problem, position).sum(axis=1).tolist()
            common = sorted(names, key=lambda name: -counts[attribute.codes[name]])[:NEGATED]
            yield from map(Not, [*map(Is, sorted(common)), *grouped])
        if problem.language.sets:
            yield from _sets(problem, position, names)


def _class_counts(problem: Problem, position: int) -> NDArray[np.intp]:
    """Count the examples of each class that have each value."""
    classes, codes = len(problem.classes), problem.attributes[position].cardinality
    cells = (problem.examples.columns[position].astype(np.intp) + 1) * classes + problem.labels
    return np.bincount(cells, minlength=(codes + 1) * classes).reshape(-1, classes)[1:]


def _telling(problem: Problem, position: int) -> list[str]:
    """Return the values in order of spelling; of very many, those furthest from chance."""
    attribute = problem.attributes[position]
    if len(attribute.values) <= VALUES:
        return sorted(attribute.values)
    column, classes = problem.examples.columns[position].astype(np.intp) + 1, len(problem.classes)
    pairs, counts = np.unique(column * classes + problem.labels, return_counts=True)
    codes, labels = np.divmod(pairs, classes)
    expected = np.bincount(column)[codes] * np.bincount(problem.labels)[labels] / len(column)
    surprise = np.zeros(attribute.cardinality + 1)
    np.maximum.at(surprise, codes, (counts - expected) / np.sqrt(expected + 1))
    ranked = sorted(zip((-surprise[1:]).tolist(), attribute.values, strict=False))
    return sorted(name for _, name in ranked[:VALUES])


def _sets(problem: Problem, position: int, names: list[str]) -> Iterator[OneOf]:
    """Yield the sets of the values in which some class has its greatest shares."""
    codes = problem.attributes[position].codes
    counts = _class_counts(problem, position)[[codes[name] for name in names]]
    found = set()
    for shares in (counts / (counts.sum(axis=1, keepdims=True) + 1)).T:
        ranked = [names[i] for i in np.argsort(-shares, kind="stable")]
        found |= {tuple(sorted(ranked[:n])) for n in range(2, min(SET_SIZE + 1, len(names)))}
    for chosen in sorted(found, key=lambda chosen: (len(chosen), chosen)):
        yield OneOf(tuple(sorted(chosen, key=codes.__getitem__)))


def merged(attribute: Attribute, tests: Sequence[Test]) -> Constraint:
    """Return the one constraint that admits just what all of `tests` admit."""
    if cuts := [test for test in tests if isinstance(test, Cut)]:
        low = max((at for at, above in cuts if above), default=None)
        high = min((at for at, above in cuts if not above), default=None)
        if attribute.kind == "integer" and low is not None:
            return Range(low + 1, high)
        return Range(low, high, low_open=low is not None)
    constraints = [test for test in tests if not isinstance(test, Cut)]
    each = tables(attribute, constraints)
    shared = np.logical_and.reduce(each)
    for constraint, table in zip(constraints, each, strict=True):
        if np.array_equal(table, shared):
            return constraint
    flags = list(zip(attribute.values, shared.tolist(), strict=False))
    inside = tuple(name for name, flag in flags if flag)
    if attribute.kind == "ordered":
        return Range(inside[0], inside[-1])
    unseen = attribute.open and shared[-2]
    if not unseen and len(inside) == 1:
        return Is(inside[0])
    if not unseen and any(isinstance(constraint, OneOf) for constraint in constraints):
        return OneOf(inside)
    return Not(OneOf(tuple(name for name, flag in flags if not flag)))
