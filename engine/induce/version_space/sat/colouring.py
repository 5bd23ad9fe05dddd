"""Whether some `dnf` member leaves out a row of numbers, as a colouring of the positives.

Each positive goes to one term, and a term covers at least the least generalisation of its
positives, which must hold neither a negative nor the row. The search takes first the positive with
the fewest terms left (Brélaz 1979). A solver finds such pigeonhole proofs only slowly.

It holds a few examples, and gains those that refute what it finds. Fewer examples only allow more
colourings, so if there is none, the row is positive.
"""

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.bits import Flags
from induce.logic.coverage import MAY, MUST, Coverage, end_test
from induce.model.hypotheses import Conjunction, Hypothesis
from induce.model.rows import Indices, Rows
from induce.progress import progress
from induce.version_space.sat.guided import GuidedSolver

_FEW_VALUES = 30  # of every number, up to which the solver is quicker, by its boxes
_POSITIVES = 128  # that the search starts with
_NEGATIVES = 1_000
_SAMPLE = 4_000  # positives, from which those are chosen
_JOINING = 24  # refuting examples at a time
_STEPS = 20_000  # for one row; past them the solver is asked
_UNDECIDED = 5  # rows beyond those decided, after which it is asked about all


def coloured(guided: GuidedSolver, rows: Rows) -> tuple[Flags, Flags]:
    """Flag, of rows that some member covers, some that are positive and some that are in doubt."""
    problem, random = guided.problem, np.random.default_rng(0)
    positive, doubt = np.zeros((2, len(rows)), np.bool_)
    first = zip(problem.attributes, problem.examples.take(slice(_SAMPLE)).columns, strict=True)
    numbers = (len(np.unique(column)) for attribute, column in first if attribute.numeric)
    if problem.tolerate or not len(rows) or max(numbers, default=0) <= _FEW_VALUES:
        return positive, doubt
    pairs = [*zip(problem.attributes, rows.columns, strict=True)]
    complete = np.flatnonzero(~np.any([a.unknown(column) for a, column in pairs], axis=0))
    positives = random.permutation(np.flatnonzero(problem.positive))[:_SAMPLE]
    negatives = random.permutation(np.flatnonzero(~problem.positive))[:_NEGATIVES]
    table = np.array(problem.examples.take(positives).columns, np.float64)
    digits, coverage = 3.0 ** (np.arange(len(table)) % 32), Coverage(problem, rows)
    with progress("verdicts", len(complete)) as advance:
        for tried, row in enumerate(complete.tolist()):
            advance(1)
            if doubt[row] or tried > _UNDECIDED + 2 * np.count_nonzero(positive | doubt):
                continue
            # One positive in each direction from the row.
            directions = digits @ np.sign(table - np.array(rows.cells(row))[:, None])
            around = np.sort(np.unique(directions, return_index=True)[1])[:_POSITIVES]
            search = _Search(guided, rows.take([row]), positives[around], negatives, random)
            if (member := search.member()) is not None:
                doubt |= ~coverage.flags(member, MUST)
            positive[row] = search.impossible
    return positive, doubt


class _Search:
    """A positive's *reach* says, for each end of each attribute, which negatives that end would
    admit if it stood at the positive. A term's reach is the union of its positives'.
    """

    def __init__(
        self,
        guided: GuidedSolver,
        row: Rows,
        positives: Indices,
        negatives: Indices,
        random: "np.random.Generator",
    ) -> None:
        self.guided, self.problem, self.row, self.random = guided, guided.problem, row, random
        self.positives, self.negatives = positives, negatives
        self.steps, self.impossible = _STEPS, False

    def member(self) -> Hypothesis | None:
        """Return a member that leaves out the row, unless that is `impossible` or takes long."""
        problem, coverage = self.problem, self.guided.coverage
        while (colours := self._colours()) is not None:
            member = problem.language.assemble(
                [self._least(self.positives[colours == c]) for c in np.unique(colours)]
            )
            wrong = bits.unpack(
                coverage.misclassified(member, self.guided.positive), len(problem.labels)
            )
            if not wrong.any():
                return None if Coverage(problem, self.row).covered(member, MAY) else member
            wrong[self.positives] = wrong[self.negatives] = False
            if not len(new := self.random.permutation(np.flatnonzero(wrong))):
                return None
            self.positives = np.append(self.positives, new[problem.positive[new]][:_JOINING])
            self.negatives = np.append(self.negatives, new[~problem.positive[new]][:_JOINING])
        return None

    def _least(self, positives: Indices) -> Conjunction:
        order, columns = self.guided.order, self.problem.examples.take(positives).columns
        spans = {at: order.attributes[at].spanning(column) for at, column in enumerate(columns)}
        return order.conjunction(order.tightest({at: some for at, some in spans.items() if some}))

    def _reaches(self) -> NDArray[np.uint64]:
        """Return ends by positives by negatives. A word counts as reaching only its equals."""
        examples, ends = self.problem.examples, []
        positives, negatives = (
            examples.take(self.positives),
            self.row + examples.take(self.negatives),
        )
        tests = [end_test("low", False).admits, end_test("high", False).admits]
        for attribute, own, others in zip(
            self.problem.attributes, positives.columns, negatives.columns, strict=True
        ):
            if attribute.numeric:
                ends += [bits.words(admits(others, own[:, None])) for admits in tests]
            else:
                ends.append(bits.words((others == own[:, None]) & ~attribute.unknown(others)))
        return np.array(ends)

    def _colours(self) -> Indices | None:
        """Return a term for each positive, by depth-first search."""
        reaches, count = self._reaches(), len(self.positives)
        failures = np.ones(count)

        def able(term: NDArray[np.uint64]) -> Flags:
            return np.asarray(~np.bitwise_and.reduce(reaches | term[:, None]).any(axis=1))

        terms = [np.zeros_like(reaches[:, 0])] * self.problem.language.terms
        # Each entry ends with a step to take: a term, and the positives that join it.
        start = np.array([able(terms[0])] * len(terms))
        stack = [(np.full(count, -1), terms, start, 0, np.arange(0))]
        while stack and self.steps > 0:
            self.steps -= 1
            colours, terms, open_to, colour, joining = stack.pop()
            if len(joining):
                colours, terms, open_to = colours.copy(), [*terms], open_to.copy()
                colours[joining] = colour
                terms[colour] = terms[colour] | np.bitwise_or.reduce(reaches[:, joining], axis=1)
                open_to[colour] = able(terms[colour])
            ways, left = open_to.sum(axis=0), colours < 0
            if (stuck := (ways == 0) | (colours == colour) & ~open_to[colour]).any():
                failures[stuck] += 1
            elif not left.any():
                return colours
            elif len(forced := np.flatnonzero(left & (ways == 1))):
                colour = int(open_to[:, forced].sum(axis=1).argmax())
                stack.append((colours, terms, open_to, colour, forced[open_to[colour, forced]]))
            else:
                first = int(np.where(left, ways - failures / (failures.max() + 1), np.inf).argmin())
                # Terms that are still empty are alike, so one of them is enough.
                used = np.bincount(colours + 1, minlength=len(terms) + 1)[1:] > 0
                used[used.argmin()] = True
                choices = np.flatnonzero(open_to[:, first] & used)[::-1].tolist()
                stack += [(colours, terms, open_to, c, np.array([first])) for c in choices]
        self.impossible = not stack
        return None
