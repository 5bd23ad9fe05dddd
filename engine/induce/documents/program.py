"""The report on a learned logic program."""

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.relational.result import LearnedProgram
from induce.words import plural


def describe(result: LearnedProgram, limit: int) -> Document:
    yield from (Paragraph(f"Note: {note}", role="faint") for note in result.learned.notes)
    yield from _program(result)
    yield from _alternatives(result, limit)
    if result.errors and (result.fits or not result.interrupted):
        yield from _errors(result, limit)
    if not (result.fits or result.interrupted):
        yield from _advice(result)


def _program(result: LearnedProgram) -> Document:
    counts = (plural(len(result.clauses), "clause"), plural(result.literals, "body literal"))
    weighed = result.problem.tolerate is None
    title = "Program" if result.fits or weighed else "No program found that fits. The nearest"
    if result.interrupted:
        title = f"Stopped by {result.stopped_by}. The best program so far"
    errors = plural(len(result.misclassified), "error")
    yield Paragraph(Span(title, "title"), f": {', '.join(counts)}, {errors}")
    yield Lines(result.directives + result.clauses, "rule")
    if result.fits and not result.interrupted:
        note = "No shorter program fits." if result.shortest else "It is the shortest one found."
        yield Paragraph(note, role="faint")
    elif weighed and not result.interrupted:
        note = "Nothing short was found that explains the rest, so they are taken as noise. "
        yield Paragraph(note, Span("tolerate 0", "code"), " asks for an exact fit.", role="faint")


def _alternatives(result: LearnedProgram, limit: int) -> Document:
    for number, found in enumerate(result.alternatives, 1):
        if found:
            which = f"clause {number}" if len(result.clauses) > 1 else "this clause"
            yield from (BLANK, Heading(f"As short, and as good in place of {which}"))
            yield Lines([*found[:limit], *[Span("and more", "faint")] * (len(found) > limit)])


def _errors(result: LearnedProgram, limit: int) -> Document:
    problem, wrong = result.problem, result.misclassified
    yield from (BLANK, Heading("Misclassified" if result.fits else "Left unexplained"))
    # Those with a known cause first.
    yield Table(
        [
            f"example {n}",
            f"{'+' if problem.positive[n - 1] else '-'} {problem.atoms[n - 1].text.strip()}",
            f"the modes cannot tell it from example {twin}"
            if (twin := result.twins.get(n))
            else "",
        ]
        for n in sorted(wrong, key=lambda n: n not in result.twins)[:limit]
    )
    if len(wrong) > limit:
        yield Lines([f"and {len(wrong) - limit:,} more"], "faint")


def _advice(result: LearnedProgram) -> Document:
    longer = Span(f"language clauses max={result.problem.max_body + 1}", "code")
    ways: list[Text] = [
        ("allow longer clauses: ", longer),
        "add modes for more of the background's predicates",
        ("check these labels, or allow for them: ", Span(f"tolerate {result.errors}", "code")),
    ]
    yield from (BLANK, Heading("What to relax"))
    yield Lines(ways[set(result.misclassified) <= set(result.twins) :])
