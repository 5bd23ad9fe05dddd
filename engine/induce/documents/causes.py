"""A diagnosis in words."""

from collections.abc import Mapping
from typing import Any

from induce.diagnosis.result import Cause, Diagnosis
from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.documents.words import percent
from induce.model.hypotheses import Conjunction, quoted
from induce.model.instances import instance_json
from induce.model.problem import Problem
from induce.read.ci.model import UNSET
from induce.words import numbered, plural

_WIDTH = 90
_SHOWN = 5  # unexplained runs, whose settings are shown if they have no lines to look up
_COUNTS = ("no", "one", "two", "three", "four", "five", "six")


def describe(result: Diagnosis, limit: int) -> Document:
    """The causes are the answer, so `limit` leaves none out."""
    yield Heading(result.headline())
    told = any(cause.conjunction for cause in result.causes)  # and not just `anything`
    if told:
        yield BLANK
        yield from cause_table(result)
    yield BLANK
    if result.unexplained:
        yield Paragraph(f"Unexplained: {_examples(result)}", role="doubt")
        if result.problem.lines is None and len(result.unexplained) <= _SHOWN:
            problem = result.problem
            runs = (instance_json(problem, problem.examples, n - 1) for n in result.unexplained)
            yield Lines([_run_text(problem, run) for run in runs], "rule")
    if told and not all(cause.settled for cause in result.causes):
        yield Paragraph(_unsettled(result))
    if result.invalid:
        yield Paragraph("Taken to be invalid, since every such run was skipped:")
        yield Lines(map(str, result.invalid), "rule")
    if sentence := ruled_out(result):
        yield Paragraph(sentence)
    purpose = ""
    for run in result.questions:
        if run.purpose != purpose:
            purpose = run.purpose
            yield from (BLANK, Heading(f"Run next, {_with_number(purpose, result)}"))
        yield Lines([_run_text(result.problem, run.instance)], "rule")


def _run_text(problem: Problem, instance: Mapping[str, Any]) -> str:
    attributes = (a for a in problem.given if instance.get(a.name) not in (None, UNSET))
    return ", ".join(f"{quoted(a.name)} = {quoted(a.spell(instance[a.name]))}" for a in attributes)


def cause_table(result: Diagnosis) -> Document:
    rows: list[list[Text]] = []
    for number, cause in enumerate(result.causes, 1):
        notes = [f"or: {rival}" for rival in _alternatives(cause)]
        if cause.failures < cause.runs:
            notes.insert(0, f"intermittent: {percent(cause.failures / cause.runs)}")
        when = [Span(str(cause.conjunction), "rule"), *(Span(f"   {n}", "doubt") for n in notes)]
        rows.append([Span(str(number), "faint"), f"{cause.failures:,}", f"{cause.runs:,}", when])
        if cause.message:
            text = cause.message if len(cause.message) <= _WIDTH else f"{cause.message[:_WIDTH]}..."
            rows.append(["", "", "", Span(f"  fails with: {text}", "faint")])
    yield Table(rows, ("", "fail", "of runs", "when"), right=(1, 2))


def ruled_out(result: Diagnosis) -> str:
    """Say what the strength rules out, and what it does not."""
    reached, wanted, untried, more, is_listed, whole, flaky = result.coverage
    if not len(result.problem.labels):
        return ""
    if result.causes and not any(cause.conjunction for cause in result.causes):
        runs = "Every run" if result.problem.positive.all() else "Nearly every run"
        return f"{runs} failed, so nothing tells the settings apart."
    other = "other " * bool(result.causes)
    among = " among the listed runs" * is_listed
    if whole and reached:
        rest = " or meets a cause" * bool(result.causes)
        return f"Every {'listed' if is_listed else 'possible'} configuration has passed{rest}."
    first = ""
    if reached:
        what = "single value" if reached == 1 else f"combination of up to {_COUNTS[reached]} values"
        first = f"No {other}{what} fails every time{among}"
    if reached == wanted and first and flaky:
        chance = "some runs are flaky, so a pass by chance may hide a cause of any length"
        return f"{first}; {chance}."
    if reached == wanted:
        return first and f"{first}; a longer or an intermittent cause is not ruled out."
    nouns = {0: ("value", "values"), 1: ("pair", "pairs")}.get(reached) or tuple(
        f"{noun} of {_COUNTS[reached + 1]}" for noun in ("combination", "combinations")
    )
    if not untried:
        rest = f"There are too many {nouns[1]} to check."
    elif not untried[0]:
        rest = "No run has passed."
    else:
        count = f"{'Over ' * more}{plural(len(untried), *nouns)}"
        rivals = {rival for cause in result.causes for rival in cause.rivals}
        shown = next((each for each in untried if each not in rivals), untried[0])
        example = f"has not been in a passing run: {shown}"
        if len(untried) > 1:
            example = f"have not been in a passing run, such as {shown}"
        rest = f"{count} {example}."
    return f"{first}. {rest}" if first else rest


def _alternatives(cause: Cause) -> list[Conjunction]:
    """Return a rival or two that blame other settings, and no more of them."""
    own = cause.conjunction
    rivals = [r for r in cause.rivals if len(r) <= len(own) and not {*r} <= {*own}]
    return rivals[: 2 if len(f"{own}{rivals[:2]}") <= _WIDTH else 1]


def _unsettled(result: Diagnosis) -> str:
    numbers = [n for n, cause in enumerate(result.causes, 1) if not cause.settled]
    which = f"{numbered(numbers, 'Cause')} {'is' if len(numbers) == 1 else 'are'} not"
    if len(numbers) == len(result.causes):
        which = "The cause is not" if len(numbers) == 1 else "No cause is"
    return f"{which} settled: a narrower, wider or other one fits the runs as well."


def _examples(result: Diagnosis) -> str:
    examples, lines = result.unexplained, result.problem.lines
    if len(examples) > 10:
        share = percent(result.background)
        return f"{len(examples):,} failures, {share} of the runs that meet no cause"
    places = [] if lines is None else lines[[number - 1 for number in examples]].tolist()
    if not places or not all(places):
        return numbered(examples)
    return f"{numbered(examples)} ({numbered(places, 'line')})"


def _with_number(purpose: str, result: Diagnosis) -> str:
    numbers = {f"to settle {c.conjunction}": n for n, c in enumerate(result.causes, 1)}
    return f"to settle cause {numbers[purpose]}" if purpose in numbers else purpose
