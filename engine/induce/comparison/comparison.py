"""The outcome of a comparison: as data, as a table, as CSV and as a figure."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from induce.comparison.trials import Score, Trial, score
from induce.documents.style import Style, plural
from induce.documents.words import percent
from induce.model.problem import Problem
from induce.read.tables.writing import field

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from induce.pictures.picture import Picture

UNDEFINED = "undefined"
_SOME_CLASS = "A fit counts as collapsed if even one class is; the others still decide and vote."
Cell = str | tuple[str, str]


class Comparison:
    """`scores` has a `Score` for each learner by title, `curves` a list, and `trials` each fold."""

    def __init__(
        self, problem: Problem, folds: int, repeats: int, seed: int, trials: Sequence[Trial]
    ) -> None:
        self.problem, self.trials = problem, list(trials)
        self.folds, self.repeats, self.seed = folds, repeats, seed
        groups: dict[tuple[str, int | None], list[Trial]] = {}
        for trial in trials:
            groups.setdefault((trial.learner, trial.examples), []).append(trial)
        whole = round(len(problem.labels) * (folds - 1) / folds)
        self.scores: dict[str, Score] = {}
        self.curves: dict[str, list[Score]] = {}
        for (name, size), group in groups.items():
            if size is None:
                self.scores[name] = score(group, whole)
            else:
                self.curves.setdefault(name, []).append(score(group, size))

    @property
    def method(self) -> str:
        """Say how the examples were split."""
        repeated = f", {self.repeats} times over" * (self.repeats > 1)
        count = plural(len(self.problem.labels), "example")
        return f"{self.folds}-fold cross-validation of {count}{repeated}, seed {self.seed}"

    @property
    def title(self) -> str:
        return f"{self.problem.name}: {self.method}"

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

    def lines(self, style: Style) -> Iterator[str]:
        """Yield the text report."""
        yield style(self.method, "title")
        yield from style.table([*self._score_rows()])
        for each in self.scores.values():
            yield from _failures(style, each.learner, [each], "")
        if self.curves:
            yield ""
            yield style("Accuracy (and share decided) by number of training examples", "title")
            rows: list[list[Cell]] = [[(text, "faint") for text in ("examples", *self.curves)]]
            for points in zip(*self.curves.values(), strict=True):
                rows.append([f"{points[0].examples:,}", *map(_point, points)])
            yield from style.table(rows)
            for name, curve in self.curves.items():
                yield from _failures(style, name, curve, " on the curve")
        yield ""
        yield style("Accuracy counts a guess wherever a learner has not decided.", "faint")
        if self.problem.multiclass and any(each.collapse_rate for each in self.scores.values()):
            yield style(_SOME_CLASS, "faint")

    def __repr__(self) -> str:
        return "\n".join(self.lines(Style()))

    def _score_rows(self) -> Iterator[list[Cell]]:
        shares = {"decided": "decided", "then right": "decided_accuracy"}
        if not self.problem.multiclass:
            shares |= {"precision": "precision", "recall": "recall"}
        shares["collapsed"] = "collapse_rate"
        titles = ("learner", "accuracy", "95% interval", *shares, "size", "train", "test")
        yield [(title, "faint") for title in titles]
        for each in self.scores.values():
            ends = each.accuracy_low, each.accuracy_high
            yield [
                (each.learner + " *" * bool(each.failed), "rule"),
                _share(each.accuracy),
                UNDEFINED if None in ends else " to ".join(map(_share, ends)),
                *(_share(getattr(each, name)) for name in shares.values()),
                UNDEFINED if each.size is None else f"{each.size:,.1f}".removesuffix(".0"),
                _duration(each.train_seconds),
                _duration(each.test_seconds),
            ]


def _failures(style: Style, name: str, scores: Sequence[Score], where: str) -> Iterator[str]:
    if failed := sum(each.failed for each in scores):
        reason = next(each.failure for each in scores if each.failed)
        fits = plural(sum(each.trials for each in scores), "fit")
        yield style(f"  * {name} failed in {failed:,} of {fits}{where}: {reason}", "doubt")


def _point(point: Score) -> str:
    decided = "" if point.decided in (None, 1) else f" ({_share(point.decided)})"
    return _share(point.accuracy) + decided + " *" * bool(point.failed)


def _share(share: float | None) -> str:
    return UNDEFINED if share is None else percent(share)


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return UNDEFINED
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
