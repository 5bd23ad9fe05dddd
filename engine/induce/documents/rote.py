"""The rote learner's memory in words."""

from induce.documents.blocks import Document, Paragraph, Span
from induce.learners.rote import Rote
from induce.words import plural


def describe(result: Rote, limit: int) -> Document:
    stored = plural(result.summary()["stored"], "instance")
    yield Paragraph(Span(f"{stored} remembered", "title"), ", assuming nothing.")
    yield Paragraph("Every other instance is in doubt.")
    if result.errors:
        yield Paragraph("So is each instance that has both labels.")
