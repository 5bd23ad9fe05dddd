"""The label: which column holds it, which classes there are, and which is the positive one."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from induce.errors import InduceError, did_you_mean, one_of
from induce.model.attributes import NUMBER, UNKNOWN, Attribute, Column
from induce.model.kinds import Nominal
from induce.model.outcomes import are_outcomes, in_case_of, opposite, outcome, without_result
from induce.model.values import as_text
from induce.read.tables.cells import MISSING, Cells, Numbers, Table, Words, code_type, name_key
from induce.read.tables.columns import ColumnReader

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

SKIPPED = -2  # in the place of the label of a run that has no result


class Labels(NamedTuple):
    """Each row's position in `classes`, or `UNKNOWN` for a row without a label."""

    labels: Column
    classes: tuple[str, ...]
    multiclass: bool = False
    words: Words | None = None  # each row's label as the table has it
    of_runs: bool = False  # the labels are outcomes, such as pass and fail


def label_position(
    table: Table, label: str | int | None, ignored: Collection[int], positive: object = None
) -> int:
    """Return the column that `label` names, or else the one that most plainly holds the labels."""
    if label is not None:
        return table.position(label)
    kept = [i for i in range(len(table.columns)) if i not in ignored]
    kept = [i for i in kept if table.roles.get(i, "label") == "label"]
    if not kept:
        raise InduceError(f"{table.title} has no column for the labels")
    headed = [i for i in kept if table.header and table.header[i].strip()]
    last = next((i for i in reversed(kept) if not table.is_empty(i)), (headed or kept)[-1])
    named = [i for i in kept if i in table.roles]
    named += [i for i in reversed(kept) if name_key(table.names[i]) in ("label", "target")]
    named += [i for i in kept[:1] if name_key(table.names[i]) == "class"]
    default = next(iter(named), last)
    text = as_text(positive).strip().casefold()
    if not text or _holds(table.columns[default], text) or _awaits(table.columns[default], text):
        return default
    holders = [i for i in kept if _holds(table.columns[i], text)]
    if len(holders) > 1 and last not in holders:
        raise InduceError(
            f"`{as_text(positive)}` stands in more than one column",
            note=f"the label may be {one_of(table.names[i] for i in holders)}",
            help="say which to learn with `--label`",
        )
    return holders[-1] if holders else default


def read_labels(
    reader: ColumnReader, positive: object, negative: object, classes: Sequence[str] | None
) -> Labels:
    """Read a column as labels. Where they are outcomes, a run that has none is `SKIPPED`."""
    own = Nominal(reader.name, tuple(classes)) if classes else None
    own_or_format = own or reader.table.declared.get(reader.position)
    if isinstance(own_or_format, Attribute):
        label, codes = reader.declared(own_or_format)
    else:
        label, codes = reader.label()
    if own:
        if positive is None:
            return Labels(codes, label.values, multiclass=True)
        return labels_of(label, codes, positive, merge=True)
    words = Words([*label.values, ""], codes)  # a missing label has the code -1
    given = [as_text(value) for value in (positive, negative) if value is not None]
    of_runs = are_outcomes([*label.values, *given]) or any(map(are_outcomes, zip(given)))
    skips = without_result([*label.values, *given]) if of_runs else []
    skips = [v for v in skips if v.casefold() not in map(str.casefold, given)]
    if skips:
        skipped = words.spread([text in skips for text in words.texts], np.bool_)
        label = replace(label, values=tuple(v for v in label.values if v not in skips))
        codes = words.spread([label.codes.get(t, UNKNOWN) for t in words.texts], codes.dtype)
    if negative is not None and positive is None:
        labels = _all_but(label, codes, as_text(negative))
    else:
        labels = labels_of(label, codes, positive, merge=True)
    if negative is not None and positive is not None:
        _check_both(label, labels, as_text(negative))
    _check_labels(reader, label, labels)
    if skips and (count := np.count_nonzero(skipped)):
        labels = labels._replace(labels=np.where(skipped, np.int8(SKIPPED), labels.labels))
        rows = "1 run is" if count == 1 else f"{count:,} runs are"
        reader.notices.append(f"{rows} {one_of(skips)}, and so left out")
    return labels._replace(words=words, of_runs=of_runs and are_outcomes([*label.values, *given]))


def labels_of(label: Attribute, codes: Column, positive: object, merge: bool) -> Labels:
    """Turn a column read as words into labels. With `merge`, `yes` and `Y` are one label."""
    values = label.values
    sides = [_SIDES.get(value.casefold()) for value in values]
    paired = None not in sides and (merge or len(set(sides)) == len(sides))
    if positive is not None:
        chosen = _positive(label, as_text(positive))
        side = _SIDES.get(chosen.casefold())
        flags = [v == chosen or (paired and s == side) for v, s in zip(values, sides, strict=True)]
        if merge and outcome(chosen) in ("pass", "fail"):
            flags = [outcome(value) == outcome(chosen) for value in values]
        return _binary(values, codes, flags, chosen)
    if paired and values:
        named = [value for value, side in zip(values, sides, strict=True) if side]
        chosen = named[0] if named else _opposite(values[0])
        return _binary(values, codes, [bool(side) for side in sides], chosen)
    if len(values) == 1 and merge and are_outcomes(values):
        failure = values[0] if outcome(values[0]) == "fail" else opposite(values[0])
        return _binary(values, codes, [values[0] == failure], failure)
    if len(values) == 1:
        raise InduceError(
            f"every label in column `{label.name}` is `{values[0]}`",
            help="name the label of the positive examples with `--positive`,"
            " or another column with `--label`",
        )
    if not values:
        return Labels(codes, ("negative", "positive"))
    return Labels(codes.astype(code_type(len(values))), values, multiclass=True)


def _holds(cells: Cells, text: str) -> bool:
    """Say whether a column holds a label, given in lower case."""
    number = float(text) if NUMBER.fullmatch(text) else None
    if isinstance(cells, Numbers):
        return number is not None and bool((cells.values == number).any())
    texts = {cell.strip().casefold() for cell in cells.texts}
    return text in texts or (number is not None and f"{text}.0" in texts)


def _awaits(cells: Cells, text: str) -> bool:
    """Say whether a column holds only the known opposites of a label that has not come yet."""
    texts = {cell.strip().casefold() for cell in cells.words().texts} - MISSING
    if are_outcomes([text]):
        return all(map(outcome, texts))
    return texts <= {other for pair in PAIRS if text in pair for other in pair}


def _all_but(label: Attribute, codes: Column, negative: str) -> Labels:
    """Return the labels in which all but one are positive."""
    flipped = labels_of(label, codes, negative, merge=True)
    labels = np.where(flipped.labels < 0, flipped.labels, 1 - flipped.labels)
    return Labels(labels, flipped.classes[::-1])


def _check_both(label: Attribute, labels: Labels, negative: str) -> None:
    if labels.classes[0].casefold() != negative.strip().casefold() and len(label.values) > 1:
        raise InduceError(
            f"the labels in column `{label.name}` are not just the positive and the negative one",
            note=f"a label may be {one_of(label.values)}",
            help="give only one of `--positive` and `--negative`",
        )


def _check_labels(reader: ColumnReader, label: Attribute, labels: Labels) -> None:
    """Refuse a column with too many labels, and say which labels make up a class."""
    count = len(labels.labels)
    if labels.multiclass and label.open and len(labels.classes) > max(20, count // 2):
        if reader.table.path is not None:
            raise InduceError(
                f"column `{label.name}` has {len(labels.classes):,} values in {count:,} rows,"
                " which is too many for labels",
                help="name the column that holds the labels with `--label`",
            )
    elif not labels.multiclass:
        for side, name in enumerate(("negative", "positive")):
            others = [value for value in label.values if value != labels.classes[1 - side]]
            if labels.classes[side] == f"not {labels.classes[1 - side]}" and len(others) > 1:
                reader.notices.append(f"a row labelled {one_of(others)} counts as {name}")


def _positive(label: Attribute, text: str) -> str:
    """Return the value that the user means. It may be absent if all rows have the other label."""
    code = int(label.encode(text)) if label.open else None
    if code is None:
        return label.values[int(label.encode(text))]
    if 0 <= code < len(label.values):
        return label.values[code]
    same = [value for value in label.values if value.casefold() == text.strip().casefold()]
    suggestion = did_you_mean(text, label.values)
    if not same and are_outcomes([text]) and all(map(outcome, label.values)):
        same = [value for value in label.values if outcome(value) == outcome(text)][:1] or [text]
    if len(same) == 1 or (len(label.values) <= 1 and code != UNKNOWN and not suggestion):
        return same[0] if same else text.strip()
    raise InduceError(
        f"no label in column `{label.name}` is `{text}`",
        note=f"expected {one_of(label.values)}",
        help=suggestion,
    )


def _binary(values: Sequence[str], codes: Column, flags: Sequence[bool], positive: str) -> Labels:
    rest = [value for value, flag in zip(values, flags, strict=True) if not flag]
    meanings = {_SIDES.get(value.casefold(), outcome(value)) for value in rest}
    alike = len(meanings) == 1 and None not in meanings
    negative = rest[0] if len(rest) == 1 or alike else f"not {positive}"
    if not rest and (positive.casefold() in _OPPOSITE or are_outcomes([positive])):
        negative = _opposite(positive)
    return Labels(np.array([*flags, UNKNOWN], np.int8).take(codes), (negative, positive))


def _opposite(value: str) -> str:
    """Return the other label of a pair, in the same letter case."""
    other = _OPPOSITE.get(value.casefold())
    return opposite(value) if other is None else in_case_of(value, other)
