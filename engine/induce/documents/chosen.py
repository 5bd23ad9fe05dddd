"""A chosen hypothesis in words."""

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span
from induce.documents.words import command
from induce.learners.chosen import SingleHypothesis
from induce.model.answers import DOUBT
from induce.words import numbered, plural


def describe(result: SingleHypothesis, limit: int) -> Document:
    problem, count = result.problem, len(result.hypotheses)
    if not count:
        yield Paragraph(Span("No hypothesis fits", "negative"), f", {result.assumption}.")
        yield Paragraph(f"To see why: {command(problem, 'learn')}")
        return
    yield Heading(f"The {result.title}" + f", a tie of {count:,}" * (count > 1))
    partial = [Span("(this list is partial)", "faint")] * (count > limit)
    yield Lines([*(part.text for part in result.parts[:limit]), *partial], "rule")
    yield BLANK
    subject = "It" if count == 1 else "Each" if result.alike else "The one with the fewest errors"
    examples = plural(len(problem.labels), "example")
    if result.consistent:
        yield Paragraph(f"{subject} fits all {examples}.")
    else:
        errors = Span(f"{result.errors:,} of {examples}", "negative")
        yield Paragraph(f"{subject} gets ", errors, f" wrong: {numbered(result.misclassified)}.")
    if result.gap is not None and (unsure := int((result.predict(problem) == DOUBT).sum())):
        yield Paragraph(f"It gets the benefit of the doubt on {unsure:,} with unknown values.")
    if result.gap:
        yield Paragraph(
            f"The search reached its limit; the best may have up to {result.gap:,} fewer."
        )
    elif not result.exact:
        yield Paragraph(
            "The search reached its limit: this is what it found, and may not be the best."
        )
    yield Paragraph(f"Its answers are predictions, {result.assumption}.", role="faint")
