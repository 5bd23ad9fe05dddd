"""Runs candidate recursive programs in Prolog, and counts the work that it takes."""

from collections.abc import Sequence

from induce.logic.terms import Encoded, Term
from induce.relational.effort import INFERENCES_A_STEP
from induce.relational.program import Clause, size
from induce.relational.tables import ExampleTables


class Trials:
    """Runs candidate programs on the examples. `close` removes their clauses from Prolog."""

    def __init__(self, examples: ExampleTables) -> None:
        self.language, self.effort = examples.language, examples.effort
        self.atoms: list[list[int]] = examples.atoms.tolist()
        self._ids: dict[Clause, int] = {}

    def close(self) -> None:
        self._run("forget", list(self._ids.values()))

    def ways(self, programs: Sequence[tuple[Sequence[Clause], bool]]) -> list[Encoded]:
        """Return the way to run each program, with tables or without."""
        ids = self._ids
        if new := list({x: 0 for program, _ in programs for x in program if x not in ids}):
            ids |= zip(
                new, self._run("install_all", list(map(self.language.term, new))), strict=True
            )
            self.effort.spend(250 + 12 * size(new))
        return [
            Encoded(f"{'tabled' if tabled else 'plain'}({[ids[clause] for clause in program]})")
            for program, tabled in programs
        ]

    def ask(self, predicate: str, atoms: list[list[int]], trials: Term) -> Term:
        name = self.language.bias.head.name
        return self.counted(predicate, name, Encoded(str(atoms)), trials)

    def counted(self, predicate: str, *arguments: Term) -> Term:
        results, inferences = self.language.relations.ask(
            "clauses_recursion", predicate, *arguments
        )
        self.effort.spend(inferences // INFERENCES_A_STEP)
        return results

    def _run(self, predicate: str, argument: Term) -> Term:
        return self.language.relations.prover.background.run(
            "clauses_recursion", predicate, argument
        )
