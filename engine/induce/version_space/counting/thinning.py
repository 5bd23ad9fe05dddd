"""The random choices of a thinned decision diagram. Each comes with what keeps counts unbiased."""

import numpy as np
from numpy.typing import NDArray

from induce.bits import Flags
from induce.domains.base import Floats
from induce.model.rows import Indices

REPLICATES = 16
OPTIONS = 64  # that a state tries, of a layer with more than four times as many
_EDGES = 4  # of each state, that a query follows


def option_chances(weights: Floats, monotone: bool) -> Floats:
    """Return the chance that a state tries each option: half by weight, and half evenly.

    Unless the space is `monotone`, a few light options may lead to most members, so all are tried.
    """
    if len(weights) <= 4 * OPTIONS or not monotone:
        return np.ones(len(weights))
    chances: Floats = np.minimum(1, (weights / weights.sum() + 1 / len(weights)) * OPTIONS / 2)
    return chances


def tried_options(chances: Floats, states: int, random: "np.random.Generator") -> Flags:
    """Flag, for each option, the states that try it."""
    passed = np.append(0, chances.cumsum())[:, None] + random.random(states)
    return np.asarray((np.diff(np.floor(passed), axis=0) > 0) | (chances == 1)[:, None])


def followed_edges(mass: Floats, random: "np.random.Generator") -> tuple[Indices, Floats]:
    """Draw a few options for each state, by the `mass` that they lead to, with their factors."""
    if len(mass) <= _EDGES:
        return np.indices(mass.shape)[0], np.ones(mass.shape)
    passed = mass.cumsum(axis=0)
    step = passed[-1] / _EDGES
    places = (np.arange(_EDGES)[:, None] + random.random(len(step))) * step
    option = (passed[:-1, None] <= places).sum(axis=0)
    drawn = np.take_along_axis(mass, option, axis=0)
    return option, np.divide(step, drawn, out=np.zeros(drawn.shape), where=drawn > 0)


def balanced(reach: Floats, strata: Indices) -> Floats:
    """Return shares that are half by `reach` alone, and half equal among strata of states.

    A light state with few errors or few negatives left may still lead to most of the members.
    """
    totals = np.bincount(strata, reach)
    within = reach / np.where(totals > 0, totals, 1)[strata]
    shares: Floats = reach / (reach.sum() or 1) + within / (within.sum() or 1)
    return shares


def kept_states(
    reach: Floats, replicate: NDArray[np.uint8], width: int, random: "np.random.Generator"
) -> tuple[Indices, Floats]:
    """Choose about `width` states of each replicate, by weight, with 1 over their chances."""
    order = np.argsort(replicate, kind="stable")
    order = order[reach[order] > 0]
    reach, replicate = reach[order], replicate[order]
    chance = np.zeros(len(reach))
    for _ in range(3):  # heavy states are kept for sure, and the others share the places left
        sure = chance >= 1
        places = width - np.bincount(replicate, sure, REPLICATES)
        rest = np.bincount(replicate, reach * ~sure, REPLICATES)
        scale = np.maximum(1, places) / np.maximum(rest, 1e-300)
        chance = np.where(sure, 1, np.minimum(1, reach * scale[replicate]))
    chance[(np.bincount(replicate, minlength=REPLICATES) <= width)[replicate]] = 1
    # Systematic sampling, from a start of its own in each replicate.
    passed = chance.cumsum() + random.random(REPLICATES)[replicate]
    kept = (chance == 1) | (np.floor(passed) > np.floor(passed - chance))
    return order[kept], 1 / chance[kept]
