"""Find-S, as in Mitchell (1997), table 2.3."""

from collections.abc import Iterable, Iterator

from induce.logic.terms import Term
from induce.model.problem import Problem
from induce.version_space.operators import Example, Operators


def find_s(examples: Iterable[Example], H: Operators) -> Term:
    """Return the most specific hypothesis that covers every positive example.

    If it covers a negative, no conjunction fits. Each step needs one minimal generalisation.
    """
    [h] = H.initial("specific")
    for d in examples:
        if d.is_positive and not H.consistent([h], d):
            [h] = H.minimal_generalizations(h, d)
    return h


def spanning_examples(problem: Problem) -> Iterator[Example]:
    """Yield a few instances that a conjunction covers just if it covers all the positives.

    For a number, one has the least value and one the greatest. There are none if some attribute
    has no known value, since no one conjunction is then the most specific.
    """
    columns = []
    for attribute, column in zip(problem.attributes, problem.examples.columns, strict=True):
        cells = attribute.spanning(column[problem.positive])
        listed = attribute.groups or problem.language.sets
        columns.append(cells if listed else cells[:1] + cells[-1:])
    for row in range(max(map(len, columns)) if all(columns) else 0):
        yield Example([[cells[row % len(cells)] for cells in columns]], True)
