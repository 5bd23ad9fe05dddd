"""A trace of candidate elimination in words."""

from collections.abc import Iterable, Iterator

from induce.documents.blocks import BLANK, Document, Heading, Lines, Span, Text
from induce.learners.trace import TraceStep
from induce.model.answers import VERDICTS
from induce.model.instances import instance_text
from induce.model.problem import Problem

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
    label = VERDICTS[problem.labels[step.example - 1]]
    instance = instance_text(problem, problem.examples, step.example - 1)
    title = Span(f"Example {step.example}", "title")
    return Heading(title, ", ", Span(label, label), f": {instance}", role="")


def _changes(problem: Problem, step: TraceStep, limit: int, boundaries: str) -> Iterator[Text]:
    if not step.example and problem.language.terms > 1:
        yield Span(_BY_TERMS, "faint")
    moves = [move for move in step.moves if move.boundary in boundaries]
    kept = [move for move in moves if len(moves) <= limit or move.action != "rejected"][:limit]
    for boundary, action, hypothesis, reason in kept:
        change = Span(f"{boundary} {action:8}", _ROLES[action])
        yield change, f" {hypothesis}  ", Span(f"({reason})", "faint")
    if len(moves) > len(kept):
        yield Span(f"and {len(moves) - len(kept):,} more changes", "faint")
    for name, members in (("S", step.S), ("G", step.G))[: len(boundaries)]:
        texts = [Span(str(member), "rule") for member in members[:limit]] or [Span("(empty)")]
        texts += [Span(f"and {len(members) - limit:,} more")] * (len(members) > limit)
        yield from (("   " if i else f"{name}: ", text) for i, text in enumerate(texts))
