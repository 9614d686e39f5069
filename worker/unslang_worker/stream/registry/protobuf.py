"""Reads Protobuf by the registry's descriptors, so that no generated code is needed."""

import base64
from collections.abc import Callable
from functools import cache
from typing import Any

import confluent_kafka.schema_registry.protobuf  # noqa: F401  # It loads the types that need no reference.
from confluent_kafka.schema_registry import Schema
from google.protobuf import descriptor_pool, json_format, message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from unslang_worker.stream.registry.server import Registry

FORM = "serialized"
"""Asks for a file's descriptor in place of its source."""


def protobuf_reader(registry: Registry, schema: Schema) -> Callable[[bytes], Any]:
    pool, added = descriptor_pool.DescriptorPool(), set[str]()

    def add(name: str, schema: Schema | None) -> Any:
        """A file, after all that it imports. One without a schema is a well-known type's."""
        added.add(name)
        if schema:
            encoded = base64.b64decode(schema.schema_str or "", validate=True)
        else:
            encoded = descriptor_pool.Default().FindFileByName(name).serialized_pb
        file = FileDescriptorProto.FromString(encoded)
        file.name = name
        references = {each.name: each for each in (schema and schema.references) or ()}
        for imported in file.dependency:
            if imported not in added:
                reference = references.get(imported)
                add(imported, registry.referenced(reference, FORM) if reference else None)
        pool.Add(file)
        return file

    root = add("unslang-root.proto", schema)

    @cache
    def class_at(path: tuple[int, ...]) -> Any:
        name, kinds = root.package, root.message_type
        for index in path:
            name, kinds = f"{name}.{kinds[index].name}", kinds[index].nested_type
        return message_factory.GetMessageClass(pool.FindMessageTypeByName(name.lstrip(".")))

    def read(body: bytes) -> Any:
        path, start = _message_path(body)
        return json_format.MessageToDict(
            class_at(path).FromString(body[start:]),
            always_print_fields_with_no_presence=True,  # An empty text is a text.
            preserving_proto_field_name=True,
            descriptor_pool=pool,
        )

    return read


def _message_path(body: bytes) -> tuple[tuple[int, ...], int]:
    """Which of its file's messages this is, and where it starts. A count of 0 stands for the first."""
    count, at = _varint(body, 0)
    path = []
    for _ in range(count):
        index, at = _varint(body, at)
        path.append(index)
    return tuple(path) or (0,), at


def _varint(body: bytes, at: int) -> tuple[int, int]:
    """In zigzag form, and never negative here."""
    number = 0
    for shift in range(0, 35, 7):
        number, at = number | (body[at] & 127) << shift, at + 1
        if body[at - 1] < 128:
            return number >> 1, at
    raise ValueError("the number is too long")
