"""What the topics carry: JSON as it is, or what a Schema Registry describes."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

import msgspec

from unslang.errors import OptionError
from unslang_worker.pipeline.pipeline import Batch, Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.client import Message
from unslang_worker.stream.dead_letters import NEEDS_REGISTRY, Letter
from unslang_worker.stream.registry.framing import UnreadableMessage, schema_name, split_frame
from unslang_worker.stream.settings import StreamSettings

if TYPE_CHECKING:
    from unslang_worker.stream.registry.output import AvroRecords
    from unslang_worker.stream.registry.server import Registry

_EXTRA = ("confluent_kafka", "fastavro", "authlib", "cachetools", "google", "google.protobuf", "google.type")


class Formats:
    """`start` and `decode` may raise `RegistryUnavailable` or `Refused`."""

    def __init__(self, settings: StreamSettings, text: TextSettings) -> None:
        """Sends nothing. Raises `OptionError`."""
        self.registry: Registry | None = None
        self.avro: AvroRecords | None = None
        self._plain = text.plain_text
        self._decode: Callable[[bytes, bytes], bytes] = _ask_for_a_registry
        if not settings.schema_registry_url:
            return
        if not all(map(find_spec, _EXTRA)):
            raise OptionError(
                "the Schema Registry is an extra: run `pip install '.[registry]'` in the project's folder"
            )
        from unslang_worker.stream.registry import decoder, output, server

        self.registry = server.Registry(settings)
        self._decode = decoder.Decoder(self.registry).decode
        if settings.output_format == "avro" and text.enrich:
            self.avro = output.EnrichedAvro(self.registry, settings.output_topic, text.chosen_fields)
        elif settings.output_format == "avro":
            self.avro = output.AvroRecords(self.registry, settings.output_topic)

    def start(self) -> None:
        """Call this first, and after each outage until it returns."""
        if self.registry:
            self.registry.check()
        if self.avro:
            self.avro.start()

    def decode(self, messages: Sequence[Message]) -> list[Letter]:
        """Set `decoded` in each message that names a schema. Returns those that can't be read."""
        letters = []
        for message in [m for m in messages if m.headers or (m.value and not m.value[0])]:
            if framed := split_frame(message):
                try:
                    decoded = self._decode(*framed)
                    message.decoded = _bare_text(decoded) if self._plain else decoded
                    if self.avro:
                        self.avro.prepare(framed[0])
                except UnreadableMessage as error:
                    letters.append(Letter(message, error.reason, error.detail))
        return letters

    def process(self, pipeline: Pipeline, messages: Sequence[Message]) -> tuple[Batch, list[Letter]]:
        """The records of messages that `decode` has passed, and any that the output's format can't take."""

        def place(index: int) -> str:
            message = messages[index]
            return f"{message.topic}:{message.partition}:{message.offset}"

        values = [message.value if message.decoded is None else message.decoded for message in messages]
        if not self.avro:
            return pipeline.process(values, place), []
        batch = pipeline.process(values, place, self.avro.encode)
        return batch, self.avro.finish(messages, batch)


def _ask_for_a_registry(frame: bytes, body: bytes) -> bytes:
    raise UnreadableMessage(
        NEEDS_REGISTRY,
        "it is Avro, Protobuf or JSON Schema in the framing of Confluent's Schema Registry "
        f"(schema {schema_name(frame)}); set --schema-registry-url",
    )


def _bare_text(decoded: bytes) -> bytes:
    try:
        return msgspec.json.decode(decoded, type=str).encode()
    except msgspec.DecodeError:
        raise UnreadableMessage(
            "no-text", "its schema has fields, not a bare text; drop --plain-text"
        ) from None
