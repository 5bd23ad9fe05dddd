"""One page about a result, which needs nothing but itself."""

import os
from collections.abc import Callable
from html import escape
from itertools import islice

from induce import limits
from induce.documents import questions, report
from induce.documents.blocks import (
    Block,
    Document,
    Figure,
    Heading,
    Lines,
    Paragraph,
    Span,
    Table,
    Text,
    message,
)
from induce.documents.trace import trace_steps
from induce.documents.words import label_role
from induce.errors import InduceError, LimitError
from induce.files import replacing
from induce.learners.questions import propose
from induce.learners.result import SHOWN, Result, on_rows
from induce.model.explanations import Step
from induce.model.relational import RelationalProblem
from induce.pictures import drawings
from induce.pictures.picture import Picture
from induce.pictures.planes import plane
from induce.pictures.regions import is_planar, too_slow
from induce.pictures.rendering import Section, Slides, Verdict, page_html
from induce.pictures.steps import slides
from induce.words import plural

_CLASSES = 8  # that get a lattice
_COLUMNS = 30  # of the table of examples


class Page:
    """`html` is the page, and `figures` holds every picture in it, by a name fit for a file."""

    def __init__(self, result: Result) -> None:
        self.result, self.problem = result, result.problem
        self.figures: dict[str, Picture] = {}
        parts: dict[str, tuple[str, Callable[[], Document]]] = {
            "result": ("What was learned", lambda: report.learned(result)),
            "plane": ("The plane", self._plane),
            "lattice": ("The version space", self._lattices),
            "coverage": ("Rule by rule", self._coverage),
            "verdicts": ("Verdicts" if result.entailed else "Predictions", self._verdicts),
            "next": ("What to try next", self._next),
            "trace": ("Step by step", self._trace),
            "examples": ("The examples", self._examples),
        }
        sections = [Section(name, title, _attempted(part)) for name, (title, part) in parts.items()]
        header = [*self._header()]
        self.html = page_html(self.problem.name, header, [s for s in sections if s.blocks])

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path, self.problem.inputs) as stream:
            stream.write(self.html.encode())

    def _repr_html_(self) -> str:
        size = "width:100%;height:40rem;border:0"
        return (
            f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{escape(self.html)}"></iframe>'
        )

    def _header(self) -> Document:
        origin = self.problem.origin
        yield from map(message, origin.summary.splitlines())
        if origin.table is None:
            yield Paragraph(report.example_counts(self.problem))
        yield from (message(f"Notice: {text}") for text in origin.notices)

    def _figure(self, name: str, picture: Picture) -> Figure:
        self.figures[name] = picture.of(self.problem)
        return Figure(picture)

    def _plane(self) -> Document:
        if is_planar(self.problem):
            yield self._figure("plane", plane(on_rows(self.result)))

    def _lattices(self) -> Document:
        if draw := drawings.of(self.result, "lattice"):
            yield self._figure("lattice", draw())
        drawn = [
            (number, name, draw)
            for number, (name, each) in enumerate(self.result.results.items(), 1)
            if (draw := drawings.of(each, "lattice"))
        ]
        for number, name, draw in drawn[:_CLASSES]:
            yield Heading(f"Class {name} against the rest")
            yield self._figure(f"lattice-{number}", draw())
        yield from _rest(len(drawn) - _CLASSES, "class", "classes")

    def _coverage(self) -> Document:
        if draw := drawings.of(self.result, "coverage"):
            yield self._figure("coverage", draw())

    def _verdicts(self) -> Document:
        result, asked = self.result, [*self.result.queries()]
        for text, instance, answer in islice(asked, limits.PICTURED_ROWS):
            try:
                reasons = result.explain(instance).steps
            except InduceError as error:
                reasons = (Step(f"Left out: {error.message}."),)
            yield Verdict(text, *report.answer_cells(self.problem, answer), reasons)
        yield from _rest(len(asked) - limits.PICTURED_ROWS, "query", "queries")
        if asked and self._standing() and result.assumption:
            yield Paragraph(f"All this holds {result.assumption}.", role="faint")

    def _standing(self) -> bool:
        """Tell whether there is a version space that has not collapsed."""
        return any(self.result.version_spaces().values())

    def _next(self) -> Document:
        result = self.result
        if not self._standing():
            return
        if too_slow(result):
            raise LimitError("this takes long with so many examples; `induce next` does it")
        proposed = propose(result).questions
        for question in proposed:
            split = questions.split_text(self.problem, question)
            yield Paragraph("The label of this instance would tell the most:")
            yield Lines([questions.question_text(self.problem, question)], "rule")
            yield Paragraph(f"Of the concepts that fit, {split}.", role="faint")
        if not proposed:
            yield from questions.settled(result)

    def _trace(self) -> Document:
        if not self.result.traced:
            return
        found, cut = slides(self.result)
        if cut:
            yield Paragraph(cut, role="faint")
        shown = []
        for step, picture, titled in found:
            # Away from the page, a figure has to say which step it is.
            self.figures[f"step-{step.example:02}"] = titled.of(self.problem)
            title, *changes = trace_steps(self.problem, [step], SHOWN, self.result.traced)
            shown.append([title, Figure(picture), *changes])
        yield Slides(shown)

    def _examples(self) -> Document:
        problem, count = self.problem, len(self.problem.labels)
        # Each object's conditions follow its values.
        given = [
            p for p in zip(problem.layout, problem.examples.columns, strict=True) if p[0].given
        ]
        rows: list[list[Text]] = []
        for row, label in enumerate(problem.labels[: limits.PICTURED_ROWS]):
            values = [a.spell(a.decode(column.item(row))) for a, column in given[:_COLUMNS]]
            name = Span(problem.classes[label], label_role(problem, label))
            number = Span(str(row + 1), "faint")
            if isinstance(problem, RelationalProblem):
                values = [problem.atoms[row].text.strip()]
            rows.append([number, name, *values])
        if count:
            names = [a.name for a, _ in given[:_COLUMNS]] or ["example"]
            yield Table(rows, ["", "label", *names], right=[0])
            yield from _rest(count - limits.PICTURED_ROWS, "example")
            yield from _rest(len(given) - _COLUMNS, "column")


def _attempted(part: Callable[[], Document]) -> list[Block]:
    """Return a section's content. What is refused costs the reader only that section."""
    done = []
    try:
        for block in part():
            done.append(block)
    except InduceError as error:
        done.append(message(f"Left out: {error.message}.", "faint"))
    return done


def _rest(count: int, noun: str, nouns: str = "") -> Document:
    if count > 0:
        yield Paragraph(f"Not shown: the other {plural(count, noun, nouns)}.", role="faint")
