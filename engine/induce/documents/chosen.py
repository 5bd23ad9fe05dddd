"""A chosen hypothesis in words."""

from collections.abc import Iterator

from induce.documents.style import Style, plural
from induce.documents.words import command, numbered
from induce.learners.chosen import SingleHypothesis
from induce.learners.version_space import assumption
from induce.model.answers import DOUBT


def lines(result: SingleHypothesis, style: Style, limit: int) -> Iterator[str]:
    problem, count = result.problem, len(result.hypotheses)
    if not count:
        yield f"{style('No hypothesis fits', 'negative')}, {assumption(problem)}."
        yield f"To see why: {style(command(problem, 'learn'))}"
        return
    yield style(f"The {result.title}" + f", a tie of {count:,}" * (count > 1), "title")
    yield from (f"  {style(hypothesis, 'rule')}" for hypothesis in result.hypotheses[:limit])
    if count > limit:
        yield style("  (this list is partial)", "faint")
    yield ""
    subject = "It" if count == 1 else "Each" if result.alike else "The one with the fewest errors"
    examples = plural(len(problem.labels), "example")
    if result.consistent:
        yield f"{subject} fits all {examples}."
    else:
        errors = style(f"{result.errors:,} of {examples}", "negative")
        yield f"{subject} gets {errors} wrong: {numbered(result.misclassified)}."
    if result.gap is not None:
        verdicts = result.answers(problem.examples, votes=False).labels
        if unsure := int((verdicts == DOUBT).sum()):
            yield f"It gets the benefit of the doubt on {unsure:,} with unknown values."
    if result.gap:
        yield f"The search reached its limit; the best may have up to {result.gap:,} fewer."
    elif not result.exact:
        yield "The search reached its limit: this is what it found, and may not be the best."
    yield style(f"Its answers are predictions, {assumption(problem)}.", "faint")
