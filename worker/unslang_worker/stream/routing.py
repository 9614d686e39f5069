"""Decides what a batch of input messages becomes on the output and dead-letter topics."""

import logging
import traceback
from collections.abc import Sequence

from msgspec import Struct

from unslang_worker.pipeline.pipeline import Batch, Pipeline
from unslang_worker.stream.client import Header, Message, Outgoing, Topics, size_of
from unslang_worker.stream.dead_letters import (
    BAD_HEADERS,
    INTERNAL_ERROR,
    NO_KEY,
    RECORD_TOO_LARGE,
    SOURCE_OFFSET,
    SOURCE_PARTITION,
    SOURCE_TIMESTAMP,
    SOURCE_TOPIC,
    Letter,
    write_letter,
)
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.registry.framing import ID_HEADER
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)


class Routed(Struct):
    outgoing: dict[str, list[Outgoing]]
    """Dead letters come first, so that while their topic is unwritable no retry repeats the records."""
    messages: Sequence[Message]
    """Those of which `batch` was made."""
    batch: Batch
    letters: list[Letter]


class Router:
    def __init__(
        self, settings: StreamSettings, topics: Topics, pipeline: Pipeline, formats: Formats
    ) -> None:
        self._settings, self._pipeline, self._formats = settings, pipeline, formats
        self._output, self._dead = (topics.outputs[name] for name in settings.outputs)
        if self._output.compacted:
            log.info("%s is compacted, so a post without a key is a dead letter", settings.output_topic)
        latest = Message(max(topics.inputs, key=len), 1 << 31, 1 << 63, 1 << 63, None, None, [])
        self._room = self._output.max_bytes - size_of(None, None, self._record_sources([latest])[0])

    def route(self, messages: Sequence[Message]) -> Routed:
        unreadable = "a header's name is not UTF-8; the letter has the key and the value alone"
        letters = [
            Letter(message, BAD_HEADERS, unreadable) for message in messages if message.headers is None
        ]
        letters += self._formats.decode(_without(messages, letters))
        messages = _without(messages, letters)
        try:
            batch, unfit = self._process(messages)
        except Exception:
            # A bug that one post sets off must not block its partition through every restart.
            letters += filter(None, map(self._try_alone, messages))
            messages = _without(messages, letters)
            batch, unfit = self._process(messages)
        if unfit := unfit + self._unfit_for_output(messages, batch):
            # Rare, so the rest is simply done again: a page of posts then goes out whole or not at all.
            letters += unfit
            messages = _without(messages, unfit)
            batch = self._process(messages)[0]
        letters += [Letter(messages[each.index], each.reason, each.detail) for each in batch.rejections]
        letters.sort(key=lambda letter: letter.message.offset)
        outgoing = {}
        if letters:
            sources = self._sources([letter.message for letter in letters])
            outgoing[self._settings.dead_letter_topic] = [
                part
                for letter, source in zip(letters, sources, strict=True)
                for part in write_letter(letter, source, self._dead)
            ]
        if batch.records:
            origins = [messages[index] for index in batch.record_origins]
            count = self._output.partitions
            outgoing[self._settings.output_topic] = [
                (
                    m.partition % count if m.key is None else None,
                    m.key,
                    record,
                    _carried(m.headers) + own if m.headers else own,
                )
                for m, record, own in zip(origins, batch.records, self._record_sources(origins), strict=True)
            ]
        return Routed(outgoing, messages, batch, letters)

    def _process(self, messages: Sequence[Message]) -> tuple[Batch, list[Letter]]:
        return self._formats.process(self._pipeline, messages)

    def _try_alone(self, message: Message) -> Letter | None:
        try:
            self._process([message])
        except Exception as error:
            # Without the error's own message, which may quote the post.
            stack = "".join(traceback.format_tb(error.__traceback__))
            log.warning("a post raised %s", type(error).__name__, extra={"traceback": stack})
            return Letter(
                message, INTERNAL_ERROR, f"it raised {type(error).__name__}, which is a bug in unslang"
            )
        return None

    def _record_sources(self, messages: Sequence[Message]) -> list[list[Header]]:
        return self._sources(messages) if self._settings.source_headers else [[]] * len(messages)

    def _sources(self, messages: Sequence[Message]) -> list[list[Header]]:
        """The headers that say where each message came from. Most are shared, so each is made once."""
        topics = {name: (SOURCE_TOPIC, name.encode()) for name in {m.topic for m in messages}}
        partitions = {p: (SOURCE_PARTITION, b"%d" % p) for p in {m.partition for m in messages}}
        times = {t: (SOURCE_TIMESTAMP, b"%d" % t) for t in {m.timestamp for m in messages}}
        return [
            [topics[m.topic], partitions[m.partition], (SOURCE_OFFSET, b"%d" % m.offset), times[m.timestamp]]
            for m in messages
        ]

    def _unfit_for_output(self, messages: Sequence[Message], batch: Batch) -> list[Letter]:
        letters = self._oversized(messages, batch)
        if self._output.compacted:
            output = self._settings.output_topic
            detail = (
                f"it has no key, which {output} needs since it is compacted; "
                f"give each post a key, or set cleanup.policy of {output} to delete"
            )
            # Not a message that gives no record, such as a keep-alive.
            keyless = [
                messages[index] for index in sorted(set(batch.record_origins)) if messages[index].key is None
            ]
            letters += [Letter(message, NO_KEY, detail) for message in _without(keyless, letters)]
        return letters

    def _oversized(self, messages: Sequence[Message], batch: Batch) -> list[Letter]:
        longest = max(map(len, filter(None, batch.records)), default=0)
        if (
            longest + max([_envelope(m) if m.headers else len(m.key or b"") for m in messages], default=0)
            <= self._room
        ):
            return []
        sizes = {
            index: size
            for index, record in zip(batch.record_origins, batch.records, strict=True)
            if (size := len(record or b"") + _envelope(messages[index])) > self._room
        }
        advice = (
            f"raise max.message.bytes of {self._settings.output_topic}, or set --no-keep-post or --fields"
        )
        return [
            Letter(
                messages[i],
                RECORD_TOO_LARGE,
                f"its record needs {size:,} bytes and {self._room:,} fit; {advice}",
            )
            for i, size in sizes.items()
        ]


def _carried(headers: list[Header]) -> list[Header]:
    """Without the name of the input's schema, by which a consumer would try to read the record."""
    return [header for header in headers if header[0] != ID_HEADER]


def _envelope(message: Message) -> int:
    """The bytes that a message's key and headers add to its record."""
    return size_of(message.key, None, message.headers or ()) - size_of(None, None, ())


def _without(messages: Sequence[Message], letters: Sequence[Letter]) -> Sequence[Message]:
    gone = {id(letter.message) for letter in letters}
    return [message for message in messages if id(message) not in gone] if gone else messages
