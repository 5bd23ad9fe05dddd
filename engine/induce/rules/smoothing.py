"""Noisy copies of the examples, on which a narrow rule cannot fit the luck of a few of them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.model.attributes import Column
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.rules.candidates import Candidates
from induce.rules.lists import Rules
from induce.rules.sampling import shuffled
from induce.rules.search import Search

_FEWEST_COPIES, _MOST_COPIES = 3, 6
_MOST_CELLS = 3_000_000  # in all the copies
_DISCOUNT = 0.9  # on the penalty, since a condition saves less by chance among the copies
_NEIGHBOURS = _MOST_COPIES - 1
_BLOCK = 1_000  # examples among which neighbours are sought
_SPREAD = 0.4  # the noise's standard deviation, as a share of the difference from a neighbour


def smoothed(search: Search, rules: Rules) -> Search | None:
    """Return a search on jittered copies, if the rules cut numbers and the copies have room."""
    pool = search.pool
    used = {pool.position[candidate] for rule in rules for candidate in rule.term}
    positions = [position for position in sorted(used) if pool.domains[position].thresholded]
    room = min(limits.RULES_SAMPLE, _MOST_CELLS // max(1, len(pool.domains)))
    copies = min(_MOST_COPIES, room // pool.size)
    if not positions or copies < _FEWEST_COPIES:
        return None
    noisy = Candidates(jittered(pool.problem, positions, copies), pool.negated, pool.budget)
    return Search(noisy, search.penalty * copies * _DISCOUNT, search.copies * copies)


def jittered(problem: Problem, positions: list[int], copies: int) -> Problem:
    """Repeat each example, with noise on the numbers at `positions` in all but the first copy.

    The noise follows the difference from a near example of the same class, so it is small where
    examples are dense, and absent from a number on which they agree.
    """
    problem = problem.take(shuffled(problem))
    points = np.column_stack([problem.examples.columns[p] for p in positions])
    near, chance = _neighbours(points, problem.labels), np.random.default_rng(0)
    rows = np.arange(len(points))
    others = np.column_stack([rows, near[:, : copies - 1]]).ravel()
    repeated = problem.take(rows.repeat(copies))
    columns = list(repeated.examples.columns)
    for p, column in zip(positions, points.T, strict=True):
        with np.errstate(over="ignore"):
            noise = np.nan_to_num(columns[p] - column[others]) * _SPREAD
            noise *= chance.normal(size=len(noise))
            moved = columns[p] + (noise.round() if problem.attributes[p].whole else noise)
        columns[p] = moved.clip(np.nanmin(column), np.nanmax(column))
    return replace(repeated, examples=Rows(tuple(columns)))


def _neighbours(points: NDArray[np.float64], labels: Column) -> Indices:
    """Return some of the nearest examples to each, in its class."""
    points = points / np.nanmax(abs(points), axis=0, initial=1e-300)  # so that squares are finite
    scaled = np.nan_to_num((points - np.nanmean(points, 0)) / (np.nanstd(points, 0) + 1e-300))
    near = np.empty((len(points), _NEIGHBOURS), np.intp)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        for block in np.array_split(rows, -(-len(rows) // _BLOCK)):
            some = scaled[block].astype(np.float32)
            distances = (some * some).sum(axis=1) - 2 * some @ some.T
            np.fill_diagonal(distances, np.inf)
            nearest = distances.argpartition(min(_NEIGHBOURS, len(block) - 1), axis=1)
            near[block] = block[nearest[:, np.arange(_NEIGHBOURS) % len(block)]]
    return near
