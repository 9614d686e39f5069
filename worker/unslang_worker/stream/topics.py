"""Describes the input, output and dead-letter topics."""

import logging
import re
from collections.abc import Mapping, Sequence

from unslang_worker.stream.client import Topic, Topics
from unslang_worker.stream.cluster import ANSWER_SECONDS, SILENCE_SECONDS, Cluster, Metadata, patiently
from unslang_worker.stream.errors import Interrupted, MissingTopics
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

_KAFKA_DEFAULT_MAX_BYTES = 1_048_588


def describe_topics(cluster: Cluster, settings: StreamSettings) -> Topics:
    topics = {}
    names = [*input_names(cluster, settings), *settings.outputs]
    for name, found in find_topics(cluster, settings, names).items():
        config = _config(cluster, name)
        compacted = "compact" in config.get("cleanup.policy", "")
        topics[name] = Topic(len(found.leaders), _room(config, settings), compacted, found.allowed, found.id)
    outputs = {name: topics.pop(name) for name in settings.outputs}
    return Topics(dict(sorted(topics.items())), outputs)


def input_names(cluster: Cluster, settings: StreamSettings) -> list[str]:
    """The topics to read now, in order. Raises `MissingTopics` if there is none.

    The pattern is matched here, since each library has a dialect of its own and can leave no topic out.
    """
    names = set(settings.named_inputs)
    if pattern := settings.input_pattern:
        names |= {
            name
            for name in patiently(cluster.topic_names, SILENCE_SECONDS)
            if re.fullmatch(pattern, name) and name not in settings.outputs and not name.startswith("_")
        }
    if not names:
        raise MissingTopics(
            f"Kafka has no topic that input_pattern {pattern!r} matches; it must match a whole name, as "
            "posts[.].* does, and the user needs an ACL for the topic"
        )
    return sorted(names)


def find_topics(cluster: Cluster, settings: StreamSettings, names: Sequence[str]) -> dict[str, Metadata]:
    """Raises `MissingTopics`."""
    found = patiently(lambda: cluster.metadata(names), SILENCE_SECONDS)
    if missing := [name for name in names if name not in found]:
        raise MissingTopics(
            f"Kafka has no topic {' or '.join(missing)}; create it with `kafka-topics.sh --bootstrap-server "
            f"{settings.brokers} --create --topic {missing[0]} --partitions N`, "
            "or name another in the settings"
        )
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
