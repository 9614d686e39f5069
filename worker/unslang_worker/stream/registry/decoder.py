"""Turns a framed message into JSON, by the schema that it names."""

import time
from collections.abc import Callable
from typing import Any

from confluent_kafka.schema_registry import Schema

from unslang.errors import UnslangError
from unslang_worker.pipeline.records import to_json
from unslang_worker.stream.dead_letters import BAD_PAYLOAD, BAD_SCHEMA
from unslang_worker.stream.registry.avro import avro_reader
from unslang_worker.stream.registry.framing import UnreadableMessage, schema_name
from unslang_worker.stream.registry.protobuf import FORM, protobuf_reader
from unslang_worker.stream.registry.server import Registry

_MOST_KEPT = 1000
_DOUBT_SECONDS = 2
"""How long a missing schema is not asked for again. Short, since a replica may just have lagged."""


class Decoder:
    """Asks the registry once for each schema. Confluent's deserializers cost more than normalizing does."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._readers: dict[bytes, Callable[[bytes], Any]] = {}
        self._faults: dict[bytes, tuple[float, str, str]] = {}

    def decode(self, frame: bytes, body: bytes) -> bytes:
        """Raises `UnreadableMessage`, or what `Registry` raises."""
        read = self._readers.get(frame) or self._load(frame)
        try:
            return body if read is bytes else to_json(read(body))
        except Exception as error:  # Whatever damaged bytes set off. Its words may quote the post.
            detail = f"it does not fit schema {schema_name(frame)}, which it names ({type(error).__name__})"
            raise UnreadableMessage(BAD_PAYLOAD, detail) from None

    def _load(self, frame: bytes) -> Callable[[bytes], Any]:
        if (fault := self._faults.get(frame)) and time.monotonic() < fault[0]:
            raise UnreadableMessage(*fault[1:])
        for kept in (self._readers, self._faults):
            if len(kept) > _MOST_KEPT:
                kept.clear()
        try:
            name = schema_name(frame)
            reader = self._readers[frame] = self._reader_for(name, self._registry.schema(name))
        except UnreadableMessage as error:
            self._faults[frame] = time.monotonic() + _DOUBT_SECONDS, error.reason, error.detail
            raise
        return reader

    def _reader_for(self, name: int | str, schema: Schema) -> Callable[[bytes], Any]:
        kind = schema.schema_type or "AVRO"
        try:
            if kind == "JSON":
                return bytes
            if kind == "PROTOBUF":
                return protobuf_reader(self._registry, self._registry.schema(name, FORM))
            return avro_reader(self._registry, schema)
        except (UnslangError, UnreadableMessage):
            raise
        except Exception as error:
            advice = f"; the registry must support format={FORM}" if kind == "PROTOBUF" else ""
            detail = f"its {kind} schema {name} can't be parsed ({type(error).__name__}){advice}"
            raise UnreadableMessage(BAD_SCHEMA, detail) from None
