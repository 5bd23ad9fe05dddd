"""The cases of one parametrised test as runs, for the pytest plugin."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from induce.diagnosis.api import diagnose
from induce.documents.blocks import Block, Heading, Lines, Paragraph
from induce.documents.causes import cause_table
from induce.documents.style import Style
from induce.model.kinds import Nominal
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.ci.model import UNSET
from induce.read.ci.parameters import setting_of
from induce.read.tables.cells import Table, Words
from induce.read.tables.columns import ColumnReader, Read

_UNEXPLAINED = 5  # cases that are named


def diagnose_cases(
    cases: Mapping[str, tuple[dict[str, str], str | None]],
) -> tuple[dict[str, Any], list[str]]:
    """Return a diagnosis as JSON and as lines. Each case has its parameters, and how it failed."""
    parameters, messages = zip(*cases.values(), strict=True)
    names = list(dict.fromkeys(name for each in parameters for name in each))
    settings = [_setting(name, [each.get(name, UNSET) for each in parameters]) for name in names]
    problem = Problem(
        "test",
        tuple(attribute for attribute, _ in settings),
        Rows(tuple(column for _, column in settings)),
        np.array([message is not None for message in messages], np.int8),
        messages=np.array([message or "" for message in messages], object),
    )
    result = diagnose(problem)
    blocks: list[Block] = [Heading(result.headline())]
    if result.causes:
        blocks += cause_table(result)
    if result.causes and result.unexplained:
        ids = [case[case.find("[") :] for case in cases]
        shown = [ids[number - 1] for number in result.unexplained[:_UNEXPLAINED]]
        more = ["..."] * (len(result.unexplained) > _UNEXPLAINED)
        blocks += [Paragraph("Unexplained"), Lines(shown + more)]
    return result.as_dict(), list(Style().lines(blocks))


def _setting(name: str, texts: list[str]) -> Read:
    words = Words.of(texts)
    if (attribute := setting_of(name, words.texts)).ordered:
        return ColumnReader(Table(None, [name], [words]), 0, []).declared(attribute)
    attribute = Nominal(name, tuple(words.texts))
    return attribute, words.codes.astype(attribute.dtype)
