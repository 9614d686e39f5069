"""Reads a time window of the output topic."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime

from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Message
from unslang_worker.stream.cluster import LATEST, Offsets
from unslang_worker.stream.reader import offsets_at
from unslang_worker.stream.settings import StreamSettings


def read_window(settings: StreamSettings, since: datetime, until: datetime | None) -> Iterator[Message]:
    """The committed messages published from `since` to just before `until`, or to the present end."""
    topic = settings.output_topic
    with closing(choose_backend(settings).cluster(settings)) as cluster:
        ends = offsets_at(cluster, settings, topic, LATEST)

        def first_from(time: datetime) -> Offsets:
            firsts = offsets_at(cluster, settings, topic, max(int(time.timestamp() * 1000), 0))
            return {p: firsts[p] if 0 <= firsts[p] < end else end for p, end in ends.items()}

        yield from cluster.read(topic, first_from(since), first_from(until) if until else ends)
