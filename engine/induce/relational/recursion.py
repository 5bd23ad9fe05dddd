"""Recursive programs: skeletons that prove the positive examples, smallest first, then guards."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import combinations, count, islice, product
from itertools import combinations_with_replacement as with_repeats
from typing import NamedTuple

from induce.logic.terms import Encoded
from induce.relational.guards import Guards
from induce.relational.program import Clause, size
from induce.relational.relations import integers
from induce.relational.score import Best
from induce.relational.skeletons import Skeleton, Skeletons, directions
from induce.relational.trials import Trials

_BASES, _STEPS = range(4), range(1, 7)  # body literals of the skeletons, without and with recursion
_LITERAL = 1.0  # doublings of their number, that programs are put off as much by one more literal
_LONGEST_FEATURE = 4
_FALSE, _MISSED = 2.4, 14  # literals, by which a program wrong on all of one label is put off
_TESTED = 2  # literals, by which a clause that only tests its recursive call is put off
_AT_ONCE = 0  # when guards are due, for skeletons that do better than the best program
_MOST_SKELETONS = 60_000  # of one length
_DESCENTS = 16  # about how many pairs of recursive skeletons there are, for one that descends alike
_BATCH = 400
_NEGATIVES = 40  # on which skeletons are ranked


class _Shape(NamedTuple):
    """Programs by the lengths of their skeletons. Those of the first directions have rank 0.

    With `cases`, the two recursive clauses descend alike, and only guards can choose between them.
    """

    family: Skeletons
    rank: int
    bases: tuple[int, ...]
    steps: tuple[int, ...]
    cases: bool = False

    @property
    def size(self) -> int:
        return sum(length + 1 for length in self.bases + self.steps)


class Recursion:
    """Offers recursive programs to `best`."""

    def __init__(self, trials: Trials, best: Best) -> None:
        self.trials, self.best, self.language = trials, best, trials.language
        self._positives = trials.atoms[: best.score.positives]
        self._waiting: list[tuple[int, float, int, int, _Survivor]] = []
        self._numbers = count()
        self._descents: dict[tuple[Skeletons, Clause], str] = {}
        self._usable: dict[tuple[Skeletons, int], dict[Skeleton, str]] = {}
        self._complete: set[tuple[Skeleton, ...]] = set()  # pairs that prove every positive

    def steps(self) -> Iterator[None]:
        """Search, with a pause after each batch of work, until there is nothing more to try."""
        effort, lead, reached = self.trials.effort, 0.0, 0
        shapes = list(self._shapes())
        while shapes := list(filter(self._possible, shapes)):
            shapes.remove(shape := min(shapes, key=self._lateness))
            if max(shape.family.expected(n, True) for n in shape.steps) > _MOST_SKELETONS:
                continue
            before, programs = effort.spent, self._programs(shape)
            effort.spend(2 * len(shapes))
            reached = max(reached, shape.size)
            while batch := list(islice(programs, _BATCH)):
                self._try(shape, batch)
                lead += effort.spent - before
                yield
                lead = yield from self._guard(reached, lead)
                before = effort.spent
        yield from self._guard(math.inf, math.inf)

    def _shapes(self) -> Iterator[_Shape]:
        for rank, way in enumerate(directions(self.language)):
            family = Skeletons(self.language, *way)
            for bases, steps in ((1, 1), (1, 2), (2, 1)):
                lengths = product(with_repeats(_BASES, bases), with_repeats(_STEPS, steps))
                for chosen in lengths if bases + steps <= self.language.max_clauses else ():
                    yield _Shape(family, rank, *chosen)
                    if steps == 2:
                        yield _Shape(family, rank, *chosen, cases=True)

    def _possible(self, shape: _Shape) -> bool:
        empty = any(self._usable.get((shape.family, n)) == {} for n in shape.steps)
        return not empty and shape.size <= self.best.longest

    def _lateness(self, shape: _Shape) -> float:
        """Put off a shape for its size, and for the programs that it is thought to have."""
        family, programs, unlisted = shape.family, 1.0, 0.0
        for length in shape.bases:
            programs *= family.expected(length, False)
        for length in shape.steps:
            known = self._usable.get((family, length))
            programs *= family.expected(length, True) / 4 if known is None else len(known)
            unlisted += 3 * family.expected(length, True) * (known is None)
        if shape.cases:
            programs /= _DESCENTS
        unusual = shape.rank + len(shape.bases + shape.steps) - 2
        return math.log2(10 + programs + unlisted) + _LITERAL * shape.size + 2 * unusual

    def _programs(self, shape: _Shape) -> Iterator[tuple[tuple[Skeleton, ...], bool]]:
        """Yield the programs of a shape that end, each with whether it takes tables to."""
        family, literals = shape.family, shape.size
        kinds = {s: kind for n in shape.steps for s, kind in self._ending(family, n).items()}
        bases = list(_choices([family.of(n, False) for n in shape.bases])) if kinds else []
        for steps in _choices([self._ending(family, n) for n in shape.steps]):
            found = {kinds[step] for step in steps}
            cases = len(steps) == 2 and family.steps(steps[0]) == family.steps(steps[1])
            if cases != shape.cases:
                continue
            for base in bases if literals <= self.best.longest else ():
                program = base + steps
                if "facts" in found and not all(map(self._only_facts, program)):
                    continue
                # Of two cases, one may be needed only once both have guards.
                if len(program) < 3 or cases or self._complete.isdisjoint(combinations(program, 2)):
                    yield program, found != {"chain"}

    def _ending(self, family: Skeletons, length: int) -> dict[Skeleton, str]:
        """Return the recursive skeletons that can end, each with how it does.

        That is `chain` or `finite`, as for its descents, or `facts` if it ends only beside
        clauses that make no new terms.
        """
        if (family, length) not in self._usable:
            skeletons = family.of(length, True)
            usable = self._kinds(family, skeletons)
            # Where no single literal descends to an end, as on the integers, a test must end it.
            if length > 1 and self._unbounded(family):
                short = [s for s in skeletons if len(family.steps(s)[0].body) == 2]
                usable |= self._kinds(family, [x for s in short for x in family.bounded(s)])
            self._usable[family, length] = usable
        return self._usable[family, length]

    def _unbounded(self, family: Skeletons) -> bool:
        shortest = family.of(2, True)
        kinds = self._kinds(family, shortest).values()
        return {*kinds} <= {"facts"} and not all(map(self._only_facts, shortest))

    def _kinds(self, family: Skeletons, skeletons: list[Skeleton]) -> dict[Skeleton, str]:
        steps = {skeleton: family.steps(skeleton) for skeleton in skeletons}
        self.trials.effort.spend(30 * len(steps))
        self._descend(family, (step for some in steps.values() for step in some))
        usable = {}
        for skeleton, some in sorted(steps.items(), key=lambda x: x[1][0].head in x[1][0].body):
            kinds = {self._descents[family, step] for step in some}
            if kinds <= {"chain", "finite"}:
                usable[skeleton] = "chain" if kinds == {"chain"} and len(some) == 1 else "finite"
            elif "useless" not in kinds and self._only_facts(skeleton):
                usable[skeleton] = "facts"
        return usable

    def _descend(self, family: Skeletons, steps: Iterable[Clause]) -> None:
        """Find out where some steps lead, from the inputs of a few positive examples."""
        asked = []
        for step in {step: 0 for step in steps if (family, step) not in self._descents}:
            to, *body = step.body
            read = {a for x in step.body for a in x.arguments}
            if to == step.head or any(x.mode in self.language.recursive for x in body):
                self._descents[family, step] = "cycle"
            elif read.isdisjoint(step.head.arguments):
                self._descents[family, step] = "useless"
            else:
                asked.append(step)
        few = self._positives[:: max(1, len(self._positives) // 6)]
        starts = Encoded(str([[atom[i] for i in family.inputs] for atom in few]))
        for start in range(0, len(asked), _BATCH):
            batch = asked[start : start + _BATCH]
            kinds = self.trials.counted("descents", list(map(self.language.term, batch)), starts)
            self._descents |= {(family, x): kind for x, kind in zip(batch, kinds, strict=True)}

    def _only_facts(self, skeleton: Skeleton) -> bool:
        return all(x.mode in self._finite for x in skeleton.clause.body)

    @cached_property
    def _finite(self) -> set[int]:
        """The modes that make no new terms."""
        language = self.language
        facts = language.relations.facts
        found = {i for i in language.called if facts(language.modes[i].predicate) is not None}
        return found.union(language.recursive)

    def _try(self, shape: _Shape, batch: list[tuple[tuple[Skeleton, ...], bool]]) -> None:
        """Keep, for their guards, the programs that prove about all the positive examples."""
        ways = self.trials.ways([([s.clause for s in some], tabled) for some, tabled in batch])
        score, tolerate = self.best.score, self.best.score.tolerate
        slack = tolerate if tolerate is not None else 0 if self.best.fits else "some"
        self.trials.effort.spend(8 * len(batch))
        found = self.trials.ask("misses", self._positives, ("trials", slack, ways))
        negatives = self.trials.atoms[len(self._positives) :][:_NEGATIVES]
        survivors = [ways[n] for n, _ in found]
        spared = dict(self.trials.ask("misses", negatives, ("trials", _NEGATIVES, survivors)))
        for i, (n, missed) in enumerate(found):
            program = batch[n][0]
            if not missed:
                self._complete.add(program)
            false = (len(negatives) - spared.get(i, 0)) / max(1, len(negatives))
            spare = not self._complete.isdisjoint(combinations(program, 2)) and len(program) > 2
            delay = sum(map(self._oddity, program)) + spare + shape.rank
            if shape.cases:  # the head and the descent that they share count once
                delay -= 1 + len(shape.family.steps(program[-1])[0].body)
            due = shape.size + delay + round(_FALSE * false + _MISSED * missed / score.positives)
            if false < 0.2 and self._improves(shape.size, missed, round(false * score.negatives)):
                due = _AT_ONCE
            survivor = _Survivor(self, shape.family, program, batch[n][1], missed)
            heappush(self._waiting, (due, false, next(self._numbers), 1, survivor))
            if false and len(program) == 2 < self.language.max_clauses:
                self._add_tested_call(survivor, max(due, shape.size) + _TESTED, false)

    def _add_tested_call(self, pair: "_Survivor", due: int, false: float) -> None:
        """Keep a pair with a third clause: its base, where a guard may test the recursive call.

        So the head of a list is its maximum if it is no less than the maximum of the tail.
        """
        base, step = pair.skeletons
        if third := pair.family.testing(step, base):
            survivor = _Survivor(self, pair.family, (base, step, third), True, pair.missed)
            heappush(self._waiting, (due, false, next(self._numbers), 1, survivor))

    def _improves(self, literals: int, missed: int, false: int) -> bool:
        return self.best.score.cost(literals, missed, false) < self.best.fit.cost

    def _oddity(self, skeleton: Skeleton) -> int:
        """Count what is seldom right: an input unused, a variable passed twice, a second call."""
        head, body = skeleton.clause
        calls = [x.arguments for x in body if x.mode in self.language.recursive]
        unused = set(head.arguments).difference(*(x.arguments for x in body))
        repeats = sum(len(call) - len(set(call)) for call in calls)
        return 2 * (len(unused) + repeats) + len(calls) - 1 if calls else 0

    def _guard(self, reached: float, lead: float) -> Generator[None, None, float]:
        """Seek guards for the programs that are due by the size `reached`, and put off longer ones.

        Guards get no more work than skeletons have had, and what is left of that lead is returned.
        """
        waiting, effort = self._waiting, self.trials.effort
        while (
            waiting
            and waiting[0][0] <= reached
            and (lead > 0 or self.best.fits or waiting[0][0] == _AT_ONCE)
        ):
            (due, false, _, longest, survivor), before = heappop(waiting), effort.spent
            best = self.best.fit
            if survivor.search(longest) and longest < _LONGEST_FEATURE:
                due = max(due, size(skeleton.clause for skeleton in survivor.skeletons)) + 1
                if not self.best.fits and survivor.false < false:  # guards that help earn more
                    due, false = due - round(_FALSE * (false - survivor.false)), survivor.false
                if self.best.fit is not best and not self.best.fits and longest < 2:
                    due = _AT_ONCE
                heappush(waiting, (due, false, next(self._numbers), longest + 1, survivor))
            lead -= effort.spent - before
            yield
        return lead


class _Survivor:
    """Skeletons that prove the positive examples, but for `missed` of them."""

    def __init__(
        self,
        recursion: Recursion,
        family: Skeletons,
        skeletons: tuple[Skeleton, ...],
        tabled: bool,
        missed: int,
    ) -> None:
        self.trials, self.best, self.family = recursion.trials, recursion.best, family
        self.skeletons, self.tabled, self.missed = skeletons, tabled, missed

    def search(self, longest: int) -> bool:
        least = size(skeleton.clause for skeleton in self.skeletons) + longest - (longest == 1)
        if self.best.score.cost(least, self.missed, 0) >= self.best.fit.cost:
            return False
        return self._guards is not None and self._guards.search(longest)

    @property
    def false(self) -> float:
        """The share of the negative examples that the best guards so far let through."""
        return self._guards.fewest / max(1, self.best.score.negatives) if self._guards else 1

    @cached_property
    def _guards(self) -> Guards | None:
        [way] = self.trials.ways([([s.clause for s in self.skeletons], self.tabled)])
        found = self.trials.ask("instances", self.trials.atoms, way)
        if found == "endless":
            return None
        instances = integers(found[1]).tolist()
        return Guards(
            self.trials.language,
            self.skeletons,
            self.family.outputs,
            found[0],
            instances,
            self.best,
        )


def _choices(groups: Sequence[Iterable[Skeleton]]) -> Iterable[tuple[Skeleton, ...]]:
    """Choose one from each group. From the same group twice, choose two different ones."""
    same = len(groups) == 2 and groups[0] is groups[1]
    return combinations(groups[0], 2) if same else product(*groups)
