"""Kinds of failure: messages that say the same thing, and the causes that differ in kind."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from induce import bits
from induce.diagnosis.search import Causes, causes_of
from induce.diagnosis.settings import Conditions
from induce.diagnosis.table import RunTable

_MOST = 8  # kinds that one cause is split into
_LENGTH = 200  # characters of a message that count
_TELLING = re.compile(r"^.*(error|exception|fail|fatal|panic).*$", re.IGNORECASE | re.MULTILINE)
# Quoted text, paths, addresses and numbers differ between failures of one kind.
_DETAIL = re.compile(r"(?<!\w)'[^']*'|\"[^\"]*\"|\S*[/\\]\S*|\b\w*\d[\w.]*")


def gist(message: str) -> str:
    """Return the line of a message or log that says what went wrong."""
    telling = _TELLING.search(message) if "\n" in message.strip() else None
    return " ".join((telling[0] if telling else message.strip().split("\n")[0]).split())[:_LENGTH]


def kinds_among(failures: int, table: RunTable, messages: NDArray[np.object_]) -> dict[str, int]:
    """Group some failures by kind, the commonest first. Each is named by its commonest message."""
    runs = table.numbers(failures)
    texts = messages[runs].tolist()
    numbers: dict[str, int] = {}
    names: dict[int, str] = {}
    number_of: dict[str, int] = {}
    for text, _ in Counter(texts).most_common():
        line = gist(text)
        # A short message, such as "status 139", is all substance.
        kind = line if len(line.split()) <= 2 and ":" not in line else _DETAIL.sub("_", line)
        number_of[text] = numbers.setdefault(kind, len(numbers))
        names.setdefault(number_of[text], line)
    column = np.full(table.size, -1)
    column[runs] = [number_of[text] for text in texts]
    commonest = np.argsort(-np.bincount(column[runs]), kind="stable")[:_MOST].tolist()
    return {names[number]: bits.pack(column == number) for number in commonest}


def by_kind(table: RunTable, causes: Causes, messages: NDArray[np.object_]) -> Causes:
    """Add the causes that only a kind of failure brings out, and split those that mix kinds."""
    left = table.everything ^ table.union(causes)
    kinds = kinds_among(left & table.failed, table, messages) if left & table.failed else {}
    for failures in kinds.values() if len(kinds) > 1 else ():
        if failures.bit_count() > 1:
            causes += tuple(filter(None, _causes_among(table, failures, left & table.passed)))
    return _split(table, tuple(dict.fromkeys(causes)), messages)


def _causes_among(table: RunTable, failures: int, others: int) -> Causes:
    runs = table.numbers(failures | others)
    failing = bits.unpack(failures, table.size)[runs]
    return causes_of(RunTable(table.settings, table.levels[runs], failing))


def _split(table: RunTable, causes: Causes, messages: NDArray[np.object_]) -> Causes:
    """Replace each cause whose own failures are of several kinds, if settings tell those apart."""
    found = []
    for term in causes:
        own = table.own(term, causes)
        kinds = [k for k in kinds_among(own, table, messages).values() if k.bit_count() > 1]
        narrower: list[Conditions] = []
        for failures in kinds if len(kinds) > 1 else ():
            others = sum(kinds) ^ failures
            terms = _causes_among(table, failures, others | table.passed & ~table.covered(term))
            covered = table.union(terms)
            if len(terms) > 2 or failures & ~covered or others & covered:
                narrower = []
                break
            narrower += terms
        found += narrower or [term]
    return tuple(dict.fromkeys(found))
