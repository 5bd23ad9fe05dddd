"""Programs without recursion, by sequential covering in rounds of growing effort."""

import math
from collections.abc import Callable, Iterator

from induce.relational.conjunctions import Candidate, Conjunctions
from induce.relational.features import CoverGoal, Features
from induce.relational.program import Program, size
from induce.relational.score import Best
from induce.relational.tables import ExampleTables

_FIRST_ROUND = 15_000  # steps spent on opening tables
_GROWTH = 1.7
_GOALS = 4  # for which the tables are searched in one round
_WIDEST = 12

Clauses = tuple[Candidate, ...]


class Covering:
    """Offers programs to `best`. `finish` completes one: it adds the predicates that it invents."""

    def __init__(
        self, examples: ExampleTables, best: Best, finish: Callable[[Program], Program] = tuple
    ) -> None:
        self.examples, self.best, self._finish = examples, best, finish
        self.features = Features(examples)
        self._conjunctions = Conjunctions(self.features, best.score)
        self._current: Clauses = ()
        self._exact: Clauses = ()  # the last attempt to cover no negative example

    def rounds(self) -> Iterator[None]:
        """Search, with a pause after each round, until there is nothing more to try."""
        features, effort = self.features, self.examples.effort
        allowance, width = _FIRST_ROUND + 20.0 * self.examples.count, 2
        while True:
            until = effort.spent + allowance
            while features.level < math.inf and (effort.spent < until or features.level < 2):
                features.open_next()
            goals = self._goals()
            for goal in goals:
                self._deepen(goal, allowance / len(goals))
            self._conjunctions.reset(width)
            self._cover_all()
            yield
            if features.level == math.inf and width == _WIDEST and goals == self._goals():
                return
            if features.level == math.inf and allowance > 50 * _FIRST_ROUND:
                return
            allowance, width = allowance * _GROWTH, min(_WIDEST, width + 1)

    def _deepen(self, goal: CoverGoal, allowance: float) -> None:
        """Search the tables for a goal, and then the children of those that do best."""
        features, effort = self.features, self.examples.effort
        features.seek(goal)
        until = effort.spent + allowance / 2
        for table in features.promising(goal, 20):
            for child in sorted(table.children, key=lambda child: child.size):
                if effort.spent < until and child.size <= 100 * self.examples.count + 2_000:
                    features.open(child)
        features.seek(goal)

    def _goals(self) -> list[CoverGoal]:
        """Return what is left to cover after each of the first clauses, and after all."""
        wanted, unwanted = self.examples.positives, self.examples.negatives
        goals = [CoverGoal(wanted, unwanted)]
        for candidate in self._current or self._exact:
            wanted &= ~candidate.covered
            goals.append(CoverGoal(wanted, unwanted))
        goals = [goal for goal in goals if goal.wanted]
        return goals if len(goals) <= _GOALS else [*goals[: _GOALS - 1], goals[-1]]

    def _cover_all(self) -> None:
        weights = range(len(self.best.score.weights))
        fresh = [self._cover((), k) for k in weights]
        self._exact = fresh[0]
        clauses = min(self._current, *map(self._pruned, fresh), key=self._cost)
        for dropped in clauses:  # each clause in turn makes way for better ones
            rest = tuple(c for c in clauses if c is not dropped)
            if 0 < len(rest) < len(clauses):
                others = (self._pruned(self._cover(rest, k)) for k in weights)
                clauses = min(clauses, *others, key=self._cost)
        self._current = clauses

    def _cover(self, clauses: Clauses, k: int) -> Clauses:
        """Add the best clause for the `k`th weight, for as long as that could pay."""
        examples, weight = self.examples, self.best.score.weights[k]
        while len(clauses) < examples.language.max_clauses:
            covered = _covered(clauses)
            goal = CoverGoal(examples.positives & ~covered, examples.negatives & ~covered)
            found = self._conjunctions.best(goal)[k] if goal.wanted else None
            if found is None:
                break
            good, bad = ((found.covered & x).bit_count() for x in goal)
            longer, length = (*clauses, found), len(found.clause.body) + 1
            if weight == math.inf:  # later clauses will cover fewer for each literal
                least = size(c.clause for c in clauses) + length * goal.wanted.bit_count() / good
                hopeful = least <= 1.5 * self.best.longest + 5
            else:
                hopeful = good - weight * bad > self.best.score.price * length
            if not (hopeful or self._cost(longer) < self._cost(clauses)):
                break
            clauses = longer
        return clauses

    def _pruned(self, clauses: Clauses) -> Clauses:
        """Drop the clauses that do not pay, and offer what is left."""
        for dropped in reversed(clauses):
            rest = tuple(c for c in clauses if c is not dropped)
            if self._cost(rest) <= self._cost(clauses):
                clauses = rest
        self.best.offer(*self._outcome(clauses))
        return clauses

    def _outcome(self, clauses: Clauses) -> tuple[Program, int, int]:
        covered, examples = _covered(clauses), self.examples
        missed, false = examples.positives & ~covered, examples.negatives & covered
        return self._finish(tuple(c.clause for c in clauses)), missed.bit_count(), false.bit_count()

    def _cost(self, clauses: Clauses) -> float:
        self.examples.effort.spend(6 + len(clauses))
        program, missed, false = self._outcome(clauses)
        if len(program) > self.best.max_clauses:
            return math.inf
        return self.best.score.cost(size(program), missed, false)


def _covered(clauses: Clauses) -> int:
    covered = 0
    for candidate in clauses:
        covered |= candidate.covered
    return covered
