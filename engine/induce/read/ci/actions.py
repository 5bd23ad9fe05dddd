"""The `matrix` of a GitHub Actions workflow: read as a model, and written for the next runs."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from typing import Any

import yaml

from induce.errors import InduceError, LimitError, Place, did_you_mean, one_of
from induce.read.ci.model import UNSET, Assignment, Model, NamedJob, check_combinations

_LONGEST = 10_000  # characters of one value, which aliases could blow up to any size
_REFERENCE = re.compile(r"\$\{\{\s*matrix\.([\w.-]+)\s*\}\}")


def read_matrix(path: str, text: str, job: str | None) -> Model:
    """Read the matrix of a workflow's `job`, or its only one, or a file that is just a matrix."""
    try:
        # This loader builds only text, lists and mappings: `3.10` and `no` stay as they are.
        return _model(path, *_matrix_in(path, yaml.load(text, yaml.BaseLoader), job))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = mark and Place(path, mark.line + 1, mark.column + 1)
        note = getattr(error, "problem", None) or ""
        raise InduceError(f"`{path}` is not valid YAML", place, note) from None
    except RecursionError:
        raise LimitError(f"`{path}` is nested too deeply") from None


def matrix_json(runs: Iterable[Mapping[str, str]]) -> dict[str, Any]:
    """Return the matrix, for `fromJSON`, whose jobs are these runs."""
    return {"include": [*map(_nested, runs)]}


def _nested(run: Mapping[str, str]) -> dict[str, Any]:
    """Undo `_flattened`, unless a setting's name starts with that of another."""
    given = {name: _typed(text) for name, text in run.items() if text not in (UNSET, "?")}
    job: dict[str, Any] = {}
    for name, value in given.items():
        *outer, key = name.split(".")
        if any(".".join(outer[: end + 1]) in given for end in range(len(outer))):
            outer, key = [], name
        reduce(lambda node, part: node.setdefault(part, {}), outer, job)[key] = value
    return job


def _typed(value: Any) -> Any:
    """Undo `_text`. A number with a point stays text, or 3.10 would become 3.1."""
    if isinstance(value, dict):
        return {name: _typed(part) for name, part in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, str) and re.fullmatch(r"true|false|0|-?[1-9]\d{0,8}|[\[{].*", value):
        with suppress(ValueError):
            return _typed(json.loads(value))
    return value


def _matrix_in(path: str, document: Any, job: str | None) -> tuple[Any, str]:
    """Return a job's matrix, and its name. That of a matrix alone may be anything."""
    jobs = _part(document, "jobs")
    if not isinstance(jobs, dict):
        strategy = _part(document, "strategy") or document
        return _part(strategy, "matrix") or strategy, ""
    matrices = {name: _part(_part(each, "strategy"), "matrix") for name, each in jobs.items()}
    names = [name for name, matrix in matrices.items() if matrix]
    if not names:
        raise InduceError(f"no job of `{path}` has a matrix")
    if job is None and len(names) == 1:
        job = names[0]
    if job is None or job not in names:
        raise InduceError(
            f"no job `{job}` has a matrix" if job else f"several jobs of `{path}` have a matrix",
            help=f"choose {one_of(names)} with `--workflow-job`",
        )
    title = _part(jobs[job], "name")
    return matrices[job], title if isinstance(title, str) and title else job


def _part(node: Any, name: str) -> Any:
    return node.get(name) if isinstance(node, dict) else None


def _model(path: str, matrix: Any, title: str) -> Model:
    for name, part in matrix.items() if isinstance(matrix, dict) else [("matrix", matrix)]:
        if not (isinstance(part, list) and isinstance(matrix, dict)):
            computed = isinstance(part, str) and "${{" in part
            raise InduceError(
                f"`{name}` in `{path}` is computed when the workflow runs"
                if computed
                else f"`{path}` is no workflow or matrix: `{name}` should list values",
                help="write the values out in a copy of the file" * computed,
            )
    check_combinations(sum(map(len, matrix.values())), "the matrix lists")
    axes = {name: values for name, values in matrix.items() if name not in ("include", "exclude")}
    settings = {name: list(dict.fromkeys(map(_text, values))) for name, values in axes.items()}
    for name in (name for name, values in settings.items() if not values):
        raise InduceError(f"`{name}` in `{path}` has no values")
    excluded = [_excluded(axes, entry) for entry in _entries(matrix, "exclude")]
    excluded = [combination for combination in excluded if all(combination.values())]
    included = _entries(matrix, "include")
    entries = [{name: _text(value) for name, value in entry.items()} for entry in included]
    listed = (*axes.values(), *(entry.values() for entry in included))
    values = {_text(value): value for each in listed for value in each}
    notices = tuple(
        f"`{text}` is computed when the workflow runs; here it is only text"
        for text in values
        if "${{" in text
    )

    def matrices() -> list[dict[str, Any]]:
        jobs = _jobs(settings, excluded, entries)
        return [{name: values[text] for name, text in job.items()} for job in jobs]

    def named_jobs() -> list[NamedJob]:
        pairs = zip(jobs := matrices(), _runs(jobs), strict=True)
        return [NamedJob(_names(title, job, run, axes), run) for job, run in pairs]

    if not included and not any(isinstance(value, dict) for value in values.values()):
        return Model(settings, excluded, named_jobs, notices)
    runs = _runs(matrices())
    wider = {name: list(dict.fromkeys(run[name] for run in runs)) for name in next(iter(runs), ())}
    rows = frozenset(tuple(run.values()) for run in runs)
    return Model(wider, _all_but(rows, list(wider.items())), named_jobs, notices)


def _runs(jobs: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """Give jobs all the same settings. Each key of an object is one, such as `config.os`."""
    flat = [dict(_flattened(job)) for job in jobs]
    unset = dict.fromkeys((name for job in flat for name in job), UNSET)
    check_combinations(len(flat) * len(unset) // 20, "this matrix has")
    return [unset | job for job in flat]


def _flattened(node: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in node.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _text(value)


def _names(
    title: str, job: dict[str, Any], run: dict[str, str], axes: Collection[str]
) -> list[str]:
    """Return the names that GitHub may give a job.

    A title with an expression is the whole name. Any other is followed by the job's values,
    with those that `include` adds only if the job is listed there whole, as by `--as-matrix`.
    """
    if "${{" in title:
        return [
            _REFERENCE.sub(lambda m: _shown(reduce(_part, m[1].split("."), job)), title).strip()
        ]
    own = {name: value for name, value in job.items() if name in axes}
    shown = map(_shown, (own or job, job, _nested(run)))
    return [f"{title or '${{ name }}'} ({each})" for each in dict.fromkeys(shown)]


def _shown(value: Any) -> str:
    return ", ".join(_scalars(value))


def _scalars(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _scalars(part)
    elif value not in (None, ""):
        yield value if isinstance(value, str) else json.dumps(value)


def _entries(matrix: dict[str, Any], key: str) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = matrix.get(key, [])
    if not all(isinstance(entry, dict) and entry for entry in entries):
        raise InduceError(f"each entry of `{key}` gives some settings, as in `- os: linux`")
    check_combinations(sum(map(len, entries)), f"`{key}` lists")
    return entries


def _excluded(axes: dict[str, list[Any]], entry: dict[str, Any]) -> Assignment:
    """Return what an entry of `exclude` matches. Of an object, it may give only some keys."""

    def matches(value: Any, part: Any) -> bool:
        if isinstance(value, dict) and isinstance(part, dict):
            return all(key in value and matches(value[key], part[key]) for key in part)
        return _text(value) == _text(part)

    for name in entry.keys() - axes.keys():
        raise InduceError(
            f"`exclude` names `{name}`, which is not in the matrix", help=did_you_mean(name, axes)
        )
    return {
        name: frozenset(_text(value) for value in axes[name] if matches(value, part))
        for name, part in entry.items()
    }


def _jobs(
    settings: dict[str, list[str]], excluded: list[Assignment], included: list[dict[str, str]]
) -> list[dict[str, str]]:
    """Expand a matrix as GitHub does.

    An entry of `include` extends every job whose own values it leaves alone, or else is a new job.
    """
    count = math.prod(map(len, settings.values()))
    check_combinations(count * (1 + (len(excluded) + len(included)) // 100), "this matrix has")
    every = (dict(zip(settings, values, strict=True)) for values in product(*settings.values()))
    jobs = [
        job
        for job in every
        if job and not any(all(job[name] in c[name] for name in c) for c in excluded)
    ]
    added = []
    for entry in included:
        shared = entry.keys() & settings.keys()
        extended = [job for job in jobs if all(job[name] == entry[name] for name in shared)]
        for job in extended:
            job |= entry
        if not extended:
            added.append(entry)
    return jobs + added


def _all_but(
    rows: frozenset[tuple[str, ...]], settings: Sequence[tuple[str, list[str]]]
) -> list[Assignment]:
    """Return combinations that cover everything except some rows of values."""
    if not rows:
        return [{}]
    if not settings:
        return []
    (name, values), *others = settings
    rests: dict[str, set[tuple[str, ...]]] = {value: set() for value in values}
    for row in rows:
        rests[row[0]].add(row[1:])
    alike: dict[frozenset[tuple[str, ...]], list[str]] = {}
    for value, rest in rests.items():
        alike.setdefault(frozenset(rest), []).append(value)
    return [
        {name: frozenset(group), **combination} if len(alike) > 1 else combination
        for rest, group in alike.items()
        for combination in _all_but(rest, others)
    ]


def _text(value: Any) -> str:
    """Spell a value of the matrix. An object or a list is written as JSON."""
    if isinstance(value, str):
        return value.strip() or UNSET
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False, sort_keys=True).iterencode(value):
        if len(text := text + piece) > _LONGEST:
            raise LimitError(f"a value of the matrix is longer than {_LONGEST:,} characters")
    return text
