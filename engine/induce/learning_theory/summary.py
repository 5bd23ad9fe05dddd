"""`induce.theory`: puts the counts, the dimension and the sample sizes of a problem together."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real

from induce.documents.style import Style
from induce.errors import InduceError
from induce.learning_theory import counting
from induce.learning_theory.amounts import UNKNOWN, Amount
from induce.learning_theory.concepts import all_instances, concepts
from induce.learning_theory.dimension import Bounds, by_formula, by_search
from induce.learning_theory.shattering import Shattering, shattering
from induce.learning_theory.sizes import Capacity, Sizes
from induce.learning_theory.words import describe
from induce.logic.conditions import IMPOSSIBLE, derive, possible
from induce.model.instances import Instance, encode
from induce.model.languages import Language
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Rows

EPSILON, DELTA = 0.1, 0.05


class Theory(Sizes):
    """The sizes, which print as a report, and the test for shattering."""

    def shatters(self, points: Iterable[Instance] | None = None) -> Shattering:
        """Tell whether the language shatters some instances, by default the examples."""
        problem = self.problem
        if isinstance(problem, RelationalProblem):
            raise InduceError("only rows and objects can be tested for shattering, not atoms")
        languages = {part.language for part in self.parts.values()}
        if len(languages) > 1:
            raise InduceError(
                "the classes have different languages", help="choose one with `--language`"
            )
        rows = problem.examples if points is None else _points(problem, points)
        vc = self.whole.vc
        return shattering(_blank(problem, languages.pop()), rows, vc and vc.high)

    def __repr__(self) -> str:
        return Style().text(describe(self))


def theory(problem: Problem, epsilon: float = EPSILON, delta: float = DELTA) -> Theory:
    """Size up a problem's language. The examples play no part, except in `shatters`."""
    if not isinstance(problem, Problem):
        raise InduceError("`theory` takes a problem", help="make one with `load` or `from_data`")
    for name, share in (("epsilon", epsilon), ("delta", delta)):
        if not isinstance(share, Real) or not 1e-100 <= share < 1:
            raise InduceError(f"{name} is a share above 0 and below 1, not `{share}`")
    names = problem.classes if problem.multiclass else problem.classes[1:]
    languages = {name: problem.class_languages.get(name, problem.language) for name in names}
    if isinstance(problem, RelationalProblem):
        nothing = Capacity(problem.language, UNKNOWN, UNKNOWN, Bounds(0, None))
        return Theory(problem, epsilon, delta, UNKNOWN, dict.fromkeys(names, nothing))
    if not problem.given:
        raise InduceError(f"concept `{problem.name}` has no attributes, so it has no instances")
    rows = all_instances(problem)
    instances = Amount.of(counting.instances(problem), not _restricted(problem))
    if rows is not None:
        instances = Amount.of(len(rows))
    if instances.value == 0:
        raise InduceError("every instance is impossible, says the background")
    found = {x: _capacity(_blank(problem, x), instances, rows) for x in set(languages.values())}
    return Theory(problem, epsilon, delta, instances, {n: found[x] for n, x in languages.items()})


def _capacity(problem: Problem, instances: Amount, rows: Rows | None) -> Capacity:
    language, subsets, most = problem.language, instances.exponential(2), instances.value
    if language.method == "instances":
        vc = Bounds((most or 0) * instances.exact, most) if most or not instances.exact else None
        return Capacity(language, subsets, subsets, vc)
    syntactic, semantic, vc = UNKNOWN, subsets._replace(exact=False), Bounds(0, most)
    if language.of_conjunctions:
        tally, restricted = counting.Tally(problem), _restricted(problem)
        syntactic, counted = tally.syntactic(), tally.semantic()
        if restricted or (problem.condition_places and counted.finite):  # some may coincide
            counted = counted._replace(exact=False)
        semantic = counted if counted.exact or counted.log2 <= semantic.log2 else semantic
        low, high = by_formula(tally)
        vc = Bounds(1 if restricted else low, min(filter(None, (high, most))))
    if rows is not None and not (semantic.exact and vc.exact):
        found, complete = concepts(problem, rows)
        if complete:
            semantic, vc = Amount.of(len(found)), by_search(found, len(rows), vc)
        elif found:  # what some of the concepts shatter, all of them do
            vc = vc._replace(low=max(vc.low, by_search(found, len(rows), vc).low))
    return Capacity(language, syntactic, semantic, vc)


def _blank(problem: Problem, language: Language) -> Problem:
    """Return the problem of one concept in a language, before any example."""
    bare = replace(problem.take([]), language=language, class_languages={}, tolerate=0)
    return replace(bare, classes=("negative", "positive"), multiclass=False)


def _restricted(problem: Problem) -> bool:
    """Tell whether the background may rule instances out."""
    if not problem.background:
        return False
    from induce.logic.background import background_of

    return (IMPOSSIBLE, 1) in background_of(problem).predicates


def _points(problem: Problem, points: Iterable[Instance]) -> Rows:
    rows = encode(problem, points)
    for row in (~possible(problem, rows)).nonzero()[0][:1]:
        raise InduceError(f"point {row + 1} is impossible, says the background")
    return derive(problem, rows)
