"""From a message's bytes to the posts and deletions in it."""

import codecs
import json
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw

from unslang import MAX_TEXT_LENGTH
from unslang_worker import platforms
from unslang_worker.platforms import Fields, KnownFields, as_id, dig, included_by, includes, own_id
from unslang_worker.posts import MAX_MESSAGE_BYTES, TOO_DEEP, TOO_LARGE, Deletion, Post, UnusableMessage
from unslang_worker.records import to_json

_SIMPLE_FIELDS: dict[str, Any] = {
    # These may only be null, so that a platform's post fails to decode.
    **{name: (name, None, None) for name in KnownFields.__annotations__},
    **{name: (name, str | int | None, None) for name in ("user", "account")},  # A platform's are objects.
    "text": ("text", str),
    "id": ("id", str | int, ""),
    "lang": ("lang", str | None, None),
}
_Simple = msgspec.defstruct("_Simple", _SIMPLE_FIELDS.values(), kw_only=True, gc=False)
_decode_simple = msgspec.json.Decoder(_Simple).decode
_decode_known = msgspec.json.Decoder(KnownFields).decode
_decode_whole = msgspec.json.Decoder().decode
_PAGE_FIELDS = ("data", "statuses", "results", "posts", "tweets")
_MAX_PAGE_GROWTH = 4 * MAX_MESSAGE_BYTES


class MessageReader:
    """Reads messages of any known platform, or those of one shape that the settings describe."""

    def __init__(self, text_field: str | None = None, id_field: str | None = None, plain: bool = False):
        self._text_field = text_field
        self._id_field = id_field
        self._plain = plain
        self._by_platform = not (text_field or id_field or plain)

    def read_simple(self, messages: Sequence[Any]) -> list[Post] | None:
        """A post for each message, if every one is a sound object with a `text`, and from no platform.

        It takes half the time of `read_common`, to which None leaves the messages.
        """
        if not self._by_platform:
            return None
        try:
            found: list[Any] = list(map(_decode_simple, messages))
            b"".join([each for each in messages if not each.isascii()]).decode()  # As in `read_common`.
        except (ValueError, TypeError, RecursionError):
            return None
        if max(map(len, messages), default=0) > MAX_TEXT_LENGTH:
            return None
        return [
            Post(str(each.id), each.text, each.lang, None, source)
            for each, source in zip(found, map(Raw, messages), strict=True)
        ]

    def read_common(self, message: bytes) -> Post | None:
        """The post in an ordinary, sound message, at the least cost. None leaves the message to `read`."""
        # A message this short can't pass any limit.
        if not self._by_platform or len(message) > MAX_TEXT_LENGTH:
            return None
        try:
            fields: Any = _decode_known(message)
            if not message.isascii():
                message.decode()  # msgspec doesn't check the strings that it skips.
        except (ValueError, RecursionError):
            return None
        post = platforms.find_post(fields)
        if post:
            post.source = Raw(message)
        return post

    def read(self, message: bytes) -> list[Post | Deletion]:
        """All that a message holds: nothing, for a like or an empty page. Raises `UnusableMessage`."""
        message = message.removeprefix(codecs.BOM_UTF8)
        text = decode_text(message)
        try:
            if self._plain:
                found: list[Post | Deletion] = [Post("", text, source=Raw(to_json(text)))]
            else:
                found = self._read_value(*_parse(message, text))
        except RecursionError:
            raise UnusableMessage("too-deep", TOO_DEEP) from None
        for item in found:
            if isinstance(item, Post):
                check_length(item.text)
        return found

    def _read_value(self, value: Any, source: Raw) -> list[Post | Deletion]:
        if type(value) is list:
            return self._read_page(value, {}, source)
        if type(value) is not dict:
            raise UnusableMessage("no-text", "not a JSON object; for bare texts, set --plain-text")
        if item := self._find(value, {}):
            item.source = source
            return [item]
        if any(type(each) is dict and platforms.is_notice(each) for each in (value, value.get("data"))):
            return []
        for name in _PAGE_FIELDS:
            if type(value.get(name)) is list:
                return self._read_page(value[name], value, source)
        raise UnusableMessage("no-text", self._no_text(value))

    def _find(self, fields: Fields, tweets: dict[str, Fields]) -> Post | Deletion | None:
        """The one post or deletion in an object, or in the envelope that a platform puts around it."""
        if item := self._find_bare(fields, tweets):
            return item
        inner = fields.get("data") or fields.get("tweet")
        if fields.get("event") in ("update", "status.update"):
            # Mastodon's stream holds the status as JSON inside a string.
            inner = fields.get("payload")
            if type(inner) is str:
                inner = _parse(inner.encode(errors="backslashreplace"), inner)[0]
        return self._find_bare(inner, includes(fields)["tweets"]) if type(inner) is dict else None

    def _find_bare(self, fields: Fields, tweets: dict[str, Fields]) -> Post | Deletion | None:
        if self._text_field:
            text = _field(fields, self._text_field)
            lang = fields.get("lang")
            post = (
                Post(own_id(fields), text, lang if type(lang) is str else None) if type(text) is str else None
            )
        else:
            post = platforms.find_post(fields, tweets)
        if post and self._id_field:
            post.id = as_id(_field(fields, self._id_field))
        return post or platforms.find_deletion(fields)

    def _read_page(self, members: list[Any], page: Fields, source: Raw) -> list[Post | Deletion]:
        """Each post keeps its own part of the page: a hundred copies of the whole would swamp the topic."""
        included = includes(page)
        found = []
        size = 0
        for number, fields in enumerate(members, 1):
            if type(fields) is not dict:
                raise UnusableMessage("no-text", f"item {number} of the page is not a JSON object")
            item = self._find(fields, included["tweets"])
            if item is None:
                if platforms.is_notice(fields):
                    continue
                raise UnusableMessage("no-text", f"item {number} of the page: {self._no_text(fields)}")
            if len(members) == 1:
                item.source = source
            elif "includes" in page:
                item.source = Raw(to_json({"data": fields, "includes": included_by(fields, included)}))
            else:
                item.source = Raw(to_json(fields))
            size += len(item.source)
            if size > _MAX_PAGE_GROWTH:
                raise UnusableMessage(
                    "too-large", f"the page's posts come to over {_MAX_PAGE_GROWTH >> 20} MiB"
                )
            found.append(item)
        return found

    def _no_text(self, fields: Fields) -> str:
        wanted = self._text_field or "text"
        if wanted in fields:
            return f"the field {wanted!a} is not a string"
        names = ", ".join(ascii(name[:30]) for name in list(fields)[:12]) or "none"
        return f"no field {wanted!a} (the fields are {names}); name the text's with --text-field"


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


def _parse(message: bytes, text: str) -> tuple[Any, Raw]:
    """A message's value, and the message as valid JSON."""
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
