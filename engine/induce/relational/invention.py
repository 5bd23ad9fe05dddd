"""Invented predicates: each holds where one of several literals does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice

from induce.model.relational import ANY_TYPE, Mode
from induce.relational.language import ClauseLanguage
from induce.relational.program import Clause, Literal, Program, size

_UNIONS = 40


class Invention:
    """`language` has a mode more for each union of predicates with the same arguments."""

    def __init__(self, base: ClauseLanguage) -> None:
        relations = base.relations
        self._taken = {name for name, _ in relations.prover.background.predicates}
        self._taken.add(base.bias.head.name)
        unions = list(islice(_unions(base), _UNIONS))
        modes = []
        for parts in unions:
            name = self._fresh("_or_".join(base.modes[part].name for part in parts))
            modes.append(base.modes[parts[0]]._replace(name=name, recall=None))
            relations.unions[modes[-1].predicate] = [base.modes[part].predicate for part in parts]
        self.language = ClauseLanguage(relations.prover.problem, relations, modes)
        self._parts = dict(enumerate(unions, len(base.modes)))

    def defined(self, program: Program) -> Program:
        """Return a program with the clauses of the unions that it calls."""
        called = {x.mode for clause in program for x in clause.body}.intersection(self._parts)
        for mode in sorted(called):
            arguments = tuple(range(len(self.language.modes[mode].arguments)))
            head = Literal(mode, arguments)
            program += tuple(
                Clause(head, (Literal(part, arguments),)) for part in self._parts[mode]
            )
        return program

    def folded(self, program: Program) -> Program:
        """Merge clauses that differ in one literal, for as long as that shortens a program."""
        alike: dict[tuple[Clause, tuple[int, ...]], dict[Clause, tuple[int, Literal]]] = (
            defaultdict(dict)
        )
        for clause in program:
            for i, literal in enumerate(clause.body):
                if literal.mode not in self.language.recursive:
                    rest, names = _canonical(
                        Clause(clause.head, clause.body[:i] + clause.body[i + 1 :])
                    )
                    shared = tuple(sorted({names[a] for a in literal.arguments if a in names}))
                    own = {a: len(names) + a for a in literal.arguments if a >= 0} | names
                    alike[rest, shared][clause] = (i, literal.renamed(own))
        choices = [
            (size(group) - size(list(group)[:1]) - 2 * len(group), key)
            for key, group in alike.items()
        ]
        saved, key = max(choices, default=(0, None))
        if saved <= 0 or key is None or len(program) >= self.language.max_clauses:
            return program
        group, shared = alike[key], key[1]
        first, (i, _) = next(iter(group.items()))
        names = _canonical(Clause(first.head, first.body[:i] + first.body[i + 1 :]))[1]
        mode = self._new_mode(len(shared))
        call = Literal(mode, shared).renamed({new: old for old, new in names.items()})
        merged = Clause(first.head, (*first.body[:i], call, *first.body[i + 1 :]))
        kept = (
            merged if clause == first else clause
            for clause in program
            if clause == first or clause not in group
        )
        definition = (
            Clause(Literal(mode, shared), (literal,)).renumbered() for _, literal in group.values()
        )
        return self.folded((*kept, *definition))

    def _new_mode(self, arity: int) -> int:
        modes, name = self.language.modes, self._fresh("inv", numbered=True)
        modes.append(Mode(name, (("-", ANY_TYPE),) * arity, self.language.bias.head.place))
        return len(modes) - 1

    def _fresh(self, stem: str, numbered: bool = False) -> str:
        names = (f"{stem}{n or ''}" for n in count(int(numbered)))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name


def _unions(language: ClauseLanguage) -> Iterator[Sequence[int]]:
    """Yield small sets of modes that have the same arguments, and only facts."""
    groups = defaultdict(list)
    for i in language.called:
        mode = language.modes[i]
        plain = not mode.negated and "=" not in language.signs(i)
        if plain and language.relations.facts(mode.predicate) is not None:
            groups[mode.arguments].append(i)
    for members in (2, 3, 4):
        for group in sorted(groups.values(), key=len):
            yield from combinations(group, members)


def _canonical(clause: Clause) -> tuple[Clause, dict[int, int]]:
    """Return about the same for clauses that differ in order and names, and the new names."""
    blank = dict.fromkeys(set(clause.variables) - set(clause.head.arguments), 1 << 30)
    ordered = Clause(clause.head, tuple(sorted(clause.body, key=lambda x: x.renamed(blank))))
    names = {v: n for n, v in enumerate(ordered.variables)}
    return ordered.renamed(names), names
