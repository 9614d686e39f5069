"""Reads Avro, and writes records in it."""

import json
import re
from collections.abc import Callable, Sequence
from importlib.resources import files
from io import BytesIO
from typing import Any

import msgspec
from confluent_kafka.schema_registry import Schema
from fastavro import parse_schema, schemaless_reader, schemaless_writer
from msgspec import Struct

from unslang_worker.pipeline.enriching import free_name
from unslang_worker.stream.registry.server import Registry

RECORD_SCHEMA = json.loads((files("unslang_worker") / "record.avsc").read_bytes())
_SURROGATE = re.compile("[\ud800-\udfff]")


def avro_reader(registry: Registry, schema: Schema) -> Callable[[bytes], Any]:
    named: dict[str, Any] = {}

    def parse(schema: Schema) -> Any:
        for reference in schema.references or ():
            if reference.name not in named:
                parse(registry.referenced(reference))
        return parse_schema(json.loads(schema.schema_str or ""), named)

    parsed = parse(schema)

    def read(body: bytes) -> Any:
        stream = BytesIO(body)
        value = schemaless_reader(stream, parsed, None)
        if stream.tell() < len(body):
            raise ValueError("bytes are left over")
        return value

    return read


def shipped_schema() -> Schema:
    return Schema(json.dumps(RECORD_SCHEMA), "AVRO")


def record_writer(frame: bytes, names: Sequence[str] = ()) -> Callable[[Struct], bytes]:
    """Writes `frame` and then a record. With `names`, only those fields, which for a deletion are null."""
    parsed = parse_schema(RECORD_SCHEMA | {"fields": _fields(names)} if names else RECORD_SCHEMA)

    def encode(values: dict[str, Any]) -> bytes:
        stream = BytesIO()
        schemaless_writer(stream, parsed, values, disable_tuple_notation=True)
        return frame + stream.getvalue()

    def write(record: Struct) -> bytes:
        values = _values(record)
        if names and values.get("deleted"):
            values = {}
        try:
            return encode(values)
        except UnicodeEncodeError:
            # Avro's strings can't hold half an emoji. One character takes its place, so offsets still hold.
            whole = _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", json.dumps(values, ensure_ascii=False))
            return encode(json.loads(whole))

    return write


def with_fields(schema: Schema, names: Sequence[str]) -> Schema | None:
    """A record's schema with ours at its end, so that their bytes can simply follow a message's own."""
    own = json.loads(schema.schema_str or "") if schema.schema_type in (None, "AVRO") else None
    if not isinstance(own, dict) or own.get("type") != "record":
        return None
    taken = {field["name"] for field in own["fields"]}
    own["fields"] += [field | {"name": free_name(field["name"], taken)} for field in _fields(names)]
    return Schema(json.dumps(own), "AVRO", schema.references)


def _fields(names: Sequence[str]) -> list[dict[str, Any]]:
    return [field for field in RECORD_SCHEMA["fields"] if field["name"] in names]


def _values(record: Struct) -> dict[str, Any]:
    if (post := getattr(record, "post", None)) is not None:
        record = msgspec.structs.replace(record, post=bytes(post).decode())
    values: dict[str, Any] = msgspec.to_builtins(record)
    return values
