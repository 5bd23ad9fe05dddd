"""Rule lists under construction, and the moves on them that need no new conditions.

The cost of a list is its errors + penalty × its conditions.
"""

import math
from collections.abc import Sequence
from functools import cached_property

from induce import bits, limits
from induce.errors import LimitError
from induce.rules.candidates import Candidates, CandidateSet


class WorkingRule:
    """A rule, with the examples that it matches."""

    def __init__(self, pool: Candidates, term: CandidateSet, label: int) -> None:
        self.pool, self.term, self.label = pool, term, label
        self.rows, self.length = pool.covered(term), pool.length(term)

    @cached_property
    def shorter(self) -> list["WorkingRule"]:
        """The rule without each of its conditions in turn."""
        terms = (self.term[:i] + self.term[i + 1 :] for i in range(len(self.term)))
        return [WorkingRule(self.pool, term, self.label) for term in terms]

    def saves(self, wanted: int, unwanted: int) -> int:
        """Count the `wanted` rows that it matches, less the `unwanted` ones."""
        return (wanted & self.rows).bit_count() - (unwanted & self.rows).bit_count()


Rules = list[WorkingRule]  # the last is the default, and has no conditions


class Editor:
    """Scores and edits lists. Each move looks only at the rows whose outcome it can change."""

    def __init__(self, pool: Candidates, penalty: float) -> None:
        problem = pool.problem
        self.pool, self.penalty, self.budget = pool, penalty, pool.budget
        self.classes = [bits.pack(problem.labels == c) for c in range(len(problem.classes))]
        self.labels = sorted(range(len(self.classes)), key=problem.classes.__getitem__)
        self.most = [problem.class_languages.get(c, problem.language).max for c in problem.classes]

    def rule(self, term: CandidateSet, label: int) -> WorkingRule:
        return WorkingRule(self.pool, tuple(sorted(term)), label)

    def commonest(self, rows: int) -> int:
        return max(self.labels, key=lambda label: (rows & self.classes[label]).bit_count())

    def reaching(self, rules: Rules) -> list[int]:
        """Return the rows that get as far as each rule."""
        found = [rows := self.pool.everything]
        for rule in rules[:-1]:
            found.append(rows := rows ^ (rows & rule.rows))
        return found

    def before(self, rule: WorkingRule, right: int) -> int:
        """Return the rows that are right once a rule stands before rules that get `right`."""
        return right ^ ((right ^ self.classes[rule.label]) & rule.rows)

    def right(self, rules: Rules) -> list[int]:
        """Return the rows that the rules from each one onwards get right."""
        rows = 0
        return [rows := self.before(rule, rows) for rule in reversed(rules)][::-1]

    def affected(self, label: int, reaching: int, right: int) -> tuple[int, int]:
        """Return the rows that a rule could put right and wrong, before rules that get `right`."""
        changed = (self.classes[label] ^ right) & reaching
        wanted = changed & self.classes[label]
        return wanted, changed ^ wanted

    def errors(self, rules: Rules) -> int:
        return self.pool.size - self.right(rules)[0].bit_count()

    def cost(self, rules: Rules) -> float:
        return self.errors(rules) + self.penalty * length(rules)

    def net_saving(self, rule: WorkingRule, wanted: int, unwanted: int) -> float:
        """Return what a rule takes off the cost, given the rows that it can put right and wrong."""
        return rule.saves(wanted, unwanted) - self.penalty * rule.length

    def pruned(self, rules: Rules) -> Rules:
        """Drop the rules and conditions that do not pay."""
        while True:
            reaching = self.reaching(rules)
            kept = [self.rule((), self.commonest(reaching[-1]))]
            right = self.classes[kept[0].label]
            for rule, rows in zip(rules[-2::-1], reaching[-2::-1], strict=True):
                affected = self.affected(rule.label, rows, right)
                saved = self.net_saving(rule, *affected)
                for shorter in rule.shorter:
                    if (other := self.net_saving(shorter, *affected)) >= saved:
                        rule, saved = shorter, other
                if saved > 0:
                    kept = [*kept, rule] if rule.term else [rule]
                    right = self.before(rule, right)
            self.budget.spend(8 * length(rules) * self.pool.step)
            if length(kept) == length(rules):
                return kept[::-1]
            rules = kept[::-1]

    def placed(self, rules: Rules, right: int, new_rules: Sequence[WorkingRule]) -> Rules:
        """Add the best of some rules, if one pays, at the last of the places where it pays most."""
        best, chosen, tried = 0.0, None, 0
        for rule in new_rules:
            wanted, unwanted = self.affected(rule.label, rule.rows, right)
            good, bad = wanted.bit_count() - self.penalty * rule.length, unwanted.bit_count()
            for place, earlier in enumerate(rules):
                if good < best:
                    break
                if good - bad >= best:
                    best, chosen = good - bad, (place, rule)
                if taken := wanted & earlier.rows:
                    wanted, good = wanted ^ taken, good - taken.bit_count()
                if taken := unwanted & earlier.rows:
                    unwanted, bad = unwanted ^ taken, bad - taken.bit_count()
                tried += 2
        self.budget.spend((tried + 6 * len(new_rules)) * self.pool.step)
        if chosen is None or math.isclose(best, 0, abs_tol=1e-9):
            return rules
        place, rule = chosen
        return [*rules[:place], rule, *rules[place:]]

    def reordered(self, rules: Rules) -> Rules:
        """Move each rule to its best place, where it may do without one of its conditions."""
        for rule in rules[:-1]:
            if self.budget.exhausted:
                break
            rest = [other for other in rules if other is not rule]
            forms = [rule, *(shorter for shorter in rule.shorter if shorter.term)]
            rules = self.placed(rest, self.right(rest)[0], forms)
            self.budget.spend(2 * len(rest) * self.pool.step)
        return rules


def length(rules: Rules) -> int:
    return sum(rule.length for rule in rules)


def check_size(rules: int, examples: int) -> None:
    """Refuse a list that would be too long to build."""
    if rules * examples > limits.RULES_BY_EXAMPLES:
        raise LimitError(
            f"this needs too many rules for {examples:,} examples",
            note=f"the most is {limits.RULES_BY_EXAMPLES // examples:,}",
            help="give a higher `penalty`, or fewer classes",
        )
