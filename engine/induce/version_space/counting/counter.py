"""The size and the votes of a space of conjunctions: exact within a budget, else estimated."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from induce import bits, limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.logic.coverage import MAY, MUST
from induce.model.answers import Votes
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.counting.chains import ConstraintChain
from induce.version_space.counting.diagram import Diagram, Layer, Rules
from induce.version_space.scales import Numbers
from induce.version_space.space import Count

_REPLICATES = 8
_VOLUME = 32  # a volume gets this many times less work than a count before it is estimated
_STUDENT = 2.365  # the 95% quantile for that many


def layers_of(
    dials: list[ConstraintChain], rows: Rows, positive: Flags, probes: int = 1
) -> list[Layer]:
    """Set dials against examples: a positive may be admitted, a negative must be.

    An empty set of values is no constraint. So after the examples come `probes` negatives for
    each attribute with such dials, which only keeping a value rejects.
    """
    guarded = np.repeat(sorted({dial.position for dial in dials if dial.drops_value}), probes)
    layers = []
    for dial in dials:
        column = rows.columns[dial.position]
        admits = dial.admits(column, MUST)
        if (gaps := positive & dial.attribute.unknown(column)).any():
            admits[:, gaps] = dial.admits(column[gaps], MAY)
        constrains = np.array([option is not None for option in dial.options])
        if len(guarded):
            admits = np.hstack([admits, constrains[:, None] | (guarded != dial.position)])
        layers.append(Layer(admits, dial.weights, dial.position, constrains))
    return layers


class ModelCounter:
    """Counts the settings of `dials` that fit some examples, and the empty concept if it does."""

    def __init__(
        self, problem: Problem, dials: list[ConstraintChain], rows: Rows, positive: Flags
    ) -> None:
        tolerate, most = problem.tolerate, problem.language.max
        self.real = problem.has_reals
        self.empty = not self.real and int(problem.positive.sum()) <= tolerate
        layers = layers_of(dials, rows, positive, tolerate + 1)
        if layers:
            positive = np.append(positive, np.zeros(layers[0].admits.shape[1] - len(rows), bool))
        self.parts = []
        # A negative that no dial rejects belongs to no part, and yet rules all settings out.
        stuck = not np.any([positive, *(layer.touches for layer in layers)], axis=0).all()
        for chosen, examples in _components(layers, bool(tolerate or most or stuck)):
            some = [layers[i]._replace(admits=layers[i].admits[:, examples]) for i in chosen]
            rules = Rules(positive[examples], ~positive[examples], tolerate, most)
            self.parts.append(_Part([dials[i] for i in chosen], some, rules, self.real))

    def count(self) -> Count:
        if self.real:
            return Count()
        if all(part.exact for part in self.parts):
            return Count.of(math.prod(p.exact.count() for p in self.parts if p.exact) + self.empty)
        logs = self._log2_sizes
        ratios = np.exp2(logs - logs.max())
        mean, margin = float(ratios.mean()), float(_margin(ratios))
        most = sum(math.log2(sum(dial.weights)) for part in self.parts for dial in part.dials)
        logs = logs.max() + np.log2([mean, max(mean - margin, mean / 100), mean + margin])
        log2, low, high = np.minimum(logs, most)
        # Three digits, and no more than are known.
        digits = max(0, int(log2 * math.log10(2)) - 2)
        size = round(2 ** (log2 - digits * math.log2(10))) * 10**digits
        return Count(Count.of(size).size, float(log2), False, (max(0.0, float(low)), float(high)))

    def votes(self, rows: Rows) -> Votes:
        covering, total = np.ones((1, len(rows))), np.ones((1, 1))
        for part in self.parts:
            counts = part.totals(rows)
            scale = -np.frexp(total * counts[:, :1])[1]  # by a power of two, which is exact
            covering = np.ldexp(covering * counts[:, 1:], scale)
            total = np.ldexp(total * counts[:, :1], scale)
        shares = covering / total
        if self.empty and (size := self.count().size):
            shares = shares * (size - 1) / size if size < 2**53 else shares
        if len(shares) == 1:
            return Votes.exact(shares[0])
        mean, margin = shares.mean(axis=0), _margin(shares)
        return Votes(mean, np.maximum(0, mean - margin), np.minimum(1, mean + margin))

    @cached_property
    def _log2_sizes(self) -> Numbers:
        return sum((part.log2_sizes() for part in self.parts), np.zeros(_REPLICATES))


class _Part:
    """Dials that no example links to any other dial."""

    def __init__(
        self, dials: list[ConstraintChain], layers: list[Layer], rules: Rules, real: bool
    ) -> None:
        self._thrift = _VOLUME if real else 1
        layers, self.rules = _reduced(layers, rules)
        order = _good_order(layers) if rules.max is None else range(len(layers))
        self.dials = [dials[i] for i in order]
        self.groups, self.layers = zip(*(_grouped(layers[i]) for i in order), strict=True)

    @cached_property
    def exact(self) -> Diagram | None:
        with suppress(LimitError):
            return Diagram(self.layers, self.rules, budget=limits.DIAGRAM_WORDS // self._thrift)
        return None

    @cached_property
    def estimates(self) -> list[Diagram]:
        options = sum(len(layer.weights) for layer in self.layers)
        width = min(2_000, 2**22 // (options * (len(self.rules.positive) // 64 + 3)) + 8)
        return [Diagram(self.layers, self.rules, width, seed) for seed in range(_REPLICATES)]

    def log2_sizes(self) -> Numbers:
        weights = [np.array(layer.weights, np.float64)[:, None] for layer in self.layers]
        totals = [d.totals(weights) for d in ([self.exact] if self.exact else self.estimates)]
        return np.log2(_found(np.array([total[0] for total, _ in totals]))) + [e for _, e in totals]

    def totals(self, rows: Rows) -> Numbers:
        """Return for each diagram its whole count, then the count that covers each row."""
        cases = Rows(tuple(dial.kinds(rows.columns[dial.position]) for dial in self.dials))
        first, kind = cases.distinct() if len(rows) > 8 else (np.arange(len(rows)),) * 2
        exact = self.exact
        cheap = exact and (
            exact.size * len(first) <= limits.VOTE_STEPS // self._thrift
            or exact.size <= sum(diagram.size for diagram in self.estimates)
        )
        diagrams = [exact] if exact and cheap else self.estimates
        widest = max(edges.size for edges in diagrams[0].edges)
        step = max(1, 2**20 // max(widest, sum(len(dial.options) for dial in self.dials)))
        found = []
        with progress("votes", len(first)) as advance:
            for start in range(0, len(first), step):
                chunk = cases.take(first[start : start + step])
                weights = [*self._weights(chunk)]
                totals = np.array([diagram.totals(weights)[0] for diagram in diagrams])
                found.append(totals[:, 1:])
                advance(len(chunk))
        return np.hstack([_found(totals[:, :1]), np.hstack(found)[:, kind]])

    def _weights(self, cases: Rows) -> Iterator[Numbers]:
        for dial, group, column in zip(self.dials, self.groups, cases.columns, strict=True):
            shares = np.column_stack([np.array(dial.weights, np.float64), dial.shares(column)])
            merged = np.zeros((group.max() + 1, shares.shape[1]))
            np.add.at(merged, group, shares)
            yield merged


def _found(counts: Numbers) -> Numbers:
    if not counts.all():
        raise LimitError("the members of the version space are too rare to count")
    return counts


def _margin(samples: Numbers) -> Numbers:
    margin: Numbers = _STUDENT * samples.std(axis=0, ddof=1) / math.sqrt(_REPLICATES)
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


def _reduced(layers: list[Layer], rules: Rules) -> tuple[list[Layer], Rules]:
    """Put the examples in an order of their own, and keep no more copies than can matter."""
    if len(rules.positive) < 2:
        return layers, rules
    # An option that loses too many positives is dead whatever else it admits.
    dead = [(~layer.admits & rules.positive).sum(axis=1) > rules.tolerate for layer in layers]
    tables = [layer.admits & ~gone[:, None] for layer, gone in zip(layers, dead, strict=True)]
    keys = np.packbits(np.vstack([rules.positive, *tables]), axis=0).T.copy()
    _, first, copies = np.unique(keys.view(f"V{keys.shape[1]}"), True, return_counts=True)
    kept = np.repeat(first, np.minimum(copies, rules.tolerate + 1))
    return (
        [layer._replace(admits=t[:, kept]) for layer, t in zip(layers, tables, strict=True)],
        rules._replace(positive=rules.positive[kept], negative=rules.negative[kept]),
    )


def _grouped(layer: Layer) -> tuple[Indices, Layer]:
    """Merge the options that the examples do not tell apart; also return where each one went."""
    places: dict[tuple[bytes, bool], int] = {}
    keys = zip(map(bytes, np.packbits(layer.admits, axis=1)), layer.constrains, strict=True)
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
    """Order dials so that examples are decided early, which keeps a diagram narrow."""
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
