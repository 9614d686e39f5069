"""Notices when the input is no longer the log that was being read: expired, cut short, or recreated."""

import logging
import time
from contextlib import suppress

from unslang_worker.stream.client import Topic
from unslang_worker.stream.cluster import Cluster, patiently
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.metrics import Metrics
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.25
"""How old the last look at the topic's id may be. Asking for every batch would slow small ones."""


class Continuity:
    """Both libraries would read on in a recreated topic from the old one's offset.

    A new client starts it from the beginning, because every commit notes the id of its topic. So a
    check that comes too late repeats posts, and loses none.
    """

    def __init__(self, settings: StreamSettings, metrics: Metrics) -> None:
        self._settings, self._metrics, self._name = settings, metrics, settings.input_topic
        self._id = ""
        self._checked_at = 0.0
        self._jumps: list[tuple[int, int, int]] = []

    def begin(self, topic: Topic) -> None:
        """Call this for each new client."""
        if self._id and topic.id and topic.id != self._id:
            self._metrics.rewinds.labels("recreated").inc()
            log.error("%s was deleted and created again; reading it from its start", self._name)
        self._id = topic.id
        self._jumps.clear()

    def on_jump(self, partition: int, wanted: int, resumed: int) -> None:
        self._jumps.append((partition, wanted, resumed))

    def check(self, cluster: Cluster, has_messages: bool) -> None:
        """Call this after each poll. Raises `Interrupted` if that may have read another topic."""
        now = time.monotonic()
        if self._id and (self._jumps or now - self._checked_at > CHECK_SECONDS):
            if self._present_id(cluster, has_messages) not in (None, self._id):
                raise Interrupted(f"{self._name} has a new id")
            self._checked_at = now
        while self._jumps:
            self._report(*self._jumps.pop(0))

    def _present_id(self, cluster: Cluster, must_know: bool) -> str | None:
        found = {}
        if must_know:
            found = patiently(lambda: cluster.metadata([self._name]), self._settings.kafka_timeout)
        else:
            with suppress(Interrupted):
                found = cluster.metadata([self._name])
        return found[self._name].id or None if found else None

    def _report(self, partition: int, wanted: int, resumed: int) -> None:
        if resumed > wanted:
            self._metrics.offsets_lost.inc(resumed - wanted)
            event = f"{resumed - wanted:,} offsets expired unread; resuming from its earliest message"
        else:
            self._metrics.rewinds.labels("truncated").inc()
            event = f"the broker's log was truncated; going back {wanted - resumed:,} offsets"
        place = {"partition": partition, "offset": wanted, "resumed": resumed}
        log.error("%s: %s", self._name, event, extra=place)
