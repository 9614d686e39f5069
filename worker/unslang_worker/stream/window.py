"""Reads a time window of the output topic, from outside any consumer group."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from time import monotonic

from kafka import TopicPartition

from unslang_worker.stream.client import FETCH_WAIT_MS, Interrupted, Message
from unslang_worker.stream.cluster import MissingTopics
from unslang_worker.stream.connection import connect, translated
from unslang_worker.stream.kafka_python_internals import BatchConsumer
from unslang_worker.stream.settings import StreamSettings


def read_window(settings: StreamSettings, since: datetime, until: datetime | None) -> Iterator[Message]:
    """The committed messages published from `since` to just before `until`, or to the present end."""
    topic, patience = settings.output_topic, settings.kafka_timeout
    options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": FETCH_WAIT_MS}
    with (
        translated(settings, f"read {topic}"),
        closing(connect(BatchConsumer, settings, **options)) as consumer,
    ):
        if topic not in consumer.topics():
            raise MissingTopics(settings, [topic])
        places = [TopicPartition(topic, partition) for partition in consumer.partitions_for_topic(topic)]
        last = consumer.end_offsets(places)

        def offsets_at(time: datetime) -> dict[int, int]:
            found = consumer.offsets_for_times(dict.fromkeys(places, max(int(time.timestamp() * 1000), 0)))
            return {p.partition: min(found[p].offset, last[p]) if found[p] else last[p] for p in places}

        starts = offsets_at(since)
        ends = offsets_at(until) if until else {place.partition: last[place] for place in places}
        consumer.assign(places)
        for place in places:
            consumer.seek(place, starts[place.partition])
        deadline = monotonic() + patience
        while True:
            positions = consumer.known_positions()
            done = [place for place in places if (positions[place.partition] or 0) >= ends[place.partition]]
            if len(done) == len(places):
                return
            if monotonic() > deadline:
                raise Interrupted(f"can't read {topic}: its leaders did not answer in time")
            consumer.pause(*done)
            for messages in consumer.poll(timeout_ms=FETCH_WAIT_MS, max_records=settings.batch_size).values():
                yield from (message for message in messages if message.offset < ends[message.partition])
                deadline = monotonic() + patience
