"""The learner `rules`: the stages of its search."""

import math
from numbers import Real

from induce import limits
from induce.budget import Budget
from induce.errors import InduceError
from induce.model.answers import NEGATIVE
from induce.model.hypotheses import Conjunction
from induce.model.problem import Problem
from induce.rules.candidates import Candidates
from induce.rules.consistent import completed
from induce.rules.lists import Rules, check_size, length
from induce.rules.lookups import with_lookups
from induce.rules.penalty import chance_saving, lower_penalties
from induce.rules.rare import for_rare_class
from induce.rules.result import RuleList
from induce.rules.sampling import shuffled
from induce.rules.search import Search
from induce.rules.smoothing import smoothed
from induce.rules.thresholds import refined
from induce.rules.weights import ClassWeight, Repeated, Weights, class_weights, repeated

_ALMOST_FREE = 1e-3  # stands for a penalty of 0: of two lists that fit, the shorter is better
_PERTURBING_STEPS = 600  # for each example and condition
_FINISHING_STEPS = 100  # for each cell of the examples


def rules(
    problem: Problem,
    penalty: float | None = None,
    negation: bool = True,
    class_weight: ClassWeight = None,
) -> RuleList:
    """Learn an ordered list of rules, seeking the least errors + `penalty` × conditions.

    By default the penalty follows from the noise in the examples. At 0 the rules fit every example
    that can be fitted. Without `negation` no condition says `!=`, `not in` or `not`. An error
    counts by the weight of its example and that of its class. If neither `penalty` nor
    `class_weight` is given and no rule pays, a rare class is given more weight.
    """
    _check(problem, penalty)

    def fit(by_class: Weights) -> tuple[RuleList, int]:
        rows = repeated(problem, by_class, penalty)
        search, found = _learned(rows, penalty and penalty / rows.unit, negation)
        used = float(f"{search.penalty * rows.unit:.2g}" if penalty is None else penalty)
        weights = () if (by_class == 1).all() else tuple(by_class.tolist())
        result = RuleList(problem, _pairs(search, found), found[-1].label, used, (), weights)
        return result, search.pool.offered

    result, candidates = fit(class_weights(problem, class_weight))
    if result.rules or penalty is not None or class_weight is not None:
        return result
    return for_rare_class(result, candidates, lambda by_class: fit(by_class)[0])


def _learned(rows: Repeated, penalty: float | None, negation: bool) -> tuple[Search, Rules]:
    """Search a sample, correct the list on all the rows, and make it exact if that is asked."""
    problem = rows.problem
    size, exact = len(problem.labels), penalty is not None and penalty < 1
    stride = -(-size // limits.RULES_SAMPLE)
    # Rows of one class then share machine words, which halves the words that a count must read.
    order = shuffled(problem) if exact or stride > 1 else problem.labels.argsort(kind="stable")
    # A list that nearly fits is shorter as a good list with exceptions than if it is built so.
    given = None if exact else penalty
    with Budget().shown("rules") as budget:
        pool = Candidates(problem.take(order[::stride]), lambda _: negation, budget)
        search = Search(pool, 1, max(1, rows.copies / stride))
        found = _searched(search, given and given / math.sqrt(stride))
        if penalty is None and stride > 1:
            found = _detailed(search, found, 60)
        budget.allow(
            _FINISHING_STEPS * size * len(problem.attributes) + 1e7, 95 if stride > 1 else 50
        )
        if stride > 1 or _too_coarse(search, found):
            search, found = _on_all_examples(search, found, problem.take(order), given, rows.copies)
        if penalty is None and stride == 1:
            found = _detailed(search, found, 100)
        if penalty is not None and exact:
            search.penalty = max(penalty, _ALMOST_FREE)
            found = search.pruned(completed(search, found))
            budget.allow(limits.RULES_STEPS / 5, 100)
            found = search.descend(found)
        found = search.pruned(refined(search, found, cautious=penalty is None))
    return search, found


def _check(problem: Problem, penalty: float | None) -> None:
    if penalty is not None and not (isinstance(penalty, Real) and 0 <= penalty < 2**53):
        raise InduceError(f"`penalty` takes a number of errors, 0 or more, not `{penalty}`")
    if problem.language.nested:
        raise InduceError(
            "`rules` cannot learn in `language objects`", help="use the learner `version-space`"
        )
    if not len(problem.labels):
        raise InduceError("`rules` needs at least one example")


def _pairs(search: Search, found: Rules) -> list[tuple[Conjunction, int]]:
    return [(search.pool.conjunction(rule.term), rule.label) for rule in found[:-1]]


def _searched(search: Search, penalty: float | None) -> Rules:
    """Cover, descend, and then perturb the list for as long as that is worth while."""
    pool, budget = search.pool, search.budget

    usual = search.commonest(pool.everything)
    plain = usual if pool.problem.multiclass else NEGATIVE

    def rank(found: Rules) -> tuple[float, bool]:
        """Of two equal lists, that which leaves the plain class to the default reads better."""
        return round(search.cost(found), 6), found[-1].label != plain

    def sharpened(found: Rules) -> Rules:
        """Keep rough thresholds from passing for noise, or for a need of more rules."""
        found = search.pruned(found)
        return search.pruned(refined(search, found)) if pool.coarse else found

    def settled(found: Rules) -> Rules:
        """Bring the penalty and the list's errors into step with each other."""
        for _ in range(0 if penalty else 4):
            due = chance_saving(search, search.errors(found))
            if math.isclose(due, search.penalty, rel_tol=0.15):
                break
            search.penalty = due
            found = search.descend(found)
        return found

    budget.allow(3 * limits.RULES_STEPS, 20)
    # Hope for few errors at first: a list that starts too short never shows how good it could be.
    minority = search.errors([search.rule((), usual)])
    search.penalty = penalty or chance_saving(search, minority / 10)
    found = _looked_up(search, search.cover(), penalty)
    covers = [search.cover(without=plain), found] if len(search.labels) <= 3 else [found]
    found = settled(search.descend(min(map(sharpened, covers), key=rank)))

    # More search shortens a list, but does little against noise.
    crispness = 1 - search.errors(found) / (search.cost(found) or 1)
    steps = _PERTURBING_STEPS * pool.size * length(found) * crispness + 1e6
    budget.allow(min(steps, limits.RULES_STEPS), 40)
    failures = 0
    while failures < length(found) and not budget.exhausted:
        trial = search.descend(sharpened(search.perturbed(found)))
        old, new = rank(found), rank(trial)
        failures = 0 if new < old else failures + 1
        if new <= old:
            found = settled(trial)
    return found


def _detailed(search: Search, found: Rules, until: int) -> Rules:
    """Improve a long list under ever lower penalties, for as long as the work allowed lasts."""

    def improved(search: Search, found: Rules) -> Rules:
        return search.descend(refined(search, found, cautious=True), depths=(0, 0.5, 1))

    budget, penalties = search.budget, lower_penalties(search, found)
    budget.allow(5 * limits.RULES_STEPS, until - 15)
    for penalty in penalties:
        if not budget.exhausted:
            search.penalty = penalty
            found = improved(search, found)
    if penalties and (smooth := smoothed(search, found)):
        budget.allow(3 * limits.RULES_STEPS, until)
        found = search.adopted(improved(smooth, smooth.adopted(found)))
    return found


def _looked_up(search: Search, found: Rules, penalty: float | None) -> Rules:
    """Add rules on single values, and set the penalty by the errors that are then left.

    Each such rule saves little, so they are chosen in the hope that together they save nearly all.
    """
    search.penalty = penalty or chance_saving(search, search.errors(found) / 100)
    found = with_lookups(search, found)
    search.penalty = penalty or chance_saving(search, search.errors(found))
    return found


def _too_coarse(search: Search, found: Rules) -> bool:
    """Say whether the errors are few enough to lie between two of the thresholds on offer."""
    return search.pool.coarse and 2 * search.penalty < search.errors(found) < search.pool.size / 12


def _on_all_examples(
    first: Search, found: Rules, problem: Problem, penalty: float | None, copies: float
) -> tuple[Search, Rules]:
    """Carry a list over to all the examples, with thresholds where it errs, and add to it."""
    check_size(len(found), len(problem.labels))
    old, found = first.pool, refined(first, found)
    predicted = RuleList(problem, _pairs(first, found), found[-1].label).predict(problem)
    pool = Candidates(problem, old.negated, old.budget, focus=predicted != problem.labels)
    search = Search(pool, 1, copies)
    found = refined(search, search.adopted(found))
    return search, search.descend(_looked_up(search, found, penalty), old_rules=False)
