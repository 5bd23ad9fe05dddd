"""Questions in words, and the reason when there are none."""

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span
from induce.documents.report import learned
from induce.documents.words import vote_text
from induce.learners.questions import Question, Questions, trial
from induce.learners.result import Result, verdict_name
from induce.model.answers import POSITIVE
from induce.model.instances import instance_text
from induce.model.problem import Problem


def question_text(problem: Problem, question: Question) -> str:
    return instance_text(problem, question.row, 0, named=True)


def split_text(problem: Problem, question: Question, positive: str = "") -> str:
    """Say how the members split on a question. `positive` may give another word for that class."""
    vote = vote_text(question.answer)
    return (
        f"{vote} say {question.label or positive or problem.classes[POSITIVE]}"
        if vote
        else "the members disagree"
    )


def describe_questions(result: Result, questions: Questions) -> Document:
    if not result.results:
        yield from (next(learned(result)), BLANK)  # how many concepts fit
    yield Heading("Try next")
    for question in questions.questions:
        text = Span(question_text(result.problem, question), "rule")
        yield Lines([text, Span(f"  {split_text(result.problem, question)}", "faint")])


def settled(result: Result, among: str = "") -> Document:
    """Say why a result leaves nothing to ask, `among` some instances or at all."""
    if any(each.status == "open" for each in result.results.values() or [result]):
        yield BLANK
        yield Paragraph(f"Nothing is in doubt {among}." if among else _unaskable(result.problem))
    if result.status == "converged" and not among:
        yield from (BLANK, Paragraph("Only one concept remains, so nothing is in doubt."))
    if not among and (test := trial(result)):
        expected = verdict_name(result.problem, test.answer.verdict)
        yield Paragraph(f"To test the assumption, try this; it should be {expected}:")
        yield Lines([question_text(result.problem, test)], "rule")


def _unaskable(problem: Problem) -> str:
    causes = []
    if not all(a.bounded for a in problem.given):
        causes.append("on values that no example has shown yet")
    if any(a.dense and a.bounded for a in problem.given):
        causes.append("within about a thousandth of a declared range")
    if problem.forbidden:
        causes.append("on combinations that cannot be run")
    if problem.background:
        causes.append("on instances that the background rules out, or in their wording")
    return f"Nothing is left to ask: the members differ only {', or '.join(causes) or 'in theory'}."
