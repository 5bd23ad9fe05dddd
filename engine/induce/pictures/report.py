"""One page about a result, which needs nothing but itself."""

import os
from collections.abc import Callable
from functools import cached_property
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
    message,
)
from induce.documents.collapse import advice
from induce.documents.estimate import describe_estimate, estimate
from induce.documents.fallback import describe_rules, rules_instead
from induce.documents.trace import trace_steps
from induce.errors import InduceError, LimitError
from induce.files import replacing
from induce.learners.questions import propose
from induce.learners.result import SHOWN, Result, on_rows
from induce.model.explanations import Step
from induce.pictures import drawings
from induce.pictures.examples import Examples
from induce.pictures.picture import Picture
from induce.pictures.planes import plane
from induce.pictures.regions import is_planar, too_slow
from induce.pictures.rendering import Section, Shortcuts, Slides, Verdict, page_html
from induce.pictures.steps import slides
from induce.words import plural

_CLASSES = 8  # that get a lattice, or a link to their conflict


class Page:
    """`html` is the page, and `figures` holds every picture in it, by a name fit for a file."""

    def __init__(self, result: Result) -> None:
        self.result, self.problem = result, result.problem
        self._rules = rules_instead(result)
        self._answering = self._rules or result
        self.figures: dict[str, Picture] = {}
        self._links: dict[str, int] = {}
        parts: dict[str, tuple[str, Callable[[], Document]]] = {
            "result": ("What was learned", self._learned),
            "rules": ("Short rules", self._instead),
            "plane": ("The plane", self._plane),
            "lattice": ("The version space", self._lattices),
            "coverage": ("Rule by rule", self._coverage),
            "verdicts": ("Verdicts" if self._answering.entailed else "Predictions", self._verdicts),
            "next": ("What to try next", self._next),
            "trace": ("Step by step", self._trace),
            "examples": ("The examples", self._examples),
        }
        sections = [
            Section(name, title, _section_blocks(part)) for name, (title, part) in parts.items()
        ]
        sections = [section for section in sections if section.blocks]
        self.html = page_html(self.problem.name, [*self._header()], sections, self._links)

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

    @cached_property
    def _table(self) -> Examples:
        return Examples(self.result, self._rules)

    def _learned(self) -> Document:
        yield from (report.described if self._rules else report.learned)(self.result)
        if len(self.problem.labels) and not self._rules:
            yield from self._shortcuts()

    def _shortcuts(self) -> Document:
        self._links = self._table.links
        selections = [*enumerate(self._table.selections)][1:]
        shortcuts = {at: each.title for at, each in selections if each.noun in ("", "conflict")}
        nouns = [x.noun for at, x in selections if x.text in self._links and at not in shortcuts]
        if selections:
            hint = f"Choose a {nouns[0]} to see its examples." if nouns else ""
            yield Shortcuts(dict(islice(shortcuts.items(), _CLASSES)), hint)

    def _instead(self) -> Document:
        if self._rules:
            yield from describe_rules(self._rules)
            yield from describe_estimate(self.problem, estimate(self.problem, "rules"))
            yield from self._shortcuts()
            yield from advice(self.result, self._rules)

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
        yield from _not_shown(len(drawn) - _CLASSES, "class", "classes")

    def _coverage(self) -> Document:
        if draw := drawings.of(self._answering, "coverage"):
            yield self._figure("coverage", draw())

    def _verdicts(self) -> Document:
        result, asked = self._answering, [*self._answering.queries()]
        for text, instance, answer in islice(asked, limits.PICTURED_QUERIES):
            try:
                reasons = result.explain(instance).steps
            except InduceError as error:
                reasons = (Step(f"Left out: {error.message}."),)
            yield Verdict(text, *report.answer_cells(self.problem, answer), reasons)
        yield from _not_shown(len(asked) - limits.PICTURED_QUERIES, "query", "queries")
        if asked and not self._rules and self._has_version_space() and result.assumption:
            yield Paragraph(f"All this holds {result.assumption}.", role="faint")

    def _has_version_space(self) -> bool:
        """Tell whether there is a version space that has not collapsed."""
        return any(self.result.version_spaces().values())

    def _next(self) -> Document:
        result = self.result
        if not self._has_version_space():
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
        long = len(self.problem.labels) > limits.PICTURED_STEPS
        if not self.result.traced or (self._rules and long):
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
        if len(self.problem.labels):
            yield self._table
            given = len(self.problem.given) * self.problem.language.count
            yield from _not_shown(given - len(self._table.columns), "column")


def _section_blocks(part: Callable[[], Document]) -> list[Block]:
    """Return a section's content. After a refusal, it ends with the reason."""
    done = []
    try:
        for block in part():
            done.append(block)
    except InduceError as error:
        done.append(message(f"Left out: {error.message}.", "faint"))
    return done


def _not_shown(count: int, noun: str, nouns: str = "") -> Document:
    if count > 0:
        yield Paragraph(f"Not shown: the other {plural(count, noun, nouns)}.", role="faint")
