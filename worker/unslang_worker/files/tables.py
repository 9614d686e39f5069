"""Posts in CSV and TSV: which columns make a post, and reading the rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from unslang import MAX_TEXT_LENGTH
from unslang.spreadsheets import LANG_COLUMNS, column_key
from unslang_worker.files.chunks import Chunk, Problem
from unslang_worker.files.headers import ID_COLUMNS, NO_DELIMITER, TopRow, top_lines, top_rows
from unslang_worker.files.input_file import InputError
from unslang_worker.printing import quoted_names

_MAX_ROW_LENGTH = 5 * MAX_TEXT_LENGTH
_ROOM_FOR_NAMES = 4000
_UNDECODED = re.compile("[\udc80-\udcff]")


class TableLayout(Struct, frozen=True):
    """A table's columns, and the positions of those that make a post."""

    names: list[str]
    has_header: bool
    lines_above_rows: int
    delimiter: str
    spaced: bool
    """Whether a space follows each delimiter, as in a typed file."""
    text: int
    id: int | None
    lang: int | None
    deleted: int | None


def find_layout(
    head: bytes, name: str, text_field: str | None, id_field: str | None, delimiter: str
) -> TableLayout:
    """Raises `InputError` if no row near the top names the text's column. A number names it by position."""
    rows = list(top_rows(top_lines(head)))
    if not rows:
        raise InputError(f"{name} is empty; a table needs at least its header")
    row, text = next(
        ((row, text) for row in rows if (text := row.text_column(text_field)) is not None), (None, None)
    )
    has_header = row is not None
    row = row or _first_row(rows, delimiter, text_field)
    names = row.cells if has_header else [str(number) for number in range(1, len(row.cells) + 1)]
    keys = row.keys if has_header else names
    text = _position(keys, text_field) if text is None else text
    id = _position(keys, id_field) if id_field else row.position(ID_COLUMNS) if has_header else None
    if text is None or (id_field and id is None):
        flag, wanted = ("--text-field", text_field or "text") if text is None else ("--id-field", id_field)
        doubtful = not has_header and column_key(wanted or "") in row.keys
        fault = "may have no header" if doubtful else f"has no column {wanted!r}"
        raise InputError(
            f"{name} {fault} (its first row is {quoted_names(row.cells, _ROOM_FOR_NAMES)});"
            f" give {flag} the column's name or its number"
        )
    if keys.count(keys[text]) > 1 and not (text_field or "").isdecimal():
        raise InputError(f"{name} has two columns named {names[text]!r}; rename one, or give its number")
    lang, deleted = (row.position(each) if has_header else None for each in (LANG_COLUMNS, ["deleted"]))
    if len(names) > 1 or (has_header and delimiter != "\t"):
        delimiter = row.delimiter
    above = row.index + 1 if has_header else 0
    return TableLayout(
        names, has_header, above, delimiter, row.spaced and has_header, text, id, lang, deleted
    )


def table_chunks(blocks: Iterable[bytes], layout: TableLayout) -> Iterator[Chunk]:
    """An item for each row that is not empty: its cells, as many as there are columns."""
    csv.field_size_limit(_MAX_ROW_LENGTH)
    reader = _RowReader(layout)
    for block in blocks:
        yield reader.feed(block, last=False)
    yield reader.feed(b"", last=True)


def _first_row(rows: list[TopRow], delimiter: str, text_field: str | None) -> TopRow:
    """The first that is no title of one cell, under the delimiter of the file's suffix if it has that."""
    first = next((row for row in rows if text_field == "1" or sum(map(bool, row.cells)) > 1), rows[0])
    return next((row for row in rows if (row.index, row.delimiter) == (first.index, delimiter)), first)


def _position(keys: list[str], field: str | None) -> int | None:
    """That of the column which a setting gives by its name or its number."""
    if field and field.isdecimal() and column_key(field) not in keys:
        return int(field) - 1 if 1 <= int(field) <= len(keys) else None
    return keys.index(column_key(field)) if field and column_key(field) in keys else None


class _RowReader:
    """Holds back a row whose quoted cell goes on in the next block."""

    def __init__(self, layout: TableLayout) -> None:
        self._layout = layout
        self._held: list[str] = []
        self._line = 1
        self._count = 0
        self._undecoded = False

    def feed(self, block: bytes, *, last: bool) -> Chunk:
        text = block.decode(errors="surrogateescape")
        self._undecoded |= _UNDECODED.search(text) is not None
        lines = self._held + io.StringIO(text, newline="\n").readlines()
        first = self._line
        rows: list[list[str]] = []
        numbers = []
        problems = []
        width = len(self._layout.names)
        # Files that were joined end to end repeat their header.
        header = self._layout.names if self._layout.has_header and width > 1 else None
        for index, row in self._split(lines, last):
            if type(row) is list and (len(row) != width or self._undecoded):
                row = self._mend(row)
            if isinstance(row, str):
                problems.append(Problem(first + index, row))
            elif row != header and any(map(str.strip, row)):
                rows.append(row)
                numbers.append(first + index)
        self._count += len(rows)
        return Chunk(rows, numbers, range(self._count - len(rows) + 1, self._count + 1), problems)

    def _split(self, lines: list[str], last: bool) -> Iterator[tuple[int, list[str] | str]]:
        """Each row's first line, with its cells or with what is wrong with it."""
        start = min(len(lines), max(0, self._layout.lines_above_rows + 1 - self._line))
        tabs = self._layout.delimiter == "\t"
        while start < len(lines):
            offset = start
            reader = self._reader(map(lines.__getitem__, range(start, len(lines))))
            try:
                for row in reader:
                    end = offset + reader.line_num
                    if tabs and end > start + 1 and any("\t" in cell for cell in row):
                        raise csv.Error("a quotation mark swallowed the rows below it")
                    yield start, row
                    start = end
            except csv.Error as error:
                end = offset + reader.line_num
                unfinished = "end of data" in str(error)
                if unfinished and not last and sum(map(len, islice(lines, start, None))) <= _MAX_ROW_LENGTH:
                    break
                # The lines that a stray quotation mark ran over are rows in their own right.
                for index in range(start, max(start + 1, end - 1)):
                    yield index, self._split_alone(lines[index])
                start = index + 1
        self._held = lines[start:]
        self._line += start

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(
            lines, delimiter=self._layout.delimiter, skipinitialspace=self._layout.spaced, strict=True
        )

    def _split_alone(self, line: str) -> list[str] | str:
        if len(line) > _MAX_ROW_LENGTH:
            return f"the row is longer than the limit of {_MAX_ROW_LENGTH:,} characters"
        try:
            return list(next(self._reader([line]), []))
        except csv.Error as error:
            if self._layout.delimiter in ("\t", NO_DELIMITER):
                # Scripts write these without any quoting, so the mark is part of the text.
                return line.rstrip("\r\n").split(self._layout.delimiter)
            if "new-line" in str(error):
                return "a cell holds a carriage return but is not in quotation marks"
            return 'a quotation mark is not closed, or not doubled ("") inside a quoted cell'

    def _mend(self, row: list[str]) -> list[str] | str:
        width = len(self._layout.names)
        if self._undecoded and any(map(_UNDECODED.search, row)):
            return 'not UTF-8; save the file as "CSV UTF-8", or pass --encoding (cp1252, say)'
        if any(map(str.strip, row[width:])):
            return f"{len(row)} cells under {width} columns; a text with a delimiter needs quotation marks"
        if len(row) <= self._layout.text and any(map(str.strip, row)):
            return f"the row ends before the column {self._layout.names[self._layout.text]!r}"
        return row[:width] + [""] * (width - len(row))
