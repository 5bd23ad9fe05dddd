"""The colours and the type of every figure.

The hues are Okabe and Ito's, which colour-blind readers can tell apart. Even so, pair each with a
marker, a dash or a hatch: colour is never the only signal.
"""

from typing import Any

INK = "#1c2430"
FAINT = "#5b6675"
RULE = "#d5dae1"
PAPER = "#ffffff"

POSITIVE = "#0072b2"
NEGATIVE = "#d55e00"
DOUBT = "#e69f00"
SPECIFIC = POSITIVE
GENERAL = "#8f3f71"

# For classes or learners, in this order.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#1c2430", "#8c8c8c")
MARKERS = ("o", "s", "^", "v", "P", "X", "*", "p", "<")
HATCHES = ("", "\\", "|", "-", "x", "+", "/", "\\\\\\", "|||", "---")

FONT = "DejaVu Sans"  # it comes with matplotlib
SIZE = 10.0

# For `matplotlib.rc_context`. Text is never read as mathematics, and stays text in an SVG.
SETTINGS: dict[Any, Any] = {
    "axes.edgecolor": FAINT,
    "axes.labelcolor": INK,
    "figure.facecolor": PAPER,
    "font.family": "sans-serif",
    "font.sans-serif": [FONT, "Verdana"],
    "font.size": SIZE,
    "grid.color": RULE,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "induce",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
}


def tint(colour: str, strength: float) -> str:
    """Mix a colour with white: a `strength` of 1 leaves it as it is."""
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - (255 - channel) * strength) for channel in channels).hex()
