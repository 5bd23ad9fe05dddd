"""The set of causes with the shortest description, by local search."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, combinations

from induce import bits, limits
from induce.diagnosis.beam import Beam
from induce.diagnosis.rivals import Explanations
from induce.diagnosis.settings import FEW, SHORT, Conditions, level_set, parts, without
from induce.diagnosis.table import RunTable
from induce.progress import progress

Causes = tuple[Conditions, ...]

_FEW_RUNS = 2_000  # up to which an exact explanation is sought beside the statistical one
_FEW_FAILURES = 40  # that such an explanation may have to add
_BENEFIT = 120  # nats, shared among the runs, by which an exact explanation may be the longer
_AGREEMENT = 1.0  # and nats more for each rerun that agreed with the first run


def causes_of(table: RunTable, earlier: Causes = ()) -> Causes:
    """Return the causes of a table's failures. None of a cause's conditions can go.

    `earlier` are the causes of fewer of its runs, which the search also starts from.
    """
    if not table.failed or not table.passed:
        return ((),) * bool(table.failed)
    with progress("explanations tried") as advance:
        search, earlier = _Search(table, advance), _but(earlier, ())
        causes = search.improved(earlier if search.cost(earlier) < math.inf else ())
        if not causes and table.rate(table.everything) > 0.9:
            causes = ((),)
        if table.size <= _FEW_RUNS:
            causes = search.exact_if_close(causes, earlier)
    for term in causes:
        if any(_absorbs(table, other, term) for other in _but(causes, term)):
            causes = _but(causes, term)
    return tuple(_earliest(table, _tightened(table, term, causes)) for term in causes)


def exact_causes(table: RunTable, earlier: Causes = ()) -> Causes:
    """Return terms that cover every failure and no pass, but for outvoted runs."""
    trusted = table.everything ^ table.outvoted
    causes = _Search(table).exact([earlier], table.failed & trusted, table.passed & trusted)
    return tuple(_tightened(table, term, causes) for term in causes)


class _Search:
    def __init__(self, table: RunTable, advance: Callable[[int], None] = lambda _: None) -> None:
        self.table, self.settings, self.beam = table, table.settings, Beam(table)
        self._advance = advance
        self._costs: dict[frozenset[Conditions], float] = {}
        self._failing = table.levels[table.numbers(table.failed)[:_FEW_RUNS]]

    def cost(self, causes: Causes) -> float:
        key = frozenset(causes)
        if key not in self._costs:
            self._costs[key] = self.table.cost(causes)
            self._advance(1)
        return self._costs[key]

    def improved(self, causes: Causes) -> Causes:
        """Add and edit causes, and drop each in turn to search afresh, while that pays."""
        causes = first = self._grown(causes)
        tried: set[Conditions] = set()
        while (term := next((t for t in causes if t not in tried), None)) is not None:
            tried.add(term)
            causes = self._best(causes, [self._grown(_but(causes, term), avoided=term)])
        return causes if causes is first else self._grown(causes)

    def exact_if_close(self, causes: Causes, earlier: Causes) -> Causes:
        """Prefer causes that leave no exception, best of all just one, if they are not much longer.

        Few runs have many exact explanations, which together are likelier than any one, and reruns
        that agree speak against chance. A failure that a rerun has confirmed always gets a cause.
        """
        table = self.table
        trusted = table.everything ^ table.outvoted
        failures, passes = table.failed & trusted, table.passed & trusted
        first, times_failed, times_passed = table.repeats
        pure = [term for term in causes if not table.covered(term) & passes]
        if failures and (failures & ~table.union(pure)).bit_count() <= _FEW_FAILURES:
            exact = self.exact([causes, earlier], failures, passes)
            causes = self._best(causes, [self._grown(exact)])
            agreed = bits.pack((times_failed == 0) | (times_passed == 0))
            reruns = agreed.bit_count() - len(set(first[table.numbers(agreed)].tolist()))
            allowance = _BENEFIT / table.size + _AGREEMENT * reruns
            most = self.cost(causes) + allowance
            if not table.outvoted:
                preferred = (*_single(table), exact) if len(exact) > 1 else (exact,)
                causes = next((each for each in preferred if self.cost(each) < most), causes)
        confirmed = (
            failures & bits.pack(times_failed - times_passed >= table.lead) & ~table.union(causes)
        )
        if 0 < confirmed.bit_count() <= _FEW_FAILURES:
            causes = self.cover(causes, confirmed, passes, failures)
        return causes

    def exact(self, starts: Iterable[Causes], failures: int, passes: int) -> Causes:
        """Return short terms that cover some failures and none of some passes."""

        def cost(causes: Causes) -> float:
            return sum(map(self.settings.cost, causes))

        def completed(causes: Causes) -> Causes:
            pure = tuple(term for term in causes if not self.table.covered(term) & passes)
            return self.cover(pure, failures, passes)

        best = min(map(completed, starts), key=cost)
        while True:
            sizes = (1, 2) if len(best) <= 6 else (1,)
            fewer = (_but(best, *some) for size in sizes for some in combinations(best, size))
            merged = (c for c in self._mergers(best) if not self.table.covered(c[-1]) & passes)
            shorter = (
                c for c in map(completed, chain(merged, fewer)) if cost(c) < cost(best) - 1e-6
            )
            if (found := next(shorter, None)) is None:
                return best
            best = found

    def cover(self, causes: Causes, failures: int, passes: int, more: int = 0) -> Causes:
        """Add terms that cover no pass until all of some failures are covered, and maybe `more`."""
        table = self.table
        while left := failures & ~table.union(causes):
            wanted = left | more & ~table.union(causes)
            found = self.beam.terms(wanted, passes, True) + self.beam.terms(left, passes, True)
            found.append(self.settings.tightest(table.levels[[bits.lowest(left)]]))
            usable = (t for t in found if table.covered(t) & left and not table.covered(t) & passes)
            if (term := next(usable, None)) is None:  # what sets it apart is a missing value
                failures ^= left & -left
                continue
            causes += (term,)
        causes = tuple(dict.fromkeys(self._pruned(term, passes) for term in causes))
        for term in causes[::-1]:
            if not table.covered(term) & table.failed & ~table.union(_but(causes, term)):
                causes = _but(causes, term)
        return causes

    def _pruned(self, term: Conditions, passes: int) -> Conditions:
        for condition in sorted(term, key=lambda condition: -condition.cost):
            if not self.table.covered(without(term, condition)) & passes:
                term = without(term, condition)
        return term

    def _best(self, causes: Causes, others: Iterable[Causes]) -> Causes:
        """Return the shortest of some sets of causes, and the first if none is clearly shorter."""
        best = min(others, key=self.cost, default=causes)
        return best if self.cost(best) < self.cost(causes) - 1e-6 else causes

    def _grown(self, causes: Causes, avoided: Conditions = ()) -> Causes:
        """Add, edit and merge causes while that pays. In the place of an `avoided` one, the
        others are taken to be as good as edits can make them."""
        edited = set(causes if avoided else ())
        while True:
            before = causes
            if len(causes) < limits.CAUSES:
                causes = self._best(
                    causes, (c for c in self._additions(causes) if c[-1] != avoided)
                )
            for term in causes:
                if term in causes and (term not in edited or (causes is before and not avoided)):
                    edited.add(term)
                    causes = self._best(
                        causes, (c for c in self._edits(term, causes) if avoided not in c)
                    )
            if causes is before:
                causes = self._best(causes, self._mergers(causes))
            if causes is before:
                return causes

    def _additions(self, causes: Causes) -> Iterator[Causes]:
        """Look among the unexplained runs, then also among those of intermittent causes, and then
        within each of those."""
        table = self.table
        weak = [term for term in causes if table.covered(term) & table.passed]
        for ignored in [[], weak][: 1 + bool(weak)]:
            left = table.everything ^ table.union(_but(causes, *ignored))
            for term in self.beam.terms(left & table.failed, left & table.passed):
                if term not in causes:
                    yield (*causes, term)
                    yield from ((*_but(causes, other), term) for other in ignored)
        for other in weak:
            own = table.covered(other) & ~table.union(_but(causes, other))
            for term in self.beam.terms(own & table.failed, own & table.passed, True):
                if (narrower := self.settings.term(parts(term + other))) and narrower not in causes:
                    yield (*causes, narrower)

    def _edits(self, term: Conditions, causes: Causes) -> Iterator[Causes]:
        others = _but(causes, term)
        yield others
        for condition in term:
            setting, rest = condition.setting, parts(without(term, condition))
            near = setting.neighbours(condition.levels, self._failing[:, setting.index])
            for levels in dict.fromkeys([setting.every, *near]):
                edited = self.settings.term([*rest, (setting.index, levels)])
                if edited and edited not in causes:
                    yield (*others, edited)
        if self.table.covered(term) & self.table.passed:  # the beam tries no sets of values
            for setting in self.settings.varying:
                for level in range(setting.size if 2 < setting.size <= FEW else 0):
                    narrower = [*parts(term), (setting.index, setting.every ^ 1 << level)]
                    if (edited := self.settings.term(narrower)) and edited not in causes:
                        yield (*others, edited)

    def _mergers(self, causes: Causes) -> Iterator[Causes]:
        """Replace two causes with their least general generalisation."""
        for one, other in combinations(causes, 2):
            theirs = dict(parts(other))
            shared = ((i, levels | theirs[i]) for i, levels in parts(one) if i in theirs)
            if (merged := self.settings.term(shared)) and merged not in _but(causes, one, other):
                yield (*_but(causes, one, other), merged)


def _but(causes: Causes, *left_out: Conditions) -> Causes:
    return tuple(term for term in causes if term not in left_out)


def _single(table: RunTable) -> list[Causes]:
    """Return a short cause that alone covers every failure and no pass, if there is one."""
    common = table.settings.tightest(table.of(table.failed))
    plain = ((c.setting.index, levels) for c in common for levels in c.setting.plain(c.levels))
    specific = table.settings.term(plain) or ()
    if table.covered(specific) & table.passed:
        return []
    return [(term,) for term in Explanations(table, specific, ()).general(1) if len(term) <= SHORT]


def _absorbs(table: RunTable, wider: Conditions, term: Conditions) -> bool:
    """Say whether a term lies within one that mostly fails without it too."""
    runs, own = table.covered(wider), table.covered(term)
    return not own & ~runs and table.rate(runs ^ own) > 0.5


def _earliest(table: RunTable, term: Conditions) -> Conditions:
    """Of values that go together in every run, name the one whose setting comes first."""
    run = table.levels[bits.lowest(table.covered(term))].tolist()
    for condition in term:
        for setting in table.settings.varying:
            if setting is condition.setting:
                break
            if run[setting.index] >= 0 and condition.levels.bit_count() == 1:
                value = setting.condition(1 << run[setting.index])
                if table.admitted(value) == table.admitted(condition):
                    term = table.settings.term(parts((*without(term, condition), value))) or term
                    break
    return term


def _tightened(table: RunTable, term: Conditions, causes: Causes) -> Conditions:
    """Move each end of an interval in to the last value at which the cause has been needed."""
    if not any(condition.setting.ordered for condition in term):
        return term
    failing, ends = table.of(table.own(term, causes)), []
    for setting, levels in ((c.setting, c.levels) for c in term if c.setting.ordered):
        seen = level_set(setting, failing[:, setting.index])
        beyond = setting.every ^ levels
        ends += [(setting.index, end) for end in setting.plain(seen) if beyond & ~end & ~levels]
    tighter = table.settings.term(parts(term) + ends) or term
    return tighter if table.covered(tighter) == table.covered(term) else term
