"""A single hypothesis in words."""

from induce import limits
from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span
from induce.documents.words import command
from induce.learners.missing import undecided
from induce.learners.single_hypothesis import SingleHypothesis
from induce.model.hypotheses import Hypothesis
from induce.model.problem import Problem
from induce.words import numbered, plural


def describe(result: SingleHypothesis, limit: int) -> Document:
    problem, count = result.problem, len(result.hypotheses)
    if not count:
        yield Paragraph(Span("No hypothesis fits", "negative"), f", {result.assumption}.")
        yield Paragraph(f"To see why: {command(problem, 'learn')}")
        return
    complete = count < limits.LISTED and result.exact
    yield from tied(result, limit, complete, "The one with the fewest errors")
    if result.hypothesis is not None:
        yield from conditional_fit(problem, result.hypothesis)
    if not result.exact:
        yield Paragraph(
            "The search reached its limit: this is what it found, and may not be the best."
        )
    yield Paragraph(f"Its answers are predictions, {result.assumption}.", role="faint")


def tied(result: SingleHypothesis, limit: int, complete: bool, best: str) -> Document:
    """List the hypotheses, which may not be all that tie, and say how the `best` of them fits."""
    count = len(result.hypotheses)
    tie = f", a tie of {'' if complete else 'at least '}{count:,}"
    yield Heading(f"The {result.title}" + tie * (count > 1))
    partial = [Span("(this list is partial)", "faint")] * (count > limit)
    yield Lines([*(part.text for part in result.parts[:limit]), *partial], "rule")
    yield BLANK
    subject = "It" if count == 1 else "Each" if result.alike else best
    examples = plural(len(result.problem.labels), "example")
    if result.consistent:
        yield Paragraph(f"{subject} {'may fit' if result.unchecked else 'fits'} all {examples}.")
    else:
        errors = Span(f"{result.errors:,} of {examples}", "negative")
        yield Paragraph(f"{subject} gets ", errors, f" wrong: {numbered(result.misclassified)}.")


def conditional_fit(problem: Problem, hypothesis: Hypothesis) -> Document:
    """Name the examples that count as fitted although a missing value decides."""
    if rows := undecided(problem, hypothesis):
        text = f"{numbered(rows)} only if the missing values there turn out to suit it."
        yield Paragraph(f"It fits {text}")
