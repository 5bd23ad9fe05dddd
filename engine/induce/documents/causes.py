"""A diagnosis in words."""

from induce.diagnosis.result import Cause, Diagnosis
from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.documents.words import percent
from induce.model.hypotheses import Conjunction, condition_text, quoted
from induce.words import numbered, plural

_RIVALS = 3  # lines of them under one cause
_COUNTS = ("no", "one", "two", "three", "four", "five", "six")


def describe(result: Diagnosis, limit: int) -> Document:
    """The causes are the answer, so `limit` leaves none out."""
    yield Heading(result.headline())
    if result.causes:
        yield BLANK
        yield from cause_table(result)
    yield BLANK
    if result.unexplained:
        yield Paragraph(f"Unexplained: {_examples(result)}", role="doubt")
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
        attributes = (a for a in result.problem.given if a.name in run.instance)
        pairs = (f"{quoted(a.name)} = {quoted(a.spell(run.instance[a.name]))}" for a in attributes)
        yield Lines([", ".join(pairs)], "rule")


def cause_table(result: Diagnosis) -> Document:
    rows: list[list[Text]] = []
    for number, cause in enumerate(result.causes, 1):
        when = [Span(str(cause.conjunction), "rule")]
        if cause.failures < cause.runs:
            when.append(Span(f"   intermittent: {percent(cause.failures / cause.runs)}", "doubt"))
        rows.append([Span(str(number), "faint"), f"{cause.failures:,}", f"{cause.runs:,}", when])
        rows += [["", "", "", Span(f"  {note}", "faint")] for note in _notes(cause)]
    yield Table(rows, ("", "fail", "of runs", "when"), right=(1, 2))


def ruled_out(result: Diagnosis) -> str:
    """Say what the strength rules out, and what it does not."""
    reached, wanted, untried, more, is_listed = result.coverage
    other = "other " * bool(result.causes)
    among = " among the listed runs" * is_listed
    first = ""
    if reached:
        what = "single value" if reached == 1 else f"combination of up to {_COUNTS[reached]} values"
        first = f"No {other}{what} fails every time{among}"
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
        example = f"has not been in a passing run: {untried[0]}"
        if len(untried) > 1:
            example = f"have not been in a passing run, such as {untried[0]}"
        rest = f"{count} {example}."
    return f"{first}. {rest}" if first else rest


def _notes(cause: Cause) -> list[str]:
    """Return a cause's kind of failure and its rivals. Those that only add to it share a line."""
    own = set(cause.conjunction.conditions)
    narrower = [r for r in cause.rivals if len(r) == len(own) + 1 and own <= set(r.conditions)]
    others = [f"or: {rival}" for rival in cause.rivals if rival not in narrower]
    if len(others) > _RIVALS:
        others[_RIVALS - 1 :] = ["or others"]
    notes = [f"fails with: {cause.kind}"] * bool(cause.kind) + others
    if narrower:
        added = [_added(rival, cause.conjunction) for rival in narrower]
        notes.append(
            f"may also need: {'; '.join(added[:_RIVALS])}{'; ...' * (len(added) > _RIVALS)}"
        )
    return notes


def _added(rival: Conjunction, cause: Conjunction) -> str:
    return next(condition_text(*c) for c in rival.conditions if c not in cause.conditions)


def _examples(result: Diagnosis) -> str:
    examples, lines = result.unexplained, result.problem.lines
    places = [] if lines is None else lines[[number - 1 for number in examples[:11]]].tolist()
    if len(examples) > 10 or not places or not all(places):
        return numbered(examples)
    return f"{numbered(examples)} ({numbered(places, 'line')})"


def _with_number(purpose: str, result: Diagnosis) -> str:
    numbers = {f"to settle {c.conjunction}": n for n, c in enumerate(result.causes, 1)}
    return f"to settle cause {numbers[purpose]}" if purpose in numbers else purpose
