"""Proves that no shorter program fits, or finds one, where that takes little work.

If `n` positive examples are to be covered with `k` literals, some clause covers at least `n / k`
for each of its literals. So the search never descends to clauses that cover fewer.
"""

import math
from collections.abc import Iterator

from induce.relational.effort import Enough
from induce.relational.program import Clause, Program, size
from induce.relational.score import Best
from induce.relational.tables import BindingTable, ExampleTables, LiteralTest


class Exhaustive:
    """Searches the programs without recursion."""

    def __init__(self, examples: ExampleTables, best: Best) -> None:
        self.examples, self.best = examples, best
        self._tolerate, self._complete = best.score.tolerate or 0, True
        self._tried: dict[tuple[int, int], int] = {}

    def run(self) -> bool:
        """Offer each better program that fits, and return whether all have been seen."""
        self._extend((), 0)
        bias = self.examples.language.bias
        # A literal that the tables merge with another may be the one that keeps to these bounds.
        bounded = bias.max_depth is not None or any(mode.recall for mode in bias.body)
        return self._complete and not bounded

    def _extend(self, program: Program, covered: int) -> None:
        examples, language = self.examples, self.examples.language
        wanted, false = examples.positives & ~covered, (examples.negatives & covered).bit_count()
        needed = wanted.bit_count() + false - self._tolerate
        if needed <= 0:
            self.best.offer(program, wanted.bit_count(), false)
            return
        key = (covered, len(program) if language.bias.max_clauses else 0)
        if len(program) == language.max_clauses or self._tried.get(key, math.inf) <= size(program):
            return
        self._tried[key] = size(program)
        left = min(self.best.longest - size(program), needed * (language.max_body + 1))
        if left < 1:
            return
        found: dict[int, Clause] = {}
        for clause, more in self._clauses(covered, needed / left, int(left) - 1):
            if more not in found or len(clause.body) < len(found[more].body):
                found[more] = clause
        for more in sorted(found, key=lambda x: size([found[x]]) / (x & wanted).bit_count()):
            if size((*program, found[more])) <= self.best.longest:
                self._extend((*program, found[more]), covered | more)

    def rivals(self, clause: Clause, others: Program) -> Iterator[Clause]:
        """Yield the clauses that do as well as one of the best program's, beside its others."""
        examples, covered = self.examples, 0
        for other in others:
            covered |= examples.known[other]
        errors = self.best.fit.missed + self.best.fit.false
        least = max(1, (examples.positives & ~covered).bit_count() - errors) / size([clause])
        for rival, more in self._clauses(covered, least, len(clause.body), rivals=True):
            wrong = ((covered | more) ^ examples.positives).bit_count()
            if wrong <= errors and len(rival.body) == len(clause.body):
                yield rival

    def _clauses(
        self, covered: int, least: float, longest: int, rivals: bool = False
    ) -> Iterator[tuple[Clause, int]]:
        """Yield clauses, with their examples, that add `least` positives for each literal.

        They add no more negatives than the tolerance has room for. Of those that pass the same
        rows of a table, only `rivals` yields more than one.
        """
        examples = self.examples
        longest = min(longest, examples.language.max_body)
        wanted, unwanted = examples.positives & ~covered, examples.negatives & ~covered
        allowed = self._tolerate - (examples.negatives & covered).bit_count()
        tables = [examples.root]
        for done, table in enumerate(tables):
            examples.effort.spend(30)
            if table.redundant:
                continue
            marks = table.marks(wanted), table.marks(unwanted)
            length = len(table.generators)
            support = ((table.rows + table.rows) & marks[0]).bit_count()
            if support < least * (length + 1 + (length > 0)) - 1e-9:
                continue
            tests = table.tests
            if not (rivals or examples.owed):
                tests = list({(x.rows, x.length, x.variables): x for x in tests}.values())
            limits = (least, longest, allowed)
            yield from self._conjunctions(table, marks, limits, tests, (), table.rows, length)
            if length + 2 <= longest:
                tables += table.children
                if 150 * (len(tables) - done) > examples.effort.left:
                    raise Enough
            self._complete &= table.complete

    def _conjunctions(
        self,
        table: BindingTable,
        marks: tuple[int, int],
        limits: tuple[float, int, int],
        tests: list[LiteralTest],
        chosen: tuple[LiteralTest, ...],
        rows: int,
        length: int,
    ) -> Iterator[tuple[Clause, int]]:
        (wanted, unwanted), (least, longest, allowed) = marks, limits
        examples, language = self.examples, self.examples.language
        false = ((rows + table.rows) & unwanted).bit_count()
        if false <= allowed:
            examples.effort.spend(50 + 25 * length)
            clause = language.clause(language.head, table.literals(chosen, examples.width)[0])
            if clause and examples.accepts(covered := table.covered(rows)):
                if ((rows + table.rows) & wanted).bit_count():
                    examples.known[clause] = covered
                    yield clause, covered
                if not false and language.bias.min_precision == 0:
                    return
        examples.effort.spend(5 + len(tests) * (1000 + table.size) // 1500)
        useful = []
        for test in tests:
            passed, longer = rows & test.rows, length + test.length
            if longer <= longest and (passed != rows or test.binds or not test.length):
                support = ((passed + table.rows) & wanted).bit_count()
                if support and support >= least * (longer + 1) - 1e-9:
                    useful.append(test)
        for i, test in enumerate(useful):
            more = (*chosen, test), rows & test.rows, length + test.length
            yield from self._conjunctions(table, marks, limits, useful[i + 1 :], *more)
