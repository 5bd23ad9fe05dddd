"""The size and the votes of a space of conjunctions: exact within a budget, else estimated.

Whether votes are exact, and what is drawn at random, depend on the problem alone: not on the
queries, nor on the order of the examples or the attributes.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from induce import bits, limits
from induce.bits import Flags
from induce.domains.base import ConstraintChain, Floats
from induce.errors import LimitError
from induce.logic.coverage import MAY, MUST
from induce.model.answers import Votes
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.counting.diagram import DecisionDiagram, Layer, Requirements
from induce.version_space.counting.thinning import REPLICATES, option_chances
from induce.version_space.space import Count

_VOLUME = 8  # exact volumes get this many times less work than counts, since they seldom finish
_QUANTILE = 2.95  # Student's 99% for 16 replicates, since their totals are skewed
_RARE = 6  # under `max` or `tolerate`, so many states are worth one independent draw
_SPREAD = 0.7  # the most that replicates' totals may deviate, as a share of their mean


def layers_of(
    chains: list[ConstraintChain], rows: Rows, positive: Flags, probes: int = 1
) -> list[Layer]:
    """Set chains against examples: a positive may be admitted, a negative must be.

    An empty set of values is no constraint. So after the examples come `probes` negatives for
    each attribute with such chains, which only keeping a value rejects.
    """
    guarded = np.repeat(sorted({chain.position for chain in chains if chain.drops_value}), probes)
    layers = []
    for chain in chains:
        column = rows.columns[chain.position]
        admits = chain.admits(column, MUST)
        if (missing := positive & chain.attribute.unknown(column)).any():
            admits[:, missing] = chain.admits(column[missing], MAY)
        constrains = np.array([option is not None for option in chain.options])
        if len(guarded):
            admits = np.hstack([admits, constrains[:, None] | (guarded != chain.position)])
        layers.append(Layer(admits, chain.weights, chain.position, constrains))
    return layers


class ModelCounter:
    """Counts the conjunctions of `chains` that fit, and the empty concept if it does."""

    def __init__(
        self, problem: Problem, chains: list[ConstraintChain], rows: Rows, positive: Flags
    ) -> None:
        tolerate, most = problem.tolerate, problem.language.max
        self.real, self._rarity = problem.has_reals, _RARE if tolerate or most else 1
        self.empty = not self.real and int(problem.positive.sum()) <= tolerate
        chains = sorted(chains, key=lambda chain: chain.attribute.name)
        layers = layers_of(chains, rows, positive, tolerate + 1)
        if layers:
            positive = np.append(positive, np.zeros(layers[0].admits.shape[1] - len(rows), bool))
        self.parts, self.unlinked = [], []  # the latter are chains that reject no example
        # A negative that no chain rejects belongs to no part, and yet rules every conjunction out.
        stuck = not np.any([positive, *(layer.touches for layer in layers)], axis=0).all()
        for chosen, examples in _components(layers, bool(tolerate or most or stuck)):
            if len(chosen) == 1 and not examples.any() and not most:
                self.unlinked.append(chains[chosen[0]])
                continue
            some = [
                layers[i]._replace(admits=layers[i].admits.compress(examples, axis=1))
                for i in chosen
            ]
            required = Requirements(positive[examples], ~positive[examples], tolerate, most)
            self.parts.append(_Component([chains[i] for i in chosen], some, required, self.real))

    def count(self) -> Count:
        """Return the size. It has no value if it cannot be counted nor reliably estimated."""
        if self.real:
            return Count()
        exact = math.prod(part.exact.count() for part in self.parts if part.exact)
        exact *= math.prod(int(sum(chain.weights)) for chain in self.unlinked)
        estimated = [part for part in self.parts if not part.exact]
        if not estimated:
            return Count.of(exact + self.empty)
        logs, slack = np.full(1 + REPLICATES, math.log2(exact)), 0.0
        for part in estimated:
            weights = [np.array(layer.weights, np.float64)[:, None] for layer in part.layers]
            diagram, width = part.thinned(limits.SIZE_WORDS)
            totals, exponent = diagram.totals(weights)
            if not _reliable(totals[:, 0]):
                return Count(exact=False)
            logs += np.log2(_jackknifed(totals)[:, 0]) + exponent
            slack += 1 / (REPLICATES * width)
        logs = np.logaddexp2(logs, 0) if self.empty else logs
        log2, margin = float(logs[0]), float(_margin(logs)) + slack
        digits = max(0, int(log2 * math.log10(2)) - 2)  # three digits are given
        size = round(2 ** (log2 - digits * math.log2(10))) * 10**digits
        return Count(Count.of(size).size, log2, False, (max(0.0, log2 - margin), log2 + margin))

    def votes(self, rows: Rows) -> Votes:
        """Return each row's vote, or none if they cannot be counted nor reliably estimated."""
        covering, total, slack = np.ones((1, len(rows))), np.ones((1, 1)), 0.0
        for counts, width in self._factors(rows):
            if not _reliable(counts[:, 0]):
                return Votes.none(len(rows))
            if width:
                counts, slack = _jackknifed(counts), slack + self._rarity / (REPLICATES * width)
            scale = -np.frexp(total * counts[:, :1])[1]  # by a power of two, which is exact
            covering = np.ldexp(covering * counts[:, 1:], scale)
            total = np.ldexp(total * counts[:, :1], scale)
        shares = covering / total
        if self.empty and (size := self._size) and size < 2**53:
            shares = shares * (size - 1) / size
        if not slack:
            return Votes.exact(shares[0])
        # Members that are rare in every replicate make no spread. So the interval is also widened
        # by a part of the error that as many independent draws as there are states would have.
        share = shares[0].clip(0, 1)
        margin = _margin(shares) + np.sqrt(share * (1 - share) * slack) + 3 * slack
        return Votes(share, np.maximum(0, share - margin), np.minimum(1, share + margin))

    def _factors(self, rows: Rows) -> Iterator[tuple[Floats, int]]:
        """Yield counts as `_Component.totals` gives them, each with its diagram's width."""
        for part in self.parts:
            yield part.totals(rows), part.voting[1]
        for chain in self.unlinked:
            covering = sum(chain.shares(rows.columns[chain.position]))
            yield np.append(float(sum(chain.weights)), covering)[None], 0

    @cached_property
    def _size(self) -> int | None:
        return self.count().size


class _Component:
    """Constraint chains that no example links to any other chain."""

    def __init__(
        self, chains: list[ConstraintChain], layers: list[Layer], required: Requirements, real: bool
    ) -> None:
        self._exact_words = limits.VOTE_WORDS // (_VOLUME if real else 1)
        layers, self.required = _reduced(layers, required)
        order = _good_order(layers) if required.max is None else range(len(layers))
        self.chains = [chains[i] for i in order]
        self.groups, self.layers = zip(*(_grouped(layers[i]) for i in order), strict=True)

    @cached_property
    def exact(self) -> DecisionDiagram | None:
        return self._small or self._within(limits.DIAGRAM_WORDS)

    @cached_property
    def _small(self) -> DecisionDiagram | None:
        return self._within(min(self._exact_words, limits.DIAGRAM_WORDS))

    def _within(self, budget: int) -> DecisionDiagram | None:
        with suppress(LimitError):
            return DecisionDiagram(self.layers, self.required, budget)
        return None

    def thinned(self, words: int) -> tuple[DecisionDiagram, int]:
        """Return a thinned diagram that takes about so many words to build, and its width."""
        weights = (np.array(layer.weights, np.float64) for layer in self.layers)
        options = round(sum(option_chances(each, self.required.monotone).sum() for each in weights))
        state = len(self.required.positive) // 64 + 3
        width = max(16, min(1_000, words // (REPLICATES * options * state)))
        return DecisionDiagram(self.layers, self.required, width=width), width

    @cached_property
    def voting(self) -> tuple[DecisionDiagram, int]:
        """The diagram that each query goes through, and its width, which is 0 if it is exact."""
        return (self._small, 0) if self._small else self.thinned(limits.VOTE_WORDS // 2)

    def totals(self, rows: Rows) -> Floats:
        """Return for each root its whole count, then the count that covers each row."""
        cases = Rows(tuple(chain.kinds(rows.columns[chain.position]) for chain in self.chains))
        first, kind = cases.distinct() if len(rows) > 8 else (np.arange(len(rows)),) * 2
        diagram = self.voting[0]
        step = max(
            1, 2**19 // max(diagram.widest, sum(len(chain.options) for chain in self.chains))
        )
        found = []
        with progress("votes", len(first)) as advance:
            for start in range(0, len(first), step):
                chunk = cases.take(first[start : start + step])
                totals = diagram.totals([*self._weights(chunk)])[0]
                found.append(totals[:, 1:])
                advance(len(chunk))
        return np.hstack([totals[:, :1], np.hstack(found)[:, kind]])

    def _weights(self, cases: Rows) -> Iterator[Floats]:
        for chain, group, column in zip(self.chains, self.groups, cases.columns, strict=True):
            shares = np.column_stack([np.array(chain.weights, np.float64), chain.shares(column)])
            merged = np.zeros((group.max() + 1, shares.shape[1]))
            np.add.at(merged, group, shares)
            yield merged


def _reliable(totals: Floats) -> bool:
    """Tell whether members were found, and in numbers that agree well enough for an interval."""
    return bool(totals.any() and (totals / totals.mean()).std() <= _SPREAD)


def _jackknifed(replicates: Floats) -> Floats:
    """Return the mean of some rows, then the means that leave out each row in turn."""
    whole = sum(replicates)
    return np.vstack([whole / REPLICATES, (whole - replicates) / (REPLICATES - 1)])


def _margin(estimates: Floats) -> Floats:
    """Return the half width of a 95% interval, from estimates in the order of `_jackknifed`."""
    deviations = estimates[1:] - sum(estimates[1:]) / REPLICATES
    margin: Floats = _QUANTILE * np.sqrt(sum(deviations**2) * (1 - 1 / REPLICATES))
    return margin


def _components(layers: list[Layer], whole: bool) -> Iterator[tuple[list[int], Flags]]:
    """Split layers into groups that share no example, each with its examples."""
    if not layers:
        return
    count = layers[0].admits.shape[1]
    groups: list[tuple[list[int], int]] = []
    for i, layer in enumerate(layers):
        chosen = [i]
        examples = bits.full(count) if whole else bits.pack(layer.touches)
        for linked in [group for group in groups if whole or group[1] & examples]:
            groups.remove(linked)
            chosen, examples = linked[0] + chosen, linked[1] | examples
        groups.append((chosen, examples))
    for chosen, examples in groups:
        yield sorted(chosen), bits.unpack(examples, count)


def _reduced(layers: list[Layer], required: Requirements) -> tuple[list[Layer], Requirements]:
    """Put the examples in an order of their own, and keep no more copies than can matter."""
    if len(required.positive) < 2:
        return layers, required
    # An option that loses too many positives is dead whatever else it admits.
    dead = [(~layer.admits & required.positive).sum(axis=1) > required.tolerate for layer in layers]
    tables = [layer.admits & ~gone[:, None] for layer, gone in zip(layers, dead, strict=True)]
    keys = np.packbits(np.vstack([required.positive, *tables]).T.copy(), axis=1)
    _, first, copies = np.unique(keys.view(f"V{keys.shape[1]}"), True, return_counts=True)
    kept = np.repeat(first, np.minimum(copies, required.tolerate + 1))
    return (
        [
            layer._replace(admits=t.take(kept, axis=1))
            for layer, t in zip(layers, tables, strict=True)
        ],
        required._replace(positive=required.positive[kept], negative=required.negative[kept]),
    )


def _grouped(layer: Layer) -> tuple[Indices, Layer]:
    """Merge the options that the examples do not tell apart; also return where each one went."""
    places: dict[tuple[bytes, bool], int] = {}
    keys = zip(
        map(bytes, np.packbits(layer.admits, axis=1)), layer.constrains.tolist(), strict=True
    )
    group = np.array([places.setdefault(key, len(places)) for key in keys])
    first, weights = (
        [0] * len(places),
        [0.0 if isinstance(layer.weights[0], float) else 0] * len(places),
    )
    for option, (place, weight) in enumerate(zip(group.tolist(), layer.weights, strict=True)):
        first[place] = option
        weights[place] += weight
    return group, Layer(layer.admits[first], weights, layer.attribute, layer.constrains[first])


def _good_order(layers: list[Layer]) -> list[int]:
    """Order chains so that examples are decided early, which keeps a diagram narrow."""
    if len(layers) < 8 or len(layers) ** 2 * layers[0].admits.shape[1] > 2**28:
        return list(range(len(layers)))
    touches = np.array([layer.touches for layer in layers], np.float32)
    left, started = touches.sum(axis=0), np.zeros(touches.shape[1], bool)
    order: list[int] = []
    for _ in layers:
        urgency = np.where(left > 0, (1 + started) * 1.3 ** -np.minimum(left, 200), 0)
        scores = touches @ urgency
        scores[order] = -1
        order.append(int(scores.argmax()))
        left -= touches[order[-1]]
        started |= touches[order[-1]] > 0
    return order
