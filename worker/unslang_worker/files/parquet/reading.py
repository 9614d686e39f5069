"""The rows of a Parquet file, and which columns make a post."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from unslang.rows import BATCH_ROWS
from unslang.spreadsheets import LANG_COLUMNS, column_key
from unslang_worker.files.headers import ID_COLUMNS, text_column_by_name
from unslang_worker.files.input_file import InputError, InputFile
from unslang_worker.files.parquet.writing import Rows, Style
from unslang_worker.printing import quoted_names

_BATCH_BYTES = 2 * 2**20
_ROOM_FOR_NAMES = 4000
_TEXT_TYPES = (
    *(pa.string(), pa.large_string(), pa.string_view(), pa.null()),
    *(pa.binary(), pa.large_binary(), pa.binary_view()),  # Hive and Impala don't mark their strings.
)

Place = list[int]
"""A column's position, and then that of each nested field on the way to the values."""


class ParquetInput:
    """Making one reads the footer. Raises `InputError` if no column is plainly the text."""

    def __init__(self, input_file: InputFile, text_field: str | None, id_field: str | None) -> None:
        self._name = input_file.name
        if input_file.size is None:
            raise InputError("Parquet is read from its end, so it can't come through a pipe; name the file")
        with self._reading():
            self._metadata = metadata = pq.read_metadata(input_file.file)
            # Spark's INT96 timestamps have microseconds, and years that overflow a count of nanoseconds.
            by_spark = b"org.apache.spark.version" in (metadata.metadata or {})
            self._file = pq.ParquetFile(
                input_file.file,
                metadata=metadata,
                buffer_size=2**16,
                pre_buffer=False,
                coerce_int96_timestamp_unit="us" if by_spark else "ns",
            )
            self.schema = self._file.schema_arrow
        self.rows_read = 0
        self.share_read = 0.0
        self.text = self._find_text(text_field)
        self.id = self._find(id_field, "--id-field") if id_field else self._first(ID_COLUMNS)
        self.lang, self.deleted = self._first(LANG_COLUMNS), self._first(("deleted",))

    def style(self) -> Style:
        """How the file was written, as far as its output should follow it."""
        metadata = self._metadata
        first = metadata.row_group(0).column(0) if metadata.num_row_groups else None
        columns = [metadata.schema.column(number) for number in range(metadata.num_columns)]
        # Arrow writes all timestamps in one way. Spark reads no nanoseconds but those of INT96.
        old = any(column.physical_type == "INT96" for column in columns)
        new = any(column.logical_type.type == "TIMESTAMP" for column in columns)
        codec = first.compression.lower() if first else "snappy"
        return Style({"uncompressed": "none", "lz4_raw": "lz4"}.get(codec, codec), old and not new)

    def batches(self) -> Iterator[Rows]:
        """Each is small, however large its row group."""
        for number in range(self._metadata.num_row_groups):
            group = self._metadata.row_group(number)
            size = min(BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
            end = self.rows_read + group.num_rows
            with self._reading():
                for batch in self._file.iter_batches(size, row_groups=[number], use_threads=False):
                    self.rows_read += len(batch)
                    self.share_read = self.rows_read / max(self._metadata.num_rows, 1)
                    yield Rows(pa.Table.from_batches([batch]), self.rows_read == end)

    def texts(self, table: pa.Table) -> list[str | bytes | None]:
        """As bytes if the column is binary, or if some value is not UTF-8."""
        column = _column(table, self.text)
        try:
            return list(column.to_pylist())
        except UnicodeDecodeError:
            return list(column.cast(pa.large_binary()).to_pylist())

    def values(self, table: pa.Table, place: Place | None) -> list[Any]:
        """A column as values that JSON has: a time is its ISO form, and bytes are in base 64."""
        if place is None:
            return [None] * len(table)
        column = _column(table, place)
        with self._reading():
            if pa.types.is_temporal(column.type):
                column = column.cast(pa.string())  # Python's own types have no nanoseconds, and no year 0.
            try:
                values = column.to_pylist()
            except UnicodeDecodeError:
                raw = column.cast(pa.large_binary()).to_pylist()
                values = [value and value.decode(errors="backslashreplace") for value in raw]
        return list(msgspec.to_builtins(values, enc_hook=str))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"{self._name} can't be read as Parquet; is it damaged? {cause}") from None

    def _first(self, wanted: tuple[str, ...]) -> Place | None:
        keys = [*map(column_key, self.schema.names)]
        return next(([keys.index(key)] for key in wanted if key in keys), None)

    def _find_text(self, field: str | None) -> Place:
        if not field:
            names = [each.name if _holds_text(each.type) else "" for each in self.schema]
            if (found := text_column_by_name(names)) is not None:
                return [found]
        place = self._find(field or "text", "--text-field")
        if not _holds_text(kind := _column(self.schema.empty_table(), place).type):
            raise InputError(
                f"in {self._name}, the column {field or 'text'!r} holds {kind}, not text; set --text-field"
            )
        return place

    def _find(self, field: str, flag: str) -> Place:
        """A column by its name, a nested one by `a.b`, or one by its number."""
        names = self.schema.names
        if field in names:
            return [names.index(field)]
        place, fields = [], list(self.schema)
        for name in field.split("."):
            if (position := {each.name: n for n, each in enumerate(fields)}.get(name)) is None:
                break
            place.append(position)
            fields = list(kind) if pa.types.is_struct(kind := fields[position].type) else []
        else:
            return place
        if alike := self._first((column_key(field),)):
            return alike
        if field.isdecimal() and 1 <= int(field) <= len(names):
            return [int(field) - 1]
        raise InputError(
            f"{self._name} has no column {field!r} (the columns are {quoted_names(names, _ROOM_FOR_NAMES)});"
            f" give {flag} the column's name"
        )


def _holds_text(kind: pa.DataType) -> bool:
    return (kind.value_type if pa.types.is_dictionary(kind) else kind) in _TEXT_TYPES


def _column(table: pa.Table, place: Place) -> pa.ChunkedArray:
    column = table.column(place[0])
    for position in place[1:]:
        column = column.flatten()[position]
    return column
