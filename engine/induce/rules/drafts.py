"""Rule lists under construction, and the moves on them that need no new conditions.

The cost of a list is its errors + penalty × its conditions.
"""

import math
from collections.abc import Sequence
from functools import cached_property

from induce import bits, limits
from induce.errors import LimitError
from induce.rules.candidates import Candidates, Term


class Entry:
    """A rule, with the examples that it matches."""

    def __init__(self, pool: Candidates, term: Term, label: int) -> None:
        self.pool, self.term, self.label = pool, term, label
        self.rows, self.length = pool.covered(term), pool.length(term)

    @cached_property
    def shorter(self) -> list["Entry"]:
        """The rule without each of its conditions in turn."""
        terms = (self.term[:i] + self.term[i + 1 :] for i in range(len(self.term)))
        return [Entry(self.pool, term, self.label) for term in terms]

    def saves(self, wanted: int, unwanted: int) -> int:
        return (wanted & self.rows).bit_count() - (unwanted & self.rows).bit_count()


Draft = list[Entry]  # the last is the default, and has no conditions


class Drafts:
    """Scores and edits drafts. Each move looks only at the rows whose outcome it can change."""

    def __init__(self, pool: Candidates, penalty: float) -> None:
        problem = pool.problem
        self.pool, self.penalty, self.budget = pool, penalty, pool.budget
        self.classes = [bits.pack(problem.labels == c) for c in range(len(problem.classes))]
        self.labels = sorted(range(len(self.classes)), key=problem.classes.__getitem__)
        self.most = [problem.class_languages.get(c, problem.language).max for c in problem.classes]

    def entry(self, term: Term, label: int) -> Entry:
        return Entry(self.pool, tuple(sorted(term)), label)

    def commonest(self, rows: int) -> int:
        return max(self.labels, key=lambda label: (rows & self.classes[label]).bit_count())

    def reaching(self, draft: Draft) -> list[int]:
        """Return the rows that get as far as each rule."""
        found = [rows := self.pool.everything]
        for entry in draft[:-1]:
            found.append(rows := rows ^ (rows & entry.rows))
        return found

    def before(self, entry: Entry, right: int) -> int:
        """Return the rows that are right once a rule stands before rules that get `right`."""
        return right ^ ((right ^ self.classes[entry.label]) & entry.rows)

    def right(self, draft: Draft) -> list[int]:
        """Return the rows that the rules from each one onwards get right."""
        rows = 0
        return [rows := self.before(entry, rows) for entry in reversed(draft)][::-1]

    def stakes(self, label: int, reaching: int, right: int) -> tuple[int, int]:
        """Return the rows that a rule could put right and wrong, before rules that get `right`."""
        changed = (self.classes[label] ^ right) & reaching
        wanted = changed & self.classes[label]
        return wanted, changed ^ wanted

    def errors(self, draft: Draft) -> int:
        return self.pool.size - self.right(draft)[0].bit_count()

    def cost(self, draft: Draft) -> float:
        return self.errors(draft) + self.penalty * length(draft)

    def worth(self, entry: Entry, wanted: int, unwanted: int) -> float:
        return entry.saves(wanted, unwanted) - self.penalty * entry.length

    def pruned(self, draft: Draft) -> Draft:
        """Drop the rules and conditions that do not pay."""
        while True:
            reaching = self.reaching(draft)
            kept = [self.entry((), self.commonest(reaching[-1]))]
            right = self.classes[kept[0].label]
            for entry, rows in zip(draft[-2::-1], reaching[-2::-1], strict=True):
                stakes = self.stakes(entry.label, rows, right)
                worth = self.worth(entry, *stakes)
                for shorter in entry.shorter:
                    if (other := self.worth(shorter, *stakes)) >= worth:
                        entry, worth = shorter, other
                if worth > 0:
                    kept = [*kept, entry] if entry.term else [entry]
                    right = self.before(entry, right)
            self.budget.spend(8 * length(draft) * self.pool.step)
            if length(kept) == length(draft):
                return kept[::-1]
            draft = kept[::-1]

    def placed(self, draft: Draft, right: int, entries: Sequence[Entry]) -> Draft:
        """Add the best of some rules, if one pays, at the last of the places where it pays most."""
        best, chosen, tried = 0.0, None, 0
        for entry in entries:
            wanted, unwanted = self.stakes(entry.label, entry.rows, right)
            good, bad = wanted.bit_count() - self.penalty * entry.length, unwanted.bit_count()
            for place, earlier in enumerate(draft):
                if good < best:
                    break
                if good - bad >= best:
                    best, chosen = good - bad, (place, entry)
                if taken := wanted & earlier.rows:
                    wanted, good = wanted ^ taken, good - taken.bit_count()
                if taken := unwanted & earlier.rows:
                    unwanted, bad = unwanted ^ taken, bad - taken.bit_count()
                tried += 2
        self.budget.spend((tried + 6 * len(entries)) * self.pool.step)
        if chosen is None or math.isclose(best, 0, abs_tol=1e-9):
            return draft
        place, entry = chosen
        return [*draft[:place], entry, *draft[place:]]

    def reordered(self, draft: Draft) -> Draft:
        """Move each rule to its best place, where it may do without one of its conditions."""
        for entry in draft[:-1]:
            if self.budget.exhausted:
                break
            rest = [other for other in draft if other is not entry]
            forms = [entry, *(shorter for shorter in entry.shorter if shorter.term)]
            draft = self.placed(rest, self.right(rest)[0], forms)
            self.budget.spend(2 * len(rest) * self.pool.step)
        return draft


def length(draft: Draft) -> int:
    return sum(entry.length for entry in draft)


def check_size(rules: int, examples: int) -> None:
    """Refuse a list that would be too long to build."""
    if rules * examples > limits.RULES_BY_EXAMPLES:
        raise LimitError(
            f"this needs too many rules for {examples:,} examples",
            note=f"the most is {limits.RULES_BY_EXAMPLES // examples:,}",
            help="give a higher `penalty`, or fewer classes",
        )
