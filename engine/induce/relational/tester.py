"""Puts the search's questions to Prolog, in batches, and counts the work."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from induce import bits, limits
from induce.errors import InduceError, LimitError
from induce.logic.background import background_of, readable
from induce.logic.terms import Encoded, Term, encode
from induce.model.problem import Problem, Snippet
from induce.model.relational import RelationalProblem

# A variable's number (the head's arguments come first), an encoded constant, or `TO_FIND`.
Argument = int | str
TO_FIND = "?"

_BATCH_TESTS = 40_000
_CANDIDATE_INFERENCES = 200_000  # on one example: more, and a recursion counts as endless
_INFERENCES_A_STEP = 20


class Literal(NamedTuple):
    """A mode, by its position among the problem's, with its arguments."""

    mode: int
    arguments: tuple[Argument, ...]


class Clause(NamedTuple):
    head: tuple[Argument, ...]
    body: tuple[Literal, ...]


Program = tuple[Clause, ...]


def size(program: Program) -> int:
    """Count a program's literals, heads included."""
    return sum(len(clause.body) + 1 for clause in program)


def longest_body(problem: Problem) -> int:
    return limits.CLAUSE_LITERALS if problem.language.max is None else problem.language.max


class Stopped(Exception):
    """The search is out of time or past its budget."""


class Tester:
    """A problem's examples, as bit sets in an order of their own, and Prolog's rulings on them."""

    def __init__(self, problem: RelationalProblem, time_limit: float | None = None) -> None:
        self.problem, self.background = problem, background_of(problem)
        self.modes, self.work = problem.bias.modes, 0
        self.advance: Callable[[int], None] = lambda amount: None
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        name, arguments, place, *_ = self.modes[0]
        self.target = (name, len(arguments))
        if self.target in self.background.predicates:
            raise InduceError(
                f"the background already defines `{name}/{len(arguments)}`",
                place,
                help="the first mode names the predicate to learn",
            )
        self.recursive = {
            i
            for i, mode in enumerate(self.modes)
            if (mode.name, len(mode.arguments)) == self.target
        } - {0}
        for i, (name, arguments, place, *_) in enumerate(self.modes):
            if i and i not in self.recursive:
                self.background.require(name, len(arguments), place)
        found, labels = self.read(problem.atoms), problem.labels.tolist()
        texts = list(map(encode, found))
        self.order = sorted(range(len(found)), key=lambda i: (texts[i], labels[i]))
        self.atoms = [found[i] for i in self.order]
        self.texts = [texts[i] for i in self.order]
        self.all = bits.full(len(found))
        self.positives = bits.pack(problem.positive[np.array(self.order, np.intp)])
        self.negatives = self.all & ~self.positives
        self.entailed = cache(self._entailed)

    def read(self, snippets: Sequence[Snippet]) -> list[Term]:
        """Return the arguments of each ground atom of the target."""
        atoms: list[Term] = []
        for start in range(0, len(snippets), _BATCH_TESTS):
            batch = snippets[start : start + _BATCH_TESTS]
            texts, target = list(map(readable, batch)), ("/", *self.target)
            try:
                atoms += self.background.run("clauses", "read_atoms", target, texts)
            except InduceError as error:
                if len(batch) == 1:
                    raise error.at(batch[0].place) from None
                atoms += self.read(batch[: len(batch) // 2]) + self.read(batch[len(batch) // 2 :])
        return atoms

    def spend(self, amount: int) -> None:
        """Count work, and stop the search if it has had its share."""
        self.work += amount
        self.advance(amount)
        if self.work > limits.CLAUSE_WORK:
            raise Stopped("the limit on work")
        if time.monotonic() > self._deadline:
            raise Stopped("the time limit")

    def keys(self, mode: int, choices: list[list[int]]) -> list[list[int]]:
        """Return the choices of positions on which no two facts of a mode's predicate agree."""
        if mode in self.recursive or not choices:
            return []
        key = ("/", self.modes[mode].name, len(self.modes[mode].arguments))
        found: list[list[int]] = self.background.run("clauses", "unique", key, choices)
        return found

    def extensions(
        self, body: Sequence[Literal], literals: Sequence[Literal], among: int, oracle: Term
    ) -> dict[Literal, int]:
        """Return the examples covered by `body` with each literal added, its constants found."""
        clause = encode(self.term(Clause(tuple(range(self.target[1])), tuple(body))))
        terms = encode(list(map(self._literal, literals)))
        flags: dict[Literal, bits.Flags] = {}

        def row(literal: Literal) -> bits.Flags:
            if literal not in flags:
                flags[literal] = np.zeros(len(self.atoms), np.bool_)
            return flags[literal]

        asked = oracle, clause, terms
        for chosen, found in self._ask("extensions", asked, self.positions(among), len(literals)):
            self.spend(len(chosen) * len(literals))
            for literal, result in zip(literals, found, strict=True):
                if isinstance(result, str):
                    row(literal)[chosen] = _flags(result)
                    continue
                for constants, positions in result:
                    values = map(encode, constants)
                    filled = tuple(next(values) if a == TO_FIND else a for a in literal.arguments)
                    row(Literal(literal.mode, filled))[chosen[positions]] = True
        return {literal: bits.pack(covered) for literal, covered in flags.items()}

    def _entailed(self, program: Program, until: float) -> int | None:
        """Return the examples that follow from a program.

        That is None if it seems not to end, or the work reaches `until`.
        """
        flags, waiting = np.zeros(len(self.atoms), np.bool_), np.arange(len(self.atoms))
        arguments = (self.oracle(program, 0), _CANDIDATE_INFERENCES)
        while len(waiting):
            if self.work > until:
                return None
            chosen, (digits, inferences) = next(self._ask("entails", arguments, waiting, 20))
            self.spend(inferences // _INFERENCES_A_STEP)
            if digits == "endless":
                return None
            flags[chosen[: len(digits)]] = _flags(digits)
            waiting = waiting[len(digits) :]
        return bits.pack(flags)

    def recurs(self, program: Program) -> bool:
        return any(x.mode in self.recursive for clause in program for x in clause.body)

    def follows(self, program: Program, atom: Term, text: str) -> bool:
        """Say whether any one atom follows from a program."""
        arguments = (self.oracle(program, 0), atom)
        flag = self.background.run("clauses", "follows", *arguments, about=lambda _: f"`{text}`")
        return bool(flag == "true")

    def oracle(self, program: Program, facts: int) -> Term:
        """Return what a recursive literal calls: some clauses, and some examples as facts."""
        texts = [self.texts[i] for i in self.positions(facts).tolist()]
        return encode(("program", list(map(self.term, program)), texts))

    def positions(self, examples: int) -> np.ndarray:
        return np.flatnonzero(bits.unpack(examples, len(self.atoms)))

    def numbers(self, examples: int) -> list[int]:
        """Return the numbers that some examples have in the problem, counted from 1."""
        return sorted(self.order[i] + 1 for i in self.positions(examples).tolist())

    def term(self, clause: Clause) -> Term:
        return ("clause", _arguments(clause.head), list(map(self._literal, clause.body)))

    def written(self, terms: list[Term]) -> list[str]:
        """Write clauses, given as terms, as Prolog text."""
        found = self.background.run("clauses", "clause_texts", self.target[0], terms)
        return [f"{head} :- {', '.join(body)}." if body else f"{head}." for head, *body in found]

    def _literal(self, literal: Literal) -> Term:
        return ("l", self.modes[literal.mode].name, _arguments(literal.arguments))

    def _ask(
        self, predicate: str, arguments: tuple[Term, ...], chosen: np.ndarray, cost: int
    ) -> Iterator[tuple[np.ndarray, Term]]:
        """Yield batches of examples with Prolog's answer. A batch that goes wrong is split."""
        step = max(1, _BATCH_TESTS // max(1, cost))
        batches = [chosen[i : i + step] for i in range(0, len(chosen), step)][::-1]
        while batches:
            batch = batches.pop()
            self.spend(200)
            atoms = Encoded(f"[{','.join([self.texts[i] for i in batch.tolist()])}]")
            try:
                answer = self._run(predicate, (*arguments, atoms), self.order[batch[0]] + 1)
            except InduceError as error:
                if len(batch) == 1:
                    raise
                if isinstance(error, LimitError):
                    self.spend(limits.GOAL_INFERENCES // _INFERENCES_A_STEP)
                batches += np.array_split(batch, min(len(batch), 32))[::-1]
            else:
                yield batch, answer

    def _run(self, predicate: str, arguments: tuple[Term, ...], first: int) -> Term:
        return self.background.run(
            "clauses", predicate, *arguments, about=lambda _: f"example {first}"
        )


def _arguments(arguments: Sequence[Argument]) -> list[Term]:
    return [a if isinstance(a, int) or a == TO_FIND else ("c", Encoded(a)) for a in arguments]


def _flags(digits: str) -> bits.Flags:
    flags: bits.Flags = np.frombuffer(digits.encode(), np.uint8) == ord("1")
    return flags
