"""The search for a rule list of least cost: a greedy cover, then iterated local search."""

import random
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from induce.rules.candidates import Candidates
from induce.rules.growth import Goal, grow
from induce.rules.lists import Editor, Rules, WorkingRule, check_size

_TIE = 1e-4
_PRIME = 1_073_741_789


class _Proposal(NamedTuple):
    """The best next rule for a class, if any would do, as found when `size` rows were left."""

    rule: WorkingRule | None
    size: int
    gain_per_cost: float


class Search(Editor):
    """The moves that grow new conditions. So many `copies` of a row are one observation."""

    def __init__(self, pool: Candidates, penalty: float, copies: float = 1) -> None:
        super().__init__(pool, penalty)
        self.copies = copies
        self._random = random.Random(0)
        self._fruitless: set[Hashable] = set()

    def saving(self, good: Any, bad: Any, length: Any) -> Any:
        """What a rule takes off the cost of a finished list."""
        return good - bad - self.penalty * length

    def gain_per_cost(self, good: Any, bad: Any, length: Any) -> Any:
        """The rows that a rule settles for each unit of cost, as in a greedy set cover."""
        return good / (bad + self.penalty * length)

    def adopted(self, rules: Rules) -> Rules:
        """Return the rules of another search as rules on this one's examples."""
        old = rules[0].pool
        terms = [tuple(self.pool.add(old.position[c], old.tests[c]) for c in e.term) for e in rules]
        return [self.rule(term, rule.label) for term, rule in zip(terms, rules, strict=True)]

    def cover(self, start: Sequence[WorkingRule] = (), without: int | None = None) -> Rules:
        """Finish a list, greedily by gain per cost, with rules for all classes but `without`."""
        rules = list(start)
        left = self.reaching([*rules, self.rule((), 0)])[-1]
        proposals: dict[int, _Proposal] = {}
        while self._split(self.commonest(left), left)[1].bit_count() > self.penalty:
            size = left.bit_count()
            labels = [c for c in self.labels if c not in proposals and c != without]
            goals = [Goal(*self._split(c, left), self.most[c], 1) for c in labels]
            for c, term in zip(labels, grow(self.pool, goals, self.gain_per_cost), strict=True):
                rule = self.rule(term, c) if term else None
                proposals[c] = _Proposal(rule, size, self._gain_among(rule, left))
            values = {c: self._gain_among(proposal.rule, left) for c, proposal in proposals.items()}
            # Of many classes, most are hardly touched by the last rule, and their proposals stand.
            if stale := [
                c for c, proposal in proposals.items() if values[c] < 0.9 * proposal.gain_per_cost
            ]:
                proposals = {c: proposal for c, proposal in proposals.items() if c not in stale}
                continue
            best = proposals.pop(max(values, key=values.__getitem__)).rule
            if best is None:
                if all(proposal.size == size for proposal in proposals.values()):
                    break
                proposals = {}
                continue
            rules.append(best)
            left ^= left & best.rows
            check_size(len(rules), self.pool.size)
            many = len(self.labels) >= 4
            proposals = {
                c: p for c, p in proposals.items() if many and (p.rule or size > p.size * 0.7)
            }
        return [*rules, self.rule((), self.commonest(left))]

    def _gain_among(self, rule: WorkingRule | None, left: int) -> float:
        if rule is None:
            return 0
        good, bad = self._split(rule.label, rule.rows & left)
        return float(self.gain_per_cost(good.bit_count(), bad.bit_count(), rule.length))

    def _split(self, label: int, rows: int) -> tuple[int, int]:
        inside = rows & self.classes[label]
        return inside, rows ^ inside

    def regrown(self, rules: Rules, old_rules: bool, depths: Sequence[float]) -> Rules:
        """Add rules for each class and, with `old_rules`, swap or add conditions in the others.

        New rules are grown on the rows that reach each of `depths`: 0 is the top and 1 the end.
        """
        reaching, right = self.reaching(rules), self.right(rules)
        jobs: list[tuple[Goal, int, WorkingRule | None]] = [
            (Goal(*self.affected(c, reaching[i], right[i]), self.most[c], _TIE), c, None)
            for i in sorted({int(depth * (len(rules) - 1)) for depth in depths})
            for c in self.labels
        ]
        for i, rule in enumerate(rules[:-1] if old_rules else []):
            near = 0
            for shorter in rule.shorter:
                near |= shorter.rows
            affected = self.affected(rule.label, reaching[i] & near, right[i + 1])
            starts = (rule.term, *(shorter.term for shorter in rule.shorter))
            to_beat = self.net_saving(rule, *affected) + _TIE
            goal = Goal(*affected, self.most[rule.label], to_beat, starts)
            jobs.append((goal, rule.label, rule))
        jobs = [job for job in jobs if self._key(job[0]) not in self._fruitless]
        terms = grow(self.pool, [goal for goal, _, _ in jobs], self.saving)
        found = []
        for (goal, label, old), term in zip(jobs, terms, strict=True):
            if term is None:
                self._fruitless.add(self._key(goal))
            else:
                new = self.rule(term, label)
                found.append(
                    (goal.to_beat - self.net_saving(new, goal.wanted, goal.unwanted), new, old)
                )
        cost = self.cost(rules)
        for _, new, old in sorted(found, key=lambda change: change[0]):
            rest = [rule for rule in rules if rule is not old]
            trial = self.placed(rest, self.right(rest)[0], [new])
            if (trial_cost := self.cost(trial)) < cost - _TIE / 2:
                rules, cost = trial, trial_cost
        return rules

    def _key(self, goal: Goal) -> Hashable:
        """Name a search briefly. Python's own hash of an integer is the same for many sets."""
        return goal.wanted % _PRIME, goal.unwanted % _PRIME, goal.most, goal.starts, self.penalty

    def descend(
        self, rules: Rules, old_rules: bool = True, depths: Sequence[float] = (0,)
    ) -> Rules:
        """Improve a list until no move pays, or the work allowed is spent."""
        while True:
            rules = self.reordered(rules)
            if self.budget.exhausted or (better := self.regrown(rules, old_rules, depths)) is rules:
                return self.pruned(rules)
            rules = better

    def perturbed(self, rules: Rules) -> Rules:
        """Drop or rebuild part of a list, so that a descent from it may end somewhere better."""
        *kept, default = rules
        chance, victim = self._random.random(), self._random.choice(kept)
        if chance < 0.35:
            place = int(self._random.random() ** 2 * len(kept))
            return self.cover(kept[:place], without=self._random.choice(rules).label)
        if chance < 0.6:
            condition = self._random.choice(victim.term)
            return [rule for rule in rules if condition not in rule.term]
        victims = self._random.choices(kept, k=self._random.randint(1, 3))
        return [*(rule for rule in kept if rule not in victims), default]
