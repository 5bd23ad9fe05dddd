"""Grows conjunctions that take in some rows and keep out others.

Many grow side by side, since an array operation costs little more for many than for one.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.rules.candidates import Candidates, Term

# What a term is worth, from its wanted rows, its unwanted rows and its length: numbers or arrays.
Worth = Callable[[Any, Any, Any], Any]

_TINY = 1e-6
_BATCH = 2**16  # goals times the numbers held for each
_STAYING = 0.3  # the share of a term's unwanted rows that one more condition is taken to leave
_SLOW = 0.9  # a condition that leaves more than this share is hardly a step forward
_PATIENCE = 2  # such conditions in a row, none of which gives a better term


class Goal(NamedTuple):
    """A search, from each of `starts`, for a term worth more than `floor` on `most` attributes."""

    wanted: int
    unwanted: int
    most: int | None
    floor: float
    starts: Sequence[Term] = ((),)


class _Shoot(NamedTuple):
    goal: int
    term: Term
    length: int
    wanted: int
    unwanted: int
    good: int
    bad: int


def grow(pool: Candidates, goals: Sequence[Goal], worth: Worth) -> list[Term | None]:
    """Return the best term found for each goal, or None if none is above its floor.

    Each step tries every candidate as the last condition, and goes on with the one that has the
    greatest information gain (Quinlan's FOIL, 1990).
    """
    if len(goals) > 1 and len(goals) * (pool.size // 64 + pool.offered) > _BATCH:
        half = len(goals) // 2
        return grow(pool, goals[:half], worth) + grow(pool, goals[half:], worth)
    best: list[Term | None] = [None] * len(goals)
    floors = [max(goal.floor, _TINY) for goal in goals]

    def shoot(number: int, term: Term) -> _Shoot:
        rows = pool.covered(term)
        wanted, unwanted = goals[number].wanted & rows, goals[number].unwanted & rows
        counts = wanted.bit_count(), unwanted.bit_count()
        return _Shoot(number, term, pool.length(term), wanted, unwanted, *counts)

    stalled = [0] * len(goals)
    shoots = [shoot(number, term) for number, goal in enumerate(goals) for term in goal.starts]
    while pool.offered and (
        shoots := [s for s in shoots if s.bad and worth(s.good, 0, s.length + 1) > floors[s.goal]]
    ):
        counts = pool.counts([s.wanted for s in shoots] + [s.unwanted for s in shoots])
        good, bad = counts[: len(shoots)], counts[len(shoots) :]
        for i, s in enumerate(shoots):
            if (most := goals[s.goal].most) is not None:
                good[i] *= pool.within(s.term, most)
        lengths = np.array([[s.length] for s in shoots], np.float32) + pool.costs
        for s, (pick, value) in zip(shoots, _greatest(worth(good, bad, lengths)), strict=True):
            if value > floors[s.goal]:
                floors[s.goal], best[s.goal] = value, (*s.term, pick)
                stalled[s.goal] = 0

        # A condition is no way forward if it leaves too few rows to pay for one more.
        limits = np.array(
            [
                (s.good / (s.good + s.bad), _needed(worth, s.length + 2, floors[s.goal]))
                for s in shoots
            ],
            np.float32,
        )
        gains = good * np.log((good + _TINY) / limits[:, :1] / (good + bad + 1e-3))
        gains *= (good > limits[:, 1:]) & (bad > 0)
        following: dict[int, tuple[float, _Shoot, bool]] = {}
        for s, (pick, gain) in zip(shoots, _greatest(gains), strict=True):
            if gain > 0 and (child := shoot(s.goal, (*s.term, pick))).bad < s.bad:
                promise = worth(child.good, child.bad * _STAYING, child.length + 1)
                if s.goal not in following or promise > following[s.goal][0]:
                    following[s.goal] = promise, child, child.bad > _SLOW * s.bad
        for number, (_, _, slow) in following.items():
            stalled[number] = stalled[number] + 1 if slow else 0
        shoots = [child for _, child, _ in following.values() if stalled[child.goal] <= _PATIENCE]
    return best


def _needed(worth: Worth, length: int, floor: float) -> float:
    """Return the wanted rows at which a faultless term is worth `floor`: worth is linear."""
    none = worth(0, 0, length)
    return float((floor - none) / (worth(1, 0, length) - none))


def _greatest(table: Any) -> list[tuple[int, float]]:
    """Return the place and the value of the greatest number in each row."""
    places = table.argmax(axis=1)
    return [(place, table.item(row, place)) for row, place in enumerate(places.tolist())]
