"""The review queue in Redis: unknown words with their counts and examples. queue.lua does the work."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from unslang import Result
from unslang.dictionary import fold
from unslang_worker.dictionary.connection import Connection, RedisFullError, RedisUnavailableError
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.platforms import unescape
from unslang_worker.review.examples import digest, sighting

log = logging.getLogger(__name__)

Sort = Literal["posts", "growth"]
Case = Literal["any", "lower", "capitalized"]
_T = TypeVar("_T")

_KEYS = (
    "meta",
    "rows",
    "by-posts",
    "by-growth",
    "by-worth",
    "seen",
    "seen-before",
    "examples",
    "examples-before",
    "sources",
    "sources-before",
    "origins",
    "deleted",
)
_WORDS_A_CALL = 500
"""Redis serves nobody else during a call, so long work is done in parts of this size."""
_CALLS_A_PAGE = 30
_WORDS_KEPT_WHEN_FULL = 1_000
_DAY = 86_400


class QueueFilter(Struct, frozen=True, kw_only=True):
    sort: Sort = "posts"
    lang: str | None = None
    search: str = ""
    min_posts: int = 1
    case: Case = "any"
    new: bool = False
    """Only words first seen in the last day."""


class QueueRow(Struct, frozen=True):
    lang: str
    word: str
    posts: int
    capitalized: float
    """The share of those posts that gave the word a capital."""
    last_day: int
    day_before: int
    first_seen: int
    last_seen: int
    examples: list[str]


class QueuePage(Struct, frozen=True):
    rows: list[QueueRow]
    next: int | None
    """Where to `start` the next page. A narrow filter may give a short page that is not the last."""


class ReviewQueue:
    """Every method may block for the connection's timeout and raise `RedisUnavailableError`."""

    def __init__(self, settings: DictionarySettings, clock: Callable[[], float] = time.time) -> None:
        self.connection = Connection(settings)
        self._script = self.connection.client.register_script((files(__package__) / "queue.lua").read_bytes())
        self._clock = clock
        self._capacity = settings.queue_size
        self._example_seconds = int(settings.example_days * _DAY)
        self._keys = [self.connection.key("queue", name) for name in _KEYS]

    def add(
        self, results: Sequence[Result], ids: Sequence[str] = (), accounts: Sequence[str | None] = ()
    ) -> None:
        """Count the unknown words of `results`. A post counts once, so a retry is harmless.

        `ids` and `accounts` name their posts and authors, as `forget` will be given them.
        """
        arguments = {
            "posts": [sighting(result) for result in results],
            "sources": [digest(id) for id in ids],
            "accounts": [digest(account) if account else False for account in accounts],
            "languages": {result.lang for result in results},
            "example_seconds": self._example_seconds,
        }
        self.making_room(lambda: self._call("add", **arguments))
        self._shrink(self._capacity)

    def forget(self, ids: Sequence[str]) -> None:
        """Remove the examples of these posts and accounts, and the words that only they had."""
        done = 0
        while done < len(ids):
            sources = [digest(id) for id in ids[done : done + _WORDS_A_CALL]]
            done += self._call("forget", sources=sources)

    def making_room(self, write: Callable[[], _T]) -> _T:
        """Call `write`. While Redis is too full for it, give up a tenth of the words, those worth least."""
        while True:
            try:
                return write()
            except RedisFullError:
                with self.connection.guarded() as client:
                    words = client.zcard(self.connection.key("queue", "by-worth"))
                keep = max(words * 9 // 10, min(self._capacity, _WORDS_KEPT_WHEN_FULL))
                if keep >= words:
                    raise
                log.warning("Redis is at its maxmemory, so the review queue shrinks to %d words", keep)
                self._shrink(keep)

    def size(self) -> tuple[int, int]:
        """How many words wait, and for how many seconds the oldest of the 20 most frequent has."""
        words, age = self._call("size")
        return words, age

    def repeated(self) -> int:
        """How many of the words that wait are in more than one post."""
        with self.connection.guarded() as client:
            return int(client.zcount(self.connection.key("queue", "by-posts"), 2, "+inf"))

    def page(
        self, where: QueueFilter, start: int = 0, limit: int = 50, without: Iterable[tuple[str, str]] = ()
    ) -> QueuePage:
        """`without` has the (language, word) pairs to pass over."""
        rows: list[QueueRow] = []
        passed_over = {f"{lang}\t{word}": True for lang, word in without}
        for _ in range(_CALLS_A_PAGE):
            start, found = self._call(
                "page",
                sort=where.sort,
                prefix=f"{where.lang}\t" if where.lang else "",
                search=fold(where.search),
                min_posts=where.min_posts,
                case=where.case,
                since=self._clock() - _DAY if where.new else 0,
                without=passed_over,
                start=start,
                limit=limit - len(rows),
            )
            rows += [_row(*row) for row in found]
            if start is None or len(rows) == limit:
                break
        return QueuePage(rows, start)

    def row(self, lang: str, word: str) -> QueueRow | None:
        """A word's row, even if the word has been decided."""
        found = self._call("row", key=f"{lang}\t{word}")
        return _row(*found) if found else None

    def mark(self, words: Sequence[tuple[str, str]], *, decided: bool) -> None:
        """Take (language, word) pairs out of the queue, or put them back with the counts that they had."""
        for start in range(0, len(words), _WORDS_A_CALL):
            keys = [f"{lang}\t{word}" for lang, word in words[start : start + _WORDS_A_CALL]]
            self._call("mark", keys=keys, decided=decided)

    def languages(self) -> list[str]:
        """Every language that has had a word in the queue."""
        with self.connection.guarded() as client:
            fields = client.hkeys(self.connection.key("queue", "meta"))
        return sorted(field[5:].decode(errors="replace") for field in fields if field.startswith(b"lang:"))

    def clear(self) -> None:
        with self.connection.guarded() as client:
            client.unlink(*self._keys)

    def _shrink(self, keep: int) -> None:
        while self._call("shrink", keep=keep):
            pass

    def _call(self, operation: str, **arguments: object) -> Any:
        arguments["effort"] = _WORDS_A_CALL
        with self.connection.guarded():
            reply = self._script(self._keys, [operation, int(self._clock()), msgspec.json.encode(arguments)])
        try:
            return msgspec.json.decode(reply)
        except ValueError:
            raise RedisUnavailableError("the queue is damaged; `unslang review clear` empties it") from None


def _row(
    key: str, posts: int, capitalized: int, last_day: int, day_before: int, first: int, last: int, *texts: str
) -> QueueRow:
    lang, _, word = key.partition("\t")
    # HTML escapes are undone on reading, to spare the stream.
    examples = list(dict.fromkeys(map(unescape, texts)))[:5]
    return QueueRow(lang, word, posts, capitalized / posts, last_day, day_before, first, last, examples)
