"""Bottom clauses, and what they show about examples that no clause explains."""

from induce.errors import LimitError
from induce.logic.terms import Term
from induce.relational.tester import Tester

_LITERALS = 200
_EXAMINED = 10
_BATCH = 1_000


def bottom(tester: Tester, atom: Term) -> Term | None:
    """Return the most specific clause that covers an atom, or None if it is very long."""
    target, *modes = (
        ("mode", name, [("-", sign, kind) for sign, kind in arguments])
        for name, arguments, *_ in tester.modes
    )
    modes.sort(key=lambda mode: any(sign == "-" for _, sign, _ in mode[2]))  # tests first
    found = tester.background.run("clauses_order", "bottom", target, modes, _LITERALS, atom)
    return None if found == "large" else found


def twins(tester: Tester, left: int) -> dict[int, int]:
    """Pair positive examples with negative ones that every clause covering them covers too.

    Such a negative is covered by the positive's bottom clause. Both are numbered from 1, and each
    maps to the other.
    """
    found, negatives = {}, tester.positions(tester.negatives).tolist()
    for positive in tester.positions(left)[:_EXAMINED].tolist():
        try:
            clause = bottom(tester, tester.atoms[positive])
        except LimitError:  # the modes lead on and on
            break
        for start in range(0, len(negatives) if clause else 0, _BATCH):
            tester.spend(_BATCH)
            atoms = [tester.texts[i] for i in negatives[start : start + _BATCH]]
            at = tester.background.run("clauses_order", "first_covered", clause, atoms)
            if at != "none":
                found[tester.order[positive] + 1] = tester.order[negatives[start + at]] + 1
                break
    return {negative: positive for positive, negative in found.items()} | found
