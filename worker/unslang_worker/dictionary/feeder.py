"""Carries unknown words from the stream to the review queue, on a thread of its own."""

import logging
import threading
import time
from collections.abc import Sequence
from itertools import zip_longest
from typing import Self

from msgspec import Struct

from unslang import Result
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.dictionary.queue import ReviewQueue
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.posts import Post

log = logging.getLogger(__name__)

MAX_BUFFERED_POSTS = 30_000
MAX_BUFFERED_CHARACTERS = 6_000_000
_POSTS_A_CALL = 1_000
_CHARACTERS_A_CALL = 300_000
_FLUSH_SECONDS = 0.25
_MEASURE_SECONDS = 1.0

_Entry = tuple[str, Result | None]
"""A post's id and its result, or None once it is deleted. One buffer keeps the two in order."""


class FeederStatus(Struct, frozen=True):
    """`buffered`, `sent` and `dropped` count posts that have an unknown word, and deletions."""

    redis_up: bool
    buffered: int
    sent: int
    dropped: int
    queue_size: int
    queue_age: float


class QueueFeeder:
    """Buffers posts within a bound, and retries them for as long as Redis is away."""

    def __init__(self, settings: DictionarySettings) -> None:
        self._queue = ReviewQueue(settings)
        self._buffer: list[_Entry] = []
        self._characters = self._sent = self._dropped = 0
        self._size, self._measured = (0, 0), 0.0
        self._failures = 0
        self._answered = self._closing = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="queue-feeder", daemon=True)
        self._thread.start()

    def feed(
        self,
        results: Sequence[Result],
        posts: Sequence[Post] = (),
        deleted: Sequence[str] = (),
        *,
        wait: bool = False,
    ) -> None:
        """Take a batch, or count it as dropped if the buffer is full. Blocks only if told to `wait`.

        Given the results' `posts`, their examples are removed when their ids come in `deleted`.
        """
        entries: list[_Entry] = [
            # A retweet's text is the original's, and goes when that is deleted.
            (post.original or post.id if post else "", result)
            for result, post in zip_longest(results, posts)
            if result.unknown
        ]
        entries += [(id, None) for id in deleted]
        if not entries:
            return
        characters = _characters(entries)
        with self._changed:
            if wait:
                self._changed.wait_for(lambda: self._has_room() or self._failures or self._closing)
            if self._has_room() and not self._closing:
                self._buffer += entries
                self._characters += characters
            else:
                self._dropped += len(entries)

    def status(self) -> FeederStatus:
        """Never waits for Redis."""
        with self._changed:
            up = self._answered and not self._failures
            return FeederStatus(up, len(self._buffer), self._sent, self._dropped, *self._size)

    def close(self, timeout: float = 2.0) -> None:
        """Send what is buffered. What one try within `timeout` seconds leaves counts as dropped."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(timeout)
        with self._changed:
            if self._buffer:
                log.warning("review queue: %d posts were not counted", len(self._buffer))
            self._dropped += len(self._buffer)
            self._buffer.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _has_room(self) -> bool:
        return len(self._buffer) < MAX_BUFFERED_POSTS and self._characters < MAX_BUFFERED_CHARACTERS

    def _run(self) -> None:
        last_round = False
        while not last_round:
            last_round = self._closing
            try:
                self._flush()
            except RedisUnavailableError as error:
                if not self._failures:
                    log.warning("review queue: %s (buffering)", error)
                self._failures += 1
            with self._changed:
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._closing, _FLUSH_SECONDS * min(1 + self._failures, 4))
        self._queue.connection.client.close()

    def _flush(self) -> None:
        more = True
        while more:
            with self._changed:
                entries = self._buffer[:_POSTS_A_CALL]
            while len(entries) > 1 and _characters(entries) > _CHARACTERS_A_CALL:
                del entries[len(entries) // 2 :]
            self._send(entries)
            with self._changed:
                if self._buffer:  # Unless close() has given them up.
                    del self._buffer[: len(entries)]
                    self._characters -= _characters(entries)
                    self._sent += len(entries)
                # A trickle waits for the next round: small calls cost more a post.
                full_call = len(self._buffer) >= _POSTS_A_CALL or self._characters >= _CHARACTERS_A_CALL
                more = bool(self._buffer) and (full_call or self._closing)
                self._changed.notify_all()
            if self._failures or time.monotonic() - self._measured > _MEASURE_SECONDS:
                self._size, self._measured = self._queue.size(), time.monotonic()
            if self._failures:
                log.info("review queue: Redis answers again")
            self._answered, self._failures = True, 0

    def _send(self, entries: list[_Entry]) -> None:
        if results := [result for _, result in entries if result]:
            self._queue.add(results, [id for id, result in entries if result])
        if deleted := [id for id, result in entries if result is None]:
            self._queue.forget(deleted)


def _characters(entries: list[_Entry]) -> int:
    return sum([len(id) + len(result.text) if result else len(id) for id, result in entries])
