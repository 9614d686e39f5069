"""Three requests of Kafka's protocol, since Kafka's own tools take seconds to start."""

import socket
import struct
from collections.abc import Iterable

from .process import START_TIMEOUT, ServerError

_METADATA, _CREATE_TOPICS, _ALTER_CLIENT_QUOTAS = (3, 1), (19, 2), (49, 0)
"""Each is an API key and a version."""


def has_joined(address: str) -> bool:
    """Whether the broker answers, and lists itself."""
    try:
        host, port = address.split(":")
        brokers = _request(address, *_METADATA, struct.pack(">i", 0))  # Asked about no topics.
        return _string(host) + struct.pack(">i", int(port)) in brokers
    except OSError:
        return False


def create_topics(address: str, names: Iterable[str], partitions: int = 4) -> None:
    """Each gets the broker's default replication factor."""
    topics = [_string(name) + struct.pack(">ihii", partitions, -1, 0, 0) for name in names]
    body = struct.pack(">i", len(topics)) + b"".join(topics) + struct.pack(">i?", START_TIMEOUT * 1000, False)
    reply = _request(address, *_CREATE_TOPICS, body)[8:]
    while reply:
        end = 2 + int.from_bytes(reply[:2])
        error, length = struct.unpack_from(">hh", reply, end)
        if error:
            raise ServerError(f"can't create a topic: {reply[end + 4 : end + 4 + length].decode()}")
        reply = reply[end + 4 + max(length, 0) :]


def limit_producers(address: str, client_id: str, bytes_a_second: float) -> None:
    one = struct.pack(">i", 1)
    entity = one + _string("client-id") + _string(client_id)
    change = one + _string("producer_byte_rate") + struct.pack(">d?", bytes_a_second, False)
    reply = _request(address, *_ALTER_CLIENT_QUOTAS, one + entity + change + struct.pack(">?", False))
    if error := int.from_bytes(reply[8:10]):
        raise ServerError(f"can't set a quota: error {error}")


def _request(address: str, api: int, version: int, body: bytes) -> bytes:
    host, port = address.split(":")
    request = struct.pack(">hhi", api, version, 0) + _string("stack") + body
    with socket.create_connection((host, int(port)), START_TIMEOUT) as connection:
        connection.sendall(struct.pack(">i", len(request)) + request)
        with connection.makefile("rb") as reply:
            return reply.read(int.from_bytes(reply.read(4)))[4:]


def _string(text: str) -> bytes:
    return struct.pack(">h", len(text.encode())) + text.encode()
