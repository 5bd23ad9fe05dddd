"""A trace with a figure for each step."""

import math
from typing import NamedTuple

import numpy as np

from induce import limits
from induce.documents.style import Style
from induce.documents.trace import step_heading
from induce.errors import InduceError, LimitError
from induce.learners.result import Result
from induce.learners.single_hypothesis import MostSpecific
from induce.learners.trace import TraceStep, trace
from induce.learners.version_space import version_space
from induce.pictures.lattices import Diagram, diagram_of, specific_only
from induce.pictures.picture import Picture
from induce.pictures.planes import plane
from induce.pictures.regions import is_planar

_TOO_LARGE = "S and G grow too large to follow step by step"


class Slide(NamedTuple):
    step: TraceStep
    picture: Picture
    titled: Picture  # under the example that it takes in, and as large as every other step's


def slides(result: Result) -> tuple[list[Slide], str]:
    """Return the steps that the limits allow, and a sentence about any that they do not."""
    if not result.traced:
        raise InduceError("only a version space and Find-S have a trace, for one concept")
    problem, drawn = result.problem, list[Picture | Diagram]()
    steps, cut = _steps(result)
    for before, step in zip([steps[0], *steps], steps, strict=False):
        new = {*step.S} - {*before.S} | {*step.G} - {*before.G}
        seen = problem.take(np.arange(step.example))
        space = version_space(seen) if result.traced == "SG" else None
        if is_planar(problem):
            so_far = space or MostSpecific(seen, tuple(step.S))
            drawn.append(plane(so_far, problem, step.example - 1 if step.example else None))
        else:
            drawn.append(diagram_of(space, step, new) if space else specific_only(step, new))
    sizes = [each.size for each in drawn if isinstance(each, Diagram)]  # planes have one size
    size = max((w for w, _ in sizes), default=0), max((h for _, h in sizes), default=0)
    found = []
    for step, each in zip(steps, drawn, strict=True):
        own, even = (
            (each.picture(), each.picture(size)) if isinstance(each, Diagram) else [each] * 2
        )
        title = Style().text([step_heading(problem, step)])
        found.append(Slide(step, own, even.titled(title)))
    count = len(problem.labels)
    return (
        found,
        cut and f"The trace stops after example {steps[-1].example:,} of {count:,}: {cut}.",
    )


def _steps(result: Result) -> tuple[list[TraceStep], str]:
    """Follow the trace to its end, or else say why not."""
    problem, find_s = result.problem, result.traced == "S"
    count = int(problem.positive.sum()) if find_s else len(problem.labels)
    # A step may move each member of a boundary in about this many ways.
    ways = sum(2 if a.ordered else a.cardinality for a in problem.layout)
    # With several terms a member's successors multiply, and are compared with each other.
    terms, others = problem.language.terms, sum(not a.ordered for a in problem.layout)
    successors = math.comb(ways - others + terms - 1, terms) if terms > 1 and not find_s else 0
    steps: list[TraceStep] = []
    spent = 0
    for step in trace(problem, positives_only=find_s):
        steps.append(step)
        size = max(len(step.S), len(step.G))
        spent += size * len(step.moves)
        if len(steps) > count or not (step.S and step.G):
            break
        if len(steps) > limits.PICTURED_STEPS:
            return steps, f"at most {limits.PICTURED_STEPS} steps are drawn"
        if spent + size * size * ways + successors**2 // 2 > limits.PICTURED_COMPARISONS:
            if not step.example:
                raise LimitError(_TOO_LARGE)
            return steps, _TOO_LARGE
    return steps, ""
