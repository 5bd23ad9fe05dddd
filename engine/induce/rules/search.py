"""The search for a rule list of least cost: a greedy cover, then iterated local search."""

import random
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from induce.rules.candidates import Candidates
from induce.rules.drafts import Draft, Drafts, Entry, check_size
from induce.rules.growth import Goal, grow

_TIE = 1e-4
_PRIME = 1_073_741_789


class _Offer(NamedTuple):
    """The thriftiest rule for a class, if any would do, when `size` rows were left."""

    entry: Entry | None
    size: int
    thrift: float


class Search(Drafts):
    """The moves that grow new conditions."""

    def __init__(self, pool: Candidates, penalty: float) -> None:
        super().__init__(pool, penalty)
        self._random = random.Random(0)
        self._fruitless: set[Hashable] = set()

    def saving(self, good: Any, bad: Any, length: Any) -> Any:
        """What a rule takes off the cost of a finished list."""
        return good - bad - self.penalty * length

    def thrift(self, good: Any, bad: Any, length: Any) -> Any:
        """The rows that a rule settles for each unit of cost, as in a greedy set cover."""
        return good / (bad + self.penalty * length)

    def cover(self, start: Sequence[Entry] = (), without: int | None = None) -> Draft:
        """Finish a list from the top with the thriftiest rules, for all classes but `without`."""
        draft = list(start)
        left = self.reaching([*draft, self.entry((), 0)])[-1]
        offers: dict[int, _Offer] = {}
        while self._split(self.commonest(left), left)[1].bit_count() > self.penalty:
            size = left.bit_count()
            labels = [c for c in self.labels if c not in offers and c != without]
            goals = [Goal(*self._split(c, left), self.most[c], 1) for c in labels]
            for c, term in zip(labels, grow(self.pool, goals, self.thrift), strict=True):
                entry = self.entry(term, c) if term else None
                offers[c] = _Offer(entry, size, self._thrift_on(entry, left))
            values = {c: self._thrift_on(offer.entry, left) for c, offer in offers.items()}
            # Of many classes, most are hardly touched by the last rule, and their offers stand.
            if stale := [c for c, offer in offers.items() if values[c] < 0.9 * offer.thrift]:
                offers = {c: offer for c, offer in offers.items() if c not in stale}
                continue
            best = offers.pop(max(values, key=values.__getitem__)).entry
            if best is None:
                if all(offer.size == size for offer in offers.values()):
                    break
                offers = {}
                continue
            draft.append(best)
            left ^= left & best.rows
            check_size(len(draft), self.pool.size)
            many = len(self.labels) >= 4
            offers = {c: o for c, o in offers.items() if many and (o.entry or size > o.size * 0.7)}
        return [*draft, self.entry((), self.commonest(left))]

    def _thrift_on(self, entry: Entry | None, left: int) -> float:
        if entry is None:
            return 0
        good, bad = self._split(entry.label, entry.rows & left)
        return float(self.thrift(good.bit_count(), bad.bit_count(), entry.length))

    def _split(self, label: int, rows: int) -> tuple[int, int]:
        inside = rows & self.classes[label]
        return inside, rows ^ inside

    def regrown(self, draft: Draft, old_rules: bool) -> Draft:
        """Add a rule for each class and, with `old_rules`, swap or add conditions in the others."""
        reaching, right = self.reaching(draft), self.right(draft)
        jobs: list[tuple[Goal, int, Entry | None]] = [
            (Goal(*self.stakes(c, reaching[0], right[0]), self.most[c], _TIE), c, None)
            for c in self.labels
        ]
        for i, entry in enumerate(draft[:-1] if old_rules else []):
            near = 0
            for shorter in entry.shorter:
                near |= shorter.rows
            stakes = self.stakes(entry.label, reaching[i] & near, right[i + 1])
            starts = (entry.term, *(shorter.term for shorter in entry.shorter))
            goal = Goal(*stakes, self.most[entry.label], self.worth(entry, *stakes) + _TIE, starts)
            jobs.append((goal, entry.label, entry))
        jobs = [job for job in jobs if self._key(job[0]) not in self._fruitless]
        terms = grow(self.pool, [goal for goal, _, _ in jobs], self.saving)
        found = []
        for (goal, label, old), term in zip(jobs, terms, strict=True):
            if term is None:
                self._fruitless.add(self._key(goal))
            else:
                new = self.entry(term, label)
                found.append((goal.floor - self.worth(new, goal.wanted, goal.unwanted), new, old))
        cost = self.cost(draft)
        for _, new, old in sorted(found, key=lambda change: change[0]):
            rest = [entry for entry in draft if entry is not old]
            trial = self.placed(rest, self.right(rest)[0], [new])
            if (trial_cost := self.cost(trial)) < cost - _TIE / 2:
                draft, cost = trial, trial_cost
        return draft

    def _key(self, goal: Goal) -> Hashable:
        """Name a search briefly. Python's own hash of an integer is the same for many sets."""
        return goal.wanted % _PRIME, goal.unwanted % _PRIME, goal.most, goal.starts, self.penalty

    def descend(self, draft: Draft, old_rules: bool = True) -> Draft:
        """Improve a list until no move pays, or the work allowed is spent."""
        while True:
            draft = self.reordered(draft)
            if self.budget.exhausted or (better := self.regrown(draft, old_rules)) is draft:
                return self.pruned(draft)
            draft = better

    def shaken(self, draft: Draft) -> Draft:
        """Spoil part of a list, so that a descent from it may end somewhere better."""
        *rules, default = draft
        chance, victim = self._random.random(), self._random.choice(rules)
        if chance < 0.35:
            place = int(self._random.random() ** 2 * len(rules))
            return self.cover(rules[:place], without=self._random.choice(draft).label)
        if chance < 0.6:
            condition = self._random.choice(victim.term)
            return [entry for entry in draft if condition not in entry.term]
        victims = self._random.choices(rules, k=self._random.randint(1, 3))
        return [*(entry for entry in rules if entry not in victims), default]
