"""The learner `rules`."""

import math

import numpy as np

from induce.errors import InduceError
from induce.model.problem import Problem
from induce.rules.candidates import Candidates
from induce.rules.result import RuleList
from induce.rules.search import Search
from induce.rules.thresholds import refined


def rules(problem: Problem, penalty: float | None = None, negation: bool = True) -> RuleList:
    """Learn an ordered list of rules with few errors and few conditions."""
    if not len(problem.labels):
        raise InduceError("`rules` needs at least one example")
    pool = Candidates(problem.take(np.argsort(problem.labels, kind="stable")), negation)
    search = Search(pool)
    draft = [search.entry((), search.commonest(pool.everything))]
    search.penalty = (
        0.15 * math.sqrt(search.errors(draft) + 1) if penalty is None else penalty + 0.01
    )
    draft = search.cover()
    if penalty is None:
        search.penalty = 0.4 * math.sqrt(search.errors(draft) + 1)
    draft = search.pruned(refined(search, search.descend(draft)))
    found = [(pool.conjunction(entry.term), entry.label) for entry in draft[:-1]]
    return RuleList(problem, found, draft[-1].label, round(search.penalty, 2))
