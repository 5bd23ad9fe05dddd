"""What the runs rule out: the greatest number of settings whose every combination is known."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.diagnosis.combinations import Combinations, count
from induce.diagnosis.possible import Possible
from induce.diagnosis.settings import Conditions
from induce.diagnosis.table import RunTable

COUNTED = 200  # untried combinations, past which it only says that there are more


class Reached(NamedTuple):
    """`untried` has combinations of one more setting. It is empty if there are too many to hold."""

    strength: int
    untried: list[Conditions]


def reached(
    table: RunTable, possible: Possible, outside: Sequence[Conditions], wanted: int
) -> Reached:
    """Return the greatest strength, up to `wanted`, at which every combination has been in a pass
    or is in no possible run outside some terms."""
    settings = table.settings
    levels = {s: np.arange(s.size) for s in settings.varying if s.attribute.given}
    if not levels:
        known = table.passed or not possible.exists((), outside)
        return Reached(wanted, []) if known else Reached(0, [()])
    for strength in range(1, min(wanted, len(levels)) + 1):
        if count([setting.size for setting in levels], strength) > limits.COMBINATIONS:
            return Reached(strength - 1, [])
        combinations = Combinations(settings, levels, strength)
        combinations.close_runs(table, table.passed)
        combinations.restrict(possible, outside)
        if untried := [*islice(combinations.untried(possible, outside), COUNTED + 1)]:
            return Reached(strength - 1, untried)
    return Reached(wanted, [])
