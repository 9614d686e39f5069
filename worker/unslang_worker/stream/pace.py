"""Decides how large a batch may be."""

import logging
import time
from collections import deque
from collections.abc import Sequence

from unslang_worker.stream.client import Message
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

FIRST_BATCH_BYTES = 32 << 10
MAX_BATCH_BYTES = 2 << 20
"""Bounds a batch's time and memory when posts are long."""
WINDOW_SECONDS = 10
"""Brokers measure a quota over about this long, by default."""
SHARE = 8
"""A batch may be one part in this many of what was delivered within the window."""
_RECORD_BYTES = 200
"""About what a record's headers and fields add to the shortest post."""
_SMALL_POLL = 250


class Pace:
    """Keeps batches small enough for a producer quota, without knowing whether there is one.

    A broker lets a window's worth through at once, and then pauses the connection for as long as the
    excess would have taken. A transaction must end within `session_timeout`, so the batch that crosses
    the line must not cross it by far. Hence batches grow with the recent flow: to their full size if
    nothing holds them back, and to about a second's worth under a quota.
    """

    def __init__(self, settings: StreamSettings) -> None:
        self._most = settings.batch_size
        self._small_poll = max(_SMALL_POLL, settings.dead_letter_limit)  # What the breaker needs to see.
        self.poll_size = min(self._small_poll, self._most)
        """A few batches' worth, so that a slow worker is soon back for the group's next rebalance."""
        self.was_throttled = False
        """Whether the last batch met a quota."""
        self._bearable = min(settings.session_timeout, settings.kafka_timeout) / 5
        self._least = FIRST_BATCH_BYTES
        self._recent: deque[tuple[float, int]] = deque()
        self._recent_bytes = 0
        self._pauses: list[float] = []
        self._resume_at = 0.0

    def first_batch(self, messages: Sequence[Message]) -> Sequence[Message]:
        """As many of `messages` as may go now, and at least one."""
        while self._recent and self._recent[0][0] < time.monotonic() - WINDOW_SECONDS:
            self._recent_bytes -= self._recent.popleft()[1]
        room = min(max(self._recent_bytes // SHARE, self._least), MAX_BATCH_BYTES)
        if _bytes_of(messages) > room:
            for count, message in enumerate(messages):
                room -= len(message.value or b"") + _RECORD_BYTES
                if room < 0:
                    return messages[: count or 1]
        return messages

    def on_throttle(self, seconds: float) -> None:
        self._pauses.append(seconds)
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def pause_left(self) -> float:
        """Wait for this long before a transaction begins, or the pause would use up its time."""
        return max(self._resume_at - time.monotonic(), 0)

    def adjust(self, batch: Sequence[Message]) -> None:
        """Call this after each attempt to deliver a batch, whether it worked or not."""
        pauses, self._pauses = self._pauses, []
        size = _bytes_of(batch)
        self.was_throttled = bool(pauses)
        self.poll_size = min(max(4 * len(batch), self._small_poll), self._most)
        if sum(pauses) > self._bearable:  # The quota is low, or others share it.
            self._recent.clear()
            self._recent_bytes, self._least = 0, min(size // 4, self._least)
        else:
            self._recent.append((time.monotonic(), size))
            self._recent_bytes += size
            self._least = min(max(self._recent_bytes // SHARE, self._least), FIRST_BATCH_BYTES)
        if pauses:
            log.warning(
                "Kafka slows the worker to a quota: producer_byte_rate, of its user or the client id unslang",
                extra={"seconds": round(sum(pauses), 1), "batch": len(batch)},
            )


def _bytes_of(messages: Sequence[Message]) -> int:
    return sum([len(message.value or b"") for message in messages]) + _RECORD_BYTES * len(messages)
