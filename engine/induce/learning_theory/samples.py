"""How many random examples make a hypothesis probably approximately correct (PAC).

Each bound is for an error of at most `epsilon`, with a probability of at least 1 - `delta`.
"""

import math
from typing import NamedTuple


class SampleSize(NamedTuple):
    bound: str
    examples: int


def finite(log2_hypotheses: float, epsilon: float, delta: float) -> float:
    """For any hypothesis that fits, out of finitely many: Mitchell (1997), section 7.3."""
    return (log2_hypotheses * math.log(2) - math.log(delta)) / epsilon


def rectangle(dimensions: int, epsilon: float, delta: float) -> float:
    """For the tightest box around the positives: an example must fall in a strip at each side."""
    return 2 * dimensions / epsilon * (math.log(2 * dimensions) - math.log(delta))


def vapnik_chervonenkis(dimension: float, epsilon: float, delta: float) -> float:
    """For any hypothesis that fits: Blumer, Ehrenfeucht, Haussler and Warmuth (1989)."""
    return (4 * (1 - math.log2(delta)) + 8 * dimension * math.log2(13 / epsilon)) / epsilon
