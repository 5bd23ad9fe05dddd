"""Moves each threshold to its best place, and writes it as a short number."""

import math

import numpy as np

from induce import bits
from induce.model.attributes import Column
from induce.rules.conditions import Cut, beside
from induce.rules.lists import Editor, Rules


def refined(editor: Editor, rules: Rules, cautious: bool = False) -> Rules:
    """Put each threshold near the middle of a gap between values where it makes fewest errors.

    Where the classes overlap, the very best gap is partly luck. A `cautious` threshold then goes
    to the middle of the stretch that is nearly as good.
    """
    pool, rules = editor.pool, list(rules)
    right, reaching = editor.right(rules), pool.everything
    for i, rule in enumerate(rules[:-1]):
        affected, term = editor.affected(rule.label, reaching, right[i + 1]), list(rule.term)
        for k, candidate in enumerate(term):
            if isinstance(cut := pool.tests[candidate], Cut):
                position, rest = pool.position[candidate], pool.covered((*term[:k], *term[k + 1 :]))
                column = pool.problem.examples.columns[position]
                good, bad = (column[bits.unpack(rows & rest, pool.size)] for rows in affected)
                attribute = pool.problem.attributes[position]
                low, high = _best_gap(cut, good, bad, column, cautious)
                at = attribute.cut_below(high) if low < high else None
                at = between(low, high, column, attribute.whole) if at is None else at
                pool.budget.spend(60_000 + 10 * pool.size)
                term[k] = pool.add(position, Cut(at, cut.above))
        rules[i] = editor.rule(tuple(term), rule.label)
        reaching ^= reaching & rules[i].rows
    return rules


def _best_gap(
    cut: Cut, good: Column, bad: Column, column: Column, cautious: bool
) -> tuple[float, float]:
    """Return the two values between which a cut admits most of `good` less `bad`."""
    good, bad = np.sort(good[~np.isnan(good)]), np.sort(bad[~np.isnan(bad)])
    values = np.sort(np.concatenate([good, bad]))
    steps = (values[:-1] < values[1:]).nonzero()[0]
    if len(steps):
        lows = values[steps]
        saved = good.searchsorted(lows, "right") - bad.searchsorted(lows, "right")
        saved = len(good) - len(bad) - saved if cut.above else saved
        if saved.max() >= beside(good, *cut).sum() - beside(bad, *cut).sum():
            weights = (saved == saved.max()).astype(float)
            if cautious and (errors := len(good) - saved.max()):
                weights = np.exp((saved - saved.max()) / (0.2 * math.sqrt(errors)))
            mass = (weights * (values[steps + 1] / 2 - lows / 2 + 1e-300)).cumsum()
            step = steps[mass.searchsorted(mass[-1] / 2)]
            return values.item(step), values.item(step + 1)
    # The cut serves only to tell known values from unknown ones, so it stays in its gap.
    higher = column[column > cut.at]
    return float(column[column <= cut.at].max()), float(higher.min() if len(higher) else cut.at)


def between(low: float, high: float, column: Column, whole: bool) -> float:
    """Return a short number near the middle of a gap, at least `low` and less than `high`.

    Unless it has to be `whole`, it is none of the numbers in `column`, if there is room.
    """
    middle, reach = low / 2 + high / 2 - whole / 2, high / 4 - low / 4
    if reach > 0:
        coarsest = max(-308, -math.floor(math.log10(reach)) - 2)
        for digits in range(coarsest, coarsest + 8):
            try:
                number = round(middle, min(digits, 0) if whole else digits) + 0.0
            except OverflowError:
                continue
            near = abs(number - middle) <= reach and low <= number < high
            if near and (whole or number not in column):
                return number
    return low
