"""A trace of candidate elimination in words."""

from collections.abc import Iterable, Iterator

from induce.learners.trace import TraceStep
from induce.model.answers import VERDICTS
from induce.model.instances import instance_text
from induce.model.problem import Problem
from induce.show.style import Style

_SIGNS = {"added": ("+", "positive"), "removed": ("-", "negative"), "rejected": ("x", "faint")}


def trace_lines(
    problem: Problem, steps: Iterable[TraceStep], style: Style, limit: int, boundaries: str = "SG"
) -> Iterator[str]:
    """Tell each step: what came (+), went (-) or was turned away (x), then the boundaries."""
    for step in steps:
        if step.example:
            label = VERDICTS[problem.labels[step.example - 1]]
            instance = instance_text(problem, problem.examples, step.example - 1)
            yield f"{style(f'Example {step.example}', 'title')}, {style(label, label)}: {style(instance)}"
        else:
            yield style("Start", "title")
        moves = [move for move in step.moves if move.boundary in boundaries]
        shown = (
            sorted(moves, key=lambda move: move.action == "rejected")
            if len(moves) > limit
            else moves
        )
        yield from style.table(
            [
                [
                    (f"{m.boundary} {_SIGNS[m.action][0]} {m.hypothesis}", _SIGNS[m.action][1]),
                    (m.reason, "faint"),
                ]
                for m in shown[:limit]
            ]
        )
        if len(moves) > limit:
            yield style(f"  and {len(moves) - limit:,} more changes", "faint")
        for name, members in (("S", step.S), ("G", step.G))[: len(boundaries)]:
            texts = [style(member, "rule") for member in members[:limit]] or ["(empty)"]
            texts += [f"and {len(members) - limit:,} more"] * (len(members) > limit)
            yield from (
                f"  {f'{name} =' if i == 0 else '   '} {text}" for i, text in enumerate(texts)
            )
        yield ""
