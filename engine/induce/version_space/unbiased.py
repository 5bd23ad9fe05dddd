"""The unbiased learner's space: every set of instances (Mitchell 1997, section 2.7).

Each instance is in or out on its own, so the members are counted by multiplying *series*:
lists whose item `e` is the number of ways to make `e` errors more than the fewest possible.
Only an example with missing values ties instances together.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.budget import Budget
from induce.errors import LimitError
from induce.logic.order import End
from induce.model.answers import DOUBT, NEGATIVE, POSITIVE, Votes
from induce.model.hypotheses import Json, Opaque
from induce.model.instances import instance_json, instance_text
from induce.model.problem import Problem
from induce.model.rows import Indices, Rows
from induce.version_space.space import Count, Listing, Space, Verdicts

Series = list[int]
Key = bytes

# An example with this many more completions than there are examples holds in every member but a
# share too small for a float, in a space too large for its size to be written.
_VAST = 4_096


class _Incomplete(NamedTuple):
    """`copies` of an incomplete example, which is wrong unless some completion has its label."""

    completions: frozenset[Key]
    label: int
    copies: int


class _Component(NamedTuple):
    """Instances, and the incomplete examples that tie them together."""

    instances: tuple[Key, ...]
    examples: tuple[_Incomplete, ...]


class UnbiasedVersionSpace(Space):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._kind = np.result_type(*(attribute.dtype for attribute in problem.attributes))
        keys, incomplete = self._keys(problem.examples)
        # For each label, how many complete examples give it to each instance.
        self._labelled: list[Counter[Key]] = [Counter(), Counter()]
        patterns: Counter[tuple[Key, int]] = Counter()
        for key, is_incomplete, label in zip(
            keys, incomplete, problem.labels.tolist(), strict=True
        ):
            if is_incomplete:
                patterns[key, label] += 1
            else:
                self._labelled[label][key] += 1
        self._completed = 0
        copies: Counter[tuple[frozenset[Key], int]] = Counter()
        for (key, label), count in patterns.items():  # two patterns may have the same completions
            copies[self._completions(key), label] += count
        self._components = _linked(
            _Incomplete(*example, count) for example, count in copies.items() if example[0]
        )
        components = [
            *{id(component): component for component in self._components.values()}.values()
        ]
        loose = (self._labelled[0].keys() | self._labelled[1].keys()) - self._components.keys()
        self._touched = len(loose) + len(self._components)
        tallies = [self._tally(component, {}) for component in components]
        self._spare_errors = problem.tolerate - sum(map(min, tallies))
        self._spare_errors -= sum(min(self._costs(instance)) for instance in loose)
        margins = Counter(abs(self._labelled[1][x] - self._labelled[0][x]) for x in loose)
        self._spare_errors = min(self._spare_errors, len(problem.labels))
        factors = [self._series(tally, min(tally)) for tally in tallies]
        factors += [self._binomial(margin, count) for margin, count in margins.items()]
        self._total = reduce(self._times, factors, [1])

    def consistent(self) -> bool:
        return self._spare_errors >= 0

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

    def bounds(self, end: End, limit: int) -> Listing:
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
        disputed = self._labelled[0].keys() & self._labelled[1].keys() | self._components.keys()
        keys, incomplete = self._keys(self.problem.examples)
        return np.flatnonzero(
            [has or key in disputed for key, has in zip(keys, incomplete, strict=True)]
        )

    def _answers(self, rows: Rows) -> list[tuple[int, float]]:
        known: dict[object, tuple[int, float]] = {}
        answers = []
        for key, is_incomplete in zip(*self._keys(rows), strict=True):
            case = key if is_incomplete or key in self._components else self._costs(key)
            if case not in known:
                self._completed = 0
                known[case] = self._answer(
                    self._completions(key) if is_incomplete else frozenset([key])
                )
            answers.append(known[case])
        return answers

    def _answer(self, completions: frozenset[Key]) -> tuple[int, float]:
        """Count the members that hold all the completions, and those that hold none."""
        if not completions:
            return DOUBT, 0.0
        rest, forced, fresh = self._total, [[1], [1]], 0
        components = (self._components.get(x) or _Component((x,), ()) for x in completions)
        for component in {component.instances[0]: component for component in components}.values():
            if not component.examples and self._costs(component.instances[0]) == (0, 0):
                fresh += 1
                continue
            tally = self._tally(component, {})
            rest = self._over(rest, self._series(tally, min(tally)))
            for label in (NEGATIVE, POSITIVE):
                part = self._tally(
                    component, dict.fromkeys(completions & {*component.instances}, label)
                )
                forced[label] = self._times(forced[label], self._series(part, min(tally)))
        total = sum(self._total) << fresh
        none, every = (sum(self._times(rest, part)) for part in forced)
        return (POSITIVE if every == total else NEGATIVE if none == total else DOUBT), every / total

    def _costs(self, instance: Key) -> tuple[int, int]:
        """Return the errors of leaving an instance out, and of taking it in."""
        return self._labelled[1][instance], self._labelled[0][instance]

    def _tally(self, component: _Component, forced: Mapping[Key, int]) -> Counter[int]:
        """Count the ways to label a component's instances, by their number of errors."""
        states = Counter({(2 ** len(component.examples) - 1, 0): 1})  # unmet examples and errors
        meets: dict[tuple[Key, int], int] = defaultdict(int)
        for i, example in enumerate(component.examples):
            for instance in example.completions:
                meets[instance, example.label] |= 1 << i
        due: dict[Key, int] = defaultdict(int)  # the examples whose last completion it is
        places = {instance: place for place, instance in enumerate(component.instances)}
        for i, example in enumerate(component.examples):
            due[max(example.completions, key=places.__getitem__)] |= 1 << i
        message = "the examples' missing values overlap in too many ways for `unbiased`"
        budget = Budget(limits.UNBIASED_STEPS, LimitError(message))
        for instance in component.instances:
            after: Counter[tuple[int, int]] = Counter()
            for label in [forced[instance]] if instance in forced else (NEGATIVE, POSITIVE):
                met, cost = meets[instance, label], self._costs(instance)[label]
                for (unmet, errors), ways in states.items():
                    missed = bits.members(unmet & ~met & due[instance])
                    errors += cost + sum(component.examples[i].copies for i in missed)
                    if errors <= self.problem.tolerate:
                        after[unmet & ~met & ~due[instance], errors] += ways
            states = after
            budget.spend(len(states) * (1 + len(component.examples) // 1_000))
        tally = Counter({self.problem.tolerate + 1: 0})
        tally.update({errors: ways for (_, errors), ways in states.items()})
        return tally

    def _series(self, tally: Counter[int], least: int) -> Series:
        return [tally[least + extra] for extra in range(self._spare_errors + 1)]

    def _binomial(self, margin: int, count: int) -> Series:
        """Return the series of `count` instances whose wrong label costs `margin` errors more."""
        if not margin:
            return [2**count]
        return [
            0 if e % margin else math.comb(count, e // margin)
            for e in range(self._spare_errors + 1)
        ]

    def _times(self, one: Series, other: Series) -> Series:
        result = [0] * (self._spare_errors + 1)
        for (i, a), (j, b) in product(enumerate(one), enumerate(other)):
            if i + j <= self._spare_errors:
                result[i + j] += a * b
        return result

    def _over(self, whole: Series, factor: Series) -> Series:
        result: Series = []
        for i, item in enumerate(whole):
            result.append(
                (item - sum(a * factor[i - j] for j, a in enumerate(result))) // factor[0]
            )
        return result

    def _keys(self, rows: Rows) -> tuple[list[Key], list[bool]]:
        """Return each row as a key, and whether it has a missing value."""
        table = np.column_stack(rows.columns).astype(self._kind) + self._kind.type(0)
        pairs = zip(self.problem.attributes, rows.columns, strict=True)
        incomplete = np.any([attribute.unknown(column) for attribute, column in pairs], axis=0)
        return table.view(
            f"V{table.itemsize * table.shape[1]}"
        ).ravel().tolist(), incomplete.tolist()

    def _completions(self, key: Key) -> frozenset[Key]:
        """Return the completions of an incomplete row, or none if they are too many to matter."""
        cells = np.frombuffer(key, self._kind).tolist()
        choices = [a.completions(x) for a, x in zip(self.problem.attributes, cells, strict=True)]
        count = math.prod(map(len, choices))
        if not 0 < count <= len(self.problem.labels) + _VAST:
            return frozenset()
        self._completed += count
        if self._completed > limits.UNBIASED_COMPLETIONS:
            raise LimitError("the missing values can be completed in too many ways for `unbiased`")
        return frozenset(map(bytes, np.array([*product(*choices)], self._kind)))


def _linked(examples: Iterable[_Incomplete]) -> dict[Key, _Component]:
    """Return the component of each instance that is a completion of some example."""
    touching: dict[Key, list[_Incomplete]] = defaultdict(list)
    for example in examples:
        for instance in example.completions:
            touching[instance].append(example)
    components: dict[Key, _Component] = {}
    for start in sorted(touching):
        if start in components:
            continue
        queue, reached, tied = [start], {start}, dict[_Incomplete, None]()
        for instance in queue:  # neighbours stay close together, so few examples are open at a time
            for example in [example for example in touching[instance] if example not in tied]:
                queue += sorted(example.completions - reached)
                reached |= example.completions
                tied[example] = None
        components |= dict.fromkeys(queue, _Component(tuple(queue), tuple(tied)))
    return components
