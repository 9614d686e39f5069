"""Turns what a librdkafka consumer returns into `Message`s."""

from typing import Any

from unslang_worker.stream.client import NO_EPOCH, Message


def to_message(item: Any) -> Message:
    topic, partition, offset, timestamp = item.topic(), item.partition(), item.offset(), item.timestamp()[1]
    key, value, epoch = item.key(), item.value(), item.leader_epoch()
    if epoch is None:
        epoch = NO_EPOCH
    try:
        return Message(topic, partition, offset, timestamp, key, value, item.headers() or [], epoch)
    except (SystemError, UnicodeDecodeError):
        # For a name that is not UTF-8, the binding leaves an error set for the next call to meet.
        return Message(topic, partition, offset, timestamp, key, value, None, epoch)
