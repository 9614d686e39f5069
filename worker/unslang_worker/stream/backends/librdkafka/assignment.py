"""The partitions that a librdkafka consumer holds, and how far it has read in each."""

from collections.abc import Mapping
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

from unslang_worker.stream.backends.librdkafka.messages import to_message
from unslang_worker.stream.client import NO_EPOCH, Message, OnJump, Place, Position, Topic, resume_from
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.settings import StreamSettings


class Assignment:
    """It is handed the consumer at each call and never keeps it: see the client's docstring."""

    def __init__(self, settings: StreamSettings, inputs: Mapping[str, Topic], on_jump: OnJump) -> None:
        self.generation: Any = None
        """None outside the group."""
        self.changes = 0
        self.member_ids: set[str] = set()
        self._settings, self._inputs, self._on_jump = settings, inputs, on_jump
        self._starts: dict[Place, Position | None] = {}
        self._next: dict[Place, int | None] = {}
        """The offset that each partition should give next."""
        self._unchecked: dict[Place, TopicPartition] = {}
        """The starts of the partitions that have given nothing yet."""

    def on_assign(self, consumer: Consumer, places: list[TopicPartition]) -> None:
        self.changes += 1
        self.note_member_id(consumer)
        if strays := {place.topic for place in places} - self._inputs.keys():
            raise Interrupted(f"the group handed this worker {min(strays)}, which it no longer reads")
        commits = consumer.committed(places, self._settings.kafka_timeout) if places else []
        self._starts = {_place_of(commit): self._start_after(commit) for commit in commits}
        self._next = {place: at.offset if at else None for place, at in self._starts.items()}
        starts = [self.place(p, at or Position(OFFSET_BEGINNING)) for p, at in self._starts.items()]
        consumer.assign(starts)
        # Only `seek` checks a position against the leader's log. It must not move the partition: if the
        # library is looking up an offset, such as the beginning, that answer wins even after a seek.
        self._unchecked = {_place_of(start): start for start in starts if start.offset > 0}
        for start in self._unchecked.values():
            consumer.seek(start)
        # Taken now, so that a batch is committed under the generation in which it was read.
        self.generation = consumer.consumer_group_metadata()

    def on_revoke(self, *_: object) -> None:
        self.changes += 1
        self.generation = None

    def note_member_id(self, consumer: Consumer) -> None:
        """The library forgets its id when it loses its session."""
        if present := consumer.memberid():
            self.member_ids.add(present)

    def follow(self, consumer: Consumer, items: list[Any]) -> list[Message]:
        """The messages among what was polled. The rest are errors, or say where a partition ends."""
        messages, expected, sought = [], self._next, set()
        for item in items:
            error = item.error()
            if error and error.code() != KafkaError._PARTITION_EOF:
                raise KafkaException(error)
            place, offset = (item.topic(), item.partition()), item.offset()
            if self._unchecked and self._seek_again(consumer, place, offset):
                sought.add(place)
            if sought and place in sought:
                continue
            if offset != expected[place]:
                self._explain_gap(consumer, place, offset)
            if error:
                expected[place] = offset
            else:
                expected[place] = offset + 1
                messages.append(to_message(item))
        return messages

    def positions(self, consumer: Consumer) -> dict[Place, Position | None]:
        found = consumer.position([TopicPartition(*place) for place in self._next])
        return {_place_of(each): self._position(each) for each in found}

    def place(self, place: Place, at: Position) -> TopicPartition:
        """With the note that a commit needs."""
        return TopicPartition(*place, at.offset, self._inputs[place[0]].id, at.epoch)

    def _start_after(self, commit: TopicPartition) -> Position | None:
        if commit.error:
            raise KafkaException(commit.error)
        if commit.offset < 0:
            return None
        return resume_from(
            Position(commit.offset, _epoch(commit)), commit.metadata, self._inputs[commit.topic]
        )

    def _seek_again(self, consumer: Consumer, place: Place, offset: int) -> bool:
        """A fetch may slip in between `assign` and `seek`, and be past the end of a truncated log.

        The library then goes to the log's very beginning. So a first step back is checked once more.
        """
        start = self._unchecked.pop(place, None)
        if start is None or offset >= start.offset:
            return False
        consumer.seek(start)
        return True

    def _explain_gap(self, consumer: Consumer, place: Place, offset: int) -> None:
        """The library passes over expired offsets, and goes back in a truncated log, without a word.

        Transaction markers and compaction leave gaps too, but not below the start of the log.
        """
        if (wanted := self._next[place]) is None:
            return
        if offset < wanted:
            self._on_jump(place, wanted, offset)
        elif (earliest := consumer.get_watermark_offsets(TopicPartition(*place), cached=True)[0]) > wanted:
            self._on_jump(place, wanted, min(earliest, offset))

    def _position(self, place: TopicPartition) -> Position | None:
        """The library's own `place` has the epoch, but is unset or stale until a message has been read."""
        offset, start = self._next[_place_of(place)], self._starts[_place_of(place)]
        if offset is None:
            return None
        if offset == place.offset:
            return Position(offset, _epoch(place))
        return start if start and start.offset == offset else Position(offset)


def _place_of(given: TopicPartition) -> Place:
    return given.topic, given.partition


def _epoch(place: TopicPartition) -> int:
    return NO_EPOCH if place.leader_epoch is None else place.leader_epoch
