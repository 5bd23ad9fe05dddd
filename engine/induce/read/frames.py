"""Problems and instances from data in memory: data frames, arrays and lists."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from induce.errors import InduceError
from induce.model.attributes import Column
from induce.model.instances import unwidened
from induce.model.kinds import Nominal
from induce.model.problem import Problem
from induce.model.rows import Rows
from induce.model.values import as_text
from induce.read.tables.categories import category_values, declared_categories
from induce.read.tables.cells import (
    Cells,
    Names,
    Numbers,
    Table,
    Words,
    check_size,
    day_first,
    factorized,
)
from induce.read.tables.columns import ColumnReader
from induce.read.tables.labels import read_labels
from induce.read.tables.problems import Choices, check_tabular, matched, problem_of, read_weights

_THREADED_ROWS = 100_000
_MANY_ROWS = 2_000  # from here on, Arrow finds the distinct words sooner than a dict


def frame_problem(
    X: Any,
    y: Any,
    *,
    positive: object = None,
    negative: object = None,
    weight: Any = None,
    nominal: Names = None,
    numeric: Names = None,
    ignore: Names = None,
    dates: str | None = None,
    name: str = "concept",
    classes: Sequence[object] | None = None,
) -> Problem:
    """Build a problem from instances and their labels.

    Columns without names are called `x0`, `x1`, and so on. With `classes` and no `positive`,
    the problem has several classes, in that order. A row whose label is missing is a query.
    `weight` names a column, or is a number for each instance.
    """
    named = isinstance(weight, str | int)
    options = {"ignore": ignore, "nominal": nominal, "numeric": numeric}
    options |= {"weight": weight} if named else {}
    table = X if isinstance(X, Table) else frame_table(X, options)
    table = replace(table, day_first=day_first(dates))
    count, notices = len(table), list[str]()
    known = None if classes is None else list(map(as_text, classes))
    labels = read_labels(beside("label", y, count, notices), positive, negative, known)
    weights = None
    if weight is not None and not named:
        weights = read_weights(beside("weight", weight, count, notices), labels)
    return problem_of(name, table, Choices.of(table, options), labels, notices, weights=weights)


def frame_table(X: Any, options: Mapping[str, Any], expected: Sequence[str] = ()) -> Table:
    """Read data in memory as a table. Columns without names get the `expected` ones, if any."""
    names, columns, count = _split(X, expected)
    if names is None and expected:
        matched(Table(None, None, columns), [*map(Nominal, expected)], range(len(columns)))
    header = names or list(expected) or [f"x{i}" for i in range(len(columns))]
    with ThreadPoolExecutor(2) as pool:  # Arrow encodes one column while Python reads the next
        cells = (pool.map if count >= _THREADED_ROWS else map)(_cells, header, columns)
        table = Table(None, header, [*cells])
    choices = Choices.of(table, options)
    free = [i for i in range(len(columns)) if i not in choices.ignore and not choices.keeps(i)]
    types = {i: declared_categories(header[i], columns[i]) for i in free}
    return replace(table, declared={i: own for i, own in types.items() if own})


def frame_rows(problem: Problem, X: Any, only: Collection[int] | None = None) -> Rows:
    """Return instances in a problem's codes. Columns match by name, or in order if they have none.

    With `only`, just the attributes at those positions are read, and the rest are unknown.
    """
    check_tabular(problem)
    given = problem.given
    names, columns, count = _split(X, [attribute.name for attribute in given])
    positions: Sequence[int] = range(len(columns))
    if names is None and problem.origin.path is None and len(columns) > len(given):
        same = len(columns) == len(problem.origin.columns)  # laid out as the examples were
        names = list(problem.origin.columns) if same else None
    if names != [attribute.name for attribute in given]:
        positions = matched(Table(None, names, columns), given, positions)
    found = []
    for i, (attribute, position) in enumerate(zip(given, positions, strict=True)):
        if only is None or i in only:
            table = Table(None, [attribute.name], [_cells(attribute.name, columns[position])])
            found.append(ColumnReader(table, 0, []).encoded(attribute))
        else:
            found.append(np.full(count, attribute.missing, attribute.dtype))
    return unwidened(problem, Rows(tuple(found)))


def beside(name: str, column: Any, count: int, notices: list[str]) -> ColumnReader:
    """Return the reader of a column that is given apart from the instances."""
    flat = hasattr(column, "__len__") and len(getattr(column, "shape", [0])) == 1
    if isinstance(column, str) or not flat:
        raise InduceError(
            f"the {name}s must be a list, an array or a series, one for each instance",
            help=f"for a column of a frame, give `frame[{column!r}], ignore={column!r}`"
            if isinstance(column, str)
            else "",
        )
    if len(column) != count:
        raise InduceError(f"there are {count:,} instances but {len(column):,} {name}s")
    return ColumnReader(Table(None, [name], [_cells(name, column)]), 0, notices)


def _split(X: Any, expected: Sequence[str] = ()) -> tuple[list[str] | None, list[Any], int]:
    """Return the names of the columns if they have any, the columns, and the number of rows."""
    names: list[Any] | None
    if hasattr(X, "collect_schema") and hasattr(X, "collect"):  # a lazy frame of Polars
        X = X.collect()
    if hasattr(X, "column_names"):  # Arrow
        names, columns = X.column_names, X.columns
    elif hasattr(X, "get_columns"):  # Polars
        names, columns = X.columns, X.get_columns()
    elif hasattr(X, "iloc") and X.ndim == 2:  # pandas
        names, columns = X.columns.tolist(), [series.array for _, series in X.items()]
        names = None if names == list(range(len(names))) else names
    elif isinstance(X, Mapping):
        names, columns = list(X), list(X.values())
    elif hasattr(X, "__array__") and (array := _array(X)).dtype.names:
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


def _array(X: Any) -> Any:
    return X if hasattr(X, "mask") and isinstance(X, np.ndarray) else np.asarray(X)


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
        texts, moved = factorized([*map(as_text, category_values(column)), ""])
        words = Words(texts, moved.take(column.codes))  # a missing value has the code -1
        return words.take(slice(None))
    if hasattr(column, "to_arrow") and str(column.dtype) != "Object":
        column = column.to_arrow()
    elif hasattr(column, "__arrow_array__"):
        column = column.__arrow_array__()
    if hasattr(column, "null_count") and hasattr(column, "type"):
        from induce.read.tables.arrow import typed_cells

        return typed_cells(column)
    if not hasattr(column, "__array__"):
        return _objects(name, column)
    if getattr(column, "tz", None):  # pandas
        column = column.tz_convert(None)
    column = _array(column)
    if hasattr(column, "mask") and column.dtype.kind in "fmM":
        column = column.filled(np.array("nan" if column.dtype.kind == "f" else "NaT", column.dtype))
    elif hasattr(column, "mask"):
        return _objects(name, column.tolist())
    if column.dtype.kind in "iufmM":
        return Numbers.of(column)
    if column.dtype.kind == "b":
        return Words(["false", "true"], column.astype(np.int8), typed=True).take(slice(None))
    return _objects(name, column)


def _objects(name: str, column: Any) -> Cells:
    """Read Python objects: as numbers if they all are floats, and otherwise by their text."""
    try:
        distinct, codes = distinct_values(column)
    except TypeError:
        raise InduceError(f"column `{name}` holds values that are not words or numbers") from None
    types = set(map(type, distinct))
    if types <= {str}:
        return Words(distinct, codes)
    if any(issubclass(kind, complex) for kind in types):
        raise InduceError(f"column `{name}` holds complex numbers")
    if float in types and types <= {float, np.float64, type(None)}:
        return Numbers(np.array(distinct, np.float64).take(codes))
    texts, moved = factorized(list(map(as_text, distinct)))
    typed = not any(issubclass(kind, str | bytes) for kind in types)
    return Words(texts, moved.take(codes), typed)


def distinct_values(column: Any) -> tuple[list[Any], Column]:
    """Return the distinct values of a list or an array, and each row's position among them."""
    if not isinstance(column, np.ndarray):
        return factorized(column)
    if len(column) >= _MANY_ROWS and column.dtype.kind in "OU" and column.itemsize:
        from induce.read.tables.buffers import same_bytes, same_texts

        if len(same_bytes(column[:_MANY_ROWS])[0]) < _MANY_ROWS // 2:
            rows, kinds = same_bytes(column)  # the same text, or the same object
            distinct, codes = factorized(column[rows].tolist())
            return distinct, codes.take(kinds)
        with suppress(TypeError, ValueError):
            return same_texts(column)
    return factorized(column.tolist())
