"""A fast path for a batch in which every message is as simple as `{"id": 7, "text": "u r gr8"}`.

It gives what `MessageReader.read` would, and leaves any other batch to that. Tests compare the two.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Raw, UnsetType

from unslang import MAX_TEXT_LENGTH
from unslang_worker.pipeline.platforms import KnownFields
from unslang_worker.pipeline.posts import Post

_SIMPLE_FIELDS = [
    ("id", Annotated[str, Meta(min_length=1)] | Annotated[int, Meta(gt=0)]),
    ("text", str),
    ("lang", str | None, None),
]
# A field that means something on some platform has a type that no value fits. Any other is passed over.
_OTHER_FIELDS = KnownFields.__optional_keys__ - {name for name, *_ in _SIMPLE_FIELDS}
_FIELDS: Any = [*_SIMPLE_FIELDS, *((name, UnsetType, UNSET) for name in sorted(_OTHER_FIELDS))]
_decode = msgspec.json.Decoder(msgspec.defstruct("Simple", _FIELDS, gc=False)).decode


def read_simple_posts(messages: Sequence[Any]) -> list[Post] | None:
    """A post for each message; or None, as soon as one of them is of another kind."""
    try:
        if max(map(len, messages)) > MAX_TEXT_LENGTH:
            return None
        found: list[Any] = list(map(_decode, messages))
        b" ".join(messages).decode()  # msgspec doesn't check the strings that it skips.
    except (TypeError, ValueError, RecursionError):  # The first is for a tombstone.
        return None
    return [
        Post(str(each.id), each.text, each.lang, None, source)
        for each, source in zip(found, map(Raw, messages), strict=True)
    ]
