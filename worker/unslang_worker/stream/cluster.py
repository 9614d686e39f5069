"""Questions about the topics, asked on connections of their own whichever adapter carries the posts."""

import time
from collections.abc import Collection, Sequence
from contextlib import closing
from typing import Any

from kafka import KafkaAdminClient, TopicPartition, errors
from kafka.admin import ConfigResource

from unslang_worker.stream.client import FETCH_WAIT_MS, Interrupted, Message, Topic
from unslang_worker.stream.connection import CONNECT_SECONDS, connect, translated
from unslang_worker.stream.kafka_python_internals import BatchConsumer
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


class TopicReader:
    """Looks at the input topic from outside the consumer group."""

    def __init__(self, settings: StreamSettings) -> None:
        self._settings = settings
        with translated(settings, "connect"):
            self._consumer = connect(
                BatchConsumer, settings, auto_offset_reset="earliest", fetch_max_wait_ms=FETCH_WAIT_MS
            )

    def end_offsets(self, partitions: Collection[int]) -> dict[int, int]:
        """Where each partition's committed messages end."""
        with translated(self._settings, f"find the end of {self._settings.input_topic}"):
            ends = self._consumer.end_offsets(self._places(partitions), timeout_ms=CONNECT_SECONDS * 1000)
        return {place.partition: offset for place, offset in ends.items()}

    def newest(self, partitions: Collection[int], count: int) -> list[Message]:
        """The messages in the last `count` offsets of each partition."""
        ends = self.end_offsets(partitions)
        deadline = time.monotonic() + self._settings.kafka_timeout
        messages: list[Message] = []
        with translated(self._settings, f"read {self._settings.input_topic}"):
            places = self._places(partitions)
            self._consumer.assign(places)
            for place, start in self._consumer.beginning_offsets(places).items():
                self._consumer.seek(place, max(start, ends[place.partition] - count))
            while any((at or 0) < ends[p] for p, at in self._consumer.known_positions().items()):
                if time.monotonic() > deadline:
                    raise errors.KafkaTimeoutError("its leaders did not answer in time")
                for polled in self._consumer.poll(timeout_ms=FETCH_WAIT_MS).values():
                    messages += [message for message in polled if message.offset < ends[message.partition]]
        return messages

    def close(self) -> None:
        self._consumer.close()

    def _places(self, partitions: Collection[int]) -> list[Any]:
        return [TopicPartition(self._settings.input_topic, partition) for partition in partitions]


def newest_values(settings: StreamSettings, topic: Topic) -> list[bytes | None]:
    """A sample of what is arriving on the input topic now."""
    with closing(TopicReader(settings)) as reader:
        return [message.value for message in reader.newest(range(topic.partitions), 10)]
