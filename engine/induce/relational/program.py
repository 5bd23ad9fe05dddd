"""Clauses as the search holds them, and what it hands to the result."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

# An argument is a variable's number, or `~id` for the constant with that id in `Relations`.
TO_FIND = ~0  # a constant that is yet to be chosen
HEAD = 0  # the position of the target's mode
EQUAL = -1  # in the place of a mode: two arguments are the same, which takes no literal to say


class Literal(NamedTuple):
    """A mode, by its position among the language's, with its arguments."""

    mode: int
    arguments: tuple[int, ...]

    def renamed(self, names: Mapping[int, int]) -> "Literal":
        return Literal(self.mode, tuple([names.get(a, a) for a in self.arguments]))


class Clause(NamedTuple):
    head: Literal
    body: tuple[Literal, ...] = ()

    @property
    def variables(self) -> list[int]:
        """The variables, in the order of their first occurrence."""
        found = dict.fromkeys(a for x in (self.head, *self.body) for a in x.arguments)
        return [a for a in found if a >= 0]

    def renamed(self, names: Mapping[int, int]) -> "Clause":
        return Clause(self.head.renamed(names), tuple([x.renamed(names) for x in self.body]))

    def renumbered(self) -> "Clause":
        return self.renamed({v: n for n, v in enumerate(self.variables)})


Program = tuple[Clause, ...]


def size(program: Iterable[Clause]) -> int:
    """Count a program's literals, heads included."""
    return sum(len(clause.body) + 1 for clause in program)


class Learned(NamedTuple):
    """What a search found, as text and numbers. Examples are counted from 1."""

    clauses: tuple[str, ...]
    directives: tuple[str, ...] = ()  # that the clauses need in a plain Prolog
    shortest: bool = False  # it is proven that no program with fewer literals fits
    alternatives: tuple[tuple[str, ...], ...] = ()  # for each clause, others that do as well
    twins: tuple[tuple[int, int], ...] = ()  # examples, each with one that no clause tells from it
    stopped_by: str = ""  # what ended the search early
    interrupted: int = 0  # the exit status, if something did
    misclassified: tuple[int, ...] | None = None  # by running the clauses; None if not yet run
    notes: tuple[str, ...] = ()  # on modes that could not be used
