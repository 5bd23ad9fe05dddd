"""Spellings that differ only in letter case, which are one value."""

import warnings
from unicodedata import normalize

import numpy as np

from induce.model.attributes import folded
from induce.model.values import FLAGS, LETTERS
from induce.read.tables.cells import MISSING, Words

ANSWER_LETTERS = [
    set(pair) for pair in FLAGS if pair[0] in LETTERS
]  # short, but words all the same


def merged(name: str, words: Words, notices: list[str], labels: bool, warn: bool) -> Words:
    """Give such spellings the commonest one's, and say so: with `warn`, as a warning too.

    Among `labels`, capitals inside a word are meant: `hId` is not `hid`.
    """
    every = "".join(words.texts)
    if every.isascii() and every in (every.lower(), every.upper()):
        return words
    lowered = {(t if t.isascii() else normalize("NFC", t)).casefold() for t in words.texts}
    if len(lowered) == len(words.texts):
        return words
    fold = str.casefold if lowered - MISSING in ANSWER_LETTERS else folded

    def key(text: str) -> str | tuple[str]:
        usual = (text.lower(), text.upper(), text.title(), text.capitalize())
        return (text,) if labels and text not in usual else fold(text)

    counts = np.bincount(words.codes, minlength=len(words.texts)).tolist()
    alike: dict[str | tuple[str], list[str]] = {}
    for _, text in sorted(zip(counts, words.texts, strict=True), reverse=True):
        alike.setdefault(key(text), []).append(text)
    merges = [f"`{other}` as `{best}`" for best, *rest in alike.values() for other in rest]
    if merges:
        more = f" and {len(merges) - 3:,} more" if len(merges) > 3 else ""
        notices.append(f"column `{name}`: read {', '.join(merges[:3])}{more}")
        if warn:
            warnings.warn(f"{notices[-1]}; recode them if they differ", stacklevel=2)
    if len(alike) > len(lowered):
        notices.append(f"column `{name}`: codes that differ in letter case are kept apart")
    return words.respelled(lambda text: alike[key(text)][0])
