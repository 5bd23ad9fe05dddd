"""Rules for a rare class, where no rule would lower the number of errors."""

import math
from collections.abc import Callable

import numpy as np

from induce.rules.result import RuleList
from induce.rules.weights import Weights, class_totals, observations

RARE = 0.15  # a share of the examples that all the classes but the commonest stay below
_CHANCE = 0.05  # that some conjunction of a rule's length stands out so far among random labels


def for_rare_class(
    plain: RuleList, candidates: int, fit: Callable[[Weights], RuleList]
) -> RuleList:
    """Weigh the rare classes just enough to get rules that are not chance, or else return `plain`.

    `plain` has no rules, and `fit` learns a list with some weights for the classes.
    """
    totals = class_totals(plain.problem)
    rare = totals.sum() - totals[plain.default]
    if not 0 < rare < RARE * totals.sum():
        return plain
    others = np.arange(len(totals)) != plain.default

    def weighed(weight: float) -> RuleList:
        return _significant(fit(np.where(others, weight, 1.0)), plain.default, candidates)

    even = round(totals[plain.default] / rare)
    if not (balanced := weighed(even)).rules:
        return plain
    lighter = (weighed(2**power) for power in range(1, math.ceil(math.log2(even))))
    return next((found for found in lighter if found.rules), balanced)


def _significant(found: RuleList, usual: int, candidates: int) -> RuleList:
    """Keep the rules for a rare class that pass a G-test, with Bonferroni's correction."""
    problem, kept = found.problem, []
    left = observations(problem).copy()  # of the examples that no earlier rule has taken
    for rule, label in zip(found.rules, found.positions.tolist(), strict=False):
        alone = RuleList(problem, [(rule.conjunction, label)], usual)
        inside = left * (alone.predict(problem) == label)
        own, all_own = (rows @ (problem.labels == label) for rows in (inside, left))
        size, total = inside.sum(), left.sum()
        evidence = _entropy(all_own, total) - _entropy(own, size)
        evidence -= _entropy(all_own - own, total - size)
        needed = alone.conditions * math.log(candidates) - math.log(_CHANCE)
        if label != usual and own * total > all_own * size and evidence > needed:
            kept.append((rule.conjunction, label))
            left -= inside
    return RuleList(problem, kept, usual, found.penalty, (), found.class_weights, rare=True)


def _entropy(some: float, total: float) -> float:
    """Return the nats that it takes to say which `some` of `total` examples have a class."""
    return -sum(part * math.log(part / total) for part in (some, total - some) if part > 0)
