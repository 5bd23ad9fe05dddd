"""Two numeric attributes: the examples, S and G, and the regions of each answer."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from induce.errors import InduceError
from induce.learners.result import RowResult
from induce.model.answers import DOUBT, VERDICTS
from induce.model.hypotheses import Hypothesis, Range
from induce.model.problem import Problem
from induce.model.rows import Indices
from induce.pictures import theme
from induce.pictures.axes import add_axes
from induce.pictures.picture import Picture
from induce.pictures.regions import Regions, Window, is_planar, regions, sides, too_slow, window
from induce.pictures.text import clip
from induce.words import numbered, plural

_POINTS = 1_500  # examples drawn
_CLASSES = 10
# One for each member of G that is drawn: the lengths of its dashes and gaps.
_DASHES = (
    (5, 2),
    (1, 2),
    (7, 2, 1, 2),
    (2.5, 4),
    (12, 3),
    (4, 2, 1, 2, 1, 2),
    (1, 5),
    (9, 2, 3, 2),
)
_NAMES = {"S": "S, most specific", "G": "G, most general"}
_LEGEND = 160.0  # points, for one entry
# Minus and plus as shapes with a white rim, since the examples that matter lie on an outline.
_SIGNS: Any = (Path([(-1, -0.3), (1, -0.3), (1, 0.3), (-1, 0.3), (0, 0)], closed=True), "P")


class Outline(NamedTuple):
    name: str
    hypotheses: Sequence[Hypothesis]
    style: dict[str, Any]


def plane(result: RowResult, whole: Problem | None = None, newest: int | None = None) -> Picture:
    """Draw a result. A step of a trace has the axes of the `whole` problem, and rings its `newest`
    example."""
    problem = result.problem
    if not is_planar(problem):
        raise InduceError(
            "only a problem with two numeric attributes, and no others, has a plane",
            help="leave a table's other columns out with `ignore`",
        )
    if len(problem.classes) > _CLASSES:
        raise InduceError(f"a plane shows at most {_CLASSES} classes")
    limits = window(whole or problem)
    conflict = [] if result.results else result.conflict
    found = None if conflict or too_slow(result) else regions(result, limits)
    outlines = [] if conflict else [*_outlines(result)]
    known = ~np.isnan(problem.examples.columns[0]) & ~np.isnan(problem.examples.columns[1])
    drawn = _sample(problem, known)
    if newest is not None:
        ring, ringed = "the new example", np.array([newest])
    elif conflict:
        ring, ringed = "in conflict", np.array(conflict) - 1
    else:
        labels = result.answers(problem.examples.take(drawn), votes=False).labels
        ring, ringed = "misclassified", drawn[(labels != problem.labels[drawn]) & (labels != DOUBT)]
    drawn = np.union1d(drawn, ringed[known[ringed]])

    def draw(figure: Figure) -> None:
        axes = add_axes(figure, whole or problem)
        keys = [*_points(axes, problem, drawn, ring, ringed[known[ringed]], whole is None)]
        keys += [_outline(axes, problem, limits, outline) for outline in outlines]
        keys += _regions(axes, result, found) if found else []
        names = [str(key.get_label()) for key in keys]
        axes.legend(
            keys,
            [" " * name.startswith("_") + clip(name, _LEGEND, names) for name in names],
            handlelength=2.8,
            loc="upper left",
            bbox_to_anchor=(1.03, 1),
            borderaxespad=0,
            labelspacing=0.75 if len(keys) < 16 else 0.25,
            fontsize=9.5,
        )

    names = [attribute.name for attribute in problem.given]
    sentences = [f"{plural(len(problem.labels), 'example')} by {' and '.join(names)}."]
    if conflict:
        sentences.append(f"No concept fits {numbered(conflict)}.")
    elif not found:
        sentences.append("With so many examples, the regions would take too long to find.")
    elif not found.exact:
        sentences.append("The regions are sampled on a grid, so their edges are approximate.")
    if found and any(
        a.whole and high - low < 60 for a, (low, high) in zip(problem.given, limits, strict=True)
    ):
        sentences.append("Each whole number has a cell, so edges run between the numbers.")
    if len(drawn) < known.sum():
        sentences.append(f"Only {len(drawn):,} of the examples are drawn; all were learned from.")
    if not known.all():
        sentences.append(
            f"Not drawn: {plural(int((~known).sum()), 'example')} with an unknown value."
        )
    return Picture(" ".join(sentences), draw)


def _outlines(result: RowResult) -> Iterator[Outline]:
    if result.problem.background:  # a hypothesis need not be a rectangle
        return
    solid = {"color": theme.SPECIFIC, "linewidth": 2.0}
    for name, (members, complete) in result.outlines(len(_DASHES)).items():
        title, count = _NAMES.get(name, name), len(members)
        if not any(member.terms for member in members):
            continue
        if name != "G":
            yield Outline(
                title + f" ({count}{' of them' * (not complete)})" * (count > 1), members, solid
            )
            continue
        for number, (member, dash) in enumerate(zip(members, _DASHES, strict=False), 1):
            which = f" ({number} of {count}{'+' * (not complete)})" * (count > 1)
            dashed = {"color": theme.GENERAL, "linewidth": 1.3, "linestyle": (0, dash)}
            yield Outline(title + which, [member], dashed)


def _sample(problem: Problem, known: Any) -> Indices:
    """Choose evenly within each class, and keep its outermost examples, on which S rests."""
    x, y = problem.examples.columns[:2]
    share, chosen = _POINTS / max(1, int(known.sum())), [np.zeros(0, np.intp)]
    for label in range(len(problem.classes)):
        rows = np.flatnonzero(known & (problem.labels == label))
        count = max(50, int(len(rows) * share))
        if len(rows) > count:
            rows = rows[np.lexsort((y[rows], x[rows]))]
            some = np.random.default_rng(0).choice(len(rows), count, replace=False)
            rows = rows[np.r_[some, 0, -1, y[rows].argmin(), y[rows].argmax()]]
        chosen.append(rows)
    return np.unique(np.concatenate(chosen))


def _colour(problem: Problem, label: int) -> str:
    if label == DOUBT:
        return theme.FAINT if problem.multiclass else theme.DOUBT
    series = theme.SERIES if problem.multiclass else (theme.NEGATIVE, theme.POSITIVE)
    return series[label % len(series)]


def _points(
    axes: Axes, problem: Problem, drawn: Indices, ring: str, ringed: Indices, queries: bool
) -> Iterator[Artist]:
    x, y = problem.examples.columns[:2]
    size = float(np.clip(34 / max(1, len(drawn)) ** 0.3, 4, 10))

    def plot(name: str, x: Any, y: Any, marker: Any, size: float, **style: Any) -> Artist:
        style |= {"marker": marker, "linestyle": "", "label": name}
        axes.plot(x, y, markersize=size, clip_on=False, zorder=5, **style)
        return Line2D([], [], markersize=max(min(size, 12), 8), **style)

    for label in range(len(problem.classes))[:: 1 if problem.multiclass else -1]:
        rows, colour = drawn[problem.labels[drawn] == label], _colour(problem, label)
        name = problem.classes[label]
        if problem.multiclass:
            marker, wide = theme.MARKERS[label % len(theme.MARKERS)], size * 0.9
        else:
            marker, wide = _SIGNS[label], size * 1.2
            name = f"{name} example" if name in VERDICTS else name
        yield plot(name, x[rows], y[rows], marker, wide, c=colour, mec="white", mew=size / 11)
    hollow = {"mfc": "none", "mec": theme.INK, "mew": min(1.1, size / 8)}
    if len(ringed):
        yield plot(ring, x[ringed], y[ringed], "o", size * 1.9, **hollow)
    if queries and len(problem.queries):
        x, y = (column[:_POINTS] for column in problem.queries.columns[:2])
        yield plot("query", x, y, "D", size * 0.7, **hollow)


def _outline(axes: Axes, problem: Problem, limits: Window, outline: Outline) -> Artist:
    for term in (term for hypothesis in outline.hypotheses for term in hypothesis.terms):
        # An end that is not there lies outside the picture.
        box = [(2 * low - high, 2 * high - low) for low, high in limits]
        for attribute, span in term.conditions:
            at = problem.positions[attribute.name]
            if isinstance(span, Range):
                low, high = np.clip(sides(attribute, span), *box[at])
                box[at] = low, high
        (left, right), (bottom, top) = box
        corner, style = (left, bottom), outline.style
        axes.add_patch(Rectangle(corner, right - left, top - bottom, fill=False, zorder=3, **style))
    return Line2D([], [], label=outline.name, **outline.style)


def _regions(axes: Axes, result: RowResult, found: Regions) -> Iterator[Artist]:
    """With one concept, positive is shaded, doubt is hatched and negative is left white."""
    problem, present = result.problem, np.unique(found.labels)
    for label in [*range(len(problem.classes)), DOUBT] if problem.multiclass else [1, DOUBT, 0]:
        if label not in present:
            continue
        colour, hatch, strength = _colour(problem, label), "///", 0.15
        if label == DOUBT:
            name = "no one class is certain" if problem.multiclass else "in doubt"
        else:
            name = f"{'certainly' if result.entailed else 'predicted'} {problem.classes[label]}"
            hatch = theme.HATCHES[label] if problem.multiclass else ""
            strength = strength if problem.multiclass else 0.25 * label
        style: dict[str, Any] = {"facecolor": theme.tint(colour, strength), "hatch": hatch}
        style["edgecolor"] = theme.tint(colour if strength else theme.FAINT, 0.45)
        axes.add_artist(PathPatch(_area(found, label), linewidth=0, **style))
        yield Patch(label=name, linewidth=0.6, **style)
    if found.exact and (result.results or not (result.entailed or result.outlines(1))):
        axes.add_artist(PathPatch(_borders(found), fill=False, color=theme.FAINT, linewidth=0.6))


def _borders(found: Regions) -> Path:
    """Return the lines between cells with different answers."""
    x, y = found.x, found.y
    (i, j), (k, m) = (np.nonzero(np.diff(found.labels, axis=axis)) for axis in (0, 1))
    upright, level = (
        [(x[i + 1], y[j]), (x[i + 1], y[j + 1])],
        [(x[k], y[m + 1]), (x[k + 1], y[m + 1])],
    )
    ends = np.concatenate([upright, level], axis=2).transpose(2, 0, 1)
    return Path(ends.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(ends)))


def _area(found: Regions, label: int) -> Path:
    """Return the cells of one answer as one path, with a rectangle for each run up a column."""
    changes = np.diff(np.pad(found.labels == label, ((0, 0), (1, 1))).astype(np.int8))
    (column, start), (_, stop) = np.nonzero(changes == 1), np.nonzero(changes == -1)
    left, right, low, high = found.x[column], found.x[column + 1], found.y[start], found.y[stop]
    corners = np.array([(left, low), (right, low), (right, high), (left, high)])
    return Path.make_compound_path_from_polys(corners.transpose(2, 0, 1))
