"""Describes the input, output and dead-letter topics."""

import logging
from collections.abc import Mapping, Sequence

from unslang_worker.stream.client import Topic
from unslang_worker.stream.cluster import ANSWER_SECONDS, SILENCE_SECONDS, Cluster, Metadata, patiently
from unslang_worker.stream.errors import Interrupted, MissingTopics
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

_KAFKA_DEFAULT_MAX_BYTES = 1_048_588


def describe_topics(cluster: Cluster, settings: StreamSettings) -> dict[str, Topic]:
    topics = {}
    for name, found in find_topics(cluster, settings, settings.topics).items():
        config = _config(cluster, name)
        compacted = "compact" in config.get("cleanup.policy", "")
        topics[name] = Topic(len(found.leaders), _room(config, settings), compacted, found.allowed, found.id)
    return topics


def find_topics(cluster: Cluster, settings: StreamSettings, names: Sequence[str]) -> dict[str, Metadata]:
    """Raises `MissingTopics`."""
    found = patiently(lambda: cluster.metadata(names), SILENCE_SECONDS)
    if missing := [name for name in names if name not in found]:
        raise MissingTopics(settings, missing)
    return found


def why_unfit_for_letters(name: str, topic: Topic) -> str | None:
    if topic.compacted:
        return f"{name} is compacted, which loses dead letters; set its cleanup.policy to delete"
    return None


def _config(cluster: Cluster, topic: str) -> dict[str, str]:
    try:
        return patiently(lambda: cluster.config(topic), SILENCE_SECONDS)
    except Interrupted as error:
        # Some services hang up on a request that they don't know. This tells that from an outage.
        patiently(lambda: cluster.metadata([topic]), ANSWER_SECONDS)
        log.warning("%s; taking it to have Kafka's defaults", error)
        return {}


def _room(config: Mapping[str, str], settings: StreamSettings) -> int:
    limits = [int(size) for size in (config.get("max.message.bytes"), settings.max_message_bytes) if size]
    limit = min(limits, default=_KAFKA_DEFAULT_MAX_BYTES)
    if settings.compression == "none" and config.get("compression.type") in ("producer", "uncompressed"):
        return limit
    # The limit holds after compression, ours or the broker's, and that makes random bytes grow:
    # by a codec's own header, and by a sixtieth at worst.
    return limit - limit // 32 - 64
