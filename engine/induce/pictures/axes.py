"""The two axes of a plane, with their values written out in full."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from induce.model.attributes import Attribute, Column, Extent
from induce.model.problem import Problem
from induce.pictures import theme
from induce.pictures.regions import window
from induce.pictures.text import clip, measure

Ticks = dict[float, str]

# In points: the plot, and the margins around it. The legend is in the right one.
_WIDTH, _HEIGHT = 350.0, 316.0
_RIGHT, _BOTTOM, _TOP = 208.0, 46.0, 19.0


def add_axes(figure: Figure, problem: Problem) -> Axes:
    """Size a figure for a problem's two attributes, and draw their axes on it."""
    (x, y), (x_range, y_range) = problem.given, window(problem)
    x_ticks = _ticks(x, problem.examples.columns[0], x_range, upright=False)
    y_ticks = _ticks(y, problem.examples.columns[1], y_range, upright=True)
    left = max(70.0, 40 + max(map(measure, y_ticks.values()), default=0))
    width, height = left + _WIDTH + _RIGHT, _BOTTOM + _HEIGHT + _TOP
    figure.set_size_inches(width / 72, height / 72)
    axes = figure.add_axes((left / width, _BOTTOM / height, _WIDTH / width, _HEIGHT / height))
    for axis, attribute, ticks in (axes.xaxis, x, x_ticks), (axes.yaxis, y, y_ticks):
        axis.set_ticks([*ticks], [*ticks.values()])
        axis.set_label_text(clip(attribute.name, 300, among=(x.name, y.name)))
    axes.set(xlim=x_range, ylim=y_range)
    return axes


def _ticks(attribute: Attribute, column: Column, extent: Extent, upright: bool) -> Ticks:
    """Return round numbers, as many as have room. Versions and dates are ones that occur."""
    low, high = extent
    scale = (_HEIGHT if upright else _WIDTH) / (high - low)

    def spaced(places: Sequence[float]) -> Ticks:
        ticks, end = Ticks(), -np.inf
        for place in places:
            text = clip(attribute.spell(place), 150) if attribute.textual else f"{place:.15g}"
            half = theme.SIZE if upright else measure(text) / 2 + 4
            if (place - low) * scale - half >= end:
                ticks[place], end = text, (place - low) * scale + half
        return ticks

    if attribute.textual:
        cells = np.unique(column[~attribute.unknown(column) & ~attribute.unseen(column)])
        # Of many, the first in each hundredth of the axis.
        _, first = np.unique(np.floor((cells - low) / (high - low) * 100), return_index=True)
        return spaced(cells[first].tolist())
    for count in (11, 6, 3, 1):
        locator = MaxNLocator(count, integer=attribute.whole, steps=[1, 2, 5, 10], min_n_ticks=1)
        places = [float(at) + 0 for at in locator.tick_values(low, high) if low <= at <= high]
        if len(ticks := spaced(places)) == len(places):
            break
    return ticks
