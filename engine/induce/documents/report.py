"""The whole report: the problem, what was learned, and the answers to the queries."""

from importlib import import_module

from induce.documents.blocks import BLANK, Document, Heading, Paragraph, Span, Table
from induce.documents.words import vote_text
from induce.learners.result import SHOWN, Result
from induce.model.answers import Answer
from induce.model.problem import Problem
from induce.words import listed, plural


def report(result: Result, limit: int = SHOWN) -> Document:
    """Yield what follows the heading."""
    yield from learned(result, limit)
    yield from queries(result)


def learned(result: Result, limit: int = SHOWN) -> Document:
    """Describe what was learned, with at most `limit` members in a list."""
    yield from import_module(f"induce.documents.{result.view}").describe(result, limit)


def queries(result: Result) -> Document:
    if rows := [(text, *answer_cells(answer)) for text, _, answer in result.queries()]:
        yield from (BLANK, Heading("Queries" if result.entailed else "Predictions"), Table(rows))


def heading(problem: Problem) -> Document:
    """Say how the problem was read."""
    yield from map(Paragraph, problem.origin.summary.splitlines())
    if problem.origin.table is None:
        yield Paragraph(Span(problem.name, "title"), ": ", example_counts(problem))
    yield BLANK


def example_counts(problem: Problem) -> str:
    count, positives = len(problem.labels), int(problem.positive.sum())
    split = f"{positives:,} positive, {count - positives:,} negative"
    if problem.multiclass:
        split = plural(len(problem.classes), "class", "classes")
    return f"{plural(count, 'example')} ({split})"


def answer_cells(answer: Answer) -> tuple[Span, Span]:
    """Return an answer, and a note on its vote."""
    vote = vote_text(answer)
    if answer.verdict is not None:
        sure = answer.verdict != "doubt" and answer.vote in (0, 1)
        return Span(answer.verdict, answer.verdict), Span(f"vote {vote}" * bool(vote and not sure))
    notes = [f"confidence {vote}"] if vote else []
    if answer.claims is not None and len(answer.claims) != 1:
        notes.append(f"claimed by {' and '.join(answer.claims) or 'no class'}")
    name = (
        Span("doubt", "doubt") if answer.prediction is None else Span(answer.prediction, "positive")
    )
    return name, Span(", ".join(notes))


def collapse_notice(result: Result) -> str:
    """Say that nothing fits, and what that does to the answers. It is empty if something does."""
    advice = "`induce learn` shows why, and `--learner rules` predicts all the same"
    if lost := [f"`{name}`" for name, each in result.results.items() if each.collapsed]:
        return (
            f"no hypothesis fits the class{'es' * (len(lost) > 1)} {listed(lost, 5)}, so a row is"
            f" in doubt unless another class is sure of it; {advice}"
        )
    nothing = f"no hypothesis fits all the examples, so every verdict is doubt; {advice}"
    return nothing * result.collapsed
