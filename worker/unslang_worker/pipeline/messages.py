"""From a message's bytes to the posts and deletions in it."""

import codecs
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec import Raw

from unslang import MAX_TEXT_LENGTH
from unslang_worker.pipeline import pages, platforms
from unslang_worker.pipeline.fields import Fields, as_id, as_string, dig, own_id
from unslang_worker.pipeline.notices import find_deletion, is_other_event, means_deleted
from unslang_worker.pipeline.pages import Included
from unslang_worker.pipeline.platforms import KnownFields
from unslang_worker.pipeline.posts import (
    MAX_JSON_OBJECTS,
    MAX_MESSAGE_BYTES,
    TOO_DEEP,
    TOO_LARGE,
    Deletion,
    Post,
    UnusableMessage,
)
from unslang_worker.pipeline.records import to_json
from unslang_worker.pipeline.simple_posts import read_simple_posts
from unslang_worker.printing import quoted_names

_decode_known = msgspec.json.Decoder(KnownFields).decode
_decode_whole = msgspec.json.Decoder().decode
_ROOM_FOR_NAMES = 600
_MAX_PAGE_GROWTH = 4 * MAX_MESSAGE_BYTES


class MessageReader:
    """Reads messages of any known platform, or those of one shape that the settings describe."""

    def __init__(
        self,
        text_field: str | None = None,
        id_field: str | None = None,
        plain: bool = False,
        whole: bool = False,
    ):
        """With `whole`, a page is left as it is, and each of its items knows its place in it."""
        self._whole = whole
        self._text_field = text_field
        self._id_field = id_field
        self._plain = plain
        self._by_platform = not (text_field or id_field or plain)

    def read_simple(self, messages: Sequence[bytes | None]) -> list[Post] | None:
        """What `read` gives, several times faster, if each message is one simple post with an id."""
        return read_simple_posts(messages) if self._by_platform else None

    def read(self, message: bytes, most: int | None = None) -> list[Post | Deletion]:
        """Up to `most` of what a message holds, which for a like is nothing. Raises `UnusableMessage`."""
        # Most messages are one post, too short to pass any limit. Decoding the rest of a tweet's fields
        # would triple the time that reading it takes.
        if self._by_platform and len(message) <= MAX_TEXT_LENGTH:
            try:
                fields: Any = _decode_known(message)
                if not message.isascii():
                    message.decode()  # msgspec doesn't check the strings that it skips.
            except (ValueError, RecursionError):
                fields = {}
            if not fields.get("deleted") and (post := platforms.find_post(fields, {})):
                post.source = Raw(message)
                return [post]
        if not message.strip():
            return []
        message = message.removeprefix(codecs.BOM_UTF8)
        text = decode_text(message)
        try:
            if self._plain:
                found: list[Post | Deletion] = [Post("", text, source=Raw(to_json(text)))]
            else:
                found = self._read_value(*_parse(message, text), most)
        except RecursionError:
            raise UnusableMessage("too-deep", TOO_DEEP) from None
        for item in found:
            if isinstance(item, Post):
                check_length(item.text)
        return found

    def _read_value(self, value: Any, source: Raw, most: int | None) -> list[Post | Deletion]:
        """Each post keeps its own part of a page: a hundred copies of the whole would swamp the topic."""
        if type(value) not in (dict, list):
            raise UnusableMessage("no-text", "not a JSON object; for bare texts, set --plain-text")
        found = list(islice(self._walk(value, {}), most))
        size = 0
        for item, fields, included in found:
            if self._whole and (len(found) > 1 or fields is not value):
                item.in_page = value, fields
            own = {"data": fields, "includes": pages.included_by(fields, included)} if included else fields
            item.source = source if len(found) == 1 else Raw(to_json(own))
            size += len(item.source)
            if size > _MAX_PAGE_GROWTH:
                raise UnusableMessage(
                    "too-large", f"the page's posts come to over {_MAX_PAGE_GROWTH >> 20} MiB"
                )
        return [item for item, _, _ in found]

    def _walk(self, value: Any, included: Included) -> Iterator[tuple[Post | Deletion, Fields, Included]]:
        """Each post and deletion in an object or an array, with its own object and its page's extras."""
        inner: Fields = {}
        if type(value) is dict:
            item = self._find(value, included)
            if item is None and (inner := _unwrap(value)):
                item = self._find(inner, pages.includes(value))
            if item:
                yield item, value, included
                return
            if is_other_event(value) or is_other_event(inner):
                return
        members = pages.members(value)
        if members is None:
            comment = inner or value
            post = None if self._text_field else platforms.find_collected_post(comment)
            if post is None:
                raise UnusableMessage("no-text", self._no_text(value))
            members = pages.take_replies(comment, remove=not self._whole)
            yield self._identified(post, comment), value, included
        included = pages.includes(value)
        for number, member in enumerate(members, 1):
            if type(member) is not dict:
                raise UnusableMessage("no-text", f"item {number} of the page is not a JSON object")
            try:
                yield from self._walk(member, included)
            except UnusableMessage as error:
                raise UnusableMessage(error.reason, f"item {number} of the page: {error.detail}") from None

    def _find(self, fields: Fields, included: Included) -> Post | Deletion | None:
        """The one post or deletion in an object."""
        if self._text_field:
            text = as_string(_field(fields, self._text_field))
            post = None if text is None else Post(own_id(fields), text, as_string(fields.get("lang")))
        else:
            post = platforms.find_post(fields, included)
        if means_deleted(fields.get("deleted")):
            return self._identified(
                Deletion(post.id if post else own_id(fields) or own_id(_unwrap(fields))), fields
            )
        return self._identified(post, fields) if post else find_deletion(fields)

    def _identified(self, item: Post | Deletion, fields: Fields) -> Post | Deletion:
        if self._id_field:
            item.id = as_id(_field(fields, self._id_field))
        return item

    def _no_text(self, fields: Fields) -> str:
        wanted = self._text_field or "text"
        if wanted in fields:
            return f"the field {wanted!r} is not a string"
        names = quoted_names(list(fields), _ROOM_FOR_NAMES)
        return f"no field {wanted!r} (the fields are {names}); name the text's with --text-field"


def decode_text(message: bytes) -> str:
    """Raises `UnusableMessage` for a message that is too large or is not UTF-8."""
    if len(message) > MAX_MESSAGE_BYTES:
        raise UnusableMessage("too-large", TOO_LARGE)
    try:
        return message.decode()
    except UnicodeDecodeError as error:
        detail = f"not UTF-8 at byte {error.start + 1}; write it as UTF-8 or, for a file, pass --encoding"
        raise UnusableMessage("not-utf8", detail) from None


def check_length(text: str) -> None:
    """Raise `UnusableMessage` for a text that the normalizer would refuse."""
    if len(text) > MAX_TEXT_LENGTH:
        raise UnusableMessage(
            "too-long", f"{len(text):,} characters of text; the limit is {MAX_TEXT_LENGTH:,}"
        )


def check_objects(message: bytes) -> None:
    """Raise `UnusableMessage` for JSON that would take too much memory to decode."""
    if len(message) > MAX_JSON_OBJECTS and message.count(b"{") + message.count(b"[") > MAX_JSON_OBJECTS:
        raise UnusableMessage("too-large", f"over {MAX_JSON_OBJECTS:,} objects and arrays; send it in parts")


def _unwrap(envelope: Fields) -> Fields:
    """The object inside a platform's envelope. Empty if this is none."""
    inner = envelope.get("data") or envelope.get("tweet")
    if envelope.get("$type") == "message" or envelope.get("event") in ("update", "status.update"):
        inner = envelope.get("payload")
        if type(inner) is str:  # Mastodon's stream holds the status as JSON inside a string.
            inner = _parse(inner.encode(errors="backslashreplace"), inner)[0]
    return inner if type(inner) is dict else {}


def _parse(message: bytes, text: str) -> tuple[Any, Raw]:
    """A message's value, and the message as valid JSON."""
    check_objects(message)
    try:
        return _decode_whole(message), Raw(message)
    except msgspec.DecodeError:
        pass
    # msgspec refuses the half emoji at the end of a cut-off text, and the NaN that Python's json writes.
    constants: list[str] = []
    try:
        value = json.loads(text, parse_constant=constants.append)
    except ValueError as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError):
            cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        hint = "" if text.lstrip().startswith(("{", "[")) else "; for bare texts, set --plain-text"
        raise UnusableMessage("not-json", f"not JSON: {cause}{hint}") from None
    return value, Raw(to_json(value) if constants else message)


def _field(fields: Fields, name: str) -> Any:
    return fields[name] if name in fields else dig(fields, *name.split("."))
