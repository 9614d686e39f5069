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
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.posts import Post
from unslang_worker.review.queue import ReviewQueue

log = logging.getLogger(__name__)

MAX_BUFFERED_POSTS = 30_000
MAX_BUFFERED_CHARACTERS = 6_000_000
MAX_DELETION_BYTES = 50_000_000
"""Some 600,000 ids. Past this, the whole queue is emptied in their place."""
_BYTES_AN_ID = 60
_POSTS_A_CALL = 1_000
_WORDS_A_CALL = 2_000
_CHARACTERS_A_CALL = 300_000
_FLUSH_SECONDS = 0.25
_MEASURE_SECONDS = 1.0


class _Buffered(Struct, gc=False):
    """A post's result, and the ids of the two deletions that would take it away."""

    result: Result
    id: str = ""
    account: str | None = None


class FeederStatus(Struct, frozen=True):
    """`buffered` and `dropped` count posts that have an unknown word, and deletions."""

    redis_up: bool
    buffered: int
    dropped: int
    queue_size: int
    queue_age: float


class QueueFeeder:
    """Buffers posts and deletions, and retries them for as long as Redis is away."""

    def __init__(self, settings: DictionarySettings) -> None:
        self._queue = ReviewQueue(settings)
        self._buffer: list[_Buffered] = []
        self._deleted: list[str] = []
        self._deletion_bytes = 0
        self._unnamed_deletions = 0
        """Those whose ids there was no room for."""
        self._characters = self._dropped = 0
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
        """Take a batch. If the buffer is full its posts are dropped, but not its deletions.

        Blocks only if told to `wait`. What the results' `posts` gave the queue is removed when their ids,
        or `account:` and their account's id, come in `deleted`.
        """
        entries = [_buffered(result, post) for result, post in zip_longest(results, posts) if result.unknown]
        if not entries and not deleted:
            return
        characters = _characters(entries)
        with self._changed:
            if wait:
                self._changed.wait_for(lambda: self._keeps_up() or self._failures or self._closing)
            if self._closing:
                self._dropped += len(entries) + len(deleted)
                return
            if self._has_room():
                self._buffer += entries
                self._characters += characters
            else:
                self._dropped += len(entries)
            if self._deletion_bytes < MAX_DELETION_BYTES:
                self._deleted += deleted
                self._deletion_bytes += _bytes(deleted)
            else:
                self._unnamed_deletions += len(deleted)

    def status(self) -> FeederStatus:
        """Never waits for Redis."""
        with self._changed:
            up = self._answered and not self._failures
            return FeederStatus(up, self._waiting(), self._dropped, *self._size)

    def close(self, timeout: float = 2.0) -> None:
        """Send what is buffered. What one try within `timeout` seconds leaves counts as dropped."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join(timeout)
        with self._changed:
            if self._buffer:
                log.warning("review queue: %d posts were not counted", len(self._buffer))
            if deletions := self._waiting() - len(self._buffer):
                log.warning(
                    "review queue: %d deletions were not applied; run `unslang review clear`", deletions
                )
            self._dropped += self._waiting()
            self._buffer, self._deleted, self._unnamed_deletions = [], [], 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _has_room(self) -> bool:
        return len(self._buffer) < MAX_BUFFERED_POSTS and self._characters < MAX_BUFFERED_CHARACTERS

    def _keeps_up(self) -> bool:
        return self._has_room() and len(self._deleted) < MAX_BUFFERED_POSTS

    def _waiting(self) -> int:
        return len(self._buffer) + len(self._deleted) + self._unnamed_deletions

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
            # Deletions go first, so that they get through even while Redis is too full for posts.
            self._send_deletions()
            self._send_posts()
            with self._changed:
                # A trickle waits for the next round: small calls cost more a post.
                full_call = len(self._buffer) >= _POSTS_A_CALL or _is_too_much(self._buffer)
                more = bool(self._waiting()) and (full_call or self._closing)
                self._changed.notify_all()
            if self._failures or time.monotonic() - self._measured > _MEASURE_SECONDS:
                self._size, self._measured = self._queue.size(), time.monotonic()
            if self._failures:
                log.info("review queue: Redis answers again")
            self._answered, self._failures = True, 0

    def _send_deletions(self) -> None:
        with self._changed:
            ids, unnamed = self._deleted[:], self._unnamed_deletions
        if unnamed:
            self._queue.clear()
            log.warning("review queue: emptied, since more deletions came than could be remembered")
        if not ids and not unnamed:
            return
        self._queue.forget(ids)
        gone = set(ids)
        with self._changed:
            if self._waiting():  # Unless close() has given them up.
                # Any buffered post may be one that an unnamed deletion meant.
                kept = (
                    [] if unnamed else [p for p in self._buffer if p.id not in gone and p.account not in gone]
                )
                if unnamed:
                    self._dropped += len(self._buffer)
                self._buffer, self._characters = kept, _characters(kept)
                del self._deleted[: len(ids)]
                self._deletion_bytes -= _bytes(ids)
                self._unnamed_deletions -= unnamed

    def _send_posts(self) -> None:
        with self._changed:
            entries = self._buffer[:_POSTS_A_CALL]
        while len(entries) > 1 and _is_too_much(entries):
            del entries[len(entries) // 2 :]
        if entries:
            self._queue.add(
                [e.result for e in entries], [e.id for e in entries], [e.account for e in entries]
            )
        with self._changed:
            if self._waiting():
                del self._buffer[: len(entries)]
                self._characters -= _characters(entries)


def _buffered(result: Result, post: Post | None) -> _Buffered:
    if post is None:
        return _Buffered(result)
    # A retweet's text is the original's, and goes when that is deleted.
    return _Buffered(result, post.original or post.id, post.account and f"account:{post.account}")


def _is_too_much(entries: list[_Buffered]) -> bool:
    words = sum([len(entry.result.unknown) for entry in entries])
    return words > _WORDS_A_CALL or _characters(entries) > _CHARACTERS_A_CALL


def _characters(entries: list[_Buffered]) -> int:
    return sum([len(entry.result.text) + len(entry.id) + len(entry.account or "") for entry in entries])


def _bytes(ids: Sequence[str]) -> int:
    return sum(map(len, ids)) + _BYTES_AN_ID * len(ids)
