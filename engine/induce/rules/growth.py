"""Beam search for conjunctions that take in some rows and keep out others.

Many searches advance side by side, since one array operation costs little more for many.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from induce.rules.candidates import Candidates, Term

# What a term is worth, from its wanted rows, its unwanted rows and its length: numbers or arrays.
Worth = Callable[[Any, Any, Any], Any]


class Goal(NamedTuple):
    """A search for a term worth more than `floor`, on at most `most` attributes."""

    wanted: int
    unwanted: int
    most: int | None
    floor: float
    starts: Sequence[Term] = ((),)


class _State(NamedTuple):
    goal: int
    term: Term
    length: int
    wanted: int
    unwanted: int


def grow(pool: Candidates, goals: Sequence[Goal], worth: Worth, width: int) -> list[Term | None]:
    """Return the best term found for each goal, or None if none is above its floor."""
    best: list[Term | None] = [None] * len(goals)
    floors = [goal.floor for goal in goals]
    states = []
    for number, goal in enumerate(goals):
        for term in goal.starts:
            rows, length = pool.covered(term), pool.length(term)
            if worth((goal.wanted & rows).bit_count(), 0, length + 1) > goal.floor:
                states.append(
                    _State(number, term, length, goal.wanted & rows, goal.unwanted & rows)
                )
    while states and len(pool.costs):
        sets = [state.wanted for state in states] + [state.unwanted for state in states]
        counts = pool.counts(sets)
        good, bad = counts[: len(states)], counts[len(states) :]
        for i, state in enumerate(states):
            if (most := goals[state.goal].most) is not None:
                used = {pool.position[candidate] for candidate in state.term}
                if len(used) >= most:
                    good[i, ~np.isin(pool.positions, list(used))] = 0
        index = np.arange(len(states))
        lengths = np.array([state.length for state in states], np.float32)[:, None] + pool.costs
        values = worth(good, bad, lengths)
        picks = values.argmax(axis=1)
        for state, pick, value, taken in zip(
            states,
            picks.tolist(),
            values[index, picks].tolist(),
            good[index, picks].tolist(),
            strict=True,
        ):
            if value > floors[state.goal] and taken:
                floors[state.goal], best[state.goal] = value, (*state.term, pick)

        # FOIL's information gain (Quinlan 1990) picks the terms to go on from.
        sizes = np.array([rows.bit_count() for rows in sets], np.float32).reshape(2, -1, 1)
        gains = good * np.log(
            (good + 1e-9) / (good + bad + 1e-9) * ((sizes[0] + sizes[1] + 1e-9) / (sizes[0] + 1e-9))
        )
        floor = np.array([floors[state.goal] for state in states], np.float32)[:, None]
        gains *= (worth(good, 0, lengths + 1) > floor) & (bad > 0) & (bad < sizes[1])
        children: dict[int, dict[tuple[int, int], tuple[float, _State]]] = {}
        for turn in range(min(width, 3)):
            if turn:
                gains[pool.positions == pool.positions[picks, None]] = 0
            picks = gains.argmax(axis=1)
            for state, pick, gain in zip(
                states, picks.tolist(), gains[index, picks].tolist(), strict=True
            ):
                if gain > 1e-3:
                    rows = pool.rows(pick)
                    wanted, unwanted = state.wanted & rows, state.unwanted & rows
                    length = state.length + pool.cost[pick]
                    child = _State(state.goal, (*state.term, pick), length, wanted, unwanted)
                    p, n = wanted.bit_count(), unwanted.bit_count()
                    promise = worth(p, n * 0.3, length + 1)
                    children.setdefault(state.goal, {}).setdefault(
                        (wanted, unwanted), (-promise, child)
                    )
        states = [
            child for found in children.values() for _, child in sorted(found.values())[:width]
        ]
    return best
