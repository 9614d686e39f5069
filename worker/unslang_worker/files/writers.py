"""Results as lines of text and as rows of a table."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from unslang import Result
from unslang.rows import USUAL_FIELDS
from unslang.spreadsheets import added_names, defuse_formulas
from unslang_worker.pipeline.records import to_json

_LINE_BREAKS = re.compile(r"\r?\n")


def join_lines(lines: Sequence[str]) -> bytes:
    """Lines as UTF-8, each with its end."""
    return "\n".join([*lines, ""]).encode(errors="backslashreplace")


def one_line_each(texts: Iterable[str]) -> bytes:
    """Like `join_lines`, but a line break inside a text becomes a space."""
    return join_lines([_LINE_BREAKS.sub(" ", text) if "\n" in text else text for text in texts])


class TableWriter:
    """Writes rows that end in a result's columns.

    TSV is quoted only where it has to be, so that `cut` and `awk` can still read it.
    """

    def __init__(self, delimiter: str, escape_formulas: bool) -> None:
        self._delimiter = delimiter
        self._quote_mark = "\n" if delimiter == "\t" else '"'
        self.text_cells = defuse_formulas if escape_formulas else list

    def header(self, names: Sequence[str], added: Sequence[str] = USUAL_FIELDS) -> bytes:
        """`names`, then the added columns, which take a prefix where the table has their name already."""
        return self.rows([name] for name in (*names, *added_names(names, added)))

    def added_columns(self, results: Sequence[Result]) -> list[list[str]]:
        """The cells under each of `USUAL_FIELDS`."""
        return [
            self.text_cells([result.normalized for result in results]),
            [result.lang for result in results],
            self.text_cells([" ".join(result.unknown) for result in results]),
        ]

    def field_column(self, name: str, records: Sequence[object]) -> list[str]:
        """The cells under one of the records' fields."""
        return self.text_cells([_cell(name, getattr(each, name, None)) for each in records])

    def rows(self, columns: Iterable[Sequence[str]]) -> bytes:
        """The rows that `columns` make. This takes a fifth of the time of `csv.writer`."""
        return join_lines(list(map(self._delimiter.join, zip(*map(self._quoted, columns), strict=True))))

    def _quoted(self, cells: Sequence[str]) -> Sequence[str]:
        delimiter, mark = self._delimiter, self._quote_mark
        # Most columns have nothing to quote, which one look at the whole of them shows.
        if not any(map("".join(cells).__contains__, (delimiter, '"', "\n", "\r"))):
            return cells
        return [
            '"' + cell.replace('"', '""') + '"'
            if delimiter in cell or mark in cell or "\n" in cell or "\r" in cell or cell[:1] == '"'
            else cell
            for cell in cells
        ]


def as_cell(value: Any) -> str:
    return value or "" if value is None or isinstance(value, str) else to_json(value).decode()


def _cell(name: str, value: Any) -> str:
    return " ".join(value or ()) if name == "unknown" else as_cell(value)
