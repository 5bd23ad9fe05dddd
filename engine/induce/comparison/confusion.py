"""`induce.score`: how a result does on examples that it was not learned from."""

import os
from collections import Counter
from typing import Any

import numpy as np

from induce import api
from induce.documents.blocks import Document, Paragraph, Span, Table
from induce.documents.style import Style
from induce.documents.words import percent
from induce.errors import InduceError
from induce.learners.result import Result
from induce.learners.validation import wilson
from induce.model.problem import Problem
from induce.model.relational import RelationalProblem
from induce.read import held_out
from induce.words import plural

_WIDEST = 12  # classes, past which a matrix is too wide to read


def score(result: Result, test: Any, labels: Any = None, **options: Any) -> "Confusion":
    """Score a result on labelled examples: a file, a problem, or instances with their `labels`.

    The file is a table, one that `load` reads as a problem, or one of `pos(…).` and `neg(…).`
    facts. The options, `header` and `encoding`, say how to read it.
    """
    if not isinstance(result, Result):
        raise InduceError("`score` takes a result", help="make one with `learn`")
    return Confusion(result, read_test(result.problem, test, labels, **options))


def read_test(
    problem: Problem,
    test: Any,
    labels: Any = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> held_out.HeldOut:
    """Return the examples to test on, in a problem's codes, once they are checked."""
    found = _read(problem, test, labels, header, encoding)
    if isinstance(found.problem, RelationalProblem):
        from induce.relational.prover import Prover

        Prover(found.problem).check(found.problem.atoms)
    return found


def _read(
    problem: Problem, test: Any, labels: Any, header: bool | None, encoding: str | None
) -> held_out.HeldOut:
    if isinstance(test, Problem):
        return held_out.from_problem(problem, test)
    if not isinstance(test, str | os.PathLike):
        return held_out.from_data(problem, test, labels)
    path = os.fspath(test)
    if os.path.isdir(path) or path.lower().endswith((".concept", ".b")):
        return held_out.from_problem(problem, api.load(path, encoding=encoding))
    return held_out.from_file(problem, path, header, encoding)


class Confusion:
    """`confusion[label][answer]` counts examples. An answer in doubt is among the `errors`."""

    def __init__(self, result: Result, test: held_out.HeldOut) -> None:
        self.notices = list(test.notices)
        known, classes = result.problem.classes, test.problem.classes
        self._doubt = "?" if "doubt" in classes else "doubt"
        said, labels = result.predict(test.problem), test.problem.labels
        self.examples, self.doubt = len(labels), int((said < 0).sum())
        self.misclassified: list[int] = (np.flatnonzero(said != labels) + 1).tolist()
        self.errors = len(self.misclassified)
        self.accuracy = (self.examples - self.errors) / self.examples
        counts = Counter(zip(labels.tolist(), said.tolist(), strict=True))
        order = [*range(len(known))][:: 1 if result.problem.multiclass else -1]
        answers = {known[i]: i for i in order} | ({self._doubt: -1} if self.doubt else {})
        self.confusion = {
            classes[label]: {name: counts[label, i] for name, i in answers.items()}
            for label in [*order, *range(len(known), len(classes))]
        }

    def as_dict(self) -> dict[str, Any]:
        """Return what `--json` prints under `test`."""
        names = ("examples", "errors", "accuracy", "confusion", "doubt", "misclassified")
        return {name: getattr(self, name) for name in names}

    def describe(self, title: str = "Test") -> Document:
        right, wrong = self.examples - self.errors, self.errors - self.doubt
        low, high = map(percent, wilson(self.accuracy, self.examples))
        yield Paragraph(
            Span(title, "title"),
            f": {right:,} of {plural(self.examples, 'example')} right, {wrong:,} wrong",
            f", {self.doubt:,} in doubt" * bool(self.doubt),
            f"; accuracy {percent(self.accuracy)} (95% interval {low} to {high})",
        )
        yield self._matrix() if len(self.confusion) <= _WIDEST else self._by_class()
        if self.doubt:
            decided = f" Of the rest, {percent(right / (right + wrong))} are." if right else ""
            yield Paragraph(f"An answer in doubt does not count as right.{decided}", role="faint")

    def __repr__(self) -> str:
        return Style().text(self.describe())

    def _matrix(self) -> Table:
        answers = next(iter(self.confusion.values()))
        rows = ([label, *(f"{n:,}" for n in row.values())] for label, row in self.confusion.items())
        return Table(rows, ("label \\ answer", *answers), range(1, len(answers) + 1))

    def _by_class(self) -> Table:
        rows = []
        for label, row in self.confusion.items():
            others = Counter({name: n for name, n in row.items() if n and name != label})
            taken = ", ".join(f"{name} ({n:,})" for name, n in others.most_common(3))
            rows.append([label, f"{row.get(label, 0):,}", f"{sum(row.values()):,}", taken])
        return Table(rows, ("label", "right", "of", "commonest other answers"), (1, 2))
