"""The truth of a background predicate, which a `conditions` statement makes an attribute."""

from dataclasses import dataclass

from induce.model.attributes import Extent, Term
from induce.model.kinds.nominal import Nominal


@dataclass(frozen=True, eq=False)
class Derived(Nominal):
    values: tuple[str, ...] = ("false", "true")

    kind = domain = "condition"
    given = False

    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        return "condition"
