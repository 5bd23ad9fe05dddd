"""A collapse in words: the conflict, its cause, and what to try."""

from collections.abc import Iterator

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.documents.words import command
from induce.model.instances import instance_text
from induce.model.languages import Dnf
from induce.model.problem import Problem
from induce.version_space.conflicts import Collapse
from induce.words import numbered, plural

_SHOWN = 30


def diagnosis(collapse: Collapse) -> Document:
    problem = collapse.problem
    yield Paragraph(
        Span("No concept fits", "negative"), f", {problem.language.assumption(problem.tolerate)}."
    )
    yield BLANK
    yield Heading("These examples conflict; without any one of them, the others fit")
    yield example_table(problem, collapse.conflict[:_SHOWN])
    if len(collapse.conflict) > _SHOWN:
        yield Lines([f"and {len(collapse.conflict) - _SHOWN:,} more; --json lists all"], "faint")
    yield BLANK
    yield from cause(collapse)
    yield from (BLANK, Heading("Try next"))
    yield Lines(x for line, why in remedies(collapse) for x in (Span(f"# {why}", "faint"), line))


def cause(collapse: Collapse) -> Document:
    """Say whether the examples or the language are at fault, and which examples."""
    if collapse.contradictory:
        yield Paragraph("The examples contradict each other: the same instance has both labels.")
        yield Paragraph("No language can help. A label is wrong, or an attribute is missing.")
    else:
        yield Paragraph(
            "They do not contradict each other: the language is too weak, or a label is wrong."
        )
        if collapse.forced is not None:
            negatives = [row + 1 for row in collapse.conflict if not collapse.problem.positive[row]]
            yield Paragraph(f"Even the tightest fit to the positives covers {numbered(negatives)}:")
            yield Lines([str(collapse.forced)])
    repairs = [row + 1 for row in collapse.repairs]
    if len(repairs) == 1:
        yield Paragraph(f"Removing {numbered(repairs)} alone repairs it, and no other does.")
    elif repairs:
        yield Paragraph(f"Removing any one of {numbered(repairs)} repairs it.")


def remedies(collapse: Collapse) -> Iterator[tuple[str, str]]:
    """Yield commands to try, each with its purpose."""
    problem, language = collapse.problem, collapse.problem.language
    if collapse.terms:
        wider = Dnf(language.sets, language.max, collapse.terms)
        yield (
            command(problem, "learn", language=wider),
            f"{collapse.terms} conjunctions are the fewest that fit",
        )
    if collapse.blend:
        wider = Dnf(language.sets, language.max, collapse.blend)
        more = " more" * bool(problem.tolerate)
        yield (
            command(problem, "learn", language=wider, tolerate=problem.tolerate + 1),
            f"{collapse.blend} conjunctions fit if one{more} label is wrong",
        )
    if spare := collapse.tolerate:
        labels = plural(spare, "wrong label is", "wrong labels are")
        yield (
            command(problem, "learn", tolerate=spare),
            f"{labels} the fewest that would explain it",
        )
    if language.single:
        yield (
            command(problem, "learn", learner="best-fit"),
            "the conjunction with the fewest errors",
        )
    if language.count == 1:
        yield command(problem, "learn", learner="rules"), "short rules, with their errors"


def example_table(problem: Problem, rows: list[int]) -> Table:
    """Lay out examples with their numbers, lines and labels."""
    table: list[list[Text]] = []
    for row in rows:
        line = 0 if problem.lines is None else int(problem.lines[row])
        role = "positive" if problem.positive[row] else "negative"
        table.append(
            [
                f"example {row + 1}",
                Span(f"line {line}" if line else "", "faint"),
                Span(problem.classes[problem.labels[row]], role),
                instance_text(problem, problem.examples, row),
            ]
        )
    return Table(table)
