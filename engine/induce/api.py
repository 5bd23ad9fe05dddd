"""Reading problems, for Python and for the command line."""

import os
from dataclasses import replace
from typing import Any

from induce.errors import InduceError
from induce.model.problem import Problem, Snippet
from induce.read.bias import with_bias


def load(
    path: str | os.PathLike[str],
    *,
    language: str | None = None,
    tolerate: int | None = None,
    **table_options: Any,
) -> Problem:
    """Read a `.concept` file, a table, a folder of Popper's or a `.b` or `.pl` file of Aleph's.

    `language` and `tolerate` replace what a file says. The table options are `label`,
    `positive`, `negative`, `weight`, `ignore`, `nominal`, `numeric`, `header`, `separator`,
    `dates` and `encoding`. A GitHub Actions workflow or a PICT model also takes `runs`, the table
    of its runs, and a workflow `workflow_job`.
    """
    path = os.fspath(path)
    problem: Problem
    if table_options.keys() & {"runs", "workflow_job"}:
        from induce.read.ci.loading import is_model

        if not is_model(path):
            raise InduceError(f"`{path}` is no workflow or PICT model, so it holds its own runs")
    names = set(os.listdir(path)) if os.path.isdir(path) and os.access(path, os.R_OK) else set()
    alephs = [name for name in names if name.endswith(".b") and f"{name[:-1]}f" in names]
    if len(alephs) == 1 and "bias.pl" not in names:
        path = os.path.join(path, alephs[0])
    if os.path.isdir(path) and names & {"bias.pl", "exs.pl"}:
        from induce.read.popper import load_popper

        problem = load_popper(path, _check_background, **table_options)
    elif path.endswith((".b", ".pl")):
        from induce.read.aleph import load_aleph

        problem = load_aleph(path, _check_background, **table_options)
    elif path.lower().endswith(".concept"):
        from induce.read.concept import load_concept

        problem = load_concept(path, **table_options)
    else:
        from induce.read.ci.loading import is_model, load_model, load_results

        model = "separator" not in table_options and is_model(path)
        problem = (load_model if model else load_results)(path, **table_options)
    return _finished(problem, language, tolerate)


def parse(text: str, *, language: str | None = None, tolerate: int | None = None) -> Problem:
    """Read a problem from the text of a `.concept` file."""
    from induce.read.concept import parse_concept

    return _finished(parse_concept(text), language, tolerate)


def from_data(
    instances: Any,
    labels: Any,
    *,
    language: str | None = None,
    tolerate: int | None = None,
    **options: Any,
) -> Problem:
    """Build a problem from a data frame, an array or a list of mappings, and their labels."""
    from induce.read.frames import frame_problem

    return _finished(frame_problem(instances, labels, **options), language, tolerate)


def _check_background(background: list[Snippet], called: list[tuple[str, int]]) -> None:
    from induce.logic.background import Background

    Background(background).check(called)


def _finished(problem: Problem, language: str | None, tolerate: int | None) -> Problem:
    problem = with_bias(problem, language, tolerate)
    bias = {"language": language, "tolerate": tolerate}
    problem = replace(problem, origin=replace(problem.origin, bias=bias))
    if problem.background or problem.condition_places:
        from induce.logic.conditions import prepare

        problem = prepare(problem)
    return problem
