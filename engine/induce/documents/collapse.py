"""A collapse in words: the conflict, its cause, and what to try."""

from collections.abc import Iterator

from induce.documents.style import Style
from induce.documents.words import command, numbered
from induce.learners.version_space import assumption
from induce.model.instances import instance_text
from induce.model.languages import Dnf
from induce.model.problem import Problem
from induce.version_space.conflicts import Collapse

_SHOWN = 30


def diagnosis(collapse: Collapse, style: Style) -> Iterator[str]:
    problem = collapse.problem
    yield f"{style('No concept fits', 'negative')}, {assumption(problem)}."
    yield ""
    yield style("These examples conflict; without any one of them, the others fit", "title")
    yield from example_table(problem, collapse.conflict[:_SHOWN], style)
    if len(collapse.conflict) > _SHOWN:
        yield style(f"  and {len(collapse.conflict) - _SHOWN:,} more; --json lists all", "faint")
    yield ""
    yield from map(style, cause(collapse))
    yield ""
    yield style("Try next", "title")
    for line, purpose in remedies(collapse):
        yield style(f"  # {purpose}", "faint")
        yield f"  {style(line)}"


def cause(collapse: Collapse) -> Iterator[str]:
    """Say whether the examples or the language are at fault, and which examples."""
    if collapse.contradictory:
        yield "The examples contradict each other: the same instance has both labels."
        yield "No language can help. A label is wrong, or an attribute is missing."
    else:
        yield "They do not contradict each other: the language is too weak, or a label is wrong."
        if collapse.forced is not None:
            negatives = [row + 1 for row in collapse.conflict if not collapse.problem.positive[row]]
            yield f"Even the tightest fit to the positives covers {numbered(negatives)}:"
            yield f"  {collapse.forced}"
    repairs = [row + 1 for row in collapse.repairs]
    if len(repairs) == 1:
        yield f"Removing {numbered(repairs)} alone repairs it, and no other does."
    elif repairs:
        yield f"Removing any one of {numbered(repairs)} repairs it."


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
        purpose = (
            f"{spare} wrong label{'s are' if spare > 1 else ' is'} the fewest that would explain it"
        )
        yield command(problem, "learn", tolerate=spare), purpose
    if language.single:
        yield (
            command(problem, "learn", learner="best-fit"),
            "the conjunction with the fewest errors",
        )
    if language.count == 1:
        yield command(problem, "learn", learner="rules"), "short rules, with their errors"


def example_table(problem: Problem, rows: list[int], style: Style) -> list[str]:
    """Lay out examples with their numbers, lines and labels."""
    table: list[list[str | tuple[str, str]]] = []
    for row in rows:
        line = 0 if problem.lines is None else int(problem.lines[row])
        role = "positive" if problem.positive[row] else "negative"
        table.append(
            [
                f"example {row + 1}",
                (f"line {line}" if line else "", "faint"),
                (problem.classes[problem.labels[row]], role),
                instance_text(problem, problem.examples, row),
            ]
        )
    return style.table(table)
