"""The bindings of a clause's variables, as a table with rows for each example.

A table is the join of some *generators*: literals that bring new variables. Any other literal is
a *test*, which passes some of the rows. A set of rows is an integer, so a conjunction of tests
costs one `&`. After the rows of each example comes one spare bit, its *mark*. Adding the set of
all rows to a set carries into the marks of just those examples that have a row in it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from induce import bits
from induce.bits import Flags
from induce.relational.constants import Choice, Constants, Threshold
from induce.relational.language import Calls, ClauseLanguage, Pattern, Types, fits
from induce.relational.program import EQUAL, TO_FIND, Clause, Literal
from induce.relational.relations import Ids, Matches

_ROWS = 40_000  # in one table, and `_ROWS_EACH` more for each example
_ROWS_EACH = 50


class LiteralTest(NamedTuple):
    """A literal and the rows that pass it. Its `new` variables need only have some value."""

    literal: Literal
    rows: int
    new: tuple[str, ...] = ()
    length: int = 1
    variables: int = 0  # that it adds to a clause
    binds: int = 0  # a bit for each output or constant of the head that it gives a value
    answers: int = 0  # the rows that it would give as a generator
    threshold: Threshold | None = None


class ExampleTables:
    """What all the tables for one set of examples share. The positive examples come first.

    `owed` are the variables that a clause must bind.
    """

    def __init__(
        self,
        language: ClauseLanguage,
        atoms: Ids,
        positives: int,
        types: Types,
        owed: Iterable[int] = (),
    ) -> None:
        self.language, self.effort = language, language.relations.effort
        self.atoms, self.count, self.width = atoms, len(atoms), len(types)
        self.positives = bits.full(positives)
        self.negatives = bits.full(self.count) ^ self.positives
        self.owed = sum(1 << variable for variable in owed)
        self.constants = Constants(language.relations)
        self.known: dict[Clause, int] = {}  # the examples that some clauses cover
        self.seen: set[frozenset[object]] = set()
        self.root = BindingTable(self, types)

    def accepts(self, covered: int) -> bool:
        """Say whether a clause that covers these examples does as well as the bias demands."""
        bias, good = self.language.bias, (covered & self.positives).bit_count()
        bad = covered.bit_count() - good
        few = bias.max_negatives is None or bad <= bias.max_negatives
        return few and good >= max(bias.min_positives, bias.min_precision * (good + bad))


class BindingTable:
    """A table is joined only when its rows are first needed."""

    def __init__(
        self,
        examples: ExampleTables,
        types: Types,
        origin: tuple["BindingTable", LiteralTest] | None = None,
    ) -> None:
        self.examples, self.types, self._origin = examples, types, origin
        self.generators: tuple[Literal, ...] = ()
        self.binds, self.size = 0, examples.count
        self.complete = True  # no test has been left out, and no child
        self.groups: list[
            frozenset[int]
        ] = []  # of the variables, beyond the head's, that are linked
        self._names: tuple[object, ...] = tuple(range(len(types)))
        self.key: frozenset[object] = frozenset()
        if origin:
            self._inherit(*origin)

    def _inherit(self, parent: "BindingTable", test: LiteralTest) -> None:
        self.generators = (*parent.generators, test.literal)
        self.binds, self.size = parent.binds | test.binds, test.answers
        own = frozenset(a for a in test.literal.arguments if a >= self.examples.width)
        self.groups = [group for group in parent.groups if group.isdisjoint(own)]
        self.groups.append(own.union(*(g for g in parent.groups if not g.isdisjoint(own))))
        # A variable is named for the literal that brings it, so the generators' order is lost.
        known = len(parent.types)
        mode, arguments = test.literal
        named = [
            parent._names[a] if 0 <= a < known else (a < 0, a - known * (a > 0)) for a in arguments
        ]
        name: tuple[object, ...] = (mode, *named)
        while name in parent.key:
            name = (*name, "again")
        self.key = parent.key | {name}
        self._names = (*parent._names, *((name, i) for i in range(len(test.new))))

    @cached_property
    def _contents(self) -> tuple[Ids, Ids]:
        """The example of each row, and a column for each variable."""
        if self._origin is None:
            return np.arange(self.examples.count), self.examples.atoms.T.copy()
        parent, test = self._origin
        owners, columns = parent._contents
        matches = parent._matches(test.literal, constants=True)
        assert matches is not None
        rows, outputs = parent._answers(test.literal, matches, constants=True)
        self.examples.effort.spend(80 + len(rows) * len(self.types) // 100)
        return owners[rows], np.concatenate([columns.take(rows, 1), outputs.T])

    @cached_property
    def _layout(self) -> tuple[Ids, Ids]:
        """The bit of each row, and the mark of each example."""
        owners, count = self._contents[0], self.examples.count
        marks = np.bincount(owners, minlength=count).cumsum() + np.arange(count)
        return np.arange(len(owners)) + owners, marks

    @cached_property
    def rows(self) -> int:
        return self.packed(np.ones(len(self._contents[0]), np.bool_))

    @cached_property
    def redundant(self) -> bool:
        """Whether a new variable always equals an older one, so that a test says as much."""
        if self._origin is None:
            return False
        columns, known = self._contents[1], len(self._origin[0].types)
        return any(
            self.types[old] == self.types[new] and np.array_equal(columns[old], columns[new])
            for new in range(known, len(self.types))
            for old in range(known)
        )

    def packed(self, passed: Flags) -> int:
        """Return the set of the flagged rows."""
        flags = np.zeros(len(passed) + self.examples.count, np.bool_)
        flags[self._layout[0]] = passed
        return bits.pack(flags)

    def unpacked(self, rows: int) -> tuple[Ids, Ids]:
        """Return the positions of a set's rows, and the example of each."""
        places = self._layout[0]
        chosen = np.flatnonzero(bits.unpack(rows, len(places) + self.examples.count)[places])
        return chosen, self._contents[0][chosen]

    def marks(self, examples: int) -> int:
        """Return the marks of a set of examples."""
        flags = np.zeros(len(self._layout[0]) + self.examples.count, np.bool_)
        flags[self._layout[1]] = bits.unpack(examples, self.examples.count)
        return bits.pack(flags)

    def covered(self, rows: int) -> int:
        """Return the examples that have a row in a set."""
        places, marks = self._layout
        return bits.pack(bits.unpack(rows + self.rows, len(places) + len(marks))[marks])

    @cached_property
    def tests(self) -> list[LiteralTest]:
        """Every literal that may follow and that some positive example passes."""
        examples, language = self.examples, self.examples.language
        positive = self._contents[0] < examples.positives.bit_length()
        useful = self.packed(positive)
        equalities = [] if self._origin else list(self._equalities(positive))
        spare = language.max_vars - len(self.types) + self._mergeable(equalities)
        found, examples.constants.complete = equalities, True
        for calls in language.calls(self.types):
            if len(calls.patterns[0].new) <= spare:
                found += self._simple_tests(calls) or [
                    self.test(choice, pattern.new)
                    for pattern in calls.patterns
                    for choice in self._choices(pattern, positive)
                ]
        examples.effort.spend(len(found) * (8 + len(positive) // 40))
        self.complete &= examples.constants.complete
        return [test for test in found if test.rows & useful]

    def _simple_tests(self, calls: Calls) -> list[LiteralTest]:
        """Look up several literals at once, unless they have constants to find or one raises."""
        (owners, columns), language = self._contents, self.examples.language
        shape = len(calls.patterns), len(owners)
        if calls.inputs is None or shape[0] * shape[1] > 10 * self._most_rows:
            return []
        self.examples.effort.spend(30)
        predicate = language.modes[calls.patterns[0].literal.mode].predicate
        inputs = list(columns[calls.inputs].reshape(len(calls.inputs), shape[0] * shape[1]))
        counts = language.relations.counts(predicate, calls.given, inputs, shape[0] * shape[1])
        if counts is None:
            return []
        counts = counts.reshape(shape)
        flags = np.zeros((shape[0], shape[1] + self.examples.count), np.bool_)
        flags[:, self._layout[0]] = counts
        passed = [int.from_bytes(x, "little") for x in np.packbits(flags, 1, "little")]
        answers = counts.sum(1).tolist() if calls.patterns[0].new else [0] * shape[0]
        found = zip(calls.patterns, passed, answers, strict=True)
        return [self._test(*pattern, rows, count) for pattern, rows, count in found]

    def test(self, choice: Choice, new: tuple[str, ...] = ()) -> LiteralTest:
        literal, passed, answers, threshold = choice
        return self._test(literal, new, self.packed(passed), answers, threshold)

    def _test(
        self,
        literal: Literal,
        new: tuple[str, ...],
        rows: int,
        answers: int,
        threshold: Threshold | None = None,
    ) -> LiteralTest:
        mode, binds = self.examples.language.modes[literal.mode], 0
        if mode.negated:
            return LiteralTest(literal, self.rows ^ rows, new, 1, len(new))
        if owed := self.examples.owed:
            signed = zip(mode.arguments, literal.arguments, strict=True)
            binds = owed & sum({1 << a for (sign, _), a in signed if sign == "-"})
        return LiteralTest(literal, rows, new, 1, len(new), binds, answers, threshold)

    def _mergeable(self, equalities: list[LiteralTest]) -> int:
        """Bound the number of the head's arguments that need no variable of their own."""
        tests = self.examples.root.tests if self._origin else equalities
        return len({max(t.literal.arguments) for t in tests if t.literal.mode == EQUAL and t.rows})

    def _equalities(self, positive: Flags) -> Iterator[LiteralTest]:
        """Yield the ways to make two of the head's arguments the same, or one a constant."""
        columns, owed = self._contents[1], self.examples.owed
        for a, b in combinations(range(len(self.types)), 2):
            same = columns[a] == columns[b]
            if fits(self.types[a], self.types[b]) and (same & positive).any():
                binds = owed & (1 << a | 1 << b)
                yield LiteralTest(Literal(EQUAL, (a, b)), self.packed(same), (), 0, -1, binds)
        for a in (a for a, kind in enumerate(self.types) if kind is None):
            for value in np.unique(columns[a][positive]).tolist():
                rows = self.packed(columns[a] == value)
                yield LiteralTest(Literal(EQUAL, (a, ~value)), rows, (), 0, -1, owed & 1 << a)

    def _choices(self, pattern: Pattern, positive: Flags) -> Iterable[Choice]:
        literal, known = pattern.literal, len(self.types)
        matches = self._matches(literal, constants=False)
        fresh = [a for a in literal.arguments if a >= known]
        if matches is None:
            self.complete = False
            return ()
        answers = int(matches.counts.sum()) if fresh or TO_FIND in literal.arguments else 0
        if TO_FIND not in literal.arguments and len(fresh) == len(pattern.new):
            return [Choice(literal, matches.counts > 0, answers)]
        if answers > 10 * self._most_rows:
            self.complete = False
            return ()
        rows, outputs = self._answers(literal, matches, constants=False)
        self.examples.effort.spend(100 + answers // 8)
        if TO_FIND not in literal.arguments:
            return [Choice(literal, np.bincount(rows, minlength=len(positive)) > 0, len(rows))]
        columns = self._contents[1]
        given = {i: columns[a] for i, a in enumerate(literal.arguments) if 0 <= a < known}
        mode = self.examples.language.modes[literal.mode]
        wanted = np.ones_like(positive) if mode.negated else positive
        constants = outputs[:, len(pattern.new) :]
        return self.examples.constants.choices(
            mode.predicate, literal, given, (rows, constants), wanted
        )

    def _matches(self, literal: Literal, constants: bool) -> Matches | None:
        """Call a literal on each row, with its `constants` given or free."""
        (owners, columns), language = self._contents, self.examples.language
        given = tuple([a < len(columns) and (a >= 0 or constants) for a in literal.arguments])
        inputs = [
            columns[a] if a >= 0 else np.full(len(owners), ~a)
            for a, flag in zip(literal.arguments, given, strict=True)
            if flag
        ]
        predicate = language.modes[literal.mode].predicate
        return language.relations.matches(predicate, given, inputs, len(owners))

    def _answers(self, literal: Literal, matches: Matches, constants: bool) -> tuple[Ids, Ids]:
        """Return each answer's row, and its new variables followed by any free constants."""
        rows, outputs = matches.joined()
        free = [a for a in literal.arguments if a >= len(self.types) or (a < 0 and not constants)]
        for i, a in enumerate(free):
            if a >= 0 and free.index(a) < i:  # one variable in two places
                same = outputs[:, i] == outputs[:, free.index(a)]
                rows, outputs = rows[same], outputs[same]
        firsts = [i for i, a in enumerate(free) if a >= 0 and free.index(a) == i]
        return rows, outputs[:, firsts + [i for i, a in enumerate(free) if a < 0]]

    @property
    def _most_rows(self) -> int:
        return _ROWS + _ROWS_EACH * self.examples.count

    @cached_property
    def children(self) -> list["BindingTable"]:
        """The tables with one more generator, but for those that have another parent already."""
        examples, found = self.examples, []
        for test in self.tests:
            if test.new and test.answers:
                child = BindingTable(examples, (*self.types, *test.new), (self, test))
                if child.key not in examples.seen:
                    examples.seen.add(child.key)
                    found.append(child)
        examples.effort.spend(15 * len(found))
        self.complete &= all(child.size <= self._most_rows for child in found)
        return [child for child in found if child.size <= self._most_rows]

    def literals(self, tests: Sequence[LiteralTest], first: int) -> tuple[list[Literal], int]:
        """Return the generators and some tests, with their own variables numbered from `first`.

        Also return the first number that is still free.
        """
        width, known = self.examples.width, len(self.types)
        names = {v: first + v - width for v in range(width, known)}
        found, first = [x.renamed(names) for x in self.generators], first + known - width
        for test in sorted(tests, key=lambda test: test.literal):
            own = {known + i: first + i for i in range(len(test.new))}
            found.append(test.literal.renamed(names | own))
            first += len(own)
        return found, first
