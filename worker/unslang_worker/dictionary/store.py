"""The operator's decisions and their history. A method that returns has put its change on disk."""

import json
import secrets
import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from unslang import Decision, Dictionary
from unslang.errors import UnslangError
from unslang_worker.dictionary.database import Database
from unslang_worker.dictionary.entries import Entry, Revision, checked, checked_author, describe, updated

Key = tuple[str, str]
"""A language and a word."""

_REVISIONS = "SELECT lang, word, action, replacement, author, time, version FROM entries"
_DIFFERENCES = "SELECT lang, word, old_action, old_replacement, action, replacement FROM history"
_UNDECIDED = Revision("", "", None, "", 0.0)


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


class State(Struct, frozen=True):
    """The store at one moment, with the revisions that were asked for. `size` counts removals too."""

    version: int
    stamp: str
    size: int
    revisions: list[Revision]


class ConflictError(UnslangError):
    """Someone else got there first. Nothing was changed."""

    def __init__(self, current: list[Revision]) -> None:
        first = current[0]
        who = f"{first.author} has already decided" if first.author else "nobody has decided"
        more = f" (and {len(current) - 1} more)" if len(current) > 1 else ""
        super().__init__(f"{who} {first.word!r}: {describe(first.decision)}{more}")
        self.current = current


class NotFoundError(UnslangError):
    """There is no such entry or version."""


class Store:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, path: str | Path) -> None:
        self._database = Database(path)
        self.path = self._database.path
        self._snapshot = Dictionary()
        self._refreshing = threading.Lock()

    def close(self) -> None:
        self._database.close()

    def dictionary(self) -> Dictionary:
        """The decisions as of now, whoever wrote them. The same object until they change."""
        with self._refreshing, self._database.transaction() as db:
            version, known = _head(db)[0], self._snapshot.version
            if version != known:
                self._snapshot = updated(self._snapshot, _revisions(db, known), version)
            return self._snapshot

    def head(self) -> tuple[int, str]:
        """The version, and its stamp."""
        with self._database.transaction() as db:
            return _head(db)

    def has_been(self, version: int, stamp: str) -> bool:
        with self._database.transaction() as db:
            query = "SELECT 1 FROM changes WHERE version = ? AND stamp = ?"
            return version == 0 or db.execute(query, (version, stamp)).fetchone() is not None

    def state(self, since: int = 0) -> State:
        with self._database.transaction() as db:
            [size] = db.execute("SELECT count(*) FROM entries").fetchone()
            return State(*_head(db), size, _revisions(db, since))

    def get(self, lang: str, word: str) -> Revision:
        """A word that nobody has decided has version 0."""
        with self._database.transaction() as db:
            return _get(db, lang, word)

    def find(
        self, *, lang: str | None, action: str | None, search: str, after: tuple[str, str], limit: int
    ) -> tuple[list[Revision], int]:
        """Entries past the (word, language) `after`, by word; and how many match in all."""
        values = {"lang": lang, "action": action, "search": search, "limit": limit}
        values |= {"after_word": after[0], "after_lang": after[1]}
        where = """WHERE action = coalesce(:action, action) AND (:lang IS NULL OR lang IN (:lang, '*'))
            AND (:search = '' OR instr(word, :search) OR instr(lower(replacement), :search))"""
        page = "AND (word, lang) > (:after_word, :after_lang) ORDER BY word, lang LIMIT :limit"
        with self._database.transaction() as db:
            [total] = db.execute(f"SELECT count(*) FROM entries {where}", values).fetchone()
            return [_revision(*row) for row in db.execute(f"{_REVISIONS} {where} {page}", values)], total

    def history(self, *, before: int | None = None, word: str | None = None, limit: int = 50) -> list[Change]:
        """Changes, newest first, each with its first five differences (about `word`, if given)."""
        values = {"before": before or 2**62, "word": word, "limit": limit}
        touching = "AND version IN (SELECT version FROM history WHERE word = :word)" if word else ""
        query = f"""SELECT version, time, author, note, size FROM changes
            WHERE version < :before {touching} ORDER BY version DESC LIMIT :limit"""
        shown = f"WHERE version = :version {'AND word = :word' if word else ''} LIMIT 5"
        with self._database.transaction() as db:
            return [
                Change(version, at, author, note, size, _differences(db, shown, version=version, word=word))
                for version, at, author, note, size in db.execute(query, values).fetchall()
            ]

    def decide(
        self,
        entries: Iterable[Entry],
        author: str,
        *,
        note: str = "",
        expected: Mapping[Key, int] | None = None,
        dry_run: bool = False,
    ) -> Change:
        """Apply all of `entries` or none. If that changes nothing, the version stays.

        `expected` has the entries' versions as the caller saw them, 0 for no entry. Raises `ConflictError`
        if one has moved on, and `OptionError` for an entry that could not work.
        """
        wanted = {(entry.lang, entry.word): entry.decision for entry in map(checked, entries)}
        with self._database.transaction(write=not dry_run) as db:
            current = [(_get(db, *key), version) for key, version in (expected or {}).items()]
            if stale := [now for now, seen in current if seen != (now.version if now.decision else 0)]:
                raise ConflictError(stale)
            return _commit(db, wanted, author, note, dry_run=dry_run)

    def undo(self, version: int, author: str) -> Change:
        """Reverse one change. Raises `ConflictError` if one of its words has changed again."""
        with self._database.transaction(write=True) as db:
            _require(db, version)
            differences = _differences(db, "WHERE version = :version", version=version)
            if stale := [now for d in differences if (now := _get(db, d.lang, d.word)).decision != d.after]:
                raise ConflictError(stale)
            return _commit(
                db, {(d.lang, d.word): d.before for d in differences}, author, f"undo of {version}"
            )

    def roll_back(self, version: int, author: str, *, latest: int | None = None) -> Change:
        """Make the entries what they were at `version`, as a new change, so that this too can be undone.

        Raises `ConflictError` if entries have changed since `latest`, the newest version the caller saw.
        """
        with self._database.transaction(write=True) as db:
            if version:
                _require(db, version)
            if latest is not None and (unseen := _revisions(db, latest)):
                raise ConflictError(unseen)
            later = _differences(db, "WHERE version > :version ORDER BY version DESC", version=version)
            return _commit(db, {(d.lang, d.word): d.before for d in later}, author, f"rollback to {version}")

    def merge(self, revisions: Sequence[Revision], version: int, stamp: str | None) -> None:
        """Take in another store's state: for each word, the later decision holds.

        If we add nothing to that state we take its version and stamp, so two stores come to rest.
        Otherwise the result is newer than both.
        """
        with self._database.transaction(write=True) as db:
            ours = {(revision.lang, revision.word): revision for revision in _revisions(db, 0)}
            taken, ahead = [], False
            for theirs in revisions:
                own = ours.pop((theirs.lang, theirs.word), None)
                if own is None or theirs.time > own.time:
                    taken.append((own.decision if own else None, theirs))
                elif (theirs.time, theirs.decision) != (own.time, own.decision):
                    ahead = True
            own_version = _head(db)[0]
            if stamp is None or ahead or ours or version <= own_version:
                version, stamp = max(version, own_version) + 1, secrets.token_hex(8)
            authors = {revision.author for _, revision in taken}
            author = authors.pop() if len(authors) == 1 else "unslang"
            _record(db, version, stamp, author, "taken from Redis", taken)


def _commit(
    db: Connection, wanted: Mapping[Key, Decision | None], author: str, note: str, *, dry_run: bool = False
) -> Change:
    author, now, version = checked_author(author), time.time(), _head(db)[0]
    current, steps = _get_many(db, wanted), []
    for key in sorted(wanted, key=itemgetter(1)):  # The indexes' order, which spares them seeks.
        old = current.get(key, _UNDECIDED)
        if old.decision != wanted[key]:
            # A decision is later than the one it replaces, whatever the clocks say: merging relies on it.
            steps.append((old.decision, Revision(*key, wanted[key], author, max(now, old.time + 0.001))))
    if steps and not dry_run:
        version += 1
        _record(db, version, secrets.token_hex(8), author, note, steps)
    differences = [Difference(new.lang, new.word, old, new.decision) for old, new in steps]
    return Change(version, now, author, note, len(steps), differences)


def _record(
    db: Connection,
    version: int,
    stamp: str,
    author: str,
    note: str,
    steps: Sequence[tuple[Decision | None, Revision]],
) -> None:
    changed = [
        (version, new.lang, new.word, *_columns(old), *_columns(new.decision))
        for old, new in steps
        if old != new.decision
    ]
    change = (version, stamp, time.time(), author, note, len(changed))
    db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", change)
    db.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", changed)
    db.executemany(
        "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((new.lang, new.word, *_columns(new.decision), new.author, new.time, version) for _, new in steps),
    )


def _head(db: Connection) -> tuple[int, str]:
    row = db.execute("SELECT version, stamp FROM changes ORDER BY version DESC LIMIT 1").fetchone()
    return row or (0, "empty")


def _require(db: Connection, version: int) -> None:
    known = 0 < version <= _head(db)[0]
    if not (known and db.execute("SELECT 1 FROM changes WHERE version = ?", (version,)).fetchone()):
        raise NotFoundError(f"the history has no version {version}")


def _get(db: Connection, lang: str, word: str) -> Revision:
    row = db.execute(_REVISIONS + " WHERE word = ? AND lang = ?", (word, lang)).fetchone()
    return _revision(*row) if row else Revision(lang, word, None, "", 0.0)


def _get_many(db: Connection, keys: Iterable[Key]) -> dict[Key, Revision]:
    """The revisions that `keys`' words have, in any language."""
    words = json.dumps([word for _, word in keys], ensure_ascii=False)
    rows = db.execute(_REVISIONS + " WHERE word IN (SELECT value FROM json_each(?))", (words,))
    return {row[:2]: _revision(*row) for row in rows}


def _revisions(db: Connection, since: int) -> list[Revision]:
    rows = db.execute(_REVISIONS + " WHERE version > ?", (since,)) if since else db.execute(_REVISIONS)
    return [_revision(*row) for row in rows]


def _differences(db: Connection, clause: str, **values: object) -> list[Difference]:
    return [
        Difference(lang, word, old and Decision(old, old_to), new and Decision(new, to))
        for lang, word, old, old_to, new, to in db.execute(f"{_DIFFERENCES} {clause}", values)
    ]


def _revision(lang: str, word: str, action: Any, to: str, author: str, at: float, version: int) -> Revision:
    return Revision(lang, word, action and Decision(action, to), author, at, version)


def _columns(decision: Decision | None) -> tuple[str | None, str | None]:
    return (decision.action, decision.to) if decision else (None, None)
