"""The user's own message, with the chosen fields added to it."""

import json
from collections.abc import Container, Iterable, Sequence

import msgspec
from msgspec import Raw, Struct

from unslang_worker.pipeline.posts import Deletion, Post
from unslang_worker.pipeline.records import encode_record, to_json

_decode_shallow = msgspec.json.Decoder(dict[str, Raw]).decode


def free_name(name: str, taken: Container[str]) -> str:
    """A field of the user's is never overwritten: ours takes a prefix, as a table's added column does."""
    while name in taken:
        name = f"unslang_{name}"
    return name


class Enricher:
    def __init__(self, names: Iterable[str]) -> None:
        # Where a message may have one of our names already. Letters and `_` can be written as escapes.
        self._signs = [*(b'"%b"' % name.encode() for name in names), b"\\u006", b"\\u007", b"\\u005"]

    def enriched(self, item: Post | Deletion, added: Struct) -> Raw:
        """The item's own JSON, byte for byte, and then the fields of `added`. A deletion gains nothing."""
        fields = encode_record(added) if type(item) is Post else b"{}"
        if item.in_page:
            item.in_page[1].update(_renamed(fields, item.in_page[1]))
            return Raw(to_json(item.in_page[1]))
        own = bytes(item.source or b"").strip()
        if not own.startswith(b"{"):
            own = b'{"text":%b}' % own
        if any(map(own.__contains__, self._signs)):
            fields = to_json(_renamed(fields, _keys(own)))
        return Raw(own if fields == b"{}" else b"%b,%b" % (own[:-1], fields[1:]))


def whole_messages(
    messages: Sequence[bytes | None],
    made: Iterable[tuple[int, Post | Deletion | None, bytes | None]],
    others: Iterable[int],
) -> dict[int, bytes | None]:
    """One output for each message, by its index: a page stays a page, and `others` pass as they came.

    `made` has each item with its message's index and what `Enricher.enriched` gave.
    """
    outputs = {index: messages[index] for index in others}
    for index, item, enriched in made:
        if index not in outputs:
            outputs[index] = to_json(item.in_page[0]) if item and item.in_page else enriched
    return dict(sorted(outputs.items()))


def _keys(message: bytes) -> Container[str]:
    try:
        return _decode_shallow(message)
    except msgspec.DecodeError:  # For half an emoji.
        return set(json.loads(message))


def _renamed(fields: bytes, taken: Container[str]) -> dict[str, object]:
    return {free_name(name, taken): value for name, value in json.loads(fields).items()}
