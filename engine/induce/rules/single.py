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
    """Yield conjunctions of the problem's language that are ever better on its known values."""
    yield Conjunction()
    negated: list[str] = ["nominal"] if problem.language.sets else []
    ordered = problem.take(problem.labels.argsort(kind="stable"))
    search = Search(Candidates(ordered, negated, budget), _TIE)
    pool, stakes = search.pool, (search.classes[POSITIVE], search.classes[NEGATIVE])
    entry, floor = search.entry((), POSITIVE), 0.0
    while True:
        starts = (entry.term, *(shorter.term for shorter in entry.shorter))
        goals = [Goal(*stakes, problem.language.max, floor, (start,)) for start in starts]
        grown = [search.entry(t, POSITIVE) for t in grow(pool, goals, search.saving) if t]
        entry = max([entry, *entry.shorter, *grown], key=lambda one: search.worth(one, *stakes))
        entry = refined(search, [entry, search.entry((), NEGATIVE)])[0]
        if search.worth(entry, *stakes) <= floor:
            return
        floor = search.worth(entry, *stakes) + _TIE / 2
        yield pool.conjunction(entry.term)
        if budget.exhausted:
            return
