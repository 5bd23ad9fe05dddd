"""`induce.theory`: puts the counts, the dimension and the sample sizes of a problem together."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

from induce.documents.style import Style
from induce.errors import InduceError
from induce.learning_theory import counting, samples
from induce.learning_theory.amounts import UNKNOWN, Amount
from induce.learning_theory.concepts import all_instances, concepts
from induce.learning_theory.dimension import Bounds, by_formula, by_search
from induce.learning_theory.samples import Sample
from induce.learning_theory.shattering import Shattering, shattering
from induce.learning_theory.words import lines
from induce.logic.conditions import IMPOSSIBLE, derive, possible
from induce.model.instances import Instance, encode
from induce.model.languages import Conjunctive, Language
from induce.model.problem import Problem
from induce.model.rows import Rows

EPSILON, DELTA = 0.1, 0.05


class Capacity(NamedTuple):
    """What one language can say about the instances. `vc` is None if it is infinite or vast."""

    language: Language
    syntactic: Amount
    semantic: Amount
    vc: Bounds | None

    def as_json(self) -> dict[str, Any]:
        return {
            "language": str(self.language),
            "syntactic_hypotheses": _exactly(self.syntactic),
            "semantic_hypotheses": _exactly(self.semantic),
            "vc_dimension": self.vc and self.vc.exact,
            "vc_bounds": self.vc and list(self.vc),
        }


@dataclass(frozen=True, repr=False)
class Theory:
    """With several classes a hypothesis has a part for each, and `vc` is the largest part's."""

    problem: Problem
    epsilon: float
    delta: float
    instances: Amount
    parts: dict[str, Capacity]  # by class

    @property
    def whole(self) -> Capacity:
        parts = self.parts.values()
        known = [part.vc for part in parts if part.vc]
        highs = [vc.high for vc in known if vc.high is not None]
        vc = None
        if len(known) == len(parts):
            vc = Bounds(
                max(vc.low for vc in known), max(highs) if len(highs) == len(known) else None
            )
        return Capacity(
            self.problem.language,
            Amount.product(part.syntactic for part in parts),
            Amount.product(part.semantic for part in parts),
            vc,
        )

    @property
    def functions(self) -> Amount:
        """The ways to give each instance a class."""
        return self.instances.exponential(len(self.problem.classes))

    @property
    def samples(self) -> list[Sample]:
        """The bounds that apply. The first is `pac_examples`."""
        needs = self._needs()
        return [Sample(name, math.ceil(count)) for name, count in needs if math.isfinite(count)]

    def shatters(self, points: Iterable[Instance] | None = None) -> Shattering:
        """Tell whether the language shatters some instances, by default the examples."""
        problem = self.problem
        if problem.language.family == "clauses":
            raise InduceError("only rows and objects can be tested for shattering, not atoms")
        languages = {part.language for part in self.parts.values()}
        if len(languages) > 1:
            raise InduceError(
                "the classes have different languages", help="choose one with `--language`"
            )
        rows = problem.examples if points is None else _points(problem, points)
        vc = self.whole.vc
        return shattering(_blank(problem, languages.pop()), rows, vc and vc.high)

    def as_dict(self) -> dict[str, Any]:
        """Return what `--json` prints. A number that is not known exactly is null."""
        whole, functions, samples = self.whole, self.functions, self.samples
        instances, log2 = _exactly(self.instances), functions.as_json()["log2"]
        amounts = {
            "instances": self.instances,
            "syntactic_hypotheses": whole.syntactic,
            "semantic_hypotheses": whole.semantic,
            "functions": functions,
        }
        found = {"instances": instances} | whole.as_json()
        found |= {
            "log2_functions": instances and (instances if len(self.problem.classes) == 2 else log2),
            "epsilon": self.epsilon,
            "delta": self.delta,
            "pac_examples": samples[0].examples if samples else None,
            "pac_bounds": dict(samples),
            "amounts": {name: amount.as_json() for name, amount in amounts.items()},
        }
        if self.problem.multiclass:
            found["classes"] = {name: part.as_json() for name, part in self.parts.items()}
        return found

    def __repr__(self) -> str:
        return "\n".join(lines(self, Style()))

    def _needs(self) -> Iterator[tuple[str, float]]:
        whole, attributes = self.whole, self.problem.attributes
        yield "finite", samples.finite(whole.semantic.log2, self.epsilon, self.delta)
        # If each class keeps to its share of the error and the risk, all of them together do.
        epsilon, delta = self.epsilon / len(self.parts), self.delta / len(self.parts)
        plain = all(part.language == Conjunctive() for part in self.parts.values())
        if plain and attributes and all(map(counting.has_intervals, attributes)):
            yield "rectangle", samples.rectangle(len(attributes), epsilon, delta)
        if epsilon and delta and whole.vc and (high := whole.vc.high) and high < 2**1000:
            yield "vc", samples.vapnik_chervonenkis(high, epsilon, delta)


def theory(problem: Problem, epsilon: float = EPSILON, delta: float = DELTA) -> Theory:
    """Size up a problem's language. The examples play no part, except in `shatters`."""
    if not isinstance(problem, Problem):
        raise InduceError("`theory` takes a problem", help="make one with `load` or `from_data`")
    for name, share in (("epsilon", epsilon), ("delta", delta)):
        if not isinstance(share, Real) or not 1e-100 <= share < 1:
            raise InduceError(f"{name} is a share above 0 and below 1, not `{share}`")
    names = problem.classes if problem.multiclass else problem.classes[1:]
    languages = {name: problem.class_languages.get(name, problem.language) for name in names}
    if problem.language.family == "clauses":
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
    if language.family == "unbiased":
        vc = Bounds((most or 0) * instances.exact, most) if most or not instances.exact else None
        return Capacity(language, subsets, subsets, vc)
    syntactic, semantic, vc = UNKNOWN, subsets._replace(exact=False), Bounds(0, most)
    if language.family != "custom":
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


def _exactly(amount: Amount) -> int | None:
    return amount.value if amount.exact else None
