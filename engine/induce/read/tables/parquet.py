"""Parquet, with what pandas and Polars store in it."""

from dataclasses import replace
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow import parquet

from induce.errors import InduceError
from induce.read.tables.arrow import typed_cells
from induce.read.tables.categories import declared_categories
from induce.read.tables.cells import Declared, Table, check_size


def read_parquet(path: str, stream: BinaryIO) -> Table:
    try:
        file = parquet.ParquetFile(stream)
        check_size(f"`{path}`", file.metadata.num_rows, file.metadata.num_columns)
        schema = file.schema_arrow
        # pandas stores its index last, though it stands first.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        fields = [field for field in schema if not field.name.startswith("__index_level_")]
        fields.sort(key=lambda field: field.name not in index)
        table = Table(path, [field.name for field in fields], [])
        for field in fields:
            table.find(field.name)  # which refuses a name that is there twice
        texts = [f.name for f in fields if str(f.type) in ("string", "large_string")]
        file = parquet.ParquetFile(stream, metadata=file.metadata, read_dictionary=texts)
        columns, declared = [], dict[int, Declared]()
        for position, field in enumerate(fields):
            column = file.read([field.name]).column(field.name)  # `a.b` also selects part of `a`
            columns.append(typed_cells(column, field.metadata))
            if pa.types.is_dictionary(field.type):
                stored = _stores_dictionary(file.metadata, field.name)
                found = stored and declared_categories(field.name, column)
                declared[position] = found or "nominal"
    except (pa.ArrowException, UnicodeError) as error:
        raise InduceError(f"cannot read `{path}` as Parquet", note=str(error)) from None
    return replace(table, columns=columns, declared=declared)


def _stores_dictionary(metadata: Any, name: str) -> bool:
    """Say whether a column's categories are in the file. If not, their order is lost."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(i) for group in groups for i in range(group.num_columns))
    return all(
        chunk.has_dictionary_page or "RLE_DICTIONARY" in chunk.encodings
        for chunk in chunks
        if chunk.path_in_schema == name
    )
