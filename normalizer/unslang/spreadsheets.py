"""What tables saved by spreadsheets have in common: their delimiters, titles, headers and formulas."""

import csv
import re
from collections.abc import Iterable

DELIMITERS = ",;\t|"
HEADER_SEARCH_LINES = 20
LANG_COLUMNS = ("lang", "language")

_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")
_CALL = re.compile(r"\w\(")


def column_key(name: str) -> str:
    """A column's name, whatever its case, spacing and punctuation: `Tweet ID` and `tweet_id` agree."""
    return "".join(filter(str.isalnum, name.casefold()))


def added_names(names: Iterable[str], added: Iterable[str]) -> list[str]:
    """Names for the `added` columns, which take a prefix where the table has their name already."""
    taken = set(map(column_key, names))
    free = []
    for name in added:
        while column_key(name) in taken:
            name = f"unslang_{name}"
        taken.add(column_key(name))
        free.append(name)
    return free


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of one line, for a look at a table's shape."""
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def escape_formula(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, and before what only looks escaped."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """The inverse of `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def defuse_formulas(cells: Iterable[str]) -> list[str]:
    """`escape_formula` for cells that programs read as they are, so it spares what can do no harm."""
    return ["'" + cell if cell and not cell[0].isalnum() and _can_run(cell) else cell for cell in cells]


def _can_run(cell: str) -> bool:
    if cell[0] == "@":
        # Many posts start with a mention, which runs nothing unless a call or a link follows it.
        return "|" in cell or ("(" in cell and _CALL.search(cell) is not None)
    return cell[0] != "'" and _FORMULA.match(cell) is not None
