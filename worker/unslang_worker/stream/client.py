"""The group member that carries the posts: the interface that both backends keep, and what it carries."""

import logging
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

Header = tuple[str, bytes | None]

Place = tuple[str, int]
"""A topic, and one of its partitions."""

Outgoing = tuple[int | None, bytes | None, bytes | None, list[Header]]
"""Partition, key, value and headers. Without a partition, the key's murmur2 hash chooses one."""

FRAMING_BYTES = 96
"""A batch of one message adds no more to its key, value and headers: 61 bytes for the batch, and lengths."""

FETCH_WAIT_MS = 100
"""Short, since a fetch that waits on empty partitions holds up the next one for a busy partition."""

METADATA_AGE_MS = 5000
"""How soon a client learns of new partitions, or of the successor to a leader that has gone silent."""

NO_EPOCH = -1
_PROCESS_ID = uuid.uuid4().hex


class Message(Struct, gc=False):
    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: list[Header] | None
    """None if they can't be read: brokers accept a name that is not UTF-8."""
    epoch: int = NO_EPOCH
    """That of the leader that wrote it. A partition's epoch rises with each new leader."""
    decoded: bytes | None = None
    """Its value as JSON, if it came in a Schema Registry's framing."""


class Position(Struct, frozen=True):
    """Where reading goes on in a partition."""

    offset: int
    epoch: int = NO_EPOCH
    """That of the message before. By it a broker can tell whether its log still is the one that we read."""


class Topic(Struct, frozen=True):
    partitions: int
    max_bytes: int
    """The most that a batch may hold before compression."""
    compacted: bool = False
    allowed: list[str] | None = None
    """The operations that our user may do on it, if the broker says."""
    id: str = ""
    """`CLUSTER/TOPIC`, of their ids, which a recreated topic does not keep. Empty before Kafka 2.8."""


class Topics(Struct, frozen=True):
    """What a client reads and what it writes, by name."""

    inputs: dict[str, Topic]
    outputs: dict[str, Topic]

    @property
    def places(self) -> set[Place]:
        """Every partition of the inputs."""
        return {
            (name, partition) for name, topic in self.inputs.items() for partition in range(topic.partitions)
        }


class Client(Protocol):
    """A member of the consumer group, with its producer. Any call may raise `Interrupted` or `Refused`."""

    def poll(self, timeout: float, limit: int) -> list[Message]:
        """Up to `limit` committed messages, as soon as there are any. Partitions move only in here."""

    def positions(self) -> dict[Place, Position | None] | None:
        """For each partition held, the position after all that was polled. None outside the group."""

    def deliver(
        self, messages: Mapping[str, Sequence[Outgoing]], positions: Mapping[Place, Position]
    ) -> None:
        """Publish one topic's messages after another's, in order, and then commit the input's `positions`.

        Returning means that the broker has confirmed all of it. Positions are never committed without
        their messages and, under exactly-once, messages never without their positions.
        """

    def member_ids(self) -> set[str]:
        """Every id that the group has given this client. It works after a failure, too."""

    def close(self) -> None:
        """Leave the group and commit nothing. Without a broker this may block."""


OnJump = Callable[[Place, int, int], None]
"""Told a partition, the offset that was next, and the offset from which reading resumes instead.

It is later if messages expired unread, and earlier if the broker lost the end of its log.
"""

OnThrottle = Callable[[float], None]
"""Told, on any thread, the seconds for which a broker's quota has paused the producer."""


def positions_after(messages: Sequence[Message]) -> dict[Place, Position]:
    last = {(message.topic, message.partition): message for message in messages}
    return {place: Position(message.offset + 1, message.epoch) for place, message in last.items()}


def resume_from(committed: Position, note: str | None, topic: Topic) -> Position | None:
    """Where to go on after a commit, whose `note` is the id of its topic. None is the earliest message."""
    note = (note or "").rstrip("\0")  # confluent-kafka commits it with C's terminator.
    if not note or not topic.id or note == topic.id:
        return committed
    if note.partition("/")[0] != topic.id.partition("/")[0]:
        return Position(committed.offset)  # Mirrored from another cluster, whose epochs mean nothing here.
    log.warning("a committed offset belongs to a deleted topic of the same name; passing it over")
    return None


def transactional_id(settings: StreamSettings) -> str | None:
    """The same for each of a process's clients, so that a new one aborts what the last left open."""
    if settings.delivery != "exactly-once":
        return None
    return f"{settings.group_id}-{settings.instance_id or _PROCESS_ID}"


def size_of(key: bytes | None, value: bytes | None, headers: Sequence[Header]) -> int:
    """No less than the message counts against a topic's `max.message.bytes`."""
    size = FRAMING_BYTES + len(key or b"") + len(value or b"")
    for name, content in headers:
        size += 10 + len(name.encode()) + len(content or b"")
    return size
