"""Grows conjunctions that take in some rows and keep out others.

Many grow side by side, since an array operation costs little more for many than for one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.rules.candidates import Candidates, CandidateSet

# The score of a term, from its wanted rows, its unwanted rows and its length: numbers or arrays.
Score = Callable[[Any, Any, Any], Any]

_TINY = 1e-6
_BATCH = 2**16  # goals times the numbers held for each
_STAYING = 0.3  # the share of a term's unwanted rows that one more condition is taken to leave
_SLOW = 0.9  # a condition that leaves more than this share is hardly a step forward
_PATIENCE = 2  # such conditions in a row, none of which gives a better term


class Goal(NamedTuple):
    """A search, from each of `starts`, for a term on at most `most` attributes."""

    wanted: int
    unwanted: int
    most: int | None
    to_beat: float
    starts: Sequence[CandidateSet] = ((),)


class _PartialRule(NamedTuple):
    """A term that is still growing, with the rows that it covers and their numbers."""

    goal: int
    term: CandidateSet
    length: int
    wanted: int
    unwanted: int
    good: int
    bad: int


def grow(pool: Candidates, goals: Sequence[Goal], score: Score) -> list[CandidateSet | None]:
    """Return the best term found for each goal, or None if none scores more than `to_beat`.

    Each step tries every candidate as the last condition, and goes on with the one that has the
    greatest information gain (Quinlan's FOIL, 1990).
    """
    if len(goals) > 1 and len(goals) * (pool.size // 64 + pool.offered) > _BATCH:
        half = len(goals) // 2
        return grow(pool, goals[:half], score) + grow(pool, goals[half:], score)
    best: list[CandidateSet | None] = [None] * len(goals)
    to_beat = [max(goal.to_beat, _TINY) for goal in goals]

    def partial_rule(number: int, term: CandidateSet) -> _PartialRule:
        rows = pool.covered(term)
        wanted, unwanted = goals[number].wanted & rows, goals[number].unwanted & rows
        counts = wanted.bit_count(), unwanted.bit_count()
        return _PartialRule(number, term, pool.length(term), wanted, unwanted, *counts)

    stalled = [0] * len(goals)
    growing = [
        partial_rule(number, term) for number, goal in enumerate(goals) for term in goal.starts
    ]
    while pool.offered and (
        growing := [
            p for p in growing if p.bad and score(p.good, 0, p.length + 1) > to_beat[p.goal]
        ]
    ):
        counts = pool.counts([p.wanted for p in growing] + [p.unwanted for p in growing])
        good, bad = counts[: len(growing)], counts[len(growing) :]
        for i, p in enumerate(growing):
            if (most := goals[p.goal].most) is not None:
                good[i] *= pool.within(p.term, most)
        lengths = np.array([[p.length] for p in growing], np.float32) + pool.costs
        for p, (pick, value) in zip(growing, _greatest(score(good, bad, lengths)), strict=True):
            if value > to_beat[p.goal]:
                to_beat[p.goal], best[p.goal] = value, (*p.term, pick)
                stalled[p.goal] = 0

        # A condition is no way forward if it leaves too few rows to pay for one more.
        limits = np.array(
            [
                (p.good / (p.good + p.bad), _needed(score, p.length + 2, to_beat[p.goal]))
                for p in growing
            ],
            np.float32,
        )
        gains = good * np.log((good + _TINY) / limits[:, :1] / (good + bad + 1e-3))
        gains *= (good > limits[:, 1:]) & (bad > 0)
        following: dict[int, tuple[float, _PartialRule, bool]] = {}
        for p, (pick, gain) in zip(growing, _greatest(gains), strict=True):
            if gain > 0 and (child := partial_rule(p.goal, (*p.term, pick))).bad < p.bad:
                promise = score(child.good, child.bad * _STAYING, child.length + 1)
                if p.goal not in following or promise > following[p.goal][0]:
                    following[p.goal] = promise, child, child.bad > _SLOW * p.bad
        for number, (_, _, slow) in following.items():
            stalled[number] = stalled[number] + 1 if slow else 0
        growing = [child for _, child, _ in following.values() if stalled[child.goal] <= _PATIENCE]
    return best


def _needed(score: Score, length: int, to_beat: float) -> float:
    """Return the wanted rows at which a faultless term scores `to_beat`. Scores are linear."""
    none = score(0, 0, length)
    return float((to_beat - none) / (score(1, 0, length) - none))


def _greatest(table: Any) -> list[tuple[int, float]]:
    """Return the place and the value of the greatest number in each row."""
    places = table.argmax(axis=1)
    return [(place, table.item(row, place)) for row, place in enumerate(places.tolist())]
