"""The loop: poll, normalize, deliver, commit. It is the same for both delivery modes and both adapters.

Nothing is pending between batches, so there is one answer to every failure: drop the client, and go on
from the committed offsets with a new one.
"""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from unslang_worker.health import Health
from unslang_worker.metrics import Metrics
from unslang_worker.pipeline import Pipeline
from unslang_worker.stream.breaker import Breaker
from unslang_worker.stream.client import Client, Interrupted, Message, Refused, Topic, choose_adapter
from unslang_worker.stream.cluster import MissingTopics, describe_topics
from unslang_worker.stream.garbage import GarbageCollector
from unslang_worker.stream.reader import newest_values
from unslang_worker.stream.routing import Router
from unslang_worker.stream.settings import StreamSettings

if TYPE_CHECKING:
    from unslang_worker.dictionary.feeder import QueueFeeder
    from unslang_worker.dictionary.live import LiveDictionary

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
MAX_BATCH_BYTES = 2 << 20
"""Bounds a batch's time and memory when posts are long."""
MAX_FAILURES = 5
"""Clients in a row that reach a healthy broker and yet deliver nothing."""
_FORGET_SECONDS = 600
"""Failures further apart than this are not in a row, even if no post came between them."""
_CLOSE_SECONDS = 3


class Loop:
    def __init__(
        self,
        settings: StreamSettings,
        pipeline: Pipeline,
        metrics: Metrics,
        health: Health,
        live: "LiveDictionary | None" = None,
        feeder: "QueueFeeder | None" = None,
    ) -> None:
        self.stopping = threading.Event()
        self._settings, self._pipeline, self._metrics, self._health = settings, pipeline, metrics, health
        self._live, self._feeder = live, feeder
        self._adapter = choose_adapter(settings)
        self._breaker = Breaker(settings.dead_letter_limit)
        self._garbage = GarbageCollector()
        self._failures = 0
        self._committed: dict[int, int] = {}

    def run(self) -> None:
        """Returns once `stopping` is set and the batch in hand is committed. Raises `Refused`."""
        while self._live and not self._live.wait_ready(POLL_SECONDS):
            if not self._goes_on():
                return
        self._health.has_dictionary = True
        last_failure = time.monotonic()
        while topics := self._wait_for_topics():
            try:
                self._run_client(topics)
            except Interrupted as error:
                is_repeat = time.monotonic() - last_failure < _FORGET_SECONDS
                self._failures = self._failures + 1 if is_repeat else 1
                last_failure = time.monotonic()
                if self._failures >= MAX_FAILURES:
                    raise Refused(f"{error} (it failed {MAX_FAILURES} times; nothing was lost)") from None
                log.warning("%s; reconnecting", error)
                self._metrics.reconnects.inc()
                self.stopping.wait(0.1 * 2**self._failures)

    def _goes_on(self) -> bool:
        self._health.beat()
        return not self.stopping.is_set()

    def _wait_for_topics(self) -> dict[str, Topic] | None:
        """Waits for a broker without end, but for a topic only as long as it may be being created."""
        deadline = time.monotonic() + self._settings.kafka_timeout
        while self._goes_on():
            try:
                return describe_topics(self._settings)
            except Interrupted as error:
                if not isinstance(error, MissingTopics):
                    self._failures, deadline = 0, time.monotonic() + self._settings.kafka_timeout
                elif time.monotonic() > deadline:
                    raise Refused(str(error)) from None
                log.warning("%s; waiting", error)
                self.stopping.wait(1)
        return None

    def _run_client(self, topics: dict[str, Topic]) -> None:
        router = Router(self._settings, topics, self._pipeline)
        client = self._adapter(self._settings, topics, self._report_loss)
        self._committed = {}
        try:
            while self._goes_on():
                self._step(client, router)
        except Interrupted:
            self._health.positions = None
            self._make_sure_not_replaced(client)
            raise
        finally:
            self._health.positions = None
            closer = threading.Thread(target=client.close, name="closer", daemon=True)
            closer.start()
            closer.join(_CLOSE_SECONDS)

    def _step(self, client: Client, router: Router) -> None:
        messages = client.poll(POLL_SECONDS)
        started = time.monotonic()
        self._metrics.consumed.inc(len(messages))
        for batch in _batches(messages):
            if not self._goes_on():
                return
            self._handle(client, router, batch)
        self._garbage.collect()
        positions = client.positions()
        self._report_partitions(positions)
        if not messages and positions:
            # Transaction markers, aborted messages and expired offsets move a position without a message.
            moved = {p: at for p, at in positions.items() if at and at != self._committed.get(p)}
            if moved:
                client.deliver({}, moved)
                self._committed |= moved
        elif 0 < len(messages) < self._settings.batch_size // 2:
            # A small batch costs nearly as much to deliver as a large one, so let the next one grow.
            self.stopping.wait(started + self._settings.linger - time.monotonic())

    def _handle(self, client: Client, router: Router, messages: Sequence[Message]) -> None:
        started = time.monotonic()
        if self._live:
            self._pipeline.use(self._live.dictionary)
        routed = router.route(messages)
        self._breaker.record(len(routed.batch.posts), routed.letters)
        self._breaker.before_delivery(self._posts_are_arriving)
        offsets = {message.partition: message.offset + 1 for message in messages}
        client.deliver(routed.outgoing, offsets)
        self._committed |= offsets
        self._failures = 0
        # Only now, so that a batch that is tried again is counted once.
        if self._feeder:
            self._feeder.feed(routed.batch.results, routed.batch.posts, routed.batch.deleted)
        self._metrics.count(routed.batch, [letter.reason for letter in routed.letters])
        self._metrics.latency.observe_since([message.timestamp for message in messages])
        self._metrics.batch_seconds.observe(time.monotonic() - started)
        if routed.letters:
            first = routed.letters[0]
            place = {"partition": first.message.partition, "offset": first.message.offset}
            # The detail stays in the letter's header: it may name the message's fields.
            log.warning("dead letter: %s", first.reason, extra={**place, "count": len(routed.letters)})
        self._breaker.after_delivery(self._posts_are_arriving)

    def _posts_are_arriving(self) -> bool:
        return bool(self._pipeline.process(newest_values(self._settings), str).posts)

    def _make_sure_not_replaced(self, client: Client) -> None:
        """Give the group time to say so. Joining again under a lost name would fence the rightful worker."""
        if self._settings.instance_id:
            deadline = time.monotonic() + 2 * self._settings.heartbeat_interval
            with suppress(Interrupted):
                while time.monotonic() < deadline and self._goes_on():
                    if client.poll(POLL_SECONDS):
                        self.stopping.wait(0.1)

    def _report_partitions(self, positions: dict[int, int | None] | None) -> None:
        before, self._health.positions = self._health.positions, positions
        if positions is not None and (before is None or before.keys() != positions.keys()):
            log.info("reading %s", self._settings.input_topic, extra={"partitions": sorted(positions)})

    def _report_loss(self, partition: int, wanted: int, resumed: int) -> None:
        lost = max(resumed - wanted, 0)
        self._metrics.offsets_lost.inc(lost)
        cause = f"{lost:,} offsets expired unread" if lost else "the log is shorter than it was"
        place = {"partition": partition, "offset": wanted, "resumed": resumed}
        log.error(
            "%s: %s; resuming from its earliest message", self._settings.input_topic, cause, extra=place
        )


def _batches(messages: Sequence[Message]) -> Iterator[Sequence[Message]]:
    start = size = 0
    if sum([len(message.value or b"") for message in messages]) > MAX_BATCH_BYTES:
        for index, message in enumerate(messages):
            if size > MAX_BATCH_BYTES:
                yield messages[start:index]
                start, size = index, 0
            size += len(message.value or b"")
    if messages:
        yield messages[start:]
