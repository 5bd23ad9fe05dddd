"""The examples on the page, and which of them each rule, cause, clause or conflict covers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from induce import limits
from induce.documents.blocks import Block
from induce.documents.words import label_role
from induce.learners.result import SHOWN, Part, Result
from induce.model.attributes import Attribute
from induce.model.hypotheses import length
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.model.rows import Indices
from induce.pictures.text import harmless
from induce.words import plural

_PAGE = 50  # rows shown at a time
_COLUMNS = 30  # shown, unless what was learned uses more
_NUMBERED = ("rule", "cause", "clause")
_NONE: Indices = np.zeros(0, np.intp)


class Selection(NamedTuple):
    """Examples that the reader can ask for, by their numbers, counted from 1."""

    title: str
    covered: Indices
    wrong: Indices = _NONE
    noun: str = ""  # of its part, if it has one
    text: str = ""
    attributes: tuple[str, ...] = ()  # that its conditions name

    @property
    def rows(self) -> Indices:
        """Its examples, errors first."""
        return np.concatenate([self.wrong, np.setdiff1d(self.covered, self.wrong)])

    @property
    def counts(self) -> str:
        missed = len(np.setdiff1d(self.wrong, self.covered))
        counts = [plural(len(self.covered), "example")]
        if (errors := len(self.wrong) - missed) and (self.noun or errors < len(self.covered)):
            counts.append(f"{errors:,} of them wrong")
        return ", ".join(counts) + f"; it misses {missed:,} more" * bool(missed)


class TextColumn(NamedTuple):
    """A column as its distinct `texts` and, for each row, the position of its own among them."""

    name: str
    texts: Sequence[str]
    cells: Sequence[int]
    style: str = ""
    roles: Sequence[str] = ()  # of the texts


class Examples(Block):
    """A table that the page's script fills from `data`, with one of the `selections` at a time.

    The first selection is every example. `numbers` are those of the examples that the page holds.
    """

    kind = "examples"
    page = _PAGE

    def __init__(self, result: Result, rules: Result | None = None) -> None:
        """With `rules`, which predict in the place of `result`, the errors are theirs."""
        problem = result.problem
        self.selections = [*_selections(rules or result)]
        if rules:
            self.selections += [each for each in _selections(result) if each.noun]
        self.numbers = _held(len(problem.labels), self.selections)
        self.wrong = set(self.selections[0].wrong.tolist())
        self.leading = [*_leading_columns(rules or result, self.numbers)]
        self.columns = [*_value_columns(problem, self.numbers - 1, self.selections)]

    @property
    def links(self) -> dict[str, int]:
        """The position of each selection by its part's text, where no other has the same."""
        count = Counter(each.text for each in self.selections)
        found = enumerate(self.selections)
        return {each.text: at for at, each in found if each.text and count[each.text] == 1}

    @property
    def data(self) -> dict[str, Any]:
        def positions(numbers: Indices) -> Any:
            return np.searchsorted(self.numbers, numbers[np.isin(numbers, self.numbers)]).tolist()

        def column(each: TextColumn) -> dict[str, Any]:
            texts = [*map(harmless, each.texts)]
            return each._replace(name=harmless(each.name), texts=texts)._asdict()

        selections = [
            {
                "counts": each.counts,
                "total": len(rows := each.rows),
                "rows": positions(rows if at else self.numbers),
                "wrong": positions(each.wrong),
                "missed": positions(np.setdiff1d(each.wrong, each.covered)),
                "attributes": [*map(harmless, each.attributes)],
            }
            for at, each in enumerate(self.selections)
        ]
        return {
            "page": self.page,
            "numbers": self.numbers.tolist(),
            "leading": [*map(column, self.leading)],
            "columns": [*map(column, self.columns)],
            "selections": selections,
        }


def _selections(result: Result) -> Iterator[Selection]:
    problem = result.problem
    wrong = _NONE if result.collapsed else np.array(result.misclassified, np.intp)
    yield Selection("All examples", np.arange(len(problem.labels)) + 1, wrong)
    if len(wrong):
        yield Selection("The errors", wrong, wrong)
    by_class: Mapping[str, Result] = result.results
    for name, each in (by_class or {"": result}).items():
        parts = [
            part for at, part in enumerate(each.parts) if part.noun in _NUMBERED or at < 2 * SHOWN
        ]
        for number, part in enumerate(parts, 1):
            title = f"{name}: " * bool(name) + _title(problem, part, number)
            terms = part.hypothesis.terms if part.hypothesis is not None else ()
            names = dict.fromkeys(a.name for term in terms for a, _ in term.conditions)
            yield Selection(title, part.covered, part.wrong, part.noun, part.text, (*names,))


def _title(problem: Problem, part: Part, number: int) -> str:
    if part.noun == "conflict":
        return "The conflict"
    if part.noun == "rule" and part.label is not None:
        label = problem.classes[part.label]
        if _is_default(part):
            return f"Otherwise {label}"
        return f"Rule {number}: {label} if {part.text}"
    return f"{part.noun.title()} {number}: " * (part.noun in _NUMBERED) + part.text


def _is_default(part: Part) -> bool:
    return part.noun == "rule" and part.hypothesis is not None and not length(part.hypothesis)


def _held(count: int, selections: Sequence[Selection]) -> Indices:
    """Return the numbers of the examples that the page holds. If there are too many, it takes the
    first page of each selection, then the errors, then the start of the table."""
    wanted = [each.rows[:_PAGE] for each in selections] + [each.wrong for each in selections]
    numbers = np.concatenate([*wanted, np.arange(min(count, limits.PICTURED_ROWS)) + 1])
    _, first = np.unique(numbers, return_index=True)
    return np.sort(numbers[np.sort(first)[: limits.PICTURED_ROWS]])


def _leading_columns(result: Result, numbers: Indices) -> Iterator[TextColumn]:
    """Yield each example's line in its file, the parts that cover it, its weight and its label."""
    problem, rows = result.problem, numbers - 1
    if problem.lines is not None and problem.lines.any():
        yield _coded("line", [str(line or "") for line in problem.lines[rows]], "number faint")
    parts = () if result.results else result.parts
    if parts and parts[0].noun in _NUMBERED:
        covering: list[list[str]] = [[] for _ in numbers]
        for number, part in enumerate(parts, 1):
            for at in np.flatnonzero(np.isin(numbers, part.covered)):
                covering[at] += [] if _is_default(part) else [str(number)]
        yield _coded(parts[0].noun, [", ".join(some) or "–" for some in covering], "number")
    if problem.weights is not None:
        yield _coded("weight", [f"{weight:.10g}" for weight in problem.weights[rows]], "number")
    roles = [label_role(problem, label) for label in range(len(problem.classes))]
    yield TextColumn("label", problem.classes, problem.labels[rows].tolist(), roles=roles)


def _coded(name: str, texts: Sequence[str], style: str = "") -> TextColumn:
    codes = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return TextColumn(name, [*codes], [codes[text] for text in texts], style)


def _value_columns(
    problem: Problem, rows: Indices, selections: Sequence[Selection]
) -> Iterator[TextColumn]:
    """Yield the columns in the table's order. Of many, those that the shortest parts name."""
    if isinstance(problem, RelationalProblem):
        yield _coded("atom", [problem.atoms[row].text.strip() for row in rows])
        return
    shortest = sorted((each.attributes for each in selections), key=len)
    used = dict.fromkeys(name for names in shortest for name in names)
    count = min(max(_COLUMNS, len(used)), limits.PICTURED_COLUMNS)
    shown = {*[*used | dict.fromkeys(a.name for a in problem.given)][:count]}
    for attribute, column in zip(problem.layout, problem.examples.columns, strict=True):
        if attribute.given and attribute.name in shown:
            yield _spelled(attribute, column[rows])


def _spelled(attribute: Attribute, column: Any) -> TextColumn:
    distinct, cells = np.unique(column, return_inverse=True)
    texts = [attribute.spell(attribute.decode(cell)) for cell in distinct.tolist()]
    return TextColumn(attribute.name, texts, cells.tolist())
