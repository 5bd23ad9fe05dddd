"""Bottom clauses, and what they show about examples that no clause explains."""

import numpy as np

from induce.bits import Flags
from induce.errors import InduceError
from induce.logic.terms import Term
from induce.relational.language import ClauseLanguage
from induce.relational.prover import Prover

_LITERALS = 200
_EXAMINED = 10
_NEGATIVES = 5_000


def bottom(prover: Prover, atom: Term) -> Term | None:
    """Return the most specific clause that covers an atom, or None if it is very long."""
    head, *body = prover.problem.bias.modes
    called = [x for x in body if x.predicate in prover.background.predicates and not x.negated]
    target, *modes = (
        ("mode", mode.name, [("-", sign, kind) for sign, kind in mode.arguments])
        for mode in (head, *called)
    )
    modes.sort(key=lambda mode: any(sign == "-" for _, sign, _ in mode[2]))  # tests first
    found = prover.background.run("clauses_order", "bottom", target, modes, _LITERALS, atom)
    return None if found == "large" else found


def twins(language: ClauseLanguage, wrong: Flags) -> tuple[tuple[int, int], ...]:
    """Pair positive examples with negative ones that every clause covering them covers too.

    Such a negative is covered by the positive's bottom clause. One of each pair is `wrong`.
    """
    relations, prover = language.relations, language.relations.prover
    problem, found = prover.problem, dict[int, int]()
    for mode in problem.bias.body:  # what these can say, a bottom clause does not
        unlisted = (
            any(sign == "=" for sign, _ in mode.arguments)
            and relations.facts(mode.predicate) is None
        )
        if mode.negated or unlisted or mode.predicate not in prover.background.predicates:
            return ()
    if relations.mistakes:
        return ()
    missed = np.flatnonzero(wrong & problem.positive)
    positives = missed if len(missed) else np.flatnonzero(problem.positive)
    negatives = np.flatnonzero(~problem.positive & (wrong | bool(len(missed))))[
        :_NEGATIVES
    ].tolist()
    atoms = prover.read([problem.atoms[i] for i in negatives])
    for positive in positives[:_EXAMINED].tolist():
        try:
            clause = bottom(prover, prover.read([problem.atoms[positive]])[0])
            at = clause and prover.background.run("clauses_order", "first_covered", clause, atoms)
        except InduceError:  # the modes lead on and on
            break
        if clause is None:
            break
        if at != "none":
            found |= {positive + 1: negatives[at] + 1, negatives[at] + 1: positive + 1}
    return tuple(found.items())
