"""The form of a dead letter: the input message as it came, with its reason and origin in headers."""

from collections.abc import Iterator

import msgspec

from unslang_worker.pipeline.posts import REJECTION_REASONS
from unslang_worker.stream.client import Header, Message, Outgoing, Topic, size_of
from unslang_worker.stream.errors import Refused

SOURCE_TOPIC = "unslang.source.topic"
SOURCE_PARTITION = "unslang.source.partition"
SOURCE_OFFSET = "unslang.source.offset"
SOURCE_TIMESTAMP = "unslang.source.timestamp"
SCHEMA = "unslang.error.schema"
REASON = "unslang.error.reason"
DETAIL = "unslang.error.detail"
PART = "unslang.error.part"

BAD_HEADERS = "bad-headers"
NO_KEY = "no-key"
RECORD_TOO_LARGE = "record-too-large"
INTERNAL_ERROR = "internal-error"
NEEDS_REGISTRY = "needs-registry"
UNKNOWN_SCHEMA = "unknown-schema"
BAD_SCHEMA = "bad-schema"
BAD_PAYLOAD = "bad-payload"
NOT_ENRICHABLE = "not-enrichable"
OF_SCHEMAS = (NEEDS_REGISTRY, UNKNOWN_SCHEMA, BAD_SCHEMA, BAD_PAYLOAD, NOT_ENRICHABLE)
REASONS = (*REJECTION_REASONS, BAD_HEADERS, NO_KEY, INTERNAL_ERROR, *OF_SCHEMAS)

_SCHEMA_VERSION = b"1"
_Whole = tuple[bytes | None, bytes | None, list[Header]]


class Letter(msgspec.Struct, frozen=True):
    """A message that gave no record, and why."""

    message: Message
    reason: str
    detail: str


def write_letter(letter: Letter, source: list[Header], topic: Topic) -> Iterator[Outgoing]:
    """One message or, for a letter too large for its topic, numbered parts that together hold all of it."""
    message = letter.message
    own: list[Header] = [(SCHEMA, _SCHEMA_VERSION), (REASON, letter.reason.encode())]
    own += [(DETAIL, letter.detail.encode()), *source]
    carried = message.headers or []
    partition = message.partition % topic.partitions
    if size_of(message.key, message.value, carried + own) <= topic.max_bytes:
        yield partition if message.key is None else None, message.key, message.value, carried + own
        return
    whole = msgspec.msgpack.encode((message.key, message.value, carried))
    room = topic.max_bytes - size_of(None, None, [*own, (PART, b"9999999/9999999")])
    if room < 1024:
        raise Refused(
            f"the dead-letter topic takes only {topic.max_bytes} bytes; raise its max.message.bytes"
        )
    starts = range(0, len(whole), room)
    for number, start in enumerate(starts, 1):
        yield partition, None, whole[start : start + room], [*own, (PART, b"%d/%d" % (number, len(starts)))]


class LetterReader:
    """Turns the dead-letter topic's messages back into the input's."""

    def __init__(self) -> None:
        self._parts: dict[tuple[object, ...], list[Message]] = {}

    def read(self, message: Message) -> Letter | None:
        """The letter that `message` completes, if any. Raises `ValueError` for a stray message."""
        headers = message.headers or []
        marks = [index for index, (name, _) in enumerate(headers) if name == SCHEMA]
        if not marks:
            raise ValueError("it was not written by unslang")
        own = {name: value or b"" for name, value in headers[marks[-1] :]}
        if own[SCHEMA] != _SCHEMA_VERSION:
            raise Refused("the dead-letter topic was written by a newer unslang; upgrade to replay it")
        whole: _Whole | None = (message.key, message.value, headers[: marks[-1]])
        if PART in own:
            whole = self._join(message, own)
        if whole is None:
            return None
        partition, offset, time = (
            int(own[name]) for name in (SOURCE_PARTITION, SOURCE_OFFSET, SOURCE_TIMESTAMP)
        )
        original = Message(own[SOURCE_TOPIC].decode(), partition, offset, time, *whole)
        return Letter(original, own[REASON].decode(), own[DETAIL].decode())

    def first_unfinished(self, partition: int) -> int | None:
        """The offset of the earliest part in `partition` that still waits for the rest of its letter."""
        firsts = [parts[0] for parts in self._parts.values()]
        return min((first.offset for first in firsts if first.partition == partition), default=None)

    def _join(self, message: Message, own: dict[str, bytes]) -> _Whole | None:
        number, total = map(int, own[PART].split(b"/"))
        origin = (own[SOURCE_TOPIC], own[SOURCE_PARTITION], own[SOURCE_OFFSET])
        # A worker that was interrupted starts the letter again.
        parts = [] if number == 1 else self._parts.get(origin, [])
        if number != len(parts) + 1:
            raise ValueError("the parts before it are gone")
        self._parts[origin] = [*parts, message]
        if number < total:
            return None
        data = b"".join(part.value or b"" for part in self._parts.pop(origin))
        whole: _Whole = msgspec.msgpack.decode(data, type=_Whole)
        return whole
