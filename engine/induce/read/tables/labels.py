"""The label column: which classes there are, and which is the positive one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, did_you_mean, one_of
from induce.model.attributes import UNKNOWN, Attribute, Column
from induce.read.tables.cells import GAPS, as_text, code_type

# Labels that name their own positive, the negative first.
OPPOSITES = (
    ("no", "yes"),
    ("n", "y"),
    ("false", "true"),
    ("-", "+"),
    ("0", "1"),
    ("negative", "positive"),
)
# With those that do not say which is positive.
PAIRS = (*OPPOSITES, ("off", "on"), ("fail", "pass"), ("failed", "passed"), ("f", "t"))
_SIDES = {word: side for pair in OPPOSITES for side, word in enumerate(pair)}
_OPPOSITE = {pair[side]: pair[1 - side] for pair in OPPOSITES for side in (0, 1)}


class Labels(NamedTuple):
    """Each row's position in `classes`, or `UNKNOWN` for a row without a label."""

    labels: Column
    classes: tuple[str, ...]
    multiclass: bool = False


def labels_of(label: Attribute, codes: Column, positive: object, merge: bool) -> Labels:
    """Turn a column read as words into labels. With `merge`, `yes` and `Y` are one label."""
    values = label.values
    sides = [_SIDES.get(value.casefold()) for value in values]
    paired = None not in sides and (merge or len(set(sides)) == len(sides))
    if positive is not None:
        chosen = _positive(label, as_text(positive))
        side = _SIDES.get(chosen.casefold())
        flags = [v == chosen or (paired and s == side) for v, s in zip(values, sides, strict=True)]
        return _binary(values, codes, flags, chosen)
    if paired and values:
        named = [value for value, side in zip(values, sides, strict=True) if side]
        chosen = named[0] if named else _opposite(values[0])
        return _binary(values, codes, [bool(side) for side in sides], chosen)
    if len(values) == 1:
        raise InduceError(
            f"every label in column `{label.name}` is `{values[0]}`",
            help="name the label of the positive examples with `--positive`,"
            " or another column with `--label`",
        )
    if not values:
        return Labels(codes, ("negative", "positive"))
    return Labels(codes.astype(code_type(len(values))), values, multiclass=True)


def only_opposites(texts: Sequence[str], positive: str) -> bool:
    """Tell whether some labels are all the known opposite of a positive that has not come yet."""
    word = positive.strip().casefold()
    others = {other for pair in PAIRS if word in pair for other in pair}
    return {text.strip().casefold() for text in texts} <= others | GAPS


def _positive(label: Attribute, text: str) -> str:
    """Return the value that the user means. It may be absent if all rows have the other label."""
    code = int(label.encode(text)) if label.open else None
    if code is None:
        return label.values[int(label.encode(text))]
    if 0 <= code < len(label.values):
        return label.values[code]
    same = [value for value in label.values if value.casefold() == text.strip().casefold()]
    suggestion = did_you_mean(text, label.values)
    if len(same) == 1 or (len(label.values) <= 1 and code != UNKNOWN and not suggestion):
        return same[0] if same else text.strip()
    raise InduceError(
        f"no label in column `{label.name}` is `{text}`",
        note=f"expected {one_of(label.values)}",
        help=suggestion,
    )


def _binary(values: Sequence[str], codes: Column, flags: Sequence[bool], positive: str) -> Labels:
    rest = [value for value, flag in zip(values, flags, strict=True) if not flag]
    alike = rest and {_SIDES.get(value.casefold()) for value in rest} in ({0}, {1})
    negative = rest[0] if len(rest) == 1 or alike else f"not {positive}"
    if not rest and positive.casefold() in _OPPOSITE:
        negative = _opposite(positive)
    return Labels(np.array([*flags, UNKNOWN], np.int8).take(codes), (negative, positive))


def _opposite(value: str) -> str:
    """Return the other label of a pair, in the same letter case."""
    other = _OPPOSITE[value.casefold()]
    return other.upper() if value.isupper() else other.title() if value.istitle() else other
