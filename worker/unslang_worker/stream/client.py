"""The small interface behind which kafka-python and librdkafka are interchangeable."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Protocol

from msgspec import Struct

from unslang.errors import OptionError, UnslangError
from unslang_worker.stream.settings import StreamSettings

Header = tuple[str, bytes | None]

Outgoing = tuple[int | None, bytes | None, bytes | None, list[Header]]
"""Partition, key, value and headers. Without a partition, the key's murmur2 hash chooses one."""

FRAMING_BYTES = 256
"""More than a batch of one message adds to its key, value and headers."""

FETCH_WAIT_MS = 100
"""Short, since a fetch that waits on empty partitions holds up the next one for a busy partition."""


class Message(Struct, gc=False):
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: list[Header] | None
    """None if they can't be read: brokers accept a name that is not UTF-8."""


class Topic(Struct, frozen=True):
    partitions: int
    max_bytes: int
    compacted: bool = False
    allowed: list[str] | None = None
    """The operations that our user may do on it, if the broker says."""


class Interrupted(UnslangError):
    """This client is no longer fit for use. Close it; a new one goes on from the committed offsets."""


class Refused(UnslangError):
    """Trying again won't help until someone mends the cause."""


class Replaced(Refused):
    def __init__(self, settings: StreamSettings) -> None:
        super().__init__(
            f"another worker has taken the instance id {settings.instance_id!r}; each needs one of its own"
        )


class Client(Protocol):
    """A member of the consumer group, with its producer. Any call may raise `Interrupted` or `Refused`."""

    def poll(self, timeout: float) -> list[Message]:
        """Up to a batch of committed messages, as soon as there are any. Partitions move only in here."""

    def positions(self) -> dict[int, int | None] | None:
        """For each partition held, the offset after all that was polled. None outside the group."""

    def deliver(self, messages: Mapping[str, Sequence[Outgoing]], offsets: Mapping[int, int]) -> None:
        """Publish one topic's messages after another's, in order, and then commit the input's `offsets`.

        Returning means that the broker has confirmed all of it. Offsets are never committed without
        their messages and, under exactly-once, messages never without their offsets.
        """

    def close(self) -> None:
        """Leave the group and commit nothing. Without a broker this may block."""


OnLoss = Callable[[int, int, int], None]
"""Told a partition, the offset that was wanted but is gone, and the offset from which reading resumes."""

Adapter = Callable[[StreamSettings, Mapping[str, Topic], OnLoss], Client]


def choose_adapter(settings: StreamSettings) -> Adapter:
    if settings.kafka_client == "kafka-python":
        from unslang_worker.stream.kafka_python import KafkaPythonClient

        return KafkaPythonClient
    if find_spec("confluent_kafka") is None:
        raise OptionError("librdkafka is an extra: run `pip install '.[librdkafka]'` in the project's folder")
    from unslang_worker.stream.librdkafka import LibrdkafkaClient

    return LibrdkafkaClient


@cache
def transactional_id(settings: StreamSettings) -> str | None:
    """The same for each of a process's clients, so that a new one aborts what the last left open."""
    if settings.delivery != "exactly-once":
        return None
    return f"{settings.group_id}-{settings.instance_id or uuid.uuid4().hex}"


def size_of(key: bytes | None, value: bytes | None, headers: Sequence[Header]) -> int:
    """No less than the message counts against a topic's `max.message.bytes`."""
    size = FRAMING_BYTES + len(key or b"") + len(value or b"")
    for name, content in headers:
        size += 10 + len(name.encode()) + len(content or b"")
    return size
