"""Questions about a cluster, asked from outside any group: the interface that both backends keep."""

import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from unslang_worker.stream.client import Message, Place, Topic
from unslang_worker.stream.errors import Interrupted

Answer = TypeVar("Answer")

Offsets = dict[int, int]
"""An offset for each partition."""

EARLIEST, LATEST = -2, -1
"""What Kafka takes in place of a time. `LATEST` stops before any transaction that is still open."""

CONNECT_SECONDS = 4
ANSWER_SECONDS = 3
"""For one question. Short, since asking again reaches another broker."""
SILENCE_SECONDS = 7
"""Long enough to have asked three brokers."""


class Metadata(Struct, frozen=True):
    """What any broker knows of a topic."""

    id: str
    """See `Topic.id`."""
    leaders: dict[int, int]
    """Each partition's broker, or -1."""
    allowed: list[str] | None


class Group(Struct, frozen=True):
    """The consumer group, as its coordinator sees it."""

    members: dict[str | None, str]
    """The id of the member that has each instance id."""
    assigned: set[Place] | None
    """The partitions that its members hold. None while it is empty or rebalancing."""


class Cluster(Protocol):
    """Connected once it is made. Any call may raise `Refused`, or `Interrupted`, which leaves it fit for use.

    Each question is asked once, and waits for `ANSWER_SECONDS`.
    """

    def topic_names(self) -> list[str]:
        """All that our user may describe."""

    def metadata(self, topics: Sequence[str]) -> dict[str, Metadata]:
        """Of those that exist. It creates none."""

    def config(self, topic: str) -> dict[str, str]:
        """Empty if the broker has no DescribeConfigs, or if our user lacks that ACL."""

    def offsets(self, topic: str, partitions: Iterable[int], time: int) -> Offsets:
        """The first offset from `time` on, in milliseconds; negative if there is none."""

    def group(self) -> Group: ...

    def has_commits(self) -> bool:
        """Whether the group has an offset in any topic."""

    def commit(self, offsets: Mapping[Place, int], topics: Mapping[str, Topic]) -> None:
        """Set the group's offsets, which a broker allows only while the group has no member."""

    def give_up_membership(self, topic: str) -> None:
        """End the session that our instance id has, which makes the group rebalance. `topic` is any input."""

    def read(self, topic: str, starts: Offsets, ends: Offsets) -> Iterator[Message]:
        """The committed messages from `starts` to just before `ends`."""

    def close(self) -> None: ...


def patiently(question: Callable[[], Answer], seconds: float) -> Answer:
    """Ask until there is an answer, since leaders move and a broker may be frozen."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return question()
        except Interrupted:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def topic_id(cluster: str | None, topic: uuid.UUID) -> str:
    """The same from either backend, since one may read the other's commits."""
    return f"{cluster}/{topic.hex}" if topic.int else ""
