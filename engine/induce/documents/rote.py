"""The rote learner's memory in words."""

from collections.abc import Iterator

from induce.documents.style import Style, plural
from induce.learners.rote import Rote


def lines(result: Rote, style: Style, limit: int) -> Iterator[str]:
    summary = result.summary()
    stored = plural(summary["stored"], "instance")
    yield f"{style(f'{stored} remembered', 'title')}, assuming nothing."
    yield "Every other instance is in doubt."
    if not summary["consistent"]:
        yield "So is each instance that has both labels."
