"""`Cluster` on kafka-python."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from time import monotonic
from uuid import UUID

from kafka import OffsetAndMetadata, TopicPartition, errors
from kafka.admin import ConfigResource, MemberToRemove

from unslang_worker.stream.backends.kafka_python.connection import connect, translated
from unslang_worker.stream.backends.kafka_python.internals.admin import PromptAdmin
from unslang_worker.stream.backends.kafka_python.internals.consumer import BatchConsumer
from unslang_worker.stream.client import FETCH_WAIT_MS, NO_EPOCH, Message, Place, Topic
from unslang_worker.stream.cluster import Group, Metadata, Offsets, topic_id
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.settings import StreamSettings

_NO_ID = "0" * 32


class KafkaPythonCluster:
    def __init__(self, settings: StreamSettings) -> None:
        self._settings = settings
        with translated("connect"):
            self._admin = connect(PromptAdmin, settings)

    def topic_names(self) -> list[str]:
        with translated("list the topics"):
            return list(self._admin.list_topics())

    def metadata(self, topics: Sequence[str]) -> dict[str, Metadata]:
        found = {}
        with translated("describe the topics"):
            answer = self._admin.metadata(topics)
            for topic in answer["topics"]:
                if topic["error_code"] == errors.UnknownTopicOrPartitionError.errno:
                    continue
                if topic["error_code"]:
                    raise errors.for_code(topic["error_code"])(topic["name"])
                found[topic["name"]] = Metadata(
                    topic_id(answer.get("cluster_id"), UUID(topic.get("topic_id") or _NO_ID)),
                    {each["partition_index"]: each["leader_id"] for each in topic["partitions"]},
                    topic.get("authorized_operations"),
                )
        return found

    def config(self, topic: str) -> dict[str, str]:
        with translated(f"describe {topic}"):
            try:
                found = self._admin.describe_configs([ConfigResource("TOPIC", topic)], config_filter="all")
            except errors.UnsupportedVersionError:
                return {}
        return {name: entry["value"] for name, entry in found["topic"][topic].items()}

    def offsets(self, topic: str, partitions: Iterable[int], time: int) -> Offsets:
        wanted = {TopicPartition(topic, partition): time for partition in partitions}
        with translated(f"find the offsets of {topic}"):
            found = self._admin.list_partition_offsets(wanted, "read_committed")
        return {place.partition: answer.offset for place, answer in found.items()}

    def group(self) -> Group:
        name = self._settings.group_id
        with translated(f"describe the group {name}"):
            group = self._admin.describe_groups([name])[name]
            if errors.GroupAuthorizationFailedError.__name__ in (group["error"] or ""):
                raise errors.GroupAuthorizationFailedError(name)
        if group["error"] and errors.GroupIdNotFoundError.__name__ not in group["error"]:
            raise Interrupted(f"can't describe the group {name}: {group['error']}")
        members = {member.get("group_instance_id"): member["member_id"] for member in group["members"]}
        if group["group_state"] != "Stable":
            return Group(members, None)
        shares = [member["member_assignment"] for member in group["members"] if member["member_assignment"]]
        held = [each for share in shares for each in share["assigned_partitions"]]
        return Group(
            members, {(each["topic"], partition) for each in held for partition in each["partitions"]}
        )

    def has_commits(self) -> bool:
        name = self._settings.group_id
        with translated(f"find the offsets of the group {name}"):
            return bool(self._admin.list_group_offsets(name)[name])

    def commit(self, offsets: Mapping[Place, int], topics: Mapping[str, Topic]) -> None:
        commits = {
            TopicPartition(topic, partition): OffsetAndMetadata(offset, topics[topic].id, NO_EPOCH)
            for (topic, partition), offset in offsets.items()
        }
        with translated("set the group's offsets"):
            for outcome in self._admin.alter_group_offsets(self._settings.group_id, commits).values():
                if outcome is not errors.NoError:
                    raise outcome()

    def give_up_membership(self, topic: str) -> None:
        member = MemberToRemove(group_instance_id=self._settings.instance_id)
        with translated("leave the group"):
            self._admin.remove_group_members(self._settings.group_id, [member])

    def read(self, topic: str, starts: Offsets, ends: Offsets) -> Iterator[Message]:
        settings = self._settings
        options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": FETCH_WAIT_MS}
        with translated(f"read {topic}"), closing(connect(BatchConsumer, settings, **options)) as consumer:
            unread = {TopicPartition(topic, p) for p, start in starts.items() if start < ends[p]}
            consumer.assign(unread)
            for place in unread:
                consumer.seek(place, starts[place.partition])
            deadline = monotonic() + settings.kafka_timeout
            while unread:
                if monotonic() > deadline:
                    raise Interrupted(f"can't read {topic}: its leaders did not answer in time")
                for messages in consumer.poll(FETCH_WAIT_MS, settings.batch_size).values():
                    yield from (message for message in messages if message.offset < ends[message.partition])
                    deadline = monotonic() + settings.kafka_timeout
                for (_, partition), position in consumer.known_positions().items():
                    if position and position.offset >= ends[partition]:
                        consumer.pause(TopicPartition(topic, partition))
                        unread.discard(TopicPartition(topic, partition))

    def close(self) -> None:
        self._admin.close()
