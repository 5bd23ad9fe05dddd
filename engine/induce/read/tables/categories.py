"""Columns whose type makes them categories, perhaps in order: in pandas, Polars and Arrow."""

from typing import Any

from induce import limits
from induce.errors import InduceError, LimitError
from induce.model.kinds import Ordered
from induce.model.values import as_text
from induce.read.tables.cells import MISSING, Declared


def category_values(holder: Any) -> list[Any]:
    """List the categories of pandas or Polars. A float32 stays one, to print as it does."""
    values = holder.categories
    return [*values.to_numpy()] if str(values.dtype) == "float32" else [*values.to_list()]


def declared_categories(name: str, column: Any) -> Declared | None:
    """Return what a column's type declares: an ordered attribute, or that it is nominal."""
    column = column.array if hasattr(column, "iloc") else column
    kind = getattr(column, "dtype", None)
    if hasattr(kind, "pyarrow_dtype"):
        column = column.__arrow_array__()
    if getattr(getattr(column, "type", None), "ordered", False):  # an Arrow dictionary
        lists = [chunk.dictionary.to_pylist() for chunk in getattr(column, "chunks", [column])]
    elif getattr(kind, "ordered", False) or type(kind).__name__ == "Enum":  # pandas, Polars
        lists = [category_values(column.dtype)]
    else:
        plain = hasattr(getattr(column, "type", None), "ordered") or hasattr(kind, "categories")
        return "nominal" if plain else None
    orders = [[x for x in dict.fromkeys(map(as_text, some)) if x not in MISSING] for some in lists]
    values = max(orders, key=len, default=[])
    for order in orders:
        rest = iter(values)
        if not all(value in rest for value in order):
            raise InduceError(
                f"the chunks of column `{name}` do not agree on the order of its values",
                help="give them one dictionary, or name the column in `nominal`",
            )
    if len(values) > limits.VALUES:
        raise LimitError(f"column `{name}` has more than {limits.VALUES:,} values, the limit")
    return Ordered(name, tuple(values)) if values else None
