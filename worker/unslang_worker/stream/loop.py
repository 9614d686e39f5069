"""The loop: poll, normalize, deliver, commit. It is the same for both delivery modes and both backends.

Nothing is pending between batches, so there is one answer to every failure: drop the client, and go on
from the committed offsets with a new one.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING

from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.posts import Post
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.breaker import Breaker
from unslang_worker.stream.client import Client, Message, Place, Position, Topics, positions_after
from unslang_worker.stream.cluster import SILENCE_SECONDS, Cluster, patiently
from unslang_worker.stream.continuity import Continuity
from unslang_worker.stream.errors import Interrupted, MissingTopics, Refused, RegistryUnavailable
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.garbage import GarbageCollector
from unslang_worker.stream.group import begin_at_the_end, drop_stale_membership
from unslang_worker.stream.health import Health
from unslang_worker.stream.metrics import Metrics
from unslang_worker.stream.pace import Pace
from unslang_worker.stream.reader import newest_messages
from unslang_worker.stream.routing import Routed, Router
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.threads import in_background
from unslang_worker.stream.topics import describe_topics, input_names, why_unfit_for_letters

if TYPE_CHECKING:
    from unslang_worker.dictionary.live import LiveDictionary
    from unslang_worker.review.feeder import QueueFeeder

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
MAX_FAILURES = 5
"""Clients in a row that reach a healthy broker and yet deliver nothing."""
_FORGET_SECONDS = 600
"""Failures further apart than this are not in a row, even if no post came between them."""
_CLOSE_SECONDS = 3
_PATTERN_SECONDS = 5
"""How often the pattern is matched against the cluster's topics."""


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
        self._backend = choose_backend(settings)
        self._formats = Formats(settings, pipeline.settings)
        self._breakers: dict[str, Breaker] = {}
        self._inputs: list[str] = []
        """The topics of the last client."""
        self._matched_at = 0.0
        self._pace = Pace(settings)
        self._continuity = Continuity(settings, metrics)
        self._garbage = GarbageCollector()
        self._failures = 0
        self._last_failure = time.monotonic()
        self._committed: dict[Place, int] = {}
        self._member_ids: set[str] = set()
        """Those of the last client."""

    def run(self) -> None:
        """Returns once `stopping` is set and the batch in hand is committed. Raises `Refused`."""
        while self._live and not self._live.wait_ready(POLL_SECONDS):
            if not self._goes_on():
                return
        self._health.has_dictionary = True
        self._wait_for_registry()
        while connected := self._wait_for_kafka():
            cluster, topics = connected
            try:
                with closing(cluster):
                    self._run_client(cluster, topics)
            except RegistryUnavailable as error:
                # Outside the group, where it holds up no rebalance, nor a worker that has the schema.
                self._note_registry_failure(error)
                self._wait_for_registry()
            except Interrupted as error:
                self._count_failure(error)
                log.warning("%s; reconnecting", error)
                self._metrics.reconnects.inc()
                self.stopping.wait(0.1 * 2**self._failures)

    def _goes_on(self) -> bool:
        self._health.beat()
        return not self.stopping.is_set()

    def _count_failure(self, error: Interrupted) -> None:
        if self._pace.was_throttled:
            return  # A smaller batch will get through, or this one once the quota has room.
        is_repeat = time.monotonic() - self._last_failure < _FORGET_SECONDS
        self._failures = self._failures + 1 if is_repeat else 1
        self._last_failure = time.monotonic()
        if self._failures >= MAX_FAILURES:
            raise Refused(f"{error} (it failed {MAX_FAILURES} times; nothing was lost)") from None

    def _wait_for_registry(self) -> None:
        while self._goes_on():
            try:
                self._formats.start()
                self._health.waits_for_registry = False
                return
            except RegistryUnavailable as error:
                self._note_registry_failure(error)

    def _note_registry_failure(self, error: RegistryUnavailable) -> None:
        self._health.waits_for_registry = True
        self._metrics.registry_failures.inc()
        log.warning("%s; waiting", error)
        self.stopping.wait(1)

    def _wait_for_kafka(self) -> tuple[Cluster, Topics] | None:
        """Waits for a broker without end, but for a topic only as long as it may be being created."""
        deadline = time.monotonic() + self._settings.kafka_timeout
        while self._goes_on():
            try:
                with ExitStack() as undo:
                    cluster = undo.enter_context(closing(self._backend.cluster(self._settings)))
                    topics = describe_topics(cluster, self._settings)
                    self._make_sure_not_replaced(cluster)
                    self._prepare_group(cluster, topics)
                    undo.pop_all()
                return cluster, topics
            except Interrupted as error:
                if not isinstance(error, MissingTopics):
                    self._failures, deadline = 0, time.monotonic() + self._settings.kafka_timeout
                elif time.monotonic() > deadline:
                    raise Refused(str(error)) from None
                log.warning("%s; waiting", error)
                self.stopping.wait(1)
        return None

    def _make_sure_not_replaced(self, cluster: Cluster) -> None:
        """Joining again under a lost instance id would fence the rightful worker.

        Being told "fenced" proves nothing: a client that has lost its session hears that with no rival.
        """
        if (name := self._settings.instance_id) and self._member_ids:
            # A successor fences our producer a moment before it joins the group.
            self.stopping.wait(2 * self._settings.heartbeat_interval)
            member = patiently(cluster.group, SILENCE_SECONDS).members.get(name)
            if member and member not in self._member_ids:
                raise Refused(f"another worker has taken the instance id {name!r}; each needs one of its own")
        self._member_ids = set()

    def _prepare_group(self, cluster: Cluster, topics: Topics) -> None:
        settings, names = self._settings, list(topics.inputs)
        if settings.start_at == "latest" and not self._inputs:
            begin_at_the_end(cluster, settings, topics)
        if settings.instance_id:
            drop_stale_membership(cluster, settings, topics, changed=self._inputs not in ([], names))
        self._inputs, self._matched_at = names, time.monotonic()
        limit = settings.dead_letter_limit
        self._breakers = {name: self._breakers.get(name) or Breaker(name, limit) for name in names}

    def _inputs_have_changed(self, cluster: Cluster) -> bool:
        if not self._settings.input_pattern or time.monotonic() - self._matched_at < _PATTERN_SECONDS:
            return False
        names = input_names(cluster, self._settings)
        self._matched_at = time.monotonic()
        return names != self._inputs

    def _run_client(self, cluster: Cluster, topics: Topics) -> None:
        """Returns when told to stop, or when the pattern matches other topics."""
        settings = self._settings
        if problem := why_unfit_for_letters(
            settings.dead_letter_topic, topics.outputs[settings.dead_letter_topic]
        ):
            raise Refused(problem)
        router = Router(settings, topics, self._pipeline, self._formats)
        self._continuity.begin(topics.inputs)
        self._pace.was_throttled = False
        client = self._backend.client(settings, topics, self._continuity.on_jump, self._on_throttle)
        self._committed = {}
        try:
            while self._goes_on() and not self._inputs_have_changed(cluster):
                self._step(cluster, client, router)
            self._member_ids = client.member_ids()
        except Interrupted:
            self._member_ids = client.member_ids()
            raise
        finally:
            self._health.set_positions(None)
            wait([in_background("closer", client.close)], _CLOSE_SECONDS)

    def _step(self, cluster: Cluster, client: Client, router: Router) -> None:
        messages = client.poll(POLL_SECONDS, self._pace.poll_size)
        started = time.monotonic()
        self._continuity.check(cluster, bool(messages))
        self._metrics.consumed.inc(len(messages))
        if messages and not self._committed:
            # A new client is back in the group, however long its first delivery takes.
            self._report_partitions(client.positions())
        waiting = messages
        while waiting:
            if not self._wait_out_quota():
                return
            batch = self._pace.first_batch(waiting)
            waiting = waiting[len(batch) :]
            self._handle(cluster, client, router, batch, waiting)
        self._garbage.collect()
        positions = client.positions()
        self._report_partitions(positions)
        if not messages and positions:
            # Transaction markers, aborted messages and expired offsets move a position without a message.
            moved = {p: at for p, at in positions.items() if at and at.offset != self._committed.get(p, 0)}
            if moved:
                client.deliver({}, moved)
                self._note_commit(moved)
        elif 0 < len(messages) < self._pace.poll_size // 2:
            # A small batch costs nearly as much to deliver as a large one, so let the next one grow.
            self.stopping.wait(started + self._settings.linger - time.monotonic())

    def _on_throttle(self, seconds: float) -> None:
        self._metrics.throttled.inc(seconds)
        self._pace.on_throttle(seconds)

    def _wait_out_quota(self) -> bool:
        """False if told to stop."""
        while self._goes_on():
            if not (left := self._pace.pause_left()):
                return True
            self.stopping.wait(min(left, POLL_SECONDS))
        return False

    def _handle(
        self,
        cluster: Cluster,
        client: Client,
        router: Router,
        messages: Sequence[Message],
        waiting: Sequence[Message],
    ) -> None:
        def posts_are_arriving(topic: str) -> bool:
            return bool(router.route(newest_messages(cluster, self._settings, topic)).batch.posts)

        started = time.monotonic()
        if self._live:
            self._pipeline.use(self._live.dictionary)
        routed = router.route(messages)
        troubled = self._tell_breakers(routed)
        for topic in troubled:
            behind = sum(message.topic == topic for message in waiting)
            self._breakers[topic].before_delivery(partial(posts_are_arriving, topic), behind)
        positions = positions_after(messages)
        try:
            client.deliver(routed.outgoing, positions)
        finally:
            self._pace.adjust(messages)
        self._note_commit(positions)
        self._failures = 0
        # Only now, so that a batch that is tried again is counted once.
        if self._feeder:
            self._feeder.feed(routed.batch.results, routed.batch.posts, routed.batch.deleted)
        self._metrics.count(routed.batch, [letter.reason for letter in routed.letters])
        self._metrics.latency.observe_since([message.timestamp for message in messages])
        self._metrics.batch_seconds.observe(time.monotonic() - started)
        if routed.letters:
            first = routed.letters[0]
            place = {name: getattr(first.message, name) for name in ("topic", "partition", "offset")}
            # The detail stays in the letter's header: it may name the message's fields.
            log.warning("dead letter: %s", first.reason, extra={**place, "count": len(routed.letters)})
        for topic in troubled:
            self._breakers[topic].after_delivery(partial(posts_are_arriving, topic))

    def _tell_breakers(self, routed: Routed) -> set[str]:
        """Each topic has its own, lest a sound one hide one that is drained. Returns those with letters."""
        batch, messages = routed.batch, routed.messages
        origins = zip(batch.origins, batch.items, strict=True)
        posts = Counter([messages[index].topic for index, item in origins if type(item) is Post])
        troubled = {letter.message.topic for letter in routed.letters}
        for topic in troubled | posts.keys():
            letters = [letter for letter in routed.letters if letter.message.topic == topic]
            self._breakers[topic].record(posts[topic], letters)
        return troubled

    def _note_commit(self, positions: dict[Place, Position]) -> None:
        self._committed |= {place: position.offset for place, position in positions.items()}

    def _report_partitions(self, positions: dict[Place, Position | None] | None) -> None:
        before = self._health.positions
        self._health.set_positions(positions)
        if positions is not None and (before is None or before.keys() != positions.keys()):
            for name in self._inputs:
                held = sorted(partition for topic, partition in positions if topic == name)
                log.info("reading %s", name, extra={"partitions": held})
