"""`pytest --diagnose`: the causes of a parametrised test's failures, in terms of its parameters.

pytest loads this module on every run, so it imports the rest of induce only when asked, and
needs nothing of pytest that only its newer versions have.
"""

from __future__ import annotations

import enum
import json
import re
from collections import Counter
from collections.abc import Generator
from pathlib import PurePath
from typing import Any

import pytest

_LONGEST = 40  # characters of a value that is shown as it is


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("induce").addoption
    add("--diagnose", action="store_true", help="name the causes of parametrised failures")
    add("--diagnose-json", metavar="PATH", help="write those causes as JSON")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.diagnose or config.option.diagnose_json:
        config.pluginmanager.register(_Diagnosing(config))


class _Diagnosing:
    """Parameters travel on the reports, so that they reach the controller under xdist."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.names: dict[tuple[str, int], str] = {}  # of the values that are objects
        # For each test and each of its cases: the parameters, and the failure's message if any.
        self.cases: dict[str, dict[str, tuple[dict[str, str], str | None]]] = {}
        self.lines: dict[str, list[str]] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Number the objects in the order of collection, which is the same in every worker."""
        counts: Counter[str] = Counter()
        for item in session.items:
            for name, value in _parameters(item).items():
                if (name, id(value)) not in self.names and _text(value) is None:
                    self.names[name, id(value)] = f"{name}{counts[name]}"
                    counts[name] += 1

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if parameters := _parameters(item):
            report.induce_test = f"{item.nodeid.partition('::')[0]}::{_path(item)}"
            report.induce_parameters = {
                name: self.names.get((name, id(value))) or _text(value)
                for name, value in parameters.items()
            }

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not hasattr(report, "induce_test") or hasattr(report, "wasxfail"):
            return
        cases = self.cases.setdefault(report.induce_test, {})
        if report.failed and cases.get(report.nodeid, ({}, None))[1] is None:
            crash = getattr(report.longrepr, "reprcrash", None)
            message = crash.message.partition("\n")[0] if crash else ""
            cases[report.nodeid] = report.induce_parameters, message
        elif report.passed and report.when == "call":
            cases.setdefault(report.nodeid, (report.induce_parameters, None))

    def pytest_sessionfinish(self) -> None:
        if hasattr(self.config, "workerinput"):
            return
        from induce.errors import InduceError
        from induce.files import replacing
        from induce.runs.cases import diagnose_cases

        failing = [
            t for t, cases in self.cases.items() if any(m is not None for _, m in cases.values())
        ]
        short, found = Counter(test.rpartition("::")[2] for test in failing), {}
        for test in sorted(failing):
            name = test.rpartition("::")[2]
            try:
                content, self.lines[test] = diagnose_cases(self.cases[test])
                found[name if short[name] == 1 else test] = content
            except InduceError as error:
                self.lines[test] = [f"not diagnosed: {error.message}"]
        if path := self.config.option.diagnose_json:
            tests = (str(self.config.rootpath / test.partition("::")[0]) for test in self.cases)
            try:
                with replacing(self.config.invocation_params.dir / path, tests) as stream:
                    stream.write(json.dumps(found, ensure_ascii=False).encode() + b"\n")
            except InduceError as error:
                self.lines["--diagnose-json"] = [error.message]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.lines:
            terminalreporter.section("causes of failure")
        for test, lines in self.lines.items():
            terminalreporter.line(test, bold=True)
            for line in [*lines, ""]:
                terminalreporter.line(f"  {line}".rstrip())


def _parameters(item: pytest.Item) -> dict[str, object]:
    return dict(item.callspec.params) if hasattr(item, "callspec") else {}


def _path(item: pytest.Item) -> str:
    """Return a test's name after those of its classes, without its parameters."""
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "::".join([*classes, getattr(item, "originalname", item.name)])


def _text(value: object) -> str | None:
    """Spell a parameter, or return None if it has no short spelling that is its own."""
    if isinstance(value, enum.Enum):
        text = value.name
    elif isinstance(value, str | PurePath) and str(value) == str(value).strip() != "":
        text = str(value) if str(value).isprintable() and value != "?" else repr(str(value))
    elif re.fullmatch(
        r"[\w.]+", str(getattr(value, "__name__", ""))
    ):  # a class, function or module
        text = str(getattr(value, "__name__", ""))
    else:
        try:
            text = repr(value)
        except Exception:  # a user's `__repr__` must not fail their tests
            return None
    stable = " at 0x" not in text and not isinstance(value, set | frozenset)
    return text if stable and len(text) <= _LONGEST and text.isprintable() else None
