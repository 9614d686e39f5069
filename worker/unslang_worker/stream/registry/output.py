"""The two ways of publishing Avro: as records, and as the input's own messages with fields added."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from unslang_worker.pipeline.pipeline import Batch
from unslang_worker.stream.client import Message
from unslang_worker.stream.dead_letters import NOT_ENRICHABLE, Letter
from unslang_worker.stream.errors import Refused
from unslang_worker.stream.registry.avro import record_writer, shipped_schema, with_fields
from unslang_worker.stream.registry.framing import frame_for, schema_name, split_frame
from unslang_worker.stream.registry.server import Registry


class AvroRecords:
    """Under the shipped schema."""

    encode: Callable[[Struct], bytes]

    def __init__(self, registry: Registry, topic: str) -> None:
        self._registry, self._subject = registry, f"{topic}-value"

    def start(self) -> None:
        self.encode = record_writer(frame_for(self._registry.register(self._subject, shipped_schema())))

    def describe(self) -> str:
        """Changes nothing. Raises `Refused` if `start` would."""
        if id := self._registry.id_of(self._subject, shipped_schema()):
            return f"{self._subject} has the record's schema, as id {id}"
        if not self._registry.would_take(self._subject, shipped_schema()):
            raise Refused(
                f"{self._subject} holds a schema that the record's does not fit; name another output_topic"
            )
        return f"the worker will register the record's schema under {self._subject}"

    def prepare(self, frame: bytes) -> None:
        """Called for each input whose schema has been read, where the registry may still be waited for."""

    def finish(self, messages: Sequence[Message], batch: Batch) -> list[Letter]:
        """Complete the batch's records, or else name the messages that can give none."""
        return []


class EnrichedAvro(AvroRecords):
    """Under each input's own schema with more fields, which a reader of the old one passes over."""

    def __init__(self, registry: Registry, topic: str, names: Sequence[str]) -> None:
        super().__init__(registry, topic)
        self._names = names
        self._frames: dict[bytes, bytes] = {}
        """The output's frame for each input's; empty for one that is no Avro record."""
        self.encode = record_writer(b"", names)
        self._nothing = self.encode(Struct())

    def start(self) -> None:
        pass

    def describe(self) -> str:
        return f"the worker will register each input's schema, with the added fields, under {self._subject}"

    def prepare(self, frame: bytes) -> None:
        if frame not in self._frames:
            schema = with_fields(self._registry.schema(schema_name(frame)), self._names)
            self._frames[frame] = frame_for(self._registry.register(self._subject, schema)) if schema else b""

    def finish(self, messages: Sequence[Message], batch: Batch) -> list[Letter]:
        added = dict(zip(batch.origins, batch.records, strict=True))
        added |= dict.fromkeys(batch.other_events, self._nothing)
        items, letters = Counter(batch.origins), []
        batch.record_origins, batch.records = [], []
        for index, fields in sorted(added.items()):
            frame, body = split_frame(messages[index]) or (b"", b"")
            if fields is None or (self._frames.get(frame) and items[index] <= 1):
                batch.record_origins.append(index)
                batch.records.append(fields and b"%b%b%b" % (self._frames[frame], body, fields))
            else:
                detail = "only an Avro record of one post can be enriched as Avro; set --output-format json"
                letters.append(Letter(messages[index], NOT_ENRICHABLE, detail))
        return letters
