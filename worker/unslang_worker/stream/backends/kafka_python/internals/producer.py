"""A producer that writes records a batch at a time, and waits for each outcome."""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from kafka import KafkaProducer, TopicPartition
from kafka.errors import KafkaTimeoutError
from kafka.producer.producer_batch import ProducerBatch
from kafka.record.default_records import DefaultRecordBatchBuilder
from kafka.record.memory_records import MemoryRecordsBuilder

from unslang_worker.stream.backends.kafka_python.internals.record_batches import encode_records
from unslang_worker.stream.client import OnThrottle, Outgoing


class BatchProducer(KafkaProducer):  # type: ignore[misc]
    """Each method returns once the broker has confirmed it, or raises by `deadline` (monotonic time)."""

    def __init__(self, on_throttle: OnThrottle, **options: Any) -> None:
        super().__init__(enable_idempotence=True, metrics_enabled=False, **options)
        # A batch that the library splits never reports its outcome. Ours are cut to fit beforehand.
        self._sender._can_split = lambda *_: False
        handle_response = self._sender._handle_produce_response

        def note_throttle(*args: Any) -> None:
            if milliseconds := getattr(args[-1], "throttle_time_ms", 0):
                on_throttle(milliseconds / 1000)
            handle_response(*args)

        self._sender._handle_produce_response = note_throttle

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
