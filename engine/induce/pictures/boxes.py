"""Hypotheses as boxes of text, and the canvas that they are drawn on."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from induce.model.hypotheses import (
    Combination,
    Condition,
    Conjunction,
    Hypothesis,
    condition_text,
)
from induce.pictures import theme
from induce.pictures.text import measure, wrap

Point = tuple[float, float]

LINE = 14.0
PADDING = 8.0
CONDITIONS = 9  # in one box


class Box(NamedTuple):
    lines: Sequence[str]

    @classmethod
    def each(cls, some: Sequence[Hypothesis], without: Collection[Condition] = ()) -> list["Box"]:
        """Write each hypothesis in a box, with one condition on each line."""
        texts = [[*_parts(hypothesis, without)] or [str(hypothesis)] for hypothesis in some]
        for parts in texts:
            if len(parts) > CONDITIONS:
                parts[CONDITIONS - 1 :] = [f"… {len(parts) - CONDITIONS + 1:,} more"]
        every = {part for parts in texts for part in parts}
        shapes = [(190, 2) if hypothesis.terms else (320, 8) for hypothesis in some]
        return [
            cls([line for part in parts for line in wrap(part, *shape, every)])
            for parts, shape in zip(texts, shapes, strict=True)
        ]

    @property
    def width(self) -> float:
        return max(map(measure, self.lines)) + 3 * PADDING

    @property
    def height(self) -> float:
        return len(self.lines) * LINE + 1.5 * PADDING


def _parts(hypothesis: Hypothesis, without: Collection[Condition]) -> Iterator[str]:
    for number, term in enumerate(hypothesis.terms):
        if number:
            yield f"— {hypothesis.connective} —" if isinstance(hypothesis, Combination) else ""
        texts = [condition_text(*c) for c in term.conditions if c not in without]
        yield from texts or ["(no more)" if without else str(Conjunction())]


class Canvas:
    """A figure to draw on, in points from its top centre."""

    def __init__(self, figure: Figure, width: float, height: float) -> None:
        figure.set_size_inches(width / 72, height / 72)
        self.figure = figure
        points = Affine2D().scale(1, -1).translate(width / 2, height).scale(1 / 72)
        self.transform = points + figure.dpi_scale_trans

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        """Write a line, centred on a point unless `ha` says otherwise."""
        style = {"ha": "center", "va": "baseline", "size": theme.SIZE, **style}
        self.figure.text(x, y + style["size"] * 0.35, text, transform=self.transform, **style)

    def frame(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        """Draw a rounded rectangle around a point."""
        corner, shape = (x - width / 2, y - height / 2), "round,pad=0,rounding_size=6"
        self.figure.add_artist(
            FancyBboxPatch(corner, width, height, shape, transform=self.transform, **style)
        )

    def box(self, x: float, y: float, box: Box, height: float, **style: Any) -> None:
        self.frame(x, y, box.width, height, zorder=2.5, **style)
        for number, line in enumerate(box.lines):
            self.text(x, y + (number - (len(box.lines) - 1) / 2) * LINE, line)

    def arrow(self, points: Sequence[Point]) -> None:
        self.figure.add_artist(
            FancyArrowPatch(
                path=Path(points),
                arrowstyle="-|>,head_length=5,head_width=2.2",
                color=theme.FAINT,
                linewidth=0.9,
                transform=self.transform,
                zorder=2,
            )
        )
