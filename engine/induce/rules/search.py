"""The search for a rule list with the least errors + penalty × conditions."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from induce import bits
from induce.rules.candidates import Candidates, Term
from induce.rules.growth import Goal, grow

_TIE = 1e-3


class Entry(NamedTuple):
    """A rule, with the examples that it matches. A list ends in one with no conditions."""

    term: Term
    label: int
    rows: int


Draft = list[Entry]


class Search:
    """Builds and improves drafts. Each move looks only at the rows whose outcome it can change."""

    def __init__(self, pool: Candidates) -> None:
        problem = pool.problem
        self.pool, self.penalty, self.width = pool, 1.0, 2
        self.classes = [bits.pack(problem.labels == c) for c in range(len(problem.classes))]
        self.others = [pool.everything ^ rows for rows in self.classes]
        self.labels = sorted(range(len(self.classes)), key=problem.classes.__getitem__)
        languages = (
            problem.class_languages.get(name, problem.language) for name in problem.classes
        )
        self.most = [language.max for language in languages]
        self._settled: set[Any] = set()

    def entry(self, term: Term, label: int) -> Entry:
        return Entry(tuple(sorted(term)), label, self.pool.covered(term))

    def commonest(self, rows: int) -> int:
        return max(self.labels, key=lambda label: (rows & self.classes[label]).bit_count())

    def reaching(self, draft: Draft) -> list[int]:
        """Return the rows that get as far as each rule."""
        found = [self.pool.everything]
        for entry in draft[:-1]:
            found.append(found[-1] ^ (found[-1] & entry.rows))
        return found

    def right(self, draft: Draft) -> list[int]:
        """Return the rows that the rules from each one onwards get right."""
        found, rows = [], 0
        for entry in reversed(draft):
            rows ^= (rows ^ self.classes[entry.label]) & entry.rows
            found.append(rows)
        return found[::-1]

    def stakes(self, label: int, reaching: int, right: int) -> tuple[int, int]:
        """Return the rows that a rule would put right and wrong, before rules that get `right`."""
        changed = (self.classes[label] ^ right) & reaching
        wanted = changed & self.classes[label]
        return wanted, changed ^ wanted

    def errors(self, draft: Draft) -> int:
        return self.pool.size - self.right(draft)[0].bit_count()

    def length(self, draft: Draft) -> int:
        return sum(self.pool.length(entry.term) for entry in draft)

    def cost(self, draft: Draft) -> float:
        return self.errors(draft) + self.penalty * self.length(draft)

    def saving(self, good: Any, bad: Any, length: Any) -> Any:
        return good - bad - self.penalty * length

    def thrift(self, good: Any, bad: Any, length: Any) -> Any:
        return good / (bad + self.penalty * length)

    def cover(self) -> Draft:
        """Build a list from the top: each rule is the one that settles rows at the least cost."""
        draft: Draft = []
        left = self.pool.everything
        offers: dict[int, tuple[Entry, int]] = {}
        while True:
            default = self.commonest(left)
            wrong = (left & self.others[default]).bit_count()
            if wrong <= self.penalty:
                break
            stale = [
                c
                for c in self.labels
                if left & self.classes[c]
                and (
                    c not in offers
                    or (offers[c][0].rows & left & self.classes[c]).bit_count() < offers[c][1]
                    or len(self.labels) < 4
                )
            ]
            goals = [
                Goal(left & self.classes[c], left & self.others[c], self.most[c], 0) for c in stale
            ]
            for c, term in zip(stale, grow(self.pool, goals, self.thrift, self.width), strict=True):
                offers.pop(c, None)
                if term:
                    e = self.entry(term, c)
                    offers[c] = e, (e.rows & left & self.classes[c]).bit_count()

            def value(e):
                rows = e.rows & left
                good = (rows & self.classes[e.label]).bit_count()
                return self.thrift(good, rows.bit_count() - good, self.pool.length(e.term))

            best = max((e for e, _ in offers.values()), key=value, default=None)
            if best is None or value(best) <= 1:
                break
            del offers[best.label]
            draft.append(best)
            left ^= left & best.rows
        return [*draft, self.entry((), default)]

    def pruned(self, draft: Draft) -> Draft:
        """Drop the rules and conditions that do not pay, the least useful first."""
        draft = list(draft)
        while True:
            reaching, right = self.reaching(draft), self.right(draft)
            default = self.commonest(reaching[-1])
            if default != draft[-1].label:
                draft[-1] = self.entry((), default)
                continue
            best, move = 0.0, None
            for i, entry in enumerate(draft[:-1]):
                wanted, unwanted = self.stakes(entry.label, reaching[i], right[i + 1])
                now = self._value(entry.term, wanted, unwanted)
                if -now >= best:
                    best, move = -now, (i, None)
            if move is None:
                for i, entry in enumerate(draft[:-1]):
                    wanted, unwanted = self.stakes(entry.label, reaching[i], right[i + 1])
                    now = self._value(entry.term, wanted, unwanted)
                    for term in _shorter(entry.term):
                        if (gain := self._value(term, wanted, unwanted) - now) >= best:
                            best, move = gain, (i, term)
            if move is None:
                return draft
            i, term = move
            if term is None:
                del draft[i]
            else:
                draft[i] = self.entry(term, draft[i].label)
                if not term:
                    del draft[i + 1 :]

    def _value(self, term: Term, wanted: int, unwanted: int) -> float:
        rows = self.pool.covered(term)
        saved = (wanted & rows).bit_count() - (unwanted & rows).bit_count()
        return saved - self.penalty * self.pool.length(term)

    def placed(self, draft: Draft, entries: Sequence[Entry]) -> tuple[float, int, Entry]:
        """Return the greatest saving from adding one of some rules, the last such place, and it."""
        reaching, right = self.reaching(draft), self.right(draft)[0]
        best = -math.inf, 0, entries[0]
        for entry in entries:
            wanted, unwanted = self.stakes(entry.label, entry.rows, right)
            price = self.penalty * self.pool.length(entry.term)
            for place, rows in enumerate(reaching):
                good = (wanted & rows).bit_count() - price
                if good < best[0]:
                    break
                if (value := good - (unwanted & rows).bit_count()) >= best[0]:
                    best = value, place, entry
        return best

    def reordered(self, draft: Draft) -> Draft:
        """Move each rule to its best place, where it may do without one of its conditions."""
        draft = list(draft)
        for entry in draft[:-1]:
            draft.remove(entry)
            shorter = [self.entry(term, entry.label) for term in _shorter(entry.term) if term]
            value, place, moved = self.placed(draft, [entry, *shorter])
            if value > 0:
                draft.insert(place, moved)
        return draft

    def regrown(self, draft: Draft) -> Draft:
        """Swap or add conditions in each rule, and add rules."""
        reaching, right = self.reaching(draft), self.right(draft)
        goals, sources = [], []
        for i, entry in enumerate(draft[:-1]):
            wanted, unwanted = self.stakes(entry.label, reaching[i], right[i + 1])
            floor = self._value(entry.term, wanted, unwanted) + _TIE
            starts = (entry.term, *_shorter(entry.term))
            goals.append(Goal(wanted, unwanted, self.most[entry.label], floor, starts))
            sources.append((entry, entry.label))
        for place in sorted({0, len(draft) // 2, len(draft) - 1}):
            for label in self.labels:
                wanted, unwanted = self.stakes(label, reaching[place], right[0])
                goals.append(Goal(wanted, unwanted, self.most[label], _TIE))
                sources.append((None, label))
        fresh = [
            i for i, goal in enumerate(goals) if hash((goal, self.penalty)) not in self._settled
        ]
        terms = grow(self.pool, [goals[i] for i in fresh], self.saving, self.width)
        found = []
        for i, term in zip(fresh, terms, strict=True):
            if term is None:
                self._settled.add(hash((goals[i], self.penalty)))
            else:
                gain = self._value(term, goals[i].wanted, goals[i].unwanted) - goals[i].floor
                found.append((-gain, i, term))
        cost = self.cost(draft)
        for _, i, term in sorted(found):
            old, label = sources[i]
            trial = [entry for entry in draft if entry is not old]
            _, place, entry = self.placed(trial, [self.entry(term, label)])
            trial.insert(place, entry)
            if (new := self.cost(trial)) < cost:
                draft, cost = trial, new
        return draft

    def descend(self, draft: Draft) -> Draft:
        """Improve a list until no move pays."""
        while True:
            draft = self.reordered(self.pruned(draft))
            better = self.regrown(draft)
            if better is draft:
                return self.pruned(draft)
            draft = better


def _shorter(term: Term) -> list[Term]:
    return [term[:i] + term[i + 1 :] for i in range(len(term))]
