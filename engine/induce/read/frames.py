"""Problems and instances from data in memory: data frames, arrays and lists.

Nothing is guessed. Numbers stay numbers, words stay as they are, and no column is left out.
"""

import sys
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from induce import limits
from induce.errors import InduceError
from induce.model.attributes import Attribute, Column
from induce.model.kinds import Nominal
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.read.tables.cells import (
    Cells,
    Names,
    Numbers,
    Table,
    Words,
    as_text,
    check_size,
    factorized,
)
from induce.read.tables.columns import Reader
from induce.read.tables.labels import Labels, labels_of
from induce.read.tables.orders import declared_order
from induce.read.tables.problems import (
    Choices,
    check_tabular,
    matched,
    problem_of,
    read_attributes,
)

_THREADED_ROWS = 100_000
_MANY_ROWS = 2_000  # from here on, Arrow finds the distinct words sooner than a dict


def frame_problem(
    X: Any,
    y: Any,
    *,
    positive: object = None,
    nominal: Names = None,
    numeric: Names = None,
    ignore: Names = None,
    name: str = "concept",
    declared: Sequence[Attribute] = (),
    classes: Sequence[object] | None = None,
) -> Problem:
    """Build a problem from instances and their labels.

    Columns without names are called `x0`, `x1`, and so on. With `classes` and no `positive`,
    the problem has several classes, in that order. A row whose label is missing is a query.
    """
    names, columns, count = _split(X)
    header = [f"x{i}" for i in range(len(columns))] if names is None else names
    with ThreadPoolExecutor(2) as pool:  # Arrow encodes one column while Python reads the next
        cells = (pool.map if count >= _THREADED_ROWS else map)(_cells, header, columns)
        table = Table(None, header, [*cells])
    notices: list[str] = []
    choices = Choices.of(table, ignore, nominal, numeric)
    free = [i for i in range(len(columns)) if i not in choices.ignore]
    orders = {
        i: declared_order(table.names[i], columns[i]) for i in free if i not in choices.nominal
    }
    table = replace(table, declared={i: order for i, order in orders.items() if order})
    shape = table if names is not None else Table(None, None, table.columns)
    decided = dict(zip(matched(shape, declared, free), declared, strict=True)) if declared else {}
    found = read_attributes(table, decided, [i for i in free if i not in decided], choices, notices)
    labels = _labels(y, positive, classes)
    if len(labels.labels) != len(table):
        raise InduceError(f"there are {len(table):,} instances but {len(labels.labels):,} labels")
    return problem_of(name, table, found, labels, notices)


def frame_rows(problem: Problem, X: Any, only: Collection[int] | None = None) -> Rows:
    """Return instances in a problem's codes. Columns match by name, or in order if they have none.

    With `only`, just the attributes at those positions are read, and the rest are unknown.
    """
    check_tabular(problem)
    given = problem.given
    names, columns, count = _split(X, [attribute.name for attribute in given])
    positions: Sequence[int] = range(len(columns))
    if names != [attribute.name for attribute in given]:
        positions = matched(Table(None, names, columns), given, positions)
    found = []
    for i, (attribute, position) in enumerate(zip(given, positions, strict=True)):
        if only is None or i in only:
            table = Table(None, [attribute.name], [_cells(attribute.name, columns[position])])
            found.append(Reader(table, 0, []).encoded(attribute))
        else:
            found.append(np.full(count, attribute.missing, attribute.dtype))
    return Rows(tuple(found))


def _labels(y: Any, positive: object, classes: Sequence[object] | None) -> Labels:
    if isinstance(y, str) or not hasattr(y, "__len__") or len(getattr(y, "shape", [0])) != 1:
        raise InduceError("the labels must be a list, an array or a series, one for each instance")
    reader = Reader(Table(None, ["label"], [_cells("label", y)]), 0, [])
    if classes is None:
        return labels_of(*reader.nominal(), positive, merge=False)
    label, codes = reader.declared(Nominal("label", values=tuple(map(as_text, classes))))
    if positive is None:
        return Labels(codes, label.values, multiclass=True)
    return labels_of(label, codes, positive, merge=False)


def _split(X: Any, expected: Sequence[str] = ()) -> tuple[list[str] | None, list[Any], int]:
    """Return the names of the columns if they have any, the columns, and the number of rows."""
    names: list[Any] | None
    if hasattr(X, "column_names"):  # Arrow
        names, columns = X.column_names, X.columns
    elif hasattr(X, "get_columns"):  # Polars
        names, columns = X.columns, X.get_columns()
    elif hasattr(X, "iloc") and X.ndim == 2:  # pandas
        names, columns = X.columns.tolist(), [series.array for _, series in X.items()]
        names = None if names == list(range(len(names))) else names
    elif isinstance(X, Mapping):
        names, columns = list(X), list(X.values())
    elif hasattr(X, "__array__") and (array := np.asarray(X)).dtype.names:
        names, columns = list(array.dtype.names), [array[name] for name in array.dtype.names]
    elif hasattr(X, "__array__") and array.ndim == 2:
        names, columns = None, list(array.T)
    else:
        names, columns = _split_rows(X, expected)
    counts = {len(c) if hasattr(c, "__len__") and not isinstance(c, str) else -1 for c in columns}
    if len(counts) > 1 or -1 in counts:
        raise InduceError("the columns of the data must be lists or arrays of one length")
    count = max(counts, default=0)
    check_size("the data", count, len(columns))
    return None if names is None else list(map(str, names)), columns, count


def _split_rows(X: Any, expected: Sequence[str]) -> tuple[list[Any] | None, list[Any]]:
    rows: list[Any] = list(X) if np.iterable(X) and not hasattr(X, "toarray") else [None]
    if all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        table = Table(None, list(map(str, names)), names)
        missing = [name for name in expected if table.find(name) is None]
        if len(names) + len(missing) == len(expected):  # left out, so unknown; not misspelled
            names += missing
        return names, [[row.get(name) for row in rows] for name in names]
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        raise InduceError(
            "the instances must be a data frame, a dense array of two dimensions,"
            " or a list of mappings or of lists"
        )
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InduceError(f"row {i:,} has {len(row):,} values, but row 0 has {len(rows[0]):,}")
    return None, list(zip(*rows, strict=True))


def _cells(name: str, column: Any) -> Cells:
    """Read a column of any library."""
    if hasattr(column, "iloc"):
        column = column.array
    if hasattr(column, "categories"):
        texts, moved = factorized([*map(as_text, column.categories.tolist()), ""])
        words = Words(texts, moved.take(column.codes))  # a missing value has the code -1
        return words.take(slice(None))
    if hasattr(column, "to_arrow") and str(column.dtype) != "Object":
        column = column.to_arrow()
    elif hasattr(column, "__arrow_array__"):
        column = column.__arrow_array__()
    if hasattr(column, "null_count") and hasattr(column, "type"):
        from induce.read.tables.arrow import typed_cells

        return typed_cells(name, column)
    if hasattr(column, "__array__"):
        column = np.asarray(column)
        if column.dtype.kind in "iuf":
            return Numbers(column)
        if column.dtype.kind in "bmMS":
            distinct, codes = np.unique(column, return_inverse=True)
            texts = distinct.tolist() if column.dtype.kind == "b" else distinct.astype(str).tolist()
            return Words(["" if text == "NaT" else as_text(text) for text in texts], codes)
    return _objects(name, column)


def _objects(name: str, column: Any) -> Cells:
    """Read Python objects: as numbers if they all are, else as words."""
    pandas = sys.modules.get("pandas")
    try:
        distinct, codes = distinct_values(column)
    except TypeError:
        raise InduceError(f"column `{name}` holds values that are not words or numbers") from None
    if all(type(value) is str for value in distinct):
        return Words(distinct, codes)
    if pandas:
        distinct = [None if v is pandas.NA or v is pandas.NaT else v for v in distinct]
    known = [value for value in distinct if value is not None and value not in ("", "?")]
    if any(isinstance(value, complex) for value in known):
        raise InduceError(f"column `{name}` holds complex numbers")
    if known and all(_is_number(value) for value in known):
        if len(known) == len(distinct) and all(isinstance(value, Integral) for value in known):
            return Numbers(np.array(distinct, np.int64).take(codes))
        values = [
            np.nan if value is None or isinstance(value, str) else value for value in distinct
        ]
        if any(value == value for value in values):
            return Numbers(np.array(values, np.float64).take(codes))
    texts, moved = factorized(list(map(as_text, distinct)))
    return Words(texts, moved.take(codes))


def distinct_values(column: Any) -> tuple[list[Any], Column]:
    """Return the distinct values of a list or an array, and each row's position among them."""
    if not isinstance(column, np.ndarray):
        return factorized(column)
    if len(column) >= _MANY_ROWS and column.dtype.kind in "OU" and column.itemsize:
        from induce.read.tables.arrow import same_bytes, same_texts

        if len(same_bytes(column[:_MANY_ROWS])[0]) < _MANY_ROWS // 2:
            rows, kinds = same_bytes(column)  # the same text, or the same object
            distinct, codes = factorized(column[rows].tolist())
            return distinct, codes.take(kinds)
        with suppress(TypeError, ValueError):
            return same_texts(column)
    return factorized(column.tolist())


def _is_number(value: Any) -> bool:
    if isinstance(value, Integral):
        return not isinstance(value, bool) and abs(int(value)) < limits.INTEGER
    return isinstance(value, Real)
