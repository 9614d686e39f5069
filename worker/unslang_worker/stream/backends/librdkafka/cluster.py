"""`Cluster` on librdkafka."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from time import monotonic
from typing import Any

from confluent_kafka import (
    Consumer,
    ConsumerGroupState,
    ConsumerGroupTopicPartitions,
    IsolationLevel,
    KafkaError,
    KafkaException,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ConfigResource, OffsetSpec, ResourceType  # type: ignore[attr-defined]

from unslang_worker.stream.backends.librdkafka.connection import (
    common_config,
    member_config,
    reader_config,
    translated,
)
from unslang_worker.stream.backends.librdkafka.messages import to_message
from unslang_worker.stream.client import FETCH_WAIT_MS, Message, Place, Topic
from unslang_worker.stream.cluster import (
    ANSWER_SECONDS,
    CONNECT_SECONDS,
    EARLIEST,
    LATEST,
    Group,
    Metadata,
    Offsets,
    topic_id,
)
from unslang_worker.stream.errors import Interrupted, why_unreachable
from unslang_worker.stream.settings import StreamSettings

_NOT_OFFERED = (
    KafkaError._UNSUPPORTED_FEATURE,
    KafkaError.UNSUPPORTED_VERSION,
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
)


class LibrdkafkaCluster:
    def __init__(self, settings: StreamSettings) -> None:
        self._settings = settings
        self._failures: list[KafkaError] = []
        config: dict[str, Any] = {**common_config(settings), "error_cb": self._failures.append}
        with translated("connect"), ExitStack() as undo:
            self._admin: Any = AdminClient(config)
            undo.enter_context(self._admin)
            try:
                self._id = self._admin.cluster_id(timeout=CONNECT_SECONDS)
            except KafkaException:
                self._admin.poll(0)
                causes = [error.str() for error in self._failures]
                logins = [error.str() for error in self._failures if error.code() == error._AUTHENTICATION]
                raise why_unreachable(settings, causes, logins) from None
            self._open = undo.pop_all()

    def topic_names(self) -> list[str]:
        with self._asking("list the topics"):
            return list(self._admin.list_topics(timeout=ANSWER_SECONDS).topics)

    def metadata(self, topics: Sequence[str]) -> dict[str, Metadata]:
        found = {}
        with self._asking("describe the topics"):
            answers = self._admin.describe_topics(
                TopicCollection(list(topics)),
                include_authorized_operations=True,
                request_timeout=ANSWER_SECONDS,
            )
            for name, answer in answers.items():
                if topic := _result(answer, unless=[KafkaError.UNKNOWN_TOPIC_OR_PART]):
                    leaders = {each.id: each.leader.id if each.leader else -1 for each in topic.partitions}
                    operations = topic.authorized_operations
                    allowed = None if operations is None else [operation.name for operation in operations]
                    found[name] = Metadata(topic_id(self._id, _uuid(topic.topic_id)), leaders, allowed)
        return found

    def config(self, topic: str) -> dict[str, str]:
        resource = ConfigResource(ResourceType.TOPIC, topic)
        with self._asking(f"describe {topic}"):
            answer = self._admin.describe_configs([resource], request_timeout=ANSWER_SECONDS)[resource]
            return {name: entry.value for name, entry in (_result(answer, unless=_NOT_OFFERED) or {}).items()}

    def offsets(self, topic: str, partitions: Iterable[int], time: int) -> Offsets:
        ends = {EARLIEST: OffsetSpec.earliest(), LATEST: OffsetSpec.latest()}  # type: ignore[no-untyped-call]
        spec = ends[time] if time in ends else OffsetSpec.for_timestamp(time)
        with self._asking(f"find the offsets of {topic}"):
            answers = self._admin.list_offsets(
                {TopicPartition(topic, partition): spec for partition in partitions},
                isolation_level=IsolationLevel.READ_COMMITTED,
                request_timeout=ANSWER_SECONDS,
            )
            return {place.partition: answer.result().offset for place, answer in answers.items()}

    def group(self) -> Group:
        name = self._settings.group_id
        with self._asking(f"describe the group {name}"):
            answer = self._admin.describe_consumer_groups([name], request_timeout=ANSWER_SECONDS)[name]
            group = _result(answer, unless=[KafkaError.GROUP_ID_NOT_FOUND])
        members = {member.group_instance_id: member.member_id for member in group.members} if group else {}
        if not group or group.state != ConsumerGroupState.STABLE:
            return Group(members, None)
        held = [place for member in group.members for place in member.assignment.topic_partitions]
        return Group(members, {(place.topic, place.partition) for place in held})

    def has_commits(self) -> bool:
        name = self._settings.group_id
        with self._asking(f"find the offsets of the group {name}"):
            question = [ConsumerGroupTopicPartitions(name)]
            answer = self._admin.list_consumer_group_offsets(question, request_timeout=ANSWER_SECONDS)[name]
            return bool(answer.result().topic_partitions)

    def commit(self, offsets: Mapping[Place, int], topics: Mapping[str, Topic]) -> None:
        name = self._settings.group_id
        commits = [TopicPartition(*place, offset, topics[place[0]].id) for place, offset in offsets.items()]
        with self._asking("set the group's offsets"):
            change = [ConsumerGroupTopicPartitions(name, commits)]
            answer = self._admin.alter_consumer_group_offsets(change, request_timeout=ANSWER_SECONDS)[name]
            for place in answer.result().topic_partitions:
                if place.error:
                    raise KafkaException(place.error)

    def give_up_membership(self, topic: str) -> None:
        """The library can't remove a member. But it can take a member's place, and leave by unsubscribing."""
        settings = self._settings
        with translated("leave the group"), closing(Consumer(member_config(settings, 1))) as consumer:
            deadline = monotonic() + settings.kafka_timeout

            def poll_until(condition: Callable[[], object]) -> None:
                while not condition():
                    if monotonic() > deadline:
                        raise Interrupted("can't leave the group: its coordinator did not answer in time")
                    consumer.poll(0.1)

            joins: list[object] = []
            consumer.subscribe([topic], on_assign=lambda _, places: joins.append(places))
            poll_until(lambda: joins)
            member = consumer.memberid()
            consumer.unsubscribe()
            poll_until(lambda: member not in self.group().members.values())

    def read(self, topic: str, starts: Offsets, ends: Offsets) -> Iterator[Message]:
        settings = self._settings
        unread = {partition for partition, start in starts.items() if start < ends[partition]}
        with translated(f"read {topic}"), closing(Consumer(reader_config(settings))) as consumer:
            consumer.assign([TopicPartition(topic, partition, starts[partition]) for partition in unread])
            deadline = monotonic() + settings.kafka_timeout
            while unread:
                if monotonic() > deadline:
                    raise Interrupted(f"can't read {topic}: its leaders did not answer in time")
                items: list[Any] = consumer.consume(settings.batch_size, FETCH_WAIT_MS / 1000)
                for item in items:
                    error, partition = item.error(), item.partition()
                    if error and error.code() == KafkaError.GROUP_AUTHORIZATION_FAILED:
                        continue  # The group is only named.
                    if error and error.code() != KafkaError._PARTITION_EOF:
                        raise KafkaException(error)
                    if item.offset() >= ends[partition] and partition in unread:
                        unread.remove(partition)
                        consumer.pause([TopicPartition(topic, partition)])
                    elif not error and partition in unread:
                        yield to_message(item)
                    deadline = monotonic() + settings.kafka_timeout

    def close(self) -> None:
        self._open.close()

    @contextmanager
    def _asking(self, task: str) -> Iterator[None]:
        try:
            with translated(task):
                yield
        except Interrupted:
            # The library would go on asking the same broker until its metadata named another.
            with suppress(KafkaException):
                self._admin.list_topics(self._settings.output_topic, timeout=0.5)
            raise
        finally:
            self._admin.poll(0)  # Its log and its errors pile up unless they are taken.
            self._failures.clear()


def _result(answer: Any, unless: Sequence[int]) -> Any:
    """None for the error codes in `unless`."""
    error = answer.exception()
    return None if isinstance(error, KafkaException) and error.args[0].code() in unless else answer.result()


def _uuid(given: Any) -> uuid.UUID:
    halves = given.get_most_significant_bits(), given.get_least_significant_bits()
    return uuid.UUID(bytes=b"".join(half.to_bytes(8, signed=True) for half in halves))
