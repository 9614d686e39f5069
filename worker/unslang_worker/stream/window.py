"""Reads a time window of the output topic."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime

from unslang_worker.pipeline.records import to_json
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Message
from unslang_worker.stream.cluster import LATEST, Offsets
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.reader import offsets_at
from unslang_worker.stream.settings import StreamSettings


def read_window(settings: StreamSettings, since: datetime, until: datetime | None) -> Iterator[Message]:
    """The committed messages from `since` to just before `until`, or to the present end, as JSON."""
    topic, formats = settings.output_topic, Formats(replace(settings, output_format="json"), TextSettings())
    with closing(choose_backend(settings).cluster(settings)) as cluster:
        ends = offsets_at(cluster, settings, topic, LATEST)

        def first_from(time: datetime) -> Offsets:
            firsts = offsets_at(cluster, settings, topic, max(int(time.timestamp() * 1000), 0))
            return {p: firsts[p] if 0 <= firsts[p] < end else end for p, end in ends.items()}

        for message in cluster.read(topic, first_from(since), first_from(until) if until else ends):
            formats.decode([message])
            if message.decoded:
                message.value = _as_json_record(message.decoded)
            yield message


def _as_json_record(decoded: bytes) -> bytes:
    """In Avro, a field that JSON leaves out is null, and `post` is a string."""
    try:
        fields = {name: value for name, value in json.loads(decoded).items() if value is not None}
        return to_json(fields | {"post": json.loads(fields.get("post", "null"))})
    except (ValueError, TypeError, AttributeError):
        return decoded  # It is no record, which the caller will find too.
