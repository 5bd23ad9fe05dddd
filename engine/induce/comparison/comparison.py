"""The outcome of a comparison: as data, as a table, as CSV and as a figure."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from induce.comparison.scores import Scores
from induce.comparison.trials import Score
from induce.documents.blocks import BLANK, Document, Heading, Lines, Paragraph, Span, Table, Text
from induce.documents.style import Style
from induce.documents.words import percent
from induce.read.tables.writing import field
from induce.words import plural

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from induce.pictures.picture import Picture

UNDEFINED = "undefined"
_SOME_CLASS = "A fit counts as collapsed if even one class is; the others still decide and vote."
_GUESSES = "Accuracy counts a guess wherever a learner has not decided."


class Comparison(Scores):
    """The scores, and the ways to show them."""

    def as_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "examples": len(self.problem.labels),
            "folds": self.folds,
            "repeats": self.repeats,
            "seed": self.seed,
            "scores": [each._asdict() for each in self.scores.values()],
            "curves": [each._asdict() for curve in self.curves.values() for each in curve],
            "trials": [trial._asdict() for trial in self.trials],
        }

    def as_csv(self) -> str:
        """Return a row for each learner, and then for each point of its curve."""
        lines = [",".join(("part", *Score._fields))]
        points = [("curve", each) for curve in self.curves.values() for each in curve]
        for part, each in [*(("score", each) for each in self.scores.values()), *points]:
            cells = ("" if value is None else field(str(value)) for value in each)
            lines.append(",".join((part, *cells)))
        return "\n".join(lines) + "\n"

    def picture(self) -> "Picture":
        """Draw the learning curves if there are any, and otherwise the scores."""
        from induce.pictures.picture import Picture, need_matplotlib

        need_matplotlib()
        from induce.comparison.plots import draw

        return Picture(self.title, partial(draw, self)).of(self.problem)

    def plot(self) -> "Figure":
        """Return the picture as a matplotlib figure."""
        return self.picture().figure()

    def describe(self) -> Document:
        yield from (Heading(self.method), self._score_table())
        for each in self.scores.values():
            yield from _failures(each.learner, [each], "")
        if self.curves:
            yield BLANK
            yield Heading("Accuracy (and share decided) by number of training examples")
            sizes = zip(*self.curves.values(), strict=True)
            rows = ([f"{points[0].examples:,}", *map(_point, points)] for points in sizes)
            yield Table(rows, ("examples", *self.curves))
            for name, curve in self.curves.items():
                yield from _failures(name, curve, " on the curve")
        yield from (BLANK, Paragraph(_GUESSES, role="faint"))
        if self.problem.multiclass and any(each.collapse_rate for each in self.scores.values()):
            yield Paragraph(_SOME_CLASS, role="faint")

    def __repr__(self) -> str:
        return Style().text(self.describe())

    def _score_table(self) -> Table:
        shares = {"decided": "decided", "then right": "decided_accuracy"}
        if not self.problem.multiclass:
            shares |= {"precision": "precision", "recall": "recall"}
        shares["collapsed"] = "collapse_rate"
        titles = ("learner", "accuracy", "95% interval", *shares, "size", "train", "test")
        rows: list[list[Text]] = []
        for each in self.scores.values():
            ends = each.accuracy_low, each.accuracy_high
            row: list[Text] = [
                Span(each.learner + " *" * bool(each.failed), "rule"),
                _share(each.accuracy),
                UNDEFINED if None in ends else " to ".join(map(_share, ends)),
                *(_share(getattr(each, name)) for name in shares.values()),
                UNDEFINED if each.size is None else f"{each.size:,.1f}".removesuffix(".0"),
                _duration(each.train_seconds),
                _duration(each.test_seconds),
            ]
            rows.append(row)
        return Table(rows, titles)


def _failures(name: str, scores: Sequence[Score], where: str) -> Document:
    if failed := sum(each.failed for each in scores):
        reason = next(each.failure for each in scores if each.failed)
        fits = plural(sum(each.trials for each in scores), "fit")
        yield Lines([f"* {name} failed in {failed:,} of {fits}{where}: {reason}"], "doubt")


def _point(point: Score) -> str:
    decided = "" if point.decided in (None, 1) else f" ({_share(point.decided)})"
    return _share(point.accuracy) + decided + " *" * bool(point.failed)


def _share(share: float | None) -> str:
    return UNDEFINED if share is None else percent(share)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return UNDEFINED
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
