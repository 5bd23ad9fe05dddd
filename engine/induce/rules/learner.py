"""The learner `rules`: the stages of its search, and the penalty that needs no tuning."""

import math
from numbers import Real

from induce import limits
from induce.budget import Budget
from induce.errors import InduceError
from induce.model.answers import NEGATIVE
from induce.model.problem import Problem
from induce.rules.candidates import Candidates
from induce.rules.consistent import completed
from induce.rules.drafts import Draft, check_size, length
from induce.rules.lookups import with_lookups
from induce.rules.result import RuleList
from induce.rules.sampling import shuffled
from induce.rules.search import Search
from induce.rules.thresholds import refined

_ALMOST_FREE = 1e-3  # stands for a penalty of 0: of two lists that fit, the shorter is better
_SHAKING_STEPS = 600  # for each example and condition
_FINISHING_STEPS = 100  # for each cell of the examples


def rules(problem: Problem, penalty: float | None = None, negation: bool = True) -> RuleList:
    """Learn an ordered list of rules, seeking the least errors + `penalty` × conditions.

    By default the penalty follows from the noise in the examples. At 0 the rules fit every example
    that can be fitted. Without `negation` no condition says `!=`, `not in` or `not`.
    """
    _check(problem, penalty)
    size, exact = len(problem.labels), penalty is not None and penalty < 1
    stride = -(-size // limits.RULES_SAMPLE)
    negated: list[str] = ["nominal", "condition"] if negation else []
    # Rows of one class then share machine words, which halves the words that a count must read.
    order = shuffled(problem) if exact or stride > 1 else problem.labels.argsort(kind="stable")
    # A list that nearly fits is shorter as a good list with exceptions than if it is built so.
    given = None if exact else penalty
    with Budget().shown("rules") as budget:
        search = Search(Candidates(problem.take(order[::stride]), negated, budget), 1)
        draft = _searched(search, given and given / math.sqrt(stride), 90 if stride == 1 else 40)
        budget.allow(_FINISHING_STEPS * size * len(problem.attributes) + 1e7, 95)
        if stride > 1 or _too_coarse(search, draft):
            search, draft = _second_look(search, draft, problem.take(order), given)
        if penalty is not None and exact:
            search.penalty = max(penalty, _ALMOST_FREE)
            draft = search.pruned(completed(search, draft))
            budget.allow(limits.RULES_STEPS / 5, 100)
            draft = search.descend(draft)
        draft = search.pruned(refined(search, draft, cautious=penalty is None))
    return _result(problem, search, draft, search.penalty if penalty is None else float(penalty))


def _check(problem: Problem, penalty: float | None) -> None:
    if penalty is not None and not (isinstance(penalty, Real) and 0 <= penalty < 2**53):
        raise InduceError(f"`penalty` takes a number of errors, 0 or more, not `{penalty}`")
    if problem.language.nested:
        raise InduceError(
            "`rules` cannot learn in `language objects`", help="use the learner `version-space`"
        )
    if not len(problem.labels):
        raise InduceError("`rules` needs at least one example")


def _result(problem: Problem, search: Search, draft: Draft, penalty: float) -> RuleList:
    found = [(search.pool.conjunction(entry.term), entry.label) for entry in draft[:-1]]
    return RuleList(problem, found, draft[-1].label, penalty)


def _natural_penalty(search: Search, errors: float) -> float:
    """Estimate how many errors the luckiest candidate would save by chance.

    That grows with the number of candidates and with the errors that there are to save, and shrinks
    as those spread over more classes. The constants are empirical.
    """
    counts = sorted(rows.bit_count() for rows in search.classes if rows)
    size = sum(counts)
    classes = math.exp(-sum(n / size * math.log(n / size) for n in counts))
    noise = errors + 1 + min(100, (size - counts[-1]) / 200)
    luck = 0.19 * math.log(search.pool.offered / 2.7 + 3)
    return float(f"{luck * noise**0.38 * (2 / max(2, classes)) ** 0.4:.2g}")


def _searched(search: Search, penalty: float | None, until: int) -> Draft:
    """Cover, descend, and then shake the list for as long as that is worth while."""
    pool, budget = search.pool, search.budget

    usual = search.commonest(pool.everything)
    plain = usual if pool.problem.multiclass else NEGATIVE

    def rank(draft: Draft) -> tuple[float, bool]:
        """Of two equal lists, that which leaves the plain class to the default reads better."""
        return round(search.cost(draft), 6), draft[-1].label != plain

    def sharpened(draft: Draft) -> Draft:
        """Keep rough thresholds from passing for noise, or for a need of more rules."""
        draft = search.pruned(draft)
        return search.pruned(refined(search, draft)) if pool.coarse else draft

    def settled(draft: Draft) -> Draft:
        """Bring the penalty and the list's errors into step with each other."""
        for _ in range(0 if penalty else 4):
            due = _natural_penalty(search, search.errors(draft))
            if math.isclose(due, search.penalty, rel_tol=0.15):
                break
            search.penalty = due
            draft = search.descend(draft)
        return draft

    budget.allow(3 * limits.RULES_STEPS, until // 2)
    # Hope for few errors at first: a list that starts too short never shows how good it could be.
    minority = search.errors([search.entry((), usual)])
    search.penalty = penalty or _natural_penalty(search, minority / 10)
    draft = _looked_up(search, search.cover(), penalty)
    drafts = [search.cover(without=plain), draft] if len(search.labels) <= 3 else [draft]
    draft = settled(search.descend(min(map(sharpened, drafts), key=rank)))

    # More search shortens a list, but does little against noise.
    crispness = 1 - search.errors(draft) / (search.cost(draft) or 1)
    steps = _SHAKING_STEPS * pool.size * length(draft) * crispness + 1e6
    budget.allow(min(steps, limits.RULES_STEPS), until)
    failures = 0
    while failures < length(draft) and not budget.exhausted:
        trial = search.descend(sharpened(search.shaken(draft)))
        old, new = rank(draft), rank(trial)
        failures = 0 if new < old else failures + 1
        if new <= old:
            draft = settled(trial)
    return draft


def _looked_up(search: Search, draft: Draft, penalty: float | None) -> Draft:
    """Add rules on single values, and set the penalty by the errors that are then left.

    Each such rule saves little, so they are chosen in the hope that together they save nearly all.
    """
    search.penalty = penalty or _natural_penalty(search, search.errors(draft) / 100)
    draft = with_lookups(search, draft)
    search.penalty = penalty or _natural_penalty(search, search.errors(draft))
    return draft


def _too_coarse(search: Search, draft: Draft) -> bool:
    """Say whether the errors are few enough to lie between two of the thresholds on offer."""
    return search.pool.coarse and 2 * search.penalty < search.errors(draft) < search.pool.size / 12


def _second_look(
    first: Search, draft: Draft, problem: Problem, penalty: float | None
) -> tuple[Search, Draft]:
    """Carry a list over to all the examples, with thresholds where it errs, and add to it."""
    check_size(len(draft), len(problem.labels))
    old, draft = first.pool, refined(first, draft)
    predicted = _result(problem, first, draft, 0).answers(problem.examples, votes=False).labels
    pool = Candidates(problem, old.negated, old.budget, focus=predicted != problem.labels)
    search = Search(pool, 1)
    terms = [tuple(pool.add(old.position[c], old.tests[c]) for c in e.term) for e in draft]
    draft = refined(search, [search.entry(t, e.label) for t, e in zip(terms, draft, strict=True)])
    return search, search.descend(_looked_up(search, draft, penalty), old_rules=False)
