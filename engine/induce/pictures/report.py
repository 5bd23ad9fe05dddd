"""One page about a result, which needs nothing but itself."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files
from itertools import islice, takewhile

from induce import limits
from induce.documents.questions import question_text, settled_lines, split_text
from induce.documents.report import SHOWN, answer_cells, heading, learned
from induce.documents.style import Style, plural
from induce.documents.trace import trace_lines
from induce.errors import InduceError, LimitError
from induce.files import replacing
from induce.learners.classes import OneAgainstRest
from induce.learners.questions import propose, spaces_of
from induce.learners.result import Result
from induce.learners.version_space import VersionSpace, assumption
from induce.model.answers import VERDICTS
from induce.model.explanations import Step
from induce.model.instances import instance_json, instance_text
from induce.model.relational import RelationalProblem
from induce.pictures.bars import coverage
from induce.pictures.lattices import lattice
from induce.pictures.markup import MARKING, Html, inline, joined, message, prose, table, tag
from induce.pictures.picture import Picture
from induce.pictures.planes import plane
from induce.pictures.regions import is_planar, too_slow
from induce.pictures.steps import is_traced, slides
from induce.pictures.text import harmless
from induce.rules.result import RuleList

_CLASSES = 8  # that get a lattice
_COLUMNS = 30  # of the table of examples


class Page:
    """`html` is the page, and `figures` holds every picture in it, by a name fit for a file."""

    def __init__(self, result: Result) -> None:
        self.result, self.problem = result, result.problem
        self.figures: dict[str, Picture] = {}
        self._learned = [*learned(result, MARKING, SHOWN)]
        parts: dict[str, tuple[str, Callable[[], Iterator[Html]]]] = {
            "result": ("What was learned", self._result),
            "plane": ("The plane", self._plane),
            "lattice": ("The version space", self._lattices),
            "coverage": ("Rule by rule", self._coverage),
            "verdicts": ("Verdicts" if result.entailed else "Predictions", self._verdicts),
            "next": ("What to try next", self._next),
            "trace": ("Step by step", self._trace),
            "examples": ("The examples", self._examples),
        }
        sections = {name: (title, _attempted(part)) for name, (title, part) in parts.items()}
        self.html = self._document({name: part for name, part in sections.items() if part[1]})

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path, self.problem.inputs) as stream:
            stream.write(self.html.encode())

    def _repr_html_(self) -> str:
        size = "width:100%;height:40rem;border:0"
        return (
            f'<iframe sandbox="allow-scripts" style="{size}" srcdoc="{escape(self.html)}"></iframe>'
        )

    def _document(self, sections: dict[str, tuple[str, Html]]) -> str:
        style, script = (
            Html(files(__package__).joinpath(name).read_text("utf-8"))
            for name in ("page.css", "page.js")
        )
        policy = (
            f"default-src 'none'; img-src data:; style-src {_hash(style)}; "
            f"script-src {_hash(script)}; base-uri 'none'; form-action 'none'"
        )
        head = tag(
            "head",
            tag("meta", charset="utf-8"),
            tag("meta", http_equiv="Content-Security-Policy", content=policy),
            tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
            tag("title", Html(escape(harmless(self.problem.name))), " · induce"),
            tag("style", style),
        )
        links = (tag("a", title, href=f"#{name}") for name, (title, _) in sections.items())
        named = f"{Style()(self.problem.name)}: "
        read = (line.removeprefix(named) for line in heading(self.problem, Style()) if line)
        header = tag(
            "header",
            tag("h1", self.problem.name),
            (tag("p", message(line)) for line in read),
            (tag("p", message(f"Notice: {text}")) for text in self.problem.origin.notices),
            tag("nav", links, aria_label="Sections"),
        )
        main = (
            tag("section", tag("h2", title), content, id=name)
            for name, (title, content) in sections.items()
        )
        body = tag("body", header, tag("main", main), tag("script", script))
        return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"

    def _figure(self, name: str, picture: Picture) -> Html:
        self.figures[name] = picture.of(self.problem)
        svg = picture.svg()
        width, height = (float(n) for n in re.findall(r'"([\d.]+)pt"', svg[:1000])[:2])
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        size = {"width": round(width * 1.4), "height": round(height * 1.4)}
        image = tag("img", src=source, alt=picture.caption, **size)
        return tag("figure", image, tag("figcaption", picture.caption, aria_hidden="true"))

    def _result(self) -> Iterator[Html]:
        predictions = MARKING("Predictions", "title")  # they have a section of their own
        yield prose(takewhile(lambda line: line != predictions, self._learned))

    def _plane(self) -> Iterator[Html]:
        if is_planar(self.problem):
            yield self._figure("plane", plane(self.result))

    def _lattices(self) -> Iterator[Html]:
        if isinstance(self.result, VersionSpace) and not self.result.collapse:
            yield self._figure("lattice", lattice(self.result))
        elif isinstance(self.result, OneAgainstRest):
            spaces = [
                (number, name, each)
                for number, (name, each) in enumerate(self.result.results.items(), 1)
                if isinstance(each, VersionSpace) and not each.collapse
            ]
            for number, name, each in spaces[:_CLASSES]:
                yield tag("h3", f"Class {name} against the rest")
                yield self._figure(f"lattice-{number}", lattice(each))
            yield from _rest(len(spaces) - _CLASSES, "class", "classes")

    def _coverage(self) -> Iterator[Html]:
        if isinstance(self.result, RuleList):
            yield self._figure("coverage", coverage(self.result))

    def _verdicts(self) -> Iterator[Html]:
        result, problem = self.result, self.problem
        atoms = problem.query_atoms if isinstance(problem, RelationalProblem) else ()
        count = len(problem.queries) or len(atoms)
        for row in range(min(count, limits.PICTURED_ROWS)):
            if atoms:
                text = instance = atoms[row].text.strip()
            else:
                text = instance_text(problem, problem.queries, row)
                instance = instance_json(problem, problem.queries, row)
            try:
                explanation = result.explain(instance)
                answer, reasons = explanation.answer, _reasons(explanation.steps)
            except InduceError as error:
                answer, reasons = result.classify(instance), _left_out(error)
            verdict, vote = (
                inline(MARKING(cell) if isinstance(cell, str) else MARKING(*cell))
                for cell in answer_cells(answer)
            )
            summary = tag("summary", tag("b", verdict), tag("code", text), tag("small", vote))
            yield tag("details", summary, reasons, open=not row)
        yield from _rest(count - limits.PICTURED_ROWS, "query", "queries")
        if count and self._standing() and not problem.class_languages:
            yield tag("p", f"All this holds {assumption(problem)}.", kind="faint")

    def _standing(self) -> bool:
        """Tell whether there is a version space that has not collapsed."""
        spaces = spaces_of(self.result).values() if self.result.entailed else []
        return any(not space.collapse for space in spaces)

    def _next(self) -> Iterator[Html]:
        result = self.result
        if not self._standing():
            return
        if too_slow(result):
            raise LimitError("this takes long with so many examples; `induce next` does it")
        questions = propose(result).questions
        for question in questions:
            yield tag("p", "The label of this instance would tell the most:")
            text = MARKING(question_text(self.problem, question), "rule")
            yield prose(
                [
                    f"  {text}",
                    MARKING(f"Of the concepts that fit, {split_text(question)}.", "faint"),
                ]
            )
        if not questions:
            yield prose(islice(settled_lines(result, MARKING), len(self._learned), None))

    def _trace(self) -> Iterator[Html]:
        if not is_traced(self.result):
            return
        steps, boundaries = [], "SG" if self.result.entailed else "S"
        found, cut = slides(self.result)
        if cut:
            yield tag("p", cut, kind="faint")
        for slide in found:
            step, name = slide.step, f"step-{slide.step.example:02}"
            title, *lines = trace_lines(self.problem, [step], MARKING, SHOWN, boundaries)
            figure = self._figure(name, slide.picture)
            # Away from the page, it has to say which step it is.
            self.figures[name] = slide.titled.of(self.problem)
            steps.append(tag("li", tag("h3", inline(title)), figure, prose(lines)))
        yield tag(
            "div",
            tag("button", "← Back", type="button", id="back"),
            tag("input", type="range", max=len(steps) - 1, value=0, id="step", aria_label="Step"),
            tag("button", "Next →", type="button", id="forward"),
            tag("output", id="place"),
            id="controls",
            hidden=True,
        )
        yield tag("ol", steps, id="steps")

    def _examples(self) -> Iterator[Html]:
        problem, count = self.problem, len(self.problem.labels)
        given = (problem.given * problem.language.count)[:_COLUMNS]
        columns = problem.examples.columns
        if problem.language.count > 1:  # each object's conditions follow its values
            width = len(problem.attributes)
            columns = tuple(c for i, c in enumerate(columns) if i % width < len(problem.given))
        names = ["", "label", *([a.name for a in given] or ["example"])]
        rows = [tag("tr", (tag("th", name, scope="col") for name in names))]
        for row, label in enumerate(problem.labels[: limits.PICTURED_ROWS]):
            values = [a.spell(a.decode(c.item(row))) for a, c in zip(given, columns, strict=False)]
            if isinstance(problem, RelationalProblem):
                values = [problem.atoms[row].text.strip()]
            role = "" if problem.multiclass else VERDICTS[label]
            cells = [
                tag("td", str(row + 1), kind="number faint"),
                tag("td", problem.classes[label], kind=role),
                *(tag("td", value) for value in values),
            ]
            rows.append(tag("tr", cells))
        if count:
            yield table(rows)
            yield from _rest(count - limits.PICTURED_ROWS, "example")
            yield from _rest(len(problem.given) * problem.language.count - _COLUMNS, "column")


def _attempted(part: Callable[[], Iterator[Html]]) -> Html:
    """Return a section's content. What is refused costs the reader only that section."""
    done = []
    try:
        for block in part():
            done.append(block)
    except InduceError as error:
        done.append(_left_out(error))
    return joined(done)


def _left_out(error: InduceError) -> Html:
    return tag("p", message(f"Left out: {error.message}."), kind="faint")


def _rest(count: int, noun: str, nouns: str = "") -> Iterator[Html]:
    if count > 0:
        yield tag("p", f"Not shown: the other {plural(count, noun, nouns)}.", kind="faint")


def _reasons(steps: tuple[Step, ...]) -> Html:
    items = (tag("li", step.text, _reasons(step.because)) for step in steps)
    return tag("ul", items, kind="reasons") if steps else Html()


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
