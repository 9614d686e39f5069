"""Reads and writes the records inside Kafka's record batches, a batch at a time.

kafka-python's own record code costs as much as normalizing the post. It also can't get past a header
name that is not UTF-8, nor send a null header value or a message with neither key nor value.
"""

from collections.abc import Iterable, Iterator

from unslang_worker.stream.client import Header, Message, Outgoing, Place


def decode_records(
    data: bytes, count: int, place: Place, epoch: int, base_offset: int, base_time: int, timed: bool
) -> list[Message]:
    """Unless the records are `timed` by their producer, each gets `base_time`."""
    topic, partition = place
    messages = []
    start = 0
    for _ in range(count):
        # Each number is a zigzag varint. Those of one or two bytes, nearly all, are read in line.
        if (length := data[start]) < 128:
            at = start + 1
        elif (high := data[start + 1]) < 128:
            length, at = length - 128 | high << 7, start + 2
        else:
            length, at = _read_long(data, start)
        start = at + (length >> 1)
        if (time := data[at + 1]) < 128:  # The byte at `at` holds attributes, which are unused.
            at += 2
        else:
            time, at = _read_long(data, at + 1)
        if (delta := data[at]) < 128:
            at += 1
        elif (high := data[at + 1]) < 128:
            delta, at = delta - 128 | high << 7, at + 2
        else:
            delta, at = _read_long(data, at)
        key, at = (None, at + 1) if data[at] == 1 else _read_bytes(data, at)
        value, at = _read_bytes(data, at)
        headers = _read_headers(data, at) if data[at] else []
        timestamp = base_time + (time >> 1 ^ -(time & 1)) if timed else base_time
        messages.append(
            Message(topic, partition, base_offset + (delta >> 1), timestamp, key, value, headers, epoch)
        )
    return messages


def _read_long(data: bytes, at: int) -> tuple[int, int]:
    """A varint, still in zigzag form, and the position after it."""
    number = shift = 0
    while (byte := data[at]) > 127:
        number |= byte - 128 << shift
        shift += 7
        at += 1
    return number | byte << shift, at + 1


def _read_bytes(data: bytes, at: int) -> tuple[bytes | None, int]:
    if (length := data[at]) < 128:
        at += 1
    elif (high := data[at + 1]) < 128:
        length, at = length - 128 | high << 7, at + 2
    else:
        length, at = _read_long(data, at)
    if length & 1:
        return None, at
    end = at + (length >> 1)
    return data[at:end], end


def _read_headers(data: bytes, at: int) -> list[Header] | None:
    count, at = _read_long(data, at)
    headers = []
    for _ in range(count >> 1):
        name, at = _read_bytes(data, at)
        value, at = _read_bytes(data, at)
        try:
            headers.append(((name or b"").decode(), value))
        except UnicodeDecodeError:
            return None
    return headers


class _Varints(dict[int, bytes]):
    """Lengths and counts in their written form. The small ones are remembered."""

    def __missing__(self, number: int) -> bytes:
        rest, written = number << 1, bytearray()
        while rest > 127:
            written.append(rest & 127 | 128)
            rest >>= 7
        result = bytes((*written, rest))
        if number < 16_384:
            self[number] = result
        return result


class _Names(dict[str, bytes]):
    """Header names in their written form. One of these serves one call, which bounds it."""

    def __missing__(self, name: str) -> bytes:
        encoded = name.encode()
        self[name] = written = _VARINT[len(encoded)] + encoded
        return written


_VARINT = _Varints()
_NULL = b"\x01"
_SAME_TIME = b"\x00\x00"
"""No attributes, and the batch's timestamp."""


def encode_records(messages: Iterable[Outgoing], room: int) -> Iterator[tuple[int, bytes]]:
    """The count and the bytes of each batch's records. Only a lone record may take more than `room`."""
    varint, names, join = _VARINT, _Names(), b"".join
    records: list[bytes] = []
    size = count = 0
    for _, key, value, headers in messages:
        parts = [
            _SAME_TIME,
            varint[count],
            _NULL if key is None else varint[len(key)] + key,
            _NULL if value is None else varint[len(value)],
            value or b"",
            varint[len(headers)],
        ]
        for name, content in headers:
            parts += (names[name], _NULL) if content is None else (names[name], varint[len(content)], content)
        record = join(parts)
        size += len(record) + 5  # The longest that its length can be.
        if size > room and count:
            yield count, join(records)
            parts[1] = varint[0]
            record = join(parts)
            records, size, count = [], len(record) + 5, 0
        records += (varint[len(record)], record)
        count += 1
    if count:
        yield count, join(records)
