"""What every hypothesis language says about itself."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from induce.model.hypotheses import NOTHING, Combination, Conjunction, Hypothesis
from induce.stored import Stored
from induce.words import plural


@dataclass(frozen=True)
class Language(Stored):
    """A `language` statement. A subclass takes only the fields that it names in `options`."""

    sets: bool = False  # a condition on words may name any set of values
    max: int | None = None  # conditions in one conjunction
    terms: int = 1  # conjunctions that speak of the same object
    count: int = 1  # objects in an instance

    family: ClassVar[str]  # its name in a `language` statement
    options: ClassVar[tuple[str, ...]] = ()
    # The way to its version space: see `version_space/default.py`.
    method: ClassVar[Literal["conjunctions", "instances", "subroutines"]] = "conjunctions"
    # How its conjunctions combine, if there may be several.
    combination: ClassVar[type[Combination] | None] = None
    # Whether a hypothesis is the union of its conjunctions, of which any may be left out.
    optional_terms: ClassVar[bool] = False
    nested: ClassVar[bool] = False  # an instance is a list of objects, and not one row of values

    @property
    @abstractmethod
    def description(self) -> str:
        """What a hypothesis is, as in "one conjunction"."""

    def __str__(self) -> str:
        settings = ((name, getattr(self, name)) for name in self.options)
        words = (
            name if value is True else f"{name}={value}"
            for name, value in settings
            if value is not None and value is not False
        )
        return " ".join([self.family, *words])

    @property
    def of_conjunctions(self) -> bool:
        """Whether hypotheses are made of conjunctions of conditions."""
        return self.method == "conjunctions"

    @property
    def single(self) -> bool:
        """Whether a hypothesis is one conjunction."""
        return self.of_conjunctions and self.combination is None

    @property
    def flat(self) -> bool:
        """Whether hypotheses are made of conjunctions that all speak of one row of values."""
        return self.of_conjunctions and not self.nested

    @property
    def countable(self) -> bool:
        """Whether each concept has one spelling. If not, formulas vote, and none are counted."""
        return self.terms == 1 and not self.optional_terms

    @property
    def conjunctions(self) -> int:
        """The number of conjunctions in a hypothesis."""
        return self.terms * self.count

    @property
    def shape(self) -> tuple[str, int]:
        """The functor of a hypothesis in `prolog/` and its number of conjunctions."""
        return (self.combination or Conjunction).functor, self.conjunctions

    @property
    def example(self) -> str:
        """What an example is, for messages."""
        return "one row of values"

    def assemble(self, terms: Sequence[Conjunction]) -> Hypothesis:
        """Put the conjunctions that are not left out together as a hypothesis."""
        if not terms:
            return NOTHING
        return self.combination.of(terms) if self.combination else terms[0]

    def assumption(self, tolerate: int = 0) -> str:
        """Say in one plain line what a version space's verdicts rest on."""
        what = self.description
        if self.max is not None:
            what += f" of at most {plural(self.max, 'condition')}"
        what += " over sets of values" * self.sets
        spare = f", but for at most {plural(tolerate, 'wrong label')}"
        return f"assuming {what} explains the data{spare if tolerate else ''}"

    def split(self, instance: Any) -> Sequence[Any]:
        """Return the objects of an instance as a user gives it."""
        return [instance]

    def join(self, objects: list[Any]) -> Any:
        """Return the instance that is made of some objects, as a user gets it."""
        return objects[0]

    def instance_text(self, objects: list[str]) -> str:
        """Write an instance, given the text of each object."""
        return objects[0]

    def instance_term(self, objects: list[Any]) -> Any:
        """Return an instance as `prolog/` takes it, given the term of each object."""
        return objects[0]
