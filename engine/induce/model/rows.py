"""Instances, held by column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from induce.model.attributes import Attribute, Column

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Rows:
    """One column for each attribute, in order. With several objects, object by object."""

    columns: tuple[Column, ...] = ()

    @classmethod
    def of(cls, attributes: Sequence[Attribute], cells: Iterable[Sequence[float]]) -> "Rows":
        """Build rows from encoded cells, with one attribute for each column."""
        table = np.array(list(cells), np.float64).reshape(-1, len(attributes))
        return cls(tuple(table[:, i].astype(a.dtype) for i, a in enumerate(attributes)))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(tuple(map(np.concatenate, zip(self.columns, other.columns, strict=True))))

    def take(self, which: NDArray[Any] | Sequence[int] | slice) -> "Rows":
        """Return the rows chosen by numbers, flags or a slice."""
        if not isinstance(which, slice):
            which = np.asarray(which)
            which = np.flatnonzero(which) if which.dtype == bool else which.astype(np.intp)
        return Rows(tuple(column[which] for column in self.columns))

    def cells(self, row: int) -> list[float]:
        return [column.item(row) for column in self.columns]

    def distinct(self) -> tuple[Indices, Indices]:
        """Return where each distinct row first occurs, sorted by cells, and which each row is."""
        key, span = np.zeros(len(self), np.int64), 1
        for column in self.columns:
            if column.dtype.kind == "f":
                column = np.unique(column, return_inverse=True)[1]
            size = int(column.max(initial=0)) + 2
            if span * size >= 2**62:
                keys, key = np.unique(key, return_inverse=True)
                if (span := len(keys)) == len(self):  # no later column can change the order
                    break
            key *= size
            key += column
            span *= size
        _, first, which = np.unique(key, return_index=True, return_inverse=True)
        return first, which
