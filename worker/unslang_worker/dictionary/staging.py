"""Holds an import's entries on disk until they are saved, so that its size costs no memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from unslang import Dictionary
from unslang.entries import Entry, updated
from unslang.entry_files import scan_entries, within_import_limit
from unslang_worker.dictionary.columns import from_columns, to_columns
from unslang_worker.dictionary.database import StoreError
from unslang_worker.dictionary.revisions import AMONG_WORDS, in_parts, word_list
from unslang_worker.dictionary.store import Store

_BLOCK_BYTES = 1 << 20
_ENTRIES = "SELECT lang, word, action, replacement FROM staged"


class StagedImport:
    """A file's checked entries, each once."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.size = 0
        db.execute("PRAGMA cache_size = -16000")
        db.execute(
            """CREATE TABLE staged (line INTEGER PRIMARY KEY, lang TEXT, word TEXT,
            action TEXT, replacement TEXT, UNIQUE (word, lang))"""
        )

    def keep(self, entry: Entry, line: int) -> tuple[Entry, int]:
        """Add an entry unless its word has one. Returns the one that it has then, and that one's line."""
        row = (line, entry.lang, entry.word, *to_columns(entry.decision))
        if self._db.execute("INSERT OR IGNORE INTO staged VALUES (?, ?, ?, ?, ?)", row).rowcount:
            self.size += 1
            return entry, line
        query = "SELECT line, action, replacement FROM staged WHERE lang = ? AND word = ?"
        line, *columns = self._db.execute(query, (entry.lang, entry.word)).fetchone()
        return _entry(entry.lang, entry.word, *columns), line

    def by_word(self) -> Iterator[Entry]:
        return self._entries("ORDER BY word, lang")

    def parts(self, store: Store) -> Iterator[tuple[list[Entry], Dictionary]]:
        """Some entries at a time, in the file's order, with all that would decide their words afterwards."""
        for part in in_parts(self._entries("ORDER BY line")):
            words = [entry.word for entry in part]
            yield part, updated(store.about(words), self._entries(AMONG_WORDS, word_list(words)), 0)

    def _entries(self, clause: str, *values: str) -> Iterator[Entry]:
        return (_entry(*row) for row in self._db.execute(f"{_ENTRIES} {clause}", values))


@contextmanager
def stage(source: IO[bytes], name: str, *, lang: str, terms: bool) -> Iterator[StagedImport]:
    """Read all of `source`. Raises `OptionError` for a file with a fault."""
    # Without a name, SQLite uses a temporary file, and only for what its cache can't hold.
    with closing(sqlite3.connect("")) as db:
        try:
            staged = StagedImport(db)
            # Copied first, so that even a pipe with too many lines is refused before they are parsed.
            with SpooledTemporaryFile(_BLOCK_BYTES) as copy:
                for block in within_import_limit(iter(partial(source.read, _BLOCK_BYTES), b""), name):
                    copy.write(block)
                copy.seek(0)
                scan_entries(copy, name, staged.keep, terms=terms, lang=lang)
            yield staged
        except sqlite3.DatabaseError as error:
            raise StoreError(f"can't hold {name} in a temporary file: {error}; check TMPDIR") from None


def _entry(lang: str, word: str, action: Any, to: str | None) -> Entry:
    return Entry(lang, word, from_columns(action, to))
