"""Runs every small recursive program, which is the proof that none of them fits."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice

from induce.relational.effort import INFERENCES_A_STEP, Enough
from induce.relational.language import Types, fits
from induce.relational.program import EQUAL, Clause, Literal, Program
from induce.relational.score import Best
from induce.relational.trials import Trials

_BATCH = 200


class Enumeration:
    """Searches the recursive programs by size."""

    def __init__(self, trials: Trials, best: Best) -> None:
        self.trials, self.best, self.language = trials, best, trials.language
        self._effort = trials.effort
        self._slack, self._complete = best.score.tolerate or 0, True
        self._clauses = cache(self._clauses_of)

    def run(self) -> bool:
        """Offer each better program that fits, and return whether all have been seen."""
        total = 3
        while total <= self.best.longest:
            programs = self._programs(total, (), (0, 0, 0))
            while batch := list(islice(programs, _BATCH)):
                self._try(batch)
            total += 1
            self._effort.spend(1_000)
        return self._complete

    def _programs(
        self, left: int, start: Program, after: tuple[int, int, int]
    ) -> Iterator[Program]:
        """Yield the ways to add so many literals, with the recursive clauses last."""
        if not left:
            yield from [start] * after[0]
        elif len(start) < self.language.max_clauses:
            for recursive in (0, 1) if start else (0,):
                for length in range(min(left - 2 * (1 - recursive), self.language.max_body + 1)):
                    if (recursive, length) >= after[:2] and left - length - 1 != 1:
                        first = after[2] if (recursive, length) == after[:2] else 0
                        for n, clause in enumerate(self._clauses(length, recursive)[first:], first):
                            self._effort.spend(3)
                            more = (*start, clause), (recursive, length, n + 1)
                            yield from self._programs(left - length - 1, *more)

    def _clauses_of(self, length: int, recursive: int) -> list[Clause]:
        """List the clauses of a length, but for bases that prove too many negative examples."""
        language, found = self.language, {}
        types = language.head_types
        if any("=" in language.signs(mode) for mode in range(len(language.modes))):
            raise Enough  # any constant might do
        if len(language.patterns(types, bool(recursive))) ** length * 60 > self._effort.left:
            raise Enough
        pairs = [x for x in combinations(range(len(types)), 2) if fits(types[x[0]], types[x[1]])]
        merges = [some for n in range(len(types) or 1) for some in combinations(pairs, n)]
        for body in self._bodies(length, types, bool(recursive)):
            if language.recurs([Clause(language.head, body)]) == recursive:
                for merged in merges:
                    self._effort.spend(20 + 15 * length)
                    clause = language.clause(
                        language.head, (*(Literal(EQUAL, x) for x in merged), *body)
                    )
                    if clause and len(clause.body) == length:
                        found[clause.head, frozenset(clause.body)] = clause
        clauses = list(found.values())
        if recursive:
            return clauses
        negatives = self.trials.atoms[self.best.score.positives :]
        results = self._outcomes([(c,) for c in clauses], negatives, ["false"] * len(negatives))
        return [
            clause for clause, result in zip(clauses, results, strict=True) if result != "wrong"
        ]

    def _bodies(self, length: int, types: Types, recursive: bool) -> Iterator[tuple[Literal, ...]]:
        if not length:
            yield ()
            return
        for literal, new in self.language.patterns(types, recursive):
            self._effort.spend(3)
            unusable = (None,) * len(new) if self.language.modes[literal.mode].negated else new
            for rest in self._bodies(length - 1, (*types, *unusable), recursive):
                yield (literal, *rest)

    def rivals(self, clause: Clause, others: Program) -> Iterator[Clause]:
        """Yield the clauses that do as well as one of the best program's, beside its others."""
        errors = self.best.fit.missed + self.best.fit.false
        for recursive in (
            (0, 1) if self.language.recurs(others) else (self.language.recurs([clause]),)
        ):
            clauses = self._clauses(len(clause.body), recursive)
            results = self._on_all([(*others, rival) for rival in clauses])
            for rival, result in zip(clauses, results, strict=True):
                if isinstance(result, list) and len(result) <= errors:
                    yield rival

    def _try(self, programs: list[Program]) -> None:
        for program, result in zip(programs, self._on_all(programs), strict=True):
            if isinstance(result, list):
                self.best.offer(program, result.count("true"), result.count("false"))
            self._complete &= result != "endless"
        self._effort.spend(20 * len(programs))

    def _on_all(self, programs: list[Program]) -> list[str | list[str]]:
        labels = ["true"] * self.best.score.positives + ["false"] * self.best.score.negatives
        return self._outcomes(programs, self.trials.atoms, labels)

    def _outcomes(
        self, programs: list[Program], atoms: list[list[int]], labels: list[str]
    ) -> list[str | list[str]]:
        ways = self.trials.ways([(x, self.language.recurs(x)) for x in programs])
        inferences = int(self._effort.left) * INFERENCES_A_STEP
        found: list[str | list[str]] = self.trials.ask(
            "outcomes", atoms, ("trials", labels, self._slack, inferences, ways)
        )
        if len(found) < len(programs):
            raise Enough
        return found
