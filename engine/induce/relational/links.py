"""Atoms whose arguments the facts link in the same ways as those of the positive examples.

Where a relation is sparse, atoms drawn at random are hardly ever proved, and cannot tell a program
from one that is twice as general. These can.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice, permutations, product

from induce.relational.effort import Effort
from induce.relational.relations import Ids

_EXAMPLES = 40  # whose links are traced
_LONGEST = 4  # facts in a path
_REACH = 3_000  # values that a path may lead to
_ATOMS = 20_000

Path = tuple[int, ...]  # of links, by their positions


class Links:
    """Each link leads from a value in one column of some facts to those beside it in another."""

    def __init__(self, tables: Iterable[Ids], effort: Effort) -> None:
        self._effort = effort
        self._links: list[dict[int, list[int]]] = []
        for rows in tables:
            for columns in permutations(range(rows.shape[1]), 2):
                self._links.append(link := defaultdict[int, list[int]](list))
                effort.spend(len(rows) // 2)
                for one, other in rows[:, columns].tolist():
                    link[one].append(other)

    def atoms(
        self, positives: list[list[int]], firsts: list[int], chance: random.Random
    ) -> tuple[list[tuple[int, ...]], float]:
        """Return the linked atoms for some of the first arguments, and about how many all have."""
        traced = chance.sample(positives, min(len(positives), _EXAMPLES))
        paths = [
            {path for atom in traced if (path := self._path(atom[0], atom[i])) is not None}
            for i in range(1, len(positives[0]))
        ]
        found, total, tried = list[tuple[int, ...]](), 0, 0
        for first in chance.sample(firsts, len(firsts)) if all(paths) else ():
            ends = [sorted({x for path in some for x in self._ends(first, path)}) for some in paths]
            found += islice(product([first], *ends), _REACH)
            total, tried = total + math.prod(map(len, ends)), tried + 1
            if max(len(found), tried) >= _ATOMS:
                break
        return found, total * len(firsts) / max(1, tried)

    def _path(self, start: int, end: int) -> Path | None:
        """Return a shortest path between two values, if one is near."""
        paths, waiting = {start: Path()}, [start]
        for value in waiting:
            if end in paths or len(paths) > _REACH or len(paths[value]) == _LONGEST:
                break
            for n, link in enumerate(self._links):
                for other in link.get(value, ()):
                    if other not in paths:
                        paths[other] = (*paths[value], n)
                        waiting.append(other)
        self._effort.spend(len(paths))
        return paths.get(end)

    def _ends(self, start: int, path: Path) -> set[int]:
        values = {start}
        for n in path:
            link = self._links[n]
            values = set(islice((x for value in values for x in link.get(value, ())), _REACH))
            self._effort.spend(1 + len(values) // 8)
        return values
