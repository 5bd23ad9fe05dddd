"""What every kind of domain offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from induce import limits
from induce.bits import Flags
from induce.errors import LimitError
from induce.logic.coverage import MUST, Missing, admitted_codes, admitted_each, looked_up
from induce.logic.order import End, Order
from induce.logic.solver import Solver
from induce.model.attributes import Attribute, Column
from induce.model.hypotheses import Constraint, Is
from induce.model.rows import Rows

Floats = NDArray[np.float64]


@dataclass(eq=False)
class ConstraintChain:
    """A choice of one among some constraints on an attribute. None is the constraint `any`.

    A conjunction makes one choice in each chain. Where S constrains the attribute, the options go
    from S to `any`. An option on numbers stands for all the ends between two neighbouring examples,
    and its weight is their number or their length.
    """

    position: int
    attribute: Attribute
    options: list[Constraint | None]
    weights: list[float]
    # For numbers: how much of each option's weight admits each of some known values.
    measure: Callable[[Floats], Floats] | None = None
    drops_value: bool = False  # each value of a set has a chain, and not all may drop theirs

    def admits(self, column: Column, missing: Missing) -> Flags:
        """Flag, for each option, the cells that it admits."""
        return admitted_each(self.attribute, self.options, column, missing)

    def shares(self, column: Column) -> Floats:
        """Return, for each option, the weight that admits each cell in every completion."""
        weights = np.array(self.weights, np.float64)[:, None]
        if self.measure is None:
            return weights * self.admits(column, MUST)
        shares = self.measure(column)
        if (missing := np.isnan(column)).any():
            shares = np.where(missing, weights * self.admits(np.array([np.nan]), MUST), shares)
        return shares

    def kinds(self, column: Column) -> Column:
        """Return a column with one cell for all the values that this chain takes alike."""
        return column if self.measure else looked_up(self._alike, column)

    @cached_property
    def _alike(self) -> Column:
        codes: Column = np.r_[: self.attribute.cardinality, -1].astype(self.attribute.dtype)
        if len(self.options) > 64:
            return codes
        keys = (self.admits(codes, MUST).T @ (1 << np.arange(len(self.options)))).tolist()
        first: dict[int, int] = {}
        return np.array([*map(first.setdefault, keys, codes.tolist())], codes.dtype)


class Literals(NamedTuple):
    """The solver's variables for one conjunction's constraint on an attribute."""

    wide: list[int]  # the more of these hold, the more it admits; none do in an empty conjunction
    free: list[int]  # all hold just when it is `any`
    choices: list[int]


class Variables(ABC):
    """An attribute's constraints in the terms of a SAT solver.

    `cells` are the attribute's values or, where they are too many, enough to stand for them all.
    A *point* is a position among them.
    """

    cells: list[float]
    landmarks: Sequence[int] = ()  # the points at which a span of several points may end

    def __init__(self, order: Order, position: int) -> None:
        self.order, self.position = order, position
        self.attribute = order.attributes[position]
        self.cells = list(range(self.attribute.cardinality))

    def askable(self) -> list[int]:
        """Return the points that stand for a value which a user can be asked about."""
        return [point for cell, point in self.points.items() if cell < len(self.attribute.values)]

    @cached_property
    def points(self) -> dict[float, int]:
        return {cell: point for point, cell in enumerate(self.cells)}

    def point(self, cell: float) -> int | None:
        """Return a cell's place in `cells`, or None if it is unknown."""
        return self.points.get(cell)

    def admits(self, literals: Literals, point: int) -> list[int]:
        """Return literals that all hold just when the constraint admits a point."""
        return [literals.wide[point]]

    def reaches(self, literals: Literals, first: int, last: int) -> list[int]:
        """Return literals that all hold just when the constraint admits some point of a span."""
        return self.admits(literals, first)

    def within(self, column: Column, first: int, last: int) -> Flags:
        """Flag the known cells that lie in a span of points."""
        return (column >= self.cells[first]) & (column <= self.cells[last])

    def is_concept(self, solver: Solver, literals: Literals, end: End) -> bool:
        """Tell whether the model gives one constraint, rather than a sample of many alike."""
        return True

    @abstractmethod
    def add(self, solver: Solver, on: int) -> Literals:
        """Add a constraint that admits something if `on` holds, and otherwise nothing."""

    @abstractmethod
    def constraint(self, solver: Solver, literals: Literals, tight: bool) -> Constraint | None:
        """Read a constraint from the solver's model."""


class Unconstrained(Variables):
    """An attribute whose constraint can only be `any`, and so needs no variables."""

    def admits(self, literals: Literals, point: int) -> list[int]:
        return []

    def add(self, solver: Solver, on: int) -> Literals:
        return Literals([], [], [])

    def constraint(self, solver: Solver, literals: Literals, tight: bool) -> Constraint | None:
        return None


class Domain(ABC):
    """The constraints on one attribute of a problem."""

    thresholded = False  # a rule's conditions on it are thresholds, which the search itself places

    def __init__(self, order: Order, position: int) -> None:
        self.order, self.problem, self.position = order, order.problem, position
        self.attribute = order.attributes[position]

    @abstractmethod
    def count(self, values: int) -> int:
        """Count the constraints, `any` included, that admit different sets of so many values."""

    @abstractmethod
    def shattered(self, values: int) -> tuple[int, int]:
        """Say how many of so many values can each be left out alone, and how many shattered."""

    @abstractmethod
    def conditions(self, negation: bool) -> Iterator[Constraint]:
        """Yield the single conditions that are worth trying in a rule, the plainest first."""

    @abstractmethod
    def specializations(self) -> Iterator[Sequence[Constraint]]:
        """Yield runs of ever tighter constraints.

        Of the constraints that admit just some given positive examples, the tightest is the meet
        of some from these runs.
        """

    @abstractmethod
    def meet(self, constraints: Sequence[Constraint]) -> Constraint:
        """Return a short constraint that admits just what all of some constraints admit."""

    @abstractmethod
    def chains(self, rows: Rows, specific: Constraint | None) -> Iterator[ConstraintChain]:
        """Yield the chains that tell `rows` apart, from the constraint `specific`, if any."""

    @abstractmethod
    def variables(self, columns: list[Column], between: int) -> Variables:
        """Return what a solver needs for the cells of `columns` and some points `between` them."""

    @classmethod
    def chains_of(
        cls, domains: Sequence[Self], rows: Rows, specific: Mapping[int, Constraint | None]
    ) -> Iterator[ConstraintChain]:
        """Yield the chains of several domains of this kind."""
        for domain in domains:
            yield from domain.chains(rows, specific.get(domain.position))

    @property
    def size(self) -> int | None:
        """The number of constraints, `any` included. None stands for infinity."""
        return self.count(size) if (size := self.attribute.size) else None

    @property
    def sampled(self) -> bool:
        """Whether `variables` has only the cells that it is given, and a few for all the others."""
        return False

    @property
    def partly_tried(self) -> bool:
        """Whether `conditions` names only some of its values, since it has very many."""
        return False

    def is_free(self, positives: Column) -> bool:
        """Tell, if that is quick, that all but `any` reject more positives than are tolerated."""
        return False

    def against(self, specific: Constraint, cell: float) -> list[Constraint] | None:
        """Return the loosest constraints above `specific` that reject a cell; None asks Prolog."""
        return None

    def choices(self) -> Floats | None:
        """Return the only cells that a question may have, in order, or None if it may have any."""
        return None

    def random_cells(self, count: int, random: "np.random.Generator") -> Column:
        """Draw some cells, to complete missing values with."""
        return random.integers(self.attribute.cardinality, size=count)

    def exactly(self, cell: float) -> Constraint:
        """Return a constraint that admits just one known cell."""
        return Is(self.attribute.values[int(cell)])

    def canonical(self, constraint: Constraint) -> Constraint | None:
        """Spell a constraint as Prolog does, or return the tightest above it in the language."""
        codes = np.unique(admitted_codes(self.attribute, [constraint])[0].codes).tolist()
        return self.order.tightest({self.position: codes})[self.position]

    def allows(self, constraint: Constraint) -> bool:
        """Tell whether the language has a constraint that admits the same values."""
        own, tightest = admitted_codes(self.attribute, [constraint, self.canonical(constraint)])
        return len({*own.codes.tolist()}) == len(tightest.codes)

    def weaker(self, constraint: Constraint) -> list[Constraint | None]:
        """List the constraints of a small domain that admit all that a given one does."""
        order, at = self.order, self.position
        narrow, every = order.conjunction({at: constraint}), order.constraints([at])[0]
        return [c for c in every if order.more_general(order.conjunction({at: c}), narrow)]


def afford(cells: int) -> None:
    """Refuse to set too many constraints against too many examples."""
    if cells > limits.CHAIN_CELLS:
        raise LimitError("there are too many constraints and examples to set against each other")
