"""Columns that record what happened in a run, such as its duration or its log.

Unlike a setting, such a column cannot be chosen before the run, and so cannot be a cause.
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from induce.model.attributes import NUMBER, Column
from induce.model.outcomes import are_outcomes, outcome
from induce.model.values import FLAGS, LETTERS, NO_NUMBER
from induce.read.tables.cells import MISSING, Cells, Table, Words
from induce.read.tables.labels import Labels
from induce.read.tables.numbering import ENOUGH

Sort = Literal["measurement", "message"]

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These match a name written as lower-case words with spaces between them.
_SETTING = re.compile(
    r".*\b(level|limit|max|min|timeout|zone|format|mode|enabled?|use|cache|interval|type|dir)\b.*"
)
_MEASUREMENT = re.compile(
    r"(.* )?(duration|elapsed|took|walltime|timestamp|coverage|rss|(started|finished|ended) at"
    r"|(exit|return) ?(code|status))( .*)?|started|finished|(created|updated|completed) at"
    r"|((run|wall|cpu|real|user|build|test|exec|execution|compile|total|start|end) ?)?times?"
    r"( (s|ms|sec|secs|seconds|taken))?|time to .*|seconds|secs|latency( .*)?|peak .*"
)
_EITHER = re.compile(r"(time|duration|latency|coverage|seconds|secs|peak)( (?!to ).*)?")
_UNIT = re.compile(r".* (s|ms|us|ns|sec|secs|seconds|kb|mb|gb|bytes|pct)")
_MESSAGE = re.compile(
    r"(.* )?(logs?|message|msg|errors?|stderr|stdout|output|trace|traceback|stacktrace|exception"
    r"|reason|notes?|comments?|details)( .*)?"
)
_COUNTER = re.compile(r"(ci )?(build|run|job|pipeline|attempt|pr)( (id|no|nr|num|number))?")
_SWITCHES = {word for pair in FLAGS for word in pair if word not in LETTERS}
_LONG = 100  # characters
_LEVELS = 10  # of a setting that is a number


def measurements(table: Table, positions: Collection[int], label: int | None) -> dict[int, Sort]:
    """Return which of some columns are measurements or messages.

    `label` is the column of the runs' outcomes, if the table has one. The outcomes of other
    steps are then measurements too, and so is all that follows it if a good part of that is.
    """
    found = {i: sort for i in positions if (sort := sort_of(table.names[i], table.columns[i]))}
    if label is None:
        return found
    found |= {i: "measurement" for i in positions if holds_outcomes(table.columns[i])}
    found |= {i: "measurement" for i in positions if _counts_runs(table, i)}
    found |= {i: "message" for i in positions if _describes_failures(table, i, label)}
    later = [i for i in positions if i > label]
    if len(later) < len(positions) and max(3, len(later) / 2) <= len(found.keys() & later):
        found |= {i: "measurement" for i in later if i not in found}
    return dict(sorted(found.items()))


def sort_of(name: str, cells: Cells) -> Sort | None:
    """Say whether a column's name and cells make it a measurement, a message or neither."""
    texts = cells.texts[:200] if isinstance(cells, Words) else []
    longest = max(texts, key=len, default="").strip()
    if (len(longest) > _LONG and " " in longest) or longest.count("\n") > 1:
        return "message"
    if not (name := _telling(name)):
        return None
    known = [text.strip() for text in texts if text.strip().casefold() not in NO_NUMBER]
    if _SETTING.fullmatch(name) or (known and {t.lower() for t in known} <= _SWITCHES):
        return None
    if 2 * sum(text[0].isdigit() for text in known) < len(known):
        prose = len(known) < len(texts) or any(len(text.split()) > 1 for text in known)
        return "message" if prose and _MESSAGE.fullmatch(name) else None
    if _MEASUREMENT.fullmatch(name):
        return None if _EITHER.fullmatch(name) and _look_chosen(cells) else "measurement"
    varied = _UNIT.fullmatch(name) and len(cells.words().texts) > max(ENOUGH, 0.75 * len(cells))
    return "measurement" if varied else None


def _describes_failures(table: Table, position: int, label: int) -> bool:
    """Say whether a column such as `error_type` is empty in every run that passed."""
    words = {*map(str.lower, _WORD.findall(table.names[position]))}
    if words.isdisjoint(("error", "exception", "failure", "failed")) or label >= len(table.columns):
        return False
    cells, labels = table.columns[position].words(), table.columns[label].words()
    filled = cells.spread([text.strip().casefold() not in NO_NUMBER for text in cells.texts], bool)
    passed = labels.spread([outcome(text) == "pass" for text in labels.texts], bool)
    return bool(passed.any() and not (filled & passed).any())


def _counts_runs(table: Table, position: int) -> bool:
    """Say whether a column has the numbers that a CI system gives to its builds."""
    cells = table.columns[position]
    name = " ".join(_WORD.findall(table.names[position])).lower()
    if not _COUNTER.fullmatch(name):
        return False
    texts = cells.words().tidied().known
    return len(texts) >= ENOUGH and all(text.lstrip("#").isdigit() for text in texts)


def _look_chosen(cells: Cells) -> bool:
    """Say whether numbers are round, or a few levels that all recur, as in a planned experiment."""
    words = cells.words().tidied()
    if not words.known or not all(map(NUMBER.fullmatch, words.known)):
        return False
    if all(float(text) % 5 == 0 for text in words.known):
        return True
    counts = np.bincount(words.codes[words.spread([*map(bool, words.texts)], np.bool_)])
    return 1 < len(words.known) <= _LEVELS and not (counts == 1).any()


@lru_cache(1024)
def _telling(name: str) -> str:
    """Return a name as the patterns take it, or nothing if none of them matches."""
    name = " ".join(_WORD.findall(name)).lower()
    return name if any(each.fullmatch(name) for each in (_MEASUREMENT, _UNIT, _MESSAGE)) else ""


def holds_outcomes(cells: Cells) -> bool:
    if not isinstance(cells, Words) or len(cells.texts) > 20:
        return False
    return are_outcomes(t for t in cells.texts if t.strip().casefold() not in NO_NUMBER)


def mostly_empty(cells: Cells) -> bool:
    """Say whether a column of words is empty in most of many rows, as notes are."""
    if not isinstance(cells, Words) or len(cells) < ENOUGH or MISSING.isdisjoint(cells.texts):
        return False
    empty = cells.spread([text in MISSING for text in cells.texts], np.bool_)
    return bool(2 * np.count_nonzero(empty) > len(cells))


def messages_of(labels: Labels, logs: Sequence[Words]) -> Column | None:
    """Say how each run failed: by its label if that is an error or a time-out, or by its log.

    Of several logs, the one whose being filled best tells failures from passes is taken.
    """
    if labels.words is None:
        return None
    words = labels.words
    kinds = [text * (outcome(text) in ("error", "timeout")) for text in words.texts]
    if not (any(kinds) or logs):
        return None
    messages = words.spread(kinds, object)
    failed = words.spread([outcome(text) == "fail" for text in words.texts], np.bool_)
    failed = failed if labels.of_runs else (labels.labels == 1) & (not labels.multiclass)
    texts = [log.spread([text.strip() for text in log.texts], object) for log in logs]
    if texts:
        best = max(texts, key=lambda log: np.count_nonzero((log != "") == failed))
        messages[failed] = best[failed]
    return messages
