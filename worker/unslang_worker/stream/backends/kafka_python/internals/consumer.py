"""A consumer that reads records a batch at a time, and keeps its standing in the group straight."""

from collections.abc import Callable, Iterator
from typing import Any

from kafka import KafkaConsumer, OffsetAndMetadata
from kafka.consumer.fetcher import Fetcher
from kafka.errors import CorruptRecordError, KafkaTimeoutError

from unslang_worker.stream.backends.kafka_python.internals.record_batches import decode_records
from unslang_worker.stream.client import NO_EPOCH, Message, Place, Position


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
                    time = old.timestamp or -1
                    yield Message(place.topic, place.partition, old.offset, time, old.key, old.value, [])
                continue
            self.leader_epoch, end = batch.leader_epoch, batch.next_offset
            self._consume_aborted_transactions_up_to(batch.last_offset)
            if not batch.records_count:  # Compaction leaves these, even of a marker, for their producer's id.
                continue
            if self._contains_abort_marker(batch):
                self.aborted_producer_ids.discard(batch.producer_id)
            elif not batch.is_control_batch and not self._is_batch_aborted(batch):
                batch._maybe_uncompress()
                timed = batch.timestamp_type == batch.CREATE_TIME
                base_time = batch.first_timestamp if timed else batch.max_timestamp
                data = bytes(memoryview(batch._buffer)[batch._pos :])
                count, epoch = batch.records_count, batch.leader_epoch
                yield from decode_records(data, count, place, epoch, batch.base_offset, base_time, timed)
        self.next_fetch_offset = max(end, self.fetch_offset)
        self.drain()


class BatchConsumer(KafkaConsumer):  # type: ignore[misc]
    """`poll` gives `Message`s, and only those that are committed.

    In a group, `resume_from` is told each commit's topic, position and note, and says where to start.
    """

    def __init__(
        self, resume_from: Callable[[str, Position, str], Position | None] | None = None, **options: Any
    ) -> None:
        super().__init__(
            isolation_level="read_committed",
            enable_auto_commit=False,
            metrics_enabled=False,
            **options,
        )
        self._fetcher.PartitionRecords = self._open_fetch
        self._take_fetched = self._fetcher.fetched_records
        self._fetcher.fetched_records = self._take_without_fetching_ahead
        self._joined: bytes | None = None
        self._join = self._coordinator._do_join_and_sync_async
        self._coordinator._do_join_and_sync_async = self._join_once
        self._resume_from = resume_from
        self._coordinator.refresh_committed_offsets_if_needed_async = self._seek_to_committed

    def known_positions(self) -> dict[Place, Position | None]:
        """Unlike `position`, this asks the broker nothing."""
        found = {place: state.position for place, state in self._subscription.assignment.items()}
        return {place: at and Position(at.offset, at.leader_epoch) for place, at in found.items()}

    def move_to(self, place: Any, position: Position) -> None:
        """Unlike `seek`, this keeps the epoch, by which the library finds out that a log was truncated."""
        self._subscription.seek(place, OffsetAndMetadata(position.offset, "", position.epoch))

    def known_partition_count(self, topic: str) -> int:
        """Unlike `partitions_for_topic`, this asks the broker nothing. It is 0 while the topic is unknown."""
        return len(self._cluster.partitions_for_topic(topic) or ())

    def join_again(self) -> None:
        self._coordinator.request_rejoin()

    def begin_rebalance(self) -> None:
        """Call this when partitions are revoked."""
        # The library keeps its place in a partition that returns, though another member may have had it.
        self._subscription.assign_from_subscribed([])
        self._coordinator._offset_fetch_futures.clear()
        # A join that new metadata began, and that outlasts its poll, would otherwise never be finished.
        self._coordinator.request_rejoin()
        self._joined = None

    def _open_fetch(self, offset: int, place: Any, *args: Any, **options: Any) -> _FetchedMessages:
        """A fetch that brings nothing would make the library forget the epoch of its position."""
        fetch = _FetchedMessages(offset, place, *args, **options)
        fetch.leader_epoch = self._subscription.assignment[place].position.leader_epoch
        return fetch

    async def _seek_to_committed(self, timeout_ms: float | None = None) -> bool:
        """In place of the library's own, which drops the epoch and the note."""
        places = set(self._subscription.missing_fetch_positions())
        try:
            commits = await self._coordinator.fetch_committed_offsets_async(places, timeout_ms)
        except KafkaTimeoutError:
            return False
        for place, (offset, note, epoch) in commits.items():
            committed = Position(offset, NO_EPOCH if epoch is None else epoch)
            if start := self._resume_from(place.topic, committed, note) if self._resume_from else committed:
                self.move_to(place, start)
        return True

    def _take_without_fetching_ahead(self, *args: Any, **options: Any) -> tuple[Any, bool]:
        """Claims to have more, which holds back the next fetch: sent now, it would be a batch out of date."""
        messages, has_more = self._take_fetched(*args, **options)
        return messages, has_more or bool(messages)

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
