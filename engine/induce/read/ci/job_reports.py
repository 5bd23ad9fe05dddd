"""A folder of JUnit reports, one or more for each job, whose paths give the jobs' settings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from induce.errors import InduceError
from induce.read.ci.json_runs import table_of
from induce.read.ci.junit import read_cases
from induce.read.ci.model import Model, shared_settings
from induce.read.tables.cells import Table

Settings = tuple[tuple[str, str], ...]


def read_reports(model: Model, folder: str, encoding: str | None) -> Table:
    """Return a row for each job. It fails if a test does, and its message names the first such."""
    jobs, others = model.named_jobs(), []
    cases: dict[Settings, list[dict[str, str]]] = {}
    for path in sorted(path for path in Path(folder).rglob("*.xml") if path.is_file()):
        named = _named_in(str(path.relative_to(folder).with_suffix("")), model)
        same = [job for job in jobs if named.items() <= job.settings.items()]
        if named and (rows := _cases(path, encoding)):
            settings = shared_settings(same) if same else named
            cases.setdefault(tuple(settings.items()), []).extend(rows)
        else:
            others.append(path)
    if not cases:
        example = "-".join(values[0] for values in model.settings.values())
        raise InduceError(
            f"no JUnit report in `{folder}` has a job's values in its path",
            help=f"name each report, or its folder, as in `junit-{example}.xml`",
        )
    results: list[dict[Any, str]] = [
        {**dict(settings), **_result(rows)} for settings, rows in cases.items()
    ]
    names: dict[str | int, str] = {
        **{name: name for name in model.settings},
        0: "job message",
        1: "job result",
    }
    notices = (f"`{path}` is left out: it is no report of one of the jobs" for path in others)
    table = table_of(folder, names, results, [])
    message = table.position("job message")
    return replace(table, closed=True, notices=tuple(notices), roles={message: "message"})


def _cases(path: Path, encoding: str | None) -> list[dict[str, str]]:
    """Return the cases of a report. Other XML, such as that of coverage, has none."""
    try:
        with path.open("rb") as stream:
            if b"<testsuite" not in stream.read(2**16).replace(b"\0", b""):
                return []
            return [row for row, _ in read_cases(str(path), stream, encoding)]
    except OSError as error:
        raise InduceError(f"cannot read `{path}`: {error.strerror}") from None


def _result(cases: Sequence[dict[str, str]]) -> dict[int, str]:
    failed = [case["test"] for case in cases if case["result"] in ("fail", "error")]
    passed = any(case["result"] == "pass" for case in cases)
    return {0: min(failed, default=""), 1: "fail" if failed else "pass" if passed else "skipped"}


def _named_in(path: str, model: Model) -> dict[str, str]:
    """Return the settings that a path gives. A value that could be of several gives none."""
    every = sorted({v for values in model.settings.values() for v in values}, key=len, reverse=True)
    # A version may follow letters, as in `py3.11`.
    starts = ((r"(?<![\d.])" if re.match(r"\d+\.", v) else r"(?<![^\W_])(?<!\d\.)") for v in every)
    pattern = "|".join(start + re.escape(v) for start, v in zip(starts, every, strict=True))
    found = set(re.findall(rf"(?:{pattern})(?![^\W_]|\.\d)", path))
    owners = Counter(value for values in model.settings.values() for value in found & {*values})
    own = {name: [*found & {*values}] for name, values in model.settings.items()}
    return {name: vs[0] for name, vs in own.items() if len(vs) == 1 and owners[vs[0]] == 1}
