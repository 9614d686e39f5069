"""The store, its cache and the queue together: what `serve` and the terminal's commands write through."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from unslang import ANY_LANGUAGE
from unslang.entries import Entry, Revision, decision_for
from unslang.errors import UnslangError
from unslang_worker.dictionary.cache import Cache
from unslang_worker.dictionary.connection import RedisRefusalError
from unslang_worker.dictionary.history import Change
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.dictionary.store import Key, Store
from unslang_worker.dictionary.sync import synchronize
from unslang_worker.review.queue import ReviewQueue

log = logging.getLogger(__name__)

_SYNC_SECONDS = 0.5
_VERIFY_SECONDS = 300
_PATIENCE_SECONDS = 0.25
"""How long a write waits for the background thread. A frozen Redis must not hold up a reviewer."""


class Decisions:
    """A write is in the store when it returns. `published` says whether Redis has it too."""

    def __init__(self, settings: DictionarySettings) -> None:
        self.queue = ReviewQueue(settings) if settings.redis_url else None
        self.store = Store(settings.store)
        self.published = 0
        """The version that Redis last held."""
        self.problem: str | None = None
        """Why the last attempt to update Redis failed."""
        self._thread: threading.Thread | None = None
        self._wake, self._synced = threading.Event(), threading.Condition()
        self._closed = False

    def decide(
        self, entries: Iterable[Entry], author: str, note: str = "", expected: Mapping[Key, int] | None = None
    ) -> Change:
        return self.publish(self.store.decide(entries, author, note=note, expected=expected))

    def undo(self, version: int, author: str) -> Change:
        return self.publish(self.store.undo(version, author))

    def sync(self, *, verify: bool = False) -> None:
        """Update Redis, if there is one. A failure is left in `problem`."""
        if self.queue is not None:
            # A command run in the wrong folder has an empty store too, and must not release waiting workers.
            deliberate = verify or self._thread is not None
            cache, mark = Cache(self.queue.connection), partial(_mark_queue, self.store, self.queue)
            try:
                self.published = self.queue.making_room(
                    lambda: synchronize(self.store, cache, mark, verify=verify, publish_empty=deliberate)
                )
                self.problem = None
            except UnslangError as error:
                self.problem = str(error)

    def keep_in_sync(self) -> None:
        """From now on a background thread updates Redis, and fills it again whenever it is emptied."""
        if self.queue is not None:
            self._thread = threading.Thread(target=self._run, name="dictionary-sync", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._thread:
            self._thread.join(3)
        if self.queue:
            self.queue.connection.client.close()
        self.store.close()

    def publish(self, change: Change) -> Change:
        """Send a change that the store has made to Redis, without waiting long."""
        if self._thread is None:
            self.sync()
            return change
        self._wake.set()
        with self._synced:
            self._synced.wait_for(lambda: self.published >= change.version or self.problem, _PATIENCE_SECONDS)
        return change

    def _run(self) -> None:
        next_verify, reported = 0.0, None
        while not self._closed:
            self._wake.clear()
            verify = time.monotonic() >= next_verify
            self.sync(verify=verify)
            if verify and not self.problem:
                next_verify = time.monotonic() + _VERIFY_SECONDS
            if self.problem and self.problem != reported:
                log.warning("decisions are saved, but wait to reach the workers: %s", self.problem)
            elif reported and not self.problem:
                log.info("Redis holds dictionary version %d again", self.published)
            reported = self.problem
            with self._synced:
                self._synced.notify_all()
            self._wake.wait(_SYNC_SECONDS)


def _mark_queue(store: Store, queue: ReviewQueue, revisions: Sequence[Revision]) -> None:
    try:
        languages, dictionary = queue.languages(), store.about(revision.word for revision in revisions)
        words: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
        for revision in revisions:
            for lang in languages:
                if revision.lang in (lang, ANY_LANGUAGE):
                    words[bool(decision_for(dictionary, lang, revision.word))].append((lang, revision.word))
        for decided, marked in words.items():
            queue.mark(marked, decided=decided)
    except RedisRefusalError:
        pass  # A damaged queue must not keep decisions from the workers. Whoever reads it is told.


@contextmanager
def open_decisions(settings: DictionarySettings) -> Iterator[Decisions]:
    """Open the store, and first take in whatever Redis knows that it does not."""
    decisions = Decisions(settings)
    try:
        decisions.sync()
        yield decisions
    finally:
        decisions.close()
