"""Feeds dead letters back into the input topics that they came from."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from time import monotonic, sleep

from msgspec import Struct, field

from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import (
    Message,
    Outgoing,
    Place,
    Position,
    Topic,
    Topics,
    positions_after,
    size_of,
)
from unslang_worker.stream.cluster import LATEST, SILENCE_SECONDS, patiently
from unslang_worker.stream.dead_letters import LetterReader
from unslang_worker.stream.errors import Interrupted, Refused
from unslang_worker.stream.pace import Pace
from unslang_worker.stream.reader import offsets_at
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.topics import describe_topics

log = logging.getLogger(__name__)


class Outcome(Struct):
    inputs: list[str]
    reasons: Counter[str] = field(default_factory=Counter)
    """The letters that were fed back, by the reason for which they had been refused."""
    left: int = 0
    """Messages that could not be, each of which has been logged."""


def replay(settings: StreamSettings, dry_run: bool = False) -> Outcome:
    """Feed back what has come since the last replay. A letter that dies again waits for the next one."""
    backend, dead = choose_backend(settings), settings.dead_letter_topic
    with closing(backend.cluster(settings)) as cluster:
        topics = describe_topics(cluster, settings)
        ends = offsets_at(cluster, settings, dead, LATEST)
        restorer = _Restorer(topics.inputs, patiently(cluster.topic_names, SILENCE_SECONDS))
    # To a client, this is a stream like any other, only from the dead-letter topic to the inputs.
    backwards = Topics({dead: topics.outputs[dead]}, topics.inputs)
    settings = replace(settings, group_id=f"{settings.group_id}-replay", instance_id=None)
    pace = Pace(settings)
    with closing(backend.client(settings, backwards, _report_jump, pace.on_throttle)) as client:
        patience = settings.kafka_timeout + settings.session_timeout
        deadline = monotonic() + patience
        while not _has_reached(ends, client.positions()):
            polled = client.poll(0.25, pace.poll_size)
            waiting = [message for message in polled if message.offset < ends.get(message.partition, 0)]
            if not waiting and monotonic() > deadline:
                raise Interrupted(f"can't read {dead}; is another replay running?")
            while waiting:
                batch = pace.first_batch(waiting)
                waiting = waiting[len(batch) :]
                restored = restorer.restore(batch)
                if not dry_run:
                    sleep(pace.pause_left())
                    client.deliver(restored, restorer.done(batch))
                pace.adjust(batch)
                deadline = monotonic() + patience
    return restorer.outcome


class _Restorer:
    def __init__(self, inputs: dict[str, Topic], existing: Sequence[str]) -> None:
        self.outcome = Outcome(list(inputs))
        self._inputs, self._existing = inputs, set(existing)
        self._letters = LetterReader()

    def restore(self, batch: Sequence[Message]) -> dict[str, list[Outgoing]]:
        restored: dict[str, list[Outgoing]] = defaultdict(list)
        for message in batch:
            try:
                if (letter := self._letters.read(message)) is None:
                    continue
                original = letter.message
                name, headers = self._destination(original.topic), original.headers or []
                if size_of(original.key, original.value, headers) > self._inputs[name].max_bytes:
                    raise ValueError(f"it is larger than the max.message.bytes of {name}")
            except ValueError as error:
                log.error(
                    "partition %d, offset %d was not replayed: %s", message.partition, message.offset, error
                )
                self.outcome.left += 1
                continue
            self.outcome.reasons[letter.reason] += 1
            partition = original.partition % self._inputs[name].partitions
            restored[name].append((partition, original.key, original.value, headers))
        return restored

    def done(self, batch: Sequence[Message]) -> dict[Place, Position]:
        """What may be committed: nothing past the first part of a letter that is not yet whole."""
        positions = positions_after(batch)
        for topic, partition in positions:
            if (unfinished := self._letters.first_unfinished(partition)) is not None:
                positions[topic, partition] = Position(unfinished)
        return positions

    def _destination(self, source: str) -> str:
        """Only ever an input: a header must not be able to make us write elsewhere."""
        if source in self._inputs:
            return source
        if source in self._existing:
            raise Refused(
                f"stopping at a letter from {source}, which is not among the input topics; "
                "add it to --input-topic and replay again"
            )
        if len(self._inputs) > 1:
            raise ValueError(f"its topic {source!r} is gone")
        return next(iter(self._inputs))


def _has_reached(ends: dict[int, int], positions: dict[Place, Position | None] | None) -> bool:
    reached = {partition: at.offset for (_, partition), at in (positions or {}).items() if at}
    return all(reached.get(partition, 0) >= end for partition, end in ends.items())


def _report_jump(place: Place, wanted: int, resumed: int) -> None:
    log.error("partition %d: offset %d is gone; going on from %d", place[1], wanted, resumed)
