"""The cases of one parametrised test as runs, for the pytest plugin."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from induce.api import from_data
from induce.diagnosis.api import diagnose
from induce.documents.blocks import Block, Heading, Lines, Paragraph
from induce.documents.causes import cause_table
from induce.documents.style import Style
from induce.model.attributes import NUMBER

_UNEXPLAINED = 5  # cases that are named


def diagnose_cases(
    cases: Mapping[str, tuple[dict[str, str], str | None]],
) -> tuple[dict[str, Any], list[str]]:
    """Return a diagnosis as JSON and as lines. Each case has its parameters, and how it failed."""
    parameters, messages = zip(*cases.values(), strict=True)
    names = list(dict.fromkeys(name for each in parameters for name in each))
    rows = [{name: each.get(name) for name in names} for each in parameters]
    labels = [message is not None for message in messages]
    problem = from_data(rows, labels, positive=True, nominal=_of_words(rows, names))
    result = diagnose(replace(problem, messages=np.array([m or "" for m in messages], object)))
    blocks: list[Block] = [Heading(result.headline())]
    if result.causes:
        blocks += cause_table(result)
    if result.causes and result.unexplained:
        ids = [case[case.find("[") :] for case in cases]
        shown = [ids[number - 1] for number in result.unexplained[:_UNEXPLAINED]]
        more = ["..."] * (len(result.unexplained) > _UNEXPLAINED)
        blocks += [Paragraph("Unexplained"), Lines(shown + more)]
    return result.as_dict(), list(Style().lines(blocks))


def _of_words(rows: list[dict[str, str | None]], names: list[str]) -> list[str]:
    """Return the parameters that are not all numbers. No parameter is an id or a measurement."""
    return [name for name in names if not all(NUMBER.fullmatch(row[name] or "0") for row in rows)]
