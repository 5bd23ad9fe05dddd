"""The report of `induce theory`."""

import math
from collections.abc import Iterator

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Table
from induce.documents.words import magnitude
from induce.learning_theory.amounts import Amount
from induce.learning_theory.dimension import Bounds
from induce.learning_theory.shattering import Shattering
from induce.learning_theory.sizes import Sizes
from induce.model.relational import RelationalProblem
from induce.words import numbered, plural

_BOUNDS = {
    "finite": "for any hypothesis that fits, by their number",
    "rectangle": "for the tightest rectangle, which Find-S picks",
    "vc": "for any hypothesis that fits, by the VC dimension",
}
_LONGEST = 10**15  # of the numbers that are written in full


def describe(theory: Sizes) -> Document:
    problem, whole = theory.problem, theory.whole
    each = f", for each of {len(problem.classes):,} classes" * problem.multiclass
    title = "A language" if problem.class_languages else f"Language {problem.language}"
    functions = _amount(theory.functions)
    if theory.instances.exact and 0 < (theory.instances.value or 0) < _LONGEST:
        power = f"{len(problem.classes)}^{theory.instances.value}"
        functions = f"{power} = {functions}" if theory.functions.log2 < 1e12 else power
    yield Heading(title + each)
    yield Table(
        [
            ["instances", _amount(theory.instances)],
            ["possible functions", functions],
            ["hypotheses as written", _amount(whole.syntactic)],
            ["distinct hypotheses", _amount(whole.semantic)],
            ["VC dimension" + " of a class" * problem.multiclass, _dimension(theory, whole.vc)],
        ]
    )
    if problem.class_languages:
        yield BLANK
        rows = [
            [name, str(part.language), _amount(part.semantic), _dimension(theory, part.vc)]
            for name, part in theory.parts.items()
        ]
        yield Table(rows, ("class", "language", "distinct", "VC dimension"))
    yield BLANK
    goal = f"an error of at most {theory.epsilon:g}, with probability {1 - theory.delta:.12g}"
    yield Heading(f"Random examples that suffice for {goal}")
    found = [[_amount(Amount.of(count)), _BOUNDS[name]] for name, count in theory.samples]
    yield Table(found or [["no bound is known"]])
    yield BLANK
    yield from (Paragraph(note, role="faint") for note in _notes(theory))


def describe_shattering(found: Shattering, noun: str) -> Document:
    """`noun` says what the points are."""
    subject = plural(found.points, f"distinct {noun}")
    yield Heading(f"{subject}: {'' if found.shattered else 'not '}shattered")
    if found.shattered:
        yield Lines(["a hypothesis fits every way of labelling them"])
        return
    inside, outside = (numbered(x, noun) if x else "" for x in found[2:])
    wishes = [f"covers {inside}"] * bool(inside) + [f"leaves out {outside}"] * bool(outside)
    yield Lines([f"no hypothesis {' but '.join(wishes)}"])


def _notes(theory: Sizes) -> Iterator[str]:
    problem = theory.problem
    if isinstance(problem, RelationalProblem):
        yield "Atoms have no declared domain and a program may have any number of clauses."
    if any(attribute.open for attribute in problem.given):
        yield "Each open domain counts one value that has not been seen."
    if theory.samples:
        yield "The bounds assume that the concept is in the language and that no label is wrong."


def _amount(amount: Amount) -> str:
    if not amount.finite:
        return "infinite" if amount.exact else "unknown"
    if not math.isfinite(amount.log2):
        return "more than 2^(2^1000)" if amount.exact else "unknown"
    if amount.value is not None and amount.value < _LONGEST:
        return "at most " * (not amount.exact) + f"{amount.value:,}"
    return ("about " if amount.exact else "at most about ") + magnitude(amount.log2)


def _dimension(theory: Sizes, vc: Bounds | None) -> str:
    if vc is None:
        return _amount(theory.instances)
    if vc.high is None:
        return f"at least {vc.low:,}" if vc.low else "unknown"
    high = _amount(Amount.of(vc.high))
    return high if vc.low == vc.high else f"between {vc.low:,} and {high}"
