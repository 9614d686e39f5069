"""Notices when the input is no longer the log that was being read: expired, cut short, or recreated."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress

from unslang_worker.stream.client import Place, Topic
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
        self._settings, self._metrics = settings, metrics
        self._ids: dict[str, str] = {}
        self._checked_at = 0.0
        self._jumps: list[tuple[Place, int, int]] = []

    def begin(self, inputs: Mapping[str, Topic]) -> None:
        """Call this for each new client."""
        ids = {name: topic.id for name, topic in inputs.items() if topic.id}
        for name in self._recreated(ids):
            self._metrics.rewinds.labels("recreated").inc()
            log.error("%s was deleted and created again; reading it from its start", name)
        self._ids = ids
        self._jumps.clear()

    def on_jump(self, place: Place, wanted: int, resumed: int) -> None:
        self._jumps.append((place, wanted, resumed))

    def check(self, cluster: Cluster, has_messages: bool) -> None:
        """Call this after each poll. Raises `Interrupted` if that may have read another topic."""
        now = time.monotonic()
        if self._ids and (self._jumps or now - self._checked_at > CHECK_SECONDS):
            if names := self._recreated(self._present_ids(cluster, has_messages)):
                raise Interrupted(f"{names[0]} has a new id")
            self._checked_at = now
        while self._jumps:
            self._report(*self._jumps.pop(0))

    def _recreated(self, ids: Mapping[str, str]) -> list[str]:
        return [name for name, id in ids.items() if id != self._ids.get(name, id)]

    def _present_ids(self, cluster: Cluster, must_know: bool) -> dict[str, str]:
        found, names = {}, list(self._ids)
        if must_know:
            found = patiently(lambda: cluster.metadata(names), self._settings.kafka_timeout)
        else:
            with suppress(Interrupted):
                found = cluster.metadata(names)
        return {name: topic.id for name, topic in found.items() if topic.id}

    def _report(self, place: Place, wanted: int, resumed: int) -> None:
        if resumed > wanted:
            self._metrics.offsets_lost.inc(resumed - wanted)
            event = f"{resumed - wanted:,} offsets expired unread; resuming from its earliest message"
        else:
            self._metrics.rewinds.labels("truncated").inc()
            event = f"the broker's log was truncated; going back {wanted - resumed:,} offsets"
        topic, partition = place
        facts = {"topic": topic, "partition": partition, "offset": wanted, "resumed": resumed}
        log.error("%s: %s", topic, event, extra=facts)
