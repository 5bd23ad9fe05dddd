"""The instances that several conjunctions leave out, as boxes."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.errors import LimitError
from induce.logic.coverage import MAY, admitted
from induce.model.attributes import Attribute
from induce.model.hypotheses import Constraint, Range


class Band(NamedTuple):
    """Cells that no constraint tells apart: a code, or the numbers `where` a sample lies."""

    sample: float
    where: Range | None = None
    inhabited: bool = True  # the attribute has a value here


Box = dict[int, list[Band]]
Way = list[tuple[int, Constraint]]  # columns, with constraints that must all hold


def uncovered(layout: Sequence[Attribute], ways: Sequence[Way]) -> list[Box] | None:
    """Return boxes that hold just what none of a formula's ways covers.

    Return None if each column has a value that no constraint on it admits: then the ways cover
    every completion of an instance only if one of them does.
    """
    used: dict[int, dict[Constraint, None]] = {}
    for way in ways:
        for column, constraint in way:
            used.setdefault(column, {})[constraint] = None
    bands = {column: _bands(layout[column], [*some]) for column, some in used.items()}
    admits: dict[tuple[int, Constraint], set[int]] = {}
    exhausted = False
    for column, some in used.items():
        samples = np.array([band.sample for band in bands[column]], layout[column].dtype)
        left = np.array([band.inhabited for band in bands[column]])
        for constraint in some:
            flags = admitted(layout[column], constraint, samples, MAY)
            admits[column, constraint] = {*np.flatnonzero(flags).tolist()}
            left &= ~flags
        exhausted |= not left.any()
    if not exhausted:
        return None

    terms: list[dict[int, set[int]]] = [{} for _ in ways]  # by column, the bands that a way admits
    for term, way in zip(terms, ways, strict=True):
        for column, constraint in way:
            own = admits[column, constraint]
            term[column] = term[column] & own if column in term else own
    boxes: list[Box] = []
    work: list[tuple[Box, Sequence[int]]] = [({}, range(len(terms)))]
    for _ in range(limits.EXPORT_TABLE):
        if not work:
            return boxes
        box, alive = work.pop()
        if not alive:
            boxes.append(box)
        elif unsettled := min((terms[t].keys() - box.keys() for t in alive), key=len):
            column = min(unsettled)
            free = [t for t in alive if column not in terms[t]]
            kept: list[list[int]] = [[] for _ in bands[column]]
            for t in alive:
                for band in terms[t].get(column, ()):
                    kept[band].append(t)
            for some_terms, side in _sides(bands[column], kept).items():
                work.append((box | {column: side}, [*free, *some_terms]))
    raise LimitError(
        "the terms overlap in too many ways to say in SQL what they cover when values are unknown",
        help="export to `prolog`",
    )


def _sides(bands: list[Band], kept: list[list[int]]) -> dict[tuple[int, ...], list[Band]]:
    """Group bands by the terms that admit them, and join intervals that touch."""
    sides: dict[tuple[int, ...], list[Band]] = {}
    for terms, pairs in groupby(zip(kept, bands, strict=True), key=lambda pair: pair[0]):
        run = [band for _, band in pairs]
        if (first := run[0].where) and (last := run[-1].where):
            span = Range(first.low, last.high, first.low_open, last.high_open)
            run = [Band(run[0].sample, span, any(band.inhabited for band in run))]
        sides.setdefault(tuple(terms), []).extend(run)
    return sides


def _bands(attribute: Attribute, constraints: list[Constraint]) -> list[Band]:
    spans = [c for c in constraints if isinstance(c, Range)]
    ends = {float(x) for span in spans for x in (span.low, span.high) if isinstance(x, int | float)}
    return [*_intervals(attribute, sorted(ends))] if ends else [*map(Band, attribute.cells)]


def _intervals(attribute: Attribute, ends: list[float]) -> Iterator[Band]:
    least = -math.inf if attribute.low is None else attribute.low
    most = math.inf if attribute.high is None else attribute.high

    def inhabited(first: float, last: float) -> bool:
        first, last = max(first, least), min(last, most)
        return bool((np.ceil(first) if attribute.whole else first) <= last)

    for low, high in pairwise([-math.inf, *ends, math.inf]):
        first, last = math.nextafter(low, math.inf), math.nextafter(high, -math.inf)
        if first <= last:
            low_end, high_end = (end if math.isfinite(end) else None for end in (low, high))
            yield Band(first, Range(low_end, high_end, True, True), inhabited(first, last))
        if math.isfinite(high):
            yield Band(high, Range(high, high), inhabited(high, high))
