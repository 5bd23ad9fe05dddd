"""A model file as a problem. Its runs are kept in a table of their own."""

import os
import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from induce import files
from induce.errors import InduceError
from induce.model.attributes import Attribute
from induce.model.kinds import Nominal, Ordered
from induce.model.outcomes import as_runs
from induce.model.problem import Origin, Problem
from induce.model.rows import Rows
from induce.read.ci.job_names import with_settings
from induce.read.ci.model import Model
from induce.read.table import load_table
from induce.read.tables.cells import Table, Words
from induce.read.tables.columns import ColumnReader
from induce.read.tables.formats import read_table
from induce.read.tables.header import Hints
from induce.words import plural

_WORKFLOWS = (".yml", ".yaml")
# `OS: linux, mac`, but not a row that starts with a time or an address.
_PARAMETER = re.compile(r"[^\W\d][^:,;\t]*\t*:(\s|(?<!\d:)[^/\\])")


def load_model(
    path: str, runs: str | None = None, workflow_job: str | None = None, **table_options: Any
) -> Problem:
    """Read a GitHub Actions matrix or a PICT model, with the table of its `runs` so far."""
    from induce.read.dsl import paths

    text = paths.decoded(path, paths.read_bytes(path), table_options.get("encoding"))
    if path.lower().endswith(_WORKFLOWS):
        from induce.read.ci.actions import read_matrix

        model = read_matrix(path, text, workflow_job)
    else:
        from induce.read.ci.pict import read_pict

        model = read_pict(path, text)
    total = (all(c[name] >= {*model.settings[name]} for name in c) for c in model.forbidden)
    if not model.settings or any(total):
        raise InduceError(f"`{path}` leaves nothing to run")
    settings = tuple(_attribute(name, values) for name, values in model.settings.items())
    own = _own_table(path, workflow_job)
    if runs is None:
        files.check_not_linked(runs := own)
        table_options = {"header": True, "positive": "fail"}
    problem = _with_runs(model, settings, os.fspath(runs), own, table_options)
    notices = (*model.notices, *problem.origin.notices)
    summary = f"{plural(len(settings), 'setting')}; {plural(len(problem.labels), 'run')} in {runs}"
    others = tuple(attribute.name for attribute in problem.given[len(settings) :])
    return replace(
        problem,
        name=os.path.splitext(os.path.basename(path))[0],
        forbidden=tuple({name: (*sorted(c[name]),) for name in c} for c in model.forbidden),
        origin=replace(problem.origin, path=path, summary=summary, records=others, notices=notices),
    )


def load_results(path: str, **table_options: Any) -> Problem:
    """Read a table. The runs that a JSON or JUnit report cannot take are kept beside it."""
    return load_table(path, added=_own_table(path), **table_options)


def _own_table(path: str, job: str | None = None) -> str:
    name = re.sub(r"\W", "-", job or "runs")
    return str(files.runs_folder(path) / f"{name}.csv")


def is_model(path: str) -> bool:
    """Tell a model by its suffix or, if it is `.txt`, by its first two lines."""
    if not (path.lower().endswith(".txt") and os.path.isfile(path) and os.access(path, os.R_OK)):
        return path.lower().endswith((*_WORKFLOWS, ".pict"))
    with open(path, "rb") as stream:
        start = stream.read(2**16).replace(b"\0", b"").decode("utf-8", "ignore").lstrip("\ufeff")
    lines = [line for line in map(str.strip, start.splitlines()) if line and line[0] != "#"]
    return len(lines) > 1 and all(map(_PARAMETER.match, lines[:2]))


def _attribute(name: str, values: list[str]) -> Attribute:
    """Return a setting with just these values, in order if they are numbers or versions."""
    read, cells = ColumnReader(Table(None, [name], [Words.of(values)]), 0, []).inferred()
    if read.ordered and len(set(cells[cells == cells].tolist())) == len(values) > 2:
        return Ordered(name, tuple(values[at] for at in np.argsort(cells)))
    return Nominal(name, tuple(values))


def _read_runs(model: Model, path: str, encoding: str | None, hints: Hints) -> Table:
    if os.path.isdir(path):
        from induce.read.ci.job_reports import read_reports

        return read_reports(model, path, encoding)
    return with_settings(model, read_table(path, encoding, hints))


def _with_runs(
    model: Model, settings: tuple[Attribute, ...], runs: str, own: str, options: dict[str, Any]
) -> Problem:
    none = Rows.of(settings, [])
    empty = Problem("", settings, none, np.zeros(0, np.int8), ("pass", "fail"), queries=none)
    if not os.path.exists(runs):
        return replace(empty, origin=Origin(examples_path=runs, table=options))
    read = partial(_read_runs, model)
    problem = as_runs(load_table(runs, declared=settings, read=read, added=own, **options))
    return problem if len(problem.labels) else replace(empty, origin=problem.origin)
