"""A trace of candidate elimination in words."""

from collections.abc import Iterable, Iterator

from induce.documents.blocks import BLANK, Document, Heading, Lines, Span, Text
from induce.learners.result import comparisons
from induce.learners.trace import TraceStep
from induce.model.answers import VERDICTS
from induce.model.hypotheses import NOTHING, Conjunction, Hypothesis, Not
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.words import plural

_ROLES = {"added": "positive", "removed": "negative", "rejected": "faint"}
_BY_TERMS = "Formulas move term by term; S and G show those that are extreme as concepts."


def trace_steps(
    problem: Problem, steps: Iterable[TraceStep], limit: int, boundaries: str = "SG"
) -> Document:
    """Tell each step: what came, went or was turned away, and then the boundaries."""
    for step in steps:
        yield step_heading(problem, step)
        yield Lines(_changes(problem, step, limit, boundaries))
        yield BLANK


def step_heading(problem: Problem, step: TraceStep) -> Heading:
    if not step.example:
        return Heading("Start")
    label = problem.labels[step.example - 1]
    name = Span(problem.classes[label], VERDICTS[label])
    instance = instance_text(problem, problem.examples, step.example - 1)
    title = Span(f"Example {step.example}", "title")
    return Heading(title, ", ", name, f": {instance}", role="")


def _changes(problem: Problem, step: TraceStep, limit: int, boundaries: str) -> Iterator[Text]:
    if not step.example and problem.language.terms > 1:
        yield Span(_BY_TERMS, "faint")
    moves = [move for move in step.moves if move.boundary in boundaries]
    if step.example and not moves:
        yield Span(f"No change: {_why_unchanged(problem, step, boundaries)}.", "faint")
    moves = [move for move in moves if not _needs_unseen(move.hypothesis)]
    kept = [move for move in moves if len(moves) <= limit or move.action != "rejected"][:limit]
    for boundary, action, hypothesis, reason in kept:
        change = Span(f"{boundary} {action:8}", _ROLES[action])
        moved = "the empty concept" if hypothesis == NOTHING else hypothesis
        yield change, f" {moved}  ", Span(f"({reason})", "faint")
    if len(moves) > len(kept):
        yield Span(f"and {len(moves) - len(kept):,} more changes", "faint")
    for name, members in (("S", step.S), ("G", step.G))[: len(boundaries)]:
        seen = [member for member in members if not _needs_unseen(member)]
        texts = [Span(str(member), "rule") for member in seen[:limit]]
        texts += [Span(f"and {len(seen) - limit:,} more")] * (len(seen) > limit)
        if unseen := len(members) - len(seen):
            count = plural(unseen, "member that needs", "members that need")
            texts.append(Span(f"{'and ' * bool(texts)}{count} a value not seen yet", "faint"))
        for i, text in enumerate(texts or [Span("(empty)")]):
            yield "   " if i else f"{name}: ", text


def _why_unchanged(problem: Problem, step: TraceStep, boundaries: str) -> str:
    row = problem.examples.take([step.example - 1])
    missing = any(a.unknown(cell)[0] for a, cell in zip(problem.layout, row.columns, strict=True))
    if problem.tolerate or missing:
        return f"every member of {' and '.join(boundaries)} still fits the examples so far"
    if problem.positive[step.example - 1]:
        return f"every member of {' and '.join(boundaries)} covers it already"
    return "no member of S or G covers it"


def _needs_unseen(hypothesis: Hypothesis) -> bool:
    """Tell whether a conjunction rules out every value of an attribute that has been seen."""
    return isinstance(hypothesis, Conjunction) and any(
        isinstance(constraint, Not) and a.open and comparisons(constraint) == len(a.values)
        for a, constraint in hypothesis.conditions
    )
