"""Renders reports as HTML, through the autoescaped templates in `templates/`."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from induce.documents.blocks import Block, Drawing, Span
from induce.model.explanations import Step
from induce.pictures.text import harmless, isolated

_PIXELS = 1.4  # for each point of a figure


class Section(NamedTuple):
    name: str
    title: str
    blocks: Sequence[Block]


@dataclass
class Verdict(Block):
    """An answer that opens to its reasons."""

    kind = "verdict"

    instance: str
    answer: Span
    note: Span
    reasons: Sequence[Step]


@dataclass
class Slides(Block):
    """Reports that are shown one at a time."""

    kind = "slides"

    slides: Sequence[Sequence[Block]]


@dataclass
class Shortcuts(Block):
    """Links to some selections of the examples: their titles, by position."""

    kind = "shortcuts"

    selections: Mapping[int, str]
    hint: str


def page_html(
    name: str, header: Sequence[Block], sections: Sequence[Section], links: Mapping[str, int]
) -> str:
    """Render a whole page. A hypothesis whose text is in `links` leads to its examples."""
    folder = files(__package__) / "templates"
    style, script = ((folder / file).read_text("utf-8") for file in ("page.css", "page.js"))
    template = _environment().get_template("page.html")
    return template.render(
        name=name, header=header, sections=sections, links=links, style=style, script=script
    )


def notebook_html(blocks: Iterable[Block]) -> str:
    """Render a report as a cell's output, with no script."""
    return _environment().get_template("notebook.html").render(blocks=[*blocks], links={})


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(text=_text, harmless=harmless, image=_image, digest=_digest)
    return environment


def _text(text: str) -> Markup:
    """Escape text, and isolate its right-to-left words."""
    return Markup(isolated(str(escape(harmless(text))), "<bdi>", "</bdi>"))


def _image(picture: Drawing) -> dict[str, object]:
    """Return the attributes of an `img` element that holds a picture."""
    svg = picture.svg()
    width, height = (float(n) * _PIXELS for n in re.findall(r'"([\d.]+)pt"', svg[:1000])[:2])
    return {
        "src": f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}",
        "alt": harmless(picture.caption),
        "width": round(width),
        "height": round(height),
    }


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
