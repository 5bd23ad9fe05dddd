"""A comparison as a matplotlib figure."""

import math
from collections.abc import Sequence
from itertools import count
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from induce.comparison.scores import Scores
from induce.comparison.trials import Score
from induce.documents.words import percent
from induce.errors import printable
from induce.pictures import theme

_LOOK: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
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
# Each of these has its colour in every figure.
_REGULARS = ("version-space", "find-s", "rules", "rote", "tree", "forest", "logistic", "neighbours")
_DASHES = ("-", "--", "-.", ":")


def draw(comparison: Scores, figure: Figure) -> None:
    with rc_context(_LOOK):
        figure.set_layout_engine("constrained")
        (_curves if comparison.curves else _scores)(comparison, figure)
        figure.suptitle(printable(comparison.title), x=0.01, ha="left", fontweight="bold")


def _telling(comparison: Scores, scores: Sequence[Score]) -> dict[str, str]:
    """Return the titles of the measures beside accuracy, without those that would show nothing."""

    def tells(each: Score, measure: str) -> bool:
        usual = {"decided": 1, "decided_accuracy": each.accuracy, "collapse_rate": 0}
        return getattr(each, measure) not in (None, usual.get(measure))

    titles = dict(_MEASURES)
    if comparison.problem.multiclass:
        titles["collapse_rate"] = "Fits with a collapsed class"
    return {
        measure: title
        for measure, title in titles.items()
        if measure == "accuracy" or any(tells(each, measure) for each in scores)
    }


def _slots(names: Sequence[str]) -> list[int]:
    """Return each learner's place in the theme's series."""
    own = {name: slot for slot, name in enumerate(_REGULARS) if name in names}
    free = (slot for slot in count() if slot not in own.values())
    return [own[name] if name in own else next(free) for name in names]


def _nth(looks: Sequence[str], slot: int) -> str:
    return looks[slot % len(looks)]


def _scores(comparison: Scores, figure: Figure) -> None:
    scores = [*comparison.scores.values()]
    figure.set_size_inches(12, 1.8 + 0.75 * len(scores))
    titles = _telling(comparison, scores)
    first, *rest = titles
    cells = [first, first, *rest, *"." * (len(rest) % 2)]
    half = len(cells) // 2
    panels = figure.subplot_mosaic([cells[:half], cells[half:]], sharey=True)
    places = range(len(scores))
    colours = [_nth(theme.SERIES, slot) for slot in _slots([*comparison.scores])]
    for measure, axes in panels.items():
        values = _values(scores, measure)
        ends = _values(scores, "accuracy_high") if measure == first else values
        axes.barh(places, [0 if math.isnan(v) else v for v in values], 0.65, color=colours)
        if measure == first:
            axes.hlines(places, _values(scores, "accuracy_low"), ends, color="black")
        for place, value, end in zip(places, values, ends, strict=True):
            text = percent(value) if measure in _SHARES else f"{value:,.{int(value < 100)}f}"
            text, end = ("undefined", 0) if math.isnan(value) else (text, end)
            axes.annotate(text, (end, place), (4, 0), textcoords="offset points", va="center")
        top = 1 if measure in _SHARES else max((v for v in values if v > 0), default=1)
        axes.set(title=titles[measure], xlim=(0, top * (1.14 if measure == first else 1.3)))
        axes.set(xticks=[], ylim=(len(scores) - 0.5, -0.5))
        axes.set_yticks(places, [printable(each.learner) for each in scores])
        axes.spines["bottom"].set_visible(False)
        axes.tick_params(length=0)


def _curves(comparison: Scores, figure: Figure) -> None:
    figure.set_size_inches(12, 6.8)
    titles = _telling(comparison, [point for c in comparison.curves.values() for point in c])
    first, *rest = titles
    across = 1 + (len(rest) > 3)
    rest += ["."] * (len(rest) % across)
    rows: Any = [[first, first, *rest[at : at + across]] for at in range(0, len(rest) or 1, across)]
    panels = figure.subplot_mosaic(rows, sharex=True)
    series = [
        (curve, _nth(theme.SERIES, slot), _nth(theme.MARKERS, slot), _nth(_DASHES, slot))
        for curve, slot in zip(
            comparison.curves.values(), _slots([*comparison.curves]), strict=True
        )
    ]
    for measure, axes in panels.items():
        for curve, colour, marker, dashes in series:
            sizes = [point.examples for point in curve]
            axes.plot(sizes, _values(curve, measure), color=colour, marker=marker, ms=4, ls=dashes)
            if measure == "accuracy":
                low, high = (_values(curve, f"accuracy_{end}") for end in ("low", "high"))
                axes.fill_between(sizes, low, high, color=colour, alpha=0.12, linewidth=0)
        _dress(axes, measure, [v for curve, *_ in series for v in _values(curve, measure) if v > 0])
        axes.set_title(titles[measure])
        if measure in (first, *[*titles][-across:]):  # with no panel below
            axes.set_xlabel("Training examples")
            axes.tick_params(labelbottom=True)
            axes.xaxis.label.set_visible(True)
    names = [*map(printable, comparison.curves)]
    columns = max(1, min(len(names), 130 // (10 + max(map(len, names)))))
    figure.legend(panels["accuracy"].lines, names, loc="outside lower left", ncols=columns)


def _dress(axes: Axes, measure: str, heights: Sequence[float]) -> None:
    plain = FuncFormatter(lambda value, _: f"{value:,.10g}")
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 300 * low else (1,)))
    axes.xaxis.set(major_formatter=plain, minor_formatter=NullFormatter())
    axes.grid()
    if measure in _SHARES:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_ylim(
            None if measure == "accuracy" else -0.04, 1.01 if measure == "accuracy" else 1.04
        )
    elif heights and max(heights) > 30 * min(heights):
        axes.set_yscale("log", nonpositive="mask")
        axes.yaxis.set(major_formatter=plain, minor_formatter=NullFormatter())
    else:
        axes.set_ylim(bottom=0)


def _values(scores: Sequence[Score], measure: str) -> list[float]:
    scale = 1000 if measure.endswith("seconds") else 1
    values = (getattr(each, measure) for each in scores)
    return [math.nan if value is None else value * scale for value in values]
