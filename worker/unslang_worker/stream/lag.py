"""Asks where the input ends, on a thread of its own, so that lag stays true while the loop is held up."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress

from unslang.errors import UnslangError
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.cluster import LATEST, Cluster, Metadata, Offsets
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.health import Health
from unslang_worker.stream.metrics import Metrics
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.topics import find_topics

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 1.0


def watch_lag(settings: StreamSettings, metrics: Metrics, health: Health, stopping: threading.Event) -> None:
    """Kafka is up while any broker answers. A partition whose leader is silent keeps its last known end."""
    topic, connect = settings.input_topic, choose_backend(settings).cluster
    failures = 0
    ends: Offsets = {}
    while not stopping.is_set():
        try:
            with closing(connect(settings)) as cluster:
                while not stopping.is_set():
                    found = find_topics(cluster, settings, [topic])[topic]
                    health.kafka_up, failures = True, 0
                    ends |= _ends(cluster, topic, found, health.positions or ())
                    held = (health.positions or {}).items()
                    lags = {p: max(ends[p] - at.offset, 0) for p, at in held if at and p in ends}
                    metrics.show_lag(topic, lags)
                    stopping.wait(INTERVAL_SECONDS)
        except UnslangError as error:
            failures += 1
            # After one, it may only be that the connection keeps turning to a frozen broker.
            if failures > 1 and health.kafka_up:
                log.warning("%s", error)
                health.kafka_up = False
                metrics.show_lag(topic, {})
            stopping.wait(INTERVAL_SECONDS)


def _ends(cluster: Cluster, topic: str, found: Metadata, partitions: Iterable[int]) -> Offsets:
    """Each leader is asked apart, so that one that is frozen costs only its own partitions."""
    by_leader = defaultdict(list)
    for partition in partitions:
        if (leader := found.leaders.get(partition, -1)) >= 0:
            by_leader[leader].append(partition)
    ends: Offsets = {}
    for led in by_leader.values():
        with suppress(Interrupted):
            ends |= cluster.offsets(topic, led, LATEST)
    return ends
