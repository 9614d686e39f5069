"""Tells a wrong setting, which must stop the worker, from a burst of junk, which must not."""

from collections import Counter
from collections.abc import Callable, Sequence

from unslang_worker.stream.dead_letters import NO_KEY, OF_SCHEMAS, Letter
from unslang_worker.stream.errors import Refused

NEARLY_ALL = 0.95
PATIENCE = 50
"""How many times the limit it takes when the settings are not the likely cause."""
_OF_SETTINGS = ("no-text", NO_KEY, *OF_SCHEMAS)


class Breaker:
    """Follows the present run of batches in which nearly every message of one topic was dead-lettered."""

    def __init__(self, topic: str, limit: int) -> None:
        self._topic, self._limit = topic, limit
        self._reasons: Counter[str] = Counter()
        self._details: dict[str, str] = {}
        self._posts = 0
        self._has_worked = False

    def record(self, posts: int, letters: Sequence[Letter]) -> None:
        self._posts += posts
        self._reasons.update(letter.reason for letter in letters)
        self._details.update((letter.reason, letter.detail) for letter in letters)
        dead = self._reasons.total()
        # A stray good post early in a run doesn't end it: half of the limit is forgiven.
        if self._posts > (1 - NEARLY_ALL) * max(dead + self._posts, self._limit / 2):
            self._start_again()

    def before_delivery(self, posts_are_arriving: Callable[[], bool], waiting: int = 0) -> None:
        """Stop if the text, a key or a schema was never found. With no commit, restarts drain nothing.

        A worker's first batches are small, so the messages `waiting` behind one are taken to be like it.
        """
        never_found = 0 if self._has_worked else sum(self._reasons[reason] for reason in _OF_SETTINGS)
        expected = never_found + (0 if self._posts else waiting)
        if self._limit and never_found and expected >= self._limit:
            self._stop_unless(posts_are_arriving)

    def after_delivery(self, posts_are_arriving: Callable[[], bool]) -> None:
        """Stop for any long run. It is committed first, so a restart never meets the same junk."""
        if self._limit and self._reasons.total() >= PATIENCE * self._limit:
            self._stop_unless(posts_are_arriving)

    def _stop_unless(self, posts_are_arriving: Callable[[], bool]) -> None:
        if posts_are_arriving():
            self._start_again()
            return
        dead = self._reasons.total()
        reason = self._reasons.most_common(1)[0][0]
        raise Refused(
            f"stopping, since {dead:,} of the last {dead + self._posts:,} messages can't be used, nor can "
            f"the newest of {self._topic}: {self._details[reason]} (--dead-letter-limit 0 goes on regardless)"
        )

    def _start_again(self) -> None:
        self._has_worked = True
        self._reasons.clear()
        self._posts = 0
