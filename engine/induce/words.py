"""Counts and lists in English."""

from collections.abc import Sequence


def plural(count: int, noun: str, nouns: str = "") -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listed(items: Sequence[object], most: int = 10) -> str:
    """Write "a", "a, b and c" or, past `most` items, "a, b and 3 more"."""
    parts = [*map(str, items[:most]), *[f"{len(items) - most:,} more"] * (len(items) > most)]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def numbered(numbers: Sequence[int], noun: str = "example") -> str:
    """Write "example 4" or "examples 1, 3 and 5"."""
    return f"{noun}{'s' * (len(numbers) != 1)} {listed(numbers)}"
