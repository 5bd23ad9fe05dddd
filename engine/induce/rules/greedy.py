"""A quick search for one good conjunction, from which `best-fit` starts."""

from collections.abc import Iterator

from induce.budget import Budget
from induce.model.answers import NEGATIVE, POSITIVE
from induce.model.hypotheses import Conjunction
from induce.model.problem import Problem
from induce.rules.candidates import Candidates
from induce.rules.growth import Goal, grow
from induce.rules.search import Search
from induce.rules.thresholds import refined

_TIE = 0.05  # the penalty: enough to prefer the shorter of two equals


def greedy_conjunctions(problem: Problem, budget: Budget) -> Iterator[Conjunction]:
    """Yield conjunctions of the problem's language, each better than the last."""
    ordered = problem.take(problem.labels.argsort(kind="stable"))
    search = Search(Candidates(ordered, lambda a: problem.language.sets and a.given, budget), _TIE)
    pool, affected = search.pool, (search.classes[POSITIVE], search.classes[NEGATIVE])
    rule, to_beat = search.rule((), POSITIVE), 0.0
    while True:
        starts = (rule.term, *(shorter.term for shorter in rule.shorter))
        goals = [Goal(*affected, problem.language.max, to_beat, (start,)) for start in starts]
        grown = [search.rule(t, POSITIVE) for t in grow(pool, goals, search.saving) if t]
        rule = max([rule, *rule.shorter, *grown], key=lambda one: search.net_saving(one, *affected))
        rule = refined(search, [rule, search.rule((), NEGATIVE)])[0]
        if search.net_saving(rule, *affected) <= to_beat:
            return
        to_beat = search.net_saving(rule, *affected) + _TIE / 2
        yield pool.conjunction(rule.term)
        if budget.exhausted:
            return
