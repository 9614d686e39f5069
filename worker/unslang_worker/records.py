"""The record that leaves the pipeline, as JSON. record.schema.json describes it for other programs."""

import json
from typing import Any

import msgspec
from msgspec import Raw, Struct

from unslang import Edit, Entity, Result

SCHEMA_VERSION = 1

_encode = msgspec.json.Encoder().encode


class Record(Struct, gc=False, omit_defaults=True):
    """A normalized post."""

    schema: int
    id: str
    text: str
    normalized: str
    lang: str
    edits: list[Edit]
    entities: list[Entity]
    unknown: list[str]
    words: int
    oov: int
    pack: str
    dictionary: int
    native: str | None = None
    post: Raw | None = None


class DeletionRecord(Struct, gc=False, omit_defaults=True):
    """Tells consumers to forget the post `id`."""

    schema: int
    id: str
    deleted: bool
    post: Raw | None = None


def encode_record(id: str, result: Result, post: Raw | None = None, native: str | None = None) -> bytes:
    """The record of one post. `post` is the input message, which must be valid JSON."""
    record = Record(
        SCHEMA_VERSION,
        id,
        result.text,
        result.normalized,
        result.lang,
        result.edits,
        result.entities,
        result.unknown,
        result.words,
        result.oov,
        result.pack,
        result.dictionary,
        native,
        post,
    )
    try:
        return _encode(record)
    except UnicodeEncodeError:
        return _encode_with_surrogates(record)


def encode_deletion(id: str, post: Raw | None = None) -> bytes:
    """The record of a deletion notice."""
    return _encode_with_surrogates(DeletionRecord(SCHEMA_VERSION, id, True, post))


def to_json(value: Any) -> bytes:
    """Compact JSON in UTF-8, in which a lone surrogate is an escape."""
    try:
        return _encode(value)
    except UnicodeEncodeError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=msgspec.to_builtins)
        return text.encode(errors="backslashreplace")


def _encode_with_surrogates(record: Record | DeletionRecord) -> bytes:
    head = to_json(msgspec.structs.replace(record, post=None))
    return head if record.post is None else b'%b,"post":%b}' % (head[:-1], record.post)
