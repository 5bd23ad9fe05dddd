"""Moves each threshold to its best place, and writes it as a short number."""

import math

import numpy as np

from induce import bits
from induce.model.attributes import Column
from induce.rules.candidates import Cut
from induce.rules.search import Draft, Search


def refined(search: Search, draft: Draft) -> Draft:
    """Put each threshold in the middle of the gap where it makes the fewest errors."""
    pool, draft = search.pool, list(draft)
    right, reaching = search.right(draft), pool.everything
    for i, entry in enumerate(draft[:-1]):
        wanted, unwanted = search.stakes(entry.label, reaching, right[i + 1])
        term = list(entry.term)
        for k, candidate in enumerate(term):
            if isinstance(cut := pool.tests[candidate], Cut):
                position, rest = pool.position[candidate], pool.covered((*term[:k], *term[k + 1 :]))
                column = pool.problem.examples.columns[position]
                good, bad = (
                    column[bits.unpack(rows & rest, pool.size)] for rows in (wanted, unwanted)
                )
                if gap := _best_gap(cut, good, bad):
                    whole = pool.problem.attributes[position].kind == "integer"
                    term[k] = pool.add(position, Cut(between(*gap, column, whole), cut.above))
        draft[i] = search.entry(tuple(term), entry.label)
        reaching ^= reaching & draft[i].rows
    return draft


def _best_gap(cut: Cut, good: Column, bad: Column) -> tuple[float, float] | None:
    good, bad = np.sort(good), np.sort(bad)
    values = np.sort(np.concatenate([good, bad]))
    steps = (values[:-1] < values[1:]).nonzero()[0]
    if not len(steps):
        return None
    lows = values[steps]
    below = good.searchsorted(lows, "right") - bad.searchsorted(lows, "right")
    saved = -below if cut.above else below
    ties = steps[saved == saved.max()]
    step = ties[len(ties) // 2]
    return float(values[step]), float(values[step + 1])


def between(low: float, high: float, column: Column, whole: bool) -> float:
    """Return a short number near the middle of a gap, at least `low` and less than `high`."""
    middle, reach = low / 2 + high / 2 - whole / 2, high / 4 - low / 4
    if reach > 0:
        coarsest = -math.floor(math.log10(reach)) - 2
        for digits in range(coarsest, coarsest + 5):
            number = round(middle, min(digits, 0) if whole else digits) + 0.0
            if (
                abs(number - middle) <= reach
                and low <= number < high
                and (whole or not (column == number).any())
            ):
                return number
    return low
