"""A comparison as a matplotlib figure."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from induce.bench.trials import Score
from induce.errors import printable
from induce.show.words import percent

if TYPE_CHECKING:
    from induce.bench.comparison import Comparison

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "osD^vPX*"
_LOOK = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": "#e5e5e5",
    "text.parse_math": False,  # a name may hold a dollar sign
}
_MEASURES = {
    "accuracy": "Accuracy, with 95% interval",
    "decided": "Share decided",
    "decided_accuracy": "Accuracy where decided",
    "collapse_rate": "Collapse rate",
    "size": "Size, in conditions",
    "train_seconds": "Training time, ms",
    "test_seconds": "Testing time, ms",
}
_SHARES = ("accuracy", "decided", "decided_accuracy", "collapse_rate")


def figure(comparison: "Comparison") -> Figure:
    with rc_context(_LOOK):
        drawn = _curves(comparison) if comparison.curves else _scores(comparison)
        title = printable(f"{comparison.problem.name}: {comparison.method}")
        drawn.suptitle(title, x=0.01, ha="left", fontweight="bold")
    return drawn


def _scores(comparison: "Comparison") -> Figure:
    scores = [*comparison.scores.values()]
    drawn = Figure(figsize=(12, 1.8 + 0.75 * len(scores)), layout="constrained")
    first, *rest = _MEASURES
    panels = drawn.subplot_mosaic([[first, first, *rest[:2]], rest[2:]], sharey=True)
    places, colours = range(len(scores)), [_COLOURS[i % len(_COLOURS)] for i in range(len(scores))]
    for measure, axes in panels.items():
        values = _values(scores, measure)
        ends = _values(scores, "accuracy_high") if measure == first else values
        axes.barh(places, [0 if math.isnan(v) else v for v in values], 0.65, color=colours)
        if measure == first:
            axes.hlines(places, _values(scores, "accuracy_low"), ends, color="black")
        for place, value, end in zip(places, values, ends, strict=True):
            text = percent(value) if measure in _SHARES else f"{value:,.1f}"
            text, end = ("undefined", 0) if math.isnan(value) else (text, end)
            axes.annotate(text, (end, place), (4, 0), textcoords="offset points", va="center")
        top = 1 if measure in _SHARES else max((v for v in values if v > 0), default=1)
        axes.set(title=_MEASURES[measure], xlim=(0, top * (1.14 if measure == first else 1.3)))
        axes.set(xticks=[], ylim=(len(scores) - 0.5, -0.5))
        axes.set_yticks(places, [printable(each.learner) for each in scores])
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(length=0)
    return drawn


def _curves(comparison: "Comparison") -> Figure:
    drawn = Figure(figsize=(12, 6.8), layout="constrained")
    panels = drawn.subplot_mosaic(
        [
            ["accuracy", "accuracy", "decided", "decided_accuracy"],
            ["accuracy", "accuracy", "collapse_rate", "size"],
            ["accuracy", "accuracy", "train_seconds", "test_seconds"],
        ],
        sharex=True,
    )
    for measure, axes in panels.items():
        for i, curve in enumerate(comparison.curves.values()):
            sizes, colour = [point.examples for point in curve], _COLOURS[i % len(_COLOURS)]
            marker, dashes = _MARKERS[i % len(_MARKERS)], ("-", "--", "-.", ":")[i % 4]
            axes.plot(sizes, _values(curve, measure), color=colour, marker=marker, ms=4, ls=dashes)
            if measure == "accuracy":
                low, high = (_values(curve, f"accuracy_{end}") for end in ("low", "high"))
                axes.fill_between(sizes, low, high, color=colour, alpha=0.12, linewidth=0)
        _dress(axes, measure)
    names = [*map(printable, comparison.curves)]
    panels["accuracy"].legend(panels["accuracy"].lines, names, frameon=False, loc="best")
    drawn.supxlabel("Training examples", fontsize=11)
    return drawn


def _dress(axes: Axes, measure: str) -> None:
    plain = FuncFormatter(lambda value, _: f"{value:,.10g}")
    axes.set(title=_MEASURES[measure], xscale="log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 100 * low else (1,)))
    axes.xaxis.set(major_formatter=plain, minor_formatter=NullFormatter())
    axes.grid()
    if measure in _SHARES:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_ylim(
            None if measure == "accuracy" else -0.04, 1.01 if measure == "accuracy" else 1.04
        )
    elif any(value > 0 for line in axes.lines for value in _heights(line.get_ydata())):
        axes.set_yscale("log", nonpositive="mask")
        axes.yaxis.set(major_formatter=plain, minor_formatter=NullFormatter())


def _heights(data: object) -> Iterable[float]:
    return data if isinstance(data, Iterable) else ()


def _values(scores: Sequence[Score], measure: str) -> list[float]:
    scale = 1000 if measure.endswith("seconds") else 1
    values = (getattr(each, measure) for each in scores)
    return [math.nan if value is None else value * scale for value in values]
