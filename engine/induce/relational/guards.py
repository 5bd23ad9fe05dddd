"""Adds guards to the skeletons of a recursive program, so that it proves no negative example.

Prolog lists every ground instance of a skeleton that some proof of an example uses. A guard
removes instances, and what is still proved follows from the rest without running anything. That
is worked out for all the guards of a clause at once, with one bit for each.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from induce import bits
from induce.relational.features import Feature, Features, literals_of
from induce.relational.language import ClauseLanguage, fits
from induce.relational.program import EQUAL, Literal
from induce.relational.score import Best
from induce.relational.skeletons import Skeleton
from induce.relational.tables import ExampleTables

_COMPLETE, _CHEAP = 8, 3  # programs kept at each step: that miss no more positives; of least cost
_STEPS = 6
_MOST_CLAUSES = 5
_TABLE_STEPS = 40_000  # on the tables for one skeleton, for each literal of a guard


class _Instance(NamedTuple):
    skeleton: int
    row: int  # among that skeleton's instances
    head: int
    calls: list[int]


class _Guarded(NamedTuple):
    """A skeleton, by its position, with a guard and the instances that pass it."""

    skeleton: int
    guard: tuple[Feature, ...]
    passed: int


class _State(NamedTuple):
    clauses: tuple[_Guarded, ...]
    size: int
    missed: int
    false: int


class Guards:
    """`instances` and `roots` are as `clauses_recursion:instances/6` gives them."""

    def __init__(
        self,
        language: ClauseLanguage,
        skeletons: Sequence[Skeleton],
        outputs: Sequence[int],
        roots: list[int],
        instances: list[int],
        best: Best,
    ) -> None:
        self.language, self.skeletons, self.best = language, skeletons, best
        self.effort, self._roots = language.relations.effort, roots
        self._outputs = language.outputs.union(outputs)
        self._instances: list[_Instance] = []
        self._rows: list[list[list[int]]] = [[] for _ in skeletons]
        calls = [sum(x.mode in language.recursive for x in s.clause.body) for s in skeletons]
        at = 0
        while at < len(instances):
            k, start = instances[at], at + 2 + calls[instances[at]]
            row, called = len(self._rows[k]), instances[at + 2 : start]
            self._instances.append(_Instance(k, row, instances[at + 1], called))
            at = start + len(skeletons[k].types)
            self._rows[k].append(instances[start:at])
        self.effort.spend(3 * len(self._instances))
        self._choices: list[tuple[list[Feature], list[int]]] = []
        self.fewest = math.inf  # negatives proved, with the best guards that lose no positive

    @cached_property
    def _features(self) -> list[Features]:
        found = []
        for (_, types), rows in zip(self.skeletons, self._rows, strict=True):
            atoms = np.array(rows, np.int64).reshape(len(rows), len(types))
            constants = [v for v, kind in enumerate(types) if kind is None]
            found.append(Features(ExampleTables(self.language, atoms, len(rows), types, constants)))
        return found

    def search(self, longest: int) -> bool:
        """Offer programs whose guards are made of features of up to `longest` literals.

        Return whether longer features could still give a better program.
        """
        clauses = tuple(_Guarded(k, (), bits.full(len(rows))) for k, rows in enumerate(self._rows))
        size = sum(len(skeleton.clause.body) + 1 for skeleton in self.skeletons)
        missed, false = self._errors([x.passed for x in clauses], None, 0, [], 1)
        root = _State(clauses, size, int(missed[0]), int(false[0]))
        self._offer(root)
        if not (all(self._rows) and root.false and self._could_win(size + longest, root.missed)):
            return False
        self._choices = [self._guards(features, longest) for features in self._features]
        beam, seen = [root], {tuple(x.passed for x in clauses)}
        records, stalled = (math.inf, math.inf), 0
        for _ in range(_STEPS):
            found = [child for state in beam for child in self._children(state, root)]
            complete = sorted(
                (x for x in found if x.missed <= root.missed), key=lambda x: (x.false, x.size)
            )
            beam = []
            for ranked, width in ((complete, _COMPLETE), (sorted(found, key=self._cost), _CHEAP)):
                width += len(beam)
                for state in ranked:
                    key = tuple(x.passed for x in state.clauses)
                    if len(beam) < width and key not in seen:
                        seen.add(key)
                        beam.append(state)
                        self._offer(state)
            fewest = min((x.false for x in complete), default=math.inf)
            self.fewest = min(self.fewest, fewest)
            cheapest = min(map(self._cost, beam), default=math.inf)
            # Two guards may pay only together, which is worth a step if the program is promising.
            stalled = stalled + 1 if fewest >= records[0] and cheapest >= records[1] else 0
            hopeful = not (self.best.fits or root.missed) and 2 * records[0] <= root.false
            if stalled > (hopeful or records[1] <= self.best.fit.cost):
                break
            records = min(fewest, records[0]), min(cheapest, records[1])
        return True

    def _guards(self, features: Features, longest: int) -> tuple[list[Feature], list[int]]:
        """Return the features for a skeleton and, for each instance, the set of those it passes."""
        until = self.effort.spent + _TABLE_STEPS * longest
        while features.level <= longest and self.effort.spent < until:
            features.open_next()
        found = sorted(features.found.values(), key=lambda x: (x.length, x.variables))
        count = features.examples.count
        flags = np.array([bits.unpack(x.covered, count) for x in found]).reshape(len(found), count)
        self.effort.spend(3 * len(found) + 3 * count)
        return found, [bits.pack(column) for column in flags.T.astype(np.bool_)]

    def _children(self, state: _State, root: _State) -> Iterator[_State]:
        """Yield the best ways to add a feature to one clause, or a clause with one feature."""
        clauses = state.clauses
        for i in range(len(clauses)) if state.false else ():
            yield from self._extended(state, root, i, clauses[i])
        if state.missed > root.missed and len(clauses) < min(
            _MOST_CLAUSES, self.language.max_clauses
        ):
            for whole in root.clauses:
                size = state.size + len(self.skeletons[whole.skeleton].clause.body) + 1
                yield from self._extended(state._replace(size=size), root, len(clauses), whole)

    def _extended(self, state: _State, root: _State, i: int, clause: _Guarded) -> Iterator[_State]:
        skeleton, (features, passes) = (
            self.skeletons[clause.skeleton],
            self._choices[clause.skeleton],
        )
        if not features or not self._could_win(state.size + features[0].length, root.missed):
            return
        others = self._passed(state.clauses[:i] + state.clauses[i + 1 :])
        missed, false = self._errors(others, clause.skeleton, clause.passed, passes, len(features))
        lengths = np.array([x.length for x in features])
        room = (
            self.language.max_body - len(skeleton.clause.body) - sum(x.length for x in clause.guard)
        )
        spare = (
            self.language.max_vars - len(skeleton.types) - sum(x.variables for x in clause.guard)
        )
        useful = (lengths <= room) & (np.array([x.variables for x in features]) <= spare)
        if i == len(state.clauses):
            useful &= missed < state.missed
        elif self.language.recurs([skeleton.clause]):  # a base's guard may pay only later
            useful &= false < state.false
        complete = np.flatnonzero(useful & (missed <= root.missed))
        complete = complete[false[complete].argsort(kind="stable")[: 2 * _COMPLETE]]
        cheap = np.flatnonzero(useful)
        cheap = cheap[(missed + false + lengths / 2)[cheap].argsort(kind="stable")[:_CHEAP]]
        for n in dict.fromkeys([*complete.tolist(), *cheap.tolist()]):
            feature = features[n]
            if self._could_win(state.size + feature.length, root.missed):
                guarded = _Guarded(
                    clause.skeleton, (*clause.guard, feature), clause.passed & feature.covered
                )
                clauses = (*state.clauses[:i], guarded, *state.clauses[i + 1 :])
                yield _State(clauses, state.size + feature.length, int(missed[n]), int(false[n]))

    def _errors(
        self, passed: list[int], skeleton: int | None, among: int, passes: list[int], count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Count the missed positives and the proved negatives, for each of `count` features.

        The instances in `passed` always hold. Those of one skeleton that are `among` a set also
        hold for the features that they pass.
        """
        everything, gates = bits.full(count), []
        for k, rows in enumerate(self._rows):
            always = bits.unpack(passed[k], len(rows)).tolist()
            gates.append([everything if flag else 0 for flag in always])
            for row in (
                np.flatnonzero(bits.unpack(among, len(rows))).tolist() if k == skeleton else ()
            ):
                gates[k][row] |= passes[row]
        proved: dict[int, int] = {}
        changed = True
        while changed:
            changed = False
            for k, row, head, calls in self._instances:
                holds = gates[k][row]
                for call in calls:
                    holds &= proved.get(call, 0)
                if holds and holds | (before := proved.get(head, 0)) != before:
                    proved[head], changed = holds | before, True
            self.effort.spend(100 + len(self._instances) // 2)
        width = (count + 7) // 8
        raw = b"".join([proved.get(root, 0).to_bytes(width, "little") for root in self._roots])
        flags = np.unpackbits(np.frombuffer(raw, np.uint8).reshape(-1, width), 1, count, "little")
        positives = self.best.score.positives
        return positives - flags[:positives].sum(0, int), flags[positives:].sum(0, int)

    def _cost(self, state: _State) -> float:
        return self.best.score.cost(state.size, state.missed, state.false)

    def _could_win(self, size: int, missed: int) -> bool:
        return self.best.score.cost(size, missed, 0) < self.best.fit.cost

    def _offer(self, state: _State) -> None:
        if self._cost(state) >= self.best.fit.cost:
            return
        program = []
        for i in sorted(range(len(state.clauses)), key=lambda i: state.clauses[i].skeleton):
            k, guard, _ = state.clauses[i]
            (head, body), types = self.skeletons[k]
            literals = (*body, *literals_of(guard, len(types)))
            state, equalities = self._tied(state, i, literals)
            clause = self.language.clause(head, (*literals, *equalities), self._outputs)
            if clause is None:
                return
            program.append(clause)
        self.best.offer(tuple(program), state.missed, state.false)

    def _tied(self, state: _State, i: int, body: Sequence[Literal]) -> tuple[_State, list[Literal]]:
        """Make an argument that a clause ignores the same as another, if that loses no example.

        It takes no literal, and `f(A, A) :- nil(A)` proves less than `f(_, A) :- nil(A)`.
        """
        k, guard, passed = state.clauses[i]
        (head, _), types = self.skeletons[k]
        used = {a for literal in body for a in literal.arguments}
        for a, b in permutations(sorted(set(head.arguments)), 2):
            if a not in used and head.arguments.count(a) == 1 and fits(types[a], types[b]):
                same = bits.pack(np.array([row[a] == row[b] for row in self._rows[k]], np.bool_))
                clauses = list(state.clauses)
                clauses[i] = _Guarded(k, guard, passed & same)
                missed, false = self._errors(self._passed(clauses), None, 0, [], 1)
                if missed[0] == state.missed:
                    tied = state._replace(clauses=tuple(clauses), false=int(false[0]))
                    return tied, [Literal(EQUAL, (a, b))]
        return state, []

    def _passed(self, clauses: Iterable[_Guarded]) -> list[int]:
        """Return, for each skeleton, the instances that pass some clause's guard."""
        found = [0] * len(self.skeletons)
        for clause in clauses:
            found[clause.skeleton] |= clause.passed
        return found
