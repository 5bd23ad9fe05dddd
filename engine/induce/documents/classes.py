"""Several classes in words: each one's own report, then the total."""

from induce.documents.blocks import BLANK, Document, Heading, Indented, Paragraph, Span
from induce.documents.collapse import diagnosis
from induce.documents.report import described
from induce.documents.words import command
from induce.learners.classes import OneAgainstRest
from induce.learners.result import Result
from induce.progress import tracked
from induce.words import listed, plural


def describe(result: OneAgainstRest, limit: int) -> Document:
    fitted = {name: each for name, each in result.results.items() if not each.collapsed}
    # All are worked out before any is printed, so that no line lands on the progress bar.
    reports = [Indented(described(each, limit)) for each in tracked("classes", fitted.values())]
    for (name, each), report in zip(fitted.items(), reports, strict=True):
        count = plural(int(each.problem.positive.sum()), "example")
        yield from (Heading(f"Class {name} against the rest ({count})"), report, BLANK)
    if not result.collapsed:
        yield Paragraph(f"Total empirical error: {result.errors:,}, summed over the classes.")
        return
    yield from without_concept(result)
    if result.collapse:
        yield BLANK
        yield from diagnosis(result.problem, result.collapse)
    else:
        yield Paragraph(f"To see why: {command(result.problem, 'learn')}")


def without_concept(result: Result) -> Document:
    """Name the classes that no concept fits, and then say what follows."""
    lost = {name: each for name, each in result.results.items() if each.collapsed}
    some = len(lost) < len(result.results)
    which = f"the class{'es' * (len(lost) > 1)} {listed([*lost])}" if some else "any class"
    first, *others = {each.assumption for each in lost.values()}
    yield Paragraph(Span(f"No concept fits {which}", "negative"), "." if others else f", {first}.")
    if some:
        yield Paragraph("So an instance is in doubt unless another class is sure of it.")
