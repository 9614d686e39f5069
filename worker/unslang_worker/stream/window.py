"""Reads a time window of the output topic."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime

from unslang_worker.stream.client import Message
from unslang_worker.stream.reader import TopicReader
from unslang_worker.stream.settings import StreamSettings


def read_window(settings: StreamSettings, since: datetime, until: datetime | None) -> Iterator[Message]:
    """The committed messages published from `since` to just before `until`, or to the present end."""
    with closing(TopicReader(settings, settings.output_topic)) as reader:
        ends = reader.ends(reader.partitions())
        starts = reader.offsets_at(since, ends)
        yield from reader.read(starts, reader.offsets_at(until, ends) if until else ends)
