"""A layered decision diagram, built with array code, that counts settings of dials.

Layer by layer, a state is the set of examples that the settings so far still cover. Settings
that reach the same state share their future, so they are counted together. A diagram that is
`width` wide keeps a random part of each layer, weighted so that its counts stay unbiased
(Fearnhead and Clifford 2003).
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits, limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.version_space.scales import Numbers

Words = NDArray[np.uint64]


class Layer(NamedTuple):
    """One dial: the examples that each option admits, and its weight."""

    admits: Flags  # options by examples
    weights: Sequence[float]
    attribute: int
    constrains: Flags  # for each option

    @property
    def touches(self) -> Flags:
        """Flag the examples that some option rejects."""
        return np.asarray(~self.admits.all(axis=0))


class Rules(NamedTuple):
    """Which settings count. Examples that are neither positive nor negative are only followed."""

    positive: Flags
    negative: Flags
    tolerate: int = 0
    max: int | None = None


class Diagram:
    """`edges[k][option]` gives each state of layer k its next state, or -1 for a dead end."""

    def __init__(
        self,
        layers: Sequence[Layer],
        rules: Rules,
        width: int | None = None,
        seed: int = 0,
        budget: int | None = None,
    ) -> None:
        self.layers, self.rules, self.size = layers, rules, 0
        self.edges: list[NDArray[np.int32]] = []
        self.boosts: list[Numbers | None] = []
        random = np.random.default_rng(seed) if width else None
        # What the dials from each layer on can still reject.
        ahead = [np.zeros(len(rules.positive), np.bool_)]
        for layer in reversed(layers):
            ahead.append(ahead[-1] | layer.touches)
        ahead.reverse()
        # A state is a column: words of examples, then errors so far, then attributes used.
        states = np.append(bits.words(np.ones_like(rules.positive)), np.zeros(2, np.uint64))[
            :, None
        ]
        states, alive = self._settled(states, ahead[0])
        states, self.rooted = states[:, alive], bool(alive.all())
        reach, work = np.ones(states.shape[1]), 0
        for depth, layer in enumerate(layers):
            step = states.size * len(layer.weights)
            work += step
            if not width and max(work, 8 * step) > (budget or limits.DIAGRAM_WORDS):
                raise LimitError("the version space is too large to count exactly")
            states, edges = self._advance(states, depth, ahead[depth + 1])
            boost = None
            if width and random:
                reach = _forward(reach, edges, _floats(layer.weights), states.shape[1])
                kept, boost = _thinned(reach, width, random)
                edges = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)[edges]
                states, reach = states[:, kept], reach[kept] * boost
                reach /= reach.sum() or 1
            self.edges.append(edges)
            self.boosts.append(boost)
            self.size += edges.size
        self.ends: Words = states[:-2]

    def count(self) -> int:
        """Return the exact weight of the settings that count, for whole weights."""
        bound = math.prod(sum(layer.weights) for layer in self.layers)
        kind = np.int64 if bound < 2**63 else object
        value: NDArray[Any] = np.ones(self.ends.shape[1], kind)
        for layer, edges in zip(reversed(self.layers), reversed(self.edges), strict=True):
            value = np.array(layer.weights, kind) @ np.append(value, np.zeros(1, kind))[edges]
        return int(value.sum())

    def totals(self, weights: Sequence[Numbers]) -> tuple[Numbers, int]:
        """Count under several weightings at once: for each layer, options by weightings.

        The counts come scaled, with the power of two to multiply them by.
        """
        value, exponent = np.ones((self.ends.shape[1], weights[0].shape[1])), 0
        for weight, edges, boost in reversed([*zip(weights, self.edges, self.boosts, strict=True)]):
            if boost is not None:
                value *= boost[:, None]
            value = np.concatenate([value, np.zeros((1, value.shape[1]))])
            value = np.einsum("ow,osw->sw", weight, value.take(edges, axis=0))
            shift = math.frexp(value[:, 0].max(initial=0))[1]
            if abs(shift) > 256:
                value, exponent = np.ldexp(value, -shift), exponent + shift
        return value.sum(axis=0), exponent

    def reach(self) -> NDArray[Any]:
        """Return the weight of the settings that lead to each of `ends`, as Python numbers."""
        reach = np.ones(int(self.rooted), object)
        sizes = [edges.shape[1] for edges in self.edges[1:]] + [self.ends.shape[1]]
        for layer, edges, size in zip(self.layers, self.edges, sizes, strict=False):
            reach = _forward(reach, edges, np.array(layer.weights, object), size)
        return reach

    def _advance(self, states: Words, depth: int, ahead: Flags) -> tuple[Words, NDArray[np.int32]]:
        layer = self.layers[depth]
        options, count = len(layer.weights), states.shape[1]
        masks = np.full((len(states), options), ~np.uint64(0))
        masks[:-2] = bits.words(layer.admits).T
        after = states[:, None, :] & masks[:, :, None]
        if self.rules.max is not None:
            # The lowest bit says that this attribute is constrained; it is counted when it ends.
            after[-1] |= layer.constrains[:, None].astype(np.uint64)
            if all(later.attribute != layer.attribute for later in self.layers[depth + 1 :][:1]):
                after[-1] += after[-1] & np.uint64(1)
        after = after.reshape(len(states), options * count)
        if self.rules.positive.any():
            lost = bits.words(~layer.admits & self.rules.positive).T[:, :, None]
            after[-2] += np.bitwise_count(states[:-2, None, :] & lost).sum(axis=0).ravel()
        after, alive = self._settled(after, ahead)
        edges = np.full(options * count, -1, np.int32)
        after, edges[alive] = _merged(after if alive.all() else after.compress(alive, axis=1))
        return after, edges.reshape(options, count)

    def _settled(self, states: Words, ahead: Flags) -> tuple[Words, Flags]:
        """Charge for the negatives that no dial ahead rejects, and forget what is decided."""
        rules = self.rules
        doomed = bits.words(rules.negative & ~ahead)
        decided = bits.words((rules.positive | rules.negative) & ~ahead)
        for word in np.flatnonzero(decided):
            states[-2] += np.bitwise_count(states[word] & doomed[word])
            states[word] &= ~decided[word]
        alive: Flags = states[-2] <= rules.tolerate
        if rules.max is not None:
            alive &= states[-1] <= 2 * rules.max
        return states, alive


def _merged(states: Words) -> tuple[Words, NDArray[Any]]:
    """Return the distinct states, and where each one went."""
    count = states.shape[1]
    key = np.zeros(count, np.uint64)
    for word in states:
        key ^= word
        key *= np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    # Each state's number rides in the low bits of its hash, so a plain sort groups them.
    low = np.uint64(2 ** count.bit_length() - 1)
    key = np.sort(key & ~low | np.arange(count, dtype=np.uint64))
    order = (key & low).view(np.int64)
    new = np.ones(count, np.bool_)
    alike = np.flatnonzero(key[1:] ^ key[:-1] <= low)
    same = np.ones(len(alike), np.bool_)
    before, after = order[alike], order[alike + 1]
    for word in states:  # equal hashes prove nothing
        same &= word.take(before) == word.take(after)
    new[alike[same] + 1] = False
    places = np.empty(count, np.int32)
    places[order] = new.cumsum(dtype=np.int32) - 1
    return states.take(order[new], axis=1), places


def _floats(weights: Sequence[float]) -> Numbers:
    return np.array(weights, np.float64)


def _forward(
    reach: NDArray[Any], edges: NDArray[np.int32], weights: NDArray[Any], size: int
) -> Any:
    after = np.zeros(size + 1, reach.dtype)
    np.add.at(after, edges.ravel(), np.outer(weights, reach).ravel())
    return after[:-1]


def _thinned(reach: Numbers, width: int, random: "np.random.Generator") -> tuple[Flags, Numbers]:
    """Keep about `width` states, the heavy ones for sure, and return what to boost them by."""
    if len(reach) <= width or not reach.any():
        return np.arange(len(reach)) < width, np.ones(min(width, len(reach)))
    chance = np.minimum(1, reach * (width / reach.sum()))
    kept = np.diff(np.floor(np.append(0, chance.cumsum()) + random.random())) > 0
    return kept, 1 / chance[kept]
