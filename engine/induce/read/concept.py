"""Reads the `.concept` language: whole files, and the pieces that the command line takes."""

import os
import re
from contextlib import suppress
from typing import Any

from lark import Token

from induce.errors import InduceError, did_you_mean, one_of
from induce.model.attributes import Attribute
from induce.model.hypotheses import quoted
from induce.model.instances import Instance
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.read.dsl import paths
from induce.read.dsl.bias import biased
from induce.read.dsl.examples import cell
from induce.read.dsl.rows import row_objects, row_values
from induce.read.dsl.source import Source
from induce.read.dsl.statements import ConceptReader
from induce.read.dsl.syntax import parse_line


def load_concept(path: str | os.PathLike[str], **table_options: Any) -> Problem:
    """Read a `.concept` file.

    `encoding` is that of the file and of those it names. The other options are for the table of
    `examples from`, and replace what the file says.
    """
    path = os.fspath(path)
    text = paths.decoded(path, paths.read_bytes(path), table_options.get("encoding"))
    return ConceptReader(Source(path, text), os.path.dirname(path), path, table_options).problem()


def parse_concept(text: str) -> Problem:
    """Read the text of a `.concept` file. Paths in it start from the working directory."""
    paths.check_size("the text", len(text))
    return ConceptReader(Source("<text>", text), "", None, {}).problem()


def with_language(problem: Problem, text: str) -> Problem:
    """Return the problem in another language, such as `dnf terms=2`.

    It replaces every language of the problem, unless it ends in `for` and one class.
    """
    source = Source("--language", text.strip().removeprefix("language "))
    return biased(source, problem, parse_line(source, "language_option", source.text).children[0])


def parse_instance(problem: Problem, text: str) -> Instance:
    """Read `sunny, warm, ?`, or `sky=sunny` with the rest unknown, or `(a, b) (c, d)`.

    An instance of `language clauses` is the text of an atom.
    """
    if isinstance(problem, RelationalProblem):
        return text
    source = Source("<instance>", _with_quoted_names(problem, text.strip()))
    if not problem.given:
        raise InduceError(f"concept `{problem.name}` has no attributes, so it has no instances")
    objects = (
        _by_name(source, problem) if _is_named(source, problem) else _in_order(source, problem)
    )
    source.check()
    return objects if problem.language.nested else objects[0]


def _with_quoted_names(problem: Problem, text: str) -> str:
    """Quote the names before `=` that need it, since a shell makes quotes hard to type."""
    for name in (a.name for a in problem.given if quoted(a.name) != a.name and a.name in text):
        pattern = rf'"(?:[^"\\]|\\.)*"|(?:^|(?<=[,(]))\s*({re.escape(name)})(?=\s*=)'
        text = re.sub(pattern, lambda found: quoted(found[1]) if found[1] else found[0], text)
    return text


def _is_named(source: Source, problem: Problem) -> bool:
    """Tell `sky=sunny` from a row in which a value holds `=`, such as `<=50K`."""
    with suppress(InduceError):
        row = parse_line(source, "query", source.text)
        pairs = zip(
            problem.given * problem.language.count, row_values(source, problem, row), strict=True
        )
        attribute, first = next(pairs)
        key, equals, _ = first.partition("=")
        word = source.word(first)
        return bool(key and equals) and word == first and word not in attribute.codes
    return "=" in source.text.partition(",")[0].lstrip("<>=( ")


def _in_order(source: Source, problem: Problem) -> list[dict[str, str | None]]:
    tokens = iter(row_values(source, problem, parse_line(source, "query", source.text)))
    return [
        {attribute.name: _value(source, attribute, next(tokens)) for attribute in problem.given}
        for _ in range(problem.language.count)
    ]


def _by_name(source: Source, problem: Problem) -> list[dict[str, str | None]]:
    exact = {attribute.name: attribute for attribute in problem.given}
    loose = {name.casefold(): attribute for name, attribute in exact.items()}
    objects = []
    for part in row_objects(source, problem, parse_line(source, "named_query", source.text)):
        values: dict[str, str | None] = {}
        for key, token in zip(part[::2], part[1::2], strict=True):
            name = source.word(key)
            attribute = exact.get(name) or loose.get(name.casefold())
            if attribute is None:
                note, help = f"expected {one_of(exact)}", did_you_mean(name, exact)
                source.report(source.error(key, f"`{name}` is not an attribute", note, help))
            elif attribute.name in values:
                source.report(source.error(key, f"attribute `{attribute.name}` is given twice"))
            else:
                values[attribute.name] = _value(source, attribute, token)
        objects.append(values)
    return objects


def _value(source: Source, attribute: Attribute, token: Token) -> str | None:
    """Check a value, and return it as `Attribute.encode` takes it."""
    if token == "?":
        return None
    try:
        cell(attribute, token)
    except InduceError as error:
        source.report(error.at(source.place(token)))
        return None
    return attribute.typed(source.word(token))
