"""The seven subroutines of candidate elimination, for the built-in languages and for `custom`.

Hypotheses stay Prolog terms here. An instance is a row's cells.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from induce import limits
from induce.logic import bridge, notation
from induce.logic.coverage import Missing
from induce.logic.order import End, Order
from induce.logic.terms import Term, encode
from induce.model.hypotheses import Hypothesis

RowCells = Sequence[float]
Pairs = Sequence[tuple[Term, Term]]


class Subroutines(ABC):
    """The questions come in batches, to keep the calls to Prolog few."""

    @abstractmethod
    def initialize(self, end: End) -> list[Term]:
        """Return the most specific hypotheses, or the most general ones."""

    @abstractmethod
    def equal_hypotheses(self, pairs: Pairs) -> list[bool]: ...

    @abstractmethod
    def more_general(self, pairs: Pairs) -> list[bool]:
        """Tell for each pair whether the first is more general than the second, or equal."""

    @abstractmethod
    def match(
        self, hypotheses: Sequence[Term], instance: RowCells, missing: Missing
    ) -> list[bool]: ...

    @abstractmethod
    def generalize_to(self, hypothesis: Term, instance: RowCells) -> list[Term]: ...

    @abstractmethod
    def specialize_against(self, hypothesis: Term, instance: RowCells) -> list[Term]: ...

    @abstractmethod
    def hypothesis(self, term: Term) -> Hypothesis:
        """Return a hypothesis in the form that users see."""


class BuiltIn(Subroutines):
    """The subroutines of the built-in languages, from `prolog/languages/subroutines.pl`."""

    def __init__(self, order: Order) -> None:
        self.attributes, language = order.attributes, order.problem.language
        self._instance_term = partial(notation.instance_term, language, self.attributes)
        most = len(self.attributes) if language.max is None else language.max
        self.language = encode(("language", language.shape, most, order.domains))

    def initialize(self, end: End) -> list[Term]:
        return self._solutions("initialize_s" if end == "specific" else "initialize_g")

    def equal_hypotheses(self, pairs: Pairs) -> list[bool]:
        return self._holds([("equal_hypotheses", *pair) for pair in pairs])

    def more_general(self, pairs: Pairs) -> list[bool]:
        return self._holds([("more_general_than", *pair) for pair in pairs])

    def match(self, hypotheses: Sequence[Term], instance: RowCells, missing: Missing) -> list[bool]:
        term = self._instance(instance)
        return self._holds([("match", missing, hypothesis, term) for hypothesis in hypotheses])

    def generalize_to(self, hypothesis: Term, instance: RowCells) -> list[Term]:
        return self._solutions(("generalize_to", hypothesis, self._instance(instance)))

    def specialize_against(self, hypothesis: Term, instance: RowCells) -> list[Term]:
        return self._solutions(("specialize_against", hypothesis, self._instance(instance)))

    def hypothesis(self, term: Term) -> Hypothesis:
        return notation.hypothesis_from(self.attributes, bridge.call("coverage", "=", term))

    def _instance(self, cells: RowCells) -> Term:
        return encode(self._instance_term(cells))

    def _holds(self, questions: list[Term]) -> list[bool]:
        flags = bridge.call("subroutines", "holds_each", self.language, questions)
        return [flag == "true" for flag in flags]

    def _solutions(self, question: Term) -> list[Term]:
        # Kept as text, since each goes back to Prolog many times.
        most = limits.BOUNDARY_MOVES // max(10, len(self.attributes))
        found = bridge.call("subroutines", "solutions", self.language, question, most)
        return [*map(encode, found)]
