"""The report on a learned logic program."""

import shlex

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.model.problem import Problem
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
        if result.clauses and result.problem.positive.all():
            note = "With no negative examples, size was weighed against how much else it proves."
        yield Paragraph(note, role="faint")
    elif weighed and not result.interrupted:
        note = "No clause was found that removes enough errors to be worth its length. "
        exact = _setting(result.problem, "tolerate", "0")
        yield Paragraph(note, exact, " asks for an exact fit.", role="faint")


def _alternatives(result: LearnedProgram, limit: int) -> Document:
    for number, found in enumerate(result.alternatives, 1):
        if found:
            which = f"clause {number}" if len(result.clauses) > 1 else "this clause"
            yield from (BLANK, Heading(f"As short, and as good in place of {which}"))
            yield Lines([*found[:limit], *[Span("and more", "faint")] * (len(found) > limit)])


def _errors(result: LearnedProgram, limit: int) -> Document:
    problem, wrong, causes = result.problem, result.misclassified, _causes(result)
    yield from (BLANK, Heading("Misclassified" if result.fits else "Left unexplained"))
    yield Table(
        [
            f"example {n}",
            f"{'+' if problem.positive[n - 1] else '-'} {problem.atoms[n - 1].text.strip()}",
            causes.get(n, ""),
        ]
        for n in sorted(wrong, key=lambda n: n not in causes)[:limit]
    )
    if len(wrong) > limit:
        yield Lines([f"and {len(wrong) - limit:,} more"], "faint")


def _causes(result: LearnedProgram) -> dict[int, str]:
    """Say of some misclassified examples why no longer clause would help."""
    twins = {n: result.twins[n] for n in result.misclassified if n in result.twins}
    causes = {n: f"the modes cannot tell it from example {twin}" for n, twin in twins.items()}
    for n, other in _contradicted(result).items():
        causes[n] = f"example {other} is the same atom, with the other label"
    return causes


def _contradicted(result: LearnedProgram) -> dict[int, int]:
    """Map misclassified examples to ones that have the same atom and the other label."""
    texts, labels = [x.text.strip() for x in result.problem.atoms], result.problem.labels.tolist()
    numbers = {key: n for n, key in enumerate(zip(texts, labels, strict=True), 1)}
    opposites = {n: (texts[n - 1], 1 - labels[n - 1]) for n in result.misclassified}
    return {n: numbers[key] for n, key in opposites.items() if key in numbers}


def _advice(result: LearnedProgram) -> Document:
    problem, ways = result.problem, list[Text]()
    if len(_causes(result)) < len(result.misclassified):
        if len(result.clauses) == problem.bias.max_clauses:
            ways.append(("allow more clauses: raise ", Span("max_clauses", "code")))
        longer = _setting(problem, "language", f"clauses max={problem.max_body + 1}")
        ways.append(("allow longer clauses: ", longer))
        if problem.bias.max_vars:
            ways.append(("allow more variables: raise ", Span("max_vars", "code")))
    if not _contradicted(result).keys() >= set(result.misclassified):
        ways.append("add modes for more of the background's predicates")
    allowed = (", or allow for them: ", _setting(problem, "tolerate", str(result.errors)))
    ways.append(("check these labels", *(() if problem.tolerate is None else allowed)))
    yield from (BLANK, Heading("What to relax"), Lines(ways))


def _setting(problem: Problem, name: str, value: str) -> Span:
    """Write a statement of a `.concept` file or, for a problem from other files, the option."""
    in_concept = (problem.origin.path or ".concept").lower().endswith(".concept")
    return Span(f"{name} {value}" if in_concept else f"--{name} {shlex.quote(value)}", "code")
