"""Parquet as the input, as the output, or as both."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, BinaryIO

import pyarrow as pa
from msgspec import Raw

from unslang import MAX_TEXT_LENGTH
from unslang.arrow import TYPES, to_array
from unslang.rows import USUAL_FIELDS, spread
from unslang.spreadsheets import added_names
from unslang_worker.files.chunks import Chunk, Problem
from unslang_worker.files.converters import Converted, Converter, TableConverter, TextConverter
from unslang_worker.files.parquet.reading import ParquetInput
from unslang_worker.files.parquet.writing import Rows, Style, extended, writing
from unslang_worker.files.writers import as_cell
from unslang_worker.pipeline.messages import check_length, decode_text
from unslang_worker.pipeline.notices import means_deleted
from unslang_worker.pipeline.pipeline import Batch, Part
from unslang_worker.pipeline.posts import Deletion, Post, UnusableMessage
from unslang_worker.pipeline.records import FIELDS, to_json

_TYPES = {**TYPES, "deleted": pa.bool_(), "dictionary_files": pa.list_(pa.string())}
"""Any other field of a record is a string; `post` is JSON."""


class FromParquet(Converter):
    """A post a row. A chunk's one item is its `Rows`."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        settings = self._pipeline.settings
        self._input = ParquetInput(self._input_file, settings.text_field, settings.id_field)

    @property
    def position(self) -> int:
        return int(self._input.share_read * (self._input_file.size or 0))

    def _is_table(self) -> bool:
        return True

    def _may_delete(self) -> bool:
        return self._input.deleted is not None

    def header(self) -> bytes:
        if not self._keeps_cells():
            return super().header()
        return self._table.header(
            self._table.text_cells(self._input.schema.names), self._chosen or USUAL_FIELDS
        )

    def chunks(self) -> Iterator[Chunk]:
        for rows in self._input.batches():
            self._input_file.bytes_read += len(rows)
            numbers = range(self._input.rows_read - len(rows.table) + 1, self._input.rows_read + 1)
            yield Chunk([rows], numbers, numbers)

    def _ids(self, chunk: Chunk) -> list[str]:
        ids = self._input.values(chunk.items[0].table, self._input.id)
        return [str(place if id in (None, "") else id) for id, place in zip(ids, chunk.places, strict=True)]

    def _deletions(self, chunk: Chunk) -> list[bool]:
        flags = self._input.values(chunk.items[0].table, self._input.deleted)
        return [flag is not None and means_deleted(flag) for flag in flags]

    def _read(self, chunk: Chunk, problems: list[Problem]) -> Batch:
        table, batch = chunk.items[0].table, Batch()
        texts, langs = self._input.texts(table), self._input.values(table, self._input.lang)
        rows = zip(self._ids(chunk), texts, langs, self._deletions(chunk), self._sources(table), strict=True)
        for index, (id, text, lang, is_deleted, source) in enumerate(rows):
            if is_deleted:
                batch.items.append(Deletion(id, source))
            else:
                if type(text) is not str or len(text) > MAX_TEXT_LENGTH:
                    text = self._odd_text(text, chunk.lines[index], problems)
                    if text is None:
                        continue
                batch.items.append(Post(id, text, lang if type(lang) is str else None, None, source))
            batch.origins.append(index)
        return batch

    def _odd_text(self, value: str | bytes | None, row: int, problems: list[Problem]) -> str | None:
        """None leaves the row without a result. Lines of text and of CSV have no null, so theirs is empty."""
        try:
            if value is not None:
                check_length(text := value if isinstance(value, str) else decode_text(value))
                return text
            if self._to == "jsonl":
                problems.append(Problem(row, "the text is null"))
        except UnusableMessage as error:
            problems.append(Problem(row, "not UTF-8" if error.reason == "not-utf8" else error.detail))
        return None if self._to in ("jsonl", "parquet") else ""

    def _sources(self, table: pa.Table) -> Sequence[Raw | None]:
        if not self._keeps_post:
            return [None] * len(table)
        columns = [self._input.values(table, [number]) for number in range(table.num_columns)]
        names = table.column_names
        return [Raw(to_json(dict(zip(names, row, strict=True)))) for row in zip(*columns, strict=True)]

    def _cells(self, chunk: Chunk, batch: Batch, part: Part) -> Sequence[Sequence[str]]:
        table, columns = chunk.items[0].table.slice(part.start, len(part.items)), []
        for number, kind in enumerate(table.schema.types):
            cells = [*map(as_cell, self._input.values(table, [number]))]
            # A negative number looks like a formula, and must stay a number.
            is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
            columns.append(cells if is_number else self._table.text_cells(cells))
        return list(zip(*columns, strict=True))


class _ToParquet(Converter):
    """A row for each item: what is kept of the input, and then fields of the item's record."""

    @cached_property
    def _added(self) -> list[str]:
        settings = self._pipeline.settings
        if self._keeps_cells():
            return [name for name in settings.chosen_fields if name != "schema"] or [*USUAL_FIELDS]
        if self._chosen:
            return self._columns()
        wanted = {
            "schema": False,
            "dictionary_files": self._pipeline.normalizer.dictionary.files,
            "native": settings.native_script,
            "post": settings.writes_post and self._format != "text",
        }
        whole = ["id", *["deleted"] * self._may_delete(), *FIELDS]
        return [name for name in dict.fromkeys(whole) if wanted.get(name, True)]

    @cached_property
    def _schema(self) -> pa.Schema:
        kept = self._kept_schema() if self._keeps_cells() else pa.schema([])
        names = zip(added_names(kept.names, self._added), self._added, strict=True)
        return extended(kept, [pa.field(name, _type(field)) for name, field in names])

    def _kept_schema(self) -> pa.Schema:
        raise NotImplementedError

    def writing(self, file: BinaryIO) -> AbstractContextManager[Callable[[Any], None]]:
        return writing(file, self._schema, Style())

    def convert(self, chunk: Chunk) -> Iterator[Converted]:
        problems = list(chunk.problems)
        batch = self._read(chunk, problems)
        pieces: dict[str, list[pa.Array]] = {name: [] for name in self._added}
        for part in self._pipeline.normalize(batch.items):
            records = self._pipeline.fields(part)
            for name, arrays in pieces.items():
                arrays.append(to_array(_values(name, part, records), _type(name)))
            yield Converted(part=part)
        added = {name: pa.chunked_array(arrays, _type(name)) for name, arrays in pieces.items()}
        rows = self._output(chunk, batch, added)
        yield Converted(rows, problems=sorted(problems), other_events=len(batch.other_events))

    def _output(self, chunk: Chunk, batch: Batch, added: dict[str, pa.ChunkedArray]) -> Rows:
        return Rows(pa.Table.from_arrays([*added.values()], schema=self._schema))


class _TextToParquet(_ToParquet, TextConverter):
    pass


class _TableToParquet(_ToParquet, TableConverter):
    """The cells stay strings, since a guess at their types would cost `007` its zeros."""

    def _kept_schema(self) -> pa.Schema:
        return pa.schema([(name, pa.string()) for name in self._fields])

    def _output(self, chunk: Chunk, batch: Batch, added: dict[str, pa.ChunkedArray]) -> Rows:
        rows = [chunk.items[index] for index in batch.origins]
        kept = range(len(self._fields) if self._keeps_cells() else 0)
        cells = [pa.array([row[number] for row in rows], pa.string()) for number in kept]
        return Rows(pa.Table.from_arrays([*cells, *added.values()], schema=self._schema))


class _ParquetToParquet(_ToParquet, FromParquet):
    """Every row stays. One whose text is null or bad has nulls in the added columns."""

    def _kept_schema(self) -> pa.Schema:
        return self._input.schema

    def writing(self, file: BinaryIO) -> AbstractContextManager[Callable[[Any], None]]:
        return writing(file, self._schema, self._input.style())

    def _output(self, chunk: Chunk, batch: Batch, added: dict[str, pa.ChunkedArray]) -> Rows:
        [rows] = chunk.items
        if len(batch.items) < len(rows.table):
            items = pa.array(spread([*range(len(batch.items))], batch.origins, len(rows.table)), pa.int64())
            added = {name: column.take(items) for name, column in added.items()}
            known = {"id": self._ids, "deleted": self._deletions}
            added |= {name: pa.array(known[name](chunk)) for name in known if name in added}
        kept = rows.table.columns if self._keeps_cells() else []
        return Rows(pa.Table.from_arrays([*kept, *added.values()], schema=self._schema), rows.ends_group)


TO_PARQUET: dict[str, type[Converter]] = {
    "jsonl": _ToParquet,
    "json": _ToParquet,
    "text": _TextToParquet,
    "csv": _TableToParquet,
    "tsv": _TableToParquet,
    "parquet": _ParquetToParquet,
}


def _type(field: str) -> pa.DataType:
    return _TYPES.get(field, pa.string())


def _values(name: str, part: Part, records: Sequence[object]) -> list[Any]:
    """Posts need `id` and `deleted` for their deletions' sake, even if their records have neither."""
    if name == "deleted":
        return [type(item) is Deletion for item in part.items]
    values = [getattr(each, name, None) for each in (part.items if name == "id" else records)]
    return [post and bytes(post).decode() for post in values] if name == "post" else values
