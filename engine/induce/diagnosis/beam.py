"""Beam search for one more cause, over bit sets of runs."""

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.diagnosis.settings import Conditions, LevelCondition, parts
from induce.diagnosis.table import BACKGROUND, CAUSE, Counts, Nats, RunTable
from induce.model.rows import Indices

Words = NDArray[np.uint64]  # a set of sampled runs in each row

_WIDTH = 24
_DEPTH = 8
_SAMPLE = 2_048  # of the failures, and twice as many passes: the counts are scaled up from these
_FINALISTS = 4


class Beam:
    """Proposes terms that would shorten the code of some runs, were those the background."""

    def __init__(self, table: RunTable) -> None:
        self.table, settings = table, table.settings
        failing = table.levels[_spread(table.numbers(table.failed), 4 * _SAMPLE)]
        self.literals: list[LevelCondition] = [
            setting.condition(levels)
            for setting in settings.varying
            for levels in dict.fromkeys(setting.literals(failing[:, setting.index]))
        ]
        width = table.size // 8 + 1
        packed = b"".join(table.admitted(c).to_bytes(width, "little") for c in self.literals)
        self._bytes = np.frombuffer(packed, np.uint8).reshape(-1, width)
        self._costs = np.array([condition.cost for condition in self.literals])
        self._found: dict[tuple[int, int, bool], list[Conditions]] = {}

    def terms(self, failures: int, passes: int, exact: bool = False) -> list[Conditions]:
        """Return the best few terms found, best first. With `exact`, they cover no pass."""
        key = failures, passes, exact
        if key not in self._found:
            self._found[key] = self._search(*key) if failures and passes and self.literals else []
        return self._found[key]

    def _search(self, failures: int, passes: int, exact: bool) -> list[Conditions]:
        table, settings = self.table, self.table.settings
        totals = failures.bit_count(), passes.bit_count()
        sampled = [
            _spread(table.numbers(runs), most)
            for runs, most in ((failures, _SAMPLE), (passes, 2 * _SAMPLE))
        ]
        literals = [
            bits.words(self._bytes.take(runs >> 3, axis=1) & (1 << (runs & 7)).astype(np.uint8) > 0)
            for runs in sampled
        ]
        beam = [bits.words(np.ones((1, len(runs)), np.bool_)) for runs in sampled]
        chosen: list[tuple[int, ...]] = [()]
        spent, before = np.zeros(1), np.array(totals[1:])  # by term: its cost, and its passes
        best: dict[tuple[int, ...], float] = {}
        for size in range(1, _DEPTH + 1):
            hit, wrong = (
                _shared(rows, each) * total // len(runs)
                for rows, each, total, runs in zip(beam, literals, totals, sampled, strict=True)
            )
            useful = parents, added = np.nonzero((hit > 0) & (wrong < before[:, None]))
            hit, wrong, costs = hit[useful], wrong[useful], spent[parents] + self._costs[added]
            # If the terms must be exact, every failure has to be explained in the end.
            cost = costs + settings.size_cost(size) - hit * exact
            length = _code_length(hit, wrong, *totals) + cost
            enriched = hit * totals[1] > wrong * totals[0]
            finished = np.flatnonzero(wrong == 0 if exact else enriched)
            for at in finished[np.argsort(length[finished], kind="stable")[:_FINALISTS]].tolist():
                best[tuple(sorted((*chosen[parents[at]], added.item(at))))] = length[at]
            # At best, one more condition would shed every pass.
            bound = _code_length(hit, 0 * wrong, *totals) + cost + 1
            going = np.flatnonzero((wrong > 0) & (bound < min(best.values(), default=np.inf)))
            ranked = going[np.lexsort((length[going], ~enriched[going]))[: size * _WIDTH]]
            kept: dict[tuple[int, ...], int] = {}
            for at in ranked.tolist():
                kept.setdefault(tuple(sorted((*chosen[parents[at]], added.item(at)))), at)
                if len(kept) == _WIDTH:
                    break
            if not kept:
                break
            chosen, places = [*kept], np.array([*kept.values()])
            beam = [
                rows[parents[places]] & each[added[places]]
                for rows, each in zip(beam, literals, strict=True)
            ]
            spent, before = costs[places], wrong[places]
        finalists = sorted(best, key=best.__getitem__)[:_FINALISTS]
        terms = (settings.term(parts(self.literals[i] for i in ids)) for ids in finalists)
        return [*dict.fromkeys(term for term in terms if term)]


def _shared(terms: Words, literals: Words) -> Counts:
    """Count the runs that each term has in common with each literal."""
    counts = np.bitwise_count(terms[:, None] & literals)
    return np.asarray(np.einsum("tlw->tl", counts.astype(np.uint16)), np.intp)


def _code_length(hit: Counts, wrong: Counts, failures: int, passes: int) -> Nats:
    """Return the cost of the outcomes if a cause takes so many of the failures and passes."""
    most = failures + passes
    return CAUSE.costs(hit, wrong, most) + BACKGROUND.costs(passes - wrong, failures - hit, most)


def _spread(runs: Indices, most: int) -> Indices:
    """Return a fixed random sample of some runs, or all if they are few."""
    if len(runs) <= most:
        return runs
    return np.sort(np.random.default_rng(0).choice(runs, most, replace=False, shuffle=False))
