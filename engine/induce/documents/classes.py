"""Several classes in words: each one's own report, then the total."""

from induce.documents.blocks import BLANK, Document, Heading, Indented, Paragraph, Span
from induce.documents.report import learned
from induce.documents.words import command
from induce.learners.classes import OneAgainstRest
from induce.words import numbered, plural


def describe(result: OneAgainstRest, limit: int) -> Document:
    collapsed = []
    for name, each in result.results.items():
        count = int(each.problem.positive.sum())
        yield Heading(f"Class {name} against the rest ({plural(count, 'example')})")
        if each.conflict:
            collapsed.append((count, name))
            text = f": {numbered(each.conflict)} conflict."
            yield Indented([Paragraph(Span("No concept fits", "negative"), text)])
        else:
            yield Indented(learned(each, limit))
        yield BLANK
    yield Paragraph(f"Total empirical error: {result.errors:,}, summed over the classes.")
    if collapsed:
        yield Paragraph(
            "A class that no concept fits claims nothing, so all its examples count as errors."
        )
        if result.problem.origin.table is not None:
            rarest = min(collapsed)[1]
            alone = command(result.problem, "learn", positive=rarest)
            yield Paragraph(f"For the diagnosis of {rarest} alone: {alone}")
        rules = command(result.problem, "learn", learner="rules")
        yield Paragraph(f"For short rules with their errors: {rules}")
