"""Runs a program, as it is printed, on atoms. Every count of errors comes from here."""

from collections.abc import Iterator, Sequence

import numpy as np

from induce.bits import Flags
from induce.errors import InduceError
from induce.logic.background import background_of, readable
from induce.logic.terms import Term
from induce.model.problem import Snippet
from induce.model.relational import RelationalProblem

_BATCH = 5_000


class Prover:
    """Prolog, with a problem's background."""

    def __init__(self, problem: RelationalProblem) -> None:
        self.problem, self.background = problem, background_of(problem)
        self._target = ("/", *problem.target)

    def read(self, atoms: Sequence[Snippet]) -> list[Term]:
        """Return the arguments of each ground atom of the target."""
        try:
            texts = list(map(readable, atoms))
            found: list[Term] = self.background.run("clauses", "read_atoms", self._target, texts)
        except InduceError as error:
            if len(atoms) == 1:
                raise error.at(atoms[0].place) from None
            return self.read(atoms[: len(atoms) // 2]) + self.read(atoms[len(atoms) // 2 :])
        return found

    def check(self, atoms: Sequence[Snippet]) -> None:
        """Raise unless each is a ground atom of the target."""
        self.proves((), False, atoms)

    def proves(
        self,
        clauses: Sequence[str],
        tabled: bool,
        atoms: Sequence[Snippet],
        first: int | None = None,
    ) -> Flags:
        """Flag the atoms that follow from the background and some clauses.

        `first` is the position of the clause that a proof must start with.
        """
        program = [readable(Snippet(text, self.problem.bias.head.place)) for text in clauses]
        way = "true" if tabled else "false", "any" if first is None else first
        digits = "".join(self.batches("clauses", "proved", atoms, (), (program, *way)))
        flags: Flags = np.frombuffer(digits.encode(), np.uint8) == ord("1")
        return flags

    def batches(
        self,
        file: str,
        predicate: str,
        atoms: Sequence[Snippet],
        before: tuple[Term, ...],
        after: tuple[Term, ...] = (),
    ) -> Iterator[Term]:
        """Call a predicate on the target and each batch of atoms, and yield its answers."""
        for start in range(0, len(atoms), _BATCH):
            batch = atoms[start : start + _BATCH]
            asked = (*before, self._target, *after)
            joined = Snippet("[(" + "),(".join([x.text for x in batch]) + ")]", batch[0].place)
            try:
                answer = self.background.run(
                    file, predicate, *asked, ("-", len(batch), readable(joined))
                )
            except InduceError:  # one by one, they may hold comments, and a mistake has a place
                self.read(batch)
                names = [f"`{x.text.strip()}`" for x in batch]
                answer = self.background.run(
                    file, predicate, *asked, list(map(readable, batch)), about=names.__getitem__
                )
            yield answer

    def body_lengths(self, clauses: Sequence[str]) -> list[int]:
        texts = [readable(Snippet(text, self.problem.bias.head.place)) for text in clauses]
        found: list[int] = self.background.run("clauses", "body_lengths", texts)
        return found

    def written(self, clauses: list[Term]) -> list[str]:
        """Write clauses, given as `clauses.pl` holds them, as Prolog text."""
        templates = {x.name: x.template for x in self.problem.bias.body if x.template}
        unfolded = [[_unfolded(literal, templates) for literal in clause] for clause in clauses]
        found = self.background.run("clauses", "clause_texts", unfolded)
        return [f"{head} :- {', '.join(body)}." if body else f"{head}." for head, *body in found]


def _unfolded(literal: Term, templates: dict[str, Term]) -> Term:
    """Replace a literal of a mode that has a template by the literal that the user declared."""
    if literal[0] == "not":
        return ("not", _unfolded(literal[1], templates))
    _, name, arguments = literal
    return _substituted(templates[name], arguments) if name in templates else literal


def _substituted(template: Term, arguments: list[Term]) -> Term:
    match template:
        case int(position):
            return arguments[position]
        case ("l", name, parts):
            return ("l", name, [_substituted(part, arguments) for part in parts])
    return template
