"""The record that leaves the pipeline, as JSON. record.schema.json describes it for other programs."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct

from unslang import Edit, Entity, Result
from unslang_worker.pipeline.posts import Deletion, Post

SCHEMA_VERSION = 1

_encoder = msgspec.json.Encoder()
_encode = _encoder.encode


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
    dictionary_files: tuple[str, ...] | None = None
    native: str | None = None
    post: Raw | None = None


FIELDS: tuple[str, ...] = Record.__struct_fields__


class DeletionRecord(Struct, gc=False, omit_defaults=True):
    """Tells consumers to forget the post `id`, or every post of `account`."""

    schema: int
    id: str
    deleted: bool
    account: str | None = None
    post: Raw | None = None


def post_records(
    posts: Iterable[Post],
    results: Iterable[Result],
    natives: Iterable[str | None],
    keep_post: bool,
    files: tuple[str, ...],
) -> list[Record]:
    """`files` are the dictionary's."""
    named = files or None
    return [
        Record(
            SCHEMA_VERSION,
            post.id,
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
            named,
            native,
            post.source if keep_post else None,
        )
        for post, result, native in zip(posts, results, natives, strict=False)
    ]


def deletion_record(deletion: Deletion, post: Raw | None = None) -> DeletionRecord:
    return DeletionRecord(SCHEMA_VERSION, deletion.id, True, deletion.account, post)


def encode_record(record: Struct | Raw) -> bytes:
    """Like `to_json`, with `post` as it came."""
    try:
        return _encode(record)
    except UnicodeEncodeError:
        if not isinstance(record, Struct) or (post := getattr(record, "post", None)) is None:
            return to_json(record)
        return b'%b,"post":%b}' % (to_json(msgspec.structs.replace(record, post=None))[:-1], post)


def encode_lines(records: Sequence[Struct | Raw]) -> bytes:
    """JSON Lines. One buffer for them all takes two thirds of the time of one each."""
    try:
        return _encoder.encode_lines(records)
    except UnicodeEncodeError:
        return b"\n".join([*map(encode_record, records), b""])


def encode_each(records: Sequence[Struct | Raw | None]) -> Sequence[bytes | None]:
    """None stays None."""
    if all(records):
        with suppress(UnicodeEncodeError):
            return list(map(_encode, records))
    return [None if each is None else encode_record(each) for each in records]


def to_json(value: Any) -> bytes:
    """Compact JSON in UTF-8, in which a lone surrogate is an escape."""
    try:
        return _encode(value)
    except UnicodeEncodeError:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=msgspec.to_builtins)
        return text.encode(errors="backslashreplace")
