"""Abduction: the minimal sets of assumptions under which the background proves a goal."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any

from induce import limits
from induce.budget import Budget
from induce.errors import InduceError, LimitError, Place
from induce.logic.background import Background, background_of, readable
from induce.logic.terms import PrologString, encode
from induce.model.problem import Problem, Snippet
from induce.progress import progress


@dataclass(frozen=True)
class Abduction:
    """The `explanations` of a goal, smallest first, each a list of Prolog terms as text.

    An empty explanation means that the goal holds already. `unexplored` lists the abducibles that
    were called with a variable under a negation or a collection, where nothing is assumed.
    """

    goal: str
    explanations: list[list[str]]
    unexplored: list[str]

    def as_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {"explanations": self.explanations, "complete": not self.unexplored}


def abduce(problem: Problem, goal: str) -> Abduction:
    """Find every minimal set of abducibles that proves `goal` without proving `impossible`."""
    if not problem.abducibles:
        raise InduceError(
            f"concept `{problem.name}` has nothing to assume",
            help="name some predicates, as in `abducibles rain/0, broken/1`",
        )
    background = background_of(problem)
    place = Place("<goal>", 1, source=goal.partition("\n")[0])
    text = readable(Snippet(goal, place))
    keys = [("/", name, arity) for name, arity in problem.abducibles]
    try:
        background.run("abduction", "prepare", keys, text)
    except InduceError as error:
        raise (error if error.place else error.at(place)) from None

    found, unexplored = _search(background, text)
    texts = background.run("abduction", "minimal", list(map(list, found)))
    explanations = sorted((sorted(map(str, atoms)) for atoms in texts), key=lambda e: (len(e), e))
    return Abduction(goal.strip(), explanations, sorted(unexplored))


def _search(background: Background, goal: PrologString) -> tuple[list[tuple[str, ...]], set[str]]:
    """Try sets of assumptions, smallest first. Return the explanations and the unexplored atoms."""
    found: list[tuple[str, ...]] = []
    containing: dict[str, list[frozenset[str]]] = defaultdict(list)  # found sets, by one member
    waiting: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    proves: dict[tuple[str, ...], bool] = {(): False}  # each set met: is it known to?
    unexplored: set[str] = set()
    sets = _budget(limits.ABDUCTION_SETS, "sets of assumptions")
    work = _budget(limits.ABDUCTION_INFERENCES, "inferences")
    inferences = 0
    with progress("sets of assumptions") as advance:
        while waiting:
            _, assumed = heappop(waiting)
            if any(known.issubset(assumed) for atom in assumed for known in containing[atom]):
                continue
            advance(1)
            work.spend(inferences)  # of the step before, so that a last one is never refused
            sure = "true" if proves[assumed] else "false"
            _, inferences, step = background.run("abduction", "step", goal, [*assumed], sure)
            if step == "explains":
                found.append(assumed)
                rarest = min(assumed, key=lambda atom: len(containing[atom]), default="")
                containing[rarest].append(frozenset(assumed))
                continue
            _, additions, unbound, proofs = step
            unexplored.update(map(str, unbound))
            for i, more in enumerate(additions):
                larger = tuple(sorted({*assumed, *map(encode, more)}))
                if larger not in proves:
                    sets.spend(1)
                    proves[larger] = i < proofs
                    heappush(waiting, (len(larger), larger))
    return found, unexplored


def _budget(most: int, what: str) -> Budget:
    help = "ask about a narrower goal, or state what is known as facts"
    return Budget(most, LimitError(f"this goal leads to more than {most:,} {what}", help=help))
