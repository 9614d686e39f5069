"""Feeds dead letters back into the input topic."""

import logging
from collections import Counter
from contextlib import closing
from dataclasses import replace
from time import monotonic

from msgspec import Struct, field

from unslang_worker.stream.client import Interrupted, Message, Outgoing, Topic, choose_adapter, size_of
from unslang_worker.stream.cluster import describe_topics
from unslang_worker.stream.dead_letters import LetterReader
from unslang_worker.stream.reader import TopicReader
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)


class Outcome(Struct):
    reasons: Counter[str] = field(default_factory=Counter)
    """The letters that were fed back, by the reason for which they had been refused."""
    left: int = 0
    """Messages that could not be, each of which has been logged."""


def replay(settings: StreamSettings, dry_run: bool = False) -> Outcome:
    """Feed back what has come since the last replay. A letter that dies again waits for the next one."""
    topics = describe_topics(settings)
    # To a client, this is a stream like any other, only from the dead-letter topic to the input.
    backwards = replace(
        settings,
        input_topic=settings.dead_letter_topic,
        output_topic=settings.input_topic,
        dead_letter_topic=settings.output_topic,
        group_id=f"{settings.group_id}-replay",
        instance_id=None,
    )
    with closing(TopicReader(settings, settings.dead_letter_topic)) as reader:
        ends = reader.ends(range(topics[settings.dead_letter_topic].partitions))
    outcome, letters = Outcome(), LetterReader()
    with closing(choose_adapter(settings)(backwards, topics, _report_loss)) as client:
        patience = settings.kafka_timeout + settings.session_timeout
        deadline = monotonic() + patience
        while not _has_reached(ends, client.positions()):
            messages = [message for message in client.poll(0.25) if message.offset < ends[message.partition]]
            if not messages:
                if monotonic() > deadline:
                    raise Interrupted(f"can't read {backwards.input_topic}; is another replay running?")
                continue
            restored = [
                _restore(message, letters, topics[settings.input_topic], outcome) for message in messages
            ]
            offsets = {message.partition: message.offset + 1 for message in messages}
            for partition in offsets:
                if (unfinished := letters.first_unfinished(partition)) is not None:
                    offsets[partition] = unfinished
            if not dry_run:
                client.deliver({settings.input_topic: list(filter(None, restored))}, offsets)
            deadline = monotonic() + patience
    return outcome


def _has_reached(ends: dict[int, int], positions: dict[int, int | None] | None) -> bool:
    return all(((positions or {}).get(partition) or 0) >= end for partition, end in ends.items())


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


def _report_loss(partition: int, wanted: int, resumed: int) -> None:
    log.error("partition %d: offset %d has expired; going on from %d", partition, wanted, resumed)
