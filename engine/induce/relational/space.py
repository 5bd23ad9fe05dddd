"""The clauses that the modes allow, grown from the empty one a literal at a time.

A body falls into *parts* that share no variable but the head's. It covers an example if each part
does, so Prolog tests a part once, whatever clauses it turns up in, and only on the examples that
the parts it grew from cover. A part is kept only if it covers a positive example, that is, if it
subsumes that example's bottom clause.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import ceil, prod

from induce.logic.terms import encode
from induce.relational.tester import TO_FIND, Argument, Clause, Literal, Program, Tester

_NEW = "new"


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    """Connected literals. Its own variables are numbered after the head's."""

    number: int
    body: tuple[Literal, ...]
    covered: int


@dataclass(eq=False, slots=True)
class Node:
    """A clause, with the examples that it covers."""

    number: int
    head: tuple[Argument, ...]
    parts: tuple[Part, ...]
    length: int
    covered: int
    children: "list[Node] | None" = None
    reach: int = 0  # see `Space.reach`


class Space:
    """A tree of clauses in which no child covers more than its parent.

    Given a `base` program, clauses may call the target, which then stands for what that program
    proves together with the positive examples. Examples that are `ignored` count as not covered.
    """

    def __init__(self, tester: Tester, base: Program | None = None, ignored: int = 0) -> None:
        self.tester, self.modes, self._examples = tester, tester.modes, tester.all & ~ignored
        self._oracle = tester.oracle(base or (), 0 if base is None else tester.positives)
        self._usable = [
            i for i in range(1, len(self.modes)) if base is not None or i not in tester.recursive
        ]
        self._head = self.modes[0].arguments
        self._outputs = {i for i, (sign, _) in enumerate(self._head) if sign == "-"}
        self._links = max((self._variables(i) for i in self._usable), default=0)
        self._widest: Counter[str] = Counter()
        for mode in self._usable:
            self._widest |= Counter(kind for _, kind in self.modes[mode].arguments)
        self._parts: dict[object, Part | None] = {}
        self._grown: dict[tuple[Part, ...], list[Part]] = {}
        self._seen: set[object] = set()
        self._count = 0
        self._node_work = 30 + len(tester.atoms) // 100  # so that work bounds memory too
        self.covered: dict[Clause, int] = {}
        self.depth = 0  # the greatest reach so far
        heads: dict[tuple[Argument, ...], int] = {tuple(range(len(self._head))): tester.all}
        if any(sign == "=" for sign, _ in self._head):
            heads = {}
            for n, atom in enumerate(tester.atoms):
                head = tuple(
                    encode(atom[i]) if s == "=" else i for i, (s, _) in enumerate(self._head)
                )
                heads[head] = heads.get(head, 0) | 1 << n
        self.roots = [self._node(head, (), 0, rows & ~ignored) for head, rows in heads.items()]

    def children(self, node: Node) -> list[Node]:
        """Return the clauses with one more literal that no other node has led to."""
        if node.children is None:
            children, parts, positives = [], node.parts, self.tester.positives
            for count in range(min(self._links, len(parts)) + 1):
                for chosen in combinations(range(len(parts)), count):
                    grown = self._grow(tuple(parts[i] for i in chosen))
                    rest = [part for i, part in enumerate(parts) if i not in chosen]
                    for part in grown:
                        covered = node.covered & part.covered
                        if not covered & positives:
                            continue
                        new = tuple(sorted([*rest, part], key=_number))
                        if (node.head, new) not in self._seen:
                            self._seen.add((node.head, new))
                            children.append(self._node(node.head, new, node.length + 1, covered))
            node.children = children
            self.tester.spend(self._node_work * (len(children) + 1))
        return node.children

    def reach(self, node: Node) -> int:
        """Return the least length of a descendant that has no needless literal.

        In `has_car(A, B), long(B), has_car(A, C)` the last literal says nothing until another one
        uses `C`, and one literal can only use so many variables of a type.
        """
        if not node.reach:
            body = [literal for part in self._apart(node.parts) for literal in part]
            uses = Counter(a for literal in body for a in literal.arguments)
            idle: Counter[str] = Counter()
            for x in list(body):
                lone = [i for i, a in enumerate(x.arguments) if uses[a] == 1 and self._is_own(a)]
                if len(lone) == 1 and any(y is not x and self._differ(x, y) == lone for y in body):
                    body.remove(x)
                    idle[self.modes[x.mode].arguments[lone[0]][1]] += 1
            needs = (ceil(count / self._widest[kind]) for kind, count in idle.items())
            node.reach = node.length + max(needs, default=1)
            self.depth = max(self.depth, node.reach)
        return node.reach

    def _differ(self, x: Literal, y: Literal) -> list[int] | None:
        """List the positions at which two literals differ, if they are of one predicate."""
        if self._kinds[x.mode] != self._kinds[y.mode]:
            return None
        return [i for i, a in enumerate(x.arguments) if a != y.arguments[i]]

    def _is_own(self, argument: Argument) -> bool:
        return isinstance(argument, int) and argument >= len(self._head)

    def complete(self, node: Node) -> bool:
        """Say whether a clause gives each output of its head a value."""
        if not self._outputs:
            return True
        used = {a for part in node.parts for literal in part.body for a in literal.arguments}
        return self._outputs <= used

    def clause(self, node: Node) -> Clause:
        """Return a node's clause, and remember in `covered` what it covers."""
        clause = Clause(node.head, tuple(x for body in self._apart(node.parts) for x in body))
        self.covered[clause] = node.covered
        return clause

    def _node(
        self, head: tuple[Argument, ...], parts: tuple[Part, ...], length: int, covered: int
    ) -> Node:
        self._count += 1
        return Node(self._count, head, parts, length, covered)

    def _variables(self, mode: int) -> int:
        return sum(sign != "=" for sign, _ in self.modes[mode].arguments)

    def _apart(self, parts: Sequence[Part]) -> list[list[Literal]]:
        """Return the bodies of some parts, with their own variables renumbered apart."""
        bodies, arity, shift = [], len(self._head), 0
        for part in parts:
            own = self._own(part.body)
            names: dict[Argument, Argument] = {v: v + shift for v in own}
            bodies.append([_renamed(literal, names) for literal in part.body])
            shift += max(own, default=arity - 1) - arity + 1
        return bodies

    def _own(self, body: Sequence[Literal]) -> list[int]:
        """List the variables that are not the head's, as they first appear."""
        found = (a for literal in body for a in literal.arguments if isinstance(a, int))
        return list(dict.fromkeys(v for v in found if v >= len(self._head)))

    def _grow(self, parts: tuple[Part, ...]) -> list[Part]:
        """Return the parts made by one literal that touches every one of `parts`."""
        if parts not in self._grown:
            bodies = self._apart(parts)
            body = [literal for one in bodies for literal in one]
            literals = [x for x in self._literals(bodies) if not self._redundant(x, body)]
            keys = {x: self._key([*body, x]) for x in literals if TO_FIND not in x.arguments}
            untested = {keys.get(x, x): x for x in literals if keys.get(x) not in self._parts}
            among = self._examples
            for part in parts:
                among &= part.covered
            found = (
                self.tester.extensions(body, list(untested.values()), among, self._oracle)
                if untested
                else {}
            )
            for literal, covered in found.items():
                if literal not in keys and not self._redundant(literal, body):
                    keys[literal] = self._key([*body, literal])
                if literal in keys and keys[literal] not in self._parts:
                    part = Part(len(self._parts), self._placed(body, literal), covered)
                    self._parts[keys[literal]] = part if covered & self.tester.positives else None
            self._grown[parts] = [p for key in keys.values() if (p := self._parts.get(key))]
            self.tester.spend(self._node_work * (len(literals) + 1))
        return self._grown[parts]

    def _literals(self, bodies: list[list[Literal]]) -> Iterator[Literal]:
        """Yield the literals, with their inputs bound, that use a variable of each body."""
        arity = len(self._head)
        bound = {i: kind for i, (sign, kind) in enumerate(self._head) if sign == "+"}
        touches = []
        for body in bodies:
            types = {
                a: kind
                for mode, arguments in body
                for a, (_, kind) in zip(arguments, self.modes[mode].arguments, strict=True)
                if isinstance(a, int)
            }
            touches.append({v for v in types if v >= arity or v in self._outputs})
            bound |= types
        known = {i: self._head[i][1] for i in self._outputs} | bound
        first_new = max([arity - 1, *bound]) + 1
        for mode in self._usable:
            choices: list[list[Argument]] = []
            for sign, kind in self.modes[mode].arguments:
                fitting = [v for v, t in (bound if sign == "+" else known).items() if t == kind]
                new = [_NEW] if sign == "-" else []
                choices.append([TO_FIND] if sign == "=" else [*new, *fitting])
            self.tester.spend(prod(map(len, choices)))
            for chosen in product(*choices):
                if all(not touch.isdisjoint(chosen) for touch in touches):
                    for arguments in self._with_new(chosen, mode, first_new, {}):
                        yield Literal(mode, arguments)

    def _with_new(
        self, chosen: tuple[Argument, ...], mode: int, first: int, made: dict[int, str]
    ) -> Iterator[tuple[Argument, ...]]:
        """Number the new variables. Two outputs of one type may also be the same."""
        if _NEW not in chosen:
            yield chosen
            return
        at = chosen.index(_NEW)
        kind = self.modes[mode].arguments[at][1]
        for v in [first + len(made), *(v for v, t in made.items() if t == kind)]:
            rest = (*chosen[:at], v, *chosen[at + 1 :])
            yield from self._with_new(rest, mode, first, made | {v: kind})

    def _redundant(self, literal: Literal, body: Sequence[Literal]) -> bool:
        """Say whether a shorter clause must mean the same.

        Two literals that agree on a key of their facts are the same fact, so one will do, unless
        they equate two of the head's arguments.
        """
        mode, arguments = literal
        if mode in self.tester.recursive and arguments == tuple(range(len(self._head))):
            return True
        for other in body:
            differing = self._differ(literal, other)
            if differing == []:
                return True
            if differing and any(set(key).isdisjoint(differing) for key in self._keys[mode]):
                pairs = [(arguments[i], other.arguments[i]) for i in differing]
                if all(isinstance(a, int) and isinstance(b, int) for a, b in pairs) and all(
                    any(map(self._is_own, pair)) for pair in pairs
                ):
                    return True
        return False

    @cached_property
    def _kinds(self) -> list[int]:
        """Number the modes so that those which differ only in their signs are alike."""
        shapes = [(mode.name, [kind for _, kind in mode.arguments]) for mode in self.modes]
        return [shapes.index(shape) for shape in shapes]

    @cached_property
    def _keys(self) -> dict[int, list[list[int]]]:
        keys = {}
        for mode in self._usable:
            signs = [sign for sign, _ in self.modes[mode].arguments]
            outputs = [[i] for i, sign in enumerate(signs) if sign == "-"]
            inputs = [i for i, sign in enumerate(signs) if sign == "+"]
            keys[mode] = self.tester.keys(mode, [inputs, *outputs] if outputs else [])
        return keys

    def _key(self, body: list[Literal]) -> object:
        """Return what is left of a body when its order and its variables' names do not count."""
        own = self._own(body)
        blank: dict[Argument, Argument] = dict.fromkeys(own, "")
        shapes = [f"{self._kinds[x.mode]}{_renamed(x, blank).arguments}" for x in body]
        roles: dict[Argument, list[tuple[str, int]]] = {v: [] for v in own}
        for shape, literal in zip(shapes, body, strict=True):
            for position, argument in enumerate(literal.arguments):
                if argument in roles:
                    roles[argument].append((shape, position))
        ranked = sorted(own, key=lambda v: sorted(roles[v]))
        names: dict[Argument, Argument] = {v: -1 - rank for rank, v in enumerate(ranked)}
        return frozenset((self._kinds[x.mode], _renamed(x, names).arguments) for x in body)

    def _placed(self, body: list[Literal], literal: Literal) -> tuple[Literal, ...]:
        """Add a literal: a test as early as its variables allow, anything else last."""
        waiting = {a for a in literal.arguments if isinstance(a, int)}
        waiting -= set(range(len(self._head))) - self._outputs
        seen: set[Argument] = set(range(len(self._head)))
        for position, other in enumerate(body):
            if not waiting and any(isinstance(a, int) and a not in seen for a in other.arguments):
                return (*body[:position], literal, *body[position:])
            waiting.difference_update(other.arguments)
            seen.update(other.arguments)
        return (*body, literal)


def _number(part: Part) -> int:
    return part.number


def _renamed(literal: Literal, names: dict[Argument, Argument]) -> Literal:
    return Literal(literal.mode, tuple(names.get(a, a) for a in literal.arguments))
