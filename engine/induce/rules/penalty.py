"""The penalty that `rules` uses when it is given none. The constants are empirical."""

import math

from induce.rules.lists import Rules, length
from induce.rules.search import Search

_SHORT = 5  # conditions in a list that calls for no more detail
_SMALL = 200  # observations that support no more
_LARGE, _LONG = 2_000, 50  # observations and conditions: short of both, a list stays an outline
_LEAST = 1.3  # errors, so that no condition is there for one example
_STEP = 0.75  # of one penalty to that before it, unless that takes too many steps
_MOST_STEPS = 4


def chance_saving(search: Search, errors: float) -> float:
    """Estimate how many errors the luckiest candidate would save by chance.

    That grows with the number of candidates and with the errors that there are to save, and shrinks
    as those spread over more classes.
    """
    counts = sorted(rows.bit_count() / search.copies for rows in search.classes if rows)
    size = sum(counts)
    classes = math.exp(-sum(n / size * math.log(n / size) for n in counts))
    noise = errors / search.copies + 1 + min(100, (size - counts[-1]) / 200)
    luck = 0.19 * math.log(search.pool.offered / 2.7 + 3)
    return search.copies * _rounded(luck * noise**0.38 * (2 / max(2, classes)) ** 0.4)


def lower_penalties(search: Search, rules: Rules) -> list[float]:
    """Return the falling penalties under which a long list should be improved, if any.

    `chance_saving` takes all errors for noise. When many conditions pay even so, the classes have
    intricate borders: the errors are then mostly detail that is not yet described, and each new
    condition meets few of them. Small steps let the broad rules settle before the narrow ones come.
    """
    size = search.pool.size / search.copies
    if size < _LARGE and length(rules) < _LONG:
        return []
    share = max(
        _SHORT / max(1, length(rules)),
        math.sqrt(_SMALL / size),
        _LEAST * search.copies / search.penalty,
    )
    steps = min(_MOST_STEPS, math.floor(math.log(share, _STEP)))
    return [_rounded(search.penalty * share ** (step / steps)) for step in range(1, steps + 1)]


def _rounded(penalty: float) -> float:
    return float(f"{penalty:.2g}")
