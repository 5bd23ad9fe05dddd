"""`language custom`: the seven subroutines, as the user's background defines them."""

import math
from collections.abc import Sequence

from induce import limits
from induce.errors import InduceError, LimitError
from induce.logic import bridge
from induce.logic.background import background_of
from induce.logic.coverage import MAY, MUST, Missing
from induce.logic.order import End
from induce.logic.subroutines import Pairs, RowCells, Subroutines
from induce.logic.terms import Term, encode
from induce.model.hypotheses import Hypothesis, Opaque
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.model.rows import Rows

SUBROUTINES = {
    "equal_hypotheses": 2,
    "more_general": 2,
    "match": 2,
    "initialize_s": 1,
    "initialize_g": 1,
    "generalize_to": 3,
    "specialize_against": 3,
}


class CustomSubroutines(Subroutines):
    """Hypotheses are the user's own terms, without variables."""

    def __init__(self, problem: Problem) -> None:
        if problem.tolerate:
            raise InduceError(
                "`language custom` cannot tolerate wrong labels",
                note="it learns by candidate elimination, where all between S and G must fit",
            )
        self.problem, self.background = problem, background_of(problem)
        missing = SUBROUTINES.items() - self.background.predicates
        if names := [f"`{name}/{n}`" for name, n in SUBROUTINES.items() if (name, n) in missing]:
            raise InduceError(
                f"`language custom` needs the background to define {', '.join(names)}",
                note="the seven subroutines are "
                + ", ".join(f"{name}/{arity}" for name, arity in SUBROUTINES.items()),
            )

    def initialize(self, end: End) -> list[Term]:
        name = "initialize_s" if end == "specific" else "initialize_g"
        if not (found := [h for (h,) in self.background.answers(name, None)]):
            raise InduceError(f"`{name}/1` gives no hypothesis")
        return self._ground(name, found)

    def equal_hypotheses(self, pairs: Pairs) -> list[bool]:
        return self._hold("equal_hypotheses", pairs)

    def more_general(self, pairs: Pairs) -> list[bool]:
        # A user's definition may be the strict one.
        strictly, equal = self._hold("more_general", pairs), self.equal_hypotheses(pairs)
        return [one or other for one, other in zip(strictly, equal, strict=True)]

    def match(self, hypotheses: Sequence[Term], instance: RowCells, missing: Missing) -> list[bool]:
        return [flag == "true" for flag in self._on(instance, "match_each", missing, [*hypotheses])]

    def generalize_to(self, hypothesis: Term, instance: RowCells) -> list[Term]:
        return self._moves("generalize_to", hypothesis, instance, positive=True)

    def specialize_against(self, hypothesis: Term, instance: RowCells) -> list[Term]:
        return self._moves("specialize_against", hypothesis, instance, positive=False)

    def hypothesis(self, term: Term) -> Hypothesis:
        return Opaque(str(bridge.call("writing", "texts", [term])[0]))

    def _hold(self, name: str, pairs: Pairs) -> list[bool]:
        if not pairs:
            return []
        flags = self.background.run("custom", "hold_each", name, [("-", *pair) for pair in pairs])
        return [flag == "true" for flag in flags]

    def _moves(self, name: str, hypothesis: Term, instance: RowCells, positive: bool) -> list[Term]:
        """Generalise or specialise by the user's rule, and check that the example then fits."""
        found = self._ground(name, self._on(instance, "moves", name, hypothesis))
        matches = self.match(found, instance, MAY if positive else MUST)
        for moved, matched in zip(found, matches, strict=True):
            if matched != positive:
                raise InduceError(
                    f"`{name}/3` turns `{self.hypothesis(hypothesis)}` into "
                    f"`{self.hypothesis(moved)}`, which {'misses' if positive else 'matches'} "
                    f"the example {self._text(instance)}"
                )
        return found

    def _ground(self, name: str, hypotheses: list[Term]) -> list[Term]:
        for term in hypotheses:
            if has_variable(term):
                raise InduceError(
                    f"`{name}/{SUBROUTINES[name]}` gives a hypothesis with a variable in it",
                    help="write an atom, such as `any`, for a part that is free",
                )
        return [*map(encode, hypotheses)]

    def _on(self, instance: RowCells, predicate: str, *arguments: Term) -> Term:
        pairs = [(a, a.completions(x)) for a, x in zip(self.problem.given, instance, strict=False)]
        if not 0 < math.prod(len(cells) for _, cells in pairs) <= limits.CUSTOM_COMPLETIONS:
            raise LimitError(
                f"the missing values of {self._text(instance)} have too many completions",
                note=f"`language custom` tries up to {limits.CUSTOM_COMPLETIONS:,} completions",
            )
        choices = [("-", a.name, [a.argument(cell) for cell in cells]) for a, cells in pairs]
        return self.background.run(
            "custom", predicate, *arguments, choices, about=lambda _: self._text(instance)
        )

    def _text(self, instance: RowCells) -> str:
        return f"`{instance_text(self.problem, Rows.of(self.problem.layout, [instance]), 0)}`"


def has_variable(term: Term) -> bool:
    return term is None or (isinstance(term, list | tuple) and any(map(has_variable, term)))
