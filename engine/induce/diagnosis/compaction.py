"""Fewer runs that have the same combinations, by tabu search (after Lin and others 2015, TCA)."""

import random
from collections.abc import Sequence
from functools import reduce
from operator import and_

from induce import bits
from induce.diagnosis.settings import Conditions

PartialRun = list[int]

_STALL = 600  # moves without success, after which the last complete set of runs stands
_MOVES = 5_000
_TABU = 4


def compacted(
    runs: list[PartialRun],
    wanted: Sequence[dict[int, int]],
    outside: Sequence[Conditions],
    fewest: int,
) -> list[PartialRun]:
    """Drop one run after another, and change the rest until they have every combination again.

    Each of `wanted` maps settings to levels. No run may meet a term of `outside`.
    """
    everything, draw = bits.full(len(wanted)), random.Random(0)
    silent = [everything] * len(runs[0])  # by setting: the combinations that do not name it
    naming: dict[tuple[int, int], int] = {}
    for number, combination in enumerate(wanted):
        for setting, level in combination.items():
            silent[setting] ^= 1 << number
            naming[setting, level] = naming.get((setting, level), 0) | 1 << number
    agreeing = [
        {level: rest | some for (at, level), some in naming.items() if at == setting}
        for setting, rest in enumerate(silent)
    ]
    nogoods = [[(c.setting.index, c.levels) for c in term] for term in outside]

    def had_by(run: PartialRun) -> int:
        return reduce(and_, map(dict.get, agreeing, run, silent))

    best, runs, had = runs, [*runs], [*map(had_by, runs)]
    changed, succeeded = [-_TABU] * len(runs), 0
    for move in range(_MOVES):
        once = twice = 0
        for each in had:
            once, twice = once | each, twice | once & each
        missing, once = everything ^ once, once ^ twice
        if not missing:
            best, succeeded = [*runs], move
            if len(runs) <= fewest:
                break
            at = min(range(len(runs)), key=lambda at: (had[at] & once).bit_count())
            del runs[at], had[at], changed[at]
            continue
        if move - succeeded > _STALL:
            break
        lacking = wanted[draw.choice([*bits.members(missing)])].items()
        options = []
        distances = [sum(run[i] != level for i, level in lacking) for run in runs]
        reach = min(distances) + (draw.random() < 0.1)
        for at, distance in enumerate(distances):
            if distance <= reach and move - changed[at] >= _TABU:
                run = [*runs[at]]
                for setting, level in lacking:
                    run[setting] = level
                if not any(all(levels >> run[i] & 1 for i, levels in each) for each in nogoods):
                    has = had_by(run)
                    loss = (had[at] & once & ~has).bit_count() - (has & missing).bit_count()
                    options.append((loss + draw.random(), at, run, has))
        if options:
            _, at, run, has = min(options)
            runs[at], had[at], changed[at] = run, has, move
    return best
