"""Reads the two-column files that users bring: transliteration pairs and bilingual dictionaries."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from unslang.errors import CorpusError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CorpusError(f"{path} is not UTF-8 (byte {error.start}); save it as UTF-8") from None


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number: a `.csv` file has commas, any other has tabs."""
    lines = io.StringIO(read_text(path))
    if path.suffix.lower() == ".csv":
        reader = csv.reader(lines, strict=True)
    else:
        reader = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise CorpusError(f"{path}, line {reader.line_num}: {error}") from None
