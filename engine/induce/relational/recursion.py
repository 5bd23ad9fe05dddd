"""Recursive programs: skeletons that prove the positive examples, smallest first, then guards."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import combinations, count, islice, product
from itertools import combinations_with_replacement as with_repeats

from induce.logic.terms import Encoded, Term
from induce.relational.effort import INFERENCES_A_STEP
from induce.relational.guards import Guards
from induce.relational.program import Clause, size
from induce.relational.relations import integers
from induce.relational.score import Best
from induce.relational.skeletons import Skeleton, Skeletons, directions
from induce.relational.tables import Examples

# How late a skeleton with so many body literals is tried. The long ones are very many.
_BASES = {0: 1, 1: 2, 2: 3, 3: 5}
_STEPS = {1: 2, 2: 3, 3: 4, 4: 5, 5: 7, 6: 10}
_LAST_STAGE = 15
_LONGEST_FEATURE = 4
_BATCH = 400
_LEAD = 20_000  # steps that may go on guards before the skeletons have had any
_NEGATIVES = 40  # on which skeletons are ranked


class Trials:
    """Runs candidate programs on the examples. `close` removes their clauses from Prolog."""

    def __init__(self, examples: Examples) -> None:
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


class Recursion:
    """Offers recursive programs to `best`."""

    def __init__(self, trials: Trials, best: Best) -> None:
        self.trials, self.best, self.language = trials, best, trials.language
        self._positives = trials.atoms[: best.score.positives]
        self._waiting: list[tuple[int, int, int, int, _Survivor]] = []
        self._numbers = count()
        self._descents: dict[tuple[Skeletons, Clause], str] = {}
        self._usable: dict[tuple[Skeletons, int], dict[Skeleton, str]] = {}
        self._complete: set[tuple[Skeleton, ...]] = set()  # pairs that prove every positive

    def steps(self) -> Iterator[None]:
        """Search, with a pause after each batch of work, until there is nothing more to try."""
        effort, lead = self.trials.effort, _LEAD
        families = [Skeletons(self.language, *way) for way in directions(self.language)]
        for stage in range(3, _LAST_STAGE + 1):
            for n, family in enumerate(families):
                for shape in self._shapes(stage - n):
                    before, programs = effort.spent, self._programs(family, shape)
                    while batch := list(islice(programs, _BATCH)):
                        self._try(family, batch, stage)
                        lead += effort.spent - before
                        yield
                        lead = yield from self._guard(stage, lead)
                        before = effort.spent
            lead = yield from self._guard(stage + 1, lead)
        yield from self._guard(math.inf, math.inf)

    def _shapes(self, stage: int) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
        """Yield the lengths of the bases and of the recursive clauses that are due at a stage."""
        for bases, steps, delay in ((1, 1, 0), (1, 2, 0), (2, 1, 1)):
            choices = product(with_repeats(_BASES, bases), with_repeats(_STEPS, steps))
            for shape in choices if bases + steps <= self.language.max_clauses else ():
                due = sum(_BASES[n] for n in shape[0]) + sum(_STEPS[n] for n in shape[1]) + delay
                if due == stage:
                    yield shape

    def _programs(
        self, family: Skeletons, shape: tuple[tuple[int, ...], tuple[int, ...]]
    ) -> Iterator[tuple[tuple[Skeleton, ...], bool]]:
        """Yield the programs of a shape that end, each with whether it takes tables to."""
        literals = sum(shape[0]) + sum(shape[1]) + len(shape[0]) + len(shape[1])
        if literals > self.best.longest:
            return
        kinds = {s: kind for n in shape[1] for s, kind in self._ending(family, n).items()}
        bases = list(_choices([family.of(n, False) for n in shape[0]])) if kinds else []
        for steps in _choices([self._ending(family, n) for n in shape[1]]):
            found = {kinds[step] for step in steps}
            # Of two clauses that descend alike, one may be needed only once both have guards.
            cases = len(steps) == 2 and family.steps(steps[0]) == family.steps(steps[1])
            for base in bases if literals <= self.best.longest else ():
                program = base + steps
                if "facts" in found and not all(map(self._only_facts, program)):
                    continue
                if len(program) < 3 or cases or self._complete.isdisjoint(combinations(program, 2)):
                    yield program, found != {"chain"}

    def _ending(self, family: Skeletons, length: int) -> dict[Skeleton, str]:
        """Return the recursive skeletons that can end, each with how it does.

        That is `chain` or `finite`, as for its descents, or `facts` if it ends only beside
        clauses that make no new terms.
        """
        if (family, length) not in self._usable:
            steps = {skeleton: family.steps(skeleton) for skeleton in family.of(length, True)}
            self.trials.effort.spend(30 * len(steps))
            self._descend(family, (step for some in steps.values() for step in some))
            usable = self._usable[family, length] = {}
            for skeleton, some in sorted(steps.items(), key=lambda x: x[1][0].head in x[1][0].body):
                kinds = {self._descents[family, step] for step in some}
                if kinds <= {"chain", "finite"}:
                    usable[skeleton] = (
                        "chain" if kinds == {"chain"} and len(some) == 1 else "finite"
                    )
                elif "useless" not in kinds and self._only_facts(skeleton):
                    usable[skeleton] = "facts"
        return self._usable[family, length]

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

    def _try(
        self, family: Skeletons, batch: list[tuple[tuple[Skeleton, ...], bool]], stage: int
    ) -> None:
        """Keep, for their guards, the programs that prove about all the positive examples."""
        ways = self.trials.ways([([s.clause for s in some], tabled) for some, tabled in batch])
        tolerate = self.best.score.tolerate
        slack = tolerate if tolerate is not None else 0 if self.best.fits else "some"
        self.trials.effort.spend(8 * len(batch))
        found = self.trials.ask("misses", self._positives, ("trials", slack, ways))
        negatives = self.trials.atoms[len(self._positives) :][:_NEGATIVES]
        survivors = [ways[n] for n, _ in found]
        spared = dict(self.trials.ask("misses", negatives, ("trials", _NEGATIVES, survivors)))
        for i, (n, missed) in enumerate(found):
            if not missed:
                self._complete.add(batch[n][0])
            # One that proves no negative example may need no guard at all.
            false = len(negatives) - spared.get(i, 0)
            spare = len(batch[n][0]) > 2 and not self._complete.isdisjoint(
                combinations(batch[n][0], 2)
            )
            delay = 2 * bool(missed) + spare + sum(map(self._oddity, batch[n][0]))
            due = stage + delay + round(2.4 * false / len(negatives)) if false else 0
            survivor = _Survivor(self, family, batch[n][0], ways[n], missed)
            heappush(self._waiting, (due, false, next(self._numbers), 1, survivor))

    def _oddity(self, skeleton: Skeleton) -> int:
        """Count what is seldom right: an input unused, a variable passed twice, a second call."""
        head, body = skeleton.clause
        calls = [x.arguments for x in body if x.mode in self.language.recursive]
        unused = set(head.arguments).difference(*(x.arguments for x in body))
        repeats = sum(len(call) - len(set(call)) for call in calls)
        return 2 * (len(unused) + repeats) + len(calls) - 1 if calls else 0

    def _guard(self, stage: float, lead: float) -> Generator[None, None, float]:
        """Seek guards for the programs that are due, and put off longer guards by one stage.

        Guards get no more work than skeletons have had, and what is left of that lead is returned.
        """
        waiting, effort = self._waiting, self.trials.effort
        while waiting and waiting[0][0] <= stage and (lead > 0 or not waiting[0][0]):
            (due, false, _, longest, survivor), before = heappop(waiting), effort.spent
            if survivor.search(longest) and longest < _LONGEST_FEATURE:
                due = (due or int(min(stage, _LAST_STAGE))) + 1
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
        way: Encoded,
        missed: int,
    ) -> None:
        self.trials, self.best, self.outputs = recursion.trials, recursion.best, family.outputs
        self.skeletons, self.way, self.missed = skeletons, way, missed

    def search(self, longest: int) -> bool:
        least = size(skeleton.clause for skeleton in self.skeletons) + longest - (longest == 1)
        if self.best.score.cost(least, self.missed, 0) >= self.best.fit.cost:
            return False
        return self._guards is not None and self._guards.search(longest)

    @cached_property
    def _guards(self) -> Guards | None:
        found = self.trials.ask("instances", self.trials.atoms, self.way)
        if found == "endless":
            return None
        instances = integers(found[1]).tolist()
        return Guards(
            self.trials.language, self.skeletons, self.outputs, found[0], instances, self.best
        )


def _choices(groups: Sequence[Iterable[Skeleton]]) -> Iterable[tuple[Skeleton, ...]]:
    """Choose one from each group. From the same group twice, choose two different ones."""
    same = len(groups) == 2 and groups[0] is groups[1]
    return combinations(groups[0], 2) if same else product(*groups)
