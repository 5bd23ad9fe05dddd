"""The unbiased learner's space: every set of instances (Mitchell 1997, section 2.7).

Each instance is in or out on its own, so the members are counted by multiplying *series*:
lists whose item `e` is the number of ways to make `e` errors more than the fewest possible.
Only an example with gaps ties instances together.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.errors import LimitError
from induce.logic.order import End
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Json, Opaque
from induce.model.instances import instance_json, instance_text
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.version_space.space import Count, Listing, Space, Verdicts

Series = list[int]
Instance = bytes

# An example with this many more completions than there are examples holds in every member but a
# share too small for a float, in a space too large for its size to be written.
_VAST = 4_096


class _Gap(NamedTuple):
    """`copies` of an example with gaps, which is wrong unless some completion has its label."""

    completions: frozenset[Instance]
    label: int
    copies: int


class _Knot(NamedTuple):
    """Instances, and the examples with gaps that tie them together."""

    instances: tuple[Instance, ...]
    gaps: tuple[_Gap, ...]


class Unbiased(Space):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._kind = np.result_type(*(attribute.dtype for attribute in problem.attributes))
        keys, gapped = self._keys(problem.examples)
        # For each label, how many examples without gaps give it to each instance.
        self._said: list[Counter[Instance]] = [Counter(), Counter()]
        patterns: Counter[tuple[Instance, int]] = Counter()
        for key, has_gaps, label in zip(keys, gapped, problem.labels.tolist(), strict=True):
            if has_gaps:
                patterns[key, label] += 1
            else:
                self._said[label][key] += 1
        self._filled = 0
        copies: Counter[tuple[frozenset[Instance], int]] = Counter()
        for (key, label), count in patterns.items():  # two patterns may have the same completions
            copies[self._completions(key), label] += count
        self._knots = _tied(_Gap(*gap, count) for gap, count in copies.items() if gap[0])
        knots = [*{id(knot): knot for knot in self._knots.values()}.values()]
        loose = (self._said[0].keys() | self._said[1].keys()) - self._knots.keys()
        self._touched = len(loose) + len(self._knots)
        tallies = [self._tally(knot, {}) for knot in knots]
        self._slack = problem.tolerate - sum(map(min, tallies))
        self._slack -= sum(min(self._costs(instance)) for instance in loose)
        margins = Counter(abs(self._said[1][x] - self._said[0][x]) for x in loose)
        self._slack = min(self._slack, len(problem.labels))
        factors = [self._series(tally, min(tally)) for tally in tallies]
        factors += [self._binomial(margin, count) for margin, count in margins.items()]
        self._total = reduce(self._times, factors, [1])

    def consistent(self) -> bool:
        return self._slack >= 0

    def converged(self) -> bool:
        return self.count().size == 1

    def count(self) -> Count:
        sizes = [len(attribute.cells) for attribute in self.problem.attributes]
        if not all(sizes):
            return Count()
        free = math.prod(sizes) - self._touched
        if free < 4 * limits.SIZE_DIGITS:
            return Count.of(sum(self._total) << free)
        return Count(None, free + math.log2(sum(self._total)) if free < 2**1000 else None)

    def verdicts(self, rows: Rows) -> Verdicts:
        return np.array([verdict for verdict, _ in self._answers(rows)], np.int8)

    def votes(self, rows: Rows) -> Votes:
        return Votes.exact(np.array([vote for _, vote in self._answers(rows)], np.float64))

    def boundary(self, end: End, limit: int) -> Listing:
        problem, label = self.problem, POSITIVE if end == "specific" else NEGATIVE
        rows = problem.examples.take(problem.labels == label)
        rows = rows.take(rows.distinct()[0])
        if problem.tolerate:
            rows = rows.take(self.verdicts(rows) == label)
        listed = range(min(limit, len(rows)))
        instances = [instance_json(problem, rows, row) for row in listed]
        text = " ".join(f"({instance_text(problem, rows, row)})" for row in listed[:20])
        text += f" and {len(rows) - len(listed[:20]):,} more" * (len(rows) > len(listed[:20]))
        if end == "specific":
            member = Opaque(f"only {text}" if text else "nothing", instances)
        else:
            member = Opaque(f"all but {text}" if text else "anything", {"not": instances})
        definite = not problem.tolerate and not any(self._keys(problem.examples)[1])
        return Listing([member], definite and len(rows) <= limit)

    def boundary_json(self, listing: Listing) -> Json:
        return listing.members[0].as_json() if listing.members else []

    def suspects(self) -> Indices:
        disputed = self._said[0].keys() & self._said[1].keys() | self._knots.keys()
        keys, gapped = self._keys(self.problem.examples)
        return np.flatnonzero(
            [has or key in disputed for key, has in zip(keys, gapped, strict=True)]
        )

    def _answers(self, rows: Rows) -> list[tuple[int, float]]:
        known: dict[object, tuple[int, float]] = {}
        answers = []
        for key, has_gaps in zip(*self._keys(rows), strict=True):
            case = key if has_gaps or key in self._knots else self._costs(key)
            if case not in known:
                self._filled = 0
                known[case] = self._answer(self._completions(key) if has_gaps else frozenset([key]))
            answers.append(known[case])
        return answers

    def _answer(self, completions: frozenset[Instance]) -> tuple[int, float]:
        """Count the members that hold all the completions, and those that hold none."""
        if not completions:
            return DOUBT, 0.0
        rest, forced, fresh = self._total, [[1], [1]], 0
        knots = (self._knots.get(x) or _Knot((x,), ()) for x in completions)
        for knot in {knot.instances[0]: knot for knot in knots}.values():
            if not knot.gaps and self._costs(knot.instances[0]) == (0, 0):
                fresh += 1
                continue
            tally = self._tally(knot, {})
            rest = self._over(rest, self._series(tally, min(tally)))
            for label in (NEGATIVE, POSITIVE):
                part = self._tally(knot, dict.fromkeys(completions & {*knot.instances}, label))
                forced[label] = self._times(forced[label], self._series(part, min(tally)))
        total = sum(self._total) << fresh
        none, every = (sum(self._times(rest, part)) for part in forced)
        return (POSITIVE if every == total else NEGATIVE if none == total else DOUBT), every / total

    def _costs(self, instance: Instance) -> tuple[int, int]:
        """Return the errors of leaving an instance out, and of taking it in."""
        return self._said[1][instance], self._said[0][instance]

    def _tally(self, knot: _Knot, forced: Mapping[Instance, int]) -> Counter[int]:
        """Count the ways to label a knot's instances, by their number of errors."""
        states = Counter({(2 ** len(knot.gaps) - 1, 0): 1})  # unmet gaps and errors
        meets: dict[tuple[Instance, int], int] = defaultdict(int)
        for i, gap in enumerate(knot.gaps):
            for instance in gap.completions:
                meets[instance, gap.label] |= 1 << i
        due: dict[Instance, int] = defaultdict(int)  # the gaps whose last completion it is
        places = {instance: place for place, instance in enumerate(knot.instances)}
        for i, gap in enumerate(knot.gaps):
            due[max(gap.completions, key=places.__getitem__)] |= 1 << i
        work = 0
        for instance in knot.instances:
            after: Counter[tuple[int, int]] = Counter()
            for label in [forced[instance]] if instance in forced else (NEGATIVE, POSITIVE):
                met, cost = meets[instance, label], self._costs(instance)[label]
                for (unmet, errors), ways in states.items():
                    missed = bits.members(unmet & ~met & due[instance])
                    errors += cost + sum(knot.gaps[i].copies for i in missed)
                    if errors <= self.problem.tolerate:
                        after[unmet & ~met & ~due[instance], errors] += ways
            work += len(states := after) * (1 + len(knot.gaps) // 1_000)
            if work > limits.UNBIASED_STEPS:
                raise LimitError("the examples' gaps overlap in too many ways for `unbiased`")
        tally = Counter({self.problem.tolerate + 1: 0})
        tally.update({errors: ways for (_, errors), ways in states.items()})
        return tally

    def _series(self, tally: Counter[int], least: int) -> Series:
        return [tally[least + extra] for extra in range(self._slack + 1)]

    def _binomial(self, margin: int, count: int) -> Series:
        """Return the series of `count` instances whose wrong label costs `margin` errors more."""
        if not margin:
            return [2**count]
        return [0 if e % margin else math.comb(count, e // margin) for e in range(self._slack + 1)]

    def _times(self, one: Series, other: Series) -> Series:
        result = [0] * (self._slack + 1)
        for (i, a), (j, b) in product(enumerate(one), enumerate(other)):
            if i + j <= self._slack:
                result[i + j] += a * b
        return result

    def _over(self, whole: Series, factor: Series) -> Series:
        result: Series = []
        for i, item in enumerate(whole):
            result.append(
                (item - sum(a * factor[i - j] for j, a in enumerate(result))) // factor[0]
            )
        return result

    def _keys(self, rows: Rows) -> tuple[list[Instance], list[bool]]:
        """Return each row as a key, and whether it has gaps."""
        table = np.column_stack(rows.columns).astype(self._kind) + self._kind.type(0)
        pairs = zip(self.problem.attributes, rows.columns, strict=True)
        gapped = np.any([attribute.unknown(column) for attribute, column in pairs], axis=0)
        return table.view(f"V{table.itemsize * table.shape[1]}").ravel().tolist(), gapped.tolist()

    def _completions(self, key: Instance) -> frozenset[Instance]:
        """Return the completions of a row with gaps, or none if they are too many to matter."""
        cells = np.frombuffer(key, self._kind).tolist()
        choices = [a.completions(x) for a, x in zip(self.problem.attributes, cells, strict=True)]
        count = math.prod(map(len, choices))
        if not 0 < count <= len(self.problem.labels) + _VAST:
            return frozenset()
        self._filled += count
        if self._filled > limits.UNBIASED_COMPLETIONS:
            raise LimitError("the gaps can be filled in too many ways for `unbiased`")
        return frozenset(map(bytes, np.array([*product(*choices)], self._kind)))


def _tied(gaps: Iterable[_Gap]) -> dict[Instance, _Knot]:
    """Return the knot of each instance that is a completion of some example."""
    touching: dict[Instance, list[_Gap]] = defaultdict(list)
    for gap in gaps:
        for instance in gap.completions:
            touching[instance].append(gap)
    knots: dict[Instance, _Knot] = {}
    for start in sorted(touching):
        if start in knots:
            continue
        queue, reached, tied = [start], {start}, dict[_Gap, None]()
        for instance in queue:  # neighbours stay close together, so few gaps are open at a time
            for gap in [gap for gap in touching[instance] if gap not in tied]:
                queue += sorted(gap.completions - reached)
                reached |= gap.completions
                tied[gap] = None
        knots |= dict.fromkeys(queue, _Knot(tuple(queue), tuple(tied)))
    return knots
