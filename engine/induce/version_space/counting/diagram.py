"""A layered decision diagram, built with array code, that counts conjunctions.

Each layer chooses one option of a constraint chain. A state is the set of examples that the
choices so far still cover. Choices that reach the same state share their future, so they are
counted together.

A *thinned* diagram keeps a random `width` of each layer's states, weighted so that its counts stay
unbiased (Fearnhead and Clifford 2003). It has `REPLICATES` roots, which share no state and are
thinned independently, so that their disagreement measures the error.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.bits import Flags
from induce.domains.base import Floats
from induce.errors import LimitError
from induce.model.rows import Indices, Rows
from induce.version_space.counting import thinning

BitWords = NDArray[np.uint64]

# A state is a column of words: its examples, the errors so far, and a word that holds the
# attributes constrained so far in its low half and the replicate in its high half.
_HALF = np.uint64(32)


class Layer(NamedTuple):
    """One constraint chain: the examples that each option admits, and its weight."""

    admits: Flags  # options by examples
    weights: Sequence[float]
    attribute: int
    constrains: Flags  # for each option

    @property
    def touches(self) -> Flags:
        """Flag the examples that some option rejects."""
        return np.asarray(~self.admits.all(axis=0))


class Requirements(NamedTuple):
    """Which conjunctions count. Examples with neither label are only tracked."""

    positive: Flags
    negative: Flags
    tolerate: int = 0
    max: int | None = None

    @property
    def monotone(self) -> bool:
        """Whether a conjunction that counts still does with any tighter option."""
        return self.max is None and not self.positive.any()


class DecisionDiagram:
    """`edges[k][option]` gives each state of layer k its next state, or -1 for a dead end.

    It is exact if it can be built within `budget` words, or else refused. With a `width` it is
    thinned.
    """

    def __init__(
        self,
        layers: Sequence[Layer],
        required: Requirements,
        budget: float = math.inf,
        width: int = 0,
    ) -> None:
        self.layers, self.required = layers, required
        self.edges: list[NDArray[np.int32]] = []
        self.boosts: list[Floats] = []  # if thinned: for each state kept, 1 over its chance
        random = np.random.default_rng(0) if width else None
        # What the layers from each one on can still reject.
        ahead = [np.zeros(len(required.positive), np.bool_)]
        for layer in reversed(layers):
            ahead.append(ahead[-1] | layer.touches)
        ahead.reverse()
        root = np.append(bits.words(np.ones_like(required.positive)), np.zeros(2, np.uint64))
        states = np.repeat(root[:, None], thinning.REPLICATES if width else 1, axis=1)
        states[-1] = np.arange(states.shape[1], dtype=np.uint64) << _HALF
        states, alive = self._settled(states, ahead[0])
        states, self.rooted = states[:, alive], bool(alive.all())
        reach, work = np.ones(states.shape[1]), 0
        for depth, layer in enumerate(layers):
            step = states.size * len(layer.weights)
            work += step
            if max(work, 8 * step) > budget:
                raise LimitError("the version space is too large to count exactly")
            pairs: Sequence[Indices] = np.ogrid[: len(layer.weights), : states.shape[1]]
            if random:
                weights = np.array(layer.weights, np.float64)
                if ((chances := thinning.option_chances(weights, required.monotone)) < 1).any():
                    pairs = np.nonzero(thinning.tried_options(chances, states.shape[1], random))
            states, edges = self._advance(states, pairs[0], pairs[1], depth, ahead[depth + 1])
            if random:
                reach = _forward(reach, edges, weights / chances, states.shape[1])
                promise = reach * self._room[depth + 1][states[-1].astype(np.uint32)]
                if not required.monotone:
                    promise = thinning.balanced(promise, self._strata(states))
                replicate = (states[-1] >> _HALF).astype(np.uint8)
                kept, boost = thinning.kept_states(promise, replicate, width, random)
                places = np.full(len(reach) + 1, -1, np.int32)
                places[kept] = np.arange(len(kept))
                edges, states, reach = places[edges], states[:, kept], reach[kept] * boost
                reach /= reach.sum() or 1
                self.boosts.append(boost)
            self.edges.append(edges)
        self.ends: BitWords = states[:-2]

    def count(self) -> int:
        """Return the exact weight of the conjunctions that count, for whole weights."""
        bound = math.prod(sum(layer.weights) for layer in self.layers)
        kind = np.int64 if bound < 2**63 else object
        value: NDArray[Any] = np.ones(self.ends.shape[1], kind)
        for layer, edges in zip(reversed(self.layers), reversed(self.edges), strict=True):
            value = np.array(layer.weights, kind) @ np.append(value, np.zeros(1, kind))[edges]
        return int(value.sum())

    def totals(self, weights: Sequence[Floats]) -> tuple[Floats, int]:
        """Count under several weightings at once: for each layer, options by weightings.

        The counts are roots by weightings, and come with a power of two to multiply them by.
        """
        value, exponent = np.ones((self.ends.shape[1], weights[0].shape[1])), 0
        for depth, weight in reversed([*enumerate(weights)]):
            value = np.concatenate([value, np.zeros((1, value.shape[1]))])
            if self.boosts:
                option, target, factor = self._sampled[depth]
                value = np.einsum("os,osw,osw->sw", factor, weight[option], value[target])
            else:
                value = np.einsum("ow,osw->sw", weight, value.take(self.edges[depth], axis=0))
            shift = math.frexp(value[:, 0].max(initial=0))[1]
            if abs(shift) > 256:
                value, exponent = np.ldexp(value, -shift), exponent + shift
        return value, exponent

    @cached_property
    def _sampled(self) -> list[tuple[Indices, NDArray[np.int32], Floats]]:
        """For each layer of a thinned diagram: options by states, their targets and factors."""
        found, value, random = [], np.ones(self.ends.shape[1]), np.random.default_rng(1)
        for depth, layer in reversed([*enumerate(self.layers)]):
            edges, boost = self.edges[depth], np.append(self.boosts[depth], 0)
            weights = np.array(layer.weights, np.float64)
            chances = thinning.option_chances(weights, self.required.monotone)
            mass = (weights / chances)[:, None] * (np.append(value, 0) * boost)[edges]
            option, factor = thinning.followed_edges(mass, random)
            target = np.take_along_axis(edges, option, axis=0)
            found.append((option, target, factor * boost[target] / chances[option]))
            value = mass.sum(axis=0) / (mass.max(initial=0) or 1)
        return found[::-1]

    @cached_property
    def widest(self) -> int:
        """The most edges of one layer that `totals` goes through."""
        kept = (option for option, _, _ in self._sampled) if self.boosts else self.edges
        return max(edges.size for edges in kept)

    def reach(self) -> list[NDArray[Any]]:
        """Return the weight that leads to each state, layer by layer, as Python numbers."""
        found = [np.ones(int(self.rooted), object)]
        sizes = [edges.shape[1] for edges in self.edges[1:]] + [self.ends.shape[1]]
        for layer, edges, size in zip(self.layers, self.edges, sizes, strict=False):
            found.append(_forward(found[-1], edges, np.array(layer.weights, object), size))
        return found

    def _advance(
        self, states: BitWords, option: Indices, state: Indices, depth: int, ahead: Flags
    ) -> tuple[BitWords, NDArray[np.int32]]:
        """Apply options to states, pair by pair. Return the next states and the layer's edges."""
        layer = self.layers[depth]
        masks = np.full((len(states), len(layer.weights)), ~np.uint64(0))
        masks[:-2] = bits.words(layer.admits).T
        before = states.take(state, axis=1)
        after = before & masks.take(option, axis=1)
        if self.required.max is not None:
            after[-1] = self._used(after[-1], option, depth)
        if self.required.positive.any():
            lost = bits.words(~layer.admits & self.required.positive).T.take(option, axis=1)
            after[-2] += np.bitwise_count(before[:-2] & lost).sum(axis=0)
        shape = after.shape[1:]
        after, alive = self._settled(after.reshape(len(states), -1), ahead)
        targets = np.full(len(alive), -1, np.int32)
        after, targets[alive] = _merged(after if alive.all() else after.compress(alive, axis=1))
        if len(shape) == 2:
            return after, targets.reshape(shape)
        edges = np.full((len(layer.weights), states.shape[1]), -1, np.int32)
        edges[option, state] = targets
        return after, edges

    def _strata(self, states: BitWords) -> Indices:
        """Number states by their errors, attributes used and negatives that are still covered."""
        left = np.bitwise_count(states[:-2] & bits.words(self.required.negative)[:, None])
        columns = states[-2], states[-1].astype(np.uint32), left.sum(axis=0)
        return Rows(tuple(column.astype(np.intp) for column in columns)).distinct()[1]

    def _used(self, before: BitWords, option: Indices, depth: int) -> BitWords:
        """Return twice the number of attributes that are constrained after options of a layer.

        The lowest bit says that the current attribute is; it is counted at its last layer.
        """
        layer = self.layers[depth]
        used = before | layer.constrains[option].astype(np.uint64)
        if all(later.attribute != layer.attribute for later in self.layers[depth + 1 : depth + 2]):
            used += used & np.uint64(1)
        return used

    @cached_property
    def _room(self) -> list[Floats]:
        """For each depth and value of `_used`, the relative weight of the ways on under `max`."""
        if self.required.max is None:
            return [np.ones(1)] * (len(self.layers) + 1)
        allowed = np.arange(2 * min(self.required.max, len(self.layers)) + 1, dtype=np.uint64)
        room = [np.ones(len(allowed))]
        for depth, layer in reversed([*enumerate(self.layers)]):
            after = np.append(room[-1], [0, 0])[
                self._used(allowed, np.arange(len(layer.weights))[:, None], depth)
            ]
            weights = np.array(layer.weights, np.float64) @ after
            room.append(weights / (weights.max() or 1))
        return room[::-1]

    def _settled(self, states: BitWords, ahead: Flags) -> tuple[BitWords, Flags]:
        """Charge for the negatives that no layer ahead rejects, and forget what is decided."""
        required = self.required
        doomed = bits.words(required.negative & ~ahead)
        decided = bits.words((required.positive | required.negative) & ~ahead)
        for word in np.flatnonzero(decided):
            states[-2] += np.bitwise_count(states[word] & doomed[word])
            states[word] &= ~decided[word]
        alive: Flags = states[-2] <= required.tolerate
        if required.max is not None:
            alive &= states[-1].astype(np.uint32) <= 2 * required.max
        return states, alive


def _merged(states: BitWords) -> tuple[BitWords, NDArray[Any]]:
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


def _forward(
    reach: NDArray[Any], edges: NDArray[np.int32], weights: NDArray[Any], size: int
) -> Any:
    after = np.zeros(size + 1, reach.dtype)
    np.add.at(after, edges.ravel(), np.outer(weights, reach).ravel())
    return after[:-1]
