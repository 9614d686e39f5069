"""How a message names its schema: by an id before its value, or by a GUID in a header."""

import uuid

from unslang_worker.stream.client import Message

ID_HEADER = "__value_schema_id"
_LENGTHS = {0: 5, 1: 17}
"""Of a frame, by its first byte: that byte, and an id or a GUID."""


class UnreadableMessage(Exception):
    """The fault lies with one message or its schema, so it becomes a dead letter."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


def split_frame(message: Message) -> tuple[bytes, bytes] | None:
    """The bytes that name a message's schema, and all that follows. None if it names none."""
    if (value := message.value) is None:
        return None
    for name, content in message.headers or ():
        if name == ID_HEADER and content and len(content) >= (length := _LENGTHS.get(content[0], 1 << 30)):
            return content[:length], content[length:] + value
    # No JSON and no text begins with a null byte.
    return (value[:5], value[5:]) if len(value) >= 5 and not value[0] else None


def schema_name(frame: bytes) -> int | str:
    """The id, or the GUID."""
    return str(uuid.UUID(bytes=frame[1:])) if frame[0] else int.from_bytes(frame[1:])


def frame_for(id: int) -> bytes:
    return b"\0" + id.to_bytes(4)
