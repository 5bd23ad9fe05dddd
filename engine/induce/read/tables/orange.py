"""The header of Orange's tables: a row of names, a row of types and a row of roles."""

import re
from collections.abc import Sequence

from induce.read.tables.cells import Declared, Role

_TYPES: dict[str, Declared | None] = {
    **dict.fromkeys(("d", "discrete"), "nominal"),
    **dict.fromkeys(("c", "continuous"), "numeric"),
    **dict.fromkeys(("s", "string", "text", "t", "time", ""), None),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "label"),
    **dict.fromkeys(("w", "weight"), "weight"),
    **dict.fromkeys(("m", "meta", "i", "ignore"), "ignored"),
}


def orange_header(
    path: str, rows: Sequence[tuple[int, list[str]]]
) -> tuple[dict[int, Declared], dict[int, Role]] | None:
    """Return the columns' types and roles, if a table's second and third lines hold them.

    `rows` are its first rows that are not empty, each with its line.
    """
    first, names = rows[0]
    lines = {line - first: [cell.strip() for cell in cells] for line, cells in rows[:3]}
    types = lines.get(1, [])
    flags = [re.sub(r"(\\ |\S)+=(\\ |\S)*", "", cell).split() for cell in lines.get(2, [])]
    words = {word for cell in flags for word in cell}
    if (
        not (path.lower().endswith(".tab") or "class" in words)
        or not words <= _ROLES.keys()
        or not any(types)
        or not all(cell in _TYPES or " " in cell for cell in types)  # or a list of values
        or not (words or _TYPES.keys() & set(filter(None, types)))
    ):
        return None
    kinds = (_TYPES.get(cell, "nominal") for cell in types[: len(names)])
    roles = {i: _ROLES[cell[0]] for i, cell in enumerate(flags[: len(names)]) if cell}
    return {i: kind for i, kind in enumerate(kinds) if kind}, roles
