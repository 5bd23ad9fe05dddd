"""Which run to make next.

After Niu and others (2020), it interleaves the search for failures with the search for their
causes: rerun a failure that stands alone, narrow each cause down, challenge it from inside, and
sweep outside all the causes. Skips are explained in the same way.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from induce import bits
from induce.diagnosis.evidence import Evidence
from induce.diagnosis.experiments import Suspects, splits, variety
from induce.diagnosis.possible import Objective, Possible
from induce.diagnosis.rivals import Explanations
from induce.diagnosis.settings import FEW, SHORT, Conditions, Levels, conjunction, meets, without
from induce.diagnosis.sweep import Sweep

RERUN = "to see whether the result repeats"
SWEEP = "to look for other causes"
_FINDING = {"settle": "to find a pass", "check the skips of": "to find a valid run"}

_DOUBT = 0.1  # the least chance of telling two candidates apart that is worth a run
_SHARE = 0.7  # of that chance, which a run keeps when it is changed to help the sweep too
_REPEATS = 12  # of one configuration
_BY_CHANCE = 3  # failures, which may all be flaky
_LONE = 10  # earlier failures with no cause, past which they are noise and are not rerun
_WAYS = (4, 3, 2)  # narrower causes that one of 0, 1 or 2 conditions must be shown not to be


class Plan(NamedTuple):
    levels: Levels
    purpose: str


class Planner:
    def __init__(self, evidence: Evidence, possible: Possible, strength: int) -> None:
        self.evidence, self.possible, self.strength = evidence, possible, strength
        self.earlier = evidence.table.size
        self._done: set[tuple[str, Conditions, frozenset[Conditions]]] = (
            set()
        )  # tests with nothing to ask
        self._swept: tuple[object, int] = (None, 0)

    def next(self, pending: Sequence[Levels]) -> Plan | None:
        """Return the most useful run beside those that are pending, if there is one."""
        self._pending = np.array(pending, np.int32).reshape(-1, len(self.evidence.settings))
        plan = next(self._plans(), None)
        if plan is None and not pending:
            self.evidence.rethink()
            self._done.clear()
            plan = next(self._plans(), None)
        return plan

    def narrowed(self, cause: Conditions) -> bool:
        """Say whether one explanation of a cause's failures is far likelier than the others."""
        self._pending = self.evidence.table.levels[:0]
        space = self.evidence.explanations(cause)
        return self._was_done("narrow", space) or not any(self._narrow(space, "settle"))

    def _plans(self) -> Iterator[Plan]:
        evidence = self.evidence
        spaces = [(evidence.explanations(cause), "settle") for cause in evidence.causes]
        skips = [
            (Explanations(evidence.skips, term, evidence.invalid), "check the skips of")
            for term in evidence.invalid
        ]
        yield from self._lone_failures()
        for space, verb in spaces + skips:
            if verb == "settle":
                yield from self._passes_within(space)
            yield from self._narrow(space, verb)
        for space, verb in spaces + skips:
            yield from self._challenge(space, verb)
        yield from self._sweep()
        for space, verb in spaces + skips:
            yield from self._settle(space, verb)
        for space, _ in spaces:
            yield from self._lone_results(space)

    def _lone_failures(self) -> Iterator[Plan]:
        """Rerun the failures that no cause explains, and those on which a cause mostly rests."""
        table, causes = self.evidence.table, self.evidence.causes
        lone = table.failed & ~table.union(causes)
        if (lone & ~(-1 << self.earlier)).bit_count() > _LONE:
            lone &= -1 << self.earlier
        yield from self._reruns(lone, table.lead)
        for cause in causes:
            own, long = table.own(cause, causes), len(cause) > SHORT
            if table.lead > 3 and own.bit_count() <= 2 * _REPEATS:
                yield from self._reruns(own, 3)
            # A failure that the user brought is borne out by the first runs that narrow it down.
            if own.bit_count() <= _REPEATS and (own >> self.earlier or long or table.outvoted):
                count = len(set(table.repeats.first[table.numbers(own)].tolist()))
                if count <= (3 if long else 2 if table.outvoted else 1):
                    yield from self._reruns(own, table.lead + 2 * long if count == 1 else 2)

    def _passes_within(self, space: Explanations) -> Iterator[Plan]:
        """Rerun the first few of the passes that make a cause intermittent."""
        passes = space.table.covered(space.cause) & space.table.passed
        passes *= passes.bit_count() <= 2 * _REPEATS  # many bear each other out
        yield from self._reruns(sum(1 << run for run in islice(bits.members(passes), 4)), 2)

    def _lone_results(self, space: Explanations) -> Iterator[Plan]:
        """Rerun each pass that alone calls for a condition, and each failure that alone calls for
        the cause or one of its values."""
        table = space.table
        yield from self._reruns(space.failures * (space.failures.bit_count() == 1), 2)
        # A narrower cause would leave out these passes, but for a few failures beside them.
        within = table.covered(space.cause) & table.passed & ~table.outvoted
        for shared in table.settings.tightest(table.of(within)):
            beside = table.admitted(shared) & space.failures
            yield from self._reruns(beside * (beside.bit_count() <= _BY_CHANCE), 2)
        for condition in space.cause:
            setting, levels = condition.setting, condition.levels
            support = [table.covered(without(space.cause, condition)) & space.passes]
            if levels.bit_count() > 1 and (table.outvoted or not setting.ordered):
                edge = levels & ~(levels << 1 & levels >> 1) if setting.ordered else levels
                values = (setting.condition(1 << x) for x in islice(bits.members(edge), FEW))
                support += [table.admitted(value) & space.failures for value in values]
            yield from self._reruns(sum({runs for runs in support if runs.bit_count() == 1}), 2)

    def _reruns(self, runs: int, lead: int) -> Iterator[Plan]:
        """Run each of some again, until its outcome has a `lead` or has fallen behind."""
        table = self.evidence.table
        for run in table.numbers(runs).tolist():
            ahead = table.repeats.failures[run] - table.repeats.passes[run]
            levels = table.levels[run]
            if 0 <= (ahead if table.failing[run] else -ahead) < lead and levels.min(initial=0) >= 0:
                found = self.possible.find(table.settings.tightest(levels[None]), ())
                if found is not None and self._is_free(found, _REPEATS):
                    yield Plan(found, RERUN)

    def _narrow(self, space: Explanations, verb: str) -> Iterator[Plan]:
        if self._was_done("narrow", space):
            return
        masked = self._masked(space)
        score = Suspects(space, self.possible.random).split(self._pending)
        failure = space.table.of(space.failures)[-1:]
        near = self.possible.find(space.settings.tightest(failure), masked)
        run = self.possible.best(score, (), masked, [] if near is None else [near])
        if run is not None and (chance := score(run[None])[0]) >= _DOUBT:
            least = chance * (_SHARE if masked else 0.98)  # the first cause is the most pressing
            run = self._sweeper().enriched(run, masked, lambda levels: score(levels) >= least)
            yield from self._plan(run, verb, space)
        self._finish("narrow", space)

    def _challenge(self, space: Explanations, verb: str) -> Iterator[Plan]:
        if self._was_done("challenge", space):
            return
        size = len(space.cause)
        short = min(self.strength, len(_WAYS)) if verb == "settle" else 2
        ways = _WAYS[size] if size < short else 1
        pending = self._pending[meets(space.cause, self._pending)]
        novel, split = variety(space, pending), splits(space, pending, ways)
        score: Objective = lambda levels: novel(levels) + split(levels) / 100  # noqa: E731
        run = self.possible.best(score, space.cause, self._masked(space))
        if run is not None and score(run[None])[0] > 0:
            yield from self._plan(run, verb, space)
        self._finish("challenge", space)

    def _settle(self, space: Explanations, verb: str) -> Iterator[Plan]:
        """Tell a cause from each rival that is left."""
        if self._was_done("settle", space):
            return
        masked = self._masked(space)
        for rival in space.rivals(self.possible, masked, 4 + len(self._pending)):
            if (meets(rival.term, self._pending) == meets(space.cause, self._pending)).all():
                yield from self._plan(rival.run, verb, space)
        self._finish("settle", space)

    def _sweep(self) -> Iterator[Plan]:
        outside = [*self.evidence.causes, *self.evidence.invalid]
        sweeper = self._sweeper()
        if self.strength and not self.evidence.settings.varying and not self.evidence.table.size:
            only = self.possible.find((), outside)
            yield from [Plan(only, SWEEP)] if only is not None and self._is_free(only) else []
        while (run := sweeper.next(outside)) is not None:
            if self._is_free(run):
                yield Plan(run, SWEEP)
            sweeper.combinations.close(run[None])

    @cached_property
    def _sweeps(self) -> Sweep:
        return Sweep(self.evidence.settings, self.possible, self.strength)

    def _sweeper(self) -> Sweep:
        """Return the sweep, with just those combinations open that are still wanted."""
        evidence, combinations = self.evidence, self._sweeps.combinations
        table, terms = evidence.table, [*evidence.causes, *evidence.invalid]
        passes = table.passed & ~table.union(evidence.causes)
        known, seen = self._swept
        if known != {*terms} or seen & ~passes:
            combinations.open[:], seen = True, 0
            combinations.restrict(self.possible, terms)
        combinations.close_runs(table, passes & ~seen)
        combinations.close(self._pending)
        self._swept = (None if len(self._pending) else {*terms}), passes
        return self._sweeps

    def _masked(self, space: Explanations) -> list[Conditions]:
        """Return the terms under which a run would say nothing of one cause."""
        if space.table is self.evidence.table:
            return [*space.others, *self.evidence.invalid]
        return space.others  # a run that fails is valid all the same

    def _plan(self, run: Levels, verb: str, space: Explanations) -> Iterator[Plan]:
        if self._is_free(run):
            purpose = f"to {verb} {conjunction(space.cause)}"
            yield Plan(run, purpose if space.cause else _FINDING[verb])

    def _is_free(self, run: Levels, most: int = 3) -> bool:
        """Say whether a configuration is not pending, skipped, or run often enough already."""
        pending, skipped, ran = (
            (levels == run).all(axis=1).sum()
            for levels in (self._pending, self.evidence.skipped, self.evidence.table.levels)
        )
        return bool(not pending and not skipped and ran < most)

    def _key(self, test: str, space: Explanations) -> tuple[str, Conditions, frozenset[Conditions]]:
        return test, space.cause, frozenset(self._masked(space))

    def _was_done(self, test: str, space: Explanations) -> bool:
        return self._key(test, space) in self._done

    def _finish(self, test: str, space: Explanations) -> None:
        if not len(self._pending):
            self._done.add(self._key(test, space))
