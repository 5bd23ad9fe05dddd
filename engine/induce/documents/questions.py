"""Questions in words, and the reason when there are none."""

from collections.abc import Iterator

from induce.documents.report import SHOWN, learned
from induce.documents.space import size_text
from induce.documents.style import Style
from induce.documents.words import vote_text
from induce.learners.questions import Question, Questions, spaces_of, trial
from induce.learners.result import Result
from induce.learners.version_space import VersionSpace, assumption
from induce.model.instances import instance_text
from induce.model.problem import Problem


def question_text(problem: Problem, question: Question) -> str:
    return instance_text(problem, question.row, 0, named=True)


def split_text(question: Question) -> str:
    """Say how the members split on a question."""
    vote = vote_text(question.answer)
    return f"{vote} say {question.label or 'positive'}" if vote else "the members disagree"


def proposal_lines(result: Result, proposal: Questions, style: Style) -> Iterator[str]:
    if isinstance(result, VersionSpace):
        yield f"{style(size_text(result), 'title')}, {assumption(result.problem)}."
        yield ""
    yield style("Try next", "title")
    for question in proposal.questions:
        yield f"  {style(question_text(result.problem, question), 'rule')}"
        yield style(f"    {split_text(question)}", "faint")


def settled_lines(result: Result, style: Style, among: str = "") -> Iterator[str]:
    """Report on a result that leaves nothing to ask, `among` some instances or at all."""
    yield from learned(result, style, SHOWN)
    spaces = spaces_of(result).values()
    if any(space.status == "open" for space in spaces):
        yield ""
        yield f"Nothing is in doubt {among}." if among else _unaskable(result.problem)
    if isinstance(result, VersionSpace) and not result.collapse and not among:
        if result.status == "converged":
            yield from ("", "Only one concept remains, so nothing is in doubt.")
        if test := trial(result):
            yield f"To test the assumption, try this; it should be {test.answer.verdict}:"
            yield f"  {style(question_text(result.problem, test), 'rule')}"


def _unaskable(problem: Problem) -> str:
    causes = []
    if any(a.open or (a.numeric and a.low is None) for a in problem.given):
        causes.append("on values that no example has shown yet")
    if problem.background:
        causes.append("on instances that the background rules out, or in their wording")
    return f"Nothing is left to ask: the members differ only {', or '.join(causes) or 'in theory'}."
