"""For each format of input: how it is cut into chunks, and what a chunk becomes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

from msgspec import Raw

from unslang import MAX_TEXT_LENGTH, Normalizer, Result
from unslang.pretokenized import for_corpus, normalize_tokens
from unslang.rows import USUAL_FIELDS
from unslang_worker.files.chunks import Chunk, Problem, line_chunks, paragraph_chunks
from unslang_worker.files.documents import document_chunks
from unslang_worker.files.formats import TABLES, Format
from unslang_worker.files.input_file import InputFile
from unslang_worker.files.tables import find_layout, table_chunks
from unslang_worker.files.writers import TableWriter, join_lines, one_line_each
from unslang_worker.pipeline.messages import check_length, decode_text
from unslang_worker.pipeline.notices import means_deleted
from unslang_worker.pipeline.pipeline import Batch, Part, Pipeline
from unslang_worker.pipeline.posts import Deletion, Post, UnusableMessage
from unslang_worker.pipeline.records import encode_lines, to_json

_DELIMITERS = {"csv": ",", "tsv": "\t"}
_NO_RESULT = Result("", "", "", [], [], [], 0, 0, "", 0)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d", re.IGNORECASE)


class Converted(NamedTuple):
    """Some of a chunk's output, with its posts and their results; or the lines that gave none."""

    output: Sized | None = None
    """Bytes, or rows for Parquet."""
    part: Part = Part(0, [], [], [])
    problems: Sequence[Problem] = ()
    other_events: int = 0


class Converter:
    """Converts JSON messages. Subclasses read other formats, and inherit the ways of writing."""

    def __init__(
        self, input_file: InputFile, pipeline: Pipeline, format: Format, to: Format, escape_formulas: bool
    ):
        self._input_file = input_file
        self._pipeline = pipeline
        self._format = format
        self._to = to
        self._table = TableWriter(_DELIMITERS.get(to, ","), escape_formulas)
        settings = pipeline.settings
        self._keeps_post = (to == "jsonl" or "post" in settings.fields) and settings.writes_post
        self._chosen = (
            [name for name in settings.chosen_fields if name != "schema"] if settings.fields else []
        )
        """A table's columns, in place of the usual ones."""

    @property
    def position(self) -> int:
        """How much of the input has been read."""
        return self._input_file.position

    def writing(self, file: BinaryIO) -> AbstractContextManager[Callable[[Any], None]]:
        """Starts the output, and gives the function that writes each `Converted.output`."""

        def write(output: bytes) -> None:
            file.write(output)
            file.flush()

        write(self.header())
        return nullcontext(write)

    def header(self) -> bytes:
        """What goes before the first chunk's output."""
        if self._to not in _DELIMITERS:
            return b""
        return (
            self._table.header(self._columns(), ())
            if self._chosen
            else self._table.header(["id", "deleted", "text"])
        )

    def _is_table(self) -> bool:
        return False

    def _keeps_cells(self) -> bool:
        """Whether the output is the input's own table, with columns added."""
        is_wanted = not self._chosen or self._pipeline.settings.enrich
        return self._is_table() and self._to in TABLES and is_wanted

    def _cells(self, chunk: Chunk, batch: Batch, part: Part) -> Sequence[Sequence[str]]:
        """A table's rows, for the items of `part`."""
        raise NotImplementedError

    def _may_delete(self) -> bool:
        return True

    def _columns(self) -> list[str]:
        """The chosen ones, and what a deletion keeps."""
        return list(dict.fromkeys([*(["id", "deleted"] if self._may_delete() else []), *self._chosen]))

    def chunks(self) -> Iterator[Chunk]:
        """Reads the input, which only one process may do."""
        if self._format == "json":
            return document_chunks(self._input_file.pieces())
        return line_chunks(self._input_file.blocks())

    def convert(self, chunk: Chunk) -> Iterator[Converted]:
        """Depends on nothing but the chunk, so that any process may do it."""
        problems = list(chunk.problems)
        batch = self._read(chunk, problems)
        for part in self._pipeline.normalize(batch.items):
            yield Converted(self._write(chunk, batch, part), part)
        yield Converted(problems=sorted(problems), other_events=len(batch.other_events))

    def _read(self, chunk: Chunk, problems: list[Problem]) -> Batch:
        batch = self._pipeline.read(chunk.items, lambda index: str(chunk.places[index]))
        problems += [
            Problem(chunk.lines[rejection.index], rejection.detail) for rejection in batch.rejections
        ]
        return batch

    def _write(self, chunk: Chunk, batch: Batch, part: Part) -> bytes:
        if self._to == "jsonl":
            return encode_lines(list(filter(None, self._pipeline.records(part))))
        if self._to == "text":
            return one_line_each([result.normalized for result in part.results])
        if self._keeps_cells():
            if self._chosen:
                records = self._pipeline.fields(part)
                added = [self._table.field_column(name, records) for name in self._chosen]
            else:
                added = self._table.added_columns(_result_each(part))
            return self._table.rows([*zip(*self._cells(chunk, batch, part), strict=True), *added])
        if self._chosen:
            records = self._pipeline.fields(part)
            # Posts need the column `id` for their deletions' sake, even if that field was not chosen.
            columns = [
                self._table.field_column(name, part.items if name == "id" else records)
                for name in self._columns()
            ]
            return self._table.rows(columns)
        table, ordered = self._table, _result_each(part)
        return table.rows(
            [
                table.text_cells([item.id for item in filter(None, part.items)]),
                ["true" if result is _NO_RESULT else "" for result in ordered],
                table.text_cells([result.text for result in ordered]),
                *table.added_columns(ordered),
            ]
        )


class TextConverter(Converter):
    """A post a line. As text, the output has a line for each line, an empty one for a bad one."""

    def _may_delete(self) -> bool:
        return False

    def _read(self, chunk: Chunk, problems: list[Problem]) -> Batch:
        posts = list(map(Post, map(str, chunk.places), decode_lines(chunk, problems)))
        if self._to != "text":
            posts = [post for post in posts if post.text.strip()]
        if self._keeps_post:
            for post in posts:
                post.source = Raw(to_json(post.text))
        return Batch(items=list(posts))


class TableConverter(Converter):
    """A post a row. As a table, the output has the input's cells as they came, and then ours."""

    def __init__(
        self, input_file: InputFile, pipeline: Pipeline, format: Format, to: Format, escape_formulas: bool
    ):
        super().__init__(input_file, pipeline, format, to, escape_formulas)
        settings = pipeline.settings
        self._layout = layout = find_layout(
            input_file.head, input_file.name, settings.text_field, settings.id_field, _DELIMITERS[format]
        )
        # As fields of `post`, columns that share a name, or have none, would overwrite each other.
        times = Counter(layout.names)
        self._fields = [name if times[name] == 1 else f"{name}.{n}" for n, name in enumerate(layout.names, 1)]
        if to == format and len(layout.names) > 1:
            self._table = TableWriter(layout.delimiter, escape_formulas)

    def header(self) -> bytes:
        if not self._keeps_cells():
            return super().header()
        return (
            self._table.header(self._layout.names, self._chosen or USUAL_FIELDS)
            if self._layout.has_header
            else b""
        )

    def _is_table(self) -> bool:
        return True

    def _may_delete(self) -> bool:
        return self._layout.deleted is not None

    def chunks(self) -> Iterator[Chunk]:
        return table_chunks(self._input_file.blocks(), self._layout)

    def _read(self, chunk: Chunk, problems: list[Problem]) -> Batch:
        layout, batch = self._layout, Batch()
        for index, row in enumerate(chunk.items):
            text = row[layout.text]
            id = "" if layout.id is None else row[layout.id].strip()
            try:
                check_length(text)
            except UnusableMessage as error:
                problems.append(Problem(chunk.lines[index], error.detail))
                continue
            if self._to != "text" and not self._keeps_cells() and _ROUNDED_ID.fullmatch(id):
                detail = f"a spreadsheet has rounded the id to {id}; export it as text, or set --id-field"
                problems.append(Problem(chunk.lines[index], detail))
                continue
            lang = None if layout.lang is None else row[layout.lang].strip() or None
            source = Raw(to_json(dict(zip(self._fields, row, strict=True)))) if self._keeps_post else None
            id = id or str(chunk.places[index])
            is_deleted = layout.deleted is not None and means_deleted(row[layout.deleted])
            batch.items.append(Deletion(id, source) if is_deleted else Post(id, text, lang, None, source))
            batch.origins.append(index)
        return batch

    def _cells(self, chunk: Chunk, batch: Batch, part: Part) -> Sequence[Sequence[str]]:
        return [chunk.items[index] for index in batch.origins[part.start : part.start + len(part.items)]]


class NormConverter(Converter):
    """A token a line and a blank line after each post. Only the first column is read."""

    _normalizer: Normalizer | None = None

    def chunks(self) -> Iterator[Chunk]:
        return paragraph_chunks(self._input_file.blocks(), MAX_TEXT_LENGTH)

    def convert(self, chunk: Chunk) -> Iterator[Converted]:
        problems: list[Problem] = []
        tokens = [line.partition("\t")[0].strip() for line in decode_lines(chunk, problems)]
        posts = []
        start = 0
        for is_post, group in groupby(tokens, bool):
            post = list(group)
            try:
                check_length(" ".join(post))
                if is_post:
                    posts.append((start, post))
            except UnusableMessage as error:
                problems.append(Problem(chunk.lines[start], error.detail))
            start += len(post)
        lines = [""] * len(tokens)
        tokenized = [post for _, post in posts]
        if tokenized and self._normalizer is None:
            self._normalizer = for_corpus(self._pipeline.normalizer, tokenized)
        results = normalize_tokens(self._normalizer or self._pipeline.normalizer, tokenized)
        for (start, post), normalized in zip(posts, results, strict=True):
            lines[start : start + len(post)] = map("\t".join, zip(post, normalized, strict=True))
        yield Converted(join_lines(lines), problems=sorted(problems))


def _result_each(part: Part) -> list[Result]:
    """A result for each row of a table, an empty one for a deletion."""
    results = iter(part.results)
    return [next(results) if isinstance(item, Post) else _NO_RESULT for item in part.items]


def decode_lines(chunk: Chunk, problems: list[Problem]) -> list[str]:
    """The chunk's lines as text, a bad one as empty."""
    try:
        if max(map(len, chunk.items), default=0) <= MAX_TEXT_LENGTH:
            return list(map(bytes.decode, chunk.items))
    except UnicodeDecodeError:
        pass
    texts = []
    for number, line in zip(chunk.lines, chunk.items, strict=True):
        try:
            text = decode_text(line)
            check_length(text)
        except UnusableMessage as error:
            problems.append(Problem(number, error.detail))
            text = ""
        texts.append(text)
    return texts
