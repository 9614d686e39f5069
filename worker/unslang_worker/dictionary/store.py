"""The operator's decisions and their history. A method that returns has put its change on disk."""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from msgspec import Struct

from unslang import ANY_LANGUAGE, Decision, Dictionary
from unslang.dictionary import entry_language
from unslang.entries import Entry, Revision, checked, checked_author, describe, updated
from unslang.errors import UnslangError
from unslang_worker.dictionary import history
from unslang_worker.dictionary.columns import (
    ACTION,
    from_columns,
    replacement_has_search,
    to_columns,
)
from unslang_worker.dictionary.database import Database
from unslang_worker.dictionary.history import Change, Difference

Key = tuple[str, str]
"""A language and a word."""

_Decisions = Mapping[Key, Decision | None]

_REVISIONS = "SELECT lang, word, action, replacement, author, time, version FROM entries"
_UNDECIDED = Revision("", "", None, "", 0.0)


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
        who, where = first.author or "someone", " for all languages" * (first.lang == ANY_LANGUAGE)
        what = f"decided {first.word!r}{where}: {describe(first.decision)}"
        more = f" (and {len(current) - 1} more)" if len(current) > 1 else ""
        super().__init__(f"{who} has already {what if first.decision else f'removed {first.word!r}'}{more}")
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
        where = f"""WHERE {ACTION} = coalesce(:action, {ACTION}) AND (:lang IS NULL OR lang IN (:lang, '*'))
            AND (:search = '' OR instr(word, :search) OR {replacement_has_search()})"""
        page = "AND (word, lang) > (:after_word, :after_lang) ORDER BY word, lang LIMIT :limit"
        with self._database.transaction() as db:
            [total] = db.execute(f"SELECT count(*) FROM entries {where}", values).fetchone()
            return [_revision(*row) for row in db.execute(f"{_REVISIONS} {where} {page}", values)], total

    def in_the_way(self, lang: str, word: str) -> Revision:
        """The entry that one for this word would replace or overrule. Without any, it has version 0."""
        with self._database.transaction() as db:
            return _in_the_way(db, lang, word)

    def history(
        self, *, before: int | None = None, word: str | None = None, search: str = "", limit: int = 50
    ) -> list[Change]:
        """Changes, newest first, each with its first five differences (about `word`, if given).

        `search` is a part of a word, a replacement, an author's name or a note.
        """
        with self._database.transaction() as db:
            return history.changes(db, before, word, search, limit)

    def change(self, version: int, *, search: str = "", start: int = 0, limit: int = -1) -> Change:
        """One change, with its differences from `start` on. Those that `search` finds come first."""
        with self._database.transaction() as db:
            return _require(history.change(db, version, search, start, limit), version)

    def made_by(self, request: str) -> Change | None:
        """The change that was asked for under this key."""
        with self._database.transaction() as db:
            return history.made_by(db, request)

    def decide(
        self,
        entries: Iterable[Entry],
        author: str,
        *,
        note: str = "",
        expected: Mapping[Key, int] | None = None,
        latest: int | None = None,
        dry_run: bool = False,
        request: str | None = None,
    ) -> Change:
        """Apply all of `entries` or none. If that changes nothing, the version stays.

        `expected` has the entries' versions as the caller saw them, 0 for a word that was undecided, and
        `latest` is the dictionary's. Raises `ConflictError` if one of these words has been decided since,
        and `OptionError` for an entry that could not work.
        """
        wanted = {(entry.lang, entry.word): entry.decision for entry in map(checked, entries)}

        def plan(db: Connection) -> _Decisions:
            current = [(_in_the_way(db, *key), version) for key, version in (expected or {}).items()]
            stale = [now for now, seen in current if seen != now.version]
            if latest is not None:
                tags = {lang for lang, _ in wanted}
                stale += [
                    now
                    for now in _revisions(db, latest)
                    if any((tag, now.word) in wanted and _overlap(tag, now.lang) for tag in tags)
                ]
            if stale:
                raise ConflictError(stale)
            return wanted

        return self._write(plan, author, note, dry_run, request)

    def undo(self, version: int, author: str, *, dry_run: bool = False, request: str | None = None) -> Change:
        """Reverse one change. Raises `ConflictError` if one of its words has changed again."""

        def plan(db: Connection) -> _Decisions:
            differences = _require(history.change(db, version), version).differences
            if stale := [now for d in differences if (now := _get(db, d.lang, d.word)).decision != d.after]:
                raise ConflictError(stale)
            return {(d.lang, d.word): d.before for d in differences}

        return self._write(plan, author, f"undo of {version}", dry_run, request)

    def roll_back(
        self,
        version: int,
        author: str,
        *,
        latest: int | None = None,
        dry_run: bool = False,
        request: str | None = None,
    ) -> Change:
        """Make the entries what they were at `version`, as a new change, so that this too can be undone.

        Raises `ConflictError` if entries have changed since `latest`, the newest version the caller saw.
        """

        def plan(db: Connection) -> _Decisions:
            if version:
                _require(history.change(db, version, limit=0), version)
            if latest is not None and (unseen := _revisions(db, latest)):
                raise ConflictError(unseen)
            later = history.differences_since(db, version)
            return {(d.lang, d.word): d.before for d in later}

        return self._write(plan, author, f"rollback to {version}", dry_run, request)

    def _write(
        self,
        plan: Callable[[Connection], _Decisions],
        author: str,
        note: str,
        dry_run: bool,
        request: str | None,
    ) -> Change:
        """A `request` that has made a change already gets that change back, so repeating one is safe."""
        with self._database.transaction(write=not dry_run) as db:
            if request and (earlier := history.made_by(db, request)):
                return earlier
            change = _commit(db, plan(db), author, note, dry_run=dry_run)
            if request and change.size and not dry_run:
                db.execute("INSERT INTO requests VALUES (?, ?)", (request, change.version))
            return change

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


def _commit(db: Connection, wanted: _Decisions, author: str, note: str, *, dry_run: bool = False) -> Change:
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
        (version, new.lang, new.word, *to_columns(old), *to_columns(new.decision))
        for old, new in steps
        if old != new.decision
    ]
    change = (version, stamp, time.time(), author, note, len(changed))
    db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", change)
    db.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", changed)
    db.executemany(
        "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((new.lang, new.word, *to_columns(new.decision), new.author, new.time, version) for _, new in steps),
    )


def _head(db: Connection) -> tuple[int, str]:
    row = db.execute("SELECT version, stamp FROM changes ORDER BY version DESC LIMIT 1").fetchone()
    return row or (0, "empty")


def _require(change: Change | None, version: int) -> Change:
    if change is None:
        raise NotFoundError(f"the history has no version {version}")
    return change


def _in_the_way(db: Connection, lang: str, word: str) -> Revision:
    found = [
        now for now in _get_many(db, [(lang, word)]).values() if now.decision and _covers(now.lang, lang)
    ]
    return max(found, key=lambda now: now.lang == lang, default=Revision(lang, word, None, "", 0.0))


def _covers(tag: str, other: str) -> bool:
    """Whether an entry under `tag` holds for the language of `other`."""
    return entry_language(tag, ()) in (ANY_LANGUAGE, entry_language(other, ()))


def _overlap(tag: str, other: str) -> bool:
    return _covers(tag, other) or _covers(other, tag)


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


def _revision(lang: str, word: str, action: Any, to: str, author: str, at: float, version: int) -> Revision:
    return Revision(lang, word, from_columns(action, to), author, at, version)
