"""The whole report: the problem, what was learned, and the answers to the queries."""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, message
from induce.documents.collapse import advice
from induce.documents.words import vote_text
from induce.learners.result import SHOWN, Result, verdict_name
from induce.model.answers import Answer
from induce.model.problem import Problem
from induce.words import listed, numbered, plural


def report(result: Result, limit: int = SHOWN) -> Document:
    """Yield what follows the heading."""
    yield from learned(result, limit)
    yield from queries(result)


def learned(result: Result, limit: int = SHOWN) -> Document:
    """Describe what was learned and, if it has collapsed, what to try."""
    yield from described(result, limit)
    yield from (message(f"The {text}.") for text in _unweighted(result))
    yield from advice(result)


def described(result: Result, limit: int = SHOWN) -> Document:
    """Describe what was learned, with at most `limit` members in a list."""
    yield from import_module(f"induce.documents.{result.view}").describe(result, limit)


def queries(result: Result, limit: int | None = None) -> Document:
    """Answer the problem's queries, or the first `limit` of them."""
    asked = islice(result.queries(), limit)
    if rows := [(text, *answer_cells(result.problem, x)) for text, _, x in asked]:
        yield from (BLANK, Heading("Queries" if result.entailed else "Predictions"), Table(rows))
        if (more := len(result.problem.queries) - len(rows)) > 0:
            yield Lines([f"and {more:,} more; `induce classify` answers every row"], "faint")


def heading(problem: Problem) -> Document:
    """Say how the problem was read."""
    yield from map(Paragraph, problem.origin.summary.splitlines())
    if problem.origin.table is None:
        yield Paragraph(Span(problem.name, "title"), ": ", example_counts(problem))
    yield BLANK


def example_counts(problem: Problem) -> str:
    count, positives = len(problem.labels), int(problem.positive.sum())
    split = plural(len(problem.classes), "class", "classes")
    if not problem.multiclass:
        negative, positive = problem.classes
        split = f"{positives:,} {positive}, {count - positives:,} {negative}"
    return f"{plural(count, 'example')} ({split})"


def answer_cells(problem: Problem, answer: Answer) -> tuple[Span, Span]:
    """Return an answer, and a note on its vote."""
    vote = vote_text(answer)
    if answer.verdict is not None:
        sure = answer.verdict != "doubt" and answer.vote in (0, 1)
        name = Span(verdict_name(problem, answer.verdict), answer.verdict)
        return name, Span(f"vote {vote}" * bool(vote and not sure))
    notes = [f"confidence {vote}"] if vote else []
    if answer.claims is not None and len(answer.claims) != 1:
        notes.append(f"claimed by {' and '.join(answer.claims) or 'no class'}")
    name = (
        Span("doubt", "doubt") if answer.prediction is None else Span(answer.prediction, "positive")
    )
    return name, Span(", ".join(notes))


def notices(result: Result) -> Iterator[str]:
    """Say what a user of a result's answers must know, although its report is not shown."""
    yield from (f"the {text}" for text in _unweighted(result))
    ways = "to predict all the same, add `--learner rules` to this command"
    if lost := [f"`{name}`" for name, each in result.results.items() if each.collapsed]:
        yield (
            f"no hypothesis fits the class{'es' * (len(lost) > 1)} {listed(lost, 5)}, so a row is"
            f" in doubt unless another class is sure of it; {ways}"
        )
    elif result.collapsed:
        yield f"no hypothesis fits all the examples, so every verdict is doubt; {ways}"
    if result.interrupted:
        yield f"the search was stopped by {result.stopped_by}, so this is only the best so far"
    if rows := result.needing_unseen:
        yield (
            f"what was learned fits {numbered(rows)} only if their empty cells hold a value seen"
            " nowhere; `--learner rules` takes no empty cell as evidence"
        )


def _unweighted(result: Result) -> Iterator[str]:
    weighted = any(each.weighted for each in (result, *result.results.values()))
    if result.problem.weights is not None and not weighted:
        yield "weights bear only on `rules` and `best-fit`: here each row counts once"
