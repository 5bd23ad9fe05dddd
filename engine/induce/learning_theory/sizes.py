"""The counts, the dimension and the sample sizes of a problem's language."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from induce.domains import domains_of
from induce.learning_theory import samples
from induce.learning_theory.amounts import Amount
from induce.learning_theory.dimension import Bounds
from induce.learning_theory.samples import SampleSize
from induce.logic.order import Order
from induce.model.languages import Conjunctive, Language
from induce.model.problem import Problem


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
class Sizes:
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
    def samples(self) -> list[SampleSize]:
        """The bounds that apply. The first is `pac_examples`."""
        needs = self._needs()
        return [SampleSize(name, math.ceil(count)) for name, count in needs if math.isfinite(count)]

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

    def _needs(self) -> Iterator[tuple[str, float]]:
        whole, domains = self.whole, domains_of(Order(self.problem))
        yield "finite", samples.finite(whole.semantic.log2, self.epsilon, self.delta)
        # If each class keeps to its share of the error and the risk, all of them together do.
        epsilon, delta = self.epsilon / len(self.parts), self.delta / len(self.parts)
        plain = all(part.language == Conjunctive() for part in self.parts.values())
        if plain and domains and all(domain.attribute.ordered for domain in domains):
            yield "rectangle", samples.rectangle(len(domains), epsilon, delta)
        if epsilon and delta and whole.vc and (high := whole.vc.high) and high < 2**1000:
            yield "vc", samples.vapnik_chervonenkis(high, epsilon, delta)


def _exactly(amount: Amount) -> int | None:
    return amount.value if amount.exact else None
