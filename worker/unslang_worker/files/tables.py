"""Posts in CSV and TSV: finding the header and the text's column, and reading the rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct

from unslang import MAX_TEXT_LENGTH
from unslang_worker.files.chunks import Chunk, Problem
from unslang_worker.files.source import InputError
from unslang_worker.files.spreadsheets import (
    DELIMITERS,
    HEADER_SEARCH_LINES,
    Header,
    column_key,
    find_header,
    split_line,
)

TEXT_COLUMNS = (
    "fulltext",
    "text",
    "tweettext",
    "posttext",
    "tweet",
    "content",
    "message",
    "post",
    "body",
    "comment",
)
ID_COLUMNS = ("idstr", "id", "tweetid", "postid", "statusid")
_LANG_COLUMNS = ("lang", "language")
_MAX_ROW_LENGTH = 5 * MAX_TEXT_LENGTH
_NO_DELIMITER = "\x1f"
_UNDECODED = re.compile("[\udc80-\udcff]")


class Layout(Struct, frozen=True):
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


def find_layout(
    head: bytes, name: str, text_field: str | None, id_field: str | None, delimiter: str
) -> Layout:
    """Raises `InputError` if no row near the top names the text's column. A number names it by position."""
    lines = head.decode(errors="replace").split("\n", HEADER_SEARCH_LINES)[:HEADER_SEARCH_LINES]
    wanted = (column_key(text_field),) if text_field else TEXT_COLUMNS
    header = None if text_field and text_field.isdigit() else _find_header(lines, wanted, id_field)
    if header:
        names = [cell.strip() for cell in header.names]
        if len(names) > 1:
            delimiter = header.delimiter
        elif delimiter != "\t":
            delimiter = _NO_DELIMITER
        spaced = lines[header.skipped].count(delimiter + " ") == len(names) - 1 > 0
    else:
        line = next((line for line in lines if line.strip()), None)
        if line is None:
            raise InputError(f"{name} is empty; a table needs at least its header")
        if delimiter not in line:
            delimiter = max(DELIMITERS, key=line.count)
        cells = split_line(line, delimiter)
        names, spaced = [str(number) for number in range(1, len(cells) + 1)], False
        if not _fits(names, wanted, id_field):
            shown = ", ".join(ascii(cell[:20]) for cell in cells[:12])
            missing = " or ".join(repr(field) for field in (text_field or "text", id_field) if field)
            raise InputError(
                f"{name} has no column {missing} (its first row is {shown});"
                " give --text-field the column's name or, if there is no header, its number"
            )
    keys = [column_key(cell) for cell in names]
    text = _position(keys, wanted) or 0
    if keys.count(keys[text]) > 1:
        raise InputError(f"{name} has two columns named {names[text]!r}; rename one")
    id = _position(keys, [column_key(id_field)] if id_field else ID_COLUMNS)
    above = header.skipped + 1 if header else 0
    return Layout(names, bool(header), above, delimiter, spaced, text, id, _position(keys, _LANG_COLUMNS))


def table_chunks(blocks: Iterable[bytes], layout: Layout) -> Iterator[Chunk]:
    """An item for each row that is not empty: its cells, as many as there are columns."""
    csv.field_size_limit(_MAX_ROW_LENGTH)
    reader = _RowReader(layout)
    for block in blocks:
        yield reader.feed(block, last=False)
    yield reader.feed(b"", last=True)


def _find_header(lines: list[str], wanted: Iterable[str], id_field: str | None) -> Header | None:
    def fits(keys: list[str]) -> bool:
        # A row such as `17,post,hello` has a likely name in it, but is data.
        is_data = wanted == TEXT_COLUMNS and "text" not in keys and any(map(str.isdigit, keys))
        return not is_data and _fits(keys, wanted, id_field)

    header = find_header(lines, fits)
    if header is None or sum(map(bool, header.names)) > 1:
        return header
    # One word such as "Tweet" may be a title, if a wider header and a row to match come below it.
    wider = find_header(lines, lambda keys: sum(map(bool, keys)) > 1 and fits(keys))
    if wider is None:
        return header
    below = next((line for line in lines[wider.skipped + 1 :] if line.strip()), "")
    return wider if len(split_line(below, wider.delimiter)) == len(wider.names) else header


def _fits(keys: list[str], wanted: Iterable[str], id_field: str | None) -> bool:
    return _position(keys, wanted) is not None and (not id_field or column_key(id_field) in keys)


def _position(keys: list[str], wanted: Iterable[str]) -> int | None:
    return next((keys.index(key) for key in wanted if key in keys), None)


class _RowReader:
    """Holds back a row whose quoted cell goes on in the next block."""

    def __init__(self, layout: Layout) -> None:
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
            if self._layout.delimiter in ("\t", _NO_DELIMITER):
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
