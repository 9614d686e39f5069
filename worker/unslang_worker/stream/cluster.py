"""Describes the topics, on a connection of its own whichever adapter carries the posts."""

from collections.abc import Sequence

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource

from unslang_worker.stream.client import Interrupted, Topic
from unslang_worker.stream.connection import connect, translated
from unslang_worker.stream.settings import StreamSettings

_KAFKA_DEFAULT_MAX_BYTES = 1_048_588


class MissingTopics(Interrupted):
    def __init__(self, settings: StreamSettings, names: Sequence[str]) -> None:
        super().__init__(
            f"Kafka has no topic {' or '.join(names)}; create it with `kafka-topics.sh --bootstrap-server "
            f"{settings.brokers} --create --topic {names[0]} --partitions N`, or name another in the settings"
        )


def describe_topics(settings: StreamSettings) -> dict[str, Topic]:
    """The input, output and dead-letter topics. Creates none of them."""
    with translated(settings, "describe the topics"), connect(KafkaAdminClient, settings) as admin:
        found = {topic["name"]: topic for topic in admin.describe_topics(list(settings.topics))}
        unknown = errors.UnknownTopicOrPartitionError.errno
        if missing := [name for name in settings.topics if found[name]["error_code"] == unknown]:
            raise MissingTopics(settings, missing)
        for name, topic in found.items():
            if topic["error_code"]:
                raise errors.for_code(topic["error_code"])(name)
        wanted = [ConfigResource("TOPIC", name, ["max.message.bytes", "cleanup.policy"]) for name in found]
        configs = admin.describe_configs(wanted, config_filter="all")["topic"]
    topics = {}
    for name, topic in found.items():
        config = {key: entry["value"] for key, entry in configs[name].items()}  # Empty without the ACL.
        limits = [int(size) for size in (config.get("max.message.bytes"), settings.max_message_bytes) if size]
        max_bytes = min(limits, default=_KAFKA_DEFAULT_MAX_BYTES)
        compacted = "compact" in config.get("cleanup.policy", "")
        topics[name] = Topic(
            len(topic["partitions"]), max_bytes, compacted, topic.get("authorized_operations")
        )
    return topics
