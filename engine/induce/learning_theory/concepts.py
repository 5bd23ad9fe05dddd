"""Small languages written out: each concept as the set of instances that it covers."""

from dataclasses import replace
from itertools import chain, combinations_with_replacement, product

import numpy as np

from induce import bits, limits
from induce.budget import Budget
from induce.errors import InduceError
from induce.learning_theory import counting
from induce.logic.conditions import derive, possible
from induce.logic.coverage import MUST, Coverage
from induce.logic.order import Order
from induce.model.languages import Conjunctive
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.version_space.list_then_eliminate import consistent
from induce.version_space.operators import subroutines


def all_instances(problem: Problem) -> Rows | None:
    """Return every instance that the background allows, unless there are too many."""
    count = counting.instances(problem)
    if count is None or count > limits.THEORY_INSTANCES:
        return None
    objects = product(*(a.cells or [a.low or 0] for a in problem.given))
    groups = combinations_with_replacement(objects, problem.language.count)
    rows = Rows.of(problem.given * problem.language.count, (sum(group, ()) for group in groups))
    return derive(problem, rows.take(possible(problem, rows)))


def concepts(problem: Problem, rows: Rows) -> tuple[set[int], bool]:
    """Return sets of `rows` that hypotheses cover, and whether the budget allowed for all."""
    language = problem.language
    if language.method == "subroutines":
        return _by_generalising(problem, rows)
    if language.optional_terms:
        problem = replace(problem, language=Conjunctive(language.sets, language.max))
    if (counting.Tally(problem).semantic().value or np.inf) > limits.THEORY_HYPOTHESES:
        return set(), False
    coverage = Coverage(problem, rows)
    try:
        terms = {coverage.covered(h, MUST) for h in consistent(Order(problem))}
    except InduceError:  # a real attribute cannot be listed, even with one value
        return set(), False
    found, newest, budget = set(terms), terms, Budget(limits.THEORY_UNIONS)
    for _ in range(language.terms - 1 if language.optional_terms else 0):
        budget.spend(len(newest) * len(terms) * (1 + len(rows) // 512))
        if budget.exhausted:
            return found, False
        newest = {union | term for union in newest for term in terms} - found
        found |= newest
    return found, True


def _by_generalising(problem: Problem, rows: Rows) -> tuple[set[int], bool]:
    """Every hypothesis is reached from the most specific ones, one instance after another."""
    language, found = subroutines(Order(problem)), set()
    instances = [rows.cells(row) for row in range(len(rows))]
    layer = language.initialize("specific")
    seen, budget = set(layer), Budget(limits.THEORY_MOVES)
    while layer:
        covers = np.array([language.match(layer, x, MUST) for x in instances]).T
        found |= {bits.pack(flags) for flags in covers}
        budget.spend(covers.size)
        if budget.exhausted:
            return found, False
        moved = (language.generalize_to(layer[h], instances[x]) for h, x in np.argwhere(~covers))
        layer = [h for h in dict.fromkeys(chain.from_iterable(moved)) if h not in seen]
        seen.update(layer)
        layer = layer[: limits.THEORY_MOVES // len(rows) + 1]  # enough to pass the limit
    return found, True
