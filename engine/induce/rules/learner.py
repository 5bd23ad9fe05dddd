"""The learner `rules`: the stages of the search, and the penalty that needs no tuning."""

import math
from numbers import Real

import numpy as np

from induce import bits
from induce.errors import InduceError
from induce.model.attributes import Kind
from induce.model.problem import Problem
from induce.progress import progress
from induce.rules.candidates import Candidates
from induce.rules.consistent import completed
from induce.rules.drafts import Draft, check_size, length
from induce.rules.effort import Effort
from induce.rules.result import RuleList
from induce.rules.sampling import shuffled
from induce.rules.search import Search
from induce.rules.thresholds import refined

SAMPLE = 50_000  # of more examples than this, the search proper sees a sample
_ALMOST_FREE = 1e-3  # stands for a penalty of 0: of two lists that fit, the shorter is better
P = dict(a=0.105, k=0.4, e0=1, b=0.005, guess=0.1, work=1000, fail=1.0, fl=0, x=0.38)


def rules(problem: Problem, penalty: float | None = None, negation: bool = True) -> RuleList:
    """Learn an ordered list of rules with the least errors + `penalty` × conditions in reach.

    The penalty is by default set from the noise in the examples. At 0 the rules fit every example
    that can be fitted. Without `negation` no condition says `!=`, `not in` or `not`.
    """
    _check(problem, penalty)
    size, exact = len(problem.labels), penalty is not None and penalty < 1
    negated: list[Kind] = ["nominal", "condition"] if negation else []
    stride = -(-size // SAMPLE)
    with progress("rules", 100) as advance:
        effort = Effort(advance)
        # Rows of one class share machine words, which halves the words that a count must read.
        order = shuffled(problem) if exact or stride > 1 else problem.labels.argsort(kind="stable")
        search = Search(Candidates(problem.take(order[::stride]), negated, effort), 1)
        fixed = None if penalty is None or exact else max(1, penalty / math.sqrt(stride))
        draft = _searched(search, fixed, until=90 if stride == 1 else 40)
        effort.allow(100 * size * len(problem.attributes) + 1e7, until=100 - 5 * exact)
        if stride > 1 or _too_coarse(search, draft):
            search, draft = _second_look(search, draft, problem.take(order), fixed and penalty)
        if penalty is not None and exact:
            search.penalty = max(penalty, _ALMOST_FREE)
            effort.allow(5e8, until=100)
            draft = search.descend(search.pruned(completed(search, draft)))
        draft = search.pruned(refined(search, draft))
    found = [(search.pool.conjunction(entry.term), entry.label) for entry in draft[:-1]]
    return RuleList(problem, found, draft[-1].label, search.penalty if penalty is None else penalty)


def _check(problem: Problem, penalty: float | None) -> None:
    if penalty is not None and not (isinstance(penalty, Real) and 0 <= penalty < math.inf):
        raise InduceError(f"`penalty` takes a number, 0 or more, not `{penalty}`")
    if problem.language.family == "objects":
        raise InduceError(
            "`rules` cannot learn in `language objects`", help="use the learner `simplest`"
        )
    if not len(problem.labels):
        raise InduceError("`rules` needs at least one example")


def _natural_penalty(search: Search, errors: float) -> float:
    """Return about as many errors as the luckiest of the candidates would save by chance."""
    counts = sorted(rows.bit_count() for rows in search.classes if rows)
    size = sum(counts)
    classes = math.exp(-sum(n / size * math.log(n / size) for n in counts))
    noise = errors + P["e0"] + min(100, (size - counts[-1]) * P["b"])
    luck = P["a"] * math.log(search.pool.offered + 4) * (2 / max(2, classes)) ** P["k"]
    return float(f"{luck * 5 * (noise / 25) ** P['x']:.2g}")


def _searched(search: Search, penalty: float | None, until: int) -> Draft:
    """Cover, descend, and then shake the list for as long as that is worth while."""
    pool, effort = search.pool, search.effort

    def settled(draft: Draft) -> Draft:
        for _ in range(4 if penalty is None else 0):
            due = _natural_penalty(search, search.errors(draft))
            if math.isclose(due, search.penalty, rel_tol=0.15):
                break
            search.penalty = due
            draft = search.descend(draft)
        return draft

    effort.allow(3e9, until // 2)
    minority = search.errors([search.entry((), search.commonest(pool.everything))])
    search.penalty = penalty or _natural_penalty(search, minority * P["guess"])
    draft = search.cover()
    search.penalty = penalty or _natural_penalty(search, search.errors(draft))
    draft = settled(search.descend(search.pruned(draft)))
    crisp = 1 - search.errors(draft) / (search.cost(draft) or 1)
    effort.allow(min(1e9, P["work"] * (pool.size + P["fl"]) * length(draft) * crisp), until)
    failures = 0
    while len(draft) > 1 and not effort.exhausted and failures < P["fail"] * length(draft):
        trial = search.descend(search.shaken(draft))
        saved = search.cost(draft) - search.cost(trial)
        failures = 0 if saved > 1e-9 else failures + 1
        if saved >= 0:
            draft = settled(trial)
    return draft


def _too_coarse(search: Search, draft: Draft) -> bool:
    """Say whether the errors are few enough to lie between two of the thresholds on offer."""
    return search.pool.coarse and 3 * search.penalty < search.errors(draft) < search.pool.size / 12


def _second_look(
    first: Search, draft: Draft, problem: Problem, penalty: float | None
) -> tuple[Search, Draft]:
    """Carry a list over to all the examples, with thresholds where it errs, and add what it lacks."""
    check_size(len(draft), len(problem.labels))
    old = first.pool
    found = [(old.conjunction(entry.term), entry.label) for entry in draft[:-1]]
    wrong = (
        RuleList(problem, found, draft[-1].label).answers(problem.examples, False).labels
        != problem.labels
    )
    pool = Candidates(problem, old.negated, old.effort, focus=wrong)
    search = Search(pool, 1)
    draft = [
        search.entry(
            tuple(pool.add(old.position[c], old.tests[c]) for c in entry.term), entry.label
        )
        for entry in draft
    ]
    draft = refined(search, draft)
    search.penalty = penalty or _natural_penalty(search, search.errors(draft))
    return search, search.descend(draft, old_rules=False)
