"""Results as lines of text and as rows of a table."""

import re
from collections.abc import Iterable, Sequence

from unslang import Result
from unslang_worker.files.spreadsheets import column_key, defuse_formula

ADDED_COLUMNS = ("normalized", "lang", "unknown")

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
        self.text_cell = defuse_formula if escape_formulas else str

    def header(self, names: Sequence[str]) -> bytes:
        """`names`, then the added columns, which take a prefix where the table has their name already."""
        names = list(names)
        for name in ADDED_COLUMNS:
            while column_key(name) in map(column_key, names):
                name = f"unslang_{name}"
            names.append(name)
        return join_lines([self.row(names)])

    def added_cells(self, result: Result) -> tuple[str, str, str]:
        """The values of `ADDED_COLUMNS`."""
        return self.text_cell(result.normalized), result.lang, self.text_cell(" ".join(result.unknown))

    def row(self, cells: Iterable[str]) -> str:
        """One row, without its end. This takes a third of the time of `csv.writer`."""
        delimiter, mark = self._delimiter, self._quote_mark
        return delimiter.join(
            [
                '"' + cell.replace('"', '""') + '"'
                if delimiter in cell or mark in cell or "\n" in cell or "\r" in cell or cell[:1] == '"'
                else cell
                for cell in cells
            ]
        )
