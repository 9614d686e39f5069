"""Asks where the input ends, on a thread of its own, so that lag stays true while the loop is held up."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing

from unslang.errors import UnslangError
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Place
from unslang_worker.stream.cluster import LATEST, SILENCE_SECONDS, Cluster, Metadata, patiently
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.health import Health
from unslang_worker.stream.metrics import Metrics
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.topics import find_topics

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 1.0


def watch_lag(settings: StreamSettings, metrics: Metrics, health: Health, stopping: threading.Event) -> None:
    """Kafka is up while any broker answers. A partition whose leader is silent keeps its last known end."""
    connect = choose_backend(settings).cluster
    failures = 0
    ends: dict[Place, int] = {}
    while not stopping.is_set():
        try:
            with closing(connect(settings)) as cluster:
                while not stopping.is_set():
                    found = _find_inputs(cluster, settings, health.positions or ())
                    health.kafka_up, failures = True, 0
                    ends |= _ends(cluster, found, health.positions or ())
                    held = (health.positions or {}).items()
                    metrics.show_lag({p: max(ends[p] - at.offset, 0) for p, at in held if at and p in ends})
                    stopping.wait(INTERVAL_SECONDS)
        except UnslangError as error:
            failures += 1
            # After one, it may only be that the connection keeps turning to a frozen broker.
            if failures > 1 and health.kafka_up:
                log.warning("%s", error)
                health.kafka_up = False
                metrics.show_lag({})
            stopping.wait(INTERVAL_SECONDS)


def _find_inputs(cluster: Cluster, settings: StreamSettings, held: Iterable[Place]) -> dict[str, Metadata]:
    """A topic that the pattern matched may be gone, and the others are then read on."""
    found = find_topics(cluster, settings, settings.named_inputs or [settings.output_topic])
    if matched := sorted({topic for topic, _ in held} - found.keys()):
        found |= patiently(lambda: cluster.metadata(matched), SILENCE_SECONDS)
    return found


def _ends(cluster: Cluster, found: Mapping[str, Metadata], places: Iterable[Place]) -> dict[Place, int]:
    """Each leader is asked apart, so that one that is frozen costs only its own partitions."""
    by_leader = defaultdict(list)
    for topic, partition in places:
        if topic in found and (leader := found[topic].leaders.get(partition, -1)) >= 0:
            by_leader[leader, topic].append(partition)
    ends: dict[Place, int] = {}
    silent = set()
    for (leader, topic), led in by_leader.items():
        if leader not in silent:
            try:
                ends |= {(topic, p): end for p, end in cluster.offsets(topic, led, LATEST).items()}
            except Interrupted:
                silent.add(leader)
    return ends
