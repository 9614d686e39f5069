"""The store's SQLite file: its schema, and transactions on it from any thread."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unslang.dictionary import fold
from unslang.errors import UnslangError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"unsl")
_LOCK_SECONDS = 30

_SCHEMA = (
    """CREATE TABLE changes (
        version INTEGER PRIMARY KEY, stamp TEXT NOT NULL, time REAL NOT NULL,
        author TEXT NOT NULL, note TEXT NOT NULL, size INTEGER NOT NULL)""",
    """CREATE TABLE entries (
        lang TEXT NOT NULL, word TEXT NOT NULL, action TEXT, replacement TEXT,
        author TEXT NOT NULL, time REAL NOT NULL, version INTEGER NOT NULL,
        PRIMARY KEY (word, lang)) WITHOUT ROWID""",
    "CREATE INDEX entries_by_version ON entries (version)",
    """CREATE TABLE history (
        version INTEGER NOT NULL, lang TEXT NOT NULL, word TEXT NOT NULL,
        old_action TEXT, old_replacement TEXT, action TEXT, replacement TEXT,
        PRIMARY KEY (version, word, lang)) WITHOUT ROWID""",
    "CREATE INDEX history_by_word ON history (word)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
# A store of release 0.1 gets this table when it is opened, and that release passes over it.
_REQUESTS = "CREATE TABLE IF NOT EXISTS requests (key TEXT PRIMARY KEY, version INTEGER NOT NULL)"


class StoreError(UnslangError):
    """The store can't be read or written. Nothing was changed."""


class Database:
    """A pool of connections, so that a long import in one thread holds up no reader in another."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._idle: list[sqlite3.Connection] = []
        try:
            # Commands that start together take turns, since SQLite won't wait to change its journal mode.
            with _locked(self.path.parent):
                with self.transaction() as db:
                    new = self._is_new(db)
                if new:
                    self._create()
                with self._connection() as db:
                    db.execute(_REQUESTS)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One consistent view. With `write`, what it changed is on disk when the block ends."""
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = sqlite3.connect(self.path, _LOCK_SECONDS, isolation_level=None, check_same_thread=False)
                db.execute("PRAGMA synchronous = FULL")
                db.execute("PRAGMA cache_size = -16000")
                db.create_function("fold", 1, fold, deterministic=True)
            try:
                yield db
            except BaseException:
                db.close()  # It may have a query half read, which would keep it in the past.
                raise
            self._idle.append(db)
        except sqlite3.DatabaseError as error:
            raise StoreError(f"can't use the store {self.path}: {error}") from None

    def _is_new(self, db: sqlite3.Connection) -> bool:
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return True
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise StoreError(f"{self.path} is another program's database; give --store a file of its own")
        if (found := db.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA_VERSION:
            raise StoreError(
                f"{self.path} has schema {found}, and this release reads {SCHEMA_VERSION}; upgrade unslang"
            )
        return False

    def _create(self) -> None:
        with self._connection() as db:
            db.execute("PRAGMA journal_mode = WAL")
        with self.transaction(write=True) as db:
            for statement in _SCHEMA:
                db.execute(statement)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
