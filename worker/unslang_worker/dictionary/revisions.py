"""Reads and writes the store's entries. What may be long is iterated, within the caller's transaction."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import islice
from sqlite3 import Connection
from typing import Any, TypeVar

from unslang import Decision
from unslang.entries import Revision
from unslang_worker.dictionary.columns import from_columns, to_columns

PART_SIZE = 5_000
"""How many entries of a large change are in memory at once."""
AMONG_WORDS = "WHERE word IN (SELECT value FROM json_each(?))"
"""Takes a `word_list`."""

Replacement = tuple[Decision | None, Revision]
"""What a word's decision was, and its new revision."""

_T = TypeVar("_T")


def in_parts(items: Iterable[_T]) -> Iterator[list[_T]]:
    rest = iter(items)
    while part := list(islice(rest, PART_SIZE)):
        yield part


def word_list(words: Iterable[str]) -> str:
    return json.dumps(list(words), ensure_ascii=False)


def undecided(lang: str, word: str) -> Revision:
    return Revision(lang, word, None, "", 0.0)


def select(db: Connection, clause: str = "", values: Any = ()) -> Generator[Revision, None, None]:
    query = f"SELECT lang, word, action, replacement, author, time, version FROM entries {clause}"
    for lang, word, action, to, author, at, version in db.execute(query, values):
        yield Revision(lang, word, from_columns(action, to), author, at, version)


def get(db: Connection, lang: str, word: str) -> Revision:
    [found] = [*select(db, "WHERE word = ? AND lang = ?", (word, lang))] or [undecided(lang, word)]
    return found


def of_words(db: Connection, words: Iterable[str]) -> Iterator[Revision]:
    """In any language."""
    return select(db, AMONG_WORDS, (word_list(words),))


def since(db: Connection, version: int) -> Generator[Revision, None, None]:
    return select(db, "WHERE version > ?", (version,)) if version else select(db)


def changed_after(db: Connection, version: int) -> Iterator[Revision]:
    """Those whose decision is no longer what that change made it."""
    clause = """WHERE version > :version AND EXISTS (SELECT 1 FROM history AS was
        WHERE (was.version, was.word, was.lang) = (:version, entries.word, entries.lang)
        AND (was.action, was.replacement) IS NOT (entries.action, entries.replacement))"""
    return select(db, clause, {"version": version})


def save(db: Connection, version: int, replacements: Sequence[Replacement]) -> int:
    """Write these as a part of the change `version`. Returns how many decisions differ."""
    changed = [
        (version, new.lang, new.word, *to_columns(old), *to_columns(new.decision))
        for old, new in replacements
        if old != new.decision
    ]
    db.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", changed)
    db.executemany(
        "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((r.lang, r.word, *to_columns(r.decision), r.author, r.time, version) for _, r in replacements),
    )
    return len(changed)
