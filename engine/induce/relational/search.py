"""One search on one set of examples: the parts take turns, until they stop finding better."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from induce.relational.covering import Covering
from induce.relational.enumeration import Enumeration
from induce.relational.exhaustive import Exhaustive
from induce.relational.invention import Invention
from induce.relational.language import ClauseLanguage
from induce.relational.program import HEAD, Clause
from induce.relational.recursion import Recursion
from induce.relational.relations import Ids
from induce.relational.score import Best, PositiveScore
from induce.relational.tables import ExampleTables
from induce.relational.trials import Trials

_LONGEST = 12_000_000  # steps, after which no search goes on
_RECURSION_SHARE = 5  # steps on recursive programs, for each on the others
_GOOD = 0.7  # the compression of a program that explains the examples well
_PROOF = 60_000  # steps of an attempt to prove that no shorter program fits
_PROVABLE, _PROVABLE_RECURSIVE = 9, 5  # literals, up to which that stands a chance
_FEW = 30  # examples, among which it always does
_RIVALS = 50  # looked at for each clause


class ProgramSearch:
    """Offers programs to `best`. `atoms` holds the positive examples and then the negative ones."""

    def __init__(
        self, language: ClauseLanguage, invention: Invention | None, atoms: Ids, best: Best
    ) -> None:
        self.language, self.invention, self.best = language, invention, best
        self.effort = language.relations.effort
        self._atoms, self._start = atoms, self.effort.spent
        self.examples = self._examples(language)
        self.shortest = False  # it is proven that no shorter program fits
        self.rivals: list[list[Clause]] = []  # for each clause, others that would do as well

    def _examples(self, language: ClauseLanguage) -> ExampleTables:
        owed = (i for i, sign in enumerate(language.signs(HEAD)) if sign != "+")
        return ExampleTables(
            language, self._atoms, self.best.score.positives, language.head_types, owed
        )

    def run(self) -> None:
        best, invention = self.best, self.invention
        with closing(Trials(self.examples)) as trials:
            # Each part, with the share of the work that it is due.
            parts = {self._until_recursive(Covering(self.examples, best).rounds()): 1}
            if self.language.recursive:
                parts[Recursion(trials, best).steps()] = _RECURSION_SHARE
            if invention:
                examples = self._examples(invention.language)
                parts[Covering(examples, best, invention.defined).rounds()] = 1
            for turn, _ in enumerate(self._turns(parts), 1):
                if turn == len(parts) and best.fits and self._prove(trials, _PROOF // 4):
                    break
            else:
                self._prove(trials, _PROOF * (1 if best.fits else 3))
            if self.shortest:
                self._find_rivals(trials)
        if invention:
            best.offer(invention.folded(best.fit.program), best.fit.missed, best.fit.false)

    def _until_recursive(self, rounds: Iterator[None]) -> Iterator[None]:
        while not (self.best.fits and self.language.recurs(self.best.fit.program)):
            if next(rounds, "done") == "done":
                return
            yield

    def _turns(self, parts: dict[Iterator[None], int]) -> Iterator[None]:
        """Give the next turn to the part that has had least of its share."""
        spent, effort, last = dict.fromkeys(parts, 0.0), self.effort, 0
        while spent and (left := self._start + self._patience() - effort.spent) > 0:
            part, before = min(spent, key=spent.__getitem__), effort.spent
            # Turns grow, so one that would run far over is not begun, but to confirm a fit.
            if not (self.best.fits or self.language.recursive) and left < 0.6 * last:
                return
            with effort.share(left + min(before - self._start, _LONGEST / 10) + 500_000):
                if next(part, "done") == "done":
                    del spent[part]
            last = effort.spent - before
            if part in spent:
                spent[part] += last / parts[part]
            yield

    def _patience(self) -> float:
        """Return the work at which to give up: the more, the less the best program explains."""
        best, found = self.best, self.best.found_at - self._start
        good = best.compression < _GOOD
        recursion_unused = self.language.recursive and not self.language.recurs(best.fit.program)
        if best.fits and not recursion_unused:
            least = 1_000_000 if not good else 400_000 if self.invention else 15_000
            if self.language.recursive and len(best.fit.program) > 2:  # two clauses may do
                least += 300_000
        elif self.language.recursive:
            least = 4_000_000 if good else _LONGEST
        else:
            least = 700_000 if good else 3_000_000
        return min(_LONGEST, least + 1.25 * found)

    def _prove(self, trials: Trials, steps: int) -> bool:
        """Try every shorter program, and return whether the best is then known to be shortest."""
        best, recursive = self.best, self.language.recursive
        short = best.longest <= (_PROVABLE_RECURSIVE if recursive else _PROVABLE)
        if isinstance(best.score, PositiveScore) or not (short or len(self._atoms) < _FEW):
            return False
        complete = False
        with self.effort.share(steps):
            complete = Exhaustive(self.examples, best).run()
        with self.effort.share(3 * steps):
            if recursive and (complete or not best.fits):
                complete &= Enumeration(trials, best).run()
            self.shortest = complete and best.fits and not self.invention
        return self.shortest

    def _find_rivals(self, trials: Trials) -> None:
        program = self.best.fit.program
        search: Enumeration | Exhaustive = Exhaustive(self.examples, self.best)
        if not all(clause in self.examples.known for clause in program):
            search = Enumeration(trials, self.best)
        with self.effort.share(_PROOF * (1 + isinstance(search, Enumeration))):
            for i, clause in enumerate(program):
                self.rivals.append([])
                for rival in islice(search.rivals(clause, program[:i] + program[i + 1 :]), _RIVALS):
                    self.rivals[-1].append(rival)
