"""A worker's copy of the dictionary, kept current from Redis by a background thread."""

import logging
import threading
import time
from typing import Self

from msgspec import Struct

from unslang import Dictionary
from unslang.entries import updated
from unslang_worker.dictionary.cache import Cache, Head, Summary
from unslang_worker.dictionary.connection import Connection, RedisUnavailableError
from unslang_worker.dictionary.settings import DictionarySettings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
"""Polled rather than pushed: pub/sub loses a message during a disconnect, and says nothing."""

_ANOTHER_STORE = (
    "Redis was filled from a store that never had some of our entries; "
    "run `unslang dictionary sync` on the earlier store, or restart this worker to give them up"
)


class DictionaryStatus(Struct, frozen=True):
    """`last_sync` is the Unix time at which our dictionary was last seen to be the one in Redis."""

    redis_up: bool
    version: int
    entries: int
    bad_entries: int
    last_sync: float


class LiveDictionary:
    """`dictionary` is the newest snapshot. It never goes back to an older or an empty one."""

    def __init__(self, settings: DictionarySettings) -> None:
        self.dictionary = Dictionary()
        self._connection = Connection(settings)
        self._cache = Cache(self._connection)
        self._wait_for_dictionary = settings.wait_for_dictionary
        self._head: Head | None = None
        self._seen: Summary | None = None
        self._bad_entries = 0
        self._flaw: str | None = None
        self._problem: str | None = None
        self._redis_up = False
        self._last_sync = 0.0
        self._ready, self._tried, self._closed = threading.Event(), threading.Event(), threading.Event()
        threading.Thread(target=self._run, name="live-dictionary", daemon=True).start()

    def wait_ready(self, timeout: float | None = None) -> bool:
        """Whether `dictionary` is the operator's, after waiting up to `timeout` seconds for it."""
        return self._ready.wait(timeout)

    def require(self) -> Dictionary:
        """The dictionary after the first attempt to load it. Raises `RedisUnavailableError`."""
        self._tried.wait()
        if not self._ready.is_set():
            raise RedisUnavailableError(self._problem)
        return self.dictionary

    def status(self) -> DictionaryStatus:
        """Never blocks."""
        now = self.dictionary
        return DictionaryStatus(self._redis_up, now.version, _size(now), self._bad_entries, self._last_sync)

    def close(self) -> None:
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                problem = self._poll()
            except RedisUnavailableError as error:
                self._redis_up, problem = False, str(error)
            if problem is None:
                self._last_sync = time.time()
            previous, self._problem = self._problem, problem
            if self._seen:
                self._ready.set()
            if problem and problem != previous:
                doing = f"keeping version {self.dictionary.version}" if self._seen else "none is loaded yet"
                log.warning("dictionary: %s (%s)", problem, doing)
            elif previous and not problem:
                log.info("dictionary: in step with Redis at version %d", self.dictionary.version)
            self._tried.set()
            self._closed.wait(POLL_SECONDS)
        self._connection.client.close()

    def _poll(self) -> str | None:
        """Catch up with Redis, and say what keeps us from it."""
        summary = self._cache.summary()
        self._redis_up = True
        if summary == self._seen:
            return self._flaw
        if problem := self._refusal(summary):
            return problem
        if summary.head is None or (summary.whole and not self._flaw and self._follow_steps(summary.head)):
            self._seen = summary
            return None
        return self._load()

    def _refusal(self, summary: Summary) -> str | None:
        if summary.head is None and summary.fields:
            return "the dictionary in Redis is damaged; `unslang dictionary sync` mends it"
        if summary.head is None and (self._head or self._wait_for_dictionary):
            return "Redis holds no dictionary; `unslang serve` or `unslang dictionary sync` fills it"
        if summary.head and summary.head.version < self.dictionary.version:
            return (
                f"Redis holds the older version {summary.head.version}; `unslang dictionary sync` updates it"
            )
        return None

    def _follow_steps(self, goal: Head) -> bool:
        # No steps at all mean that the same state was written anew, which a repair does.
        if not (self._head and (revisions := self._cache.changes(self._head, goal))):
            return False
        self.dictionary, self._head = updated(self.dictionary, revisions, goal.version), goal
        return True

    def _load(self) -> str | None:
        content = self._cache.read()
        if content.head is None or self._refusal(content.summary):
            return self._refusal(content.summary) or "Redis was emptied while the dictionary was being read"
        self._bad_entries = len(content.bad) + max(0, content.head.size + 1 - content.summary.fields)
        self._flaw = content.damage()
        # Removals are listed too, so this drops what was removed and keeps what damage hides.
        loaded = updated(self.dictionary, content.revisions(), content.head.version)
        if not self._flaw and _size(loaded) > sum(
            bool(revision.decision) for revision in content.revisions()
        ):
            self._flaw = _ANOTHER_STORE
        else:
            same = loaded.version == self.dictionary.version and loaded == self.dictionary
            self.dictionary = self.dictionary if same else loaded
            self._head = content.head
        self._seen = content.summary
        return self._flaw


def _size(dictionary: Dictionary) -> int:
    return sum(map(len, dictionary.entries.values()))
