"""Cells that are not of the type of their column, or of their attribute."""

from induce.errors import InduceError, one_of
from induce.model.attributes import NUMBER, Attribute
from induce.model.kinds import Date
from induce.model.values import AMOUNT
from induce.read.tables.cells import Table, Words
from induce.read.tables.numbers import bare, is_number

_MANY = 12  # numbers for each word, from which the word is taken for a mistake


def check_stray_words(table: Table, name: str, words: Words, notices: list[str]) -> None:
    """Speak up when a column that is nearly all numbers or dates is about to be read as words."""
    if len(words.texts) < 4:
        return
    if any(map(AMOUNT.fullmatch, words.texts[:20])):
        kind, stray = "number", [text for text in words.known if not is_number(bare(text))]
    elif any(map(_is_date, words.texts[:5])):
        kind, stray = "date", [text for text in words.known if not _is_date(text)]
    else:
        return
    if stray and len(words.known) > _MANY * len(stray):
        error = InduceError(
            f"`{min(stray)}` is not a {kind}, unlike most of column `{name}`",
            help="write `?` for an unknown value, or read the column as words with `--nominal`",
        )
        raise table.located(error, words.row_of(min(stray)))
    if 4 * len(stray) <= len(words.known) or all(map(AMOUNT.fullmatch, words.known)):
        cause = f"`{min(stray)}` is not a {kind}" if stray else "its numbers do not compare"
        notices.append(f"column `{name}` is read as words, because {cause}")


def check_new_value(table: Table, attribute: Attribute, words: Words, new: str) -> None:
    """Refuse a value that an open domain does not list, if its type is not that of the domain.

    Text may be any word. Only a flag tells it from a number.
    """
    values = attribute.values[:1000]
    if not values or not (words.typed or set(values) <= {"0", "1"}):
        return
    types, own = set(map(_type_of, values)), _type_of(new)
    other_half = len(values) == 1 and (own == "boolean" or (new in "01" and "boolean" in types))
    if own not in types and not other_half:
        error = InduceError(
            f"`{new}` is not a value of attribute `{attribute.name}`",
            note=f"it is a {own}, unlike {one_of(values)}",
        )
        raise table.located(error, words.row_of(new))


def _is_date(text: str) -> bool:
    return Date.suits("", [text])


def _type_of(text: str) -> str:
    if text.lower() in ("true", "false"):
        return "boolean"
    return "number" if NUMBER.fullmatch(text) else "date" if _is_date(text) else "word"
