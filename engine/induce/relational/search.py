"""One search on one set of examples: the parts take turns, until they stop finding better."""

from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

from induce.relational.covering import Covering
from induce.relational.enumeration import Enumeration
from induce.relational.exhaustive import Exhaustive, TooLong
from induce.relational.invention import Invention
from induce.relational.language import ClauseLanguage
from induce.relational.program import Clause
from induce.relational.recursion import Recursion, Trials
from induce.relational.relations import Ids
from induce.relational.score import Best, PositiveScore
from induce.relational.tables import Examples

_PROOF = 60_000  # steps of an attempt to prove that no shorter program fits
_PROVABLE, _FEW = 10, 30  # literals or examples, below which a proof stands a chance
_ENUMERABLE = 5  # literals, the same for recursive programs
_RIVALS = 50  # looked at for each clause
_LONGEST = 15_000_000  # steps, after which no search goes on
_RECURSION_SHARE = 5  # steps on recursive programs, for each on the others


class Search:
    """Offers programs to `best`. `atoms` holds the positive examples and then the negative ones."""

    def __init__(
        self, language: ClauseLanguage, invention: Invention | None, atoms: Ids, best: Best
    ) -> None:
        self.language, self.invention, self.best = language, invention, best
        self.effort = language.relations.effort
        self._atoms, self._start = atoms, self.effort.spent
        self.examples = self._examples(language)
        self.shortest = False  # it is proven that no shorter program fits
        self.rivals: list[list[Clause]] = []

    def _examples(self, language: ClauseLanguage) -> Examples:
        owed = (i for i, sign in enumerate(language.signs(0)) if sign != "+")
        return Examples(language, self._atoms, self.best.score.positives, language.head_types, owed)

    def run(self) -> None:
        best, invention = self.best, self.invention
        with closing(Trials(self.examples)) as trials:
            # Each part, with the share of the work that it is due.
            parts = {Covering(self.examples, best).rounds(): 1}
            if self.language.recursive:
                parts[Recursion(trials, best).steps()] = _RECURSION_SHARE
            if invention:
                parts[
                    Covering(self._examples(invention.language), best, invention.defined).rounds()
                ] = 1
            turns = self._turns(parts)
            for _ in islice(turns, len(parts)):
                pass
            if not (best.longest < _PROVABLE and self._prove(trials, _PROOF // 4)):
                for _ in turns:
                    pass
                if best.longest < _PROVABLE or len(self._atoms) < _FEW:
                    self._prove(trials, _PROOF * (1 if best.fits else 3))
            if self.shortest:
                self._find_rivals(trials)
        if invention:
            best.offer(invention.folded(best.fit.program), best.fit.missed, best.fit.false)

    def _turns(self, parts: dict[Iterator[None], int]) -> Iterator[None]:
        spent = dict.fromkeys(parts, 0.0)
        while spent and self.effort.spent - self._start < self._patience():
            part, before = min(spent, key=spent.__getitem__), self.effort.spent
            try:
                next(part)
                spent[part] += (self.effort.spent - before) / parts[part]
            except StopIteration:
                del spent[part]
            yield

    def _patience(self) -> float:
        """Return the work at which to give up: the more, the less the best program explains."""
        best, found = self.best, self.best.found_at - self._start
        recursion_unused = self.language.recursive and not self.language.recurs(best.fit.program)
        if best.fits and not recursion_unused:
            least = 15_000 if best.compression < 0.6 else 1_000_000
        elif self.language.recursive:
            least = 3_000_000 if best.compression < 0.6 else _LONGEST
        else:
            least = 700_000 if best.compression < 0.6 else 3_000_000
        return min(_LONGEST, least + 1.25 * found)

    def _prove(self, trials: Trials, allowance: int) -> bool:
        """Try every shorter program, and return whether the best is then known to be shortest."""
        if isinstance(self.best.score, PositiveScore):
            return False
        if self.language.recursive and self.best.longest > _ENUMERABLE and len(self._atoms) >= _FEW:
            return False
        complete = Exhaustive(self.examples, self.best, self.effort.spent + allowance).run()
        if self.language.recursive and (complete or allowance > _PROOF):
            complete &= Enumeration(trials, self.best, self.effort.spent + 3 * allowance).run()
        self.shortest = complete and self.best.fits and not self.invention
        return self.shortest

    def _find_rivals(self, trials: Trials) -> None:
        """For each clause, list others of its length that would do as well in its place."""
        program, until = self.best.fit.program, self.effort.spent + _PROOF
        search: Enumeration | Exhaustive = Exhaustive(self.examples, self.best, until)
        if not all(clause in self.examples.known for clause in program):
            search = Enumeration(trials, self.best, until + _PROOF)
        with suppress(TooLong):
            for i, clause in enumerate(program):
                self.rivals.append([])
                for rival in islice(search.rivals(clause, program[:i] + program[i + 1 :]), _RIVALS):
                    self.rivals[-1].append(rival)
