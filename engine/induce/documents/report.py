"""The text report: the problem, what was learned, and the answers to the queries."""

from collections.abc import Iterator
from importlib import import_module

from induce.documents.style import Style, plural
from induce.documents.words import vote_text
from induce.learners.result import Result
from induce.model.answers import Answer
from induce.model.instances import instance_text
from induce.model.problem import Problem

SHOWN = 20  # hypotheses in one list, unless the user asks for another number


def report(result: Result, style: Style, limit: int = SHOWN) -> Iterator[str]:
    """Yield the lines that follow the heading."""
    yield from learned(result, style, limit)
    queries = result.problem.queries
    if len(queries):
        answers = result.answers(queries)
        yield ""
        yield style("Queries" if result.entailed else "Predictions", "title")
        yield from style.table(
            [
                [instance_text(result.problem, queries, row), *answer_cells(answers[row])]
                for row in range(len(queries))
            ]
        )


def learned(result: Result, style: Style, limit: int) -> Iterator[str]:
    yield from import_module(f"induce.documents.{result.view}").lines(result, style, limit)


def heading(problem: Problem, style: Style) -> Iterator[str]:
    """Yield how the problem was read."""
    if problem.origin.summary:
        yield from map(style, problem.origin.summary.splitlines())
    if problem.origin.table is None:
        count, positives = len(problem.labels), int(problem.positive.sum())
        split = f"{positives:,} positive, {count - positives:,} negative"
        if problem.multiclass:
            split = plural(len(problem.classes), "class", "classes")
        yield f"{style(problem.name, 'title')}: {plural(count, 'example')} ({split})"
    yield ""


def answer_cells(answer: Answer) -> list[str | tuple[str, str]]:
    """Return an answer as two cells of a table."""
    vote = vote_text(answer)
    if answer.verdict is not None:
        sure = answer.verdict != "doubt" and answer.vote in (0, 1)
        return [(answer.verdict, answer.verdict), f"vote {vote}" if vote and not sure else ""]
    notes = [f"confidence {vote}"] if vote else []
    if answer.claims is not None and len(answer.claims) != 1:
        notes.append(f"claimed by {' and '.join(answer.claims) or 'no class'}")
    role = "doubt" if answer.prediction is None else "positive"
    return [(role if answer.prediction is None else answer.prediction, role), ", ".join(notes)]
