"""The report on a learned logic program."""

from collections.abc import Iterator

from induce.documents.style import Style, plural
from induce.relational.result import LearnedProgram
from induce.relational.tester import longest_body


def lines(result: LearnedProgram, style: Style, limit: int) -> Iterator[str]:
    yield from _program(result, style)
    if any(result.alternatives):
        yield from _alternatives(result, style, limit)
    if result.errors and (result.fits or not result.interrupted):
        yield from _errors(result, style, limit)
    if not (result.fits or result.interrupted):
        yield from _advice(result, style)
    if result.predictions:
        yield ""
        yield style("Predictions", "title")
        yield from style.table(
            [[text, (str(answer.verdict),) * 2] for text, answer in result.predictions]
        )


def _program(result: LearnedProgram, style: Style) -> Iterator[str]:
    counts = (plural(len(result.clauses), "clause"), plural(result.literals, "body literal"))
    title = "Program" if result.fits else "No program fits. The nearest"
    if result.interrupted:
        title = f"Stopped by {result.stopped_by}. The best program so far"
    yield f"{style(title, 'title')}: {', '.join(counts)}, {plural(result.errors, 'error')}"
    yield from (f"  {style(clause, 'rule')}" for clause in result.declarations + result.clauses)
    if result.fits and not result.interrupted:
        note = "No shorter program fits." if result.shortest else "It is the shortest one found."
        yield style(note, "faint")


def _alternatives(result: LearnedProgram, style: Style, limit: int) -> Iterator[str]:
    for number, found in enumerate(result.alternatives, 1):
        if found:
            which = f"clause {number}" if len(result.clauses) > 1 else "this clause"
            yield ""
            yield style(f"As short, and as good in place of {which}", "title")
            yield from (f"  {style(clause)}" for clause in found[:limit])
            if len(found) > limit:
                yield style("  and more", "faint")


def _errors(result: LearnedProgram, style: Style, limit: int) -> Iterator[str]:
    problem = result.problem
    yield ""
    yield style("Misclassified" if result.fits else "Left unexplained", "title")
    # Those with a known cause first.
    numbers = sorted(result.misclassified, key=lambda n: n not in result.twins)[:limit]
    yield from style.table(
        [
            [
                f"example {n}",
                f"{'+' if problem.positive[n - 1] else '-'} {problem.atoms[n - 1].text.strip()}",
                f"the modes cannot tell it from example {twin}"
                if (twin := result.twins.get(n))
                else "",
            ]
            for n in numbers
        ]
    )
    if result.errors > limit:
        yield style(f"  and {result.errors - limit:,} more", "faint")


def _advice(result: LearnedProgram, style: Style) -> Iterator[str]:
    yield ""
    yield style("What to relax", "title")
    if not set(result.misclassified) <= set(result.twins):
        yield f"  allow longer clauses: `language clauses max={longest_body(result.problem) + 1}`"
    yield "  add modes for more of the background's predicates"
    yield f"  check these labels, or allow for them: `tolerate {result.errors}`"
