"""`Client` on kafka-python."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import chain
from typing import Any

from kafka import ConsumerRebalanceListener, OffsetAndMetadata, TopicPartition, errors
from kafka.coordinator.assignors.range import RangePartitionAssignor
from murmurhash2 import murmurhash2

from unslang_worker.stream.backends.kafka_python.assignor import EvenAssignor
from unslang_worker.stream.backends.kafka_python.connection import connect, translated
from unslang_worker.stream.backends.kafka_python.internals.consumer import BatchConsumer
from unslang_worker.stream.backends.kafka_python.internals.producer import BatchProducer
from unslang_worker.stream.client import (
    FETCH_WAIT_MS,
    Message,
    OnJump,
    OnThrottle,
    Outgoing,
    Place,
    Position,
    Topics,
    resume_from,
    transactional_id,
)
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.settings import StreamSettings

_JAVA_SEED = 0x9747B28C
"""With this seed, and without its sign bit, murmur2 hashes a key as the Java client does."""


class _Membership(ConsumerRebalanceListener):  # type: ignore[misc]
    """Runs on the consumer's I/O thread, where nothing may block."""

    def __init__(self, consumer: BatchConsumer) -> None:
        self._consumer = consumer
        self.generation: Any = None
        self.member_ids: set[str] = set()

    def on_partitions_assigned(self, _: object) -> None:
        # Taken now: once it is expelled the consumer reports no generation, and that would fence nothing.
        self.generation = self._consumer.group_metadata()
        self.member_ids.add(self.generation.member_id)

    def on_partitions_revoked(self, _: object) -> None:
        self.generation = None
        self._consumer.begin_rebalance()


class KafkaPythonClient:
    def __init__(
        self, settings: StreamSettings, topics: Topics, on_jump: OnJump, on_throttle: OnThrottle
    ) -> None:
        self._settings, self._topics, self._on_jump = settings, topics, on_jump
        inputs = topics.inputs
        self._transactional = transactional_id(settings) is not None
        self._in_transaction = False
        timeout_ms, session_ms = int(settings.kafka_timeout * 1000), int(settings.session_timeout * 1000)
        with translated("connect"), ExitStack() as undo:
            self._producer = connect(
                BatchProducer,
                settings,
                on_throttle=on_throttle,
                transactional_id=transactional_id(settings),
                transaction_timeout_ms=session_ms,
                compression_type=None if settings.compression == "none" else settings.compression,
                max_block_ms=timeout_ms,
                delivery_timeout_ms=2 * timeout_ms,  # Our own deadline comes first.
                max_request_size=16 << 20,
                # Slept whenever a transaction begins before the broker has tidied up after the last.
                retry_backoff_ms=5 if self._transactional else 100,
            )
            undo.callback(self._producer.abandon)
            if self._transactional:
                self._producer.init_transactions()
            self._consumer = connect(
                BatchConsumer,
                settings,
                resume_from=lambda name, committed, note: resume_from(committed, note, inputs[name]),
                group_id=settings.group_id,
                group_instance_id=settings.instance_id,
                # By ranges, the first member would get the first partition of every topic.
                partition_assignment_strategy=[EvenAssignor] * (len(inputs) > 1) + [RangePartitionAssignor],
                auto_offset_reset="none",  # Any other choice passes over expired offsets in silence.
                session_timeout_ms=session_ms,
                heartbeat_interval_ms=int(settings.heartbeat_interval * 1000),
                fetch_max_wait_ms=FETCH_WAIT_MS,
                fetch_max_bytes=16 << 20,
                retry_backoff_ms=25,
            )
            self._membership = _Membership(self._consumer)
            self._consumer.subscribe(list(inputs), listener=self._membership)
            undo.callback(self._consumer.close)
            # A leader that joins before it knows the partitions hands out none, and then joins again.
            self._partition_count = sum(len(self._consumer.partitions_for_topic(name)) for name in inputs)
            undo.pop_all()

    def poll(self, timeout: float, limit: int) -> list[Message]:
        self._notice_new_partitions()
        with translated(f"read {', '.join(self._topics.inputs)}"):
            try:
                polled = self._consumer.poll(timeout * 1000, limit)
            except errors.NoOffsetForPartitionError as error:
                self._consumer.seek_to_beginning(*error.args[0])
            except errors.OffsetOutOfRangeError as error:
                self._resume(dict.fromkeys(error.args[0]))
            except errors.LogTruncationError as error:
                self._resume(error.divergent_offsets)
            else:
                if self._settings.instance_id and self._consumer.is_fenced():
                    raise Interrupted("the group has fenced this worker's instance id")
                return list(chain.from_iterable(polled.values()))
        return []

    def positions(self) -> dict[Place, Position | None] | None:
        return None if self._membership.generation is None else self._consumer.known_positions()

    def deliver(
        self, messages: Mapping[str, Sequence[Outgoing]], positions: Mapping[Place, Position]
    ) -> None:
        deadline = time.monotonic() + self._settings.kafka_timeout
        if self._transactional:
            with translated("begin a transaction"):
                self._producer.begin_transaction()
                self._in_transaction = True
        for topic, outgoing in messages.items():
            with translated(f"write to {topic}"):
                partitions = _by_partition(outgoing, len(self._producer.partitions_for(topic)))
                self._producer.publish(topic, partitions, self._topics.outputs[topic].max_bytes, deadline)
        commits = {
            TopicPartition(topic, partition): OffsetAndMetadata(
                at.offset, self._topics.inputs[topic].id, at.epoch
            )
            for (topic, partition), at in positions.items()
        }
        with translated("commit"):
            if self._transactional:
                self._producer.commit_with_offsets(commits, self._membership.generation, deadline)
                self._in_transaction = False
            else:
                self._consumer.commit(commits, timeout_ms=self._settings.kafka_timeout * 1000)

    def member_ids(self) -> set[str]:
        return (self._membership.member_ids | {self._consumer.group_metadata().member_id}) - {""}

    def close(self) -> None:
        if self._in_transaction:  # Left open, it would hold up readers until it timed out.
            with suppress(errors.KafkaError):
                self._producer.abort(time.monotonic() + 1)
        self._producer.abandon()
        with suppress(errors.KafkaError):
            self._consumer.close(autocommit=False, timeout_ms=1000)

    def _notice_new_partitions(self) -> None:
        """The library notices only in the member that made the assignment, which may have been restarted."""
        count = sum(map(self._consumer.known_partition_count, self._topics.inputs))
        if count > self._partition_count:
            self._partition_count = count
            self._consumer.join_again()

    def _resume(self, divergences: Mapping[Any, Any]) -> None:
        """From where each partition's log parted from the one that we read, or else from its start."""
        positions = self._consumer.known_positions()
        for place, divergence in divergences.items():
            if wanted := positions.get(place):
                if divergence:
                    start = Position(divergence.offset, divergence.leader_epoch)
                else:
                    start = Position(self._consumer.beginning_offsets([place])[place])
                self._consumer.move_to(place, start)
                if start.offset != wanted.offset:
                    self._on_jump(place, wanted.offset, start.offset)


def _by_partition(messages: Sequence[Outgoing], count: int) -> dict[int, list[Outgoing]]:
    partitions = defaultdict(list)
    for message in messages:
        partition = message[0]
        if partition is None:
            partition = (murmurhash2(message[1] or b"", _JAVA_SEED) & 0x7FFFFFFF) % count
        partitions[partition].append(message)
    return partitions
