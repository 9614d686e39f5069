"""The operator's decisions and their history. A method that returns has put its change on disk."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from sqlite3 import Connection
from typing import IO

from msgspec import Struct

from unslang import ANY_LANGUAGE, Dictionary
from unslang.dictionary import entry_language
from unslang.entries import Entry, Revision, checked, checked_author, describe, updated
from unslang.entry_files import write_csv
from unslang.errors import UnslangError
from unslang_worker.dictionary import history, revisions
from unslang_worker.dictionary.columns import ACTION, WRITTEN, replacement_has_search
from unslang_worker.dictionary.database import Database
from unslang_worker.dictionary.history import Change, Difference
from unslang_worker.dictionary.revisions import Replacement, in_parts, undecided

Key = tuple[str, str]
"""A language and a word."""

_MOST_CONFLICTS = 5_000


class State(Struct, frozen=True):
    """The store at one moment. `size` counts removals too."""

    version: int
    stamp: str
    size: int
    since: Callable[[int], Iterator[Revision]]
    """Gives the revisions that are newer than a version."""


class ConflictError(UnslangError):
    """Someone else got there first. Nothing was changed."""

    def __init__(self, current: list[Revision], unlisted: int = 0) -> None:
        first, others = current[0], len(current) - 1 + unlisted
        who, where = first.author or "someone", " for all languages" * (first.lang == ANY_LANGUAGE)
        what = f"decided {first.word!r}{where}: {describe(first.decision)}"
        more = f" (and {others} more)" if others else ""
        super().__init__(f"{who} has already {what if first.decision else f'removed {first.word!r}'}{more}")
        self.current = current


class NotFoundError(UnslangError):
    """There is no such entry or version."""


class Store:
    """Safe to share between threads, and its file between processes.

    A method that writes returns its change with every difference, or only with the first `shown`.
    """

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
                self._snapshot = updated(self._snapshot, revisions.since(db, known), version)
            return self._snapshot

    def about(self, words: Iterable[str]) -> Dictionary:
        """Only the decisions on these words, in any language."""
        with self._database.transaction() as db:
            return updated(Dictionary(), revisions.of_words(db, words), _head(db)[0])

    def export(self, file: IO[bytes]) -> None:
        """Write the decisions as CSV."""
        with self._database.transaction() as db:
            match_case = db.execute(f"SELECT 1 FROM entries WHERE {WRITTEN} > ''").fetchone() is not None
            write_csv(revisions.select(db, "ORDER BY lang, word"), file, match_case)

    def head(self) -> tuple[int, str]:
        """The version, and its stamp."""
        with self._database.transaction() as db:
            return _head(db)

    def has_been(self, version: int, stamp: str) -> bool:
        with self._database.transaction() as db:
            query = "SELECT 1 FROM changes WHERE version = ? AND stamp = ?"
            return version == 0 or db.execute(query, (version, stamp)).fetchone() is not None

    @contextmanager
    def state(self) -> Iterator[State]:
        """It can be read until the block ends, and holds up no writer."""
        # A query that was left half read would keep its connection in the past.
        with self._database.transaction() as db, ExitStack() as queries:
            [size] = db.execute("SELECT count(*) FROM entries").fetchone()
            yield State(*_head(db), size, lambda at: queries.enter_context(closing(revisions.since(db, at))))

    def get(self, lang: str, word: str) -> Revision:
        """A word that nobody has decided has version 0."""
        with self._database.transaction() as db:
            return revisions.get(db, lang, word)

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
            return list(revisions.select(db, f"{where} {page}", values)), total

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
        wanted = {(entry.lang, entry.word): entry for entry in map(checked, entries)}

        def plan(db: Connection) -> Iterable[Entry]:
            current = [(_in_the_way(db, *key), version) for key, version in (expected or {}).items()]
            tags = {lang for lang, _ in wanted}
            unseen = (
                now
                for now in (() if latest is None else revisions.since(db, latest))
                if any((tag, now.word) in wanted and _overlap(tag, now.lang) for tag in tags)
            )
            _refuse_any(chain((now for now, seen in current if seen != now.version), unseen))
            return sorted(wanted.values(), key=attrgetter("word"))

        return self._write(plan, author, note, dry_run, request)

    def take(self, entries: Iterable[Entry], author: str, note: str, *, shown: int) -> Change:
        """`decide`, for more entries than memory should hold. They must be checked, distinct, and by word."""
        return self._write(lambda _: entries, author, note, False, None, shown)

    def compare(self, entries: Iterable[Entry]) -> Iterator[Difference]:
        """What `take` would change."""
        with self._database.transaction() as db:
            for part in _replacements(db, entries, "", 0.0):
                yield from map(_difference, part)

    def undo(
        self,
        version: int,
        author: str,
        *,
        dry_run: bool = False,
        request: str | None = None,
        shown: int | None = None,
    ) -> Change:
        """Reverse one change. Raises `ConflictError` if one of its words has changed again."""

        def plan(db: Connection) -> Iterable[Entry]:
            _require(history.change(db, version, limit=0), version)
            _refuse_any(revisions.changed_after(db, version))
            return history.entries_before(db, version, version)

        return self._write(plan, author, f"undo of {version}", dry_run, request, shown)

    def roll_back(
        self,
        version: int,
        author: str,
        *,
        latest: int | None = None,
        dry_run: bool = False,
        request: str | None = None,
        shown: int | None = None,
    ) -> Change:
        """Make the entries what they were at `version`, as a new change, so that this too can be undone.

        Raises `ConflictError` if entries have changed since `latest`, the newest version the caller saw.
        """

        def plan(db: Connection) -> Iterable[Entry]:
            if version:
                _require(history.change(db, version, limit=0), version)
            if latest is not None:
                _refuse_any(revisions.since(db, latest))
            return history.entries_before(db, version + 1, _head(db)[0])

        return self._write(plan, author, f"rollback to {version}", dry_run, request, shown)

    def _write(
        self,
        plan: Callable[[Connection], Iterable[Entry]],
        author: str,
        note: str,
        dry_run: bool,
        request: str | None,
        shown: int | None = None,
    ) -> Change:
        """`plan` gives the entries by word: that is the indexes' order, which spares them seeks.

        A `request` that has made a change already gets that change back, so repeating one is safe.
        """
        with self._database.transaction(write=not dry_run) as db:
            if request and (earlier := history.made_by(db, request)):
                return earlier
            wanted, author, now, version = plan(db), checked_author(author), time.time(), _head(db)[0]
            differences: list[Difference] = []
            size = 0
            for part in _replacements(db, wanted, author, now):
                differences += map(_difference, part if shown is None else part[: shown - len(differences)])
                size += len(part) if dry_run else revisions.save(db, version + 1, part)
            if size and not dry_run:
                version += 1
                history.add(db, version, secrets.token_hex(8), author, note, size)
                if request:
                    db.execute("INSERT INTO requests VALUES (?, ?)", (request, version))
            return Change(version, now, author, note, size, differences)

    def merge(self, others: Iterable[Revision], version: int, stamp: str | None) -> None:
        """Take in another store's state: for each word, the later decision holds.

        If we add nothing to that state we take its version and stamp, so two stores come to rest.
        Otherwise the result is newer than both.
        """
        with self._database.transaction(write=True) as db:
            ours = {(revision.lang, revision.word): revision for revision in revisions.select(db)}
            taken, ahead = [], False
            for theirs in others:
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
            size = sum(revisions.save(db, version, part) for part in in_parts(taken))
            history.add(db, version, stamp, author, "taken from Redis", size)


def _replacements(
    db: Connection, wanted: Iterable[Entry], author: str, now: float
) -> Iterator[list[Replacement]]:
    """Those of `wanted` that change something, a part at a time."""
    for part in in_parts(wanted):
        current = {(old.lang, old.word): old for old in revisions.of_words(db, (new.word for new in part))}
        pairs = ((current.get((new.lang, new.word)) or undecided(new.lang, new.word), new) for new in part)
        yield [
            # A decision is later than the one it replaces, whatever the clocks say: merging relies on it.
            (old.decision, Revision(new.lang, new.word, new.decision, author, max(now, old.time + 0.001)))
            for old, new in pairs
            if old.decision != new.decision
        ]


def _difference(replacement: Replacement) -> Difference:
    old, new = replacement
    return Difference(new.lang, new.word, old, new.decision)


def _refuse_any(stale: Iterator[Revision]) -> None:
    if first := list(islice(stale, _MOST_CONFLICTS)):
        raise ConflictError(first, sum(1 for _ in stale))


def _head(db: Connection) -> tuple[int, str]:
    row = db.execute("SELECT version, stamp FROM changes ORDER BY version DESC LIMIT 1").fetchone()
    return row or (0, "empty")


def _require(change: Change | None, version: int) -> Change:
    if change is None:
        raise NotFoundError(f"the history has no version {version}")
    return change


def _in_the_way(db: Connection, lang: str, word: str) -> Revision:
    found = [now for now in revisions.of_words(db, [word]) if now.decision and _covers(now.lang, lang)]
    return max(found, key=lambda now: now.lang == lang, default=undecided(lang, word))


def _covers(tag: str, other: str) -> bool:
    """Whether an entry under `tag` holds for the language of `other`."""
    return entry_language(tag, ()) in (ANY_LANGUAGE, entry_language(other, ()))


def _overlap(tag: str, other: str) -> bool:
    return _covers(tag, other) or _covers(other, tag)
