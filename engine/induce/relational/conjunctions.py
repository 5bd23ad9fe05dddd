"""Finds good clauses for a goal, by a beam search over conjunctions of features."""

import math
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from induce.relational.features import CoverGoal, Feature, Features, literals_of, matrix
from induce.relational.program import Clause
from induce.relational.score import ProgramScore

_SWEEPS = 3
_TIES = 30  # among the best extensions of a clause, that are compared


class Candidate(NamedTuple):
    """A clause, the examples that it covers, and the features that it is made of."""

    clause: Clause
    covered: int
    features: tuple[Feature, ...]


class _Node(NamedTuple):
    features: tuple[Feature, ...]
    covered: int
    length: int
    variables: int
    binds: int

    def plus(self, feature: Feature) -> "_Node":
        return _Node(
            (*self.features, feature),
            self.covered & feature.covered,
            self.length + feature.length,
            self.variables + feature.variables,
            self.binds | feature.binds,
        )


class Conjunctions:
    """Answers a goal with one clause for each of the `weights` of a covered negative example."""

    def __init__(self, features: Features, score: ProgramScore) -> None:
        self.features, self.examples, self.weights = features, features.examples, score.weights
        self._price = score.price
        self.language = features.language
        self._known: dict[CoverGoal, list[Candidate | None]] = {}
        self._seen, self.width = -1, 1

    def reset(self, width: int) -> None:
        """Forget the answers so far, and keep `width` clauses of each length from now on."""
        self._known, self.width = {}, width

    def best(self, goal: CoverGoal) -> list[Candidate | None]:
        if goal not in self._known:
            for _ in range(_SWEEPS):
                self._refresh()
                self._known[goal], nearest = self._search(goal)
                for features in nearest:
                    self._sweep(features, goal)
                if self._seen == self.features.changes:
                    break
        return self._known[goal]

    def _sweep(self, features: tuple[Feature, ...], goal: CoverGoal) -> None:
        for feature in features:
            if any(test.threshold for test in feature.tests):
                wanted, unwanted = goal
                for other in (other for other in features if other is not feature):
                    wanted, unwanted = wanted & other.covered, unwanted & other.covered
                self.features.sweep(feature, CoverGoal(wanted, unwanted))

    def _refresh(self) -> None:
        if self._seen != self.features.changes:
            self._seen = self.features.changes
            found = sorted(self.features.found.values(), key=itemgetter(3, 4))
            self._all = found
            self._words = matrix([feature.covered for feature in found], self.examples.count)
            self._facts = np.array([feature[3:] for feature in found], np.int64).reshape(-1, 3).T
            self.examples.effort.spend(50 + 2 * len(found))

    def _search(self, goal: CoverGoal) -> tuple[list[Candidate | None], list[tuple[Feature, ...]]]:
        """Return the best clause for each weight, and the features of the most promising ones."""
        examples, language = self.examples, self.language
        prior = goal.wanted.bit_count() / (goal.wanted | goal.unwanted).bit_count()
        root = _Node((), examples.positives | examples.negatives, 0, examples.width, 0)
        self._values = [(-math.inf, 0)] * len(self.weights)
        self._chosen: list[Candidate | None] = [None] * len(self.weights)
        if not examples.owed:
            good, bad = (np.array([x.bit_count()]) for x in goal)
            for k, weight in enumerate(self.weights):
                self._consider(k, self._value(weight, good, bad, 0)[0], root)
        levels: list[list[tuple[float, _Node, int]]] = [[] for _ in range(language.max_body + 1)]
        seen, top = set[tuple[int, int]](), (0.0, root)
        for length, level in enumerate(levels):
            queue = [root] if length == 0 else []
            for _ in range(3):  # a feature of no length leaves a clause on its level
                kept = len(seen)
                for gain, parent, index in nlargest(3 * self.width, level, key=itemgetter(0)):
                    node = parent.plus(self._all[index])
                    key = (node.covered & (goal.wanted | goal.unwanted), node.binds)
                    if key not in seen and len(seen) < kept + self.width:
                        seen.add(key)
                        queue.append(node)
                        top = max(top, (gain, node), key=itemgetter(0))
                level.clear()
                while queue:
                    self._expand(queue.pop(0), goal, prior, levels)
        return self._chosen, [top[1].features, *(c.features for c in self._chosen if c)]

    def _expand(
        self,
        node: _Node,
        goal: CoverGoal,
        prior: float,
        levels: list[list[tuple[float, _Node, int]]],
    ) -> None:
        examples, room = self.examples, self.language.max_body - node.length
        wanted, unwanted = goal.wanted & node.covered, goal.unwanted & node.covered
        most, wrong = wanted.bit_count(), unwanted.bit_count()
        end = int(self._facts[0].searchsorted(room, "right"))
        shortest = node.length + (int(self._facts[0, 0]) if end else 0)
        hopes = [self._value(w, np.array([most]), np.zeros(1), shortest)[0] for w in self.weights]
        if not end or all(
            hope < value for hope, (value, _) in zip(hopes, self._values, strict=True)
        ):
            return
        good, bad = self._counts(wanted, end), self._counts(unwanted, end)
        lengths, variables, binds = self._facts[:, :end]
        useful = (good > 0) & (variables <= self.language.max_vars - node.variables)
        useful &= (bad < wrong) | (binds & ~node.binds > 0)
        indices = np.flatnonzero(useful)
        examples.effort.spend(170 + end * (6 + len(self._words)) // 150)
        if not len(indices):
            return
        good, bad, lengths = good[indices], bad[indices], lengths[indices] + node.length
        whole = (binds[indices] | node.binds) == examples.owed
        allowed = whole & self._acceptable(good, bad)
        for k, weight in enumerate(self.weights):
            values = np.where(allowed, self._value(weight, good, bad, lengths), -math.inf)
            if (top := values.max()) > -math.inf and top >= self._values[k][0]:
                for i in np.flatnonzero(values >= top)[:_TIES]:
                    self._consider(k, values[i], node.plus(self._all[indices[i]]))
        gains = good * np.log((good + prior) / ((good + bad + 1) * prior))
        gains[whole & (bad == 0)] = -math.inf
        edges = lengths.searchsorted(np.arange(len(levels) + 1)).tolist()
        for level, start, stop in zip(levels, edges, edges[1:], strict=False):
            if stop > start:
                some, most = gains[start:stop], min(stop - start, 2 * self.width)
                chosen = np.sort(some.argpartition(-most)[-most:]) + start
                pairs = zip(gains[chosen].tolist(), indices[chosen].tolist(), strict=True)
                level += [(gain, node, index) for gain, index in pairs if gain > -math.inf]

    def _counts(self, examples: int, end: int) -> np.ndarray:
        """Count the members of a set of examples that each of the first features covers."""
        words = matrix([examples], self.examples.count)
        first, last = ((examples & -examples).bit_length() - 1) // 64, examples.bit_length() // 64
        span = slice(max(first, 0), last + 1)
        counts: np.ndarray = np.bitwise_count(self._words[span, :end] & words[span]).sum(
            0, np.int32
        )
        return counts

    def _acceptable(self, good: np.ndarray, bad: np.ndarray) -> np.ndarray:
        bias = self.language.bias
        few = bad <= (math.inf if bias.max_negatives is None else bias.max_negatives)
        return np.asarray(
            few & (good >= np.maximum(bias.min_positives, bias.min_precision * (good + bad)))
        )

    def _value(
        self, weight: float, good: np.ndarray, bad: np.ndarray, length: np.ndarray | int
    ) -> np.ndarray:
        """Rate clauses: if they must cover no negative, by their positives for each literal."""
        if weight < math.inf:
            return np.asarray(good - weight * bad - self._price * (length + 1))
        if self.language.bias.max_clauses:
            return np.where(bad, -math.inf, good - length / 100)
        return np.where(bad, -math.inf, good / (length + 1) + good / 1e6)

    def _consider(self, k: int, value: float, node: _Node) -> None:
        examples, language = self.examples, self.language
        # Of clauses that serve a goal alike, the one that does best on all the examples wins.
        rank = value, 2 * (node.covered & examples.positives).bit_count() - node.covered.bit_count()
        if value > -math.inf and rank > self._values[k]:
            examples.effort.spend(30 + 25 * node.length)
            clause = language.clause(language.head, literals_of(node.features, examples.width))
            if clause and examples.accepts(node.covered):
                self._values[k], examples.known[clause] = rank, node.covered
                self._chosen[k] = Candidate(clause, node.covered, node.features)
