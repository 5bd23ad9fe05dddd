"""A figure that is drawn once, with matplotlib, and comes out as SVG, PNG or PDF."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from induce.errors import InduceError, one_of
from induce.extras import needing
from induce.files import replacing
from induce.pictures import theme
from induce.pictures.text import clip

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from induce.model.problem import Problem

# Each format, with the metadata that would differ from run to run.
FORMATS: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "png": {"Software": None},
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
}


def need_matplotlib() -> None:
    with needing("plot", "a picture"):
        import matplotlib  # noqa: F401


class Picture:
    """A figure with its `caption`, which says in words what it shows. Jupyter displays it."""

    def __init__(self, caption: str, draw: Callable[["Figure"], None]) -> None:
        need_matplotlib()
        self.caption, self._draw = caption, draw
        self._rendered: dict[str, bytes] = {}
        self._inputs: tuple[str, ...] = ()

    def of(self, problem: "Problem") -> "Picture":
        """Say which problem the figure shows, so that `save` spares its files. Return self."""
        self._inputs = problem.inputs
        return self

    def figure(self) -> "Figure":
        """Return a new matplotlib figure, to change as you like."""
        from matplotlib.figure import Figure

        with _themed():
            figure = Figure()
            self._draw(figure)
        return figure

    def titled(self, title: str) -> "Picture":
        """Return the same figure with a line of text above it."""

        def draw(figure: "Figure") -> None:
            self._draw(figure)
            width, height = figure.get_size_inches()
            share = height / (height + 0.4)
            figure.set_size_inches(width, height + 0.4)
            for axes in figure.axes:
                left, bottom, across, up = axes.get_position().bounds
                axes.set_position((left, bottom * share, across, up * share))
            line = clip(title, (width * 72 - 32) / 1.1)
            figure.text(0.5, share + (1 - share) * 0.15, line, ha="center", size=theme.SIZE * 1.1)

        return Picture(f"{title}. {self.caption}", draw)

    def svg(self) -> str:
        return self._render("svg").decode()

    def png(self) -> bytes:
        return self._render("png")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure in the format that the file's name ends in."""
        kind = Path(path).suffix[1:].lower()
        if kind not in FORMATS:
            endings = one_of(f".{kind}" for kind in FORMATS)
            raise InduceError(f"cannot save a figure as `{path}`", note=f"expected {endings}")
        content = self._render(kind)
        with replacing(path, self._inputs) as stream:
            stream.write(content)

    def _render(self, kind: str) -> bytes:
        if kind not in self._rendered:
            figure, stream = self.figure(), io.BytesIO()
            if kind != "svg":  # there the viewer finds the fonts
                _add_fonts(figure)
            with _themed():
                figure.savefig(stream, format=kind, dpi=200, metadata=FORMATS[kind])
            self._rendered[kind] = stream.getvalue()
        return self._rendered[kind]

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Picture: {self.caption}>"


@contextmanager
def _themed() -> Iterator[None]:
    """Put the user's own matplotlib settings aside."""
    import matplotlib.style

    with matplotlib.style.context(["default", theme.SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _add_fonts(figure: "Figure") -> None:
    """Give the figure's texts installed fonts for the letters that the theme's font lacks."""
    from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    missing = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    regular = (font.name for font in fontManager.ttflist if font.weight in (400, "normal"))
    installed = {name for name in regular if "Last Resort" not in name}  # which only draws boxes
    families = []
    for family in [theme.FONT, *sorted(installed, key=lambda name: ("Sans" not in name, name))]:
        font = get_font(findfont(FontProperties(family=[family])))
        if found := {letter for letter in missing if font.get_char_index(ord(letter))}:
            families.append(family)
            missing -= found
        if not missing:
            for text in texts:
                text.set_fontfamily(families)
            return
    raise InduceError(
        f"no font that matplotlib knows can draw {one_of(sorted(missing), most=4)}",
        help="use SVG, or install a font that can, such as Noto Sans, and clear matplotlib's cache",
    )
