"""Reads a stretch of a topic from outside any consumer group."""

from unslang_worker.stream.client import Message
from unslang_worker.stream.cluster import EARLIEST, LATEST, Cluster, Offsets, patiently
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.topics import find_topics

_SAMPLE_A_PARTITION = 10


def offsets_at(cluster: Cluster, settings: StreamSettings, topic: str, time: int) -> Offsets:
    """`Cluster.offsets` for every partition, waiting for their leaders."""
    partitions = find_topics(cluster, settings, [topic])[topic].leaders
    return patiently(lambda: cluster.offsets(topic, partitions, time), settings.kafka_timeout)


def newest_messages(cluster: Cluster, settings: StreamSettings, topic: str) -> list[Message]:
    """A sample of what is arriving on a topic now."""
    ends = offsets_at(cluster, settings, topic, LATEST)
    earliest = offsets_at(cluster, settings, topic, EARLIEST)
    starts = {p: max(earliest[p], end - _SAMPLE_A_PARTITION) for p, end in ends.items()}
    return list(cluster.read(topic, starts, ends))
