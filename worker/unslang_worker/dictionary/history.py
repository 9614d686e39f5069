"""The store's history: its changes, and what each did to which entry."""

import time
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from unslang import Decision
from unslang.entries import Entry
from unslang_worker.dictionary.columns import from_columns, has_search, replacement_has_search

_CHANGES = "SELECT version, time, author, note, size FROM changes"
_DIFFERENCES = "SELECT lang, word, old_action, old_replacement, action, replacement FROM history"
_FOUND = f"(instr(word, :search) OR {replacement_has_search()} OR {replacement_has_search('old_')})"
_SHOWN = 5


class Difference(Struct, frozen=True, gc=False):
    lang: str
    word: str
    before: Decision | None
    after: Decision | None


class Change(Struct, frozen=True):
    """One step of the history, which made dictionary `version`. `differences` may be the first few only."""

    version: int
    time: float
    author: str
    note: str
    size: int
    differences: list[Difference]


def changes(db: Connection, before: int | None, word: str | None, search: str, limit: int) -> list[Change]:
    values = {"before": before or 2**62, "word": word, "search": search, "limit": limit}
    where = "AND version IN (SELECT version FROM history WHERE word = :word)" if word else ""
    if search:
        where += f""" AND ({has_search("author")} OR {has_search("note")}
            OR EXISTS (SELECT 1 FROM history WHERE history.version = changes.version AND {_FOUND}))"""
    query = f"{_CHANGES} WHERE version < :before {where} ORDER BY version DESC LIMIT :limit"
    return [_change(db, row, word, search, 0, _SHOWN) for row in db.execute(query, values).fetchall()]


def change(db: Connection, version: int, search: str = "", start: int = 0, limit: int = -1) -> Change | None:
    row = 0 < version < 2**62 and db.execute(f"{_CHANGES} WHERE version = ?", (version,)).fetchone()
    return _change(db, row, None, search, start, limit) if row else None


def made_by(db: Connection, request: str) -> Change | None:
    row = db.execute("SELECT version FROM requests WHERE key = ?", (request,)).fetchone()
    return change(db, row[0]) if row else None


def entries_before(db: Connection, first: int, last: int) -> Iterator[Entry]:
    """For each word that the changes from `first` to `last` touched, what it was before them. By word."""
    # Beside min(), SQLite takes the other columns from the row that has the minimum.
    query = """SELECT lang, word, old_action, old_replacement, min(version) FROM history
        WHERE version BETWEEN ? AND ? GROUP BY word, lang ORDER BY word, lang"""
    for lang, word, action, to, _ in db.execute(query, (first, last)):
        yield Entry(lang, word, from_columns(action, to))


def add(db: Connection, version: int, stamp: str, author: str, note: str, size: int) -> None:
    db.execute(
        "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", (version, stamp, time.time(), author, note, size)
    )


def _change(db: Connection, row: Any, word: str | None, search: str, start: int, limit: int) -> Change:
    version, at, author, note, size = row
    about, found_first = "AND word = :word" if word else "", f"{_FOUND} IS NOT 1," if search else ""
    clause = f"WHERE version = :version {about} ORDER BY {found_first} word, lang LIMIT :limit OFFSET :start"
    shown = _differences(db, clause, version=version, word=word, search=search, start=start, limit=limit)
    return Change(version, at, author, note, size, shown)


def _differences(db: Connection, clause: str, **values: object) -> list[Difference]:
    return [
        Difference(lang, word, from_columns(old, old_to), from_columns(new, to))
        for lang, word, old, old_to, new, to in db.execute(f"{_DIFFERENCES} {clause}", values)
    ]
