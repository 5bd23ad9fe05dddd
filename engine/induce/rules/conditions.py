"""Which thresholds are worth trying on a number, and how several become one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.bits import Flags
from induce.domains.base import Domain
from induce.logic.coverage import MUST, admitted_codes, end_test
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Constraint, Range

CUTS = 16  # thresholds on a number to start with; those that a rule uses are then moved freely
MOST_CUTS = 256  # where each of many classes takes a narrow stretch


class Cut(NamedTuple):
    """One side of a threshold on a number: `> at`, or else `<= at`."""

    at: float
    above: bool

    def interval(self, dense: bool) -> Range:
        if not self.above:
            return Range(high=self.at)
        return Range(self.at, low_open=True) if dense else Range(self.at + 1)


RuleTest = Constraint | Cut


def beside(column: Column, at: Any, above: bool) -> Flags:
    """Flag the numbers that a `Cut` admits, as Prolog decides. `at` may be a column of numbers."""
    test = end_test("low" if above else "high", above)
    flags: Flags = test.admits(column, at)
    return flags | np.isnan(column) if test.must else flags


def tables(attribute: Attribute, constraints: Sequence[Constraint]) -> list[Flags]:
    """Flag the codes that each constraint admits, as Prolog decides."""
    return [each.table(attribute, MUST) for each in admitted_codes(attribute, constraints)]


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


def merged(domain: Domain, tests: Sequence[RuleTest]) -> Constraint:
    """Return the one constraint that admits just what all of `tests` admit."""
    dense = domain.attribute.dense
    return domain.meet([test.interval(dense) if isinstance(test, Cut) else test for test in tests])
