"""Beam search for one more cause, over bit sets of runs."""

import numpy as np

from induce import bits
from induce.diagnosis.settings import Conditions, LevelCondition, parts
from induce.diagnosis.table import BACKGROUND, CAUSE, Counts, Nats, RunTable
from induce.model.rows import Indices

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
            bits.words(self._bytes.take(runs >> 3, axis=1) >> (runs & 7).astype(np.uint8) & 1 > 0)
            for runs in sampled
        ]
        beam = [bits.words(np.ones((1, len(runs)), np.bool_)) for runs in sampled]
        chosen: list[tuple[int, ...]] = [()]
        spent, best = np.zeros(1), dict[tuple[int, ...], float]()
        for size in range(1, _DEPTH + 1):
            hit, wrong = (
                np.bitwise_count(rows[:, None] & each).sum(axis=2, dtype=np.intp).ravel()
                * total
                // len(runs)
                for rows, each, total, runs in zip(beam, literals, totals, sampled, strict=True)
            )
            costs = (spent[:, None] + self._costs).ravel()
            before = np.bitwise_count(beam[1]).sum(axis=1, dtype=np.intp) * totals[1]
            useful = (hit > 0) & (wrong < (before // len(sampled[1])).repeat(len(self.literals)))
            cost = costs + settings.size_cost(size)
            length = _code_length(hit, wrong, *totals) + cost
            if exact:  # every failure has to be explained in the end
                length -= hit
            enriched = hit * totals[1] > wrong * totals[0]
            finished = np.flatnonzero(useful & (wrong == 0 if exact else enriched))
            for at in finished[np.argsort(length[finished], kind="stable")[:_FINALISTS]].tolist():
                parent, literal = divmod(at, len(self.literals))
                best[tuple(sorted((*chosen[parent], literal)))] = length[at]
            # At best, one more condition would shed every pass.
            bound = _code_length(hit, 0 * wrong, *totals) + cost + 1 - hit * exact
            promising = bound < min(best.values(), default=np.inf)
            going = np.flatnonzero(useful & (wrong > 0) & promising)
            ranked = going[np.lexsort((length[going], ~enriched[going]))[: size * _WIDTH]]
            kept: dict[tuple[int, ...], int] = {}
            for at in ranked.tolist():
                parent, literal = divmod(at, len(self.literals))
                kept.setdefault(tuple(sorted((*chosen[parent], literal))), at)
            if not kept:
                break
            chosen, places = [*kept][:_WIDTH], np.array([*kept.values()][:_WIDTH])
            parents, added = np.divmod(places, len(self.literals))
            beam = [rows[parents] & each[added] for rows, each in zip(beam, literals, strict=True)]
            spent = costs[places]
        finalists = sorted(best, key=best.__getitem__)[:_FINALISTS]
        terms = (settings.term(parts(self.literals[i] for i in ids)) for ids in finalists)
        return [*dict.fromkeys(term for term in terms if term)]


def _code_length(hit: Counts, wrong: Counts, failures: int, passes: int) -> Nats:
    """Return the cost of the outcomes if a cause takes so many of the failures and passes."""
    most = failures + passes
    return CAUSE.costs(hit, wrong, most) + BACKGROUND.costs(passes - wrong, failures - hit, most)


def _spread(runs: Indices, most: int) -> Indices:
    """Return a fixed random sample of some runs, or all if they are few."""
    if len(runs) <= most:
        return runs
    return np.sort(np.random.default_rng(0).choice(runs, most, replace=False, shuffle=False))
