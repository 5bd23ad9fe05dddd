"""Words in an order, such as `small < medium < large`. They are held as nominal values are."""

from induce.model.attributes import Extent, Term
from induce.model.kinds.nominal import Nominal


class Ordered(Nominal):
    kind = domain = "ordered"
    ordered = True

    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        return ("ordered", self._few_values())
