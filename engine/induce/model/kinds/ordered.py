"""Words in an order, such as `small < medium < large`. They are held as nominal values are."""

from collections.abc import Callable, Sequence

from induce.model.attributes import Column, Extent, Term
from induce.model.kinds.nominal import Nominal


class Ordered(Nominal):
    kind = domain = "ordered"
    ordered = True

    def declaration(self, word: Callable[[str], str]) -> str:
        return " < ".join(map(word, self.values))

    def extent(self, columns: Sequence[Column]) -> Extent:
        return 0, len(self.values) - 1

    def domain_term(self, sets: bool = False, extent: Extent = (0, 0)) -> Term:
        return ("ordered", self._few_values())
