"""Dictionary and term files: `word,to` at its simplest, `lang,word,action,to` as exported."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from msgspec import Struct

from unslang import ANY_LANGUAGE, Decision, Dictionary
from unslang.dictionary import Action, fold
from unslang.errors import OptionError
from unslang_worker.dictionary.entries import language_tag
from unslang_worker.files.spreadsheets import (
    column_key,
    escape_formula,
    find_header,
    split_line,
    unescape_formula,
)

COLUMNS = ("lang", "word", "action", "to")
ACTIONS = get_args(Action)

_COLUMN_NAMES = {
    **dict.fromkeys(("lang", "language"), "lang"),
    **dict.fromkeys(("word", "words", "term", "terms", "phrase", "from", "raw", "original"), "word"),
    **dict.fromkeys(("short", "shortform", "slang", "abbreviation", "abbr", "acronym"), "word"),
    **dict.fromkeys(("informal", "source", "input", "key"), "word"),
    **dict.fromkeys(("to", "replacement", "normalized", "normalised", "standard", "meaning"), "to"),
    **dict.fromkeys(("long", "longform", "full", "fullform", "expansion"), "to"),
    **dict.fromkeys(("formal", "target", "output", "value", "replace", "replacewith", "correction"), "to"),
    "action": "action",
}
_SELDOM_REPLACED = frozenset(("word", "words", "slang", "shortform", "abbreviation", "acronym"))
_SELDOM_REPLACING = frozenset(
    ("replacement", "replacewith", "normalized", "normalised", "meaning", "longform", "fullform", "expansion")
)
_DELIMITER_HINT = re.compile(r"sep=.\s*")
_MAX_PROBLEMS = 100


class Entry(Struct, frozen=True, gc=False):
    """One decision about a `fold`ed word or phrase, and the line of the file that it stood on."""

    lang: str
    word: str
    action: Action
    to: str | None = None
    line: int = 0


class _Layout(NamedTuple):
    start: int
    """How many lines come before the entries."""
    delimiter: str
    columns: list[str]
    header: list[str] | None = None


def read_entries(path: str | Path, *, terms: bool = False, lang: str = ANY_LANGUAGE) -> list[Entry]:
    """`parse_entries` on a file."""
    return parse_entries(Path(path).read_bytes(), str(path), terms=terms, lang=lang)


def parse_entries(data: bytes, name: str, *, terms: bool = False, lang: str = ANY_LANGUAGE) -> list[Entry]:
    """Every entry of a file, or an `OptionError` that names the lines at fault.

    `lang` is for rows that give none. With `terms`, a row is a word or phrase that must never change.
    """
    entries: dict[tuple[str, str], Entry] = {}
    problems = []
    for line, cells in _rows(_lines(data, name), name, terms):
        try:
            entry = _entry(cells, line, lang, terms)
            first = entries.setdefault((entry.lang, entry.word), entry)
            if (first.action, first.to) != (entry.action, entry.to):
                raise ValueError(f"{entry.word!r} has another meaning on line {first.line}")
        except ValueError as error:
            problems.append(f"line {line}: {error}")
    if problems:
        more = f"; and {len(problems) - _MAX_PROBLEMS} more" if len(problems) > _MAX_PROBLEMS else ""
        raise OptionError(f"{name}, {'; '.join(problems[:_MAX_PROBLEMS])}{more}")
    return list(entries.values())


def format_entries(entries: Iterable[Entry]) -> str:
    """CSV that `parse_entries` reads back unchanged. The byte-order mark tells Excel that it is UTF-8."""
    output = io.StringIO()
    output.write("\N{BYTE ORDER MARK}")
    writer = csv.writer(output)
    writer.writerow(COLUMNS)
    writer.writerows((e.lang, escape_formula(e.word), e.action, escape_formula(e.to or "")) for e in entries)
    return output.getvalue()


def to_dictionary(entries: Iterable[Entry]) -> Dictionary:
    """A dictionary in which a later entry overrules an earlier one."""
    decisions: dict[str, dict[str, Decision]] = {}
    for entry in entries:
        decisions.setdefault(entry.lang, {})[entry.word] = Decision(entry.action, entry.to)
    return Dictionary(decisions)


def _lines(data: bytes, name: str) -> list[str]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise OptionError(f'{name}, line {line}: not UTF-8; save the file as "CSV UTF-8"') from None
    if "\0" in text:
        raise OptionError(f'{name} is not UTF-8 text (it has NUL bytes); save the file as "CSV UTF-8"')
    return io.StringIO(text, newline="").readlines()


def _rows(lines: list[str], name: str, terms: bool) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not empty, by column. Cells that no column accounts for are under `extra`."""
    start, delimiter, columns, header = _layout(lines, name, terms)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            cells = [unescape_formula(cell).strip() for cell in row]
            if _has_content(cells) and row != header:
                yield line, dict(zip(columns, cells, strict=False), extra="".join(cells[len(columns) :]))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise OptionError(f"{name}, line {line}: a quotation mark is out of place ({error})") from None


def _layout(lines: list[str], name: str, terms: bool) -> _Layout:
    header = find_header(lines[:1] if terms else lines, lambda keys: _is_header(keys, terms))
    # The row `short,long` further down a list is one of its entries.
    if header and not any(_looks_like_entry(line, header.delimiter) for line in lines[: header.skipped]):
        columns = _columns([column_key(cell) for cell in header.names])
        return _Layout(header.skipped + 1, header.delimiter, columns, header.names)
    start = 1 if lines and _DELIMITER_HINT.fullmatch(lines[0]) else 0
    # In a plain list of terms, a comma is part of the phrase.
    delimiter = "\t" if terms and not name.lower().endswith(".csv") else _delimiter(lines)
    rows = enumerate(([*map(str.strip, split_line(line, delimiter))] for line in lines[start:]), start + 1)
    line, first = next(((line, cells) for line, cells in rows if _has_content(cells)), (0, []))
    if len(first) == len(COLUMNS) and first[2].lower() in ACTIONS:
        return _Layout(start, delimiter, list(COLUMNS))
    if missing := _missing_column([column_key(cell) for cell in first]):
        raise OptionError(
            f"{name}, line {line}: this looks like a header, but it has no column `{missing}`;"
            " rename that column or, if the line is an entry, put the header word,to above it"
        )
    return _Layout(start, delimiter, ["word"] if terms else ["word", "to"])


def _has_content(cells: list[str]) -> bool:
    return any(cells[1:]) or (any(cells) and not cells[0].startswith("# "))


def _missing_column(keys: list[str]) -> str | None:
    """What a first row lacks, if it was meant as a header. Taken for an entry, it would mangle posts."""
    if len(keys) < 2 or not keys[1]:
        return None
    if keys[0] in _SELDOM_REPLACED:
        return "to"
    named = set(_columns(keys)) - {""}
    # `2,to` is an entry, and `token,to` is not.
    long_for_to = keys[1] == "to" and len(keys[0]) > len("tooo")
    if len(named) > 1 or long_for_to or not _SELDOM_REPLACING.isdisjoint(keys[1:]):
        return "to" if "word" in named else "word"
    return None


def _columns(keys: list[str]) -> list[str]:
    """What each cell of a header stands for: one of `COLUMNS`, each once, or nothing."""
    meanings = [_COLUMN_NAMES.get(key, "") for key in keys]
    if meanings == ["word", "word"]:
        return ["word", "to"]  # As in `slang,word`.
    chosen = {c: keys.index(c) if c in keys else meanings.index(c) for c in COLUMNS if c in meanings}
    return [meaning if chosen.get(meaning) == index else "" for index, meaning in enumerate(meanings)]


def _is_header(keys: list[str], terms: bool) -> bool:
    columns = _columns(keys)
    return "word" in columns and (terms or "to" in columns or "action" in columns)


def _looks_like_entry(line: str, delimiter: str) -> bool:
    cells = [cell.strip() for cell in split_line(line, delimiter)]
    return len(cells) > 1 and all(cells[:2]) and len(cells[0].split()) == 1 and not cells[0].endswith(":")


def _delimiter(lines: list[str]) -> str:
    """The one that splits most lines. A tab or a semicolon is less likely than a comma to be text."""
    sample = lines[:200]
    return max("\t;,|", key=lambda mark: sum(len(split_line(s, mark)) > 1 for s in sample))


def _entry(cells: dict[str, str], line: int, lang: str, terms: bool) -> Entry:
    # Posts come with their accents composed; a file from macOS may have them apart.
    word, to = unicodedata.normalize("NFC", fold(cells.get("word", ""))), cells.get("to") or None
    action: Any = cells.get("action", "").lower() or ("term" if terms else "replace")
    if cells["extra"]:
        raise ValueError(
            "more cells than columns; quote a cell that has a delimiter, or add a header with `word`"
        )
    if not word:
        raise ValueError("the word is missing")
    lang = language_tag((cells.get("lang") or lang).replace("_", "-"))
    if action not in ACTIONS:
        raise ValueError(f"{action!r} is not an action; choose from {', '.join(ACTIONS)}")
    if action == "replace" and to is None:
        raise ValueError(f"{word!r} has no replacement; write word,to, and put any title above a header row")
    if action != "replace" and to is not None and not terms:
        raise ValueError(f"the action {action} takes no replacement, but {word!r} has one")
    return Entry(lang, word, action, to if action == "replace" else None, line)
