"""The version space between S and G, after Mitchell (1997), figure 2.3."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from induce.documents.space import size_text
from induce.documents.words import magnitude
from induce.errors import InduceError
from induce.learners.trace import TraceStep
from induce.learners.version_space import VersionSpace
from induce.model.hypotheses import Condition, Conjunction, Hypothesis, length
from induce.pictures import theme
from induce.pictures.boxes import CONDITIONS, LINE, Box, Canvas, Point
from induce.pictures.layers import layers
from induce.pictures.members import MOST, covering_pairs, members
from induce.pictures.picture import Picture
from induce.pictures.text import measure, wrap
from induce.version_space.space import Listing

_LATTICE_WIDTH = 960.0  # points, for a row of the whole lattice
_SUMMARY_WIDTH = 640.0  # and for a row of a summary
_LISTED = 12  # members of S or G in a summary
_GAP, _ROW_GAP, _MARGIN, _LABEL_WIDTH = 16.0, 36.0, 16.0, 84.0

_NAMES = {"S": "most specific", "G": "most general", "S = G": "converged"}
_COLOURS = {"S": theme.SPECIFIC, "G": theme.GENERAL, "S = G": theme.SPECIFIC}


class Node(NamedTuple):
    """`role` is the boundary that holds it, "member", "note", or "" for an arrow's waypoint."""

    box: Box
    role: str
    new: bool = False  # to S or G, in a step of a trace

    @property
    def width(self) -> float:
        return self.box.width if self.role else 4.0


class Row(NamedTuple):
    nodes: list[Node]
    boundary: str = ""

    @property
    def width(self) -> float:
        return sum(node.width + _GAP for node in self.nodes) - _GAP

    @property
    def height(self) -> float:
        return max(node.box.height for node in self.nodes)


class Diagram(NamedTuple):
    """`routes` number the nodes row by row. Without them, arrows join whole rows."""

    rows: list[Row]
    footer: str
    routes: list[list[int]] | None = None
    caption: str = ""

    @property
    def size(self) -> Point:
        """The least width and height, in points."""
        width = (
            max(300.0, *(row.width for row in self.rows)) + 2 * _GAP + _LABEL_WIDTH + 2 * _MARGIN
        )
        rows = sum(row.height for row in self.rows) + sum(self.gaps(0))
        return width, rows + 2 * (_MARGIN + 12) + len(self.notes(width)) * LINE

    def gaps(self, spare: float) -> list[float]:
        """Return the room above each row. Those that arrows cross share the `spare` height."""
        gap = _ROW_GAP + (min(30, len(self.routes) / len(self.rows) * 2) if self.routes else 0)
        close = [bool(a.boundary) and a.boundary == b.boundary for a, b in pairwise(self.rows)]
        return [0, *(10 if c else gap + spare / close.count(False) for c in close)]

    def notes(self, width: float) -> list[str]:
        marked = any(node.new for row in self.rows for node in row.nodes)
        footer = f"{self.footer} {'A shaded box is new in this step.' * marked}".strip()
        return wrap(footer, width - 2 * _MARGIN, 4) if footer else []

    def picture(self, size: Point | None = None) -> Picture:
        """Draw the diagram, spread over a larger `size` if one is given."""
        return Picture(self.caption, partial(_draw, self, size or self.size))


def lattice(space: VersionSpace) -> Picture:
    return diagram_of(space).picture()


def diagram_of(
    space: VersionSpace, step: TraceStep | None = None, new: Collection[Hypothesis] = ()
) -> Diagram:
    """Lay a space out whole if it is small, or else its boundaries: those of a `step`, if given."""
    if space.collapse and not step:
        raise InduceError("no concept fits, so there is no lattice to draw")
    if step:
        specific, general = Listing(step.S, True), Listing(step.G, True)
    else:
        specific, general = space.boundary("specific", MOST), space.boundary("general", MOST)
    if space.collapse:
        note = "No concept fits: S and G have crossed"
        return _summary(Listing([], True), note, Listing([], True), ())._replace(caption=f"{note}.")
    size, ends = size_text(space), {*specific.members, *general.members}
    every = members(space)
    if every and (len(every) == 1 or ends <= set(every)) and (whole := _whole(space, every, new)):
        how = " Each arrow leads from a concept to the next more specific." * bool(whole.routes)
        return whole._replace(caption=f"{size}.{how}")
    if not ends:
        raise InduceError("S and G are too hard to list")
    if space.count.log2 and space.count.log2 > 50:  # too long for a box
        size = (
            f"{'About' if space.count.exact else 'An estimated'} {magnitude(space.count.log2)} fit"
        )
    note = f"{size}, from G up to S"
    if space.problem.tolerate:
        note += "; not all that lie between them do"
    caption = (
        f"{size}. Only the boundaries are drawn: S, the most specific, and G, the most general."
    )
    return _summary(specific, note, general, new)._replace(caption=caption)


def specific_only(step: TraceStep, new: Collection[Hypothesis]) -> Diagram:
    """Lay out a step of Find-S, which keeps no G."""
    rows = _boundary("S", Listing(step.S, True), new)
    return Diagram(rows, "", caption="The most specific hypothesis so far.")


def _whole(
    space: VersionSpace, every: list[Hypothesis], new: Collection[Hypothesis]
) -> Diagram | None:
    """Lay every member out, unless the rows would be too wide to read."""
    shared = _shared(every)
    edges = covering_pairs(space.space.order, every)
    layout, boxes = layers(len(every), edges), Box.each(every, shared)

    def node(number: int) -> Node:
        if number >= len(every):
            return Node(Box([""]), "")
        specific, general = (all(edge[end] != number for edge in edges) for end in (1, 0))
        role = " = ".join(["S"] * specific + ["G"] * general) or "member"
        return Node(boxes[number], role, every[number] in new)

    names = ["S", *[""] * (len(layout.rows) - 2), "G"] if edges else ["S = G"]
    rows = [Row([*map(node, row)], name) for row, name in zip(layout.rows, names, strict=True)]
    if max(row.width for row in rows) > _LATTICE_WIDTH:
        return None
    place = [number for row in layout.rows for number in row].index
    footer = f"Every one also has: {Conjunction(tuple(shared))}." if shared else ""
    if edges and any(node.role == "S = G" for node in rows[0].nodes):
        footer += " A box with no arrow belongs to both S and G."
    return Diagram(rows, footer.strip(), [[*map(place, route)] for route in layout.routes])


def _shared(some: Sequence[Hypothesis]) -> dict[Condition, None]:
    """Return the conditions that long hypotheses have in common, in order. A box leaves them out,
    so that it has room for what sets it apart."""
    if len(some) < 2 or max(map(length, some)) <= CONDITIONS:
        return {}
    first, *others = (h.conditions if isinstance(h, Conjunction) else () for h in some)
    common = set(first).intersection(*others)
    return dict.fromkeys(condition for condition in first if condition in common)


def _summary(
    specific: Listing, note: str, general: Listing, new: Collection[Hypothesis]
) -> Diagram:
    between = Row([Node(Box(wrap(note, _SUMMARY_WIDTH * 0.6, 3)), "note")])
    return Diagram([*_boundary("S", specific, new), between, *_boundary("G", general, new)], "")


def _boundary(name: str, listing: Listing, new: Collection[Hypothesis]) -> list[Row]:
    listed = listing.members[:_LISTED]
    shared = _shared(listed)
    boxes = zip(Box.each(listed, shared), listed, strict=True)
    nodes = [Node(box, name, member in new) for box, member in boxes]
    more = len(listing.members) - len(nodes)
    if not nodes:
        nodes.append(Node(Box(["(empty)" if listing.complete else "(not listed)"]), "note"))
    elif more or not listing.complete:
        nodes.append(Node(Box([f"and {more:,} more" if listing.complete else "and more"]), "note"))
    rows = [Row([], name)]
    for node in nodes:
        if rows[-1].nodes and rows[-1].width + node.width > _SUMMARY_WIDTH:
            rows.append(Row([], name))
        rows[-1].nodes.append(node)
    if shared:
        also = f"Each of these also has: {Conjunction(tuple(shared))}"
        rows.append(Row([Node(Box(wrap(also, _SUMMARY_WIDTH * 0.7)), "note")], name))
    return rows


def _draw(diagram: Diagram, size: Point, figure: Figure) -> None:
    rows, (width, _) = diagram.rows, size
    bottom, middles = _MARGIN + 12, []
    for row, gap in zip(rows, diagram.gaps(size[1] - diagram.size[1]), strict=True):
        middles.append(bottom + gap + row.height / 2)
        bottom += gap + row.height
    footer, canvas = diagram.notes(width), Canvas(figure, *size)
    for number, line in enumerate(footer):
        canvas.text(0, bottom + 26 + number * LINE, line, color=theme.FAINT)

    centre, spans = _LABEL_WIDTH / 2, dict[str, tuple[float, float]]()
    placed: list[tuple[float, float, Node, float]] = []
    for row, y in zip(rows, middles, strict=True):
        lefts = accumulate((node.width + _GAP for node in row.nodes), initial=-row.width / 2)
        for left, node in zip(lefts, row.nodes, strict=False):
            placed.append((centre + left + node.width / 2, y, node, row.height))
        top = spans.get(row.boundary, (y - row.height / 2,))[0]
        spans[row.boundary] = top, y + row.height / 2
    for name in filter(None, spans):
        _band(canvas, name, width - 2 * _MARGIN, *spans[name])
    for x, y, node, height in placed:
        if node.role:
            canvas.box(x, y, node.box, height, **_style(node))
    for route in diagram.routes or []:
        canvas.arrow(_points([placed[number] for number in reversed(route)]))
    if diagram.routes is None and "G" in spans:
        canvas.arrow([(centre, spans["G"][0] - 10), (centre, spans[""][1] + 2)])
        canvas.arrow([(centre, spans[""][0]), (centre, spans["S"][1] + 12)])


def _band(canvas: Canvas, name: str, width: float, top: float, bottom: float) -> None:
    colour, y = _COLOURS[name], (top + bottom) / 2
    canvas.frame(0, y, width, bottom - top + 20, facecolor=theme.tint(colour, 0.09), linewidth=0)
    x = -width / 2 + 10 + measure(_NAMES["S"]) / 2
    canvas.text(x, y - 6, name, size=16, weight="bold", color=colour)
    canvas.text(x, y + 11, _NAMES[name], size=8.5, color=theme.FAINT)


def _style(node: Node) -> dict[str, Any]:
    if (role := node.role) in _COLOURS:
        fill = theme.tint(_COLOURS[role], 0.3) if node.new else theme.PAPER
        return {"facecolor": fill, "edgecolor": _COLOURS[role], "linewidth": 1.6}
    if role == "note":
        return {"facecolor": theme.PAPER, "edgecolor": theme.FAINT, "linestyle": (0, (2, 3))}
    return {"facecolor": "#f6f7f9", "edgecolor": "#9aa3af", "linewidth": 0.9}


def _points(route: Sequence[tuple[float, float, Node, float]]) -> list[Point]:
    """Lead an arrow upwards. Within a row it runs straight up, so that it crosses no box."""
    points: list[Point] = []
    for at, (x, y, node, height) in enumerate(route):
        if not node.role:
            points += [(x, y + height / 2), (x, y - height / 2)]
            continue
        side, other = (1, route[at - 1]) if at else (-1, route[1])
        reach = node.width / 2 - 8
        x += reach * (other[0] - x) / (abs(other[0] - x) + 160)
        points.append((x, y + side * (height / 2 + 1)))
    return points
