"""The clauses that a bias allows: which literals may come next, and in which order they run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from induce.logic.terms import Term
from induce.model.relational import ANY_TYPE, Mode, RelationalProblem
from induce.relational.program import EQUAL, HEAD, TO_FIND, Clause, Literal
from induce.relational.relations import Ids, Relations

Types = tuple[str | None, ...]  # of each variable; None is a constant's place in the head


class Pattern(NamedTuple):
    """A literal that may be added to a body, and the types of its new variables."""

    literal: Literal
    new: tuple[str, ...]


class Calls(NamedTuple):
    """Patterns of one mode that have the same arguments `given`.

    `inputs` holds the variables for each given argument in turn, or is None if the patterns have
    constants to find or repeat a new variable.
    """

    patterns: list[Pattern]
    given: tuple[bool, ...]
    inputs: Ids | None


def fits(kind: str | None, wanted: str | None) -> bool:
    return None not in (kind, wanted) and (kind == wanted or ANY_TYPE in (kind, wanted))


class ClauseLanguage:
    """A problem's bias. `invented` adds modes, for predicates that a program defines itself."""

    def __init__(
        self, problem: RelationalProblem, relations: Relations, invented: Sequence[Mode] = ()
    ) -> None:
        self.bias, self.relations = problem.bias, relations
        self.modes = [*self.bias.modes, *invented]
        self.max_body = problem.max_body
        self.max_vars = self.bias.max_vars or 1_000
        self.max_clauses = self.bias.max_clauses or 1_000_000
        body = range(1, len(self.modes))
        self.recursive = [i for i in body if self.modes[i].predicate == problem.target]
        self.called = [
            i
            for i in body
            if i not in self.recursive and relations.defines(self.modes[i].predicate)
        ]
        signs = self.signs(HEAD)
        self.head = Literal(HEAD, tuple(range(len(signs))))
        self.head_types = tuple(None if s == "=" else t for s, t in self.bias.head.arguments)
        self.outputs = frozenset(i for i, sign in enumerate(signs) if sign == "-")
        self.directed = any("+" in self.signs(i) for i in self.called)
        self.patterns = cache(self._patterns)
        self.calls = cache(self._calls)
        self.linkable = cache(self._linkable)

    def signs(self, mode: int) -> list[str]:
        return [sign for sign, _ in self.modes[mode].arguments]

    def _patterns(self, types: Types, recursive: bool = False) -> list[Pattern]:
        """List the literals that may follow, where the variables have these types."""
        modes = self.called + (self.recursive if recursive else [])
        found = [x for mode in modes for x in self._filled(mode, types, (), ())]
        self.relations.effort.spend(12 * len(found))
        return found

    def _calls(self, types: Types) -> list[Calls]:
        groups, found = defaultdict(list), []
        for pattern in self.patterns(types):
            given = tuple([0 <= a < len(types) for a in pattern.literal.arguments])
            groups[pattern.literal.mode, given, len(pattern.new)].append(pattern)
        for (_, given, new), patterns in groups.items():
            variables = np.array([x.literal.arguments for x in patterns], np.int64).T[list(given)]
            found.append(Calls(patterns, given, variables if new == given.count(False) else None))
        return found

    def _filled(
        self, mode: int, types: Types, chosen: tuple[int, ...], new: tuple[str, ...]
    ) -> Iterator[Pattern]:
        arguments = self.modes[mode].arguments
        if len(chosen) == len(arguments):
            # Without directions, a literal can always wait until it shares a variable.
            if self.directed or not new or any(0 <= a < len(types) for a in chosen):
                yield Pattern(Literal(mode, chosen), new)
            return
        sign, kind = arguments[len(chosen)]
        if sign == "=":
            yield from self._filled(mode, types, (*chosen, TO_FIND), new)
            return
        known = (*types, *new) if sign == "-" else types
        for variable, other in enumerate(known):
            if fits(other, kind):
                yield from self._filled(mode, types, (*chosen, variable), new)
        if sign == "-" and not (kind in self.bias.single_types and kind in known):
            yield from self._filled(mode, types, (*chosen, len(known)), (*new, kind))

    def _linkable(self, one: str | None, other: str | None) -> bool:
        """Say whether one literal can hold variables of both types."""
        for mode in self.called:
            kinds = [kind for sign, kind in self.modes[mode].arguments if sign != "="]
            for i, kind in enumerate(kinds):
                if fits(one, kind) and any(fits(other, k) for k in kinds[:i] + kinds[i + 1 :]):
                    return True
        return False

    def clause(
        self, head: Literal, literals: Iterable[Literal], outputs: Iterable[int] | None = None
    ) -> Clause | None:
        """Return the clause of some literals, in an order that can run, if the bias allows it.

        `outputs` are the positions of the head that the body must bind.
        """
        body, same = [], dict[int, int]()
        for literal in literals:
            if literal.mode != EQUAL:
                body.append(literal)
                continue
            kept, gone = sorted(literal.renamed(same).arguments)
            if gone >= 0:
                same = {v: kept if to == gone else to for v, to in same.items()} | {gone: kept}
        head, body = head.renamed(same), list(dict.fromkeys(x.renamed(same) for x in body))
        outputs = self.outputs if outputs is None else frozenset(outputs)
        places = list(zip(self.head_types, head.arguments, strict=True))
        inputs = {a for i, a in enumerate(head.arguments) if i not in outputs}
        ordered = self._ordered(body, inputs)
        if ordered is None or any((kind is None) != (a < 0) for kind, a in places):
            return None
        bound = inputs.union(*(x.arguments for x in body if not self.modes[x.mode].negated))
        clause = Clause(head, tuple(ordered))
        allowed = bound.issuperset(head.arguments) and self._within_bounds(clause, inputs)
        return clause.renumbered() if allowed else None

    def _ordered(self, body: list[Literal], inputs: set[int]) -> list[Literal] | None:
        """Put each test as early as it can run, and each recursive call as late."""
        waiting, made = {}, set[int]()
        for literal in body:
            signed = list(zip(self.signs(literal.mode), literal.arguments, strict=True))
            waiting[literal] = {a for sign, a in signed if sign == "+" or a in made}
            if not self.modes[literal.mode].negated:
                made.update(a for sign, a in signed if sign == "-")
        for literal, needs in waiting.items():
            if self.modes[literal.mode].negated:
                needs.update(made.intersection(literal.arguments))
        known, ordered = set(inputs), []

        def lateness(literal: Literal) -> tuple[bool, bool, bool]:
            binds = any(a in made and a not in known for a in literal.arguments)
            return literal.mode in self.recursive, binds, self.modes[literal.mode].negated

        while waiting:
            ready = [literal for literal, needs in waiting.items() if needs <= known]
            if not ready:
                return None
            ordered.append(chosen := min(ready, key=lateness))
            known.update(chosen.arguments)
            del waiting[chosen]
        return ordered

    def _within_bounds(self, clause: Clause, inputs: set[int]) -> bool:
        if len(clause.body) > self.max_body or len(clause.variables) > self.max_vars:
            return False
        depths, calls = dict.fromkeys(inputs, 0), Counter[tuple[int, ...]]()
        for mode, arguments in clause.body:
            given = [a for s, a in zip(self.signs(mode), arguments, strict=True) if s == "+"]
            depth = 1 + max([depths[a] for a in given], default=0)
            depths = {a: depth for a in arguments if a >= 0} | depths
            calls[mode, *given] += 1
            if calls[mode, *given] > (self.modes[mode].recall or self.max_body):
                return False
        deepest = self.bias.max_depth
        return deepest is None or max(depths.values(), default=0) <= deepest

    def recurs(self, program: Iterable[Clause]) -> bool:
        return any(x.mode in self.recursive for clause in program for x in clause.body)

    def term(self, clause: Clause) -> Term:
        """Return a clause as `clauses.pl` takes it."""
        return [self.literal_term(literal) for literal in (clause.head, *clause.body)]

    def literal_term(self, literal: Literal) -> Term:
        mode, text = self.modes[literal.mode], self.relations.text
        term = ("l", mode.name, [a if a >= 0 else ("c", text(~a)) for a in literal.arguments])
        return ("not", term) if mode.negated else term
