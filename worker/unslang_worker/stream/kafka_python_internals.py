"""kafka-python's clients, extended to move whole batches, to keep deadlines and to avoid its traps.

Every use of that library's private parts is in this file, which is why its version is held to one series.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from kafka import KafkaConsumer, KafkaProducer, TopicPartition
from kafka.consumer.fetcher import Fetcher
from kafka.errors import (
    CorruptRecordError,
    KafkaConnectionError,
    KafkaTimeoutError,
    SaslAuthenticationFailedError,
)
from kafka.net.compat import KafkaNetClient
from kafka.producer.producer_batch import ProducerBatch
from kafka.record.default_records import DefaultRecordBatchBuilder
from kafka.record.memory_records import MemoryRecordsBuilder

from unslang_worker.stream.client import Message, Outgoing
from unslang_worker.stream.record_batches import decode_records, encode_records


class Network(KafkaNetClient):  # type: ignore[misc]
    """A client's connections. It never creates a topic, and remembers why the first ones failed."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        # The clients accept this option, but never hand it to the part that asks for metadata.
        self.cluster.config["allow_auto_create_topics"] = False
        self.bootstrap_failures: list[Exception] = []
        self._get_connection = self._manager.get_connection
        self._manager.get_connection = self._get_watched_connection

    def _get_watched_connection(self, *args: Any, **options: Any) -> Any:
        connection = self._get_connection(*args, **options)
        if not self._manager.bootstrapped:
            connection.init_future.add_errback(self._note_failure, connection)
        return connection

    def _note_failure(self, connection: Any, error: Exception) -> None:
        # A broker hangs up as it refuses a login, and the library then drops the refusal unread.
        was_logging_in = connection.sasl_enabled and connection.broker_version_data is not None
        if was_logging_in and isinstance(error, KafkaConnectionError):
            error = SaslAuthenticationFailedError("the broker hung up")
        self.bootstrap_failures.append(error)


class _FetchedMessages(Fetcher.PartitionRecords):  # type: ignore[misc]
    """One partition's share of a fetch, as `Message`s, without aborted transactions or their markers."""

    def take(self, n: int | None = None) -> list[Message]:
        messages: list[Message] = super().take(n)
        if messages and self:  # Once it is drained, the offset is already past the last batch.
            self.next_fetch_offset = messages[-1].offset + 1
        return messages

    def _unpack_records(self, place: Any, records: Any, *_: object) -> Iterator[Message]:
        end = self.fetch_offset
        self.bytes_read = records.size_in_bytes()
        while (batch := records.next_batch()) is not None:
            if not batch.validate_crc():
                raise CorruptRecordError(f"{place} has a damaged batch at offset {batch.base_offset}")
            if batch.magic < 2:  # Written before Kafka 0.11, which brought headers and transactions.
                for old in batch:
                    end = old.offset + 1
                    yield Message(place.partition, old.offset, old.timestamp or -1, old.key, old.value, [])
                continue
            self.leader_epoch, end = batch.leader_epoch, batch.next_offset
            self._consume_aborted_transactions_up_to(batch.last_offset)
            if self._contains_abort_marker(batch):
                self.aborted_producer_ids.discard(batch.producer_id)
            elif not batch.is_control_batch and not self._is_batch_aborted(batch):
                batch._maybe_uncompress()
                timed = batch.timestamp_type == batch.CREATE_TIME
                base_time = batch.first_timestamp if timed else batch.max_timestamp
                data = bytes(memoryview(batch._buffer)[batch._pos :])
                count = batch.records_count
                yield from decode_records(data, count, place.partition, batch.base_offset, base_time, timed)
        self.next_fetch_offset = max(end, self.fetch_offset)
        self.drain()


class BatchConsumer(KafkaConsumer):  # type: ignore[misc]
    """`poll` gives `Message`s, and only those that are committed."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            isolation_level="read_committed",
            enable_auto_commit=False,
            metrics_enabled=False,
            **options,
        )
        self._fetcher.PartitionRecords = _FetchedMessages
        self._joined: bytes | None = None
        self._join = self._coordinator._do_join_and_sync_async
        self._coordinator._do_join_and_sync_async = self._join_once

    def known_positions(self) -> dict[int, int | None]:
        """Unlike `position`, this asks the broker nothing."""
        states = self._subscription.assignment.items()
        return {place.partition: state.position and state.position.offset for place, state in states}

    def begin_rebalance(self) -> None:
        """Call this when partitions are revoked."""
        # The library keeps its place in a partition that returns, though another member may have had it.
        self._subscription.assign_from_subscribed([])
        self._coordinator._offset_fetch_futures.clear()
        # A join that new metadata began, and that outlasts its poll, would otherwise never be finished.
        self._coordinator.request_rejoin()
        self._joined = None

    async def _join_once(self) -> bytes | None:
        """The library throws away a join that ends between two polls, and makes the group do another."""
        if self._joined is None:
            self._joined = await self._join()
        return self._joined

    def is_fenced(self) -> bool:
        """On losing its instance id, the library only stops its heartbeats, and goes on fetching."""
        group = self._coordinator
        with group._lock:
            return bool(group.stable() and not group.rejoining and not group._heartbeat_enabled)


class BatchProducer(KafkaProducer):  # type: ignore[misc]
    """Each method returns once the broker has confirmed it, or raises by `deadline` (monotonic time)."""

    def __init__(self, **options: Any) -> None:
        super().__init__(enable_idempotence=True, metrics_enabled=False, **options)
        # A batch that the library splits never reports its outcome. Ours are cut to fit beforehand.
        self._sender._can_split = lambda *_: False

    def publish(
        self, topic: str, partitions: Mapping[int, Sequence[Outgoing]], max_bytes: int, deadline: float
    ) -> None:
        room = max_bytes - DefaultRecordBatchBuilder.header_size_in_bytes()
        places = [TopicPartition(topic, partition) for partition in partitions]
        if self._transaction_manager.is_transactional():
            for place in places:
                self._transaction_manager.maybe_add_partition_to_transaction(place)
        # One batch a partition at a time bounds the buffer, and none can overtake one that failed.
        for wave in zip_longest(*(encode_records(messages, room) for messages in partitions.values())):
            sent = [self._enqueue(place, *batch) for place, batch in zip(places, wave, strict=True) if batch]
            self._sender.wakeup()
            for outcome in sent:
                self._wait(outcome.wait, deadline)
                # The future of a failed batch "succeeds" with a function that gives each record's error.
                if error_of := outcome.value[2]:
                    raise error_of(0)

    def commit_with_offsets(self, offsets: Mapping[Any, Any], membership: Any, deadline: float) -> None:
        self._finish(self._transaction_manager.send_offsets_to_transaction(offsets, membership), deadline)
        self._finish(self._transaction_manager.begin_commit(), deadline)

    def abort(self, deadline: float) -> None:
        self._finish(self._transaction_manager.begin_abort(), deadline)

    def abandon(self) -> None:
        """Drop whatever is unsent. `close` would flush first, and raise if the broker is away."""
        self._unregister_cleanup()
        self._closed = True
        self._sender.force_close()

    def _enqueue(self, place: Any, count: int, records: bytes) -> Any:
        builder = MemoryRecordsBuilder(2, self.config["compression_attrs"], len(records))
        inner = builder._builder
        inner._buffer += records
        inner._first_timestamp = inner._max_timestamp = int(time.time() * 1000)
        inner._num_records, inner._last_offset = count, count - 1
        builder.skip(count)
        batch = ProducerBatch(place, builder)
        with self._accumulator._tp_lock(place):
            self._accumulator._batches[place].append(batch)
            self._accumulator._incomplete.add(batch)
        return batch.produce_future

    def _finish(self, request: Any, deadline: float) -> None:
        self._sender.wakeup()
        self._wait(lambda seconds: request.wait(seconds * 1000), deadline)

    def _wait(self, is_done_within: Callable[[float], bool], deadline: float) -> None:
        while not is_done_within(0.25):
            if self._transaction_manager.has_error():
                raise self._transaction_manager.last_error
            if time.monotonic() > deadline:
                raise KafkaTimeoutError("the broker did not confirm it in time")
