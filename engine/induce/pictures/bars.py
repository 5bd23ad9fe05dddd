"""A rule list as bars: the examples that each rule gets right and wrong."""

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from induce.pictures import theme
from induce.pictures.boxes import LINE, Canvas
from induce.pictures.picture import Picture
from induce.pictures.text import measure, wrap
from induce.rules.result import RuleList
from induce.words import plural

_RULES = 25
_TEXT, _BAR, _COUNTS = 330.0, 200.0, 150.0  # the columns' widths, in points


def coverage(result: RuleList) -> Picture:
    """Draw a bar for each rule, beside its text."""
    named = [
        (f"{number}.", [f"if {rule.conjunction}", f"then {rule.label}"], rule)
        for number, rule in enumerate(result.rules[:_RULES], 1)
    ]
    if len(result.rules) <= _RULES:
        start = "otherwise" if named else "always"
        named.append(("", [f"{start} {result.otherwise.label}"], result.otherwise))

    def draw(figure: Figure) -> None:
        every = {part for _, parts, _ in named for part in parts}
        texts = [
            [x for part in parts for x in wrap(part, _TEXT, 3, every)] for _, parts, _ in named
        ]
        room = max(measure(line) for lines in texts for line in lines) + 16
        width, longest = 44 + room + _BAR + _COUNTS, max(1, *(r.covered for *_, r in named))
        canvas = Canvas(figure, width, 24 + sum(len(lines) * LINE + 10 for lines in texts))
        left, top = 44 - width / 2, 24.0
        for (number, _, rule), lines in zip(named, texts, strict=True):
            canvas.text(left - 8, top, number, ha="right", color=theme.FAINT)
            for at, line in enumerate(lines):
                canvas.text(left, top + at * LINE, line, ha="left")
            x, right = left + room, rule.covered - rule.errors
            for count, colour, hatch in (
                (right, theme.POSITIVE, ""),
                (rule.errors, theme.NEGATIVE, "/////"),
            ):
                bar = Rectangle(
                    (x, top - 6), _BAR * count / longest, 12, transform=canvas.transform
                )
                bar.set(facecolor=colour, edgecolor=theme.PAPER, hatch=hatch, linewidth=0)
                figure.add_artist(bar)
                x += bar.get_width()
            counts = f"{right:,} right" + f", {rule.errors:,} wrong" * (rule.errors > 0)
            canvas.text(x + 6, top, counts, ha="left", color=theme.FAINT, size=9)
            top += len(lines) * LINE + 10

    caption = "The examples that each rule is the first to match; its errors are hatched."
    if len(result.rules) > _RULES:
        caption += f" Not drawn: the last {plural(len(result.rules) - _RULES, 'rule')}."
    return Picture(caption, draw)
