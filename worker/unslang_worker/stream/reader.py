"""Reads a topic from outside any consumer group, whichever adapter carries the posts."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing
from datetime import datetime
from time import monotonic
from typing import Any

from kafka import TopicPartition

from unslang_worker.stream.client import FETCH_WAIT_MS, Interrupted, Message
from unslang_worker.stream.cluster import MissingTopics
from unslang_worker.stream.connection import CONNECT_SECONDS, connect, translated
from unslang_worker.stream.kafka_python_internals.consumer import BatchConsumer
from unslang_worker.stream.settings import StreamSettings

Offsets = dict[int, int]
"""An offset for each partition."""

_SAMPLE_A_PARTITION = 10


class TopicReader:
    """Sees committed messages only. Any call may raise `Interrupted` or `Refused`."""

    def __init__(self, settings: StreamSettings, topic: str) -> None:
        self._settings, self._topic = settings, topic
        with self._translated():
            self._consumer = connect(
                BatchConsumer, settings, auto_offset_reset="earliest", fetch_max_wait_ms=FETCH_WAIT_MS
            )

    def partitions(self) -> list[int]:
        with self._translated():
            if self._topic not in self._consumer.topics():
                raise MissingTopics(self._settings, [self._topic])
            return sorted(self._consumer.partitions_for_topic(self._topic))

    def starts(self, partitions: Iterable[int]) -> Offsets:
        with self._translated():
            return _offsets(self._consumer.beginning_offsets(self._places(partitions)))

    def ends(self, partitions: Iterable[int]) -> Offsets:
        with self._translated():
            return _offsets(self._consumer.end_offsets(self._places(partitions), CONNECT_SECONDS * 1000))

    def offsets_at(self, time: datetime, ends: Offsets) -> Offsets:
        """Where each partition's messages from `time` on begin, but no further than `ends`."""
        milliseconds = max(int(time.timestamp() * 1000), 0)
        with self._translated():
            found = self._consumer.offsets_for_times(dict.fromkeys(self._places(ends), milliseconds))
        firsts = {place.partition: first.offset for place, first in found.items() if first}
        return {partition: min(firsts.get(partition, end), end) for partition, end in ends.items()}

    def read(self, starts: Offsets, ends: Offsets) -> Iterator[Message]:
        """The messages from `starts` to just before `ends`."""
        consumer, patience = self._consumer, self._settings.kafka_timeout
        with self._translated():
            places = self._places(starts)
            consumer.assign(places)
            for place in places:
                consumer.seek(place, starts[place.partition])
            deadline = monotonic() + patience
            while len(done := self._finished(ends)) < len(places):
                if monotonic() > deadline:
                    raise Interrupted(f"can't read {self._topic}: its leaders did not answer in time")
                consumer.pause(*self._places(done))
                for messages in consumer.poll(FETCH_WAIT_MS, self._settings.batch_size).values():
                    yield from (message for message in messages if message.offset < ends[message.partition])
                    deadline = monotonic() + patience

    def close(self) -> None:
        self._consumer.close()

    def _finished(self, ends: Offsets) -> list[int]:
        positions = self._consumer.known_positions()
        return [partition for partition, end in ends.items() if (positions[partition] or 0) >= end]

    def _places(self, partitions: Iterable[int]) -> list[Any]:
        return [TopicPartition(self._topic, partition) for partition in partitions]

    def _translated(self) -> AbstractContextManager[None]:
        return translated(self._settings, f"read {self._topic}")


def newest_values(settings: StreamSettings) -> list[bytes | None]:
    """A sample of what is arriving on the input topic now."""
    with closing(TopicReader(settings, settings.input_topic)) as reader:
        ends = reader.ends(reader.partitions())
        starts = {p: max(start, ends[p] - _SAMPLE_A_PARTITION) for p, start in reader.starts(ends).items()}
        return [message.value for message in reader.read(starts, ends)]


def _offsets(by_place: Mapping[Any, int]) -> Offsets:
    return {place.partition: offset for place, offset in by_place.items()}
