"""Our record code against kafka-python's, which is an independent reading of the same format."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kafka import TopicPartition
from kafka.errors import CorruptRecordError
from kafka.partitioner import murmur2
from kafka.record.default_records import DefaultRecordBatchBuilder
from kafka.record.memory_records import MemoryRecords, MemoryRecordsBuilder

from unslang_worker.stream.backends.kafka_python.client import _by_partition
from unslang_worker.stream.backends.kafka_python.internals.consumer import _FetchedMessages
from unslang_worker.stream.backends.kafka_python.internals.record_batches import (
    decode_records,
    encode_records,
)
from unslang_worker.stream.client import Message, size_of

HEADER = DefaultRecordBatchBuilder.header_size_in_bytes()
# Lengths on both sides of each point at which a varint gains a byte.
blobs = (
    st.none() | st.binary(max_size=8) | st.sampled_from([63, 64, 8191, 8192, 20_000]).map(lambda n: b"x" * n)
)
contents = st.tuples(blobs, blobs, st.lists(st.tuples(st.text(max_size=5), blobs), max_size=3))


def reference_records(records):
    builder = DefaultRecordBatchBuilder(2, 0, False, -1, -1, -1, batch_size=1 << 30)
    for record in records:
        builder.append(*record)
    return bytes(builder.build()[HEADER:])


@given(
    st.lists(st.tuples(st.integers(0, 1 << 30), st.integers(0, 1 << 42), contents), min_size=1, max_size=6)
)
def test_records_are_read_as_they_were_written(records):
    data = reference_records([(delta, time, *content) for delta, time, content in records])
    expected = [Message("in", 3, 100 + delta, time, *content, 9) for delta, time, content in records]
    assert decode_records(data, len(records), ("in", 3), 9, 100, records[0][1], timed=True) == expected


def test_a_batch_that_the_broker_timed_gives_every_record_that_time():
    data = reference_records([(0, 5, None, b"a", []), (1, 900, None, b"b", [])])
    assert [message.timestamp for message in decode_records(data, 2, ("in", 0), 0, 0, 77, timed=False)] == [
        77,
        77,
    ]


@given(st.lists(contents, max_size=12), st.sampled_from([1, 300, 30_000, 1 << 20]))
def test_written_batches_are_the_librarys_byte_for_byte_and_fit_their_room(messages, room):
    left = list(messages)
    for count, data in encode_records([(0, *content) for content in messages], room):
        batch, left = left[:count], left[count:]
        assert data == reference_records([(offset, 0, *content) for offset, content in enumerate(batch)])
        assert len(data) <= room or count == 1
    assert not left


@given(contents)
def test_the_size_of_a_message_is_never_underestimated(content):
    assert size_of(*content) >= HEADER + len(reference_records([(0, 0, *content)]))


@given(st.binary(max_size=40))
def test_keys_hash_as_in_the_java_client(key):
    assert list(_by_partition([(None, key, b"", [])], 1000)) == [(murmur2(key) & 0x7FFFFFFF) % 1000]


def fetched(magic, start, damage=False):
    builder = MemoryRecordsBuilder(magic, 0, 1 << 20)
    for number in range(3):
        builder.append(1000 + number, b"key", b"%d" % number)
    builder.close()
    data = bytes(builder.buffer()).replace(b"key", b"KEY" if damage else b"key")
    return _FetchedMessages(start, TopicPartition("in", 2), MemoryRecords(data))


@pytest.mark.parametrize("magic", [1, 2])
def test_a_fetch_is_read_from_its_offset_in_old_and_new_formats(magic):
    fetch, epoch = fetched(magic, start=1), 0 if magic == 2 else -1
    assert (fetch.take(1), fetch.next_fetch_offset) == (
        [Message("in", 2, 1, 1001, b"key", b"1", [], epoch)],
        2,
    )
    assert (fetch.take(5), fetch.next_fetch_offset) == (
        [Message("in", 2, 2, 1002, b"key", b"2", [], epoch)],
        3,
    )


def test_a_damaged_batch_is_never_read():
    with pytest.raises(CorruptRecordError):
        fetched(2, start=0, damage=True).take()
