"""A JUnit XML report as a table, with a row for each test case."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, BinaryIO
from xml.etree import ElementTree

from junitparser import JUnitXml, JUnitXmlError, Properties, TestCase

from induce.errors import InduceError, LimitError, Place
from induce.read.ci.json_runs import check_length, table_of
from induce.read.ci.parameters import as_settings, numbered
from induce.read.tables.cells import Table

Case = tuple[dict[str, str], list[str]]  # a row, and the parameters that have no names

_OWN = ("suite", "test", "message", "result")
_PARAMETERS = re.compile(r"([^\[]*)\[(.+)\]", re.DOTALL)  # test_login[linux-pg]
_NAMED = re.compile(r"(?:^|[-,;]\s*)([A-Za-z_][\w.]*)\s*=\s*")  # os=linux, db=pg


class _WithoutEntities(ElementTree.TreeBuilder):
    """Refuses a document type, which could name other files or expand without end."""

    def doctype(self, *_: str | None) -> None:
        raise InduceError("a JUnit report has no `<!DOCTYPE>`", help="remove it")


def read_junit(path: str, stream: BinaryIO, encoding: str | None) -> Table:
    """The columns are the properties of cases and suites, and the parameters in cases' names."""
    cases = read_cases(path, stream, encoding)
    if not cases:
        raise InduceError(f"`{path}` has no test cases")
    parameters = numbered([(row["test"], values) for row, values in cases])
    rows = [row | values for (row, _), values in zip(cases, parameters, strict=True)]
    failed = [row for row in rows if row["result"] in ("fail", "error")] or rows
    names = dict.fromkeys(name for row in failed for name in row if name not in _OWN[2:])
    varied = [name for name in names if len({row.get(name) for row in rows}) > 1]
    if len(varied) > 1 and _follows(rows, "suite", [name for name in varied if name != "suite"]):
        varied = [name for name in varied if name != "suite"]
    table = table_of(path, {name: name for name in (*(varied or names), *_OWN[2:])}, rows, [])
    table = replace(table, roles={table.position("message"): "message"})
    return as_settings(table, names.keys() - _OWN)


def read_cases(path: str, stream: BinaryIO, encoding: str | None) -> list[Case]:
    check_length(path, stream)
    try:
        parser = ElementTree.XMLParser(target=_WithoutEntities(), encoding=encoding)
        root: Any = ElementTree.parse(stream, parser).getroot()
        report = JUnitXml.fromroot(root)
        return [case for suite in report for case in _cases(suite, {})]
    except ElementTree.ParseError as error:
        note = str(error).partition(":")[0]
        raise InduceError("this is not valid XML", Place(path, error.position[0]), note) from None
    except (LookupError, ValueError) as error:
        raise InduceError(f"cannot read `{path}` as XML", note=str(error)) from None
    except JUnitXmlError:
        raise InduceError(f"`{path}` is XML, but has no JUnit `<testsuite>`") from None
    except RecursionError:
        raise LimitError(f"`{path}` is nested too deeply") from None


def _follows(rows: list[dict[str, str]], name: str, others: list[str]) -> bool:
    """Say whether a column adds nothing to some others."""
    kinds = {(row.get(name), *map(row.get, others)) for row in rows}
    return len(kinds) == len({kind[1:] for kind in kinds})


def _cases(suite: Any, inherited: dict[str, str]) -> Iterator[Case]:
    shared = inherited | _properties(suite)
    for case in suite.iterchildren(TestCase):
        name, named, unnamed = _parameters(case.name or "")
        own = _properties(case)
        results = case.result
        kinds = {"error": case.is_error, "fail": case.is_failure, "skipped": case.is_skipped}
        result = next((kind for kind, holds in kinds.items() if holds), "pass")
        said = next((r.message or r.type or r.text or "" for r in results), "")
        row = {
            "suite": suite.name or "",
            "test": ".".join(filter(None, (case.classname, name))),
            **(shared | (own or named)),
            "message": said.strip().partition("\n")[0] if result != "skipped" else "",
            "result": result,
        }
        yield row, [] if own else unnamed
    for inner in suite.testsuites():
        yield from _cases(inner, shared)


def _properties(element: Any) -> dict[str, str]:
    listed = element.child(Properties) or ()
    return {_column(p.name): p.value or "" for p in listed if p.name}


def _parameters(name: str) -> tuple[str, dict[str, str], list[str]]:
    """Split a case's name into the test, its named parameters and its unnamed ones."""
    if not (found := _PARAMETERS.fullmatch(name)):
        return name, {}, []
    unnamed, *pairs = _NAMED.split(found[2])
    if pairs and not unnamed:
        return found[1].strip(), dict(zip(map(_column, pairs[::2]), pairs[1::2], strict=True)), []
    values = re.split(r", " if ", " in found[2] else r"(?<=[^-])-", found[2])
    return found[1].strip(), {}, values


def _column(name: str) -> str:
    return f"{name}_property" if name.casefold() in _OWN else name
