"""Chooses the examples that a search sees."""

import math
import random

import numpy as np

from induce.bits import Flags
from induce.model.relational import RelationalProblem
from induce.relational.language import ClauseLanguage, fits
from induce.relational.links import Links
from induce.relational.relations import Ids

_EXAMPLES, _RECURSIVE_EXAMPLES = 2_000, 300  # in a first sample
_RARE = 20  # the rarer label has at least one in so many places of a sample
_RANDOM_ATOMS = 1_000
_SPARSE = 0.1  # the share of linked atoms, below which a random sample has too few of them


class Sample:
    """Some of a problem's examples, whichever order they came in. The positive ones come first."""

    def __init__(self, problem: RelationalProblem) -> None:
        self._positive, self._chance = problem.positive, random.Random(0)
        texts = [atom.text.strip() for atom in problem.atoms]
        by_text = np.array(sorted(range(len(texts)), key=texts.__getitem__), np.intp)
        lengths = np.fromiter(map(len, texts), np.intp, len(texts))
        self._order = by_text[np.lexsort((lengths[by_text], ~self._positive[by_text]))]
        self.most = _RECURSIVE_EXAMPLES if problem.bias.recursion else _EXAMPLES
        self.chosen: Flags = np.zeros(len(texts), np.bool_)
        for label in (self._positive, ~self._positive):
            share = int(label.sum()) * self.most / max(1, len(texts))
            self.add(label, max(math.ceil(share), self.most // _RARE))

    def add(self, flags: Flags, most: int) -> None:
        """Add at most so many of the flagged examples."""
        among = self._order[(flags & ~self.chosen)[self._order]]
        if len(among) > most:
            among = among[self._chance.sample(range(len(among)), most)]
        self.chosen[among] = True

    @property
    def members(self) -> list[int]:
        found: list[int] = self._order[self.chosen[self._order]].tolist()
        return found


def random_atoms(language: ClauseLanguage, positives: Ids) -> tuple[Ids, int]:
    """Return atoms of the target that are no examples, and the number of all its atoms.

    An argument ranges over the values that its type has in the examples and in the facts. Where few
    of those atoms are linked as the examples are, linked ones are added, and the number is that of
    a space in which they are so common.
    """
    head = language.bias.head
    sources = [(head, positives)]
    for mode in (language.modes[i] for i in language.called):
        if (facts := language.relations.facts(mode.predicate)) is not None:
            sources.append((mode, facts))
    domains = []
    for _, wanted in head.arguments:
        columns = [
            rows[:, i]
            for mode, rows in sources
            for i, (_, kind) in enumerate(mode.arguments)
            if fits(kind, wanted)
        ]
        domains.append(np.unique(np.concatenate(columns)).tolist())
    chance, seen = random.Random(0), set(map(tuple, positives.tolist()))
    most = _RECURSIVE_EXAMPLES if language.recursive else _RANDOM_ATOMS
    drawn = {tuple(map(chance.choice, domains)): 0 for _ in range(3 * most)}
    atoms = [atom for atom in drawn if atom not in seen][:most]
    space = math.prod(map(len, domains))
    if len(domains) > 1 and space > len(positives) + len(atoms):
        links = Links((rows for _, rows in sources[1:]), language.relations.effort)
        linked, count = links.atoms(positives.tolist(), domains[0], chance)
        linked = [atom for atom in linked if atom not in seen and atom not in drawn]
        if linked and count < _SPARSE * space:
            linked = chance.sample(linked, min(most, len(linked)))
            atoms += linked
            for atom in linked[: most // 2] if len(domains) > 2 else ():  # with one link broken
                i = chance.randrange(len(domains))
                if (other := (*atom[:i], chance.choice(domains[i]), *atom[i + 1 :])) not in seen:
                    atoms.append(other)
            space = len(positives) + round((count - len(positives)) * len(atoms) / len(linked))
    space = max(space, len(positives) + len(atoms))
    return np.array(atoms, np.int64).reshape(len(atoms), len(domains)), space
