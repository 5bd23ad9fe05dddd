"""Whether some instances are shattered: whether a hypothesis fits every way of labelling them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.bits import Flags
from induce.errors import InduceError, LimitError
from induce.model.instances import identities, instance_text
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.progress import progress
from induce.version_space.default import open_space


class Shattering(NamedTuple):
    """Points count from 1. No hypothesis covers the `positive` ones and none of the `negative`."""

    shattered: bool
    points: int
    positive: list[int]
    negative: list[int]


def shattering(problem: Problem, rows: Rows, most: int | None) -> Shattering:
    """Ask the version space about labellings of `rows`. No more than `most` can be shattered."""
    kinds = identities(problem, rows)
    for row in np.flatnonzero(kinds < 0)[:1]:
        raise InduceError(
            f"point {row + 1} has an unknown value: {instance_text(problem, rows, int(row))}",
            help="only whole instances can be shattered",
        )
    distinct = np.sort(np.unique(kinds, return_index=True)[1])
    chosen = distinct[: None if most is None else most + 1]
    examples = replace(problem, examples=rows.take(chosen), lines=None)
    with progress("labellings") as advance:
        for tried, labels in enumerate(_labellings(problem, len(chosen))):
            if tried >= max(limits.LABELLINGS, len(chosen)):
                raise LimitError(
                    f"the first {tried:,} labellings of these {len(chosen):,} points all fit,"
                    " and that is the limit",
                    help="give fewer points",
                )
            if not open_space(replace(examples, labels=labels.astype(np.int8))).consistent():
                numbers = chosen + 1
                inside, outside = numbers[labels].tolist(), numbers[~labels].tolist()
                return Shattering(False, len(distinct), inside, outside)
            advance(1)
    return Shattering(True, len(distinct), [], [])


def _labellings(problem: Problem, count: int) -> Iterator[Flags]:
    """Yield labellings that all fit only if every one does."""
    language = problem.language
    if language.method == "instances" or not count:
        return
    if language.single and language.max is None:
        # The intersections of the conjunctions that leave out one point each give the rest.
        yield from (np.arange(count) != point for point in range(count))
        return
    # An odd multiplier visits every labelling once, and meets the irregular, hard ones early.
    stride = int.from_bytes(np.random.default_rng(0).bytes(count // 8 + 1), "little") | 1
    for number in range(1, 2**count + 1):
        yield bits.unpack(number * stride % 2**count, count)
