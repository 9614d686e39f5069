"""Feeds dead letters back into the input topic."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from time import monotonic, sleep

from msgspec import Struct, field

from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Message, Outgoing, Position, Topic, positions_after, size_of
from unslang_worker.stream.cluster import LATEST
from unslang_worker.stream.dead_letters import LetterReader
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.pace import Pace
from unslang_worker.stream.reader import offsets_at
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.topics import describe_topics

log = logging.getLogger(__name__)


class Outcome(Struct):
    reasons: Counter[str] = field(default_factory=Counter)
    """The letters that were fed back, by the reason for which they had been refused."""
    left: int = 0
    """Messages that could not be, each of which has been logged."""


def replay(settings: StreamSettings, dry_run: bool = False) -> Outcome:
    """Feed back what has come since the last replay. A letter that dies again waits for the next one."""
    backend = choose_backend(settings)
    with closing(backend.cluster(settings)) as cluster:
        topics = describe_topics(cluster, settings)
        ends = offsets_at(cluster, settings, settings.dead_letter_topic, LATEST)
    # To a client, this is a stream like any other, only from the dead-letter topic to the input.
    backwards = replace(
        settings,
        input_topic=settings.dead_letter_topic,
        output_topic=settings.input_topic,
        dead_letter_topic=settings.output_topic,
        group_id=f"{settings.group_id}-replay",
        instance_id=None,
    )
    outcome, letters, pace = Outcome(), LetterReader(), Pace(settings)
    with closing(backend.client(backwards, topics, _report_jump, pace.on_throttle)) as client:
        patience = settings.kafka_timeout + settings.session_timeout
        deadline = monotonic() + patience
        while not _has_reached(ends, client.positions()):
            polled = client.poll(0.25, pace.poll_size)
            waiting = [message for message in polled if message.offset < ends.get(message.partition, 0)]
            if not waiting and monotonic() > deadline:
                raise Interrupted(f"can't read {backwards.input_topic}; is another replay running?")
            while waiting:
                batch = pace.first_batch(waiting)
                waiting = waiting[len(batch) :]
                restored = [_restore(each, letters, topics[settings.input_topic], outcome) for each in batch]
                if not dry_run:
                    sleep(pace.pause_left())
                    client.deliver(
                        {settings.input_topic: list(filter(None, restored))}, _done(batch, letters)
                    )
                pace.adjust(batch)
                deadline = monotonic() + patience
    return outcome


def _done(batch: Sequence[Message], letters: LetterReader) -> dict[int, Position]:
    """What may be committed: nothing past the first part of a letter that is not yet whole."""
    positions = positions_after(batch)
    for partition in positions:
        if (unfinished := letters.first_unfinished(partition)) is not None:
            positions[partition] = Position(unfinished)
    return positions


def _has_reached(ends: dict[int, int], positions: dict[int, Position | None] | None) -> bool:
    reached = {partition: at.offset for partition, at in (positions or {}).items() if at}
    return all(reached.get(partition, 0) >= end for partition, end in ends.items())


def _restore(message: Message, letters: LetterReader, topic: Topic, outcome: Outcome) -> Outgoing | None:
    try:
        letter = letters.read(message)
        if letter is None:
            return None
        original = letter.message
        headers = original.headers or []
        if size_of(original.key, original.value, headers) > topic.max_bytes:
            raise ValueError("it is larger than the input topic's max.message.bytes")
    except ValueError as error:
        log.error("partition %d, offset %d was not replayed: %s", message.partition, message.offset, error)
        outcome.left += 1
        return None
    outcome.reasons[letter.reason] += 1
    return original.partition % topic.partitions, original.key, original.value, headers


def _report_jump(partition: int, wanted: int, resumed: int) -> None:
    log.error("partition %d: offset %d is gone; going on from %d", partition, wanted, resumed)
