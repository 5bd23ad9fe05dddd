"""A trace of candidate elimination in words."""

from collections.abc import Iterable, Iterator

from induce.documents.style import Style
from induce.learners.trace import TraceStep
from induce.model.answers import VERDICTS
from induce.model.instances import instance_text
from induce.model.problem import Problem

_ROLES = {"added": "positive", "removed": "negative", "rejected": "faint"}
_BY_TERMS = "Formulas move term by term; S and G show those that are extreme as concepts."


def trace_lines(
    problem: Problem, steps: Iterable[TraceStep], style: Style, limit: int, boundaries: str = "SG"
) -> Iterator[str]:
    """Tell each step: what came, went or was turned away, and then the boundaries."""
    for step in steps:
        if step.example:
            label = VERDICTS[problem.labels[step.example - 1]]
            instance = style(instance_text(problem, problem.examples, step.example - 1))
            yield f"{style(f'Example {step.example}', 'title')}, {style(label, label)}: {instance}"
        else:
            yield style("Start", "title")
            if problem.language.terms > 1:
                yield style(f"  {_BY_TERMS}", "faint")
        moves = [move for move in step.moves if move.boundary in boundaries]
        kept = [move for move in moves if len(moves) <= limit or move.action != "rejected"][:limit]
        for boundary, action, hypothesis, reason in kept:
            change = style(f"{boundary} {action:8}", _ROLES[action])
            yield f"  {change} {style(hypothesis)}  {style(f'({reason})', 'faint')}"
        if len(moves) > len(kept):
            yield style(f"  and {len(moves) - len(kept):,} more changes", "faint")
        for name, members in (("S", step.S), ("G", step.G))[: len(boundaries)]:
            texts = [style(member, "rule") for member in members[:limit]] or ["(empty)"]
            texts += [f"and {len(members) - limit:,} more"] * (len(members) > limit)
            for i, text in enumerate(texts):
                yield f"  {'  ' if i else f'{name}:'} {text}"
        yield ""
