"""A collapse in words: the conflict, its cause, and what to try."""

from collections.abc import Iterator, Sequence

from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.documents.words import command, label_role
from induce.errors import width
from induce.learners.result import Result
from induce.model.answers import POSITIVE
from induce.model.hypotheses import length, quoted
from induce.model.instances import instance_text
from induce.model.languages import Dnf
from induce.model.outcomes import are_outcomes
from induce.model.problem import Problem
from induce.version_space.conflicts import Collapse
from induce.words import numbered, plural

_ROWS = 12  # of a conflict
_WIDTH = 80  # characters that the values of a table's row may fill
_CONDITIONS = 5  # of a hypothesis that is worth showing in passing


def diagnosis(problem: Problem, collapse: Collapse) -> Document:
    """Show a conflict, its cause, and the examples whose removal repairs it."""
    yield from (*conflict_table(problem, collapse), BLANK, *_cause(collapse))
    if not problem.multiclass:
        yield from repairs(collapse)


def conflict_table(problem: Problem, collapse: Collapse) -> Document:
    """Show a conflict, with the labels that its examples have in `problem`."""
    conflict, own = collapse.conflict, collapse.problem
    if collapse.contradictory:
        yield Heading("These examples contradict each other: same values, different labels")
    else:
        which = f"for {own.classes[POSITIVE]} " * problem.multiclass
        yield Heading(f"These examples conflict: no concept {which}fits them all")
    yield example_table(problem, conflict[:_ROWS])
    if len(conflict) > _ROWS:
        yield Lines([f"and {len(conflict) - _ROWS:,} more; --json lists all"], "faint")


def _cause(collapse: Collapse) -> Document:
    conflict, own = collapse.conflict, collapse.problem
    if collapse.contradictory:
        yield Paragraph("No language can help. A label is wrong, or an attribute is missing.")
    else:
        yield Paragraph(
            "They do not contradict each other: the language is too weak, or a label is wrong."
        )
        if collapse.forced is not None and length(collapse.forced) <= _CONDITIONS:
            others = numbered([row + 1 for row in conflict if not own.positive[row]])
            name = own.classes[POSITIVE]
            yield Paragraph(f"Even the tightest fit to those labelled {name} covers {others}:")
            yield Lines([str(collapse.forced)])


def repairs(collapse: Collapse) -> Document:
    """Say whether removing one example would let a concept fit."""
    problem, rows = collapse.problem, [row + 1 for row in collapse.repairs]
    exact = problem.language.single and not problem.tolerate  # other searches may give up
    if len(rows) == 1:
        only = ", and no other does" * exact
        yield Paragraph(f"Removing {numbered(rows)} alone repairs it{only}.")
    elif rows:
        yield Paragraph(f"Removing any one of {numbered(rows)} repairs it.")
    elif exact:
        yield Paragraph("There are other conflicts, so removing one example would not repair it.")


def advice(result: Result, rules: Result | None = None) -> Document:
    """List the commands that may get past a collapse, after which `rules` may have been shown."""
    problem, collapse = result.problem, result.collapse
    if not (collapse or rules):
        return
    tries = [*remedies(collapse, bool(rules))] if collapse and not problem.multiclass else []
    if are_outcomes(problem.classes) and problem.language.flat:
        tries.insert(0, (command(problem, "diagnose"), "name each cause of failure"))
    elif others := _other_labels(problem):
        why = f"if the column to learn is not {quoted(problem.origin.columns[-1])}, the last"
        tries.append(("\n".join(command(problem, "learn", label=x) for x in others), why))
    elif collapse and problem.multiclass and problem.origin.table is not None:
        unlisted = [name for name, each in result.results.items() if rules and not each.collapsed]
        name = unlisted[0] if unlisted else collapse.problem.classes[POSITIVE]
        verb = "fits" if unlisted else "would fit"
        tries.append((command(problem, "learn", positive=name), f"what {verb} {name} alone"))
    if rules and rules.length:
        line = command(problem, "classify", learner="rules") + " TABLE"
        tries.append((line, "predict the rows of another table by these rules"))
    elif not (rules or problem.language.nested):
        tries.append((command(problem, "learn", learner="rules"), "short rules, with their errors"))
    yield from (BLANK, Heading("Try next")) * bool(tries)
    lines: list[Text] = []
    for commands, why in tries:
        lines += [Span(f"# {why}", "faint"), *commands.split("\n")]
    yield Lines(lines)


def _other_labels(problem: Problem) -> list[str]:
    """Name columns of two values, if the label was chosen only because its column is the last."""
    origin = problem.origin
    if origin.table is None or "label" in origin.table or not problem.multiclass:
        return []
    last = origin.columns[-1]
    if last.casefold() in ("class", "label", "target") or last in problem.positions:
        return []
    columns = zip(problem.given, problem.examples.columns, strict=False)
    return [a.name for a, cells in columns if len(a.values) == 2 and not a.unknown(cells).any()][:2]


def remedies(collapse: Collapse, rules_shown: bool = False) -> Iterator[tuple[str, str]]:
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
        labels = plural(spare, "wrong label is", "wrong labels are")
        yield (
            command(problem, "learn", tolerate=spare),
            f"{labels} the fewest that would explain it",
        )
    if language.single and not rules_shown:
        yield (
            command(problem, "learn", learner="best-fit"),
            "the conjunction with the fewest errors",
        )


def example_table(problem: Problem, rows: list[int]) -> Table:
    """Lay out examples with their numbers, lines and labels, and as many columns as fit."""
    labels = [problem.labels[row] for row in rows]
    columns: list[Sequence[Text]] = [["example", *(str(row + 1) for row in rows)]]
    if problem.lines is not None and problem.lines[rows].any():
        columns.append(["line", *(Span(str(x or ""), "faint") for x in problem.lines[rows])])
    right = range(len(columns))
    columns.append(["label", *(Span(problem.classes[x], label_role(problem, x)) for x in labels)])
    header, *cells = zip(*columns, *_value_columns(problem, rows), strict=True)
    return Table(cells, map(str, header), right)


def _value_columns(problem: Problem, rows: list[int]) -> Iterator[list[str]]:
    """Yield each column's name and values."""
    if problem.language.nested:
        yield ["instance", *(instance_text(problem, problem.examples, row) for row in rows)]
        return
    room = _WIDTH
    for at, (a, column) in enumerate(zip(problem.given, problem.examples.columns, strict=False)):
        values = (a.decode(column.item(row)) for row in rows)
        texts = [a.name, *("?" if value is None else a.spell(value) for value in values)]
        room -= max(map(width, texts)) + 2
        if room < 0 < at < len(problem.given) - 1:
            yield [f"and {len(problem.given) - at:,} more", *["..."] * len(rows)]
            return
        yield texts
