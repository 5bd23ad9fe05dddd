"""The skeletons of clauses: just the literals that compute the outputs and the recursive calls.

Whatever else a clause holds is a guard, which can only narrow what the skeleton proves. Skeletons
are built backwards from the values that are needed, so none has a literal to spare. Two things may
be added: a recursive call that is there only for a guard to test, and a test that ends a descent.
"""

import math
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from induce.relational.language import ClauseLanguage, Types, fits
from induce.relational.program import HEAD, TO_FIND, Clause, Literal

_CONSTANTS = 6  # choices of constants for one mode
_GROWTH = 7  # about how many times as many skeletons there are with one more literal
_CALLS = 2  # recursive ones in a clause


class Skeleton(NamedTuple):
    clause: Clause
    types: Types


class _Flow(NamedTuple):
    """One way to use a mode. `arguments` holds its constants, and `outputs` are positions."""

    mode: int
    arguments: tuple[int, ...]
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]


class _Draft(NamedTuple):
    body: tuple[Literal, ...]
    types: Types


def directions(language: ClauseLanguage) -> list[tuple[int, tuple[int, ...]]]:
    """List each recursive mode with the positions that a call may leave to be bound."""
    found = []
    for mode in language.recursive:
        signs = language.signs(mode)
        free = tuple(i for i, sign in enumerate(signs) if sign == "-")
        if "=" not in signs and not language.modes[mode].negated:
            choices = [free] if free and "+" in signs else [(len(signs) - 1,)] * (len(signs) > 1)
            found += [(mode, outputs) for outputs in choices + [()] * (not language.outputs)]
    return list({outputs: (mode, outputs) for mode, outputs in found}.values())


class Skeletons:
    """The skeletons for a target that is called with the positions `outputs` free."""

    def __init__(self, language: ClauseLanguage, recursive: int, outputs: tuple[int, ...]) -> None:
        self.language, self.outputs = language, outputs
        self.inputs = tuple(i for i in language.head.arguments if i not in outputs)
        self._signs = language.signs(recursive)
        self._call = _Flow(recursive, language.head.arguments, self.inputs, outputs)
        self._flows = [flow for mode in language.called for flow in self._flows_of(mode)]
        self._listed: dict[tuple[int, bool], list[Skeleton]] = {}
        self.steps = cache(self._steps)

    def of(self, length: int, recursive: bool) -> list[Skeleton]:
        """List the skeletons with so many literals in their bodies."""
        if (length, recursive) not in self._listed:
            self._listed[length, recursive] = self._list(length, recursive)
        return self._listed[length, recursive]

    def expected(self, length: int, recursive: bool) -> float:
        """Guess how many `of` would list, from the shorter ones that it has listed."""
        if length < 2 + recursive or (length, recursive) in self._listed:
            return len(self.of(length, recursive))
        last, before = (max(1, self.expected(length - n, recursive)) for n in (1, 2))
        return last * max(_GROWTH, last / before if length > 3 else 0)

    def testing(self, skeleton: Skeleton, base: Skeleton) -> Skeleton | None:
        """Return a base with the recursive call of a skeleton added, for a guard to test."""
        (_, body), types = skeleton
        calls = [n for n, x in enumerate(body) if x.mode == self._call.mode]
        if len(calls) > 1 or not self.outputs:
            return None
        return self._joined(base, _Draft((*self._needed(body, calls[0]), body[calls[0]]), types))

    def bounded(self, skeleton: Skeleton) -> Iterator[Skeleton]:
        """Yield a skeleton with each short test of its inputs, which may end its descent."""
        for bound in self._bounds:
            if joined := self._joined(skeleton, bound):
                (head, body), own = joined.clause, len(skeleton.clause.body)
                yield Skeleton(Clause(head, body[own:] + body[:own]), joined.types)

    @cached_property
    def _bounds(self) -> list[_Draft]:
        """The comparisons of an input with a constant that the background names."""
        language, found = self.language, []
        start = _Draft((), tuple(language.head_types[i] for i in self.inputs))
        constants = [flow for flow in self._flows if not flow.inputs]
        for mode in language.called:
            signs = language.signs(mode)
            if "=" not in signs and not language.modes[mode].negated:
                test = _Flow(mode, (TO_FIND,) * len(signs), tuple(range(len(signs))), ())
                found += [
                    draft
                    for literal, draft in self._applied(test, start, 2, constants)
                    if min(literal.arguments, default=math.inf) < len(self.inputs)
                ]
        return found

    def _joined(self, skeleton: Skeleton, other: _Draft) -> Skeleton | None:
        """Add literals that share only the inputs with a skeleton, if the bias has room."""
        (head, body), types = skeleton
        used = {v for x in other.body for v in x.arguments if v >= len(self.inputs)}
        names = {v: len(types) + n for n, v in enumerate(sorted(used))}
        body += tuple(x.renamed(names) for x in other.body)
        types += tuple(other.types[v] for v in names)
        fitting = len(types) <= self.language.max_vars and len(body) <= self.language.max_body
        return Skeleton(Clause(head, body), types) if fitting else None

    def _flows_of(self, mode: int) -> Iterator[_Flow]:
        language = self.language
        signs, predicate = language.signs(mode), language.modes[mode].predicate
        free = [i for i, sign in enumerate(signs) if sign == "-"]
        fixed = [i for i, sign in enumerate(signs) if sign == "="]
        facts = language.relations.facts(predicate)
        if language.modes[mode].negated or (fixed and facts is None):
            return
        constants = (
            np.unique(facts[:, fixed], axis=0).tolist() if fixed and facts is not None else [[]]
        )
        for count, values in product(range(len(free), 0, -1), constants[:_CONSTANTS]):
            chosen = dict(zip(fixed, values, strict=True))
            arguments = tuple(~chosen[i] if i in chosen else TO_FIND for i in range(len(signs)))
            for outputs in combinations(free, count):
                inputs = tuple(i for i in range(len(signs)) if i not in outputs and i not in fixed)
                given = tuple(i not in outputs for i in range(len(signs)))
                if (inputs or count == 1) and language.relations.answerable(predicate, given):
                    yield _Flow(mode, arguments, inputs, outputs)

    def _list(self, length: int, recursive: bool) -> list[Skeleton]:
        language = self.language
        start = _Draft((), tuple(language.head_types[i] for i in self.inputs))
        kinds = [language.head_types[i] for i in self.outputs]
        flows = self._flows + [self._call] * recursive
        drafts = self._values(kinds, start, length, flows)
        if recursive and not self.outputs:
            once = [d for _, d in self._applied(self._call, start, length, self._flows)]
            twice = [d for x in once for _, d in self._applied(self._call, x, length, self._flows)]
            drafts = (((), draft) for draft in once + twice)
        found = {}
        for values, (body, types) in drafts if length <= language.max_body else ():
            language.relations.effort.spend(6 + 2 * len(body))
            calls = sum(x.mode == self._call.mode for x in body)
            if len(body) == length and bool(calls) == recursive and calls <= _CALLS:
                places = dict(
                    zip(
                        self.inputs + self.outputs, (*range(len(self.inputs)), *values), strict=True
                    )
                )
                head = Literal(HEAD, tuple(places[i] for i in language.head.arguments))
                if all(x.arguments != head.arguments or x.mode != self._call.mode for x in body):
                    found[head, frozenset(body)] = Skeleton(Clause(head, body), types)
        return list(filter(self._allowed, found.values()))

    def _allowed(self, skeleton: Skeleton) -> bool:
        """Say whether a skeleton keeps to the modes, where its directions are not theirs."""
        if "-" in self._signs or None in skeleton.types:
            return True
        self.language.relations.effort.spend(20 * len(skeleton.clause.body))
        return self.language.clause(*skeleton.clause, ()) is not None

    def _values(
        self, kinds: list[str | None], draft: _Draft, longest: int, flows: list[_Flow]
    ) -> Iterator[tuple[tuple[int, ...], _Draft]]:
        """Yield a variable of each of some types, with the literals that it takes to have them."""
        if not kinds:
            yield (), draft
            return
        first = [(v, draft) for v, kind in enumerate(draft.types) if fits(kind, kinds[0])]
        for flow in flows if len(draft.body) < longest else ():
            declared = self.language.modes[flow.mode].arguments
            if places := [i for i in flow.outputs if fits(declared[i][1], kinds[0])]:
                for literal, longer in self._applied(flow, draft, longest, flows):
                    first += [(literal.arguments[i], longer) for i in places]
        self.language.relations.effort.spend(3 + 3 * len(first))
        for variable, longer in first:
            for rest, longest_draft in self._values(kinds[1:], longer, longest, flows):
                yield (variable, *rest), longest_draft

    def _applied(
        self, flow: _Flow, draft: _Draft, longest: int, flows: list[_Flow]
    ) -> Iterator[tuple[Literal, _Draft]]:
        """Yield each literal of a flow that has new outputs, added to a draft."""
        language = self.language
        declared = [kind for _, kind in language.modes[flow.mode].arguments]
        new = tuple(declared[i] for i in flow.outputs)
        if len(draft.body) >= longest or set(new) & set(language.bias.single_types):
            return
        kinds: list[str | None] = [declared[i] for i in flow.inputs]
        for values, (body, types) in self._values(kinds, draft, longest - 1, flows):
            if len(types) + len(new) <= language.max_vars:
                arguments = list(flow.arguments)
                for i, variable in zip(flow.inputs, values, strict=True):
                    arguments[i] = variable
                for n, i in enumerate(flow.outputs):
                    arguments[i] = len(types) + n
                literal = Literal(flow.mode, tuple(arguments))
                if not any(self._repeats(literal, other, flow) for other in body):
                    yield literal, _Draft((*body, literal), (*types, *new))

    @staticmethod
    def _repeats(literal: Literal, other: Literal, flow: _Flow) -> bool:
        pairs = enumerate(zip(literal.arguments, other.arguments, strict=False))
        return literal.mode == other.mode and all(
            a == b or i in flow.outputs for i, (a, b) in pairs
        )

    def _steps(self, skeleton: Skeleton) -> list[Clause]:
        """Return, for each recursive call, its inputs with the literals that compute them."""
        found, body = [], skeleton.clause.body
        for n, call in enumerate(body):
            if call.mode == self._call.mode:
                to = Literal(HEAD, tuple(call.arguments[i] for i in self.inputs))
                start = Literal(HEAD, tuple(range(len(self.inputs))))
                found.append(Clause(start, (to, *self._needed(body, n))).renumbered())
        return found

    def _needed(self, body: tuple[Literal, ...], call: int) -> list[Literal]:
        """Return the literals that compute or test the inputs of the call at a position."""
        needed, kept = {body[call].arguments[i] for i in self.inputs}, list[Literal]()
        for i in reversed(range(call)):
            older = {a for x in body[:i] for a in x.arguments}.union(range(len(self.inputs)))
            new = set(body[i].arguments) - older
            if needed & new or not (new or body[i].mode == self._call.mode):
                kept.insert(0, body[i])
                needed.update(body[i].arguments)
        return kept
