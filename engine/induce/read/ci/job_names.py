"""The results of a GitHub Actions run. They give a job's settings only in its name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from induce.errors import InduceError, one_of
from induce.model.outcomes import outcome
from induce.read.ci.model import Model, NamedJob, check_combinations, shared_settings
from induce.read.ci.parameters import numbered
from induce.read.tables.cells import Table, Words
from induce.words import plural

_LONGEST = 100  # characters of a name, past which GitHub cuts it
_VALUES = re.compile(r"([^(]+) \((.+)\)( / [^()]*)?", re.DOTALL)  # test (linux, pg)
_EXPRESSION = re.compile(r"\$\{\{.*?\}\}", re.DOTALL)
_ZEROS = re.compile(r"(?<![\w.])(\d+)(?:(\.\d*[1-9])0+|\.0+)(?![\w.])")  # that end a number


def are_jobs(rows: Sequence[Mapping[str, Any]]) -> bool:
    """Say whether objects are jobs as `gh run view --json jobs` and GitHub's API list them."""
    return all(
        isinstance(row.get("name"), str)
        and isinstance(row.get("steps"), list)
        and "conclusion" in row
        for row in rows
    )


def job_rows(jobs: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Return each job's name, the values in it, the step that failed and the conclusion."""
    cases = [
        (found[1] + (found[3] or ""), found[2].split(", "))
        if (found := _VALUES.fullmatch(job["name"]))
        else (job["name"], [])
        for job in jobs
    ]
    return [
        {"name": job["name"], "job": name, **values}
        | {"message": _failed_step(job), "conclusion": job["conclusion"] or "pending"}
        for job, (name, _), values in zip(jobs, cases, numbered(cases), strict=True)
    ]


def _failed_step(job: Mapping[str, Any]) -> str:
    steps = (step for step in job["steps"] if isinstance(step, dict))
    failed = (step for step in steps if outcome(str(step.get("conclusion"))) == "fail")
    return next((f"step {step.get('name')}" for step in failed), "")


def with_settings(model: Model, table: Table) -> Table:
    """Give a table of named jobs the settings of a matrix, and leave out the other jobs."""
    position = table.find("name")
    if position is None or all(table.find(name) is not None for name in model.settings):
        return table
    if not len(table) or not (jobs := model.named_jobs()):
        return table
    names = table.columns[position].words().tidied()
    check_combinations(len(names.texts) * len(jobs) // 10, "the jobs and their names make")
    exact = [(_patterns(job.names), job) for job in jobs]
    as_numbers = [(_patterns(map(_shortened, job.names)), job) for job in jobs]
    found = [_settings(name, exact) for name in names.texts]
    # `test (linux) / build` is a job of a called workflow. If it is the only one, it is the result.
    callers = Counter(name.rpartition(" / ")[0] for name in names.texts)
    for at, name in enumerate(names.texts):
        if found[at] is None and callers[caller := name.rpartition(" / ")[0]] == 1:
            found[at] = _settings(caller, exact) if caller else None
    misread = {
        name: settings
        for name, known in zip(names.texts, found, strict=True)
        if known is None and (settings := _settings(_shortened(name), as_numbers)) is not None
    }
    found = [misread.get(name, known) for name, known in zip(names.texts, found, strict=True)]
    others = [name for name, known in zip(names.texts, found, strict=True) if known is None]
    if len(others) == len(found):
        raise InduceError(
            f"no job in {table.title} has a name that the matrix gives, as `{jobs[0].names[0]}`",
            note=f"a job there is {one_of(others)}",
        )
    notices = [f"left out, since the matrix has no such job: {_some(others)}"] if others else []
    if misread:
        notices.append(
            f"GitHub read a version as a number, and dropped its last 0, in {_some([*misread])};"
            " put it in quotes in the workflow"
        )
    columns = {
        name: Words.of(names.spread([(s or {}).get(name, "") for s in found], object).tolist())
        for name in model.settings
    }
    # What is left of the table is what happened in a job, and no longer what its name says.
    kept = [i for i in range(len(table.names)) if i != position and i not in table.declared]
    joined = Table(
        table.path,
        [*columns, *(table.names[i] + "_" * (table.names[i] in columns) for i in kept)],
        [*columns.values(), *(table.columns[i] for i in kept)],
        table.lines,
        notices=(*table.notices, *notices),
        closed=True,
        roles={len(columns) + at: table.roles[i] for at, i in enumerate(kept) if i in table.roles},
    )
    return joined.take(names.spread([known is not None for known in found], np.bool_))


def _settings(name: str, jobs: Sequence[tuple[list[str], NamedJob]]) -> dict[str, str] | None:
    """Return the values that all the jobs of this name have, or None if there is no such job."""
    same = [job for patterns, job in jobs if any(_fits(name, p) for p in patterns)]
    return shared_settings(same) if same else None


def _patterns(names: Iterable[str]) -> list[str]:
    """Return names with a NUL in the place of each expression, which may stand for any text."""
    return [_EXPRESSION.sub("\0", name) for name in names]


def _fits(name: str, pattern: str) -> bool:
    if "\0" in pattern:
        return fnmatchcase(name, re.sub(r"[*?\[]", r"[\g<0>]", pattern).replace("\0", "*"))
    return name == (pattern if len(pattern) <= _LONGEST else f"{pattern[: _LONGEST - 3]}...")


def _shortened(name: str) -> str:
    return _ZEROS.sub(r"\1\2", name)


def _some(names: Sequence[str]) -> str:
    return f"`{names[0]}`" + (f" and {plural(len(names) - 1, 'other')}" if names[1:] else "")
