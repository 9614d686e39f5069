"""Writes rows as Parquet, in the input's row groups and in its style."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

_MAX_GROUP_BYTES = 16 * 2**20
"""A row group is held in memory until it is written, so a larger one is split."""
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_OTHER_SCHEMAS = (b"parquet.avro.schema", b"avro.schema", b"iceberg.schema", b"parquet.proto.descriptor")
_SPARK_TYPES = {"int32": "integer", "int64": "long", "bool": "boolean"}


@dataclass
class Rows:
    table: pa.Table
    ends_group: bool = False

    def __len__(self) -> int:
        """In bytes, like any other output."""
        return int(self.table.get_total_buffer_size())


class Style(NamedTuple):
    compression: str = "snappy"
    int96_timestamps: bool = False


def extended(schema: pa.Schema, added: Sequence[pa.Field]) -> pa.Schema:
    """Some programs trust their own copy of the schema, in the metadata, and would not see new columns."""
    metadata = {key: value for key, value in (schema.metadata or {}).items() if key not in _OTHER_SCHEMAS}
    if _SPARK_SCHEMA in metadata:  # This one is worth keeping: only it knows of types such as vectors.
        spark = json.loads(metadata[_SPARK_SCHEMA])
        spark["fields"] += _spark_type(pa.struct(added))["fields"]
        metadata[_SPARK_SCHEMA] = json.dumps(spark)
    return pa.schema([*schema, *added], metadata or None)


def _spark_type(kind: pa.DataType) -> Any:
    if pa.types.is_list(kind):
        return {"type": "array", "elementType": _spark_type(kind.value_type), "containsNull": True}
    if pa.types.is_struct(kind):
        fields = [
            {"name": f.name, "type": _spark_type(f.type), "nullable": True, "metadata": {}} for f in kind
        ]
        return {"type": "struct", "fields": fields}
    return _SPARK_TYPES.get(str(kind), str(kind))


@contextmanager
def writing(file: BinaryIO, schema: pa.Schema, style: Style) -> Iterator[Callable[[Rows], None]]:
    """However the block ends, the file is valid, and has all the rows that were given."""
    held: list[Rows] = []
    size = 0

    def write_group() -> None:
        nonlocal size
        tables = [rows.table for rows in held if len(rows.table)]
        held.clear()
        size = 0
        if tables:
            writer.write_table(pa.concat_tables(tables))

    def write(rows: Rows) -> None:
        nonlocal size
        held.append(rows)
        size += len(rows)
        if rows.ends_group or size > _MAX_GROUP_BYTES:
            write_group()

    with pq.ParquetWriter(
        file, schema, compression=style.compression, use_deprecated_int96_timestamps=style.int96_timestamps
    ) as writer:
        try:
            yield write
        finally:
            write_group()
