"""Dictionary and term files: `word,to` at its simplest, `lang,word,action,to` as exported."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain, islice, tee
from pathlib import Path
from typing import IO, Any

from unslang.dictionary import ANY_LANGUAGE, Dictionary
from unslang.entries import ACTIONS, REPLACING, Entry, new_entry, updated
from unslang.errors import OptionError
from unslang.spreadsheets import column_key, escape_formula, split_line, unescape_formula

log = logging.getLogger(__name__)

COLUMNS = ["lang", "word", "action", "to"]
MATCH_CASE = "match_case"
MAX_IMPORTED_LINES = 500_000
_MAX_PROBLEMS = 100
_MAX_WARNINGS = 10
_ROWS_LOOKED_AT = 200
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_COMMENT = re.compile(r"# |sep=.\s*$")
_CAPITALIZED = re.compile("[A-Z][a-z]")
# These never make a row the header. They only keep it from passing for an entry, which would mangle posts.
_HEADING = re.compile(
    "(word|term|phrase|token|slang|short|abbr.*|acronym|raw|original|informal|source|input|key|from|before"
    "|meaning|definition|replace.*|expansion|translation|correct.*|normali[sz]ed|standard|full|long)"
    "(s|form|word|text)?"
)

_Row = tuple[int, list[str]]
"""A line's number, and the cells of the row that starts there."""


def read_dictionary(paths: Iterable[str], term_paths: Iterable[str] = ()) -> Dictionary:
    """The entries of these files. A later file overrules an earlier one, and a dictionary a list of terms."""
    entries: dict[tuple[str, str], tuple[Entry, str]] = {}
    files, overruled = [], []
    for path, terms in [*((path, True) for path in term_paths), *((path, False) for path in paths)]:
        data = Path(path).read_bytes()
        for entry in parse_entries(data, path, terms=terms):
            earlier, source = entries.get((entry.lang, entry.word), (entry, path))
            if earlier != entry:
                overruled.append(f"{entry.word!r} in {source} has no effect: {path} overrules it")
            entries[entry.lang, entry.word] = entry, path
        files.append(f"{Path(path).name}@{sha256(data).hexdigest()[:10]}")
    log_warnings(overruled)
    return updated(Dictionary(files=tuple(files)), (entry for entry, _ in entries.values()), 0)


def log_warnings(warnings: list[str]) -> None:
    """The first few, and a count of the rest."""
    for warning in warnings[:_MAX_WARNINGS]:
        log.warning("dictionary: %s", warning)
    if len(warnings) > _MAX_WARNINGS:
        log.warning("dictionary: and %d more", len(warnings) - _MAX_WARNINGS)


def parse_import(data: bytes, name: str, *, lang: str, terms: bool) -> list[Entry]:
    """`parse_entries`, for a file that is to go into the store as one change."""
    [data] = within_import_limit([data], name)
    return parse_entries(data, name, terms=terms, lang=lang)


def within_import_limit(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Pass a file's blocks on. Raises `OptionError` once they have too many lines, a header aside."""
    feeds = returns = 0
    for block in blocks:
        feeds, returns = feeds + block.count(b"\n"), returns + block.count(b"\r")
        if max(feeds, returns) > MAX_IMPORTED_LINES + 1:
            raise OptionError(f"{name} has more than {MAX_IMPORTED_LINES:,} lines; import it in parts")
        yield block


def parse_entries(data: bytes, name: str, *, terms: bool = False, lang: str = ANY_LANGUAGE) -> list[Entry]:
    """Every entry of a file, or an `OptionError` that names the lines at fault.

    `lang` is for rows that give none. With `terms`, a row is a word or phrase that must never change.
    """
    entries: dict[tuple[str, str], tuple[Entry, int]] = {}

    def keep(entry: Entry, line: int) -> tuple[Entry, int]:
        return entries.setdefault((entry.lang, entry.word), (entry, line))

    scan_entries(io.BytesIO(data), name, keep, terms=terms, lang=lang)
    return [entry for entry, _ in entries.values()]


def scan_entries(
    file: IO[bytes], name: str, keep: Callable[[Entry, int], tuple[Entry, int]], *, terms: bool, lang: str
) -> None:
    """`parse_entries`, a line at a time. It closes the file.

    `keep` is given each entry and its line, and returns the first that it was given for that word.
    """
    rows = _rows(_lines(file, name), name, terms)
    top = list(islice(rows, _ROWS_LOOKED_AT))
    columns, start = _columns(top, name, terms)
    problems: list[str] = []
    kept = faults = lone_cells = 0
    for line, cells in chain(top[start:], rows):
        if start and cells == top[start - 1][1]:
            continue  # The header again, where two files were joined.
        try:
            entry = _entry(columns, cells, lang, terms)
            first, first_line = keep(entry, line)
            if first != entry:
                raise OptionError(f"{entry.word!r} has another meaning on line {first_line}")
            kept += first_line == line
        except OptionError as error:
            if (faults := faults + 1) <= _MAX_PROBLEMS:
                problems.append(f"line {line}: {error}")
            lone_cells += not any(cells[1:])
    if lone_cells > kept and not (terms or start):
        raise OptionError(
            f"{name}, {problems[0]}. Most lines have no replacement. Write word,replacement; or, if they are "
            'terms that must never change, read them as such: `--terms`, or "Domain terms" on the page'
        )
    if problems:
        more = f"; and {faults - _MAX_PROBLEMS} more" if faults > _MAX_PROBLEMS else ""
        raise OptionError(f"{name}, {'; '.join(problems)}{more}")


def to_csv(dictionary: Dictionary) -> bytes:
    """A file that imports back unchanged, and that a spreadsheet takes for text."""
    languages, output = dictionary.entries, io.BytesIO()
    entries = (
        Entry(lang, word, own[word]) for lang, own in sorted(languages.items()) for word in sorted(own)
    )
    write_csv(entries, output, any(each.written for own in languages.values() for each in own.values()))
    return output.getvalue()


def write_csv(entries: Iterable[Entry], file: IO[bytes], match_case: bool) -> None:
    """`to_csv`, an entry at a time. `match_case` says whether any of them needs that column."""
    # The byte-order mark tells Excel that it is UTF-8.
    writer, width = csv.writer(codecs.getwriter("utf-8-sig")(file)), len(COLUMNS) + match_case
    rows = (
        (
            e.lang,
            escape_formula(d.written or e.word),
            d.action,
            escape_formula(d.to or ""),
            d.written and "yes",
        )
        for e in entries
        if (d := e.decision)
    )
    writer.writerows(row[:width] for row in chain([(*COLUMNS, MATCH_CASE)], rows))


def _lines(file: IO[bytes], name: str) -> Iterator[str]:
    """Each comment becomes an empty line."""
    with io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="") as text:
        for number, line in enumerate(text, 1):
            if not line.isascii() and _BAD_BYTE.search(line):
                raise OptionError(f'{name}, line {number}: not UTF-8; save the file as "CSV UTF-8"')
            if "\0" in line:
                raise OptionError(
                    f'{name} is not UTF-8 text (it has NUL bytes); save the file as "CSV UTF-8"'
                )
            yield "\n" if _COMMENT.match(line) else line


def _rows(lines: Iterator[str], name: str, terms: bool) -> Iterator[_Row]:
    """The rows that are neither empty nor comments."""
    lines, ahead = tee(lines)
    sample = list(islice(filter(str.strip, ahead), _ROWS_LOOKED_AT)) or [""]
    del ahead  # Or `tee` would keep every line for it.
    # The one that splits most lines. A tab or a semicolon is less likely than a comma to be text.
    delimiter = max("\t;,|", key=lambda mark: sum(len(split_line(line, mark)) > 1 for line in sample))
    if terms and not name.lower().endswith(".csv") and not _is_header(split_line(sample[0], delimiter)):
        delimiter = "\t"  # In a plain list, a comma is part of the phrase.
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            cells = [unescape_formula(cell).strip() for cell in row]
            # A spreadsheet may have put a comment in quotes.
            if any(cells[1:]) or (any(cells) and not cells[0].startswith("# ")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise OptionError(f"{name}, line {line}: a quotation mark is out of place ({error})") from None


def _is_header(cells: list[str]) -> bool:
    keys = set(map(column_key, cells))
    return "word" in keys and ("to" in keys or "action" in keys)


def _columns(rows: list[_Row], name: str, terms: bool) -> tuple[list[str], int]:
    """The columns' names, and how many of `rows` come before the entries."""
    # A row with one cell can be a term, but no other entry. Above a header, it is a title.
    start = next((n for n, (_, cells) in enumerate(rows) if terms or sum(map(bool, cells)) > 1), None)
    line, first = (0, []) if start is None else rows[start]
    if start is not None and _is_header(first):
        keys = [column_key(cell) for cell in first]
        if twice := [column for column in COLUMNS if keys.count(column) > 1]:
            raise OptionError(f"{name}, line {line}: the header has two columns named `{twice[0]}`")
        return keys, start + 1
    if len(first) == len(COLUMNS) and first[2].lower() in ACTIONS:
        return COLUMNS, 0
    if first and not terms and _may_be_header(first, [cells for number, cells in rows if number > line]):
        raise OptionError(
            f"{name}, line {line}: {','.join(first)[:80]!r} may be a header or an entry; if it is a header,"
            " name the two columns `word` and `to`; if it is an entry, put the line word,to above it"
        )
    return ["word"] if terms else ["word", "to"], 0


def _may_be_header(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a first row has words that name columns, or alone starts each cell with a capital."""
    left, right = map(column_key, cells[:2])
    # `wrd,word` and `def,definition` shorten the heading, and are entries.
    names_a_column = _HEADING.fullmatch(left) or (_HEADING.fullmatch(right) and left[:1] != right[:1])
    capitals = [all(_CAPITALIZED.match(cell) for cell in row[:2]) for row in (cells, *below)]
    return bool(names_a_column or (below and capitals[0] and not any(capitals[1:])))


def _entry(columns: list[str], cells: list[str], lang: str, terms: bool) -> Entry:
    row = dict(zip(columns, cells, strict=False))
    word, to = row.get("word", ""), row.get("to", "")
    action: Any = row.get("action", "").lower() or ("term" if terms else "replace")
    if (word.lower(), to.lower()) == ("word", "to") and "action" not in columns:
        raise OptionError("a header must be the first row; delete the rows above it, or start them with `# `")
    if any(cells[len(columns) :]):
        raise OptionError(
            "more cells than columns; quote a cell that has a delimiter, or add a header: word,to,notes"
        )
    if "\n" in word + to or "\r" in word + to:
        raise OptionError("a cell runs on into the next line; look for a stray quotation mark")
    if (match_case := _YES_OR_NO.get(row.get(column_key(MATCH_CASE), "").lower())) is None:
        raise OptionError(f"{MATCH_CASE} takes yes or no")
    to = "" if terms and action not in REPLACING else to
    return new_entry(row.get("lang") or lang, word, action, to, match_case)
