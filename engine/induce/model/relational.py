"""A relational problem: labelled atoms, a background, and the bias of the clauses to learn."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.errors import Place
from induce.model.attributes import Attribute
from induce.model.problem import Problem, Snippet
from induce.model.rows import Rows

ANY_TYPE = "_"  # an argument of this type takes a variable of every type


class Mode(NamedTuple):
    """`has_car(+train, -car)`: each argument is a sign and a type.

    `+` is a variable that has a value already, `-` a new or a known variable, and `=` a constant.
    A predicate without directions has `-` throughout.

    A mode that was declared with constant or compound arguments names a rule that was added to
    the background for it. Programs show its `template` instead: ("l", name, arguments), where each
    argument is a position in the mode, ("c", constant) or another such term.
    """

    name: str
    arguments: tuple[tuple[str, str], ...]
    place: Place
    recall: int | None = None  # the most literals of this mode, in a clause, with the same inputs
    negated: bool = False  # the literal stands under `\+`
    template: Any = None

    @property
    def predicate(self) -> tuple[str, int]:
        return self.name, len(self.arguments)

    @property
    def declared(self) -> tuple[str, int]:
        """The predicate that the user named, which is the template's if there is one."""
        return (self.template[1], len(self.template[2])) if self.template else self.predicate


@dataclass(frozen=True)
class Bias:
    """Which programs may be learned. None sets no bound. The `language` bounds a body's length."""

    head: Mode
    body: tuple[Mode, ...] = ()
    max_vars: int | None = None  # in a clause
    max_clauses: int | None = None
    max_depth: int | None = None  # of a chain of literals, from the head's inputs to a variable
    invention: bool = False  # the program may define predicates of its own
    single_types: tuple[str, ...] = ()  # a clause has at most one variable of each of these
    # What each clause must achieve on the examples, as Aleph's `minpos`, `noise` and `minacc`.
    min_positives: int = 1
    max_negatives: int | None = None
    min_precision: float = 0

    @property
    def modes(self) -> tuple[Mode, ...]:
        return (self.head, *self.body)

    @property
    def recursion(self) -> bool:
        """Whether a body may call the target."""
        return any(mode.predicate == self.head.predicate for mode in self.body)


@dataclass(frozen=True, eq=False, kw_only=True)
class RelationalProblem(Problem):
    """A problem whose examples are ground atoms of one predicate, the target.

    With `tolerate` None, the learner weighs errors against size. A number bounds the errors.
    """

    bias: Bias
    atoms: tuple[Snippet, ...] = ()
    query_atoms: tuple[Snippet, ...] = ()
    tolerate: int | None = None  # type: ignore[assignment]
    attributes: tuple[Attribute, ...] = ()
    examples: Rows = field(default_factory=Rows)

    @property
    def target(self) -> tuple[str, int]:
        return self.bias.head.predicate

    @property
    def max_body(self) -> int:
        return limits.CLAUSE_LITERALS if self.language.max is None else self.language.max

    @property
    def inputs(self) -> tuple[str, ...]:
        parts: tuple[Snippet | Mode, ...] = (*self.atoms, *self.query_atoms, *self.bias.modes)
        return tuple(dict.fromkeys((*super().inputs, *(part.place.file for part in parts))))

    def take(self, which: NDArray[Any] | Sequence[int]) -> Self:
        chosen = np.asarray(which)
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(np.intp)
        return replace(
            self,
            atoms=tuple(self.atoms[i] for i in chosen.tolist()),
            labels=self.labels[chosen],
            lines=None if self.lines is None else self.lines[chosen],
        )
